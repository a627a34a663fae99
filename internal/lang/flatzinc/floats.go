package flatzinc

import (
	"math/big"
	"slices"
	"strings"
)

const (
	noFloats    = "decant takes floats only as coefficients and constants over integer variables"
	fewerDigits = "floats are scaled to integers exactly, so round them to fewer digits"
)

// floats is what a program says about floats.
type floats struct {
	literals         []literal
	floatVariables   []*variable
	floatBounds      []floatBound
	floatConstraints []constraint // one that has no exact meaning, such as float_sin, has no builtin
	floatObjective   bool
}

// A floatBound is a lower bound, if sign is -1, or an upper bound from a declaration.
type floatBound struct {
	term
	sign, literal, line int
}

// A floatRule restates a builtin over floats as constraints over their numerators. It has a sum, or else the rest.
type floatRule struct {
	sum         func(s *scaler, args []value) floatSum
	denominator func(s *scaler, args []value) *big.Int // of the result, once the other arguments have one; or nil
	restate     func(s *scaler, k *constraint)
}

// A floatSum compares Σ coefs[i]·xs[i] with k. No variable occurs twice, and no coefficient is 0.
type floatSum struct {
	coefs      []*big.Rat
	xs         []*variable
	comparator comparator
	strict     bool
	k          *big.Rat
}

var floatBuiltins = map[string]*builtin{
	"float_eq": floatRelation("ff", equal, false, 1, -1),
	"float_ne": floatRelation("ff", unequal, false, 1, -1),
	"float_le": floatRelation("ff", atMost, false, 1, -1),
	"float_lt": floatRelation("ff", atMost, true, 1, -1),

	"int2float":  floatRelation("if", equal, false, 1, -1),
	"float_plus": floatRelation("fff", equal, false, 1, 1, -1),

	"float_lin_eq": floatWeightedSum(equal, false),
	"float_lin_ne": floatWeightedSum(unequal, false),
	"float_lin_le": floatWeightedSum(atMost, false),
	"float_lin_lt": floatWeightedSum(atMost, true),

	"float_abs":               selection("ff", 1, "int_abs"),
	"float_min":               selection("fff", 2, "int_min"),
	"float_max":               selection("fff", 2, "int_max"),
	"array_float_minimum":     selection("fF", 0, "array_int_minimum"),
	"array_float_maximum":     selection("fF", 0, "array_int_maximum"),
	"array_float_element":     selection("iCf", 2, "array_int_element"),
	"array_var_float_element": selection("iFf", 2, "array_var_int_element"),

	"float_times": {signature: "fff", result: 2, floatRule: &floatRule{denominator: productDenominator, restate: restateProduct}},
	"float_div":   {signature: "fff", result: 2, floatRule: &floatRule{denominator: quotientDenominator, restate: restateQuotient}},
	"float_pow":   {signature: "fff", result: 2, floatRule: &floatRule{denominator: powerDenominator, restate: restatePower}},
}

func isFloatName(name string) bool { return strings.Contains(name, "float") }

func (p *parser) floatConstraint(c constraint) {
	if base, _ := split(c.name); floatBuiltins[base] != nil {
		for i, parameter := range []byte(floatBuiltins[base].signature) {
			if i < len(c.args) && parameter != 'i' {
				c.args[i] = p.asFloat(c.args[i])
			}
		}
		if err := c.resolve(floatBuiltins); err != nil {
			p.stop(err)
		}
	}
	p.floatConstraints = append(p.floatConstraints, c)
}

func floatRelation(signature string, op comparator, strict bool, coefs ...int64) *builtin {
	return &builtin{signature: signature, floatRule: &floatRule{sum: func(s *scaler, args []value) floatSum {
		sum := floatSum{comparator: op, strict: strict, k: new(big.Rat)}
		for i, arg := range args {
			s.addTerm(&sum, big.NewRat(coefs[i], 1), arg.kind, arg.terms[0])
		}
		return sum.merged()
	}}}
}

func floatWeightedSum(op comparator, strict bool) *builtin {
	return &builtin{signature: "CFf", check: sameLength(0, 1), floatRule: &floatRule{sum: func(s *scaler, args []value) floatSum {
		sum, total := floatSum{comparator: op, strict: strict, k: new(big.Rat)}, args[2].terms[0]
		for i, t := range args[1].terms {
			coef := s.literals[args[0].terms[i].k].Rat
			s.addTerm(&sum, coef, kindFloat, t)
		}
		// What is left of constants that should have cancelled, such as 0.1+0.2-0.3, is 0.
		isResidue := total.variable == nil && s.literals[total.k].long && len(sum.coefs) > 0 &&
			!slices.ContainsFunc(sum.coefs, func(coef *big.Rat) bool { return !isNegligible(s.literals[total.k].Rat, coef, shortError) })
		if !isResidue {
			s.addTerm(&sum, big.NewRat(-1, 1), kindFloat, total)
		}
		return sum.merged()
	}}}
}

func (s *scaler) addTerm(sum *floatSum, coef *big.Rat, of kind, t term) {
	s.meter.Tick(fractionTime)
	switch {
	case t.variable != nil:
		sum.coefs, sum.xs = append(sum.coefs, coef), append(sum.xs, t.variable)
	case of == kindFloat:
		sum.k.Sub(sum.k, new(big.Rat).Mul(coef, s.literals[t.k].Rat))
	default:
		sum.k.Sub(sum.k, new(big.Rat).Mul(coef, ratOf(t.k)))
	}
}

func ratOf(k int) *big.Rat { return big.NewRat(int64(k), 1) }

func (sum floatSum) merged() floatSum {
	coefs := make(map[*variable]*big.Rat, len(sum.xs))
	for i, x := range sum.xs {
		if coefs[x] == nil {
			coefs[x] = sum.coefs[i]
		} else {
			coefs[x] = new(big.Rat).Add(coefs[x], sum.coefs[i])
		}
	}
	xs := sum.xs
	sum.coefs, sum.xs = nil, nil
	for _, x := range xs {
		if coef := coefs[x]; coef != nil && coef.Sign() != 0 {
			sum.coefs, sum.xs, coefs[x] = append(sum.coefs, coef), append(sum.xs, x), nil
		}
	}
	return sum
}

// selection returns a function that commutes with scaling, so that it is its integer twin over a common denominator.
func selection(signature string, result int, twin string) *builtin {
	common := func(s *scaler, args []value, except int) *big.Int {
		multiple := bigOf(1)
		for i, arg := range args {
			for _, t := range arg.terms {
				if arg.kind == kindFloat && i != except {
					multiple = s.lcm(multiple, s.denominatorOf(t))
				}
			}
		}
		return multiple
	}
	return &builtin{signature: signature, result: result, floatRule: &floatRule{
		denominator: func(s *scaler, args []value) *big.Int { return common(s, args, result) },
		restate: func(s *scaler, k *constraint) {
			over, args := common(s, k.args, -1), slices.Clone(k.args)
			for i, arg := range args {
				if arg.kind == kindFloat {
					args[i].kind, args[i].terms = kindInt, mapped(arg.terms, func(t term) term { return s.numerator(k, t, over) })
				}
			}
			s.emit(*k, twin, args...)
		},
	}}
}

func productDenominator(s *scaler, args []value) *big.Int {
	return new(big.Int).Mul(s.denominatorOf(args[0].terms[0]), s.denominatorOf(args[1].terms[0]))
}

func restateProduct(s *scaler, k *constraint) {
	x, y, z := k.args[0].terms[0], k.args[1].terms[0], k.args[2].terms[0]
	over, own := s.lcm(productDenominator(s, k.args), s.denominatorOf(z)), s.denominatorOf(y)
	s.emit(*k, "int_times", integer(s.numerator(k, x, new(big.Int).Quo(over, own))), integer(s.numerator(k, y, own)), integer(s.numerator(k, z, over)))
}

// maxQuotientBits limits the common multiple of a divisor's values. It allows for 1..28.
const maxQuotientBits = 40

func quotientDenominator(s *scaler, args []value) *big.Int {
	multiple, y := bigOf(1), args[1].terms[0]
	if y.variable == nil {
		multiple = s.literals[y.k].Num()
	} else {
		for value := range y.domain.Values() {
			if value != 0 {
				multiple = s.lcm(multiple, bigOf(value))
			}
			if multiple.BitLen() > maxQuotientBits {
				return nil
			}
		}
	}
	if multiple.Sign() == 0 {
		return bigOf(1) // there is no quotient
	}
	return new(big.Rat).SetFrac(s.denominatorOf(y), new(big.Int).Mul(multiple, s.denominatorOf(args[0].terms[0]))).Denom()
}

func restateQuotient(s *scaler, k *constraint) {
	if k.form != plain {
		s.refuse(k)
	}
	x, y, z := k.args[0].terms[0], k.args[1].terms[0], k.args[2].terms[0]
	over, own := s.lcm(s.denominatorOf(x), s.denominatorOf(z)), s.denominatorOf(y)
	dividend, divisor := integer(s.numerator(k, x, new(big.Int).Mul(over, own))), integer(s.numerator(k, y, own))
	s.emit(*k, "int_div", dividend, divisor, integer(s.numerator(k, z, over)))
	s.emit(*k, "int_mod", dividend, divisor, integer(term{}))
}

// exponentOf returns the exponent of a float_pow, if that is a small natural number.
func (s *scaler) exponentOf(args []value) (*big.Int, bool) {
	const maxBits = 6
	if t := args[1].terms[0]; t.variable == nil {
		q := s.literals[t.k]
		return q.Num(), q.IsInt() && q.Sign() >= 0 && q.Num().BitLen() <= maxBits
	}
	return nil, false
}

func powerDenominator(s *scaler, args []value) *big.Int {
	if exponent, ok := s.exponentOf(args); ok {
		return new(big.Int).Exp(s.denominatorOf(args[0].terms[0]), exponent, nil)
	}
	return nil
}

func restatePower(s *scaler, k *constraint) {
	exponent, ok := s.exponentOf(k.args)
	if !ok {
		s.refuse(k)
	}
	x, natural := k.args[0].terms[0], s.newVariable(k.name, k.line)
	natural.denominator = s.fit(k.line, k.name, powerDenominator(s, k.args))
	s.emit(constraint{name: k.name, line: k.line}, "int_pow",
		integer(s.numerator(k, x, s.denominatorOf(x))), integer(term{k: int(exponent.Int64())}), integer(term{variable: natural}))
	sum := floatSum{coefs: []*big.Rat{ratOf(1)}, xs: []*variable{natural}, k: new(big.Rat)}
	s.addTerm(&sum, ratOf(-1), kindFloat, k.args[2].terms[0])
	s.restateSum(k, sum)
}

func integer(t term) value { return value{kind: kindInt, terms: []term{t}} }
