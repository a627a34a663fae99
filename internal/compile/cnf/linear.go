package cnf

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Linear constraints in the order encoding (Tamura et al., 2009): a + b ≤ k is a clause for each value of a.
// Longer sums are first split in two, and those too wide for that go to adders or propagators.

// termsOf returns the terms of an OpLinear in which no other is nested.
func (e *Encoder) termsOf(linear ir.Ref) []view {
	terms := e.viewsOf(e.g.Args(linear), 1)
	for i, coef := range e.g.Data(linear) {
		terms[i] = terms[i].times(coef)
	}
	return terms
}

// linearView returns an OpLinear as a view, unless it is better computed by adders.
func (e *Encoder) linearView(r ir.Ref) (view, bool) {
	e.check(0)
	flat := e.g.Flatten(r)
	if e.g.TakeErr() != nil {
		return view{}, false
	}
	if e.g.Op(flat) != ir.OpLinear {
		return e.view(flat), true
	}
	terms := e.termsOf(flat)
	if len(terms) == 1 {
		return terms[0].plus(e.g.K(flat)), true
	}
	shape, ok := e.plan(terms, ir.Limit, true)
	if !ok {
		return view{}, false
	}
	return e.total(terms, shape).plus(e.g.K(flat)), true
}

// requireLinear requires "linear rel k" of a comparison's operand.
func (e *Encoder) requireLinear(prefix []Lit, linear ir.Ref, rel relation, k int) {
	terms, once := e.termsOf(linear), e.node(linear).uses == 1
	if len(terms) == 2 {
		a, b := terms[0], terms[1]
		if !a.x.wide && !b.x.wide || e.hasFewValues(a.x) || e.hasFewValues(b.x) || rel != unequal && a.hasDigits() && b.hasDigits() {
			e.requirePair(prefix, a, b, rel, k, once)
		} else {
			e.requireWide(prefix, linear, rel, k)
		}
		return
	}
	// Either bound may be a clause or an at-most-one, which need no sum.
	needsUpper := rel != above && (rel == unequal || !e.requireCount(prefix, terms, 1, k))
	needsLower := rel == unequal || rel == above && !e.requireCount(prefix, terms, -1, -k-1) ||
		rel == equal && !e.requireCount(prefix, terms, -1, -k)
	switch {
	case !needsUpper && !needsLower:
		return
	case rel == equal && !needsLower:
		rel = atMost
	case rel == equal && !needsUpper:
		rel, k = above, k-1
	}
	lo, hi := e.g.Bounds(linear)
	shape, ok := e.plan(terms, min(k-lo, hi-k)+1, false)
	if !ok {
		e.requireWide(prefix, linear, rel, k)
		return
	}
	cut := shape.cut(terms)
	e.requirePair(prefix, e.total(terms[:cut], shape), e.total(terms[cut:], shape), rel, k, once && len(terms) == 3)
}

// hasFewValues reports whether the values of x are gone through even beside a wide integer.
// A choice may have more, since its propagator would need an integer for each condition.
func (e *Encoder) hasFewValues(x *integer) bool {
	isChoice := e.isLazy() && (x.kind == kindChoice || x.kind == kindTable) && !x.wide && x.tracked.Scale == 0
	return x.size <= e.limits.few || isChoice && x.size <= 8*e.limits.few
}

// requireWide requires "linear rel k" without going through values.
func (e *Encoder) requireWide(prefix []Lit, linear ir.Ref, rel relation, k int) {
	if e.isLazy() {
		e.requireLazily(prefix, linear, rel, k)
	} else {
		e.requireByAdders(prefix, linear, rel, k)
	}
}

// requirePair requires "a + b rel k" by going through values. If the sum will hardly be needed again,
// it does without literals for atoms about an operand that nothing else uses.
func (e *Encoder) requirePair(prefix []Lit, a, b view, rel relation, k int, once bool) {
	if once && e.isPrivate(a.x) {
		a, b = b, a
	}
	once = once && e.isPrivate(b.x)
	switch {
	case rel == atMost:
		e.requirePairAtMost(prefix, a, b, k, once)
	case rel == above:
		e.requirePairAtMost(prefix, a.negated(), b.negated(), -k-1, once)
	case rel == unequal:
		e.requirePairUnequal(prefix, a, b, k, once)
	case e.equatesByValue(a.x, b.x):
		for value := range a.values().Values() {
			e.poll()
			if met := b.atom(equal, k-value); met != always {
				e.requireAtom(append(prefix, e.compares(a, unequal, value)), met, once)
			}
		}
		for value := range b.values().Values() {
			e.poll()
			if met := a.atom(equal, k-value); met != always {
				e.requireAtom(append(prefix, e.atomLit(met)), b.atom(unequal, value), once)
			}
		}
	default:
		e.requirePairAtMost(prefix, a, b, k, once)
		e.requirePairAtMost(prefix, a.negated(), b.negated(), -k, once)
	}
}

// requirePairAtMost says, for each value at which it matters, that a ≥ value implies b ≤ k - value.
func (e *Encoder) requirePairAtMost(prefix []Lit, a, b view, k int, once bool) {
	if a.hasDigits() && b.hasDigits() {
		e.requireDigitsAtMost(prefix, a, b, k)
		return
	}
	_, most := b.bounds()
	for value, ok := a.ceil(k - most + 1); ok; value, ok = a.ceil(k - most + 1) {
		e.poll()
		below := e.compares(a, atMost, value-1)
		most, ok = b.floor(k - value)
		if !ok {
			e.emit(prefix, below)
			return
		}
		e.requireAtom(append(prefix, below), b.atom(atMost, most), once)
	}
}

func (e *Encoder) requirePairUnequal(prefix []Lit, a, b view, k int, once bool) {
	differs := func(clause []Lit, v view, value int, once bool) ([]Lit, atom, bool) {
		if v.x.kind == kindSum && !v.x.isSimpleSum() {
			return append(clause, e.compares(v, atMost, value-1)), v.atom(above, value), false
		}
		return clause, v.atom(unequal, value), once
	}
	_, most := b.bounds()
	for value, ok := a.ceil(k - most); ok; value, ok = a.ceil(max(value+1, k-most)) {
		e.poll()
		most, ok = b.floor(k - value)
		if !ok {
			return
		}
		if most == k-value {
			clause, first, _ := differs(prefix, a, value, false)
			e.requireAtom(differs(append(clause, e.atomLit(first)), b, most, once))
		}
	}
}

func (x *integer) isSimpleSum() bool {
	return x.kind == kindSum && x.operands[0].x.kind != kindSum && x.operands[1].x.kind != kindSum
}

// isPrivate reports whether x is derived for the sake of one node alone.
func (e *Encoder) isPrivate(x *integer) bool {
	return x.isSimpleSum() || x.kind > kindSum && e.node(x.ref).uses == 1
}

// equatesByValue reports whether an equation should propagate single values (the direct encoding), rather than bounds.
func (e *Encoder) equatesByValue(a, b *integer) bool {
	if a.wide || b.wide || max(a.size, b.size) > e.limits.direct {
		return false
	}
	onlyByOrder := func(x *integer) bool {
		return x.kind == kindSum || x.kind == kindMin || x.kind == kindQuotient || e.node(x.ref).usedByOrder && !e.isUsedByValue(x)
	}
	return e.limits.byValue || (e.isUsedByValue(a) || e.isUsedByValue(b)) && !onlyByOrder(a) && !onlyByOrder(b)
}

// isUsedByValue reports whether the single values of x matter to the formula.
func (e *Encoder) isUsedByValue(x *integer) bool {
	n := e.node(x.ref)
	if e.limits.byValue || n.usedByValue || 2*int(n.tested) >= x.size || x.variable != nil && x.variable.oneHot {
		return true
	}
	if x.kind == kindChoice || x.kind == kindTable {
		return len(x.operands) != 2 || slices.ContainsFunc(x.operands, func(v view) bool { return v.x.kind == kindVariable && e.isUsedByValue(v.x) })
	}
	return x.kind == kindVariable && !n.usedByOrder && x.size <= e.limits.oneHot
}
