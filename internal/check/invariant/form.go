package invariant

import (
	"maps"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
)

// Abstract interpretation of expressions over linear congruences (Granger, 1991).

// A form is k + Σ coef·t, over unknown integers t, one for each node. In any state that keeps the strides, the
// unknowns have values that make every node equal its form. No number in a form passes [ir.Limit].
type form struct {
	k     int
	coefs map[int]int // by the Ref that the unknown belongs to
}

// longForm is the most unknowns that a choice takes over from its first branch. It keeps forms small.
const longForm = 16

// stride returns a number that divides every difference between two values of f.
func (f form) stride() (stride int) {
	for _, coef := range f.coefs {
		stride = ir.GCD(stride, coef)
	}
	return stride
}

// add adds factor·other to f, and reports whether that stayed in range.
func (f *form) add(factor int, other form) (ok bool) {
	ok = true
	plus := func(a, b int) int {
		b = ir.MulSaturating(factor, b)
		ok = ok && max(b, -b, a+b, -a-b) <= ir.Limit
		return a + b
	}
	if f.coefs == nil {
		f.coefs = map[int]int{}
	}
	f.k = plus(f.k, other.k)
	for id, coef := range other.coefs {
		f.coefs[id] = plus(f.coefs[id], coef)
		if f.coefs[id] == 0 {
			delete(f.coefs, id)
		}
	}
	return ok
}

// unknown returns k plus any multiple of stride.
func unknown(r ir.Ref, k, stride int) form {
	if max(k, -k, stride) > ir.Limit {
		k, stride = 0, 1
	}
	return form{k, map[int]int{int(r): stride}}
}

// An analysis finds the forms of nodes.
type analysis struct {
	s       *ir.System
	strides []int
	box     box // the variables that it pins are constants
	forms   map[ir.Ref]form
	meter   *work.Meter
}

func (a *analysis) form(r ir.Ref) form {
	f, known := a.forms[r]
	if !known {
		var ok bool
		f, ok = a.derive(r)
		if !ok {
			f = unknown(r, 0, 1)
		}
		a.forms[r] = f
	}
	if len(f.coefs) > longForm { // each use passes over it, so a sum that many nodes share takes quadratic time
		a.meter.Tick(time.Duration(len(f.coefs)) * work.Node)
	}
	return f
}

func (a *analysis) derive(r ir.Ref) (f form, ok bool) {
	g := a.s.Graph
	if r.Negated() {
		return a.linear(1, []int{-1}, r.Node())
	}
	switch args := g.Args(r); g.Op(r) {
	case ir.OpConst:
		return form{k: g.K(r)}, true
	case ir.OpVar:
		v := g.K(r)
		if within := a.box.of(g, v); within.Lo == within.Hi {
			return form{k: within.Lo}, true
		}
		return unknown(r, a.s.Start[v], a.strides[v]), true
	case ir.OpLinear:
		return a.linear(g.K(r), g.Data(r), args...)
	case ir.OpMin, ir.OpMax:
		return a.choice(r, args)
	case ir.OpIf, ir.OpElement:
		return a.choice(r, args[1:])
	case ir.OpAbs:
		x := a.form(args[0])
		return widen(r, x, 2*ir.GCD(x.k, x.stride()))
	case ir.OpMod:
		if divisor, fixed := g.Fixed(args[1]); fixed && divisor != 0 {
			return widen(r, a.form(args[0]), max(divisor, -divisor))
		}
	case ir.OpMul:
		x, y := a.form(args[0]), a.form(args[1])
		p, q := ir.MulSaturating(x.stride(), ir.GCD(y.k, y.stride())), ir.MulSaturating(x.k, y.stride())
		return unknown(r, ir.MulSaturating(x.k, y.k), ir.GCD(p, q)), max(p, q, -q) <= ir.Limit
	case ir.OpIff:
		if parity, ok := a.linear(1, []int{1, 1}, args...); ok {
			return widen(r, parity, 2)
		}
	}
	return form{}, false
}

func (a *analysis) linear(k int, coefs []int, args ...ir.Ref) (form, bool) {
	f := form{k: k}
	for i, arg := range args {
		if !f.add(coefs[i], a.form(arg)) {
			return f, false
		}
	}
	return f, true
}

// choice covers every branch: the node is its first branch, plus a multiple of what the others may differ from it by.
func (a *analysis) choice(r ir.Ref, branches []ir.Ref) (form, bool) {
	stride := 0
	for _, branch := range branches[1:] {
		gap, ok := a.linear(0, []int{1, -1}, branch, branches[0])
		if !ok {
			return gap, false
		}
		stride = ir.GCD(stride, ir.GCD(gap.k, gap.stride()))
	}
	return widen(r, a.form(branches[0]), stride)
}

// widen returns f plus any multiple of stride.
func widen(r ir.Ref, f form, stride int) (form, bool) {
	if both := ir.GCD(stride, f.stride()); len(f.coefs) > longForm || both == stride {
		return unknown(r, f.k, both), true
	}
	wide := unknown(r, 0, stride)
	return wide, wide.add(1, f)
}

// A Change is a vector over the variables, without its zeros.
type Change []Delta

// A Delta is one component of a [Change].
type Delta struct{ Var, By int }

// Changes returns vectors of which whatever the action does, in a state that keeps the strides, is an integer combination.
// It ticks the meter for long sums alone.
func Changes(s *ir.System, strides []int, action ir.Action, meter *work.Meter) []Change {
	g := s.Graph
	a := analysis{s: s, strides: strides, box: boxOf(g, conjuncts(g, action.Guard)), forms: map[ir.Ref]form{}, meter: meter}
	const constant = -1
	byUnknown := map[int]Change{}
	for _, effect := range action.Effects {
		record := func(id, by int) {
			if by != 0 {
				byUnknown[id] = append(byUnknown[id], Delta{effect.Var, by})
			}
		}
		after, before := a.form(effect.Value), a.form(g.Var(effect.Var))
		record(constant, after.k-before.k)
		for id, coef := range after.coefs {
			record(id, coef-before.coefs[id])
		}
		for id, coef := range before.coefs {
			if _, shared := after.coefs[id]; !shared {
				record(id, -coef)
			}
		}
	}
	changes := make([]Change, 0, len(byUnknown))
	for _, id := range slices.Sorted(maps.Keys(byUnknown)) {
		changes = append(changes, byUnknown[id])
	}
	return changes
}
