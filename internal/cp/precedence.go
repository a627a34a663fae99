package cp

// Precedences that Booleans switch on, as for the order of two tasks (Grimes and Hebrard, 2015). They are linear
// inequalities, but there are many of them for each variable, so one propagator takes all that leave a variable.

// A Precedence says that Before ends no later than After starts, if When holds. When must imply that both are present.
type Precedence struct {
	When          Fact
	Before, After *Task
}

// Precede requires precedences.
func (s *Solver) Precede(precedences []Precedence) {
	s.Post(func(e *Engine) {
		for _, p := range precedences {
			end, start := p.Before.End, p.After.Start
			if end.Scale != 1 || start.Scale != 1 || end.Var>>1 == start.Var>>1 {
				e.AddLinear([]Fact{p.When}, []View{end, start.Neg()}, 0)
				continue
			}
			gap := end.Offset - start.Offset
			e.addArc(origin{end.Var, p.Before.Present}, arc{gap, p.When, start.Var})
			e.addArc(origin{start.Var.Neg(), p.After.Present}, arc{gap, p.When, end.Var.Neg()})
		}
	})
}

func (e *Engine) addArc(from origin, a arc) {
	id, known := e.fans[from]
	if !known {
		id = e.Add(&fan{from: from.x}, Cheap)
		e.fans[from] = id
		e.WatchIf(id, from.present, from.x)
	}
	p := e.propagators[id].(*fan)
	p.arcs = append(p.arcs, a)
	e.Watch(id, a.when.Var)
	e.Wake(id)
	e.Grow(32)
}

// An origin is a variable, such as the end of a task or its mirrored start. Its arcs have nothing to say while it is absent.
type origin struct {
	x       Var
	present Fact
}

// A fan is the arcs that leave an origin.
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
