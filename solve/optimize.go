package solve

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/optimize"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/model"
)

// Optimize looks for the solution of m with the best objective. The status is [Optimal] or [Unsolvable];
// if a budget runs out, it is [Solved], with the best solution so far, or [Unknown].
func Optimize(ctx context.Context, m *model.Model, options ...Option) (Result, error) {
	source, err := unwrap.Model(m)
	if err != nil {
		return Result{}, err
	}
	r := newRun(options)
	best, err := optimize.Solve(ctx, r.Run, source, func([]int) bool { return true }, r.report)
	return r.optimum(ctx, source.Graph, best, err)
}

// optimum returns the result of an optimiser that ended with err.
func (r *run) optimum(ctx context.Context, g *ir.Graph, best optimize.Result, err error) (Result, error) {
	if best.Solution == nil {
		return r.result(ctx, g, session.Verdict{}, err)
	}
	result := Result{
		Outcome: r.outcome(Optimal), Solution: unwrap.Solution(g, best.Solution),
		Objective: best.Objective, Bound: best.Bound,
	}
	if err != nil {
		result.Status = Solved
		err = result.settle(ctx, err)
	}
	return result, err
}

// Improving yields solutions of m, each with a better objective than the last.
// If it ends without an error, the last one is optimal; if there was none, m has no solution.
func Improving(ctx context.Context, m *model.Model, options ...Option) iter.Seq2[model.Solution, error] {
	return func(yield func(model.Solution, error) bool) {
		source, err := unwrap.Model(m)
		if err == nil {
			r, found := newRun(options), func(values []int) bool { return yield(unwrap.Solution(source.Graph, values), nil) }
			_, err = optimize.Solve(ctx, r.Run, source, found, r.report)
		}
		if err != nil {
			yield(model.Solution{}, err)
		}
	}
}

// improve optimises m, of which known holds a solution and a bound. With an error it returns what it has.
func (r *run) improve(ctx context.Context, m ir.Model, known optimize.Result) (optimize.Result, error) {
	if known.Objective == known.Bound {
		return known, nil
	}
	g, err := m.Graph.Clone(ctx)
	if err != nil {
		return known, err
	}
	for i, value := range known.Solution {
		g.SetHint(i, value)
	}
	// The known solution stays allowed, as the side searches begin only with a first one.
	sense := int(m.Sense)
	m.Graph, m.Constraints = g, append(slices.Clip(m.Constraints), noWorse(g, m.Sense, m.Objective, known.Objective))
	if err := g.Err(); err != nil {
		return known, err
	}
	tighter := func(bound int) int { return sense * max(sense*bound, sense*known.Bound) }
	best, err := optimize.Solve(ctx, r.Run, &m, func([]int) bool { return true }, func(bound int) { r.report(tighter(bound)) })
	switch {
	case best.Solution != nil:
		best.Bound = tighter(best.Bound)
		return best, err
	case err == nil:
		err = r.Wrong(errors.New("it denies a solution that was found before"))
	}
	return known, err
}

func noWorse(g *ir.Graph, sense ir.Sense, objective ir.Ref, value int) ir.Ref {
	if sense == ir.Maximize {
		return g.GeConst(objective, value)
	}
	return g.LeConst(objective, value)
}
