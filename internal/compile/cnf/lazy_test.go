package cnf

import (
	"math/rand/v2"
	"testing"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// openShop returns the constraints of a shop whose jobs are due at different times, and its total lateness.
func openShop(g *ir.Graph, n int) (constraints []ir.Ref, lateness ir.Ref) {
	random := rand.New(rand.NewPCG(3, 0))
	starts, durations := make([][]ir.Ref, 2*n), make([][]ir.Ref, 2*n) // by job, and then by machine
	var late []ir.Ref
	for job := range n {
		ends, due := []ir.Ref{g.Const(0)}, 27+random.IntN(10)
		for machine := range n {
			start, duration := g.NewInt("", ir.Range(0, 60)), g.Const(1+random.IntN(12))
			for _, i := range [...]int{job, n + machine} {
				starts[i], durations[i] = append(starts[i], start), append(durations[i], duration)
			}
			ends = append(ends, g.Sum(start, duration, g.Const(-due)))
		}
		late = append(late, g.Max(ends...))
	}
	for i := range starts {
		constraints = append(constraints, g.NoOverlap(starts[i], durations[i]))
	}
	return constraints, g.Sum(late...)
}

// The search is long enough to keep, recycle and share variables, and to number new ones past them.
func TestLazySearchFindsTheEagerOptimum(t *testing.T) {
	optimum := func(threads int, lazy bool) (best int, conflicts int64) {
		g := ir.NewGraph()
		constraints, cost := openShop(g, 5)
		h := newHarness(t, g, encodings[0])
		if lazy {
			h.solver = cdcl.NewPortfolio(threads, cdcl.Options{})
			h.encoder = New(h.solver, Options{Propagators: cp.New(h.solver)})
			h.encoder.limits.unary, h.encoder.limits.few, h.encoder.limits.moments = 0, 0, ir.Limit
		}
		h.assert(constraints...)
		for values := h.solve(); values != nil; values = h.solve(g.LeConst(cost, best-1)) {
			e := ir.NewEvaluator(g, values)
			if best = e.Value(cost); !e.AllHold(constraints) {
				t.Fatalf("%v is no solution", values)
			}
		}
		return best, h.solver.Stats().Conflicts
	}
	want, _ := optimum(1, false)
	for threads := 1; threads <= 2; threads++ {
		if got, conflicts := optimum(threads, true); got != want || threads == 1 && conflicts < 1000 {
			t.Errorf("on %d threads: got %d after %d conflicts, want %d", threads, got, conflicts, want)
		}
	}
}
