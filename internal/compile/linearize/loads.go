package linearize

import (
	"slices"

	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
)

// Finding the loads that a model carries along its tours (Miller, Tucker and Zemlin, 1960): an integer for each vertex,
// which each arc raises. Their rows are weak, but their bounds limit what a path can pick up, which gives capacity cuts.

// A rise says that before + by ≤ after.
type rise struct {
	before, after ir.Ref
	by            int
}

const (
	mostLoads        = 3
	implicationDepth = 3
)

func (b *builder) loads(vertices int, arcs []ir.Arc) (loads []relax.Load) {
	if b.implications == nil {
		b.findImplications()
	}
	rises := make([][]rise, len(arcs))
	for i, a := range arcs {
		if a.From != a.To {
			rises[i] = b.rises(a.Taken, implicationDepth, nil)
		}
	}
	for _, sign := range [...]int{1, -1} {
		taken := map[ir.Ref]bool{}
		for range mostLoads {
			levels := assignLevels(vertices, arcs, rises, taken)
			if levels == nil {
				break
			}
			if load, ok := b.loadOf(levels, sign, arcs, rises); ok {
				loads = append(loads, load)
			}
		}
		for _, list := range rises { // a load may fall as well
			for i, r := range list {
				list[i] = rise{r.after, r.before, r.by}
			}
		}
	}
	return loads
}

// findImplications notes what follows from single Booleans, by clauses of two and by sums that hold an OpElement.
func (b *builder) findImplications() {
	g := b.g
	b.implications = map[ir.Ref][]ir.Ref{}
	note := func(a, c ir.Ref) { b.implications[a] = append(b.implications[a], c) }
	for _, fact := range b.facts {
		b.poll()
		switch op, args := g.Op(fact), g.Args(fact); {
		case op == ir.OpAnd && fact.Negated() && len(args) == 2:
			note(args[0], args[1].Not())
			note(args[1], args[0].Not())
		case op == ir.OpIff:
			note(args[0], args[1]^fact&1)
			note(args[1], args[0]^fact&1)
		case (op == ir.OpLe || op == ir.OpEq) && g.Op(args[0]) == ir.OpLinear && len(g.Args(args[0])) <= 4:
			b.splitByIndex(fact, note)
		}
	}
}

// splitByIndex notes what a comparison of a short sum says for each value of the index of its elements.
func (b *builder) splitByIndex(fact ir.Ref, note func(condition, consequence ir.Ref)) {
	g, sum := b.g, b.g.Args(fact)[0]
	terms := g.Args(sum)
	at := slices.IndexFunc(terms, func(r ir.Ref) bool { return g.Op(r) == ir.OpElement && b.hasCases(r) && !b.isLookup(r) })
	if at < 0 {
		return
	}
	index := g.Args(terms[at])[0]
	for value := range g.Domain(index).Intersect(ir.Range(0, len(g.Args(terms[at]))-2)).Values() {
		if b.poll(); len(b.implications) > b.size/8 {
			return
		}
		picked := slices.Clone(terms)
		for i, r := range terms {
			if args := g.Args(r); g.Op(r) == ir.OpElement && args[0] == index {
				picked[i] = args[min(1+value, len(args)-1)]
			}
		}
		note(g.EqConst(index, value), g.Rebuild(g, fact, []ir.Ref{g.Linear(g.Data(sum), picked, 0)})^fact&1)
	}
}

// rises appends those that follow from r.
func (b *builder) rises(r ir.Ref, depth int, into []rise) []rise {
	b.poll()
	g := b.g
	op, args := g.Op(r), g.Args(r)
	if (op == ir.OpLe || op == ir.OpEq && !r.Negated()) && g.Op(args[0]) == ir.OpLinear && slices.Equal(g.Data(args[0]), []int{1, -1}) {
		x, y, k := g.Args(args[0])[0], g.Args(args[0])[1], g.K(r)
		switch {
		case r.Negated():
			return append(into, rise{y, x, k + 1})
		case op == ir.OpEq:
			return append(into, rise{x, y, -k}, rise{y, x, k})
		}
		return append(into, rise{x, y, -k})
	}
	const mostConsequences = 8
	consequences := b.implications[r]
	if op == ir.OpAnd && !r.Negated() {
		consequences = args
	}
	for _, c := range consequences[:min(len(consequences), mostConsequences*depth)] {
		into = b.rises(c, depth-1, into)
	}
	return into
}

// assignLevels guesses the integer of each vertex, or [ir.False], by following rises from one that is not yet taken.
func assignLevels(vertices int, arcs []ir.Arc, rises [][]rise, taken map[ir.Ref]bool) (levels []ir.Ref) {
	const passes = 4
	for range passes {
		for i, a := range arcs {
			for _, r := range rises[i] {
				if r.by <= 0 {
					continue
				}
				if levels == nil && !taken[r.before] && !taken[r.after] {
					levels = make([]ir.Ref, vertices)
					levels[a.From], taken[r.before] = r.before, true
				}
				switch {
				case levels == nil:
				case levels[a.From] == r.before && levels[a.To] == ir.False && !taken[r.after]:
					levels[a.To], taken[r.after] = r.after, true
				case levels[a.To] == r.after && levels[a.From] == ir.False && !taken[r.before]:
					levels[a.From], taken[r.before] = r.before, true
				}
			}
		}
	}
	return levels
}

// loadOf returns what the levels of the vertices, times sign, prove. A vertex's demand is the least rise on entering it,
// or else the least on leaving it, whichever asks for more paths.
func (b *builder) loadOf(levels []ir.Ref, sign int, arcs []ir.Arc, rises [][]rise) (best relax.Load, ok bool) {
	const huge = ir.Limit >> 20 // no sum of so much for each vertex overflows
	n := len(levels)
	lo, hi, entering, leaving := make([]int, n), make([]int, n), make([]int, n), make([]int, n)
	for v, level := range levels {
		from, to := b.g.Bounds(level)
		lo[v], hi[v], entering[v], leaving[v] = min(sign*from, sign*to), max(sign*from, sign*to), -1, -1
		if level != ir.False && max(-lo[v], hi[v]) < huge {
			entering[v], leaving[v] = huge, huge
		} else {
			levels[v] = ir.False
		}
	}
	for i, a := range arcs {
		if a.From == a.To || levels[a.From] == ir.False || levels[a.To] == ir.False {
			continue
		}
		by := lo[a.To] - hi[a.From]
		for _, r := range rises[i] {
			if r.before == levels[a.From] && r.after == levels[a.To] {
				by = max(by, r.by)
			}
		}
		entering[a.To], leaving[a.From] = min(entering[a.To], by), min(leaving[a.From], by)
	}
	paths := 1.0
	for side, demands := range [...][]int{entering, leaving} {
		first, last, total := huge, -huge, 0 // the bounds on the level before a path, and after it
		for v, demand := range demands {
			if demand < 0 || demand == huge {
				demands[v] = -1
				continue
			}
			first, last, total = min(first, lo[v]-(1-side)*demand), max(last, hi[v]+side*demand), total+demand
		}
		if capacity := last - first; capacity > 0 && float64(total)/float64(capacity) > paths {
			best, ok, paths = relax.Load{Demands: demands, Capacity: capacity}, true, float64(total)/float64(capacity)
		}
	}
	return best, ok
}
