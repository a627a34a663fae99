package presolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// Propagation creeps round a cycle of precedences a step at a time, and can take a pass for each link of a chain.
// As shortest paths both are quick: Bellman-Ford with subtree disassembly (Tarjan, 1981) finds a negative cycle as it closes.

const (
	// creepWidth is the width of an interval up to which creeping through it is cheap.
	creepWidth = 32
	// pairedTerms is how many of a sum's terms, the widest, are related two by two.
	pairedTerms = 4
)

// A side is a node, or with the low bit set its opposite. Its distance is its upper bound.
type side int32

func sideOf(r ir.Ref, sign int) side { return side(r.Node()) | side(ir.Bool(sign < 0)) }

func (b *Bounds) upper(s side) int {
	if s&1 != 0 {
		return -b.intervals[s>>1].Lo
	}
	return b.intervals[s>>1].Hi
}

// An arc says that to ≤ from + length.
type arc struct {
	from, to side
	length   int
}

// A multiple is coef times a side, for a positive coef.
type multiple struct {
	side
	coef int
}

func (b *Bounds) width(s side) int { return b.upper(s) + b.upper(s^1) }

// arcs returns the precedences between wide nodes that follow from sums, minima and maxima under the current bounds.
func (b *Bounds) arcs(meter *work.Meter) []arc {
	var arcs []arc
	relate := func(x, y side, most int) { // x + y ≤ most
		if min(b.width(x), b.width(y)) > creepWidth && most < b.upper(x)+b.upper(y) {
			arcs = append(arcs, arc{y ^ 1, x, most}, arc{x ^ 1, y, most})
		}
	}
	var terms []multiple
	for id := range b.intervals {
		r := ir.RefOf(id)
		args := b.g.Args(r)
		meter.Tick(work.Node * 2)
		if b.firstParent[id] == b.firstParent[id+1] {
			continue
		}
		switch op := b.g.Op(r); op {
		case ir.OpMin, ir.OpMax:
			sign := 1 - 2*int(ir.Bool(op == ir.OpMin))
			for _, arg := range args {
				meter.Step()
				relate(sideOf(arg, sign), sideOf(r, -sign), 0) // a negated argument is a Boolean, and so not wide
			}
		case ir.OpLinear:
			terms = append(terms[:0], multiple{sideOf(r, -1), 1})
			for i, coef := range b.g.Data(r) {
				meter.Step()
				terms = append(terms, multiple{sideOf(args[i], coef), max(coef, -coef)})
			}
			b.pair(terms, b.g.K(r), relate)
		}
	}
	return arcs
}

// pair relates the terms of k + Σ terms = 0 that have equal coefficients, with the others at their bounds.
func (b *Bounds) pair(terms []multiple, k int, relate func(x, y side, most int)) {
	slack := [2]int{-k, k} // how far the sum may rise from its least value, and fall from its greatest
	for _, t := range terms {
		slack[0] += t.coef * b.upper(t.side^1)
		slack[1] += t.coef * b.upper(t.side)
	}
	terms = slices.DeleteFunc(terms, func(t multiple) bool { return b.width(t.side) <= creepWidth })
	if len(terms) > pairedTerms {
		slices.SortStableFunc(terms, func(s, t multiple) int { return cmp.Compare(b.width(t.side), b.width(s.side)) })
		terms = terms[:pairedTerms]
	}
	for i, s := range terms {
		for _, t := range terms[:i] {
			for flip := side(0); flip < 2 && s.coef == t.coef; flip++ {
				x, y := s.side^flip, t.side^flip
				relate(x, y, ir.FloorDiv(max(slack[flip], -1), s.coef)-b.upper(x^1)-b.upper(y^1))
			}
		}
	}
}

// A tree holds the shortest paths so far in preorder, as a ring through a root.
type tree struct {
	next, previous []side
	depth          []int32 // 0 for the root, and for a side that is not in the tree
}

func (t *tree) attach(s, parent side) {
	t.next[s], t.previous[s], t.depth[s] = t.next[parent], parent, t.depth[parent]+1
	t.previous[t.next[s]], t.next[parent] = s, s
}

// detach removes s and its descendants, whose distances are out of date, and reports whether sought was among them.
func (t *tree) detach(s, sought side) (found bool) {
	depth, before := t.depth[s], t.previous[s]
	if depth == 0 {
		return false
	}
	for first := s; s == first || t.depth[s] > depth; s = t.next[s] {
		found, t.depth[s] = found || s == sought, 0
	}
	t.next[before], t.previous[s] = s, before
	return found
}

// followPrecedences narrows the bounds along all precedences, and fails on a cycle that cannot hold.
func (b *Bounds) followPrecedences(ctx context.Context) (err error) {
	defer budget.Catch(&err)
	meter := work.Of(ctx)
	arcs := b.arcs(meter)
	if len(arcs) == 0 {
		return nil
	}
	const root = side(ir.False) // a constant, which has no arcs
	n := 2 * len(b.intervals)
	t := tree{make([]side, n), make([]side, n), make([]int32, n)}
	// The arcs from a side form a list. Indexes count from 1, so that 0 ends it.
	first, further := make([]int32, n), make([]int32, len(arcs)+1)
	distance, queued := make([]int, n), make([]bool, n)
	var queue []side
	for i, a := range arcs {
		meter.Step()
		further[i+1], first[a.from] = first[a.from], int32(i+1)
		distance[a.from], distance[a.to] = b.upper(a.from), b.upper(a.to)
		if !queued[a.from] {
			queue, queued[a.from] = append(queue, a.from), true
			t.attach(a.from, root)
		}
	}
	for left := workPerEdge * len(arcs); len(queue) > 0 && left > 0; queue = queue[1:] {
		from := queue[0]
		queued[from] = false
		for i := first[from]; i != 0 && t.depth[from] > 0; i = further[i] {
			meter.Step()
			left--
			to, d := arcs[i-1].to, distance[from]+arcs[i-1].length
			if d >= distance[to] {
				continue
			}
			if t.detach(to, from) || d < -b.upper(to^1) {
				b.failed = true
				return nil
			}
			distance[to] = d
			t.attach(to, from)
			if !queued[to] {
				queue, queued[to] = append(queue, to), true
			}
		}
	}
	for _, a := range arcs {
		if meter.Step(); a.to&1 == 0 {
			b.atMost(ir.Ref(a.to), distance[a.to])
		} else {
			b.atLeast(ir.Ref(a.to^1), -distance[a.to])
		}
	}
	return nil
}
