// Neighbourhoods that are each loaded as a problem of their own. Presolve leaves little of one, so a conflict there
// costs far less than under assumptions on the whole formula.

package optimize

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
)

// A drifter searches the neighbourhoods of a current solution. That is as good as the best, but may differ from it,
// since a move that leaves the cost alone can open the way to one that lowers it.
type drifter struct {
	p           *session.Problem // never loaded
	model       *ir.Model
	random      *rand.Rand
	allowance   time.Duration // for a check, beside what a subproblem of its size needs even without a conflict
	mostClauses int64         // of a subproblem, or the strategy is exhausted

	current     []int
	currentCost int
}

func newDrifter(p *session.Problem, m *ir.Model, stream uint64, mostClauses int64) drifter {
	random := rand.New(rand.NewPCG(p.Run.Config.Seed, stream))
	return drifter{p: p, model: m, random: random, allowance: 10 * time.Millisecond, mostClauses: mostClauses}
}

// An outcome says how hard a neighbourhood was.
type outcome uint8

const (
	refuted   outcome = iota // by presolve
	exhausted                // it holds nothing better than the current solution
	abandoned
)

// explore searches the neighbourhood whose constraints keep builds, on a copy of source. Unless it is to drift,
// it takes only better solutions. It returns the current solution if that is better than the best, even if ctx has ended.
func (d *drifter) explore(ctx context.Context, from incumbent, source *ir.Graph, drift bool, keep func(*ir.Graph) []ir.Ref) (values []int, how outcome, err error) {
	if d.current == nil || from.cost < d.currentCost {
		d.current, d.currentCost = from.best, from.cost
	}
	g, err := source.Clone(ctx)
	if err != nil {
		return nil, abandoned, err
	}
	var cost ir.Ref
	constraints := slices.Clip(d.p.Constraints)
	err = work.Interruptibly(ctx, g, func() {
		cost = g.Scale(int(d.model.Sense), d.model.Objective, 0)
		constraints = append(append(constraints, keep(g)...), g.LeConst(cost, d.currentCost-int(ir.Bool(!drift))))
	})
	if err = cmp.Or(err, overflowed(g)); err != nil {
		return nil, abandoned, err
	}
	d.p.Run.Config.Seed = d.random.Uint64()
	how, err = d.descend(ctx, g, constraints, cost, from.lower)
	if d.currentCost < from.cost && (err == nil || ctx.Err() != nil) {
		d.p.Evaluator.Reset(d.current)
		return d.current, how, nil
	}
	return nil, how, err
}

// overflowed gives up on a source whose values are too wide to compare before presolve has narrowed them.
func overflowed(g *ir.Graph) error {
	if g.Err() != nil {
		return errExhausted
	}
	return nil
}

// descend makes each solution that it finds the current one, until none is better or a check is slow.
func (d *drifter) descend(ctx context.Context, g *ir.Graph, constraints []ir.Ref, cost ir.Ref, lower int) (outcome, error) {
	began := work.Of(ctx).Spent()
	p, err := d.p.Run.NewProblem(ctx, g, constraints, cost)
	if err != nil || p.Infeasible() {
		return refuted, err
	}
	defer p.Close()
	lower = max(lower, p.Bounds.Of(cost).Lo)
	if err := p.Load(ctx); err != nil {
		return abandoned, err
	}
	if p.Stats().Clauses > d.mostClauses {
		return abandoned, errExhausted
	}
	loaded, err := p.Bring(ctx, cost)
	// Memory that is used once takes as long again to clear and to collect.
	loading := work.Of(ctx).Spent() - began
	if err = cmp.Or(err, work.Of(ctx).Spend(loading)); err != nil {
		return abandoned, err
	}
	allowance := d.allowance + max(loading/2, min(time.Duration(g.NumVars())*20*time.Microsecond, 4*loading))
	var better []ir.Ref
	for stride := 1; ; {
		a, err := attemptCheck(ctx, p, better, 0, allowance)
		switch {
		case err != nil || !a.answered && stride == 1:
			return abandoned, err
		case !a.answered:
			stride = 1
		case a.Satisfiable:
			d.current, d.currentCost = a.Values, p.Evaluator.Value(cost)
			if better != nil {
				stride = 4 * min(stride, ir.Limit/4)
			}
		case better == nil:
			return exhausted, nil
		default:
			lower = d.currentCost - stride + 1
		}
		if lower >= d.currentCost {
			return exhausted, nil
		}
		stride = min(stride, (d.currentCost-lower+1)/2)
		better = []ir.Ref{p.Graph.LeConst(loaded[0], d.currentCost-stride)}
	}
}
