package cnf

import "github.com/decant/decant/internal/ir"

// Atoms on integers, each defined from atoms on its operands when it is first needed.
// Like any literal here, that of an atom implies it.

// atomLit returns a literal that implies c. That of c's negation is its negation.
func (e *Encoder) atomLit(c atom) Lit {
	x, negated := c.x, c.rel == atMost || c.rel == unequal
	switch {
	case x == nil:
		return negatedIf(yes, c == never)
	case x.kind == kindBoolean && negated:
		return e.lit(x.ref.Not())
	case x.kind == kindBoolean:
		return e.lit(x.ref)
	case x.kind == kindVariable && c.rel < equal:
		return negatedIf(e.exceeds(x, c.k), negated)
	case x.kind == kindVariable:
		return negatedIf(e.equals(x, c.k), negated)
	case x.kind == kindCircuit && c.rel < equal && e.isLazy():
		return negatedIf(e.lazyThreshold(x, c.k), negated)
	case x.kind == kindQuotient && c.rel < equal:
		return e.atomLit(x.dividendAtom(c))
	}
	table := &x.order
	if c.rel >= equal {
		table = &x.direct
	}
	g, l := e.defineLazily(table.get(x, c.k), negated, definition{atom: c})
	table.set(x, c.k, g)
	return l
}

// compares returns a literal that implies "v rel k".
func (e *Encoder) compares(v view, rel relation, k int) Lit { return e.atomLit(v.atom(rel, k)) }

// dividendAtom restates a bound on a quotient as one on its dividend.
func (x *integer) dividendAtom(c atom) atom {
	last := c.k * x.divisor // the greatest dividend with quotient k
	if c.k >= 0 {
		last += x.divisor - 1
	}
	return x.operands[0].atom(c.rel, last)
}

// requireAtom emits clauses that say that c or a literal of prefix holds.
// If c will hardly be needed again, it may do without a literal for c.
func (e *Encoder) requireAtom(prefix []Lit, c atom, once bool) {
	if once && c.x != nil && c.x.kind > kindVariable && len(prefix) <= longPrefix {
		e.expandAtom(prefix, c)
	} else {
		e.emit(prefix, e.atomLit(c))
	}
}

// expandAtom is requireAtom for a derived integer, by way of its operands.
func (e *Encoder) expandAtom(prefix []Lit, c atom) {
	x, self := c.x, view{c.x, 1, 0}
	switch {
	case x.kind == kindCircuit && e.isLazy() && c.rel < equal:
		e.emit(prefix, e.atomLit(c))
	case x.kind == kindCircuit && !e.isLazy():
		e.requireWordBound(prefix, e.word(x.ref), c.rel, c.k)
	case x.kind == kindDigits:
		e.requirePair(prefix, x.variable.digits.high, x.variable.digits.low, c.rel, c.k, false)
	case x.kind == kindSum:
		e.requirePair(prefix, x.operands[0], x.operands[1], c.rel, c.k, false)
	case x.kind == kindTable:
		e.expandTable(prefix, c)
	case x.kind == kindChoice:
		e.expandChoice(prefix, c)
	case x.kind == kindMin && c.rel == above, x.kind == kindAbs && (c.rel == atMost || c.rel == unequal):
		for _, operand := range x.operands {
			e.emit(prefix, e.compares(operand, c.rel, c.k))
		}
	case x.kind == kindMin && c.rel == atMost, x.kind == kindAbs:
		for _, operand := range x.operands {
			prefix = append(prefix, e.compares(operand, c.rel, c.k))
		}
		e.emit(prefix)
	case c.rel == equal:
		e.emit(prefix, e.compares(self, atMost, c.k))
		e.emit(prefix, e.compares(self, above, c.k-1))
	case c.rel == unequal:
		e.emit(prefix, e.compares(self, above, c.k), e.compares(self, atMost, c.k-1))
	default:
		e.emit(prefix, e.atomLit(x.dividendAtom(c)))
	}
}

// requireIn requires v to lie in set, or outside it.
func (e *Encoder) requireIn(prefix []Lit, v view, set ir.Domain, outside bool) {
	if outside {
		set = complement(set)
	}
	set = set.Intersect(v.values())
	switch {
	case len(set) == 0:
		e.emit(prefix)
	case !v.x.wide && set.Size() <= e.limits.direct && set.Size() <= 4*len(set):
		for value := range set.Values() {
			prefix = append(prefix, e.compares(v, equal, value))
		}
		e.emit(prefix)
	default:
		for _, gap := range complement(set) {
			e.poll()
			e.emit(prefix, e.compares(v, atMost, gap.Lo-1), e.compares(v, above, gap.Hi))
		}
	}
}

// complement returns the integers in the supported range that are not in set.
func complement(set ir.Domain) ir.Domain {
	var gaps ir.Domain
	from := -ir.Limit
	for _, part := range set {
		gaps, from = append(gaps, ir.Range(from, part.Lo-1)...), part.Hi+1
	}
	return append(gaps, ir.Range(from, ir.Limit)...)
}
