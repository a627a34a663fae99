// Package decompose rewrites global constraints as formulas over the core operators.
//
// The formulas are shaped for a clause encoder: disjunctions of comparisons with constants where the domains
// are narrow, and comparisons between operands where a literal for each value would be too many.
package decompose

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Exact returns a formula with no global constraint at its top that is equivalent to the global constraint r,
// or to its negation if r is negated. It adds no variables.
//
// Unless poll is nil, it is called between small pieces of the work, and may panic to end it.
func Exact(graph *ir.Graph, r ir.Ref, poll func()) ir.Ref {
	if r.Negated() {
		return Exact(graph, r.Not(), poll).Not()
	}
	g := builder{graph, poll}
	switch args := g.Args(r); g.Op(r) {
	case ir.OpAllDifferent:
		return allDifferent(g, args, nil)
	case ir.OpAllDifferentExcept:
		return allDifferent(g, args, g.Set(r))
	case ir.OpTable:
		return table(g, args, g.Rows(r), mdd.exact)
	case ir.OpRegular:
		return unroll(g, args, g.Automaton(r)).exact(g, args)
	case ir.OpCumulative, ir.OpNoOverlap:
		return schedule(g, r, eitherOrder)
	case ir.OpCircuit:
		return g.And(permutation(g, args), singleCycle(g, args))
	case ir.OpInverse:
		forward, backward := g.Halves(r)
		return inverse(g, forward, backward)
	case ir.OpLex:
		a, b := g.Halves(r)
		return lex(g, a, b, g.Data(r)[0] != 0)
	case ir.OpCardinality:
		xs, counts := g.Halves(r)
		return cardinality(g, xs, g.Data(r), counts)
	case ir.OpSubcircuit:
		return g.And(permutation(g, args), atMostOneCycle(g, args))
	case ir.OpRoutes:
		return routesByWalking(g, g.Network(r))
	case ir.OpBinPacking:
		return binPacking(g, g.Packing(r))
	case ir.OpNoOverlap2D:
		return rectanglesApart(g, r)
	}
	panic("decompose: not a global constraint")
}

// Implying returns a formula that implies r, and that some values of the variables it adds to graph make true
// wherever r holds. It propagates better than [Exact], but may stand for r only where r occurs positively.
// It may hold global constraints of simpler kinds.
func Implying(graph *ir.Graph, r ir.Ref, poll func()) ir.Ref {
	if r.Negated() {
		return Exact(graph, r, poll)
	}
	g := builder{graph, poll}
	switch args := g.Args(r); g.Op(r) {
	case ir.OpTable:
		return table(g, args, g.Rows(r), mdd.implying)
	case ir.OpRegular:
		return unroll(g, args, g.Automaton(r)).implying(g, args)
	case ir.OpCumulative, ir.OpNoOverlap:
		return schedule(g, r, chosenOrder)
	case ir.OpCircuit:
		return g.And(permutation(g, args), noSubtour(g, args, forbidCycles))
	case ir.OpSubcircuit:
		return g.And(permutation(g, args), noSecondCycle(g, args, forbidCycles))
	case ir.OpRoutes:
		return routes(g, g.Network(r), forbidCycles)
	case ir.OpNoOverlap2D:
		return g.And(rectanglesApart(g, r), Projections(graph, r, maxProjected))
	}
	return Exact(graph, r, poll)
}

// A builder is a graph that polls in the operations which every long loop here uses.
type builder struct {
	*ir.Graph
	hook func()
}

func (g builder) poll() {
	if g.hook != nil {
		g.hook()
	}
}

func (g builder) Or(args ...ir.Ref) ir.Ref {
	g.poll()
	return g.Graph.Or(args...)
}

func (g builder) Le(a, b ir.Ref) ir.Ref {
	g.poll()
	return g.Graph.Le(a, b)
}

func (g builder) EqConst(a ir.Ref, k int) ir.Ref {
	g.poll()
	return g.Graph.EqConst(a, k)
}

// A conjunction gathers the parts of a formula.
type conjunction struct {
	g     builder
	parts []ir.Ref
}

// add requires one of disjuncts to hold.
func (c *conjunction) add(disjuncts ...ir.Ref) { c.parts = append(c.parts, c.g.Or(disjuncts...)) }

func (c *conjunction) formula() ir.Ref { return c.g.And(c.parts...) }

// domain returns a set that holds every value of x. Unlike the graph, it sees the holes of a shifted variable.
func domain(g builder, x ir.Ref) ir.Domain {
	if g.Op(x) != ir.OpLinear || len(g.Args(x)) != 1 || g.Data(x)[0] != 1 {
		return g.Domain(x)
	}
	shifted := slices.Clone(g.Domain(g.Args(x)[0]))
	for i := range shifted {
		shifted[i].Lo += g.K(x)
		shifted[i].Hi += g.K(x)
	}
	return shifted
}

// oneOf returns whether x is one of values, as a disjunction of equalities.
func oneOf(g builder, x ir.Ref, values []int) ir.Ref {
	if g.In(x, ir.DomainOf(values...)) == ir.True {
		return ir.True
	}
	cases := make([]ir.Ref, len(values))
	for i, value := range values {
		cases[i] = g.EqConst(x, value)
	}
	return g.Or(cases...)
}
