package cnf

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// A kind says how claims about an integer are defined.
type kind uint8

const (
	kindConstant kind = iota
	kindBoolean       // by ref
	kindVariable      // by its own literals
	kindCircuit       // by the word of ref
	kindSum           // of two operands
	kindMin           // of the operands
	kindAbs           // of one operand
	kindChoice        // the operand whose condition holds; exactly one does
	kindQuotient      // of one operand and a constant divisor above 1
)

// An integer has a literal for each claim about it that has been needed.
type integer struct {
	kind         kind
	wide         bool // going through its values would cost too much
	ref          ir.Ref
	values       ir.Domain // every value that it can take, and perhaps more
	lo, hi, size int

	operands   []view
	conditions []ir.Ref
	divisor    int
	variable   *variable // also for a variable that is wide, and so of kindCircuit

	order  gates // by k, for x > k
	direct gates // by k, for x = k
}

func newInteger(kind kind, values ir.Domain) *integer {
	return &integer{kind: kind, values: values, lo: values.Min(), hi: values.Max(), size: values.Size()}
}

func (x *integer) floor(k int) (value int, ok bool) {
	if len(x.values) == 1 {
		return min(k, x.hi), k >= x.lo
	}
	return x.values.Floor(k)
}

func (x *integer) ceil(k int) (value int, ok bool) {
	if len(x.values) == 1 {
		return max(k, x.lo), k <= x.hi
	}
	return x.values.Ceil(k)
}

// gates holds a gate for some values of an integer: in a map while they are few of many, and then in a slice.
type gates struct {
	dense  []gate
	sparse map[int]gate
}

func (t *gates) get(x *integer, k int) gate {
	if t.dense != nil {
		return t.dense[k-x.lo]
	}
	return t.sparse[k]
}

func (t *gates) set(x *integer, k int, g gate) {
	if t.dense == nil && x.hi-x.lo < 64+16*len(t.sparse) {
		t.dense = make([]gate, x.hi-x.lo+1)
		for k, g := range t.sparse {
			t.dense[k-x.lo] = g
		}
		t.sparse = nil
	}
	switch {
	case t.dense != nil:
		t.dense[k-x.lo] = g
	case t.sparse == nil:
		t.sparse = map[int]gate{k: g}
	default:
		t.sparse[k] = g
	}
}

// view returns the integer r. It emits nothing.
func (e *Encoder) view(r ir.Ref) view {
	if value, fixed := e.g.Fixed(r); fixed {
		return e.constant(value)
	}
	v, known := e.views[r]
	if !known {
		e.poll()
		v = e.newView(r)
		e.views[r] = v
	}
	return v
}

func (e *Encoder) viewsOf(refs []ir.Ref, sign int) []view {
	views := make([]view, len(refs))
	for i, r := range refs {
		views[i] = e.view(r).times(sign)
	}
	return views
}

func (e *Encoder) newView(r ir.Ref) view {
	var x *integer
	switch op, args := e.g.Op(r), e.g.Args(r); {
	case e.g.IsBool(r):
		x = newInteger(kindBoolean, ir.Range(0, 1))
	case op == ir.OpVar:
		x = e.newVariable(r)
	case op == ir.OpLinear:
		if v, ok := e.linearView(r); ok {
			return v
		}
	case op == ir.OpMin:
		x = e.derived(kindMin, e.g.Domain(r), e.viewsOf(args, 1))
	case op == ir.OpMax:
		lo, hi := e.g.Bounds(r)
		x = e.derived(kindMin, ir.Range(-hi, -lo), e.viewsOf(args, -1))
		x.ref = r
		return view{x, -1, 0}
	case op == ir.OpAbs:
		a := e.view(args[0])
		x = e.derived(kindAbs, e.g.Domain(r), []view{a, a.negated()})
	case op == ir.OpIf:
		x = e.choice(r, []ir.Ref{args[0], args[0].Not()}, e.viewsOf(args[1:], 1))
	case op == ir.OpElement:
		conditions, items := e.cases(r)
		x = e.choice(r, conditions, e.viewsOf(items, 1))
	case op == ir.OpMul:
		x = e.product(r)
	default:
		x = e.division(r)
	}
	if x == nil {
		x = newInteger(kindCircuit, e.g.Domain(r))
		x.wide = x.size > e.limits.few
	}
	x.ref = r
	return view{x, 1, 0}
}

// derived returns an integer that lies within bounds and always equals one of its operands.
func (e *Encoder) derived(kind kind, bounds ir.Domain, operands []view) *integer {
	var parts []ir.Interval
	wide := false
	for _, operand := range operands {
		e.poll()
		parts, wide = append(parts, operand.values()...), wide || operand.x.wide
		if len(parts) > 16*mostParts {
			parts = append(parts[:0], bounds...)
		}
	}
	x := newInteger(kind, union(parts).Intersect(bounds))
	x.operands, x.wide = operands, x.size > e.limits.unary || wide && x.size > e.limits.few
	return x
}

func (e *Encoder) choice(r ir.Ref, conditions []ir.Ref, items []view) *integer {
	x := e.derived(kindChoice, e.g.Domain(r), items)
	x.conditions, x.wide = conditions, x.wide || x.size > e.limits.table/len(items)
	return x
}

// cases returns the items that an OpElement can pick, and when it does.
func (e *Encoder) cases(r ir.Ref) (conditions, items []ir.Ref) {
	index, all := e.g.Args(r)[0], e.g.Args(r)[1:]
	for i, item := range all {
		e.poll()
		var condition ir.Ref
		switch lo, hi := e.g.Bounds(index); {
		case i == 0 && lo < 0:
			condition = e.g.LeConst(index, i)
		case i == len(all)-1 && hi > i:
			condition = e.g.GeConst(index, i)
		default:
			condition = e.g.EqConst(index, i)
		}
		if condition != ir.False {
			conditions, items = append(conditions, condition), append(items, item)
		}
	}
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
	if x := e.choice(r, conditions, items); x.size <= e.limits.table/64/len(items) && !x.wide {
		return x
	}
	return nil
}

// modest reports whether no product of the parts of such views can overflow.
func modest(views ...view) bool {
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
	if !modest(e.view(a), other) {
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
