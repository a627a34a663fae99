// Package linearize states what is linear about a model, as a program for package relax.
//
// A column stands for a node less its least value. Every row holds in every solution, with each column at the value of
// its node. What has no good linear form is left out, which only weakens the bound.
package linearize

import (
	"slices"

	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
)

// Program returns the relaxation of facts, and the node of each column, or [ir.False] for one that picks a row of a table.
// It leaves out what would take the program past a size. It adds nodes to g, but no variables.
// It calls poll between small pieces of the work, which may panic to end it.
func Program(g *ir.Graph, facts []ir.Ref, cost ir.Ref, size int, poll func()) (*relax.Program, []ir.Ref) {
	b := &builder{
		g: g, poll: poll, size: size, facts: facts,
		columns: map[ir.Ref]int32{}, defined: map[ir.Ref]bool{}, tested: map[ir.Ref]*tests{}, same: partition{},
	}
	b.findEquivalences()
	b.add(&b.Cost, 1, cost, above)
	for _, fact := range facts {
		if b.drain(); b.Size() > size {
			break
		}
		b.require(relax.Sum{}, fact)
	}
	b.drain()
	// An integer's tests are tied to it last, once all are known. The later node may still add tests of the earlier.
	for len(b.untied) > 0 {
		slices.Sort(b.untied)
		untied := b.untied
		b.untied = nil
		for _, x := range slices.Backward(untied) {
			b.tie(x)
			b.drain()
		}
	}
	b.findNetworks()
	b.addEdges()
	return &b.Program, b.nodes
}

type builder struct {
	relax.Program
	g     *ir.Graph
	facts []ir.Ref
	poll  func()
	size  int

	nodes   []ir.Ref // by column
	columns map[ir.Ref]int32
	defined map[ir.Ref]bool // the integers, and the Booleans whose columns imply them, or soon will
	pending []ir.Ref
	tested  map[ir.Ref]*tests
	untied  []ir.Ref

	same  partition // the nodes that share a column
	tours []tour    // those of the first networks

	implications
	limits [][]weight // by literal
}

// A side says which way a sum must not be able to stray from the value of its nodes.
type side uint8

const (
	above  side = 1 // it is at least that
	below  side = 2
	either      = above | below
)

func (s side) times(coef int) side {
	if coef < 0 && s != either {
		return either - s
	}
	return s
}

func (b *builder) sum(r ir.Ref) (s relax.Sum) {
	b.add(&s, 1, r, either)
	return s
}

// add adds coef·r to s.
func (b *builder) add(s *relax.Sum, coef int, r ir.Ref, need side) {
	if b.g.Op(r) != ir.OpLinear {
		b.addNode(s, coef, r, need)
		return
	}
	s.AddConstant(coef, b.g.K(r))
	for i, arg := range b.g.Args(r) {
		b.addNode(s, s.Times(coef, b.g.Data(r)[i]), arg, need)
	}
}

// addNode is add, but gives a sum a column of its own, since it may be shared.
func (b *builder) addNode(s *relax.Sum, coef int, r ir.Ref, need side) {
	b.poll()
	g := b.g
	lo, hi := g.Bounds(r)
	switch {
	case lo == hi:
		s.AddConstant(coef, lo)
	case r.Negated():
		s.AddConstant(coef, 1)
		b.addNode(s, -coef, r.Not(), need)
	case b.testsPair(r):
		node, negated := b.nodeOf(r)
		if negated {
			s.AddConstant(coef, 1)
			coef = -coef
		}
		s.Add(coef, b.column(node))
	case g.IsBool(r):
		s.Add(coef, b.column(r))
		if need = need.times(coef); need&above != 0 {
			b.define(r.Not())
		}
		if need&below != 0 {
			b.define(r)
		}
	case b.isPair(r):
		s.AddConstant(coef, lo)
		s.Add(s.Times(coef, hi-lo), b.column(b.greater(r)))
	case b.isLookup(r):
		s.AddConstant(coef, lo)
		conditions, items := decompose.Cases(b.g, r, b.poll)
		for i, item := range items {
			if value, _ := g.Fixed(item); value != lo {
				b.addNode(s, s.Times(coef, value-lo), conditions[i], need)
			}
		}
	default:
		s.AddConstant(coef, lo)
		s.Add(coef, b.column(r))
		b.define(r)
	}
}

func (b *builder) column(r ir.Ref) int32 {
	r = b.same.find(r)
	j, known := b.columns[r]
	if !known {
		lo, hi := b.g.Bounds(r)
		j = b.AddColumn(hi - lo)
		b.columns[r], b.nodes = j, append(b.nodes, r)
	}
	return j
}

// isPair reports whether r is a variable with two values.
func (b *builder) isPair(r ir.Ref) bool { return b.g.Op(r) == ir.OpVar && b.g.Domain(r).Size() == 2 }

func (b *builder) testsPair(r ir.Ref) bool { return b.isTest(r) && b.isPair(b.g.Args(r)[0]) }

// greater returns the node whose column is 1 where a variable has the greater of its two values.
func (b *builder) greater(x ir.Ref) ir.Ref {
	lo, hi := b.g.Bounds(x)
	if hi-lo == 1 {
		return x
	}
	return b.g.LeConst(x, lo).Not()
}

// nodeOf returns the node whose column is 1 where a Boolean holds, or where it does not.
func (b *builder) nodeOf(r ir.Ref) (node ir.Ref, negated bool) {
	if !b.testsPair(r) {
		return r.Node(), r.Negated()
	}
	x := b.g.Args(r)[0]
	least, _ := b.g.Bounds(x)
	return b.greater(x), r.Negated() != (b.g.Op(r) == ir.OpLe || b.g.K(r) == least)
}

// findEquivalences gives one column to variables and tests that the facts make equivalent.
func (b *builder) findEquivalences() {
	g := b.g
	equate := func(p, q ir.Ref) {
		b.poll()
		for _, r := range [...]ir.Ref{p, q} {
			if b.isTest(r) {
				r = g.Args(r)[0]
			}
			if lo, hi := g.Bounds(r); lo == hi || g.Op(r) != ir.OpVar {
				return
			}
		}
		p, negated := b.nodeOf(p)
		if q, alike := b.nodeOf(q); alike == negated {
			b.same.join(p, q)
		}
	}
	for _, fact := range b.facts {
		switch args := g.Args(fact); {
		case g.Op(fact) == ir.OpIff:
			equate(args[0], args[1]^fact&1)
		case g.Op(fact) == ir.OpInverse && !fact.Negated() && len(args)*len(args) < b.size:
			forward, backward := g.Halves(fact)
			for i, x := range forward {
				for j := range g.Domain(x).Intersect(ir.Range(0, len(backward)-1)).Values() {
					equate(g.EqConst(x, j), g.EqConst(backward[j], i))
				}
			}
		}
	}
}

func (b *builder) define(r ir.Ref) {
	if b.isTest(r) {
		r = r.Node()
	}
	if b.g.Op(r) != ir.OpVar && !b.defined[r] {
		b.defined[r], b.pending = true, append(b.pending, r)
	}
}

func (b *builder) drain() {
	for len(b.pending) > 0 {
		r := b.pending[len(b.pending)-1]
		b.pending = b.pending[:len(b.pending)-1]
		switch {
		case b.Size() > b.size:
		case b.isTest(r):
			b.noteTest(r)
		case b.g.IsBool(r):
			unless := relax.Sum{Constant: int(1 - r&1)}
			unless.Add(2*int(r&1)-1, b.column(r.Node()))
			b.require(unless, r)
		default:
			b.defineInteger(r)
		}
	}
}

// require adds rows that say that r holds, unless a sum that is never negative is positive.
func (b *builder) require(unless relax.Sum, r ir.Ref) {
	b.poll()
	g, always := b.g, unless.Terms == nil
	switch op, args := g.Op(r), g.Args(r); {
	case r == ir.True:
	case op == ir.OpAnd && r.Negated():
		disjuncts := make([]ir.Ref, len(args))
		for i, arg := range args {
			disjuncts[i] = arg.Not()
		}
		b.requireAny(unless, disjuncts...)
	case op == ir.OpAnd:
		for _, arg := range args {
			if always {
				b.require(unless, arg)
			} else {
				b.requireAny(unless, arg)
			}
		}
	case op == ir.OpIff && always:
		s := b.sum(args[0])
		b.add(&s, -1, args[1]^r&1, either)
		b.Zero(s)
	case op == ir.OpIff:
		b.requireAny(unless, args[0].Not(), args[1]^r&1)
		b.requireAny(unless, args[0], args[1].Not()^r&1)
	case op == ir.OpLe && (always || !b.isTest(r)):
		s, sign := relax.Sum{Constant: -g.K(r)}, 1
		if r.Negated() {
			s.Constant, sign = g.K(r)+1, -1
		}
		b.add(&s, sign, args[0], above)
		b.atMostZeroUnless(unless, s)
	case op == ir.OpEq && !b.isTest(r):
		if !r.Negated() {
			s := b.sum(args[0])
			s.AddConstant(-1, g.K(r))
			b.zeroUnless(unless, s)
		}
	case op == ir.OpIn:
		b.requireIn(unless, r)
	case op.IsGlobal():
		if always && !r.Negated() {
			b.requireGlobal(r)
		}
	default:
		b.requireAny(unless, r)
	}
}

// requireAny is require for a disjunction. One comparison of a sum needs no column. A choice between
// several would give a row too weak to be worth its columns, unless they are about Booleans.
func (b *builder) requireAny(unless relax.Sum, disjuncts ...ir.Ref) {
	var s relax.Sum
	s.AddSum(1, unless)
	inline, wide := -1, 0
	for i, r := range disjuncts {
		if op := b.g.Op(r); (op == ir.OpLe || op == ir.OpEq) && !b.isTest(r) {
			if _, known := b.columns[r.Node()]; !known {
				inline = i
			}
			if terms := b.g.Args(b.g.Args(r)[0]); len(terms) == 2 && b.g.Domain(terms[0]).Size() > 2 && b.g.Domain(terms[1]).Size() > 2 {
				wide++
			}
		}
	}
	if wide > 1 {
		return
	}
	for i, r := range disjuncts {
		if i != inline {
			b.addNode(&s, 1, r, below)
		}
	}
	if inline < 0 {
		b.atMostZeroUnless(s, relax.Sum{Constant: 1})
	} else if s.Terms != nil || s.Constant == 0 {
		b.require(s, disjuncts[inline])
	}
}

// atMostZeroUnless requires s ≤ 0 unless a sum that is never negative is positive, by a big M.
func (b *builder) atMostZeroUnless(unless, s relax.Sum) {
	if _, most, ok := b.Bounds(s); ok && most > 0 {
		s.AddSum(-most, unless)
		b.AtMostZero(s)
	}
}

func (b *builder) zeroUnless(unless, s relax.Sum) {
	if unless.Terms == nil && unless.Constant == 0 {
		b.Zero(s)
		return
	}
	var negated relax.Sum
	negated.AddSum(-1, s)
	b.atMostZeroUnless(unless, s)
	b.atMostZeroUnless(unless, negated)
}

func (b *builder) requireIn(unless relax.Sum, r ir.Ref) {
	x, set := b.g.Args(r)[0], b.g.Set(r)
	if b.g.Domain(x).Size() > mostValues {
		return
	}
	var cases []ir.Ref
	for value := range b.g.Domain(x).Values() {
		if set.Contains(value) != r.Negated() {
			cases = append(cases, b.g.EqConst(x, value))
		}
	}
	b.requireAny(unless, cases...)
}
