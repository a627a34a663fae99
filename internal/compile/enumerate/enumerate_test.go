package enumerate

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/work/budget"
)

func problem(t proptest.T, s session.Settings, g *ir.Graph, constraints ...ir.Ref) *session.Problem {
	t.Helper()
	s.Propagators = true
	p, err := session.NewRun(s.WithDefaults()).NewProblem(t.Context(), g, constraints, ir.False)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func variables(g *ir.Graph) (all []ir.IntExpr) {
	for i := range g.NumVars() {
		all = append(all, ir.IntExpr{Ref: g.Var(i)})
	}
	return all
}

func TestEachKeyComesOnceHoweverOftenTheSpaceIsSplit(t *testing.T) {
	proptest.Check(t, 300, func(t *rapid.T) {
		gen := modeltest.New(t, modeltest.Options{Wide: proptest.OneIn(t, 6)})
		g, constraint := gen.Graph, gen.Bool(2)
		projection := variables(g)
		if !proptest.OneIn(t, 3) {
			projection = proptest.List(t, 0, 4, func() ir.IntExpr {
				return ir.IntExpr{Ref: gen.Int(proptest.IntN(t, 2)), Undefined: proptest.Pick(t, ir.False, ir.False, gen.Bool(0))}
			})
		}
		keyOf := func(values []int) string {
			e, k := ir.NewEvaluator(g, values), make(key, len(projection))
			for i, x := range projection {
				k[i] = e.Value(x.Ref) * e.Value(x.Undefined.Not())
			}
			return fmt.Sprint(k, e.Holds(constraint))
		}
		want, got := map[string]int{}, map[string]int{}
		for _, values := range modeltest.Solutions(g, constraint) {
			want[keyOf(values)] = 1
		}
		most := proptest.Between(t, 2, 8)
		e := enumeration{
			Problem: problem(t, session.Settings{NoPresolve: proptest.OneIn(t, 2)}, g, constraint),
			found:   func(values []int) bool { got[keyOf(values)]++; return true },
			checked: func() {},
			isDue:   func(rows, _, _, _ int) bool { return rows >= most },
		}
		if !e.Infeasible() {
			if err := e.run(t.Context(), projection); errors.Is(err, ir.ErrOverflow) {
				return
			} else if err != nil {
				t.Fatal(err)
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v, for %v of\n%s", got, want, projection, modeltest.Format(g, constraint))
		}
	})
}

// even has n solutions, none of which is next to another.
func even(n int) (*ir.Graph, ir.Ref) {
	g := ir.NewGraph()
	x, y := g.NewInt("", ir.Range(0, 49)), g.NewInt("", ir.Range(0, n/25-1))
	return g, g.EqConst(g.Mod(g.Sum(x, y), g.Const(2)), 0)
}

func TestTheFormulaDoesNotGrowWithTheSolutions(t *testing.T) {
	const n = 2500
	g, constraint := even(n)
	p, found, last, most := problem(t, session.Settings{}, g, constraint), 0, int64(0), int64(0)
	err := Solutions(t.Context(), p, variables(g), func([]int) bool { found++; return true }, func() {
		if last == 0 {
			last = p.Stats().Clauses
		}
		most = max(most, p.Stats().Clauses)
	})
	if err != nil || found != n || most-last >= n {
		t.Errorf("found %d solutions, with from %d to %d clauses, and the error %v", found, last, most, err)
	}
}

func TestARangeTakesTwoChecks(t *testing.T) {
	g := ir.NewGraph()
	g.NewInt("", ir.Range(1, 20_000))
	found, checks := 0, 0
	err := Solutions(t.Context(), problem(t, session.Settings{}, g), variables(g), func([]int) bool { found++; return true }, func() { checks++ })
	if err != nil || found != 20_000 || checks != 2 {
		t.Errorf("found %d solutions in %d checks, with the error %v", found, checks, err)
	}
}

func TestWaitingRowsCountTowardsTheMemoryBudget(t *testing.T) {
	g, constraint := even(100)
	e := enumeration{Problem: problem(t, session.Settings{}, g, constraint), projection: variables(g)}
	e.Run.Config.MaxMemory = 300
	if err := e.split(region{known: []row{{key{0, 0}, 0}, {key{1, 1}, 1}}}); !errors.Is(err, budget.ErrMemory) {
		t.Errorf("got %v", err)
	}
}
