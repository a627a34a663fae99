// Large neighbourhood search by fixing variables (Shaw, 1998), with neighbourhoods whose size adapts.

package optimize

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
)

// A fixer keeps the values of most decision variables.
type fixer struct {
	drifter
	decisions []ir.Ref // in the source
	queue     []*selection
}

// A selection is a way to choose the variables to free.
type selection struct {
	order  func(xs []ir.Ref, e *ir.Evaluator, n int) // moves the n to free to the front
	sparse bool                                      // it keeps no Boolean that is false, which suits 0/1 matrices
	free   float64                                   // their share: as much as can be searched within the allowance
}

// fewestDecisions is how many it takes to free some and keep others.
const fewestDecisions = 3

// decisionsOf returns the expressions that a model's search names, or else its narrow variables, or else all.
func decisionsOf(m *ir.Model, p *session.Problem) (decisions []ir.Ref) {
	seen := make([]bool, p.Source.Len())
	seen[m.Objective.ID()] = true
	add := func(x ir.Ref, most int) {
		if bounds := p.Bounds.Of(x); !seen[x.ID()] && bounds.Lo < bounds.Hi && bounds.Hi-bounds.Lo <= most {
			seen[x.ID()], decisions = true, append(decisions, x)
		}
	}
	for _, phase := range m.Search.Phases {
		for _, x := range phase.Vars {
			add(x, 2*ir.Limit)
		}
	}
	for _, most := range [...]int{narrow, 2 * ir.Limit} {
		if len(decisions) >= fewestDecisions {
			break
		}
		for i := range p.Source.NumVars() {
			add(p.Source.Var(i), most)
		}
	}
	return decisions
}

// fixing is the strategy of a [fixer].
func (o *optimizer) fixing(p *session.Problem, _ sum) strategy {
	t := &fixer{drifter: newDrifter(p, o.model, 2, math.MaxInt64), decisions: o.decisions}
	free := min(0.2, 20/float64(len(t.decisions)))
	t.queue = []*selection{{t.byWalk, false, free}, {t.byPosition, false, free}, {t.byChance, false, free}, {t.byValue, false, free}}
	if slices.ContainsFunc(t.decisions, t.isBinary) {
		t.queue = append(t.queue, &selection{t.byWalk, true, free}, &selection{t.byChance, true, free})
	}
	return t.step
}

func (t *fixer) isBinary(x ir.Ref) bool { return t.p.Bounds.Of(x) == ir.Interval{Hi: 1} }

func (t *fixer) byChance(xs []ir.Ref, _ *ir.Evaluator, _ int) { shuffle(t.random, xs) }

// byPosition frees a run of variables, in the order in which the model names them.
func (t *fixer) byPosition(xs []ir.Ref, _ *ir.Evaluator, _ int) {
	start := t.random.IntN(len(xs))
	copy(xs, slices.Concat(xs[start:], xs[:start]))
}

// byValue frees the variables that have some values, such as the items of a few bins, or the events around a time.
func (t *fixer) byValue(xs []ir.Ref, e *ir.Evaluator, _ int) {
	shuffle(t.random, xs)
	pivot, near, rank := e.Value(xs[0]), t.random.IntN(2) == 0, map[int]int{}
	for _, x := range xs {
		if value := e.Value(x); near {
			rank[value] = max(value-pivot, pivot-value)
		} else if rank[value] == 0 {
			rank[value] = len(rank) + 1
		}
	}
	slices.SortStableFunc(xs, func(a, b ir.Ref) int { return cmp.Compare(rank[e.Value(a)], rank[e.Value(b)]) })
}

// byWalk frees variables that share constraints, as short random walks through the expressions find them.
func (t *fixer) byWalk(xs []ir.Ref, _ *ir.Evaluator, n int) {
	const steps, tries = 12, 16
	shuffle(t.random, xs)
	place := make(map[int]int, len(xs))
	for i, x := range xs {
		place[x.ID()] = i
	}
	for freed := 1; freed < n; freed++ {
		found := freed
		for try := 0; try < tries && found == freed; try++ {
			at, from := xs[t.random.IntN(freed)].ID(), 0
			for step := 0; step < steps && found == freed; step++ {
				at, from = t.neighbour(at, from), at
				found = max(place[at], freed)
			}
		}
		xs[freed], xs[found] = xs[found], xs[freed]
		place[xs[freed].ID()], place[xs[found].ID()] = freed, found
	}
}

// neighbour returns an operand or a user of a node, by their IDs. It avoids going back, and through constants.
func (t *fixer) neighbour(id, from int) (next int) {
	args, parents := t.p.Source.Args(ir.RefOf(id)), t.p.Bounds.Parents(ir.RefOf(id))
	if len(args)+len(parents) == 0 {
		return id
	}
	for range 3 {
		if i := t.random.IntN(len(args) + len(parents)); i < len(args) {
			next = args[i].ID()
		} else {
			next = int(parents[i-len(args)])
		}
		if next != from && t.p.Source.Op(ir.RefOf(next)) != ir.OpConst {
			return next
		}
	}
	return id
}

func (t *fixer) keep(g *ir.Graph, s *selection) (kept []ir.Ref) {
	e, xs := ir.NewEvaluator(g, t.current), slices.Clone(t.decisions)
	s.free = max(s.free, 2/float64(len(xs)))
	n := int(s.free * float64(len(xs)))
	s.order(xs, e, n)
	for _, x := range xs[n:] {
		if value := e.Value(x); !s.sparse || value != 0 || !t.isBinary(x) {
			kept = append(kept, g.EqConst(x, value))
		}
	}
	return kept
}

// step tries the next selection, and stays with one that succeeds.
func (t *fixer) step(ctx context.Context, from incumbent) (values []int, lower int, err error) {
	s, drift := t.queue[0], t.random.IntN(4) == 0
	values, how, err := t.explore(ctx, from, t.p.Source, drift, func(g *ir.Graph) []ir.Ref {
		for i := 0; !drift && i < len(t.current); i++ {
			g.SetHint(i, t.current[i])
		}
		return t.keep(g, s)
	})
	switch {
	case err != nil:
	case how == refuted:
		s.free = min(s.free*1.5, 1)
	case how == exhausted:
		s.free = min(s.free*1.2, 1)
	default:
		s.free /= 1.3
		t.allowance += t.allowance / 32
	}
	if values == nil {
		t.queue = append(t.queue[1:], s)
	}
	return values, from.lower, err
}
