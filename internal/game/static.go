package game

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

const noSolution = "there is no solution"

// Searches reports whether the search engines have anything to do on p. If not, sat answers in their place.
func Searches(p Puzzle) bool {
	switch p.(type) {
	case Planner, Optimiser:
		return true
	}
	return false
}

// findSolution needs no portfolio for auto: a puzzle's own algorithm is taken to beat stating its model,
// unless the backend was asked to do the work.
func findSolution(ctx context.Context, p Static, o Options) (r Result, err error) {
	r.Static, r.Engine = true, plan.SAT
	if own, ok := p.(Optimiser); ok && o.Engine != plan.SAT && (o.Engine != plan.Auto || !o.NoPresolve) {
		if r.Engine = o.Engine; o.Engine == plan.Auto {
			r.Engine = plan.AStar
		}
		if r.Solution, r.Stats.States, err = own.Optimise(ctx, o.Config.MaxMemory); err == nil {
			r.Status = plan.Optimal
		}
		return r, err
	}
	m, err := stateModel(ctx, p, o)
	if err != nil {
		return r, err
	}
	ask := solve.Optimize
	if m.inner.Sense == ir.Satisfy {
		ask = solve.Satisfy
	}
	best, err := ask(ctx, m.Model, m.options...)
	r.Status, r.Reason, r.Backend, r.Stats = plan.Status(best.Status), best.Reason, best.Backend, session.Stats(best.Stats)
	if best.Found() {
		r.Solution = m.tell(best.Solution, best.Objective)
	}
	_, declared := p.(Declared)
	switch {
	case err != nil || !declared:
	case best.Found() && r.Solution.Objective != nil:
		r.Solution.Bound = &best.Bound
	case r.Status == plan.Unsolvable:
		r.Reason = noSolution
		if o.Explain {
			err = m.explain(ctx, &r)
		}
	}
	return r, err
}

// A statedModel is a [Static] that is ready for package solve.
type statedModel struct {
	*model.Model
	inner   *ir.Model
	tell    func(s model.Solution, objective int) *Solution
	options []solve.Option
}

func stateModel(ctx context.Context, p Static, o Options) (m statedModel, err error) {
	if m.Model, m.tell, err = p.Model(work.Foreign(ctx, statingTime), o.Config.MaxMemory); err == nil {
		m.inner, err = unwrap.Model(m.Model)
	}
	m.options = []solve.Option{solve.WithBackend(o.Backend), solve.WithMaxMemory(o.Config.MaxMemory), solve.WithThreads(o.Config.Threads)}
	if o.NoPresolve {
		m.options = append(m.options, solve.WithoutPresolve())
	}
	return m, Invalid(err)
}

// explain names the requirements to blame for there being no solution. That is a second question, since it cannot
// propagate them. If a budget runs out, the verdict stands.
func (m statedModel) explain(ctx context.Context, r *Result) error {
	if len(m.inner.Named) == 0 {
		r.Conflict = []string{}
		return nil
	}
	Tell(ctx, "no solution; looking for the requirements that conflict")
	defer Tell(ctx, "")
	why, err := solve.Explain(ctx, m.Model, m.options...)
	switch {
	case err != nil:
		return err
	case why.Found():
		return errors.New("the model was found to have no solution, and then a solution was found")
	case why.Status != solve.Unsolvable:
		r.Reason += "; which requirements conflict is not known: " + why.Reason
	case len(why.Conflict) == 0:
		r.Conflict, r.Reason = []string{}, noSolution+", even without the requirements that have names"
	default:
		r.Conflict, r.Reason = why.Conflict, blame(why.Conflict, why.Minimal)
	}
	return nil
}

func blame(conflict []string, minimal bool) string {
	const mostNamed = 20
	var names []string
	for _, name := range conflict[:min(len(conflict), mostNamed)] {
		names = append(names, `"`+name+`"`)
	}
	if more := len(conflict) - mostNamed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	switch list := strings.Join(names, ", "); {
	case len(conflict) == 1:
		return "the requirement " + list + " cannot hold"
	case minimal:
		return "these requirements cannot hold together: " + list
	default:
		return "these requirements cannot hold together, and a budget ran out before fewer were tried: " + list
	}
}

// Solutions yields every solution of p, whatever its objective. If there is none, or if the list is cut short,
// the last result says why, and has no solution.
func Solutions(ctx context.Context, p Declared, o Options) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		o.Settings = o.WithDefaults()
		result := func(status plan.Status, reason string) Result {
			return Result{Result: plan.Result[Move]{Status: status, Reason: reason, Engine: plan.SAT}, Static: true}
		}
		m, err := stateModel(ctx, p, o)
		found := false
		if err == nil {
			for solution, failed := range solve.All(ctx, m.Model, p.Variables(), m.options...) {
				if err = failed; err != nil {
					break
				}
				r := result(plan.Solved, "")
				r.Solution, found = m.tell(solution, m.objective(solution)), true
				if !yield(r) {
					return
				}
			}
		}
		last := result(plan.Unsolvable, noSolution)
		if err == nil && !found {
			err = m.explain(ctx, &last)
		}
		if reason, spent := budget.SpentIn(ctx, err); spent {
			yield(result(plan.Unknown, reason))
		} else if err != nil {
			yield(Fault(err))
		} else if !found {
			yield(last)
		}
	}
}

func (m statedModel) objective(s model.Solution) int {
	if m.inner.Sense == ir.Satisfy {
		return 0
	}
	return ir.NewEvaluator(m.inner.Graph, unwrap.Values(s)).Value(m.inner.Objective)
}
