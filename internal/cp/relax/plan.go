package relax

import (
	"slices"

	"github.com/decant/decant/internal/cp"
)

// Decisions from a suggested packing. Its patterns go one by one into the first bin that the solver still allows,
// so that it fits however the model breaks the symmetry of the bins or counts them.

// An attempt follows a plan from the root level on.
type attempt struct {
	plan      int
	begun     bool
	conflicts int64 // when it began
}

const (
	// planConflicts is how many conflicts a plan may meet in what it leaves open.
	planConflicts = 15
	// mostAttempts keeps a model that has more to it than bins from trying them for each of its solutions.
	mostAttempts = 100
)

// followPlan tries each plan once for each limit that is given. The zero Fact is a restart.
func (p *Propagator) followPlan(e *cp.Engine) (cp.Fact, bool) {
	if p.planning = false; p.plans == nil || p.attempts > mostAttempts {
		return cp.Fact{}, false
	}
	a := &p.attempt
	for ; a.plan < len(p.plans); a.plan, a.begun = a.plan+1, false {
		if !a.begun {
			a.begun, a.conflicts = true, e.Conflicts()
			p.attempts++
			e.PutOffRestart()
			e.Restart()
			return cp.Fact{}, true
		}
		if f, fits := p.nextOf(e, p.plans[a.plan]); fits && e.Conflicts() <= a.conflicts+planConflicts {
			p.planning = f != cp.Fact{}
			return f, p.planning
		}
	}
	return cp.Fact{}, false
}

// nextOf returns the next decision of a plan, or the zero Fact if it has none left.
func (p *Propagator) nextOf(e *cp.Engine, plan []placement) (f cp.Fact, fits bool) {
	put := func(j int32) cp.Fact { return p.links[j].Below.AtLeast(1) }
	barred := func(j int32) bool { return !p.links[j].Below.IsConst() && e.Fails(put(j)) }
	filled := make([]bool, len(plan[0]))
	for _, options := range plan {
		e.Tick(2 * len(options))
		bin := 0
		for bin < len(options) && (filled[bin] || options[bin] == nil || slices.ContainsFunc(options[bin], barred)) {
			bin++
		}
		if bin == len(options) {
			return f, false
		}
		filled[bin] = true
		for _, j := range options[bin] {
			if !e.Holds(put(j)) && !e.Fails(put(j)) {
				return put(j), true
			}
		}
	}
	return f, true
}
