package cp

import "slices"

// Maximum requires result to be the greatest of operands, of which there is at least one.
func (s *Solver) Maximum(result View, operands []View) {
	s.Post(func(e *Engine) {
		for _, v := range operands {
			e.AddLinear(nil, []View{v, result.Neg()}, 0)
		}
		id := e.Add(&maximum{result, slices.Clone(operands)}, Cheap)
		e.Watch(id, result.Var)
		for _, v := range operands {
			e.Watch(id, v.Var.Neg())
		}
	})
}

// A maximum says that some operand reaches the result.
type maximum struct {
	result   View
	operands []View
}

// The hint of an inference is the index of the only operand that can reach the result, or ofResult.
const ofResult = -1

func (p *maximum) Propagate(e *Engine) bool {
	e.Tick(len(p.operands))
	least, highest := e.Min(p.result), e.Max(p.operands[0])
	supports, support := 0, 0
	for i, v := range p.operands {
		hi := e.Max(v)
		highest = max(highest, hi)
		if hi >= least {
			supports, support = supports+1, i
		}
	}
	if !e.InferLazily(p.result.AtMost(highest), ofResult) {
		return false
	}
	f := p.operands[support].AtLeast(least)
	return supports != 1 || e.Holds(f) || e.InferLazily(f, int32(support)) && e.checkCycle(f.Var)
}

func (p *maximum) Explain(e *Engine, f Fact, hint int32, into []Fact) []Fact {
	var unreached int
	if hint == ofResult {
		unreached = 1 - p.result.Neg().leastFor(f)
	} else {
		unreached = p.operands[hint].leastFor(f)
		for i, v := range p.operands {
			if int32(i) != hint {
				unreached = max(unreached, e.MaxThen(v)+1)
			}
		}
		into = append(into, p.result.AtLeast(unreached))
	}
	for i, v := range p.operands {
		if int32(i) != hint {
			into = append(into, v.AtMost(unreached-1))
		}
	}
	return into
}

func (p *maximum) inequality(e *Engine, _ Var, hint int32) (inequality, bool) {
	least := e.Min(p.result)
	q := atMost(p.result, p.operands[hint], e.Floor(p.result))
	for i, v := range p.operands {
		if int32(i) != hint {
			q.when = append(q.when, v.AtMost(least-1))
		}
	}
	return q, true
}

// atMost returns the inequality a ≤ b under a condition.
func atMost(a, b View, when Fact) inequality {
	return inequality{[]Fact{when}, []term{{x: a.Var, scale: a.Scale}, {x: b.Var.Neg(), scale: b.Scale}}, b.Offset - a.Offset}
}
