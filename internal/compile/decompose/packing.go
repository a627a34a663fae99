package decompose

import "github.com/decant/decant/internal/ir"

// Bin packing as a sum for each bin, and rectangles as a disjunction of four precedences for each two.

func binPacking(g builder, p ir.Packing) ir.Ref {
	c, indexes := conjunction{g: g}, ir.Range(0, len(p.Limits)-1)
	items, sizes := make([][]ir.Ref, len(p.Limits)), make([][]int, len(p.Limits))
	for i, x := range p.Bins {
		c.add(g.In(x, indexes))
		for bin := range domain(g, x).Intersect(indexes).Values() {
			items[bin], sizes[bin] = append(items[bin], g.EqConst(x, bin)), append(sizes[bin], p.Sizes[i])
		}
	}
	// The total is implied, but resolution alone would need a pigeonhole proof to find it.
	total, room, reach := p.Total(), 0, 0
	for _, limit := range p.Limits {
		lo, hi := g.Bounds(limit)
		room, reach = min(room+max(hi, 0), 2*ir.Limit), min(reach+max(hi, -lo), ir.Limit)
	}
	switch {
	case reach == ir.Limit: // the sum could overflow
	case p.Exact:
		c.add(g.EqConst(g.Sum(p.Limits...), total))
	default:
		c.add(g.GeConst(g.Sum(p.Limits...), total))
	}
	for bin, limit := range p.Limits {
		load := g.Linear(sizes[bin], items[bin], 0)
		if p.Exact {
			c.add(g.Eq(load, limit))
			continue
		}
		c.add(g.Le(load, limit))
		_, hi := g.Bounds(limit)
		c.add(g.GeConst(load, total-(room-max(hi, 0)))) // what the other bins cannot hold
	}
	return c.formula()
}

// A side is the extent of a rectangle along one axis.
type side struct {
	start, end ir.Ref
	empty      ir.Ref
}

// sides requires that no length is negative.
func sides(c *conjunction, starts, lengths []ir.Ref) []side {
	g, all := c.g, make([]side, len(starts))
	for i, start := range starts {
		present, length := g.Optional(lengths[i])
		c.add(present.Not(), g.GeConst(length, 0))
		all[i] = side{start, g.Sum(start, length), g.Or(present.Not(), g.LeConst(length, 0))}
	}
	return all
}

func rectanglesApart(g builder, r ir.Ref) ir.Ref {
	c := conjunction{g: g}
	xs, ys, widths, heights := g.Rectangles(r)
	across, up := sides(&c, xs, widths), sides(&c, ys, heights)
	for i := range xs {
		for j := range i {
			c.add(across[i].empty, across[j].empty, up[i].empty, up[j].empty,
				g.Le(across[i].end, across[j].start), g.Le(across[j].end, across[i].start),
				g.Le(up[i].end, up[j].start), g.Le(up[j].end, up[i].start))
		}
	}
	return c.formula()
}

// maxProjected bounds the pairs of a rectangle and a coordinate, past which a projection costs more than it prunes.
const maxProjected = 20_000

// Projections returns what the rectangles of r imply: along each axis they are tasks,
// which share the extent of the other axis as a resource (Aggoun and Beldiceanu, 1993).
// It returns True if there are more pairs of a rectangle and a coordinate than most.
func Projections(g *ir.Graph, r ir.Ref, most int) ir.Ref {
	xs, ys, widths, heights := g.Rectangles(r)
	extent := func(starts, lengths []ir.Ref) int {
		first, last := ir.Limit, -ir.Limit
		for i, start := range starts {
			lo, hi := g.Bounds(start)
			_, longest := g.Bounds(lengths[i])
			first, last = min(first, lo), max(last, hi+longest)
		}
		return max(last-first, 0)
	}
	width, height := extent(xs, widths), extent(ys, heights)
	if len(xs) < 3 || ir.MulSaturating(len(xs), max(width, height)) > most {
		return ir.True
	}
	return g.And(g.Cumulative(xs, widths, heights, g.Const(height)), g.Cumulative(ys, heights, widths, g.Const(width)))
}
