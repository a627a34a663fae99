package flatzinc

import (
	"math/big"
	"strconv"
	"strings"
)

// A float literal means exactly the decimal that it spells. But MiniZinc folds constants in doubles, and writes 0.1*3
// as 0.30000000000000004 and 1/3 as 0.3333333333333333. So a literal with more digits than people write, which is
// within such an error of a short decimal or a simple fraction, means that instead.

const (
	// exactDigits is how many significant digits a literal may have and still be taken at its word.
	exactDigits = 12
	// A longer one means a decimal of up to shortDigits that is within a relative shortError, which allows for
	// sums and differences; or else a fraction within fractionError, so simple that chance would hardly put one there.
	shortDigits   = 10
	shortError    = 1e-13
	fractionError = 1e-15
	chance        = 1e-6

	maxLiteralLength = 400
)

type literal struct {
	*big.Rat
	long bool // it has more than exactDigits, and so may have been rounded
}

// floatLiteral reads a float, or an integer as one.
func (p *parser) floatLiteral() term {
	text := p.text
	if p.kind == tokenInt {
		text = strconv.Itoa(p.number)
	} else if p.kind != tokenFloat {
		p.unexpected("a float")
		text = "0"
	}
	t := p.literalOf(text)
	p.next()
	return t
}

func (p *parser) literalOf(text string) term {
	index, known := p.known[text]
	if !known {
		l, ok := readLiteral(text)
		if !ok {
			p.fail("%.40q is not a number that decant can read", text)
		}
		index, p.literals = len(p.literals), append(p.literals, l)
		p.known[text] = index
	}
	return term{k: index}
}

// asFloat converts constant integers, and leaves any other value as it is.
func (p *parser) asFloat(v value) value {
	if v.kind == kindInt && v.isConstant() {
		v.kind, v.terms = kindFloat, mapped(v.terms, func(t term) term { return p.literalOf(strconv.Itoa(t.k)) })
	}
	return v
}

func readLiteral(text string) (_ literal, ok bool) {
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	digits := len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "+-0"))
	double, err := strconv.ParseFloat(text, 64)
	if err != nil || double == 0 || len(text) > maxLiteralLength { // an exponent could ask for any amount of memory
		return literal{Rat: new(big.Rat)}, err == nil && digits == 0
	}
	exact, ok := new(big.Rat).SetString(text)
	if !ok {
		return literal{Rat: new(big.Rat)}, false
	}
	if digits <= exactDigits || exact.IsInt() {
		return literal{Rat: exact}, true
	}
	if short, _ := new(big.Rat).SetString(strconv.FormatFloat(double, 'e', shortDigits-1, 64)); isNear(short, exact, shortError) {
		return literal{short, true}, true
	}
	return literal{simpleFraction(exact), true}, true
}

func isNear(a, b *big.Rat, relative float64) bool {
	return isNegligible(new(big.Rat).Sub(a, b), b, relative)
}

// isNegligible reports whether |a| ≤ relative·|b|.
func isNegligible(a, b *big.Rat, relative float64) bool {
	limit := new(big.Rat).SetFloat64(relative)
	return new(big.Rat).Abs(a).Cmp(limit.Abs(limit.Mul(limit, b))) <= 0
}

// simpleFraction returns the convergent of the continued fraction of q that q is a rounding of, or else q.
func simpleFraction(q *big.Rat) *big.Rat {
	magnitude, _ := new(big.Rat).Abs(q).Float64()
	one := bigOf(1)
	num, den, lastNum, lastDen := floor(q), one, one, bigOf(0)
	for rest := new(big.Rat).Set(q); !rest.IsInt(); {
		rest.Inv(rest.Sub(rest, new(big.Rat).SetInt(floor(rest))))
		whole := floor(rest)
		num, den, lastNum, lastDen = combination(whole, num, one, lastNum), combination(whole, den, one, lastDen), num, den
		// About den² fractions that simple lie between two integers.
		if size, _ := den.Float64(); size*size*magnitude*fractionError > chance {
			break
		}
		if fraction := new(big.Rat).SetFrac(num, den); isNear(fraction, q, fractionError) {
			return fraction
		}
	}
	return q
}
