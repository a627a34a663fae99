package cnf

import (
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// A kind says how atoms about an integer are defined.
type kind uint8

const (
	kindConstant kind = iota
	kindBoolean       // by ref
	kindVariable      // by its own literals
	kindCircuit       // by the word of ref, or by propagators
	kindDigits        // by those of a variable
	kindSum           // of two operands
	kindMin           // of the operands
	kindAbs           // of one operand
	kindChoice        // the operand whose condition holds; exactly one does
	kindTable         // the row whose condition holds; likewise
	kindQuotient      // of one operand and a constant divisor above 1
)

// An integer has a literal for each atom about it that has been needed.
type integer struct {
	kind         kind
	wide         bool // going through its values would cost too much
	ref          ir.Ref
	values       ir.Domain // every value that it can take, and perhaps more
	lo, hi, size int

	operands   []view
	conditions []ir.Ref
	rows       []row
	divisor    int
	variable   *variable // also for a variable that is wide, and so of kindCircuit
	tracked    cp.View   // as propagators see it, unless its scale is 0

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
