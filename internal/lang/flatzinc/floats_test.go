package flatzinc

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/testsize"
)

func TestLiterals(t *testing.T) {
	for text, want := range map[string]string{
		"0.1": "1/10", "-0.0": "0", "1.5e-3": "3/2000", "2E+3": "2000", "0.333333333333": "333333333333/1000000000000",
		"0.30000000000000004": "3/10", "-2.0999999999999996": "-21/10", "0.09999999999999432": "1/10",
		"0.3333333333333333": "1/3", "-14.28571428571429": "-100/7", "9007199254740993.0": "9007199254740993",
		"1.4142135623730951": "14142135623730951/10000000000000000",
	} {
		if got, ok := readLiteral(text); !ok || got.RatString() != want {
			t.Errorf("%s is read as %v, want %s", text, got.Rat, want)
		}
	}
}

const floatPrelude = "var 0..3: x :: output_var; var float: f; var bool: p; var bool: q; constraint int2float(x, f);\n"

var floatAnswers = []struct{ name, source, want string }{
	{"a tie that doubles would break", "constraint float_lin_le([0.1], [f], 0.3); solve maximize x;", "x = 3;\n"},
	{"a strict comparison", "constraint float_lin_lt([0.1], [f], 0.3); solve maximize x;", "x = 2;\n"},
	{"a folded coefficient", "constraint float_lin_le([-0.3333333333333333], [f], -1.0); solve minimize x;", "x = 3;\n"},
	{"a folded constant", "constraint float_lin_le([0.1], [f], -5.551115123125783e-17); solve maximize x;", "x = 0;\n"},
	{
		"a bound that MiniZinc rounded inwards",
		"var 0.0..4.242640687119285: g; constraint float_lin_eq([1.4142135623730951, -1.0], [f, g], 0.0); solve maximize g;", "x = 3;\n",
	},
	{"a long bound of the user's", "var 0.0..1.4142135623730951: g; constraint float_lin_eq([0.5, -1.0], [f, g], 0.0); solve maximize g;", "x = 2;\n"},
	{"a vast bound", "var -1e300..1e300: g = f; solve maximize g;", "x = 3;\n"},
	{"a constant objective", "constraint float_eq(f, 2); solve minimize 1.5;", "x = 2;\n"},
	{
		"cases", `var float: g :: output_var; constraint float_eq_reif(g, 0.25, p); constraint float_lin_eq_reif([0.1, -1.0], [f, g], 0.0, q);
		constraint bool_or(p, q); array [1..2] of var float: a :: output_array([1..2]) = [f, 1e-7]; solve maximize g;`,
		"x = 3;\ng = 0.3;\na = array1d(1..2, [3.0, 0.0000001]);\n",
	},
}

func TestFloatAnswers(t *testing.T) {
	for _, test := range floatAnswers {
		if got := mustRun(t, floatPrelude+test.source, Options{}); got != test.want+proved {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
	out := mustRun(t, floatPrelude+"var float: g; constraint float_times(f, 1.25, g); solve maximize g;", Options{Statistics: true})
	if !strings.Contains(out, " objective=3.75\n") || !strings.Contains(out, " objectiveBound=3.75\n") {
		t.Errorf("got %s", out)
	}
}

// A floatOperand is a float of a random program, with its value for each pair of the program's two integers.
type floatOperand struct {
	text   string
	values [floatPairs]*big.Rat
}

const floatPairs = 12 // a is -1..2, and b is 1..3

func floatOf(text string, value func(pair int) *big.Rat) floatOperand {
	o := floatOperand{text: text}
	for pair := range o.values {
		o.values[pair] = value(pair)
	}
	return o
}

func TestFloatSolutionSets(t *testing.T) {
	partial := 0
	proptest.Check(t, 500, func(t *rapid.T) {
		pool := []floatOperand{
			floatOf("fa", func(pair int) *big.Rat { return ratOf(pair/3 - 1) }),
			floatOf("fb", func(pair int) *big.Rat { return ratOf(pair%3 + 1) }),
		}
		source := "var -1..2: a :: output_var; var 1..3: b :: output_var; var bool: p :: output_var; var -1.0..2.0: fa; var 1.0..3.0: fb;\n"
		constraints, dead := []string{"int2float(a, fa)", "int2float(b, fb)"}, [floatPairs]bool{}
		constant := func() floatOperand {
			text := proptest.Pick(t, "0.1", "-0.25", "1.5", "0.3", "2.0", "-1.0", "0.0")
			value, _ := new(big.Rat).SetString(text)
			return floatOf(text, func(int) *big.Rat { return value })
		}
		operand := func() floatOperand { return proptest.Pick(t, append(pool[:len(pool):len(pool)], constant())...) }
		proptest.Repeat(t, 1, 3, func() {
			x, y, c, name := operand(), operand(), constant(), fmt.Sprint("f", len(pool))
			type function struct {
				call  string
				value func(x, y *big.Rat, pair int) *big.Rat
			}
			ordered := func(x, y *big.Rat) []*big.Rat {
				return slices.SortedFunc(slices.Values([]*big.Rat{x, y}), (*big.Rat).Cmp)
			}
			f := proptest.Pick(t, []function{
				{"float_plus(X, Y, Z)", func(x, y *big.Rat, _ int) *big.Rat { return new(big.Rat).Add(x, y) }},
				{"float_times(X, Y, Z)", func(x, y *big.Rat, _ int) *big.Rat { return new(big.Rat).Mul(x, y) }},
				{"float_pow(X, 2.0, Z)", func(x, _ *big.Rat, _ int) *big.Rat { return new(big.Rat).Mul(x, x) }},
				{"float_abs(X, Z)", func(x, _ *big.Rat, _ int) *big.Rat { return new(big.Rat).Abs(x) }},
				{"float_min(X, Y, Z)", func(x, y *big.Rat, _ int) *big.Rat { return ordered(x, y)[0] }},
				{"float_max(X, Y, Z)", func(x, y *big.Rat, _ int) *big.Rat { return ordered(x, y)[1] }},
				{"array_float_minimum(Z, [X, Y])", func(x, y *big.Rat, _ int) *big.Rat { return ordered(x, y)[0] }},
				{"array_float_maximum(Z, [X, Y])", func(x, y *big.Rat, _ int) *big.Rat { return ordered(x, y)[1] }},
				{"array_var_float_element(b, [X, Y, C], Z)", func(x, y *big.Rat, pair int) *big.Rat { return []*big.Rat{x, y, c.values[0]}[pair%3] }},
				{"array_float_element(b, [C, 0.5, C], Z)", func(_, _ *big.Rat, pair int) *big.Rat { return []*big.Rat{c.values[0], big.NewRat(1, 2)}[pair%3%2] }},
				{"float_div(X, 0.3, Z)", func(x, _ *big.Rat, _ int) *big.Rat { return new(big.Rat).Quo(x, big.NewRat(3, 10)) }},
				{"float_div(X, fa, Z)", func(x, _ *big.Rat, pair int) *big.Rat {
					if dead[pair] = dead[pair] || pair/3 == 1; dead[pair] {
						return x
					}
					return new(big.Rat).Quo(x, pool[0].values[pair])
				}},
				{"float_lin_eq([C, 1.0, -3.0], [X, Y, Z], 0.5)", func(x, y *big.Rat, _ int) *big.Rat {
					sum := new(big.Rat).Mul(c.values[0], x)
					return sum.Quo(sum.Sub(sum.Add(sum, y), big.NewRat(1, 2)), ratOf(3))
				}},
			}...)
			z := floatOf(name, func(pair int) *big.Rat { return f.value(x.values[pair], y.values[pair], pair) })
			domain := proptest.Pick(t, "float", "float", "-0.3..1.5")
			for pair, value := range z.values {
				dead[pair] = dead[pair] || domain != "float" && (value.Cmp(big.NewRat(-3, 10)) < 0 || value.Cmp(big.NewRat(3, 2)) > 0)
			}
			source += fmt.Sprintf("var %s: %s;\n", domain, name)
			constraints, pool = append(constraints, strings.NewReplacer("X", x.text, "Y", y.text, "C", c.text, "Z", name).Replace(f.call)), append(pool, z)
		})
		x, y, op := pool[len(pool)-1], operand(), proptest.Pick(t, "eq", "ne", "le", "lt")
		comparison := proptest.Pick(t, "float_%s_reif(%s, %s, p)", "float_lin_%s_reif([0.7, -0.7], [%s, %s], 0.0, p)")
		for _, constraint := range rapid.Permutation(append(constraints, fmt.Sprintf(comparison, op, x.text, y.text))).Draw(t, "order") {
			source += "constraint " + constraint + ";\n"
		}
		var want []string
		for pair := range floatPairs {
			if order := x.values[pair].Cmp(y.values[pair]); !dead[pair] {
				holds := map[string]bool{"eq": order == 0, "ne": order != 0, "le": order <= 0, "lt": order < 0}[op]
				want = append(want, fmt.Sprintf("a = %d;\nb = %d;\np = %t;\n", pair/3-1, pair%3+1, holds))
			}
		}
		if want = append(want, completeMarker); len(want) == 1 {
			want[0] = unsatisfiableMarker
		}
		got := strings.Split(mustRun(t, source+satisfy, Options{All: true}), solutionMarker)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("got %q, want %q, for\n%s", got, want, source)
		}
		if len(want) > 1 && len(want) <= floatPairs {
			partial++
		}
	})
	if partial < testsize.Rounds(60) {
		t.Errorf("only %d samples kept some pairs and not others", partial)
	}
}
