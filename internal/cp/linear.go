package cp

import (
	"cmp"
	"slices"
)

// Bounds propagation of a half-reified linear inequality (Feydy, Somogyi and Stuckey, 2011). Its slack is how far the
// least sum stays below the limit. No term may rise by more than that, and if it is negative, a condition must fail.

// Linear requires the sum of terms to be at most limit wherever all facts of when hold. Every partial sum
// of the terms must lie within twice [ir.Limit], and the limit within that once.
func (s *Solver) Linear(when []Fact, terms []View, limit int) {
	s.Post(func(e *Engine) { e.AddLinear(when, terms, limit) })
}

// Equal requires the sum of terms to be k wherever all facts of when hold.
func (s *Solver) Equal(when []Fact, terms []View, k int) {
	s.Linear(when, terms, k)
	s.Linear(when, negated(terms), -k)
}

func negated(views []View) []View {
	negations := make([]View, len(views))
	for i, v := range views {
		negations[i] = v.Neg()
	}
	return negations
}

type linear struct {
	when  []Fact
	terms []term // the widest first
	limit int
	sum   int32 // the index of its slack, if that is kept up to date
}

type term struct {
	x     Var
	scale int
	span  int // at least scale times the width of x
}

// A sum is the slack of a long inequality. It has nothing to say until that is less than the span of its widest term.
type sum struct {
	slack, widest int
	id            ID
}

// A weight is a variable's part in a sum.
type weight struct {
	sum   int32
	scale int
}

// shortSum is the most terms that are added up afresh each time.
const shortSum = 3

// AddLinear is [Solver.Linear] for one engine, on the root level.
func (e *Engine) AddLinear(when []Fact, terms []View, limit int) {
	if slices.ContainsFunc(when, e.Fails) {
		return
	}
	p := &linear{when: slices.DeleteFunc(slices.Clone(when), e.Holds), sum: -1}
	p.terms, p.limit = e.normalise(terms, limit)
	var guard Fact
	if t := p.terms; len(t) == 2 && t[0].scale == 1 && t[1].scale == 1 && len(p.when) <= 1 {
		if len(p.when) == 1 {
			guard = p.when[0]
		}
		e.addArc(origin{x: t[0].x}, arc{-p.limit, guard, t[1].x.Neg()})
		e.addArc(origin{x: t[1].x}, arc{-p.limit, guard, t[0].x.Neg()})
		return
	}
	id := e.Add(p, Cheap)
	for _, f := range p.when {
		e.Watch(id, f.Var)
		guard = f
	}
	if len(p.terms) <= shortSum {
		for _, t := range p.terms {
			e.WatchIf(id, guard, t.x)
		}
		return
	}
	e.sums = append(e.sums, sum{p.slack(e), p.terms[0].span, id})
	p.sum = int32(len(e.sums) - 1)
	for _, t := range p.terms {
		e.vars[t.x].weights = append(e.vars[t.x].weights, weight{p.sum, t.scale})
	}
	e.Grow(48 * len(p.terms))
}

// normalise leaves one term for each variable that is not fixed, and moves the rest into the limit.
func (e *Engine) normalise(views []View, limit int) ([]term, int) {
	terms := make([]term, 0, len(views))
	for _, v := range views {
		if lo := e.Min(v); lo == e.Max(v) {
			limit -= lo
			continue
		}
		limit -= v.Offset
		terms = append(terms, term{x: v.Var &^ 1, scale: v.Scale * (1 - 2*int(v.Var&1))})
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.x, b.x) })
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && merged[last].x == t.x {
			merged[last].scale += t.scale
		} else {
			merged = append(merged, t)
		}
	}
	merged = slices.DeleteFunc(merged, func(t term) bool { return t.scale == 0 })
	for i := range merged {
		t := &merged[i]
		if t.scale < 0 {
			t.x, t.scale = t.x.Neg(), -t.scale
		}
		t.span = t.scale * (-e.mins[t.x.Neg()] - e.mins[t.x])
	}
	slices.SortStableFunc(merged, func(a, b term) int { return cmp.Compare(b.span, a.span) })
	return merged, limit
}

func (p *linear) slack(e *Engine) int {
	if p.sum >= 0 {
		return e.sums[p.sum].slack
	}
	slack := p.limit
	for _, t := range p.terms {
		slack -= t.scale * e.mins[t.x]
	}
	return slack
}

// The hint of an inference is the index of its term, or the complement of that of its condition.
func (p *linear) Propagate(e *Engine) bool {
	e.host.Tick(1)
	open := -1
	for i, f := range p.when {
		if e.Holds(f) {
			continue
		}
		if open >= 0 || e.Fails(f) {
			return true
		}
		open = i
	}
	slack := p.slack(e)
	switch {
	case slack < 0 && open >= 0:
		return e.InferLazily(p.when[open].Not(), ^int32(open))
	case slack < 0 && len(p.terms) == 0:
		return e.Fail(p.when...)
	case slack < 0:
		x := p.terms[0].x
		return e.InferLazily(Fact{x.Neg(), 1 - e.mins[x]}, 0)
	case open >= 0:
		return true
	}
	i := 0
	for ; i < len(p.terms) && p.terms[i].span > slack; i++ {
		t := &p.terms[i]
		lo := e.mins[t.x]
		if t.scale*(-e.mins[t.x.Neg()]-lo) <= slack {
			continue
		}
		rise := slack
		if t.scale > 1 {
			rise /= t.scale
		}
		if !e.InferLazily(Fact{t.x.Neg(), -lo - rise}, int32(i)) || !e.checkCycle(t.x.Neg()) {
			return false
		}
	}
	e.host.Tick(i / 6)
	return true
}

// Explain names the lower bounds of the other terms. Where they pass the limit by more than 1, it spends the excess on
// leaving out those that rose least, and then on weakening one.
func (p *linear) Explain(e *Engine, f Fact, hint int32, into []Fact) []Fact {
	for i, condition := range p.when {
		if int32(i) != ^hint {
			into = append(into, condition)
		}
	}
	first, excess := len(into), -p.limit-1
	risen := e.risen[:0]
	for i, t := range p.terms {
		if int32(i) == hint {
			excess += t.scale * f.Not().Min
			continue
		}
		lo := e.MinThen(t.x.View())
		excess += t.scale * lo
		if rise := lo - e.vars[t.x].root; rise > 0 {
			into, risen = append(into, Fact{t.x, lo}), append(risen, t.scale)
		}
	}
	e.risen = risen
	e.Tick(len(p.terms))
	return into[:first+len(e.Relax(into[first:], risen, excess))]
}

// Relax weakens facts, whose bounds times their scales may fall by excess in all. It returns those that are still needed,
// in the same storage, and overwrites the scales.
func (e *Engine) Relax(facts []Fact, scales []int, excess int) []Fact {
	n := len(facts)
	for i := n - 1; i >= 0 && excess > 0; i-- {
		if rise := scales[i] * (facts[i].Min - e.vars[facts[i].Var].root); rise <= excess {
			excess -= rise
			n--
			facts[i], scales[i] = facts[n], scales[n]
		}
	}
	for i := 0; i < n && excess > 0; i++ {
		fall := excess / scales[i]
		facts[i].Min -= fall
		excess -= fall * scales[i]
	}
	return facts[:n]
}

func (p *linear) inequality(*Engine, Var, int32) (inequality, bool) {
	return inequality{p.when, p.terms, p.limit}, true
}
