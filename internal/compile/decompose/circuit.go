package decompose

import (
	"maps"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Circuit, a Hamiltonian cycle, and Subcircuit, as permutations with no subtour. Subtours are forbidden by vertex
// elimination (Rankooh and Rintanen, 2022), or in a dense graph by binary ranks (Zhou, 2020).

// maxFillIn bounds the clauses of vertex elimination, which are cubic in a dense graph.
const maxFillIn = 400_000

// singleCycle returns whether the walk from 0 along the permutation next does not return to 0 before its last step.
func singleCycle(g builder, next []ir.Ref) ir.Ref {
	c, at := conjunction{g: g}, g.Const(0)
	for range len(next) - 1 {
		at = g.Element(at, next)
		c.add(g.EqConst(at, 0).Not())
	}
	return c.formula()
}

// atMostOneCycle returns whether the walk along the permutation next, from a vertex that it moves,
// does not return there before it has made a step for each such vertex.
func atMostOneCycle(g builder, next []ir.Ref) ir.Ref {
	c, start, moved := conjunction{g: g}, g.Const(0), make([]ir.Ref, len(next))
	for v, x := range next {
		moved[v] = g.EqConst(x, v).Not()
		start = g.If(moved[v], g.Const(v), start)
	}
	at, length := start, g.Sum(moved...)
	for step := 1; step < len(next); step++ {
		at = g.Element(at, next)
		c.add(g.LeConst(length, step), g.Eq(at, start).Not())
	}
	return c.formula()
}

// An acyclicity forbids each cycle of the arcs taken. No vertex may be entered twice, and no arc is a loop.
// There is a root for each vertex, which holds only where no arc enters it. Where an arc is taken, some root holds.
type acyclicity func(c *conjunction, roots []ir.Ref, arcs []ir.Arc)

func forbidCycles(c *conjunction, roots []ir.Ref, arcs []ir.Arc) {
	inner := slices.DeleteFunc(slices.Clone(arcs), func(a ir.Arc) bool { return roots[a.From] == ir.True })
	if eliminations, ok := eliminate(c.g, len(roots), inner, maxFillIn); ok {
		forbidByElimination(c, inner, eliminations)
	} else {
		forbidByRanks(c, roots, arcs)
	}
}

// onlyRoot returns the roots of n vertices if v is the one for certain.
func onlyRoot(n, v int) []ir.Ref {
	roots := make([]ir.Ref, n)
	if v < n {
		roots[v] = ir.True
	}
	return roots
}

// noSubtour forbids each cycle of the permutation next that avoids vertex 0.
func noSubtour(g builder, next []ir.Ref, forbid acyclicity) ir.Ref {
	c, roots := conjunction{g: g}, onlyRoot(len(next), 0)
	for v, x := range next {
		if len(next) > 1 {
			c.add(g.EqConst(x, v).Not())
		}
	}
	forbid(&c, roots, arcsAvoiding(g, next, roots))
	return c.formula()
}

// noSecondCycle forbids each cycle of the permutation next that is no loop, and avoids the root:
// a vertex that cannot be skipped or, failing that, the first one that is not.
func noSecondCycle(g builder, next []ir.Ref, forbid acyclicity) ir.Ref {
	c, roots, noneYet := conjunction{g: g}, make([]ir.Ref, len(next)), ir.True
	for v, x := range next {
		skipped := g.EqConst(x, v)
		if skipped == ir.False {
			roots = onlyRoot(len(next), v)
			break
		}
		roots[v], noneYet = g.And(noneYet, skipped.Not()), g.And(noneYet, skipped)
	}
	forbid(&c, roots, arcsAvoiding(g, next, roots))
	return c.formula()
}

// arcsAvoiding returns the arcs that next can take, but for loops. One counts as taken only if it enters no root.
func arcsAvoiding(g builder, next, roots []ir.Ref) []ir.Arc {
	var arcs []ir.Arc
	for from, x := range next {
		for to := range domain(g, x).Intersect(ir.Range(0, len(next)-1)).Values() {
			if from != to && roots[to] != ir.True {
				arcs = append(arcs, ir.Arc{From: from, To: to, Taken: g.And(g.EqConst(x, to), roots[to].Not())})
			}
		}
	}
	return arcs
}

// An elimination removes a vertex, and joins each vertex that leads to it with each that it leads to.
type elimination struct {
	vertex  int
	in, out []int
}

// eliminate removes the vertices one by one, the cheapest first. It fails once the fill-in passes most.
func eliminate(g builder, n int, arcs []ir.Arc, most int) (eliminations []elimination, ok bool) {
	in, out, left := make([]map[int]bool, n), make([]map[int]bool, n), make([]int, n)
	for v := range n {
		in[v], out[v], left[v] = make(map[int]bool), make(map[int]bool), v
	}
	for _, a := range arcs {
		g.poll()
		out[a.From][a.To], in[a.To][a.From] = true, true
	}
	cost := func(v int) int { return len(in[v]) * len(out[v]) }
	for fillIn := 0; len(left) > 0; {
		g.poll()
		v := slices.MinFunc(left, func(a, b int) int { return cost(a) - cost(b) })
		fillIn += cost(v)
		if fillIn > most {
			return nil, false
		}
		left = slices.DeleteFunc(left, func(u int) bool { return u == v })
		b := elimination{v, slices.Sorted(maps.Keys(in[v])), slices.Sorted(maps.Keys(out[v]))}
		for _, to := range b.out {
			delete(in[to], v)
		}
		for _, from := range b.in {
			delete(out[from], v)
			for _, to := range b.out {
				if from != to {
					out[from][to], in[to][from] = true, true
				}
			}
		}
		eliminations = append(eliminations, b)
	}
	return eliminations, true
}

// forbidByElimination relies on each elimination shortening any cycle through its vertex, until it has two arcs.
func forbidByElimination(c *conjunction, arcs []ir.Arc, eliminations []elimination) {
	type arc struct{ from, to int }
	paths := make(map[arc]ir.Ref)
	path := func(from, to int) ir.Ref {
		r, known := paths[arc{from, to}]
		if !known && from != to {
			r = c.g.NewBool("")
			paths[arc{from, to}] = r
		}
		return r // False for a loop
	}
	for _, a := range arcs {
		c.add(a.Taken.Not(), path(a.From, a.To))
	}
	for _, b := range eliminations {
		for _, from := range b.in {
			for _, to := range b.out {
				c.add(path(from, b.vertex).Not(), path(b.vertex, to).Not(), path(from, to))
			}
		}
	}
}

// forbidByRanks numbers the vertices in binary, each one above the vertex before it.
// The numbers wrap around only after more steps than a cycle can have, as it leaves out a root.
func forbidByRanks(c *conjunction, roots []ir.Ref, arcs []ir.Arc) {
	g := c.g
	ranks, successors := make([][]ir.Ref, len(roots)), make([][]ir.Ref, len(roots))
	for v, root := range roots {
		carry := ir.True
		for weight := 1; weight < len(roots); weight *= 2 {
			bit := g.NewBool("")
			ranks[v], successors[v] = append(ranks[v], bit), append(successors[v], g.Iff(bit, carry).Not())
			carry = g.And(bit, carry)
			c.add(root.Not(), bit.Not()) // so that a tour has one numbering, which propagates along it
		}
	}
	for _, a := range arcs {
		unused := a.Taken.Not()
		for i, bit := range ranks[a.To] {
			c.add(unused, bit.Not(), successors[a.From][i])
			c.add(unused, bit, successors[a.From][i].Not())
		}
	}
}
