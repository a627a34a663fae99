package relax

import (
	"math"
	"time"

	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/lp"
)

// Decisions from the relaxation's solution: on the fractional column with the best pseudo-costs (Bénichou et al., 1971),
// and once there is none, towards that solution.

type guide struct {
	gains   [][2]mean // by column: the rise of the objective for a unit down, and for one up
	overall [2]mean
	last    branch
	found   bool // it has led to a solution. Until then it dives: it rounds up what is nearest to that
	attempt
	attempts int
	planning bool // the last decision was a plan's, which needs no solve
}

type mean struct{ sum, count float64 }

// A branch is a decision that the relaxation has not yet been solved for, unless its distance is 0.
type branch struct {
	column, up          int
	distance, objective float64
}

func (g *guide) init(columns int) { g.gains = make([][2]mean, columns) }

func (g *guide) undo() { g.last.distance, g.planning = 0, false }

// learnFrom updates the pseudo-costs after a solve.
func (p *Propagator) learnFrom(status lp.Status) {
	b := p.last
	if p.last.distance = 0; b.distance == 0 || status == lp.Stopped {
		return
	}
	objective := p.simplex.Objective()
	if status == lp.Infeasible {
		if p.current == p.most {
			return
		}
		objective = float64(p.current+1-p.Cost.Constant) * p.costScale
	}
	for _, m := range [...]*mean{&p.gains[b.column][b.up], &p.overall[b.up]} {
		m.sum, m.count = m.sum+max(objective-b.objective, 0)/b.distance, m.count+1
	}
}

func (g *guide) gain(j int32, up int) float64 {
	m := g.gains[j][up]
	if m.count == 0 {
		m = g.overall[up]
	}
	return m.sum/max(m.count, 1) + 1e-6
}

// Branch implements [cp.Brancher].
func (p *Propagator) Branch(e *cp.Engine) (cp.Fact, bool) {
	open := func(f cp.Fact) bool { return !e.Holds(f) && !e.Fails(f) }
	if f, ok := p.followPlan(e); ok {
		return f, true
	}
	if !p.on || !p.solved {
		return cp.Fact{}, false
	}
	e.Tick(2*len(p.linked) + 3*len(p.Edges))
	e.PutOffRestart()
	for _, edge := range p.Edges {
		p.values[edge.Column] = min(p.valueOf(edge.Taken), 1)
	}
	var towards cp.Fact
	best, most, urgency := int32(-1), 0.0, 0
	for _, j := range p.linked {
		view := p.links[j].Below
		if p.lo[j] == p.hi[j] || view != p.links[j].Above {
			continue
		}
		value := int(math.Round(p.values[j]))
		if f := p.fraction(int(j)); f > 0 {
			score := p.gain(j, 0) * f * p.gain(j, 1) * (1 - f)
			if !p.found {
				score = f
			}
			if p.tops[j] > 1 {
				score /= 1024
			} else if len(p.Edges) > 0 && j >= p.Edges[0].Column {
				score *= 1024
			}
			if score > most && open(view.AtLeast(int(p.values[j])+1)) {
				best, most = j, score
			}
		} else if f := view.AtLeast(value); urgency < 2 && p.tops[j] == 1 && open(f) {
			towards, urgency = f, 2
		} else if urgency < 1 && open(f) {
			towards, urgency = f, 1
		} else if f := view.AtMost(value); urgency < 1 && towards == (cp.Fact{}) && open(f) {
			towards = f
		}
	}
	if best < 0 {
		return towards, towards != cp.Fact{}
	}
	f, above := p.fraction(int(best)), p.links[best].Below.AtLeast(int(p.values[best])+1)
	if f >= 0.5 || p.tops[best] == 1 {
		p.last = branch{int(best), 1, 1 - f, p.simplex.Objective()}
		return above, true
	}
	p.last = branch{int(best), 0, f, p.simplex.Objective()}
	return above.Not(), true
}

// A pace gives the relaxation turns with the plain search, by the work that is counted. Its share halves each time
// that it has gone without success for a while. The less of the gap it leaves open on the root level, the greater that
// share is at first, and the longer that while.
type pace struct {
	on     bool
	turn   time.Duration
	tried  bool          // its first turn is over
	until  time.Duration // the end of this turn
	began  time.Duration
	futile time.Duration // its work since its last success
	useful time.Duration // and before that
}

const (
	leastTurn   = 50 * time.Millisecond
	leastOpen   = 1.0 / 32 // of the gap; the plain search gets four times this of the work at first
	longestRest = 32       // in its own turns
)

func (p *pace) init(now, turn time.Duration) {
	p.turn = max(turn, leastTurn)
	p.on, p.began, p.until = true, now, now+p.turn
}

func (p *pace) review(now time.Duration, open float64) {
	if now < p.until {
		return
	}
	length := p.turn
	if p.on {
		p.futile, p.tried = p.futile+now-p.began, true
		open = max(open, leastOpen)
		grace := time.Duration(float64(leastTurn)/open) + p.useful/4
		rest := math.Ldexp(4*open, int(min(p.futile/grace, longestRest)))
		length = time.Duration(float64(now-p.began) * min(rest, longestRest))
	}
	p.on, p.began, p.until = !p.on, now, now+length
}

// resume ends a rest early.
func (p *pace) resume(now time.Duration) {
	if !p.on {
		p.on, p.began, p.until = true, now, now+leastTurn
	}
}

// Leads reports whether it is still in its first turn.
func (p *Propagator) Leads() bool { return !p.tried && p.engine.Work() < p.until }

// Solved tells the propagator that the search has just found a solution.
func (p *Propagator) Solved() {
	if p.on {
		p.useful, p.futile, p.found = p.useful+p.futile, 0, true
	}
}
