package flatzinc

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/work"
)

// short lets a test write "int_le(x, y);" for a constraint, and declares x, y, z, p and q. Only x is printed.
func short(constraints, goal string) string {
	source := "var int: x :: output_var; var int: y; var int: z; var bool: p; var bool: q;\n"
	for item := range strings.SplitSeq(constraints, ";") {
		source += "constraint " + item + ";\n"
	}
	return source + "solve " + goal + ";"
}

func TestOpenVariables(t *testing.T) {
	for _, test := range []struct{ name, constraints, goal, want string }{
		{"equations", "int_plus(x, y, 30); int_lin_eq([2, 4], [x, y], 84)", "satisfy", "x = 18;\n" + proved},
		{"a triangle", "int_lin_le([-2, 1], [x, y], -9); int_lin_le([1, -2], [x, y], -9); int_lin_le([1, 1], [x, y], 18)", "satisfy", "x = 9;\n" + proved},
		{"parity", "int_lin_eq([1, -2], [x, y], 0); int_lin_eq([1, -2], [x, z], 1)", "satisfy", unsatisfiableMarker},
		{"a cycle", "int_lt(x, y); int_lt(y, z); int_le(z, x)", "satisfy", unsatisfiableMarker},
		{"a cycle in each case", "int_eq(x, y); int_lt_reif(x, y, p); int_lt_reif(y, x, q); bool_or(p, q)", "satisfy", unsatisfiableMarker},
		{"a fault elsewhere", "int_times(x, y, z); bool_xor(p, q); bool_eq(p, q)", "satisfy", unsatisfiableMarker},
		{"open variables that are not printed", "int_abs(x, 0); int_lt(y, z); int_times(x, y, x)", "satisfy", "x = 0;\n" + proved},
		{"closed by a solution", "int_le(0, x); int_mod(x, 7000, 5000)", "minimize x", "x = 5000;\n" + proved},
		{"far from the first box", "int_le(1000, y); int_times(y, y, z); int_times(z, y, x)", "minimize x", "x = 1000000000;\n" + proved},
		{"a square", "int_times(y, y, z); int_plus(z, 3, x)", "minimize x", "x = 3;\n" + proved},
		{"a direction that costs nothing", "int_plus(x, y, z); int_lin_le([-2, 2], [z, y], -5)", "minimize x", "x = 3;\n" + proved},
		{
			"a span with no origin", "int_plus(x, y, z); int_le(y, z); int_lin_le_reif([1, -1], [y, z], -40, p); int_lt_reif(z, y, q); bool_or(p, q)",
			"minimize x", "x = 40;\n" + proved,
		},
		{"no proof is no claim", "int_mod(y, 2, 0); int_mod(y, 2, 1)", "satisfy", unknownMarker},
	} {
		if got := mustRun(t, short(test.constraints, test.goal), Options{All: test.goal == "satisfy"}); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestEndlessSearchesClaimNothing(t *testing.T) {
	var out strings.Builder
	gaveUp, err := Run(t.Context(), short("int_le(0, x)", "maximize x"), &out, Options{Statistics: true})
	if text := out.String(); err != nil || !strings.Contains(gaveUp, "x has no bounds") || !strings.Contains(text, solutionMarker) ||
		strings.Contains(text, completeMarker) || strings.Contains(text, "objectiveBound") {
		t.Errorf("printed %q, gave up with %q, error %v", text, gaveUp, err)
	}
	const n = 100 // more than the first box holds
	printed := strings.SplitAfter(mustRun(t, short("int_le(0, x)", "satisfy"), Options{Limit: n}), solutionMarker)
	if slices.Sort(printed); len(slices.Compact(printed)) != n+1 || printed[0] != "" {
		t.Errorf("got %q, want %d different solutions and no more", printed, n)
	}
}

// An openSample is a program over three integers with no bounds, drawn to hold for values that are often far apart.
type openSample struct {
	*sample
	values [6]int
}

func newOpenSample(t *rapid.T) openSample {
	s := openSample{sample: &sample{t: t}}
	for i := range s.values {
		s.values[i] = proptest.IntN(t, 2)
		if i < sampleInts {
			s.values[i] = proptest.Pick(t, 0, 0, 20, -20, 400, -400) + proptest.Between(t, -3, 3)
		}
	}
	names := proptest.Pick(t,
		[]string{"int_lin_eq", "int_lin_le", "int_lin_le", "int_plus"},
		[]string{"int_eq", "int_ne", "int_le", "int_lt", "int_max", "int_abs", "set_in", "bool_xor", "decant_no_overlap", "decant_all_different"},
		[]string{"int_lin_eq", "int_lin_ne", "int_lin_le", "int_lt", "int_min", "int_times", "int_mod", "bool_or", "array_var_int_element"})
	proptest.Repeat(t, 2, 6, func() {
		name, trial := proptest.Pick(t, names...), &sample{t: t}
		trial.add(definitions[slices.IndexFunc(definitions, func(d definition) bool { return d.name == name })], suffixes[proptest.IntN(t, 4)%3])
		if trial.holds(s.values[:]) {
			s.constraints.WriteString(trial.constraints.String())
			s.checks = append(s.checks, trial.checks...)
		}
	})
	// A tight sum ties the variables to their values.
	proptest.Repeat(t, 0, 4, func() {
		coefs := mapped(s.operands('k', sampleInts), func(o operand) int { return o.k })
		total := dot([][]int{coefs, s.values[:]})
		fmt.Fprintf(&s.constraints, "constraint int_lin_le(%s, [v0, v1, v2], %d);\n", write('K', fixed(coefs...)), total)
		s.checks = append(s.checks, func(values []int) bool { return dot([][]int{coefs, values}) <= total })
	})
	return s
}

func (s openSample) parse(goal string, printed int) *program {
	var source strings.Builder
	for i := range s.values {
		fmt.Fprintf(&source, "var %s: v%d%s;\n", []string{"int", "bool"}[i/sampleInts], i, []string{"", " :: output_var"}[ir.Bool(i >= printed)])
	}
	p, err := parse(s.t.Context(), source.String()+s.constraints.String()+"solve "+goal+";")
	if err != nil {
		s.t.Fatal(err)
	}
	return p
}

func TestEliminationKeepsASolution(t *testing.T) {
	closed := 0
	proptest.Check(t, 1500, func(t *rapid.T) {
		s := newOpenSample(t)
		p := s.parse("satisfy", 0)
		b := p.newBounder(t.Context())
		b.propagate()
		before := b.closed
		b.eliminate()
		closed += int(ir.Bool(b.closed > before))
		if p.infeasible || !every(len(s.values), func(i int) bool { return p.variables[i].domain.Contains(s.values[i]) }) {
			t.Fatalf("%v is lost from\n%s", s.values, &s.constraints)
		}
	})
	if closed < testsize.Rounds(50) {
		t.Errorf("elimination found bounds in only %d samples", closed)
	}
}

// A proof must not call a box enough, however small it is, while the known solution is unlike all in it.
func TestNoBoxIsWronglyCalledEnough(t *testing.T) {
	testsize.Long(t)
	claims := 0
	proptest.Check(t, 250, func(t *rapid.T) {
		s, radius := newOpenSample(t), proptest.Pick(t, 2, 8, 30, 100)
		p := s.parse("satisfy", sampleInts)
		var out strings.Builder
		r := runner{Options: Options{All: true}, out: &out, seen: make(map[string]bool)}
		b, _, err := r.searchBox(t.Context(), p, radius, 0)
		if err != nil {
			t.Fatal(err)
		}
		claimed, err := r.nothingOutside(t.Context(), p, b)
		known := fmt.Sprintf("v3 = %t;\nv4 = %t;\nv5 = %t;\n", s.values[3] == 1, s.values[4] == 1, s.values[5] == 1)
		if err != nil || claimed && !strings.Contains(out.String(), known) {
			t.Fatalf("error %v, or %v is unlike all within %d of\n%s", err, s.values, radius, &s.constraints)
		}
		claims += int(ir.Bool(claimed))
	})
	if claims < testsize.Rounds(60) {
		t.Errorf("only %d boxes were called enough", claims)
	}
}

func TestOptimaOverOpenVariables(t *testing.T) {
	testsize.Long(t)
	optima := 0
	proptest.Check(t, 60, func(t *rapid.T) {
		s, floor := newOpenSample(t), proptest.Pick(t, 0, 5, 1000)
		fmt.Fprintf(&s.constraints, "constraint int_le(%d, v0);\n", s.values[0]-floor)
		p, r := s.parse("minimize v0", 0), runner{out: new(strings.Builder)}
		complete, err := r.solve(t.Context(), p)
		if err != nil || r.solutions == 0 {
			t.Fatalf("error %v, or no solution, though %v solves\n%s", err, s.values, &s.constraints)
		}
		best := mapped(p.variables, func(x *variable) int { return r.best.Int(r.compiler.intOf(term{variable: x})) })
		if !s.holds(best) || complete && best[0] > s.values[0] {
			t.Fatalf("got %v, and %v solves\n%s", best, s.values, &s.constraints)
		}
		optima += int(ir.Bool(complete))
	})
	if optima < testsize.Rounds(45) {
		t.Errorf("only %d optima were proved", optima)
	}
}

// chain has each x follow from the last by cases, against the order of the file, under one long sum.
func chain(n int) string {
	var declarations, constraints strings.Builder
	names := make([]string, n)
	for i := n; i > 0; i-- {
		names[i-1] = fmt.Sprint("x", i)
		fmt.Fprintf(&declarations, "var int: x%d; var bool: p%[1]d; var bool: q%[1]d;\n", i)
		fmt.Fprintf(&constraints, `constraint int_lin_eq_reif([1, -1], [x%d, x%d], 1, p%[1]d); constraint int_eq_reif(x%[1]d, x%d, q%[1]d);
			constraint bool_clause([p%[1]d], [b]); constraint bool_clause([q%[1]d, b], []);`, i, i-1)
	}
	return fmt.Sprintf("var 0..0: x0; var bool: b; var int: top;\n%s%s\nconstraint array_int_maximum(top, [%s]);%s",
		&declarations, &constraints, strings.Join(names, ", "), satisfy)
}

func TestDerivingBoundsIsLinearWork(t *testing.T) {
	counted := func(n int) float64 {
		p, err := parse(t.Context(), chain(n))
		var spent float64
		work.Interleave(t.Context(), work.Task{Run: func(ctx context.Context) bool {
			if err == nil {
				err = p.deriveBounds(ctx)
			}
			spent = float64(work.Of(ctx).Spent())
			return true
		}})
		if top := p.variables[2].domain; err != nil || top.Max() != n {
			t.Fatalf("the top of %d links is in %v; error %v", n, top, err)
		}
		return spent
	}
	if small, large := counted(200), counted(1600); large > 10*small {
		t.Errorf("8 times the links took %.0f times the work", large/small)
	}
}
