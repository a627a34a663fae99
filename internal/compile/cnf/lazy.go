package cnf

import (
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// Lazy clause generation, for a solver that has propagators. They take the place of words and circuits: a wide integer
// is a variable of package cp, with thresholds only where an atom asks for one, and a large sum is a linear propagator.
// A narrow integer keeps its clauses, and gets such a variable too once a propagator needs it.
//
// An integer is tracked only after all that defines it has been posted, so a call that is cut short leaves no gap.

// isLazy reports whether the solver has propagators.
func (e *Encoder) isLazy() bool { return e.opts.Propagators != nil }

// Divides reports whether propagators have been given a product, a division, or an equation with a multiple of a wide integer.
func (e *Encoder) Divides() bool { return e.divides }

// Vast reports whether propagators have been given a variable that, without them, would have bits and no thresholds.
func (e *Encoder) Vast() bool { return e.vast }

// noteEquation is told of each sum whose exact value propagators must meet.
func (e *Encoder) noteEquation(linear ir.Ref) {
	for i, arg := range e.g.Args(linear) {
		coef := e.g.Data(linear)[i]
		e.divides = e.divides || max(coef, -coef) > 1 && e.sizeOf(arg) > e.limits.unary
	}
}

// bounded returns v as propagators see it.
func (e *Encoder) bounded(v view) cp.View { return e.track(v.x).Times(v.scale).Plus(v.offset) }

func (e *Encoder) allBounded(views []view) []cp.View {
	all := make([]cp.View, len(views))
	for i, v := range views {
		e.poll()
		all[i] = e.bounded(v)
	}
	return all
}

// boundedRef returns the integer r as propagators see it.
func (e *Encoder) boundedRef(r ir.Ref) cp.View {
	if e.g.Op(r) != ir.OpLinear {
		return e.bounded(e.view(r))
	}
	// A multiple of a sum could overflow in its parts, so only a shift is left as a view.
	if args, coefs := e.g.Args(r), e.g.Data(r); len(args) == 1 && (coefs[0] == 1 || coefs[0] == -1 || e.g.Op(args[0]) != ir.OpLinear) {
		return e.boundedRef(args[0]).Times(coefs[0]).Plus(e.g.K(r))
	}
	return e.linearVar(r).View()
}

// linearVar returns a variable that equals an OpLinear.
func (e *Encoder) linearVar(r ir.Ref) cp.Var {
	x, known := e.linearVars[r]
	if !known {
		terms := e.boundedTerms(r)
		e.noteEquation(r)
		x = e.opts.Propagators.NewInt(e.g.Domain(r), cp.Derived)
		e.opts.Propagators.Equal(nil, append(terms, x.View().Neg()), -e.g.K(r))
		e.linearVars[r] = x
	}
	return x
}

// boundedTerms returns the terms of an OpLinear.
func (e *Encoder) boundedTerms(linear ir.Ref) []cp.View {
	terms := make([]cp.View, len(e.g.Args(linear)))
	for i, arg := range e.g.Args(linear) {
		e.poll()
		if e.g.Op(arg) == ir.OpLinear {
			terms[i] = e.linearVar(arg).View()
		} else {
			terms[i] = e.bounded(e.view(arg))
		}
		terms[i] = terms[i].Times(e.g.Data(linear)[i])
	}
	return e.mergeAlternatives(linear, terms)
}

// fact returns the fact that r holds.
func (e *Encoder) fact(r ir.Ref) cp.Fact { return e.opts.Propagators.Literal(e.exact(r)) }

// unless returns the facts that no literal of prefix holds, or false if one is sure to.
func (e *Encoder) unless(prefix []Lit) (when []cp.Fact, possible bool) {
	for _, l := range prefix {
		if l == yes {
			return nil, false
		}
		if l != no {
			when = append(when, e.opts.Propagators.Literal(-l))
		}
	}
	return when, true
}

// requireLazily requires "linear rel k" by propagators.
func (e *Encoder) requireLazily(prefix []Lit, linear ir.Ref, rel relation, k int) {
	terms, solver := e.boundedTerms(linear), e.opts.Propagators
	when, possible := e.unless(prefix)
	if !possible {
		return
	}
	negated := make([]cp.View, len(terms))
	for i, term := range terms {
		negated[i] = term.Neg()
	}
	switch rel {
	case atMost:
		solver.Linear(when, terms, k)
	case above:
		solver.Linear(when, negated, -k-1)
	case equal:
		e.noteEquation(linear)
		solver.Equal(when, terms, k)
	default:
		below := solver.Literal(e.fresh())
		solver.Linear(append(when, below), terms, k-1)
		solver.Linear(append(when, below.Not()), negated, -k-1)
	}
}

// lazyThreshold returns the literal of x > k, which is equivalent to it, for a value k other than the greatest.
func (e *Encoder) lazyThreshold(x *integer, k int) Lit {
	exceeds := e.track(x).AtLeast(k + 1)
	g := x.order.get(x, k)
	if g.lit == 0 {
		v := x.variable
		g = gate{e.freshHinted(v != nil && v.hinted, v != nil && v.hint > k), bothPolarities}
		e.opts.Propagators.Attach(g.lit, exceeds)
		x.order.set(x, k, g)
	}
	return g.lit
}

// track returns x as propagators see it.
func (e *Encoder) track(x *integer) cp.View {
	if x.tracked.Scale == 0 {
		x.tracked = e.newTracked(x)
	}
	return x.tracked
}

func (e *Encoder) newTracked(x *integer) cp.View {
	solver := e.opts.Propagators
	result := func() cp.View { return solver.NewInt(x.values, cp.Derived).View() }
	switch {
	case x.size == 1:
		return cp.Const(x.lo)
	case x.variable != nil:
		return e.trackVariable(x)
	case x.kind == kindBoolean:
		return solver.Bool(e.exact(x.ref))
	case x.kind == kindSum:
		terms, y := e.allBounded(leaves(nil, view{x, 1, 0})), result()
		solver.Equal(nil, append(terms, y.Neg()), 0)
		return y
	case x.kind == kindMin:
		operands, y := e.allBounded(x.operands), result()
		for i, operand := range operands {
			operands[i] = operand.Neg()
		}
		solver.Maximum(y.Neg(), operands)
		return y
	case x.kind == kindAbs:
		operands, y := e.allBounded(x.operands), result()
		solver.Maximum(y, operands)
		return y
	case x.kind == kindChoice, x.kind == kindTable:
		cases, y := e.boundedCases(x), result()
		solver.Element(y, cases)
		return y
	case e.g.Op(x.ref) == ir.OpLinear:
		return e.linearVar(x.ref).View()
	}
	e.divides = true
	a, b := e.boundedRef(e.g.Args(x.ref)[0]), e.boundedRef(e.g.Args(x.ref)[1])
	if e.g.Op(x.ref) != ir.OpMul {
		return e.trackDivision(x.ref, a, b)
	}
	y := result()
	solver.Product(y, a, b)
	return y
}

// leaves appends the terms of a partial sum.
func leaves(terms []view, v view) []view {
	if v.x.kind != kindSum {
		return append(terms, v)
	}
	return leaves(leaves(terms, v.x.operands[0].times(v.scale)), v.x.operands[1].times(v.scale))
}

func (e *Encoder) trackVariable(x *integer) cp.View {
	v, solver := x.variable, e.opts.Propagators
	if v.oneHot || x.kind == kindVariable && x.size <= 2*fewThresholds {
		e.completeOrder(x)
	}
	e.vast = e.vast || x.size > defaultLimits.unary
	y := solver.NewInt(x.values, cp.Decision)
	for _, k := range v.thresholds {
		solver.Attach(x.order.get(x, k).lit, y.View().AtLeast(k+1))
	}
	if v.hinted {
		solver.Prefer(y, v.hint)
	}
	return y.View()
}

func (e *Encoder) boundedCases(x *integer) []cp.Case {
	cases := make([]cp.Case, 0, len(x.rows)+len(x.operands))
	for _, r := range x.rows {
		e.poll()
		cases = append(cases, cp.Case{When: e.fact(r.condition), Value: cp.Const(r.value)})
	}
	for i, item := range e.allBounded(x.operands) {
		cases = append(cases, cp.Case{When: e.fact(x.conditions[i]), Value: item})
	}
	return cases
}

// trackDivision returns r, an OpDiv or OpMod of a and b. Unless b is 0, a = b·quotient + remainder, where the remainder
// is smaller than b and does not have the opposite sign of a.
func (e *Encoder) trackDivision(r ir.Ref, a, b cp.View) cp.View {
	interval := func(r ir.Ref) ir.Interval {
		lo, hi := e.g.Bounds(r)
		return ir.Interval{Lo: lo, Hi: hi}
	}
	solver, dividend, divisor := e.opts.Propagators, interval(e.g.Args(r)[0]), interval(e.g.Args(r)[1])
	newInt := func(i ir.Interval) cp.View { return solver.NewInt(ir.Domain{i}, cp.Derived).View() }
	quotient, remainder := newInt(dividend.Div(divisor)), newInt(dividend.Mod(divisor))
	var multiple cp.View
	if divisor.Lo == divisor.Hi {
		multiple = quotient.Times(divisor.Lo)
	} else {
		multiple = newInt(dividend.Hull(ir.Interval{}))
		solver.Product(multiple, b, quotient)
	}
	for _, size := range [...]cp.View{b, b.Neg()} {
		when := []cp.Fact{size.AtLeast(1)}
		solver.Equal(when, []cp.View{multiple, remainder, a.Neg()}, 0)
		solver.Linear(when, []cp.View{remainder, size.Neg()}, -1)
		solver.Linear(when, []cp.View{remainder.Neg(), size.Neg()}, -1)
	}
	solver.Linear([]cp.Fact{a.AtLeast(0)}, []cp.View{remainder.Neg()}, 0)
	solver.Linear([]cp.Fact{a.AtMost(0)}, []cp.View{remainder}, 0)
	for _, zero := range [...]cp.View{quotient, remainder} {
		solver.Equal([]cp.Fact{b.AtLeast(0), b.AtMost(0)}, []cp.View{zero}, 0)
	}
	if e.g.Op(r) == ir.OpMod {
		return remainder
	}
	return quotient
}

// decodeTracked returns the value of a tracked variable in the solver's last model.
func (e *Encoder) decodeTracked(x *integer) int {
	return x.tracked.Scale*e.opts.Propagators.Value(x.tracked.Var) + x.tracked.Offset
}
