package linearize

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
)

// Finding the paths that a model numbers or loads as it goes (Miller, Tucker and Zemlin, 1960): it has an integer for each
// vertex, its level, which each arc raises. Those rows are weak. But arcs that raise a level make no cycle, which
// gives subtour cuts, and the levels' bounds limit what a path can pick up, which gives capacity cuts.

// A step is an arc between two levels, which raises the second by something positive.
type step struct {
	from, to int
	taken    literal
	by       int
}

// A ladder is a connected set of levels. No two of its steps have the same literal. Vertex 0 stands for all else.
type ladder struct {
	levels []ir.Ref
	steps  []step
	sign   int // -1 once it is reversed, and the levels stand for their negations
}

const (
	fewestLevels = 4
	mostLevels   = 1 << 11
)

func (b *builder) findNetworks() {
	if b.findRises(); b.raising == nil && len(b.tours) < 2 {
		return
	}
	b.findLimits()
	for i, t := range b.tours {
		b.Networks[i].Loads = append(b.Networks[i].Loads, b.loadByLabels(t)...)
	}
	b.joinTours()
	for _, l := range b.ladders() {
		if len(l.levels) > fewestLevels && len(l.levels) <= mostLevels && len(l.steps) >= 2*len(l.levels) {
			b.climb(l)
		}
	}
}

func (b *builder) ladders() (all []*ladder) {
	raises := func(r rise) bool { return r.by > 0 && r.before != ir.False && r.after != ir.False }
	joined := partition{}
	for _, l := range b.raising {
		for _, r := range b.rises[l] {
			if b.poll(); raises(r) {
				joined.join(r.before, r.after)
			}
		}
	}
	byRoot, vertices := map[ir.Ref]*ladder{}, map[ir.Ref]int{}
	for _, taken := range b.raising {
		for _, r := range b.rises[taken] {
			if b.poll(); !raises(r) {
				continue
			}
			l := byRoot[joined.find(r.before)]
			if l == nil {
				l = &ladder{levels: []ir.Ref{ir.False}, sign: 1}
				byRoot[joined.find(r.before)], all = l, append(all, l)
			}
			for _, level := range [...]ir.Ref{r.before, r.after} {
				if vertices[level] == 0 {
					vertices[level], l.levels = len(l.levels), append(l.levels, level)
				}
			}
			s, last := step{vertices[r.before], vertices[r.after], taken, r.by}, len(l.steps)-1
			if last < 0 || l.steps[last].taken != taken {
				l.steps = append(l.steps, s)
			} else if s.by > l.steps[last].by {
				l.steps[last] = s
			}
		}
	}
	return all
}

func (l *ladder) reverse() {
	l.sign = -l.sign
	for i, s := range l.steps {
		l.steps[i].from, l.steps[i].to = s.to, s.from
	}
}

// departures returns for each vertex a limit that allows one literal, and whether it has that of each step.
func (b *builder) departures(l *ladder) (limits []*limit, covered []bool, count int) {
	leaving, within := make([][]literal, len(l.levels)), map[[2]int]bool{}
	for _, s := range l.steps {
		leaving[s.from] = append(leaving[s.from], s.taken)
	}
	for v, literals := range leaving {
		limits = append(limits, b.exclusive(literals))
		for _, taken := range limits[v].literals {
			b.poll()
			within[[...]int{v, int(taken)}] = true
		}
	}
	for _, s := range l.steps {
		covered = append(covered, within[[...]int{s.from, int(s.taken)}])
		count += int(ir.Bool(covered[len(covered)-1]))
	}
	return limits, covered, count
}

// climb adds the network of those steps of which one at most leaves each vertex. If about as many enter each once at
// most, it keeps to them, and they make paths. Otherwise they make trees, which have no loads.
func (b *builder) climb(l *ladder) {
	out, leaves, leaving := b.departures(l)
	l.reverse()
	in, enters, entering := b.departures(l)
	if entering > leaving {
		out, leaves, leaving, in, enters, entering = in, enters, entering, out, leaves, leaving
	} else {
		l.reverse()
	}
	if 2*leaving < len(l.steps) || leaving < 2*len(l.levels) {
		return
	}
	paths, kept := 4*entering >= 3*leaving, l.steps[:0]
	for i, s := range l.steps {
		if leaves[i] && (enters[i] || !paths) {
			kept = append(kept, s)
		}
	}
	l.steps = kept
	n := relax.Network{Vertices: len(l.levels), HasDepot: true}
	if paths {
		n.Loads = b.loadByLevels(l, in, out)
	}
	if n.Loads == nil && slices.ContainsFunc(b.tours, func(t tour) bool { return t.vertices >= len(l.levels)-1 }) {
		return // it is likely to repeat that tour's cuts
	}
	inner := make([][]literal, len(l.levels))
	for _, s := range l.steps {
		n.Arcs = append(n.Arcs, relax.Arc{From: s.from, To: s.to, Taken: sumOf(s.taken)})
		inner[s.from] = append(inner[s.from], s.taken)
	}
	for v := 1; v < len(l.levels); v++ {
		rest := relax.Sum{Constant: 1}
		if b.poll(); out[v].exact {
			slices.Sort(inner[v])
			rest = sumOf(slices.DeleteFunc(slices.Clone(out[v].literals), func(taken literal) bool {
				_, found := slices.BinarySearch(inner[v], taken)
				return found
			})...)
		} else {
			rest.AddSum(-1, sumOf(inner[v]...))
		}
		n.Arcs = append(n.Arcs, relax.Arc{From: v, Taken: rest})
	}
	b.Networks = append(b.Networks, n)
}

// floor returns a lower bound on sign times a level. It is the higher if one of some literals holds, and each raises it.
func (b *builder) floor(level ir.Ref, sign int, some *limit) int {
	own := func(r ir.Ref) int {
		lo, hi := b.g.Bounds(r)
		return min(sign*lo, sign*hi)
	}
	if !some.exact {
		return own(level)
	}
	least := huge
	for _, l := range some.literals {
		if b.impossible[l] {
			continue
		}
		bound := own(level)
		for _, r := range b.rises[l] {
			if b.poll(); sign < 0 {
				r = r.reversed()
			}
			if r.after == level {
				bound = max(bound, own(r.before)+r.by)
			}
		}
		least = min(least, bound)
	}
	return least
}

// loadByLevels returns what the bounds of the levels prove, if that is more than one path. A vertex's demand is the least
// rise on entering it, or else the least on leaving it, whichever asks for more paths.
func (b *builder) loadByLevels(l *ladder, in, out []*limit) (loads []relax.Load) {
	entering, leaving := make([]int, len(l.levels)), make([]int, len(l.levels))
	for _, s := range l.steps {
		entering[s.to], leaving[s.from] = min(cmp.Or(entering[s.to], huge), s.by), min(cmp.Or(leaving[s.from], huge), s.by)
	}
	lo, hi := make([]int, len(l.levels)), make([]int, len(l.levels))
	for v := 1; v < len(l.levels); v++ {
		lo[v], hi[v] = b.floor(l.levels[v], l.sign, in[v]), -b.floor(l.levels[v], -l.sign, out[v])
	}
	paths := 1.0
	for side, demands := range [...][]int{entering, leaving} {
		first, last := huge, -huge // the bounds on the level before a path, and after it
		for v := 1; v < len(demands); v++ {
			first, last = min(first, lo[v]-(1-side)*demands[v]), max(last, hi[v]+side*demands[v])
		}
		demands[0] = -1
		if capacity := last - first; capacity > 0 && total(demands)/float64(capacity) > paths {
			loads, paths = []relax.Load{{Demands: demands, Capacity: capacity}}, total(demands)/float64(capacity)
		}
	}
	return loads
}

// mostEdges bounds what the search is given to branch on.
const mostEdges = 1 << 13

// addEdges adds a column for each two opposite arcs, as the last columns.
func (b *builder) addEdges() {
	for _, n := range b.Networks {
		if len(n.Arcs) > 2*(mostEdges-len(b.Edges)) {
			continue
		}
		taken := map[[2]int][]ir.Ref{}
		var ends [][2]int
		for _, a := range n.Arcs {
			if b.poll(); len(a.Taken.Terms) != 1 || a.From == a.To || n.HasDepot && min(a.From, a.To) == 0 {
				continue
			}
			t, pair := a.Taken.Terms[0], [...]int{min(a.From, a.To), max(a.From, a.To)}
			if taken[pair] == nil {
				ends = append(ends, pair)
			}
			lo, _ := b.g.Bounds(b.nodes[t.Column])
			taken[pair] = append(taken[pair], b.g.LeConst(b.nodes[t.Column], lo)^ir.Bool(t.Coef > 0))
		}
		for _, pair := range ends {
			b.addEdge(taken[pair])
		}
	}
}

func (b *builder) addEdge(arcs []ir.Ref) {
	var literals []literal
	for _, r := range arcs {
		l, ok := b.literalOf(r)
		if b.poll(); !ok {
			return
		}
		literals = append(literals, l)
	}
	either := b.g.Or(arcs...)
	if _, known := b.columns[either]; known || len(arcs) < 2 || b.g.Op(either) != ir.OpAnd {
		return
	}
	var s relax.Sum
	j := b.column(either)
	s.Add(1, j)
	s.AddSum(-1, sumOf(literals...))
	b.AtMostZero(s)
	b.Edges = append(b.Edges, relax.Edge{Column: j, Taken: sumOf(literals...)})
}

// A partition is a union-find structure, in which a node that is not listed stands for itself.
type partition map[ir.Ref]ir.Ref

func (p partition) find(r ir.Ref) ir.Ref {
	for {
		parent, listed := p[r]
		if !listed {
			return r
		}
		if above, listed := p[parent]; listed {
			p[r], parent = above, above
		}
		r = parent
	}
}

// join has what stands for a stand for b too.
func (p partition) join(a, b ir.Ref) {
	if a, b = p.find(a), p.find(b); a != b {
		p[b] = a
	}
}
