package flatzinc

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/solve"
)

// A program with open variables is searched in boxes of guessed bounds, each wider than the last. A solution in a box
// is a solution. That a box has no more, or no better, says nothing of the program until outside.go has shown
// that nothing outside it counts, or a solution has let deriveBounds close every variable.

const (
	leastRadius = 16
	boxGrowth   = 16
)

// A guess is the unproved bound sign·x ≤ most.
type guess struct {
	x          *variable
	sign, most int
}

// A box holds every solution whose open variables all lie within ±radius, and perhaps more.
type box struct {
	radius  int
	guesses []guess // the other bounds follow from these
}

// searchBoxes reports whether the search was complete.
func (r *runner) searchBoxes(ctx context.Context, p *program) (complete bool, err error) {
	if p.sense == ir.Satisfy && r.wantsSeveral() {
		r.seen = make(map[string]bool)
	}
	var searched box // the widest so far to be exhausted
	for radius := p.firstRadius(); ; {
		earlier, limit := r.solutions, r.Limit
		if p.sense != ir.Satisfy && earlier == 0 {
			limit = 1 // any solution may close the variables
		}
		b, exhausted, err := r.searchBox(ctx, p, radius, limit)
		switch {
		case overflows(err) && radius > 1 && searched.radius == 0 && r.solutions == 0:
			radius = max(radius/boxGrowth, 1)
			continue
		case overflows(err) && (searched.radius > 0 || r.solutions > 0):
			return r.leaveOpen(searched)
		case err != nil:
			return false, err
		case exhausted:
			searched, radius = b, min(ir.MulSaturating(radius, boxGrowth), ir.Limit)
		case p.sense == ir.Satisfy || r.solutions == r.Limit:
			return false, nil
		}
		if p.sense != ir.Satisfy && r.solutions > earlier {
			if r.objective() == -int(p.sense)*ir.Limit {
				return r.leaveOpen(searched) // no bound can say "better"
			}
			if err := p.improveOn(ctx, r.objective()); err != nil || p.infeasible {
				return err == nil, err
			}
			if len(p.openVariables()) == 0 {
				if complete, err := r.searchWhole(ctx, p); !overflows(err) {
					return complete, err
				}
				return r.leaveOpen(searched)
			}
		}
		if !exhausted {
			continue
		}
		if complete, err := r.nothingOutside(ctx, p, searched); complete || err != nil {
			return complete, err
		}
		if searched.radius == radius {
			return r.leaveOpen(searched)
		}
	}
}

// overflows reports whether err is from bounds that are too wide. Nothing else is a fault once a program is parsed.
func overflows(err error) bool {
	_, inSource := errors.AsType[*Error](err)
	return inSource || errors.Is(err, ir.ErrOverflow)
}

func (r *runner) leaveOpen(searched box) (complete bool, err error) {
	r.gaveUp = "an integer has no bounds, and wider ones would overflow"
	if len(searched.guesses) > 0 {
		r.gaveUp = fmt.Sprintf("%s has no bounds, and was not searched beyond ±%d", searched.guesses[0].x.name, searched.radius)
	}
	r.gaveUp += "; declare the integers with domains, as in `var 0..100`"
	return false, nil
}

// improveOn leaves p only the solutions whose objective is better than best, and derives bounds from that.
func (p *program) improveOn(ctx context.Context, best int) error {
	p.restrict(p.objective, beyond(-int(p.sense), best-int(p.sense)))
	return p.deriveBounds(ctx)
}

// beyond returns the values from first on, in the direction of sign.
func beyond(sign, first int) ir.Domain {
	return ir.Range(min(first, sign*infinity), max(first, sign*infinity))
}

// keepDomains returns a function that undoes whatever narrows p from now on.
func (p *program) keepDomains() (restore func()) {
	domains, infeasible := mapped(p.variables, func(x *variable) ir.Domain { return x.domain }), p.infeasible
	return func() {
		for i, x := range p.variables {
			x.domain = domains[i]
		}
		p.infeasible = infeasible
	}
}

func (r *runner) searchBox(ctx context.Context, p *program, radius, limit int) (b box, exhausted bool, err error) {
	defer p.keepDomains()()
	r.logf("guessing bounds of ±%d", radius)
	b, err = p.enclose(ctx, radius)
	if err != nil || p.infeasible {
		return b, true, err
	}
	c, err := compile(ctx, p)
	if err != nil {
		return b, false, err
	}
	for _, g := range b.guesses { // small values read best
		c.suggest(term{variable: g.x}, min(max(0, g.x.domain.Min()), g.x.domain.Max()))
	}
	exhausted, err = r.search(ctx, c, func(progress solve.Progress) { r.progress.Stats = progress.Stats }, limit)
	return b, exhausted, err
}

// enclose closes the variables. Those that MiniZinc has defined go last, since the others' bounds mostly close them.
func (p *program) enclose(ctx context.Context, radius int) (_ box, err error) {
	defer budget.Catch(&err)
	defined := make([]bool, len(p.variables))
	for i := range p.constraints {
		if x := p.constraints[i].defines; x != nil {
			defined[x.index] = true
		}
	}
	open := p.openVariables()
	slices.SortStableFunc(open, func(x, y *variable) int { return int(ir.Bool(defined[x.index]) - ir.Bool(defined[y.index])) })
	b, result := p.newBounder(ctx), box{radius: radius}
	for _, x := range open {
		for _, sign := range []int{-1, 1} {
			if lo, hi := sign*x.domain.Min(), sign*x.domain.Max(); max(lo, hi) == infinity {
				most := min(max(min(lo, hi), 0)+radius, ir.Limit)
				result.guesses = append(result.guesses, guess{x, sign, most})
				b.confine(x, sign, most)
			}
		}
		b.propagate()
	}
	return result, nil
}

// firstRadius is wide enough to set all open variables apart by their largest constant, because a box that is
// a little too small makes a pigeonhole problem. Products are the harder the wider they are, so they start small.
func (p *program) firstRadius() int {
	s := p.survey()
	if s.products {
		return max(leastRadius, s.open)
	}
	return min(max(leastRadius, s.radius()), ir.Limit)
}
