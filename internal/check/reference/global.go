package reference

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// The global constraints, each as its definition reads.

func (c *circuit) count(words []word, value int) word {
	matches := make([]word, len(words))
	for i, w := range words {
		matches[i] = boolean(c.equal(w, number(value)))
	}
	return c.sum(matches...)
}

func (c *circuit) accepts(a ir.Automaton, symbols []word) lit {
	at := map[int][]lit{a.Start: {yes}} // the ways of being in each state
	for _, symbol := range symbols {
		next := map[int][]lit{}
		for _, t := range a.Transitions {
			if ways, reached := at[t.From]; reached && c.err == nil {
				at[t.From] = []lit{c.or(ways...)}
				next[t.To] = append(next[t.To], c.and(at[t.From][0], c.equal(symbol, number(t.Symbol))))
			}
		}
		at = next
	}
	return c.some(len(a.Accept), func(i int) lit { return c.or(at[a.Accept[i]]...) })
}

func (c *circuit) fits(starts, durations, demands []word, capacity word) lit {
	amounts := slices.Concat(durations, demands, []word{capacity})
	return c.and(c.all(len(amounts), func(i int) lit { return -amounts[i].sign() }), c.all(len(starts), func(j int) lit {
		loads := make([]word, len(starts))
		for i, start := range starts {
			running := c.and(c.atMost(start, starts[j]), -c.atMost(c.sum(start, durations[i]), starts[j]))
			loads[i] = c.pick(running, demands[i], number(0))
		}
		return c.atMost(c.sum(loads...), capacity)
	}))
}

func (c *circuit) isCircuit(next []word) lit {
	at, last := number(0), len(next)-1
	return c.all(len(next), func(step int) lit {
		at = c.element(at, next)
		if step == last {
			return c.equal(at, number(0))
		}
		return c.within(at, 1, last)
	})
}

func (c *circuit) precedes(a, b []word, strict bool) lit {
	result := constant(len(a) < len(b) || len(a) == len(b) && !strict)
	for i := min(len(a), len(b)) - 1; i >= 0; i-- {
		result = c.choose(c.equal(a[i], b[i]), result, c.atMost(a[i], b[i]))
	}
	return result
}

// isSubcircuit follows next from the last vertex that it moves, which must lead to all that it moves, and back.
func (c *circuit) isSubcircuit(next []word) lit {
	at := number(0)
	for v := range next {
		at = c.pick(c.equal(next[v], number(v)), at, number(v))
	}
	var reached []word
	for i := 0; i < len(next) && c.err == nil; i++ {
		at = c.element(at, next)
		reached = append(reached, at)
	}
	return c.all(len(next), func(v int) lit {
		visited := c.some(len(reached), func(i int) lit { return c.equal(reached[i], number(v)) })
		return c.and(c.within(next[v], 0, len(next)-1), c.or(visited, c.equal(next[v], number(v))))
	})
}

// isRouted has each vertex entered and left once, and walks from each to the depot. A skipped vertex carries nothing.
func (c *circuit) isRouted(n ir.Network, taken []word) lit {
	vertices := len(n.Demands)
	in, out := make([][]word, vertices), make([][]word, vertices)
	next, demands, legal := make([]word, vertices), make([]word, vertices), yes
	for v, demand := range n.Demands {
		next[v], demands[v] = number(0), number(demand)
	}
	for i, a := range n.Arcs {
		in[a.To], out[a.From] = append(in[a.To], taken[i]), append(out[a.From], taken[i])
		switch {
		case a.From == 0 && a.To == 0:
			legal = -taken[i][0]
		case a.From == a.To:
			demands[a.From] = c.pick(taken[i][0], number(0), demands[a.From])
		case a.From != 0:
			next[a.From] = c.pick(taken[i][0], number(a.To), next[a.From])
		}
	}
	return c.and(legal, c.all(vertices-1, func(i int) lit {
		at, carried := number(i+1), []word(nil)
		for step := 1; step < vertices && c.err == nil; step++ {
			at, carried = c.element(at, next), append(carried, c.element(at, demands))
		}
		once := c.and(c.equal(c.count(in[i+1], 1), number(1)), c.equal(c.count(out[i+1], 1), number(1)))
		return c.and(once, c.and(c.equal(at, number(0)), c.atMost(c.sum(carried...), number(n.Capacity))))
	}))
}

func (c *circuit) isPacked(bins []word, sizes []int, limits []word, exact bool) lit {
	placed := c.all(len(bins), func(i int) lit { return c.within(bins[i], 0, len(limits)-1) })
	return c.and(placed, c.all(len(limits), func(b int) lit {
		parts := make([]word, len(bins))
		for i, bin := range bins {
			parts[i] = c.pick(c.equal(bin, number(b)), number(sizes[i]), number(0))
		}
		if exact {
			return c.equal(c.sum(parts...), limits[b])
		}
		return c.atMost(c.sum(parts...), limits[b])
	}))
}

func (c *circuit) areApart(xs, ys, widths, heights []word) lit {
	apart := func(starts, lengths []word, i, j int) lit {
		return c.or(c.equal(lengths[i], number(0)), c.equal(lengths[j], number(0)),
			c.atMost(c.sum(starts[i], lengths[i]), starts[j]), c.atMost(c.sum(starts[j], lengths[j]), starts[i]))
	}
	return c.all(len(xs), func(i int) lit {
		alone := c.all(i, func(j int) lit { return c.or(apart(xs, widths, i, j), apart(ys, heights, i, j)) })
		return c.and(alone, -c.or(widths[i].sign(), heights[i].sign()))
	})
}
