package relax

import "github.com/decant/decant/internal/ir"

// Subtour elimination (Dantzig, Fulkerson and Johnson, 1954) and rounded capacity cuts (Laporte and Nobert, 1983):
// so many arcs must leave a set of vertices. The sets are grown from each vertex, by the one most tightly joined to them.

// A Network is a graph in which each vertex but 0 is left once, perhaps by a loop, which skips it.
// Unless it has a depot and no loads, none of them is entered twice.
// If it has a depot, every other cycle passes through that, which is vertex 0. Otherwise vertex 0 is like the others,
// and there is one such cycle at most.
type Network struct {
	Vertices int
	Arcs     []Arc
	HasDepot bool
	Loads    []Load
}

// An Arc is taken where its sum is 1, and otherwise that is 0.
type Arc struct {
	From, To int
	Taken    Sum
}

// An Edge is a column that is 1 where one of two opposite arcs is taken. It is there to be branched on: to rule out
// one arc achieves nothing while the tour can be run backwards.
type Edge struct {
	Column int32
	Taken  Sum // of both arcs
}

// A Load says that no cycle has a positive demand and no negative one, and that the demands on a path without
// a negative one add up to at most Capacity, which is positive. The sum of the demands is within [ir.Limit].
type Load struct {
	Demands  []int
	Capacity int
}

const (
	mostSeeds = 40
	leastLack = 0.01
)

type tourCutter struct {
	*Network
	loops []Sum // by vertex
	next  int   // seed

	edges   [][]edge // by vertex: the arcs in use, both ways
	skipped []float64
	joined  []float64 // by vertex: the flow between it and the set
	inside  []bool
	order   []int
}

type edge struct {
	to   int
	flow float64
}

func newTourCutter(n *Network) *tourCutter {
	t := &tourCutter{
		Network: n, loops: make([]Sum, n.Vertices), edges: make([][]edge, n.Vertices),
		skipped: make([]float64, n.Vertices), joined: make([]float64, n.Vertices), inside: make([]bool, n.Vertices),
	}
	for _, a := range n.Arcs {
		if a.From == a.To {
			t.loops[a.From] = a.Taken
		}
	}
	return t
}

func (r *Relaxation) valueOf(s Sum) float64 {
	value := float64(s.Constant)
	for _, t := range s.Terms {
		value += mul(float64(t.Coef), r.values[t.Column])
	}
	return value
}

func (r *Relaxation) cutNetworks() bool {
	r.candidates = r.candidates[:0]
	for _, t := range r.tours {
		for v := range t.edges {
			t.edges[v], t.skipped[v] = t.edges[v][:0], r.valueOf(t.loops[v])
		}
		for _, a := range t.Arcs {
			if flow := r.valueOf(a.Taken); flow > integrality && a.From != a.To {
				t.edges[a.From], t.edges[a.To] = append(t.edges[a.From], edge{a.To, flow}), append(t.edges[a.To], edge{a.From, flow})
			}
		}
		r.count(3 * len(t.Arcs))
		t.cut(r, Load{})
		for _, load := range t.Loads {
			t.cut(r, load)
		}
	}
	return r.loadCuts(cutsPerRound)
}

// cut offers, for some seeds, the set that lacks most of the flow that a load asks for, or that a tour does without one.
func (t *tourCutter) cut(r *Relaxation, load Load) {
	done, seeds := make([]bool, t.Vertices), 0
	for range t.Vertices {
		t.next = (t.next + 1) % t.Vertices
		if done[t.next] || !t.admits(load, t.next) {
			continue
		}
		if set := t.grow(r, load, t.next); set != nil {
			for _, v := range set {
				done[v] = true
			}
			r.offer(t.inequality(load, set), len(r.tops))
			r.count(2 * len(t.Arcs))
		}
		if seeds++; seeds == mostSeeds {
			return
		}
	}
}

func (t *tourCutter) admits(load Load, v int) bool {
	return v > 0 && t.skipped[v] < 1-integrality && (load.Demands == nil || load.Demands[v] >= 0)
}

// demand returns what a vertex is sure to add to a load.
func (t *tourCutter) demand(load Load, v int) int {
	if load.Demands == nil || t.loops[v].Terms != nil || t.loops[v].Constant != 0 {
		return 0
	}
	return load.Demands[v]
}

func (t *tourCutter) grow(r *Relaxation, load Load, seed int) (set []int) {
	clear(t.joined)
	clear(t.inside)
	t.order = t.order[:0]
	var frontier []int
	leaving, visited, demand, most, steps := 0.0, 0.0, 0, leastLack, t.Vertices
	for v := seed; ; {
		t.inside[v], t.order = true, append(t.order, v)
		leaving += 1 - t.skipped[v] - t.joined[v]
		visited, demand = max(visited, 1-t.skipped[v]), demand+t.demand(load, v)
		needed := visited
		if load.Demands != nil {
			needed = float64(ir.CeilDiv(demand, load.Capacity))
		} else if !t.HasDepot && t.skipped[0] > 0 && needed-leaving > most {
			needed -= t.skipped[t.surest(false)]
			steps += t.Vertices
		}
		if needed-leaving > most {
			set, most = t.order, needed-leaving+integrality
		}
		for _, e := range t.edges[v] {
			if t.joined[e.to] == 0 && !t.inside[e.to] && t.admits(load, e.to) {
				frontier = append(frontier, e.to)
			}
			t.joined[e.to] += e.flow
		}
		if steps += 10 + 2*len(t.edges[v]) + len(frontier); len(frontier) == 0 {
			r.count(steps)
			return set
		}
		best := 0
		for i, u := range frontier {
			if t.joined[u]+t.skipped[u] > t.joined[frontier[best]]+t.skipped[frontier[best]] {
				best = i
			}
		}
		v, frontier[best] = frontier[best], frontier[len(frontier)-1]
		frontier = frontier[:len(frontier)-1]
	}
}

// surest returns the vertex that is skipped least, inside the set or outside it.
func (t *tourCutter) surest(inside bool) int {
	best := -1
	for v, skipped := range t.skipped {
		if t.inside[v] == inside && (best < 0 || skipped < t.skipped[best]) {
			best = v
		}
	}
	return best
}

// inequality returns what must leave a set, less what does.
func (t *tourCutter) inequality(load Load, set []int) (s Sum) {
	clear(t.inside)
	demand := 0
	for _, v := range set {
		t.inside[v], demand = true, demand+t.demand(load, v)
	}
	if load.Demands != nil {
		s.Constant = ir.CeilDiv(demand, load.Capacity)
	} else {
		s.Constant = 1
		if s.AddSum(-1, t.loops[t.surest(true)]); !t.HasDepot {
			s.AddSum(-1, t.loops[t.surest(false)])
		}
	}
	// What leaves is the size of the set less the arcs within it, which are fewer in a small one.
	small := 2*len(set) <= t.Vertices
	if small {
		s.Constant -= len(set)
	}
	for _, a := range t.Arcs {
		switch {
		case !t.inside[a.From]:
		case small && t.inside[a.To]:
			s.AddSum(1, a.Taken)
		case !small && !t.inside[a.To]:
			s.AddSum(-1, a.Taken)
		}
	}
	return s
}
