package relax

import (
	"cmp"
	"slices"
	"time"

	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/lp"
)

// The relaxation at each node of a search. A proof with negative slack is a conflict, and otherwise no column may move
// from its bound by more than the slack allows: this is reduced-cost fixing. Either is explained by the bounds that
// the proof rests on, less those that it can spare.

// A Link ties a column to an engine: in every solution it is at least Below and at most Above.
// Mostly the two are the same. A constant says nothing.
type Link struct{ Below, Above cp.View }

// A Propagator is a relaxation within an engine.
type Propagator struct {
	*Relaxation
	engine *cp.Engine
	id     cp.ID
	links  []Link
	linked []int32 // the columns that have a variable
	limits []limit // descending

	current int     // the limit of the last solve
	because cp.Fact // of that limit
	solved  bool    // the values are optimal within the bounds and that limit

	cutting time.Duration // its work on cuts for the root

	premises []premise
	steps    []step
	fixings  []fixing

	guide
	pace
}

// A limit says that the cost is at most k where a fact holds.
type limit struct {
	when cp.Fact
	k    int
}

// A premise of a proof says that a view is at least min, which is rise above its bound on the root level.
type premise struct {
	view            cp.View
	min, rise, coef int
}

// A step is a proof that has fixed columns. Its premises and fixings begin where those of the step before it end.
type step struct {
	level, slack      int
	because           cp.Fact
	premises, fixings int
	sorted            bool
}

// A fixing has capped a view, which stood at min and has coef in the proof of a step.
type fixing struct {
	view            cp.View
	min, span, coef int
	step            int
}

// Attach makes a propagator of r, with a link for each column that r uses. It must be called on the root level.
func Attach(e *cp.Engine, r *Relaxation, links []Link) *Propagator {
	p := &Propagator{Relaxation: r, engine: e, links: links}
	p.id = e.Add(p, cp.Last)
	for j, used := range r.Used() {
		if l := links[j]; used && (!l.Below.IsConst() || !l.Above.IsConst()) {
			p.linked = append(p.linked, int32(j))
			e.Watch(p.id, l.Below.Var, l.Above.Var.Neg())
		}
	}
	p.guide.init(len(links))
	turn := p.meter.Spent()
	if r.tours != nil { // long enough for a dive
		turn *= 4
	}
	p.pace.init(e.Work(), turn)
	e.OnBacktrack(p)
	e.SetGuide(p)
	e.Grow(r.Bytes())
	return p
}

// Used reports for each column whether anything depends on it.
func (r *Relaxation) Used() []bool {
	used := make([]bool, len(r.tops))
	mark := func(terms []Term) {
		for _, t := range terms {
			used[t.Column] = true
		}
	}
	mark(r.Cost.Terms)
	for _, w := range r.rows {
		mark(w.terms)
	}
	for _, n := range r.Networks {
		for _, a := range n.Arcs {
			mark(a.Taken.Terms)
		}
	}
	return used
}

// LimitIf gives up the solutions in which a fact holds and the cost is above k. It must be called on the root level.
func (p *Propagator) LimitIf(when cp.Fact, k int) {
	e := p.engine
	p.limits = append(p.limits, limit{when, max(k, p.least-1)})
	for _, l := range p.limits {
		if e.Holds(l.when) {
			p.Limit(l.k)
		}
	}
	p.limits = slices.DeleteFunc(p.limits, func(l limit) bool { return l.k >= p.limit || e.Fails(l.when) })
	slices.SortStableFunc(p.limits, func(a, b limit) int { return cmp.Compare(b.k, a.k) })
	if p.plans != nil && p.attempts <= mostAttempts { // one solve may show that a bin fewer is impossible
		p.resume(e.Work())
		p.attempt = attempt{}
	}
	e.Watch(p.id, when.Var)
	e.Wake(p.id)
}

// Undo forgets the steps above a level.
func (p *Propagator) Undo(level int) {
	for len(p.steps) > 0 && p.steps[len(p.steps)-1].level > level {
		p.steps = p.steps[:len(p.steps)-1]
	}
	before := p.stepBefore(len(p.steps))
	p.premises, p.fixings = p.premises[:before.premises], p.fixings[:before.fixings]
	p.undo()
	if p.review(p.engine.Work(), p.open()); p.on {
		p.engine.Wake(p.id)
	}
}

func (p *Propagator) stepBefore(i int) step {
	if i == 0 {
		return step{}
	}
	return p.steps[i-1]
}

// Propagate solves the relaxation within the bounds, if its last solution does not still stand.
func (p *Propagator) Propagate(e *cp.Engine) bool {
	if !p.on || p.planning {
		p.solved = false
		return true
	}
	began := p.meter.Spent()
	ok := p.propagate(e)
	e.Spend(p.meter.Spent() - began)
	return ok
}

func (p *Propagator) propagate(e *cp.Engine) bool {
	if !p.sync(e) || p.solved {
		return true
	}
	if p.bound > p.current {
		return e.Fail(p.because)
	}
	if e.Level() == 0 && !p.settled && p.cutting < p.meter.Spent()/4 {
		before := p.meter.Spent()
		p.tightenOnce()
		p.cutting += p.meter.Spent() - before
	}
	began := p.meter.Spent()
	status := p.solve(p.current, true)
	if status == lp.Stopped && p.meter.Spent() >= began+slice && e.Work() < p.until {
		e.Wake(p.id) // a blind decision would spoil the rest of the descent
	}
	p.solved = status == lp.Optimal
	p.learnFrom(status)
	if e.Level() == 0 && p.current == p.limit {
		p.raiseBound(status)
	}
	if !p.derive(status, p.current) {
		return true
	}
	if p.slack < 0 {
		s := p.record(e)
		facts := p.needed(&s, p.stepBefore(len(p.steps)).premises, -p.slack-1, cp.View{}, nil)
		p.premises = p.premises[:p.stepBefore(len(p.steps)).premises]
		return e.Fail(facts...)
	}
	return p.fix(e)
}

// limitNow returns the tightest limit that applies.
func (p *Propagator) limitNow(e *cp.Engine) limit {
	current := limit{k: p.limit}
	for _, l := range p.limits {
		if e.Holds(l.when) {
			current = l
		}
	}
	return current
}

// sync takes over the engine's bounds and limit. It fails if bounds cross, which the engine will find for itself.
func (p *Propagator) sync(e *cp.Engine) bool {
	current := p.limitNow(e)
	p.solved = p.solved && current.k == p.current
	p.current, p.because = current.k, current.when
	p.count(3 * len(p.linked))
	atRoot := e.Level() == 0
	for _, j := range p.linked {
		lo, hi := max(e.Min(p.links[j].Below), 0), min(e.Max(p.links[j].Above), p.tops[j])
		if lo > hi {
			p.solved = false
			return false
		}
		if atRoot {
			p.rootLo[j], p.rootHi[j] = lo, hi
		}
		if lo != p.lo[j] || hi != p.hi[j] {
			value := p.values[j]
			p.solved = p.solved && lo >= p.lo[j] && hi <= p.hi[j] && value > float64(lo)-integrality && value < float64(hi)+integrality
			p.setBounds(int(j), lo, hi)
		}
	}
	if atRoot {
		p.linked = slices.DeleteFunc(p.linked, func(j int32) bool { return p.hi[j] == 0 && p.simplex.Drop(int(j)) })
	}
	return true
}

// record lists the premises of the proof.
func (p *Propagator) record(e *cp.Engine) step {
	for _, j := range p.linked {
		var q premise
		switch coef := p.coefs[j]; {
		case coef > 0:
			q = premise{p.links[j].Below, p.lo[j], p.lo[j], coef}
		case coef < 0:
			q = premise{p.links[j].Above.Neg(), -p.hi[j], p.tops[j] - p.hi[j], -coef}
		}
		if q.rise > 0 {
			if q.rise = min(q.rise, q.min-e.RootMin(q.view)); q.rise > 0 {
				p.premises = append(p.premises, q)
			}
		}
	}
	p.count(4 * len(p.linked))
	s := step{level: e.Level(), slack: p.slack, premises: len(p.premises)}
	if p.costs > 0 {
		s.because = p.because
	}
	return s
}

// needed appends the facts that a step rests on, less excess, and less any premise about the variable that it is to explain.
// The premises that weigh least go first, so that few are left.
func (p *Propagator) needed(s *step, first, excess int, except cp.View, into []cp.Fact) []cp.Fact {
	premises := p.premises[first:s.premises]
	if !s.sorted {
		slices.SortStableFunc(premises, func(a, b premise) int { return cmp.Compare(a.coef*a.rise, b.coef*b.rise) })
		p.engine.Tick(10 * len(premises))
		s.sorted = true
	}
	for _, q := range premises {
		if q.view == except {
			continue
		}
		fall := min(q.rise, excess/q.coef)
		if excess -= fall * q.coef; fall < q.rise {
			into = append(into, q.view.AtLeast(q.min-fall))
		}
	}
	return append(into, s.because)
}

// fix caps each column whose reduced cost is more than the slack can pay for.
func (p *Propagator) fix(e *cp.Engine) bool {
	first := len(p.fixings)
	for _, j := range p.linked {
		coef, span := p.coefs[j], p.hi[j]-p.lo[j]
		if abs(coef)*span <= p.slack {
			continue
		}
		f := fixing{p.links[j].Below, p.lo[j], span, coef, len(p.steps)}
		if coef < 0 {
			f = fixing{p.links[j].Above.Neg(), -p.hi[j], span, -coef, len(p.steps)}
		}
		if !f.view.IsConst() && e.Max(f.view) > f.min+p.slack/f.coef {
			p.fixings = append(p.fixings, f)
		}
	}
	p.count(2 * len(p.linked))
	if len(p.fixings) == first {
		return true
	}
	s := p.record(e)
	s.fixings = len(p.fixings)
	p.steps = append(p.steps, s)
	for i := first; i < len(p.fixings); i++ {
		if f := p.fixings[i]; !e.InferLazily(f.view.AtMost(f.min+s.slack/f.coef), int32(i)) {
			return false
		}
	}
	if e.Level() == 0 { // nothing is explained there
		p.steps, p.premises, p.fixings = p.steps[:0], p.premises[:0], p.fixings[:0]
	}
	return true
}

// Explain names the premises that leave too little slack for the view to break f.
func (p *Propagator) Explain(_ *cp.Engine, f cp.Fact, hint int32, into []cp.Fact) []cp.Fact {
	x := p.fixings[hint]
	s := &p.steps[x.step]
	rise := min(x.view.Scale*f.Not().Min+x.view.Offset-x.min, x.span)
	return p.needed(s, p.stepBefore(x.step).premises, x.coef*rise-s.slack-1, x.view, into)
}
