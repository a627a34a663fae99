package cnf

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/ir"
)

// If, Element, and small products and divisions, as case splits: exactly one condition holds, and picks its item.

// choice returns r as the item whose condition holds. Exactly one does.
func (e *Encoder) choice(r ir.Ref, conditions []ir.Ref, items []view) *integer {
	if x := e.table(conditions, items); x != nil {
		return x
	}
	x := e.derived(kindChoice, e.g.Domain(r), items)
	x.conditions, x.wide = conditions, x.wide || x.size > e.limits.choice/len(items)
	return x
}

// cases returns the items that an OpElement can pick, and when it does.
func (e *Encoder) cases(r ir.Ref) (conditions, items []ir.Ref) {
	conditions, items = decompose.Cases(e.g, r, e.poll)
	e.check(0)
	return conditions, items
}

// enumerate returns r as a choice by the value of an operand, or nil if that would be too large.
func (e *Encoder) enumerate(r, operand ir.Ref, item func(value int) view) *integer {
	by := e.view(operand)
	if by.x.wide || by.x.size > e.limits.direct {
		return nil
	}
	var conditions []ir.Ref
	var items []view
	for value := range by.values().Values() {
		if condition := e.g.EqConst(operand, value); condition != ir.False {
			conditions, items = append(conditions, condition), append(items, item(value))
		}
	}
	e.check(0)
	if x := e.choice(r, conditions, items); !x.wide && (x.kind == kindTable || x.size*len(items) <= e.limits.enumerated) {
		return x
	}
	return nil
}

// smallEnough reports whether no product of the parts of such views can overflow.
func smallEnough(views ...view) bool {
	const limit = 1 << 14
	return !slices.ContainsFunc(views, func(v view) bool {
		lo, hi := v.bounds()
		return max(-lo, hi, v.offset, -v.offset) > limit
	})
}

func (e *Encoder) product(r ir.Ref) *integer {
	a, b := e.g.Args(r)[0], e.g.Args(r)[1]
	if e.view(a).x.size > e.view(b).x.size {
		a, b = b, a
	}
	other := e.view(b)
	if !smallEnough(e.view(a), other) {
		return nil
	}
	return e.enumerate(r, a, func(value int) view {
		if a == b || value == 0 {
			return e.constant(value * value)
		}
		return other.times(value)
	})
}

func (e *Encoder) division(r ir.Ref) *integer {
	a, b := e.g.Args(r)[0], e.g.Args(r)[1]
	divide := func(a, b ir.Ref) view { return e.view(e.g.Rebuild(e.g, r, []ir.Ref{a, b})) }
	divisor, fixed := e.g.Fixed(b)
	switch dividend := e.view(a); {
	case fixed && e.g.Op(r) == ir.OpDiv:
		if divisor < 0 {
			dividend, divisor = dividend.negated(), -divisor
		}
		x := newInteger(kindQuotient, e.g.Domain(r))
		x.operands, x.divisor = []view{dividend}, divisor
		x.wide = x.size > e.limits.unary || dividend.x.wide && x.size > e.limits.few
		return x
	case fixed:
		return e.enumerate(r, a, func(value int) view { return e.constant(value % divisor) })
	case dividend.x.wide || dividend.x.size > e.limits.direct:
		return nil
	}
	return e.enumerate(r, b, func(value int) view { return divide(a, e.g.Const(value)) })
}

// expandChoice requires the atom of whichever item is picked. It adds the redundant clause that some item which
// can satisfy the atom is picked.
func (e *Encoder) expandChoice(prefix []Lit, c atom) {
	x, excluded := c.x, false
	for i, item := range x.operands {
		e.poll()
		met := item.atom(c.rel, c.k)
		excluded = excluded || met == never
		// Most items cannot equal a given value, and the last clause rules out all of those at once.
		if met != always && (met != never || c.rel != equal) {
			e.emit(prefix, e.lit(x.conditions[i].Not()), e.atomLit(met))
		}
	}
	if !excluded || c.rel == unequal || len(x.operands) == 2 && c.rel != equal {
		return
	}
	for i, item := range x.operands {
		if item.atom(c.rel, c.k) != never {
			prefix = append(prefix, e.lit(x.conditions[i]))
		}
	}
	e.emit(prefix)
}

// table returns a choice among constants, sorted by value, or nil if it has too few values to gain from that.
func (e *Encoder) table(conditions []ir.Ref, items []view) *integer {
	if len(items) <= e.limits.shortTable || slices.ContainsFunc(items, func(item view) bool { return item.x != e.zero }) {
		return nil
	}
	values, rows := make([]int, len(items)), make([]row, len(items))
	for i, item := range items {
		values[i], rows[i] = item.offset, row{item.offset, conditions[i]}
	}
	x := newInteger(kindTable, ir.DomainOf(values...))
	if x.size <= 2 { // its equalities are its bounds, so neither can be defined by the other
		return nil
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.value, b.value) })
	x.rows, x.wide = rows, x.size > e.limits.unary
	return x
}

// A row is a value that a table has when a condition holds.
type row struct {
	value     int
	condition ir.Ref
}

// expandTable defines a value by its rows, and a bound by the value next to it and the next bound.
// All atoms together thus take clauses in proportion to the rows.
func (e *Encoder) expandTable(prefix []Lit, c atom) {
	x, self := c.x, view{c.x, 1, 0}
	if c.rel < equal {
		inside, outside := c.k, x.next(c.k) // the values on either side of the bound
		tighter, looser := inside-1, outside
		if c.rel == above {
			inside, outside, tighter, looser = outside, inside, looser, tighter
		}
		e.emit(prefix, e.compares(self, equal, inside), e.compares(self, c.rel, tighter))
		e.emit(prefix, e.compares(self, unequal, outside))
		e.emit(prefix, e.compares(self, c.rel, looser))
		return
	}
	i, _ := slices.BinarySearchFunc(x.rows, c.k, func(r row, k int) int { return cmp.Compare(r.value, k) })
	for ; i < len(x.rows) && x.rows[i].value == c.k; i++ {
		e.poll()
		if c.rel == equal {
			prefix = append(prefix, e.lit(x.rows[i].condition))
		} else {
			e.emit(prefix, e.lit(x.rows[i].condition.Not()))
		}
	}
	if c.rel == equal {
		e.emit(prefix)
	}
}
