package linearize

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// What single Booleans imply about the difference of two integers, be it stated by a clause, a big M or an element.

// A rise says that before + by ≤ after. For a bound, one of the two is [ir.False], which is 0.
type rise struct {
	before, after ir.Ref
	by            int
}

func (r rise) reversed() rise { return rise{r.after, r.before, r.by} }

type implications struct {
	conditions   []ir.Ref // the keys of consequences, in order
	consequences map[ir.Ref][]ir.Ref
	rises        map[literal][]rise
	names        map[ir.Ref]ir.Ref // the element that a variable only stands for
	impossible   map[literal]bool
	raising      []literal // those with a rise between two integers, in order
}

const (
	implicationDepth = 3
	mostConsequences = 8
	longestBigM      = 10 // in terms
	splitDepth       = 6
)

// findRises notes the rises that follow from the literals which have columns.
func (b *builder) findRises() {
	g := b.g
	b.consequences, b.rises, b.impossible = map[ir.Ref][]ir.Ref{}, map[literal][]rise{}, map[literal]bool{}
	b.findNames()
	levels := map[ir.Ref]bool{} // the integers that a fact compares with an element of their own array
	var elements [][2]ir.Ref    // a fact, and an element in it
	for _, fact := range b.facts {
		b.poll()
		switch op, args := g.Op(fact), g.Args(fact); {
		case op == ir.OpAnd && fact.Negated() && len(args) == 2:
			b.imply(args[0], args[1].Not())
			b.imply(args[1], args[0].Not())
		case op == ir.OpIff:
			b.imply(args[0], args[1]^fact&1)
			b.imply(args[1], args[0]^fact&1)
		case op == ir.OpLe:
			b.noteBigM(fact)
		}
		var leaves []ir.Ref
		if element := b.elementIn(fact, splitDepth, &leaves); element != ir.False {
			elements = append(elements, [...]ir.Ref{fact, element})
			for _, item := range g.Args(element)[1:] {
				if b.poll(); slices.Contains(leaves, item) {
					levels[item] = true
				}
			}
		}
	}
	for _, e := range elements {
		if slices.ContainsFunc(g.Args(e[1])[1:], func(item ir.Ref) bool { return levels[item] }) {
			b.splitByIndex(e[0], b.variableOf(g.Args(e[1])[0]))
		}
	}
	for _, condition := range b.conditions {
		if l, ok := b.literalOf(condition); ok {
			b.noteRises(l, condition, implicationDepth)
		}
	}
	b.conditions, b.consequences = nil, nil
}

func (b *builder) findNames() {
	g := b.g
	b.names = map[ir.Ref]ir.Ref{}
	for _, fact := range b.facts {
		if b.poll(); g.Op(fact) != ir.OpEq || fact.Negated() || g.K(fact) != 0 {
			continue
		}
		sum := g.Args(fact)[0]
		if g.Op(sum) != ir.OpLinear || !slices.Equal(g.Data(sum), []int{1, -1}) {
			continue
		}
		for i, x := range g.Args(sum) {
			if element := g.Args(sum)[1-i]; g.Op(x) == ir.OpVar && g.Op(element) == ir.OpElement && !slices.Contains(g.Args(element), x) {
				b.names[x] = element
			}
		}
	}
}

// named returns the element that r stands for, or else r.
func (b *builder) named(r ir.Ref) ir.Ref { return cmp.Or(b.names[r], r) }

func (b *builder) imply(condition, consequence ir.Ref) {
	if b.consequences[condition] == nil {
		b.conditions = append(b.conditions, condition)
	}
	b.consequences[condition] = append(b.consequences[condition], consequence)
}

// variableOf returns the variable of which r is a multiple plus a constant, or [ir.False].
func (b *builder) variableOf(r ir.Ref) ir.Ref {
	if args := b.g.Args(r); b.g.Op(r) == ir.OpLinear && len(args) == 1 {
		r = args[0]
	}
	if b.g.Op(r) != ir.OpVar || b.g.IsBool(r) {
		return ir.False
	}
	return r
}

// isSmall reports whether r is an operator with few operands.
func (b *builder) isSmall(r ir.Ref) bool {
	return 0 < len(b.g.Args(r)) && len(b.g.Args(r)) <= 4 && !b.g.Op(r).IsGlobal() && b.g.Op(r) != ir.OpElement
}

// elementIn returns an element of variables near the top of r, or [ir.False]. It lists the variables that it meets beside.
func (b *builder) elementIn(r ir.Ref, depth int, leaves *[]ir.Ref) (element ir.Ref) {
	const mostLeaves = 16
	r = b.named(r)
	switch op := b.g.Op(r); {
	case op == ir.OpVar:
		*leaves = append(*leaves, r)
	case op == ir.OpElement && b.hasCases(r) && b.variableOf(b.g.Args(r)[0]) != ir.False && !b.isLookup(r):
		return r
	case depth > 1 && b.isSmall(r) && len(*leaves) < mostLeaves:
		b.poll()
		for _, arg := range b.g.Args(r) {
			element = max(element, b.elementIn(arg, depth-1, leaves))
		}
	}
	return element
}

// splitByIndex notes what a fact says for each value of the variable x.
func (b *builder) splitByIndex(fact, x ir.Ref) {
	if b.g.Domain(x).Size() > mostValues {
		return
	}
	for value := range b.g.Domain(x).Values() {
		takes := b.g.EqConst(x, value)
		if _, ok := b.literalOf(takes); ok && len(b.conditions) < b.size/8 {
			b.imply(takes, b.given(fact, x, b.g.Const(value), splitDepth+1))
		}
	}
}

// given returns r with a value in the place of x, near its top.
func (b *builder) given(r, x, value ir.Ref, depth int) ir.Ref {
	b.poll()
	g := b.g
	if element := b.named(r); r != x && element != r && b.variableOf(g.Args(element)[0]) == x {
		r = element
	}
	switch args := g.Args(r); {
	case r == x:
		return value
	case g.Op(r) == ir.OpElement && b.variableOf(args[0]) == x:
		index, _ := g.Fixed(b.given(args[0], x, value, 1))
		return args[1+min(max(index, 0), len(args)-2)]
	case depth == 0 || !b.isSmall(r):
		return r
	}
	args := slices.Clone(g.Args(r))
	for i, arg := range args {
		args[i] = b.given(arg, x, value, depth-1)
	}
	return g.Rebuild(g, r.Node(), args) ^ r&1
}

// noteRises notes those that follow from r, which l implies.
func (b *builder) noteRises(l literal, r ir.Ref, depth int) {
	b.poll()
	g := b.g
	op, consequences := g.Op(r), b.consequences[r]
	if r == ir.False {
		b.impossible[l] = true
	}
	if depth < implicationDepth && (op == ir.OpLe || op == ir.OpEq && !r.Negated()) {
		for _, sign := range [...]int{1, -1} {
			if op == ir.OpLe && r.Negated() == (sign > 0) {
				continue
			}
			if least, _, ok := b.difference(r, sign); ok {
				b.noteRise(l, least)
			}
		}
	}
	if op == ir.OpAnd && !r.Negated() {
		consequences = g.Args(r)
	}
	for _, c := range consequences[:min(len(consequences), mostConsequences*depth)] {
		b.noteRises(l, c, depth-1)
	}
}

func (b *builder) noteRise(l literal, r rise) {
	between := func(r rise) bool { return r.before != ir.False && r.after != ir.False }
	if len(b.rises[l]) >= mostConsequences*implicationDepth || max(r.by, -r.by) >= huge {
		return
	}
	if between(r) && !slices.ContainsFunc(b.rises[l], between) {
		b.raising = append(b.raising, l)
	}
	b.rises[l] = append(b.rises[l], r)
}

// A lift is what a literal adds to a rise.
type lift struct {
	literal
	by int
}

// difference reads one side of a comparison, the upper if sign is 1, as a rise between two integers and terms of 0 or 1.
// It returns the rise that holds whatever those terms are, and their lifts.
func (b *builder) difference(r ir.Ref, sign int) (least rise, lifts []lift, ok bool) {
	g := b.g
	terms, coefs := g.Args(r)[:1], []int{1}
	if g.Op(terms[0]) == ir.OpLinear {
		terms, coefs = g.Args(terms[0]), g.Data(terms[0])
	}
	if least.by = -sign*g.K(r) + int(r&1); len(terms) > longestBigM {
		return least, nil, false
	}
	for i, term := range terms {
		coef := sign * coefs[i]
		switch lo, hi := g.Bounds(term); {
		case max(-lo, hi, coef, -coef, least.by, -least.by) >= huge:
			return least, nil, false
		case lo == 0 && hi == 1:
			least.by += min(coef, 0)
			if l, known := b.literalOf(g.LeConst(term, 0) ^ ir.Bool(coef > 0)); known {
				lifts = append(lifts, lift{l, max(coef, -coef)})
			}
		case coef == 1 && least.before == ir.False:
			least.before = term
		case coef == -1 && least.after == ir.False:
			least.after = term
		default:
			return least, nil, false
		}
	}
	return least, lifts, least.before != least.after
}

func (b *builder) noteBigM(fact ir.Ref) {
	if least, lifts, ok := b.difference(fact, 1-2*int(fact&1)); ok {
		for _, l := range lifts {
			b.noteRise(l.literal, rise{least.before, least.after, least.by + l.by})
		}
	}
}
