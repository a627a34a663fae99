package relax

import (
	"slices"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
)

// Rewriting a program before it is solved.

// spellOutCost replaces each column of the cost that only names a sum by that sum. The simplex method then starts
// from the real costs, and no bound on the name can hide them.
func (p *Program) spellOutCost(meter *work.Meter) {
	uses, definer := make([]int, len(p.tops)), make([]int, len(p.tops)) // definer is the sum of the indexes of the rows
	count := func(i, by int) {
		for _, t := range p.rows[i].terms {
			uses[t.Column], definer[t.Column] = uses[t.Column]+by, definer[t.Column]+by*i
		}
	}
	for i := range p.rows {
		count(i, 1)
	}
	const mostRounds = 8
	for round, again := 0, true; again && round < mostRounds; round++ {
		p.Cost, again = p.Cost.merged(), false
		cost := Sum{Terms: slices.Clone(p.Cost.Terms), Constant: p.Cost.Constant, overflow: p.Cost.overflow}
		for _, t := range p.Cost.Terms {
			if meter.Step(); uses[t.Column] != 1 || p.tops[t.Column] == 1 || !p.rows[definer[t.Column]].isEquation() {
				continue
			}
			i := definer[t.Column]
			r := p.rows[i]
			at := slices.IndexFunc(r.terms, func(u Term) bool { return u.Column == t.Column })
			coef := r.terms[at].Coef
			if abs(coef) != 1 {
				continue
			}
			zero := Sum{Terms: r.terms, Constant: -r.lo}
			cost.AddSum(-coef*t.Coef, zero)
			count(i, -1)
			p.rows[i], again = nil, true
			if len(p.Cost.Terms) > 1 { // the column's range may say something, unless it is that of the whole cost
				zero.Terms = slices.Delete(zero.Terms, at, at+1)
				if p.rows[i] = p.newRow(zero, min(-coef*p.tops[t.Column], 0), max(-coef*p.tops[t.Column], 0)); p.rows[i] != nil {
					count(i, 1)
				}
			}
		}
		p.Cost = cost
	}
	p.Cost = p.Cost.merged()
	p.rows = slices.DeleteFunc(p.rows, func(r *row) bool { return r == nil })
}

// keepToNetworks drops what is not about the arcs, if nearly all of the cost is. The rows for loads, times, vehicles
// and predecessors then add next to nothing to the cuts, and would take most of the pivots and of the branches.
func (p *Program) keepToNetworks(meter *work.Meter) {
	if p.Networks == nil {
		return
	}
	core := make([]bool, len(p.tops))
	within := func(terms []Term) (n int) {
		meter.Tick(termTime * timesOf(1+len(terms)))
		for _, t := range terms {
			n += int(ir.Bool(core[t.Column]))
		}
		return n
	}
	mark := func(terms []Term) {
		for _, t := range terms {
			core[t.Column] = true
		}
	}
	mark(p.Cost.Terms)
	networks := slices.DeleteFunc(slices.Clone(p.Networks), func(n Network) bool {
		return !slices.ContainsFunc(n.Arcs, func(a Arc) bool { return within(a.Taken.Terms) > 0 })
	})
	clear(core)
	for _, n := range networks {
		for _, a := range n.Arcs {
			mark(a.Taken.Terms)
		}
	}
	mostly := func(terms []Term) bool { return 4*within(terms) >= 3*len(terms) }
	// A load on a network with no cost is tied to the cost by other rows.
	loaded := func(n Network) bool { return n.Loads != nil }
	if len(networks) == 0 || !mostly(p.Cost.Terms) || slices.ContainsFunc(p.Networks, loaded) && !slices.ContainsFunc(networks, loaded) {
		return
	}
	mark(p.Cost.Terms)
	p.Networks, p.Edges = networks, slices.DeleteFunc(p.Edges, func(e Edge) bool { return !mostly(e.Taken.Terms) })
	for _, e := range p.Edges {
		core[e.Column] = true
	}
	p.rows = slices.DeleteFunc(p.rows, func(r *row) bool { return !mostly(r.terms) })
}

// A literal is 2·column if a column of 0 or 1 is 1, and one more if it is 0.
type literal = int32

// exclusive returns the literals of an upper limit of which it allows at most one, if that is all that it says.
func (p *Program) exclusive(r *row) []literal {
	limit := r.hi
	for _, t := range r.terms {
		if p.tops[t.Column] != 1 || abs(t.Coef) != 1 {
			return nil
		}
		limit -= min(t.Coef, 0)
	}
	if limit != 1 {
		return nil
	}
	literals := make([]literal, len(r.terms))
	for i, t := range r.terms {
		literals[i] = 2*t.Column + literal(1-t.Coef)/2
	}
	return literals
}

const (
	longestClique = 64      // of those whose pairs are listed
	mostEdges     = 1 << 21 // in the graph of conflicts
	cliqueSteps   = 1 << 25
)

// mergeCliques replaces the rows that exclude two literals by rows for maximal cliques of such conflicts, which are
// fewer and stronger (Atamtürk, Nemhauser and Savelsbergh, 2000).
func (p *Program) mergeCliques(meter *work.Meter) {
	neighbours, edges := make([][]literal, 2*len(p.tops)), 0
	var pairs [][]literal
	p.rows = slices.DeleteFunc(p.rows, func(r *row) bool {
		meter.Step()
		literals := p.exclusive(r)
		if len(literals) > longestClique || edges > mostEdges {
			return false
		}
		for i, a := range literals {
			neighbours[a] = append(append(neighbours[a], literals[:i]...), literals[i+1:]...)
			edges += len(literals)
		}
		if len(literals) != 2 || r.hasLo {
			return false
		}
		pairs = append(pairs, literals)
		return true
	})
	covered := make([][]bool, len(neighbours))
	for a, list := range neighbours {
		meter.Tick(work.Node * timesOf(len(list)))
		slices.Sort(list)
		neighbours[a] = slices.Compact(list)
		covered[a] = make([]bool, len(neighbours[a]))
	}
	edge := func(a, b literal) *bool {
		at, _ := slices.BinarySearch(neighbours[min(a, b)], max(a, b))
		return &covered[min(a, b)][at]
	}
	var candidates []literal
	steps := 0
	for _, clique := range pairs {
		if *edge(clique[0], clique[1]) {
			continue
		}
		if candidates = candidates[:0]; steps < cliqueSteps {
			candidates = append(candidates, neighbours[clique[0]]...)
		}
		before := steps
		for len(candidates) > 0 {
			steps += 4 * len(candidates)
			adjacent := neighbours[clique[len(clique)-1]]
			candidates = slices.DeleteFunc(candidates, func(c literal) bool {
				_, found := slices.BinarySearch(adjacent, c)
				return !found
			})
			if len(candidates) > 0 {
				// One that covers a new pair comes first.
				at := max(slices.IndexFunc(candidates, func(c literal) bool { return !*edge(clique[0], c) }), 0)
				clique = append(clique, candidates[at])
			}
		}
		s := Sum{Constant: -1}
		for i, a := range clique {
			for _, b := range clique[:i] {
				*edge(a, b) = true
			}
			s.Add(1-2*int(a&1), a/2)
			s.Constant += int(a & 1)
		}
		meter.Tick(work.Node + termTime*timesOf(2*(steps-before)))
		p.add(p.newRow(s, -ir.Limit, 0))
	}
}
