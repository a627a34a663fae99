package decompose

import "github.com/decant/decant/internal/ir"

// ByRanks is what Implying makes of a circuit, a subcircuit or routes that are too dense for vertex elimination.
func ByRanks(graph *ir.Graph, r ir.Ref, poll func()) ir.Ref {
	g := builder{graph, poll}
	switch next := g.Args(r); g.Op(r) {
	case ir.OpCircuit:
		return g.And(permutation(g, next), noSubtour(g, next, forbidByRanks))
	case ir.OpSubcircuit:
		return g.And(permutation(g, next), noSecondCycle(g, next, forbidByRanks))
	}
	return routes(g, g.Network(r), forbidByRanks)
}
