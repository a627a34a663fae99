package cnf

import "github.com/decant/decant/internal/ir"

// Global constraints that are asserted. With a solver that has propagators, one may be split into a formula and
// a propagator. All others are decomposed, as are those that are negated or reified.

// A split is a global constraint in two parts, which together imply it, and can hold wherever it does.
type split struct {
	residual ir.Ref   // asserted like any fact, so its conjuncts may be global constraints of simpler kinds
	operands []ir.Ref // what post will ask the encoder for
	post     func()   // runs once all the facts of the batch are encoded
}

// splitGlobal returns false if the global constraint r is better decomposed.
func (e *Encoder) splitGlobal(r ir.Ref) (split, bool) {
	switch e.g.Op(r) {
	case ir.OpCumulative, ir.OpNoOverlap:
		return e.splitResource(r)
	case ir.OpNoOverlap2D:
		return e.splitRectangles(r)
	case ir.OpCircuit, ir.OpSubcircuit, ir.OpRoutes:
		return e.splitTour(r)
	case ir.OpTable:
		return e.splitTable(r)
	default:
		return split{}, false
	}
}

// replaceGlobals returns the conjuncts of facts, with formulas in the place of global constraints.
func (e *Encoder) replaceGlobals(facts []ir.Ref) (conjuncts []ir.Ref, splits []split) {
	for again := true; again; facts = e.conjuncts(e.g, facts) {
		again = false
		for i, r := range facts {
			if !e.g.Op(r).IsGlobal() {
				continue
			}
			if again = e.isLazy(); again && !r.Negated() {
				if s, ok := e.splitWatched(r); ok {
					facts[i], splits = s.residual, append(splits, s)
					continue
				}
			}
			facts[i] = e.lower(r)
		}
	}
	return facts, splits
}

func (e *Encoder) splitWatched(r ir.Ref) (split, bool) {
	e.g.Watch(e.poll)
	defer e.g.Watch(nil)
	s, ok := e.splitGlobal(r)
	e.check(0)
	return s, ok
}
