package cnf

import (
	"slices"

	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/ir"
)

// Disjunctions of two precedences over a long horizon are treated like the NoOverlap that they spell out.

// replaceDisjunctions takes them out of facts, and appends splits for them to those of the global constraints.
func (e *Encoder) replaceDisjunctions(facts []ir.Ref, splits []split) ([]ir.Ref, []split) {
	if !e.isLazy() {
		return facts, splits
	}
	larger := func(d decompose.Disjunction, size int) bool {
		return e.sizeOf(d.Jobs[0].Start) > size && e.sizeOf(d.Jobs[1].Start) > size
	}
	var open, replaced []decompose.Disjunction
	for _, d := range decompose.Disjunctions(e.g, facts, e.poll) {
		switch {
		case e.granted[pairOf(e.spanOfJob(d.Jobs[0]), e.spanOfJob(d.Jobs[1]))]: // a resource says the same
			replaced = append(replaced, d)
		case larger(d, e.limits.moments):
			open = append(open, d)
		}
	}
	add := func(m decompose.Machine) bool {
		s, ok := e.splitWatched(m.NoOverlap(e.g))
		if ok {
			facts, splits = append(facts, e.conjuncts(e.g, []ir.Ref{s.residual})...), append(splits, s)
		}
		return ok
	}
	all := true
	for _, m := range decompose.Machines(e.g, facts, open, e.poll) {
		all = add(m) && all
	}
	for _, d := range open {
		scheduled := e.node(d.Jobs[0].Start).scheduled && e.node(d.Jobs[1].Start).scheduled
		if d.Covered && all || (scheduled || larger(d, e.limits.unary)) && e.pairs < e.allowedPairs() && add(d.Jobs[:]) {
			replaced = append(replaced, d)
		}
	}
	if replaced == nil {
		return facts, splits
	}
	gone := map[ir.Ref]bool{}
	for _, d := range replaced {
		gone[d.Fact] = true
	}
	return slices.DeleteFunc(facts, func(r ir.Ref) bool { return gone[r] }), append(splits, split{post: func() { e.tieOrders(replaced) }})
}

func (e *Encoder) spanOfJob(j decompose.Job) span {
	return span{j.Start, e.g.Sum(j.Start, e.g.Const(j.Duration)), ir.True}
}

// tieOrders has the atoms of disjunctions share the Booleans for the order of their jobs, as the model may use them elsewhere.
func (e *Encoder) tieOrders(disjunctions []decompose.Disjunction) {
	for _, d := range disjunctions {
		e.poll()
		for i, atom := range d.Leads {
			switch order := e.orders[[2]span{e.spanOfJob(d.Jobs[i]), e.spanOfJob(d.Jobs[1-i])}]; {
			case order == 0:
			case e.node(atom).lit == 0:
				e.node(atom).gate = gate{negatedIf(order, atom.Negated()), bothPolarities}
			default:
				l := e.exact(atom)
				e.emit(nil, -l, order)
				e.emit(nil, l, -order)
			}
		}
	}
}
