package cp

import "slices"

// A Case is a value, and when it is taken.
type Case struct {
	When  Fact
	Value View
}

// Element requires result to be the value of the case that holds. The caller must ensure that exactly one does.
func (s *Solver) Element(result View, cases []Case) {
	s.Post(func(e *Engine) {
		// One propagator for each direction, since they mirror each other.
		mirrored := make([]Case, len(cases))
		for i, c := range cases {
			mirrored[i] = Case{c.When, c.Value.Neg()}
		}
		for _, p := range []*element{{result, slices.Clone(cases)}, {result.Neg(), mirrored}} {
			id := e.Add(p, Cheap)
			e.Watch(id, p.result.Var.Neg())
			for _, c := range p.cases {
				e.Watch(id, c.When.Var, c.When.Var.Neg())
				e.WatchIf(id, c.When, c.Value.Var)
			}
		}
	})
}

// An element says that the result is at least the value of the case that holds.
type element struct {
	result View
	cases  []Case
}

// The hint of an inference is ofResult, or the index of its case times elementRules plus one of these.
const (
	caseTooHigh = iota
	valueCapped
	resultRaised
	elementRules
)

func (p *element) Propagate(e *Engine) bool {
	e.Tick(len(p.cases))
	most := e.Max(p.result)
	least := most + 1
	for i, c := range p.cases {
		hint := int32(i * elementRules)
		switch {
		case e.Holds(c.When):
			return p.push(e, p.result.AtLeast(e.Min(c.Value)), hint+resultRaised) && p.push(e, c.Value.AtMost(most), hint+valueCapped)
		case e.Fails(c.When):
		case e.Min(c.Value) <= most:
			least = min(least, e.Min(c.Value))
		case !e.InferLazily(c.When.Not(), hint+caseTooHigh):
			return false
		}
	}
	return e.InferLazily(p.result.AtLeast(least), ofResult)
}

func (p *element) push(e *Engine, f Fact, hint int32) bool {
	return e.Holds(f) || e.InferLazily(f, hint) && e.checkCycle(f.Var)
}

func (p *element) Explain(e *Engine, f Fact, hint int32, into []Fact) []Fact {
	if hint == ofResult {
		e.Tick(len(p.cases))
		least := p.result.leastFor(f)
		for _, c := range p.cases {
			if reaches := c.Value.AtLeast(least); e.HeldThen(reaches) {
				into = append(into, reaches)
			} else {
				into = append(into, c.When.Not())
			}
		}
		return into
	}
	switch c := p.cases[hint/elementRules]; hint % elementRules {
	case resultRaised:
		return append(into, c.When, c.Value.AtLeast(p.result.leastFor(f)))
	case valueCapped:
		return append(into, c.When, p.result.Neg().AtLeast(c.Value.Neg().leastFor(f)))
	default:
		least := max(e.MaxThen(p.result)+1, e.RootMin(c.Value))
		return append(into, c.Value.AtLeast(least), p.result.AtMost(least-1))
	}
}

func (p *element) inequality(_ *Engine, _ Var, hint int32) (inequality, bool) {
	c := p.cases[hint/elementRules]
	return atMost(c.Value, p.result, c.When), hint%elementRules != caseTooHigh
}
