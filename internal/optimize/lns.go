// Large neighbourhood search under assumptions, in one session. It serves where a [fixer] cannot.

package optimize

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
)

// A neighbourhood is a way to keep most of a solution.
type neighbourhood struct {
	traits  func(e *ir.Evaluator) []ir.Ref // what can be kept of the solution that e is on
	scatter bool                           // whether to free traits at random, or a run of them
	free    float64                        // the share to free: as much as can be searched within the allowance
}

// An lns asks for a better solution that has much in common with the best.
type lns struct {
	p         *session.Problem
	cost      sum
	random    *rand.Rand
	queue     []*neighbourhood
	stride    int
	allowance time.Duration
}

// largeNeighbourhoods is the strategy of a [lns].
func largeNeighbourhoods(p *session.Problem, cost sum) strategy {
	const free = 0.1
	t := &lns{p: p, cost: cost, random: rand.New(rand.NewPCG(p.Run.Config.Seed, 0)), allowance: 20 * time.Millisecond}
	t.queue = []*neighbourhood{{t.sameValues, false, free}, {t.sameValues, true, free}, {t.noWorseTerms, true, free}}
	return t.step
}

// narrow is the most by which the bounds of a narrow variable differ.
const narrow = 256

// narrowVariables leaves out the fixed variables, and the wide ones, which tend to follow from the others.
func narrowVariables(g *ir.Graph) (variables []ir.Ref) {
	for i := range g.NumVars() {
		if lo, hi := g.Bounds(g.Var(i)); lo < hi && hi-lo <= narrow {
			variables = append(variables, g.Var(i))
		}
	}
	return variables
}

func (t *lns) sameValues(e *ir.Evaluator) (traits []ir.Ref) {
	for _, x := range narrowVariables(t.p.Graph) {
		traits = append(traits, t.p.Graph.EqConst(x, e.Value(x)))
	}
	return traits
}

func (t *lns) noWorseTerms(e *ir.Evaluator) (traits []ir.Ref) {
	for _, part := range t.cost.terms {
		if trait := t.p.Graph.LeConst(part.ref, e.Value(part.ref)); trait != ir.True && trait != ir.False {
			traits = append(traits, trait)
		}
	}
	return traits
}

func (t *lns) step(ctx context.Context, from incumbent) (values []int, lower int, err error) {
	if len(t.queue) == 0 {
		return nil, 0, errExhausted
	}
	n := t.queue[0]
	t.queue = t.queue[1:]
	traits := n.traits(nearest(t.p.Graph, from.best))
	if len(traits) == 0 {
		return nil, from.lower, nil
	}
	t.queue = append(t.queue, n)
	t.stride = max(min(t.stride, (from.cost-from.lower)/2), 1)
	target := from.cost - t.stride
	better := t.p.Graph.LeConst(t.cost.ref, target)
	a, err := attemptCheck(ctx, t.p, append([]ir.Ref{better}, t.keep(n, traits)...), 0, t.allowance)
	switch {
	case err != nil:
		return nil, 0, err
	case a.Satisfiable:
		t.stride = 4 * min(t.stride, ir.Limit/4)
		return a.Values, from.lower, nil
	case !a.answered:
		n.free /= 1.3
		t.allowance += t.allowance / 32
	case slices.ContainsFunc(a.Core, func(r ir.Ref) bool { return r != better }):
		n.free = min(n.free*1.1, 1)
	default:
		from.lower = target + 1
	}
	t.stride -= t.stride / 4
	return nil, from.lower, nil
}

// nearest returns an evaluator on a solution, as far as the domains of g have not been narrowed to exclude it.
func nearest(g *ir.Graph, solution []int) *ir.Evaluator {
	values := slices.Clone(solution[:min(len(solution), g.NumVars())])
	for i, value := range values {
		lo, hi := g.Bounds(g.Var(i))
		values[i] = min(max(value, lo), hi)
	}
	return ir.NewEvaluator(g, values)
}

// keep picks the traits that are not freed.
func (t *lns) keep(n *neighbourhood, traits []ir.Ref) []ir.Ref {
	if n.scatter {
		shuffle(t.random, traits)
	} else {
		start := t.random.IntN(len(traits))
		traits = slices.Concat(traits[start:], traits[:start])
	}
	return traits[int(float64(len(traits))*n.free):]
}

func shuffle[T any](random *rand.Rand, s []T) {
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}
