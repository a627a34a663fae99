package game

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/plan/portfolio"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// Options say how to answer. The default engine is auto.
type Options struct {
	portfolio.Options
	// QuickestFirst gives a hand-written search a long head start under auto, as for a [Large] formula.
	QuickestFirst bool
	// Direct wants a cheapest plan whose first move is progress, even if that move is free.
	Direct bool
	// Aim is for those who ask for the best plan of each of several puzzles.
	Aim Aim
	// Certifying keeps in the result what a certificate can be made of, which may be large.
	Certifying bool
	// Explain wants the requirements that conflict, if a [Declared] puzzle has no solution.
	Explain bool
}

const (
	// patience is the head start of search where it is expected to win.
	patience = time.Second
	// largeSteps is the exact length past which every formula is [Large].
	largeSteps = 1000
	// statingTime is the work that counts for each call of ctx.Err while a puzzle is stated.
	statingTime = 50 * time.Microsecond
	// overtime is how long a [Referee] may go on once a budget has run out, so that the best plan so far can be printed.
	overtime = time.Second
)

// Solve answers a question; a [Static] is asked for its best solution. Giving up is a result, and so is an error.
func Solve(ctx context.Context, p Puzzle, q plan.Question, o Options) Result {
	began := time.Now()
	o.Engine, o.Settings = cmp.Or(o.Engine, plan.Auto), o.WithDefaults()
	d := p.Describe()
	var r Result
	var err error
	switch p := p.(type) {
	case Planner:
		r, err = findPlan(ctx, p, q, o)
		r.Question, r.Costs = q, d.Costs || q.AboutCost()
		if d.Costs && q.Objective == plan.Cheapest && q.Limit != nil {
			r.CostBound = 0 // it holds only within the limit: a longer plan may be cheaper
		}
		if !o.Certifying {
			r.Analysis, r.stated = nil, nil
		}
		if err == nil {
			err = r.check(ctx, p, d.Costs)
		}
	case Static:
		r, err = findSolution(ctx, p, o)
	}
	if reason, spent := budget.SpentIn(ctx, err); spent {
		r.Reason = reason
	} else if err != nil {
		r = Fault(err)
	}
	if r.Err == nil {
		r.Keys = d.Keys
	}
	r.Seconds = SecondsSince(began)
	return r
}

// SecondsSince rounds once, so that the time prints in six decimals.
func SecondsSince(began time.Time) float64 { return float64(time.Since(began).Microseconds()) / 1e6 }

func findPlan(ctx context.Context, p Planner, q plan.Question, o Options) (r Result, err error) {
	r.Rules, _ = p.(Player)
	searcher, searches := p.(Searcher)
	if !searches {
		s, err := state(work.Foreign(ctx, statingTime), p, &q, o.Config.MaxMemory)
		if err != nil {
			return r, err
		}
		found, err := portfolio.Solve(ctx, s.system.System, q, o.Options)
		if err == nil && o.Direct && found.Status == plan.Optimal && q.Objective == plan.Cheapest {
			r.Roundabout, err = straighten(ctx, s.system.System, &found, o.Options)
		}
		if r.Result, r.stated = plan.Convert(found, s.system.plan), s; !hasRules(p) {
			r.Rules = s
		}
		if r.Status == plan.Unsolvable {
			r.Reason = cmp.Or(s.system.Impossible, r.Reason)
		}
		return r, err
	}
	var system *System
	own, size := searcher.Search()
	both := portfolio.Puzzle[Move]{
		Search: own, SearchOnly: size == Hopeless,
		Rules: func(ctx context.Context, maxMemory int64) (inner *ir.System, err error) {
			if system, err = p.System(ctx, &q, maxMemory); err != nil {
				return nil, Invalid(err)
			}
			return system.System, nil
		},
		Moves: func(_ *ir.System, actions []int) []Move { return system.plan(actions) },
	}
	if o.QuickestFirst || size == Large || q.Exact && *q.Limit > largeSteps {
		both.Patience = patience
	}
	r.Result, err = both.Solve(ctx, q, o.Options)
	return r, err
}

// check replays the plan on the plain rules. If a budget runs out first, there is no plan to tell.
func (r *Result) check(ctx context.Context, p Planner, costs bool) error {
	if referee, ok := p.(Referee); ok {
		late, cancel := replayContext(ctx, r.Found())
		defer cancel()
		var err error
		if r.Rules, err = referee.Record(late, r.Moves); err != nil && r.Found() {
			r.Status, r.Moves = plan.Unknown, nil
			return cmp.Or(ctx.Err(), err)
		}
	}
	if !r.Found() {
		return nil
	}
	cost, add := len(r.Moves), (func(int, Position))(nil)
	if costs {
		cost, add = 0, func(_ int, after Position) { cost += after.Change().Cost }
	}
	end, err := Replay(r.Rules, r.Moves, add)
	switch {
	case err != nil:
		return fmt.Errorf("the plan from %s failed its check: %w", r.Engine, err)
	case !end.Solved():
		return fmt.Errorf("the plan from %s does not reach the goal", r.Engine)
	case cost != r.Cost:
		return fmt.Errorf("the plan from %s costs %d, and not %d", r.Engine, cost, r.Cost)
	case r.Question.MaxCost != nil && cost > *r.Question.MaxCost:
		return fmt.Errorf("the plan from %s costs %d, which is over the limit", r.Engine, cost)
	}
	return nil
}

// replayContext is for a [Referee]. With no plan to check, the rules only draw the start, which must not hold up the answer.
func replayContext(ctx context.Context, found bool) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	grace, stopTimer := overtime, cancel
	if !found {
		grace = overtime / 20
		ctx, stopTimer = context.WithTimeout(ctx, overtime)
	}
	unhook := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return late, func() { unhook(); stopTimer(); cancel() }
}
