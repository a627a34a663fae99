package decompose

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Routes through a depot as degree constraints, no cycle that avoids the depot, and a load that grows along each
// route (Miller, Tucker and Zemlin, 1960).

// degrees has each vertex but the depot entered once and left once. It returns where each vertex is skipped.
func degrees(c *conjunction, n ir.Network) (skipped []ir.Ref) {
	g, vertices := c.g, len(n.Demands)
	in, out := make([][]ir.Ref, vertices), make([][]ir.Ref, vertices)
	skipped = make([]ir.Ref, vertices)
	for _, a := range n.Arcs {
		in[a.To], out[a.From] = append(in[a.To], a.Taken), append(out[a.From], a.Taken)
		if a.From == a.To {
			skipped[a.From] = a.Taken
		}
	}
	c.add(skipped[0].Not())
	for v := 1; v < vertices; v++ {
		for _, taken := range [][]ir.Ref{in[v], out[v]} {
			c.add(g.LeConst(g.Sum(taken...), 1))
			c.add(taken...)
		}
	}
	return skipped
}

// countRoutes states what follows from counting, as resolution would need a pigeonhole proof to find it.
// It also skips each vertex that no route can take.
func countRoutes(c *conjunction, n ir.Network, skipped []ir.Ref) {
	g := c.g
	var leaving, returning []ir.Ref
	for _, a := range n.Arcs {
		switch {
		case a.From == a.To || a.Taken == ir.False:
		case a.To == 0:
			returning = append(returning, a.Taken)
		case a.From == 0:
			leaving = append(leaving, a.Taken)
		}
	}
	c.add(g.Eq(g.Sum(leaving...), g.Sum(returning...)))
	certain := 0
	for v, demand := range n.Demands {
		if demand > n.Capacity {
			c.add(skipped[v])
		} else if skipped[v] == ir.False {
			certain += demand
		}
	}
	if certain > 0 {
		c.add(g.GeConst(g.Sum(leaving...), ir.CeilDiv(certain, n.Capacity)))
	}
}

func routes(g builder, n ir.Network, forbid acyclicity) ir.Ref {
	c := conjunction{g: g}
	skipped := degrees(&c, n)
	arcs := slices.DeleteFunc(slices.Clone(n.Arcs), func(a ir.Arc) bool { return a.From == a.To || a.To == 0 || a.Taken == ir.False })
	forbid(&c, onlyRoot(len(n.Demands), 0), arcs)
	countRoutes(&c, n, skipped)
	if n.Capacity >= n.Total() {
		return c.formula()
	}
	loads := make([]ir.Ref, len(n.Demands)) // a load includes the vertex's own demand
	for v := 1; v < len(loads); v++ {
		loads[v] = g.NewInt("", ir.Range(min(n.Demands[v], n.Capacity), n.Capacity))
	}
	for _, a := range arcs {
		if a.From != 0 {
			c.add(a.Taken.Not(), g.Le(g.Scale(1, loads[a.From], n.Demands[a.To]), loads[a.To]))
		}
	}
	return c.formula()
}

// routesByWalking adds no variables. It follows the arcs from each vertex by pointer doubling: after k rounds,
// ahead[v] is 2^k steps on or at the depot, and loads[v] is what was picked up on the way.
func routesByWalking(g builder, n ir.Network) ir.Ref {
	c, vertices := conjunction{g: g}, len(n.Demands)
	skipped := degrees(&c, n)
	ahead, loads := make([]ir.Ref, vertices), make([]ir.Ref, vertices)
	for v, demand := range n.Demands {
		ahead[v], loads[v] = g.Const(0), g.Const(0)
		if n.Capacity < n.Total() {
			loads[v] = g.Scale(demand, skipped[v].Not(), 0)
		}
	}
	for _, a := range n.Arcs {
		if g.poll(); a.From != 0 && a.To != 0 && a.From != a.To {
			ahead[a.From] = g.If(a.Taken, g.Const(a.To), ahead[a.From])
		}
	}
	for steps := 1; steps < vertices-1; steps *= 2 {
		further, more := make([]ir.Ref, vertices), make([]ir.Ref, vertices)
		for v, at := range ahead {
			g.poll()
			further[v] = g.Element(at, ahead)
			more[v] = g.Min(g.Sum(loads[v], g.Element(at, loads)), g.Const(n.Capacity+1))
		}
		ahead, loads = further, more
	}
	for v, at := range ahead {
		c.add(g.EqConst(at, 0))
		c.add(g.LeConst(loads[v], n.Capacity))
	}
	return c.formula()
}
