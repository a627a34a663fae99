package cp

// Precedences that Booleans switch on, as for the order of two tasks (Grimes and Hebrard, 2015). They are linear
// inequalities, but there are many of them for each variable, so one propagator takes all that leave a variable.

// A Precedence says that Before is at most After, if When holds.
type Precedence struct {
	When          Fact
	Before, After View
}

// Precede requires precedences.
func (s *Solver) Precede(precedences []Precedence) {
	s.Post(func(e *Engine) {
		ids := map[Var]ID{}
		add := func(when Fact, before, after View) {
			id, known := ids[before.Var]
			if !known {
				id = e.Add(&fan{from: before.Var}, Cheap)
				ids[before.Var] = id
				e.Watch(id, before.Var)
			}
			p := e.propagators[id].(*fan)
			p.arcs = append(p.arcs, arc{before.Offset - after.Offset, when, after.Var})
			e.Watch(id, when.Var)
		}
		for _, p := range precedences {
			if p.Before.Scale != 1 || p.After.Scale != 1 || p.Before.Var>>1 == p.After.Var>>1 {
				e.AddLinear([]Fact{p.When}, []View{p.Before, p.After.Neg()}, 0)
				continue
			}
			add(p.When, p.Before, p.After)
			add(p.When, p.After.Neg(), p.Before.Neg())
		}
	})
}

// A fan is the arcs that leave a variable.
type fan struct {
	from Var
	arcs []arc
}

// An arc says that its end lies at least gap above its origin, if a fact holds.
type arc struct {
	gap  int
	when Fact
	to   Var
}

// The hint of an inference is the index of its arc, or the complement of that if it is about the condition.
func (p *fan) Propagate(e *Engine) bool {
	e.Tick(len(p.arcs))
	mins := e.mins
	lo := mins[p.from]
	for i := range p.arcs {
		a := &p.arcs[i]
		switch least := lo + a.gap; {
		case -mins[a.when.Var.Neg()] < a.when.Min || least <= mins[a.to]:
		case mins[a.when.Var] >= a.when.Min:
			if !e.InferLazily(Fact{a.to, least}, int32(i)) || !e.checkCycle(a.to) {
				return false
			}
		case least > -mins[a.to.Neg()]:
			if !e.InferLazily(a.when.Not(), ^int32(i)) {
				return false
			}
		}
	}
	return true
}

func (p *fan) Explain(e *Engine, f Fact, hint int32, into []Fact) []Fact {
	if hint >= 0 {
		a := p.arcs[hint]
		return append(into, a.when, Fact{p.from, f.Min - a.gap})
	}
	a := p.arcs[^hint]
	lo, hi := e.MinThen(p.from.View()), e.MaxThen(a.to.View())
	facts, scales := [...]Fact{{p.from, lo}, {a.to.Neg(), -hi}}, [...]int{1, 1}
	return append(into, e.Relax(facts[:], scales[:], lo+a.gap-hi-1)...)
}

func (p *fan) inequality(_ *Engine, _ Var, hint int32) (inequality, bool) {
	a := p.arcs[hint]
	return atMost(p.from.View().Plus(a.gap), a.to.View(), a.when), true
}
