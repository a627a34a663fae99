package presolve

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/testsize"
)

func TestNarrowingKeepsEverySolution(t *testing.T) {
	narrowed, refuted := 0, 0
	proptest.Check(t, 2000, func(t *rapid.T) {
		gen := modeltest.New(t, modeltest.Options{Wide: proptest.OneIn(t, 4), Globals: proptest.OneIn(t, 8)})
		g, constraints, watched := gen.Graph, []ir.Ref{gen.Bool(3), gen.Bool(1)}, gen.Int(2)
		want := modeltest.Solutions(g, constraints...)
		b, err := Propagate(t.Context(), g, constraints, watched)
		if err != nil {
			t.Fatal(err)
		}
		if b.Infeasible() {
			refuted++
			if len(want) > 0 {
				t.Fatalf("called infeasible, but %v solves\n%s", want[0], modeltest.Format(g, constraints...))
			}
			return
		}
		for _, solution := range want {
			e := ir.NewEvaluator(g, solution)
			for id := range g.Len() {
				if x, value := b.Of(ir.RefOf(id)), e.Value(ir.RefOf(id)); value < x.Lo || value > x.Hi {
					t.Fatalf("%v gives node %d the value %d, outside %v\n%s", solution, id, value, x, modeltest.Format(g, constraints...))
				}
			}
		}
		smaller, bring, err := b.Narrowed(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		got := modeltest.Solutions(smaller, bring(constraints[0]), bring(constraints[1]))
		if smaller.Err() == nil && !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v\n%s", got, want, modeltest.Format(g, constraints...))
		}
		if len(modeltest.Solutions(smaller)) < len(modeltest.Solutions(g)) {
			narrowed++
		}
	})
	if min(narrowed, refuted) < testsize.Rounds(200) {
		t.Errorf("only %d models were narrowed and %d refuted", narrowed, refuted)
	}
}

func TestRefutesAgreesWithAssumingAndLeavesNoTrace(t *testing.T) {
	refutations := 0
	proptest.Check(t, 500, func(t *rapid.T) {
		gen := modeltest.New(t, modeltest.Options{Globals: proptest.OneIn(t, 8)})
		constraint, trial := gen.Bool(2), gen.Bool(2)
		b, err := Propagate(t.Context(), gen.Graph, []ir.Ref{constraint}, trial)
		if err != nil {
			t.Fatal(err)
		}
		before := slices.Clone(b.intervals)
		for _, r := range []ir.Ref{trial, trial.Not(), trial} {
			want, _ := b.Assuming(t.Context(), r, 1)
			got, err := b.Refutes(t.Context(), r)
			if err != nil || got != want.Infeasible() || !slices.Equal(b.intervals, before) {
				t.Fatalf("refuted is %v, with error %v, and %v became %v\n%s", got, err, before, b.intervals, modeltest.Format(gen.Graph, constraint, r))
			}
			refutations += int(ir.Bool(got && !b.Infeasible()))
		}
	})
	if refutations < testsize.Rounds(100) {
		t.Errorf("only %d refutations", refutations)
	}
}

func TestChainReachesItsFixpoint(t *testing.T) {
	g := ir.NewGraph()
	var constraints []ir.Ref
	for i := range 100 {
		if x := g.NewInt("", ir.Range(0, 99)); i > 0 {
			constraints = append(constraints, g.Lt(g.Var(i-1), x))
		}
	}
	b, err := Propagate(t.Context(), g, constraints, ir.False)
	for i := range 100 {
		if got := b.Of(g.Var(i)); err != nil || got != (ir.Interval{Lo: i, Hi: i}) {
			t.Fatalf("variable %d is in %v; error %v", i, got, err)
		}
	}
}

func TestEndlessCreepStops(t *testing.T) {
	g := ir.NewGraph()
	x, y, z := g.NewInt("x", ir.Range(0, 1<<50)), g.NewInt("y", ir.Range(0, 1<<50)), g.NewInt("z", ir.Range(0, 1<<50))
	cycle := []ir.Ref{g.Lt(g.Scale(2, x, 0), g.Scale(3, y, 0)), g.Lt(y, z), g.Lt(g.Scale(3, z, 0), g.Scale(2, x, 0))}
	if b, err := Propagate(t.Context(), g, cycle, ir.False); err != nil || b.Of(x).Hi == 1<<50 {
		t.Errorf("x is in %v; error %v", b.Of(x), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Propagate(ctx, g, cycle, ir.False); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation: %v", err)
	}
}

func TestPrecedenceCyclesAreFound(t *testing.T) {
	for name, before := range map[string]func(g *ir.Graph, x, y ir.Ref) ir.Ref{
		"constant durations": func(g *ir.Graph, x, y ir.Ref) ir.Ref { return g.Le(g.Scale(1, x, 3), y) },
		"variable durations": func(g *ir.Graph, x, y ir.Ref) ir.Ref { return g.Le(g.Sum(x, g.NewInt("", ir.Range(3, 1e9))), y) },
		"equations":          func(g *ir.Graph, x, y ir.Ref) ir.Ref { return g.Eq(g.Scale(1, x, 3), y) },
		"maxima": func(g *ir.Graph, x, y ir.Ref) ir.Ref {
			return g.Eq(g.Max(g.Scale(1, x, 3), g.NewInt("", ir.Range(0, 1e9))), y)
		},
	} {
		for slack := -1; slack <= 0; slack++ {
			const n = 30
			g := ir.NewGraph()
			first := g.NewInt("", ir.Range(0, 1e9))
			last := first
			var constraints []ir.Ref
			for range n {
				next := g.NewInt("", ir.Range(0, 1e9))
				constraints, last = append(constraints, before(g, last, next)), next
			}
			b, err := Propagate(t.Context(), g, append(constraints, g.LeConst(g.Sub(last, first), 3*n+slack)), ir.False)
			if err != nil || b.Infeasible() != (slack < 0) {
				t.Errorf("%s with a slack of %d: infeasible is %v; error %v", name, slack, b.Infeasible(), err)
			}
		}
	}
}

func TestLongChainInAnyOrderReachesItsFixpoint(t *testing.T) {
	const n, horizon = 5000, 1_000_000_000
	g, random := ir.NewGraph(), rand.New(rand.NewPCG(1, 2))
	for range n {
		g.NewInt("", ir.Range(0, horizon))
	}
	order := random.Perm(n)
	var constraints []ir.Ref
	for _, i := range random.Perm(n - 1) {
		constraints = append(constraints, g.Lt(g.Var(order[i]), g.Var(order[i+1])))
	}
	b, err := Propagate(t.Context(), g, constraints, ir.False)
	for i, index := range order {
		if got := b.OfVar(index); err != nil || got != (ir.Interval{Lo: i, Hi: horizon - (n - 1 - i)}) {
			t.Fatalf("link %d is in %v; error %v", i, got, err)
		}
	}
}

// The constraints are drawn to hold, tightly or nearly so, for values that are drawn first.
func TestPrecedencesKeepASolution(t *testing.T) {
	narrowed := 0
	proptest.Check(t, 1000, func(t *rapid.T) {
		g := ir.NewGraph()
		values := make([]int, 5)
		for i := range values {
			values[i] = proptest.Between(t, -100, 100)
			g.NewInt("", ir.Range(values[i]-proptest.Pick(t, 0, 3, 1000), values[i]+proptest.Pick(t, 0, 3, 1000)))
		}
		variable := func() ir.Ref { return g.Var(proptest.IntN(t, len(values))) }
		var constraints []ir.Ref
		proptest.Repeat(t, 2, 8, func() {
			sum := g.Const(0)
			proptest.Repeat(t, 2, 4, func() {
				shifted := g.Scale(1, variable(), proptest.Between(t, -9, 9))
				term := proptest.Pick(t, shifted, shifted, g.Max(shifted, variable()), g.Min(shifted, variable()))
				sum = g.Sum(sum, g.Scale(proptest.Pick(t, 1, -1, 2, -2), term, 0))
			})
			value := ir.NewEvaluator(g, values).Value(sum)
			constraints = append(constraints, proptest.Pick(t, g.LeConst(sum, value+proptest.IntN(t, 2)), g.EqConst(sum, value)))
		})
		b := &Bounds{g: g, intervals: make([]ir.Interval, g.Len()), waiting: make([]bool, g.Len()), changed: newQueue(g.Len())}
		err := b.link(t.Context(), constraints)
		for _, constraint := range constraints {
			b.set(constraint, true)
			b.apply(constraint.Node())
		}
		before := slices.Clone(b.intervals)
		if err := errors.Join(err, b.followPrecedences(t.Context())); err != nil || b.Infeasible() {
			t.Fatalf("error %v, or refuted though %v solves\n%s", err, values, modeltest.Format(g, constraints...))
		}
		e := ir.NewEvaluator(g, values)
		for id, x := range b.intervals {
			if value := e.Value(ir.RefOf(id)); value < x.Lo || value > x.Hi {
				t.Fatalf("%v gives node %d the value %d, outside %v\n%s", values, id, value, x, modeltest.Format(g, constraints...))
			}
		}
		narrowed += int(ir.Bool(!slices.Equal(before, b.intervals)))
	})
	if narrowed < testsize.Rounds(300) {
		t.Errorf("only %d models were narrowed", narrowed)
	}
}
