package cp

import (
	"slices"

	"github.com/decant/decant/internal/cdcl"
)

// Explanations. A fact is explained by the earliest event that implies it. An event remembers how much of its bound was
// needed, and only that much is explained in turn: this is lifting (Feydy and Stuckey, 2009).

// MinThen returns the lower bound that v had when the inference that is being explained was made.
func (e *Engine) MinThen(v View) int {
	bound, steps := e.mins[v.Var], 0
	for i := e.vars[v.Var].latest; i >= e.then; i = e.events[i].previous {
		bound, steps = e.events[i].from, steps+1
	}
	e.host.Tick(steps / stepsPerTick)
	return v.Scale*bound + v.Offset
}

// MaxThen is MinThen for the upper bound.
func (e *Engine) MaxThen(v View) int { return -e.MinThen(v.Neg()) }

// HeldThen reports whether f held when the inference that is being explained was made.
func (e *Engine) HeldThen(f Fact) bool { return e.MinThen(f.Var.View()) >= f.Min }

// eventFor returns the earliest event that implies f, which holds. There is none for a fact of the root level.
func (e *Engine) eventFor(f Fact) int32 {
	v := &e.vars[f.Var]
	if f.Min <= v.root {
		return noEvent
	}
	i, steps := v.latest, 0
	for ; e.events[i].from >= f.Min; steps++ {
		i = e.events[i].previous
	}
	e.host.Tick(steps / stepsPerTick)
	return i
}

// take returns the negation of an event's literal, and notes that a bound was needed of it.
func (e *Engine) take(index int32, bound int) cdcl.Lit {
	ev := &e.events[index]
	ev.needed = max(ev.needed, bound)
	return ev.lit ^ 1
}

// negations appends a false literal for each of facts, which held before the event with index before.
func (e *Engine) negations(facts []Fact, before int32, into []cdcl.Lit) []cdcl.Lit {
	e.Tick(4 * len(facts))
	for _, f := range facts {
		// A reason that did not hold would teach the solver something false.
		if !e.Holds(f) {
			panic("cp: a reason does not hold")
		}
		i := e.eventFor(f)
		if i >= before {
			panic("cp: a reason is younger than what it explains")
		}
		if i == noEvent {
			continue
		}
		thresholds := e.vars[f.Var].thresholds
		if k := firstAbove(thresholds, f.Min-1); k < len(thresholds) && thresholds[k].Min < e.events[i].to {
			into = append(into, thresholds[k].lit^1)
		} else {
			into = append(into, e.take(i, f.Min))
		}
	}
	return into
}

// reasonFor returns facts that imply f, as inferred just before the event with index then. They last until the next call.
func (e *Engine) reasonFor(f Fact, c cause, because []Fact, then int32) []Fact {
	if c.hint == explained {
		e.facts = append(e.facts[:0], because...)
	} else {
		e.then = then
		e.facts = e.propagators[c.by].(Explainer).Explain(e, f, c.hint, e.facts[:0])
	}
	return e.facts
}

// explain appends the antecedents of l, which is the literal of an event, or a threshold that the event implied.
func (e *Engine) explain(l cdcl.Lit, index int32, last bool, into []cdcl.Lit) []cdcl.Lit {
	ev := &e.events[index]
	if l != ev.lit {
		i := slices.IndexFunc(e.meanings[l], func(f Fact) bool { return f.Var == ev.x && f.Min <= ev.to })
		return append(into, e.take(index, e.meanings[l][i].Min))
	}
	f := Fact{ev.x, ev.to}
	if last && e.host.IsTransient(l) {
		f.Min = ev.needed
	}
	f = e.weakest(f)
	facts := e.reasonFor(f, ev.cause, e.reasons[e.reasonStart(index):ev.reasonEnd], index)
	if e.audit != nil {
		e.audit(facts, f)
	}
	return e.negations(facts, index, into)
}

// auditInference explains at once an inference that is about to be made, at its strongest and its weakest.
func (e *Engine) auditInference(f Fact, c cause, because []Fact) {
	for _, f := range [...]Fact{e.weakest(f), {f.Var, e.mins[f.Var] + 1}} {
		facts := e.reasonFor(f, c, because, int32(len(e.events)))
		e.negations(facts, int32(len(e.events)), nil)
		e.audit(facts, f)
	}
}

// learn keeps only the strongest bound on each variable in a learnt clause, and makes thresholds of the transient ones.
func (e *Engine) learn(clause []cdcl.Lit) []cdcl.Lit {
	e.slots = slices.Grow(e.slots[:0], len(e.vars))[:len(e.vars)]
	kept, implied := clause[:0], e.implied[:0]
	for i, l := range clause {
		f, isBound := e.meaning(l^1, i == 0)
		if slot := int(e.slots[f.Var]); isBound && slot < len(implied) && implied[slot].Var == f.Var {
			// The asserting literal is the youngest, so it is never the weaker of two.
			if slot > 0 && f.Min > implied[slot].Min {
				kept[slot], implied[slot] = l, f
			} else if f.Min > implied[slot].Min {
				kept, implied = append(kept, l), append(implied, f)
			}
			continue
		}
		e.slots[f.Var] = int32(len(kept))
		kept, implied = append(kept, l), append(implied, f)
	}
	for i, l := range kept {
		if e.host.IsTransient(l) {
			e.host.Keep(l^1, e.inSolution(implied[i]))
			e.attach(implied[i], l^1)
		}
	}
	e.implied = implied
	return kept
}

// meaning returns a bound that the true literal l is equivalent to, if there is one.
// A transient literal that is about to be undone need mean no more than was taken from it.
func (e *Engine) meaning(l cdcl.Lit, undone bool) (f Fact, isBound bool) {
	switch {
	case e.host.IsTransient(l):
		ev := &e.events[e.eventOf[l>>1]]
		if undone {
			return e.strongest(Fact{ev.x, ev.needed}), true
		}
		return Fact{ev.x, ev.to}, true
	case int(l) < len(e.meanings) && len(e.meanings[l]) > 0:
		return e.meanings[l][0], true
	}
	return Fact{}, false
}
