// Who goes first in a race. The first improvement ends a race, so a search that makes small steps quickly would
// starve one that makes large steps slowly. The lead therefore goes by the gain for the work, as in a bandit problem.

package optimize

import (
	"time"

	"github.com/decant/decant/internal/compile/session"
)

// A record is how a search has done of late. Each race counts for more than the one before.
type record struct {
	gain, work float64
	pace       time.Duration // the work that its last improvement took
	tried      time.Duration // the work of all searches when it last ran
}

func (r *record) add(gain int, work, now time.Duration) {
	const decay = 0.6
	r.gain, r.work, r.tried = decay*r.gain+float64(gain), decay*r.work+float64(max(work, time.Millisecond)), now
	if gain > 0 {
		r.pace = work
	}
}

func (r *record) rate() float64 { return r.gain / max(r.work, 1) }

const (
	// The leader works alone for a few times as long as its last improvement took, within these bounds.
	leastHeadStart, mostHeadStart = 30 * time.Millisecond, 500 * time.Millisecond
	// A search leads a race, for at least trial, once the others have worked for overdue without it.
	trial, overdue = 100 * time.Millisecond, 600 * time.Millisecond
)

// lead returns the record of the search that is to go first, and for how long it works alone.
func (o *optimizer) lead(p *session.Problem) (leader *record, headStart time.Duration) {
	leader, least := &o.record, leastHeadStart
	for _, w := range o.workers {
		if w.rate() > leader.rate() {
			leader = &w.record
		}
	}
	if o.worked-o.record.tried > 2*overdue {
		leader = &o.record
	}
	for _, w := range o.workers {
		if w.wait(o, p) == 0 && (w.p == nil || float64(o.worked-w.tried)*w.share(0) > float64(overdue)) {
			leader, least = &w.record, trial
		}
	}
	return leader, min(max(3*leader.pace, least), mostHeadStart)
}
