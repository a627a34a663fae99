package optimize_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/solve"
)

// project returns tasks on two resources, one of which they may skip, or on a machine that disjunctions spell out.
// Every variable is wide, which leaves no other worker anything to do, and the hints give a poor first schedule.
func project(t *rapid.T, horizon int) *ir.Model {
	g := ir.NewGraph()
	var starts, durations, demands, optional, ends []ir.Ref
	for i := range 5 {
		start, duration := g.NewInt("", ir.Range(0, horizon)), g.Const(proptest.Between(t, 300, 900))
		g.SetHint(g.K(start), 1000*(i+1))
		starts, durations, demands = append(starts, start), append(durations, duration), append(demands, g.Const(proptest.Between(t, 1, 3)))
		optional, ends = append(optional, g.If(g.GeConst(start, proptest.Between(t, 0, 900)), duration, g.Const(0))), append(ends, g.Sum(start, duration))
	}
	constraints := []ir.Ref{g.Cumulative(starts, durations, demands, g.Const(4)), g.NoOverlap(starts[:3], optional[:3]), g.LeConst(g.Max(ends...), 9000)}
	if horizon < ir.Limit/2 && proptest.OneIn(t, 2) {
		constraints = constraints[2:]
		for i := range starts {
			for j := range i {
				constraints = append(constraints, g.Or(g.Le(ends[i], starts[j]), g.Le(ends[j], starts[i])))
			}
		}
	}
	return &ir.Model{Graph: g, Constraints: constraints, Sense: ir.Minimize, Objective: g.Max(ends...)}
}

// Over the longer horizon the difference of two starts overflows, until presolve has narrowed them.
func TestReschedulingKeepsTheOptimum(t *testing.T) {
	wins := 0
	proptest.Check(t, 6, func(t *rapid.T) {
		m := unwrap.WrapModel(project(t, proptest.Pick(t, 9000, 9000, ir.Limit-1000)))
		want, err := solve.Optimize(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		backend := &dawdling{Backend: builtin.New(), seed: proptest.Bulk(t).Uint64()}
		got, err := solve.Optimize(t.Context(), m, solve.WithBackend(backend))
		if err != nil || got.Status != solve.Optimal || got.Objective != want.Objective || backend.open != 0 {
			t.Fatalf("got %+v, %v, with %d sessions left open; want %d", got, err, backend.open, want.Objective)
		}
		wins += backend.wins
	})
	if wins == 0 {
		t.Error("no schedule came from a worker")
	}
}
