package cp

import "github.com/decant/decant/internal/cdcl"

// The integer trail. Each rise of a bound above the root level is an event, and has a literal on the solver's trail:
// the threshold for just that bound, or else a transient one. An event's reason mentions only earlier events.

type trail struct {
	events  []event
	reasons []Fact // of the events that were explained at once
	undoers []Undoer
}

// An event raised the bound of a variable.
type event struct {
	x        Var
	previous int32 // the last event of x before it
	from, to int
	needed   int // the highest bound that an explanation has taken from it
	lit      cdcl.Lit
	level    int32
	cause
	reasonEnd int32 // its reason ends here, and begins where that of the event before it ends
}

const noEvent = -1

// A cause says what inferred a bound: nobody for a literal or a decision.
type cause struct {
	by   ID
	hint int32
}

// explained is the hint of an inference that came with its reason.
const explained = -1 << 31

// An Undoer is a propagator with state of its own.
type Undoer interface {
	// Undo is called when the search has gone back to a level.
	Undo(level int)
}

// OnBacktrack has u told of every backtrack.
func (e *Engine) OnBacktrack(u Undoer) { e.undoers = append(e.undoers, u) }

// Infer makes f hold, since the facts of because, which hold, imply it. It returns false if f fails.
// It may pass over a bound that has long been creeping through a wide domain, and leave that to the search.
func (e *Engine) Infer(f Fact, because ...Fact) bool {
	return e.Holds(f) || e.infer(f, explained, because)
}

// InferLazily is Infer for an [Explainer], which is given the hint back if the reason is needed.
func (e *Engine) InferLazily(f Fact, hint int32) bool { return e.Holds(f) || e.infer(f, hint, nil) }

// Fail reports that facts, which hold, cannot do so together. It returns false.
func (e *Engine) Fail(facts ...Fact) bool {
	if e.audit != nil {
		e.audit(facts, Fact{}.Not())
	}
	e.conflict = e.negations(facts, int32(len(e.events)), e.conflict[:0])
	return false
}

const (
	// A bound creeps once it has changed so often in one round, in steps that are so small a part of what is left.
	creepingChanges = 256
	creepingSteps   = 1024
)

func (e *Engine) infer(f Fact, hint int32, because []Fact) bool {
	x, c, top := f.Var, cause{e.running, hint}, -e.mins[f.Var.Neg()]
	if f.Min > top {
		return e.refute(e.weakest(Fact{x, top + 1}), c, because, Fact{x.Neg(), -top})
	}
	if e.changes(x) >= creepingChanges && f.Min-e.mins[x] < (top-e.mins[x])/creepingSteps {
		return true
	}
	f = e.strongest(f)
	if e.audit != nil {
		e.auditInference(f, c, because)
	}
	index, first := uint32(len(e.events)), e.firstOpen(x)
	var l cdcl.Lit
	switch t := e.thresholdFor(f, first); {
	case t == nil:
		if e.host.Level() > 0 {
			l = e.host.ImplyTransient(index)
			e.noteTransient(l)
		}
	case e.host.Value(t.lit) < 0: // by way of another variable, which is yet to catch up
		e.refute(e.weakest(f), c, because, Fact{})
		e.conflict = append(e.conflict, t.lit)
		return false
	default:
		if l = t.lit; e.host.Value(l) == 0 {
			e.host.Imply(l, index)
			e.assigned = true
		}
	}
	return e.raise(f, l, first, c, because)
}

// refute fails because f was inferred, and the fact other rules it out.
func (e *Engine) refute(f Fact, c cause, because []Fact, other Fact) bool {
	facts := e.reasonFor(f, c, because, int32(len(e.events)))
	if e.audit != nil {
		e.audit(facts, f)
	}
	e.conflict = e.negations(append(facts, other), int32(len(e.events)), e.conflict[:0])
	return false
}

// raise records f, for which l stands on the trail, and sets the thresholds from first on that it implies.
func (e *Engine) raise(f Fact, l cdcl.Lit, first int, c cause, because []Fact) bool {
	x, level := f.Var, e.host.Level()
	v, from := &e.vars[x], e.mins[x]
	if level == 0 {
		v.root = f.Min
	} else {
		e.reasons = append(e.reasons, because...)
		e.events = append(e.events, event{x, v.latest, from, f.Min, from + 1, l, int32(level), c, int32(len(e.reasons))})
		v.latest = int32(len(e.events) - 1)
	}
	e.mins[x] = f.Min
	e.clock++
	v.changes, v.changedAt, v.cause = e.changes(x)+1, e.clock, c
	for _, w := range v.watches {
		if e.mins[w.guard]+int(w.guard&1) <= 0 {
			e.Wake(w.id)
		}
	}
	for _, w := range v.weights {
		s := &e.sums[w.sum]
		if s.slack -= w.scale * (f.Min - from); s.slack < s.widest {
			e.Wake(s.id)
		}
	}
	e.host.Tick(1 + (len(v.watches)+len(v.weights))/6)
	return e.implyThresholds(v, f.Min, first, l)
}

// changes returns how often the bound of x has changed in this round.
func (e *Engine) changes(x Var) int32 {
	if v := &e.vars[x]; v.changedAt > e.roundBegan {
		return v.changes
	}
	return 0
}

// strongest moves a bound that does not fail up to a value of its variable.
func (e *Engine) strongest(f Fact) Fact {
	if holey := e.vars[f.Var].holey; holey != nil {
		f.Min, _ = holey.Ceil(f.Min)
	}
	return f
}

// weakest moves a bound down to just above the value before it.
func (e *Engine) weakest(f Fact) Fact {
	if holey := e.vars[f.Var].holey; holey != nil {
		if below, ok := holey.Floor(f.Min - 1); ok {
			f.Min = below + 1
		}
	}
	return f
}

func (e *Engine) backtrack(level int) {
	n := len(e.events)
	for ; n > 0 && int(e.events[n-1].level) > level; n-- {
		ev := &e.events[n-1]
		v := &e.vars[ev.x]
		e.mins[ev.x], v.latest = ev.from, ev.previous
		for _, w := range v.weights {
			e.sums[w.sum].slack += w.scale * (ev.to - ev.from)
		}
	}
	e.events, e.reasons = e.events[:n], e.reasons[:e.reasonStart(int32(n))]
	e.seen = min(e.seen, len(e.host.Trail()))
	e.cursors, e.dispatcher.cursor = [boolean]int{}, 0
	e.clearQueues()
	for _, u := range e.undoers {
		u.Undo(level)
	}
}

func (e *Engine) reasonStart(index int32) int32 {
	if index == 0 {
		return 0
	}
	return e.events[index-1].reasonEnd
}
