package linearize

import (
	"slices"

	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
)

// Finding capacity cuts where a model sums the demands of each vehicle. It may label each vertex with its vehicle,
// or give each vehicle a tour of its own.

// A tour is the graph of a global constraint.
type tour struct {
	vertices int
	arcs     []ir.Arc
	hasDepot bool
}

const mostVehicles = 64

// loops returns where each vertex is skipped.
func (t tour) loops() []ir.Ref {
	loops := make([]ir.Ref, t.vertices)
	for _, a := range t.arcs {
		if a.From == a.To {
			loops[a.From] = a.Taken
		}
	}
	return loops
}

// equated returns the pairs of variables that are equal where an arc is taken, each in both orders.
func (b *builder) equated(a ir.Arc) (pairs []rise) {
	if l, ok := b.literalOf(a.Taken); ok && a.From != a.To {
		for _, r := range b.rises[l] {
			if b.poll(); r.by == 0 && b.g.Op(r.before) == ir.OpVar && b.g.Op(r.after) == ir.OpVar && slices.Contains(b.rises[l], r.reversed()) {
				pairs = append(pairs, r)
			}
		}
	}
	return pairs
}

// labels returns a variable for each vertex, or [ir.False], such that each arc between two of them makes them equal.
func (b *builder) labels(t tour) []ir.Ref {
	type vote struct {
		vertex int
		label  ir.Ref
	}
	labels, votes := make([]ir.Ref, t.vertices), map[vote]int{}
	for _, a := range t.arcs {
		for _, r := range b.equated(a) {
			for _, v := range [...]int{a.From, a.To} {
				if votes[vote{v, r.before}]++; votes[vote{v, r.before}] > votes[vote{v, labels[v]}] {
					labels[v] = r.before
				}
			}
		}
	}
	for v, label := range labels {
		if b.poll(); v == 0 && t.hasDepot || votes[vote{v, label}] < 2 || b.g.Domain(label).Size() > mostVehicles {
			labels[v] = ir.False
		}
	}
	for _, a := range t.arcs {
		if from, to := labels[a.From], labels[a.To]; a.From != a.To && from != ir.False && !slices.Contains(b.equated(a), rise{from, to, 0}) {
			labels[a.To] = ir.False
		}
	}
	return labels
}

// loadByLabels returns the load that follows if the vertices with each label have a limit, since a path has one label.
func (b *builder) loadByLabels(t tour) []relax.Load {
	labels, loops := b.labels(t), t.loops()
	members, anchored := map[int][]member{}, t.hasDepot
	var values []int
	for v, label := range labels {
		if label == ir.False {
			anchored = anchored || loops[v] == ir.False // so no cycle has labels alone
			continue
		}
		for value := range b.g.Domain(label).Values() {
			l, ok := b.literalOf(b.g.EqConst(label, value))
			if !ok {
				return nil
			}
			if members[value] == nil {
				values = append(values, value)
			}
			members[value] = append(members[value], member{v, l})
		}
	}
	if !anchored {
		return nil
	}
	fleet := make([][]member, len(values))
	for i, value := range values {
		fleet[i] = members[value]
	}
	return b.loadOfFleet(t.vertices, fleet)
}

// A member is a vertex, and the literal by which a vehicle serves it.
type member struct {
	vertex int
	served literal
}

// loadOfFleet returns a load that no vehicle passes, if it takes more than one. Only members have a demand.
func (b *builder) loadOfFleet(vertices int, fleet [][]member) []relax.Load {
	load := relax.Load{Demands: slices.Repeat([]int{-1}, vertices)}
	for _, members := range fleet {
		literals := make([]literal, len(members))
		for i, m := range members {
			literals[i] = m.served
		}
		if len(slices.Compact(slices.Sorted(slices.Values(literals)))) < len(literals) {
			return nil
		}
		weights, most := b.tightest(literals)
		load.Capacity = max(load.Capacity, most)
		for i, m := range members {
			if demand := &load.Demands[m.vertex]; *demand < 0 || weights[i] < *demand {
				*demand = weights[i]
			}
		}
	}
	if vertices > mostLevels || total(load.Demands) <= float64(load.Capacity) {
		return nil
	}
	return []relax.Load{load}
}

// joinTours adds one network for all the tours, if they share out the vertices, and none that serves any skips vertex 0.
// Its cuts count the arcs of all, so they hold however a fractional solution mixes the vehicles.
func (b *builder) joinTours() {
	if len(b.tours) < 2 || len(b.tours) > mostVehicles {
		return
	}
	n := relax.Network{Vertices: b.tours[0].vertices, HasDepot: true}
	fleet, servers := make([][]member, len(b.tours)), make([][]literal, n.Vertices)
	for i, t := range b.tours {
		if t.vertices != n.Vertices {
			return
		}
		loops := t.loops()
		idle, optional := b.literalOf(loops[0])
		for v := 1; v < n.Vertices; v++ {
			served, ok := b.literalOf(loops[v].Not())
			switch {
			case loops[v] == ir.True:
				continue
			case !ok, loops[0] != ir.False && (!optional || !b.exclude(served, idle)):
				return
			}
			fleet[i], servers[v] = append(fleet[i], member{v, served}), append(servers[v], served)
		}
		n.Arcs = append(n.Arcs, b.Networks[i].Arcs...)
	}
	for _, literals := range servers[1:] {
		one := b.exclusive(literals)
		if !one.exact || !slices.Equal(slices.Sorted(slices.Values(literals)), slices.Sorted(slices.Values(one.literals))) {
			return
		}
	}
	n.Arcs = slices.DeleteFunc(n.Arcs, func(a relax.Arc) bool { return a.From == a.To })
	n.Loads = b.loadOfFleet(n.Vertices, fleet)
	b.Networks = append(b.Networks, n)
}

// exclude reports whether a limit keeps two literals from both holding.
func (b *builder) exclude(l, other literal) bool {
	return l != other && slices.ContainsFunc(b.limits[l], func(w weight) bool {
		b.poll()
		return w.most == 1 && slices.Contains(w.literals, other)
	})
}
