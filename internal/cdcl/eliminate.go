package cdcl

import "slices"

// Bounded variable elimination (BVE) with gate extraction (Eén and Biere, 2005).
// The clauses that remain are equivalent to the old ones with the eliminated variables quantified away.

const (
	maxEliminateOccurrences = 100 // of either sign
	maxResolventSize        = 100
)

// eliminate replaces variables by all resolvents on them, where that adds no clauses, and subsumes
// clauses on the way. It works for about effort ticks. Allowing more clauses would take away
// variables that an encoding defined on purpose, and make refutations longer.
func (s *Solver) eliminate(effort int64) {
	sim := simplifier{Solver: s, applied: len(s.trail)}
	if !sim.connect() {
		return
	}
	sim.limit = s.ticks + effort
	sim.subsumeToFixpoint()
	// Along a chain of variables, each round of resolvents is longer than the last, and all stay until the pass ends.
	room := len(s.arena) + max(len(s.arena), 1<<20)
	for !sim.exhausted() && len(s.arena) < room {
		candidates := sim.candidates()
		if len(candidates) == 0 {
			break
		}
		for _, key := range candidates {
			s.reserveForSearch()
			if sim.exhausted() || len(s.arena) >= room {
				break
			}
			sim.tryEliminate(variable(key))
			sim.subsumeToFixpoint()
		}
	}
	for _, c := range s.clauses {
		if s.is(c, learnt) && !s.is(c, garbage) && slices.ContainsFunc(s.lits(c), s.isEliminated) {
			s.remove(c)
		}
	}
	s.collectGarbage()
}

// candidates returns the variables worth trying, in the low halves of sort keys, cheapest first.
func (s *simplifier) candidates() []uint64 {
	const most = 1 << 19 // sorting them cannot be interrupted
	keys := s.scratch.keys[:0]
	for v := variable(1); int(v) < len(s.vars) && len(keys) < most && !s.interrupted(); v++ {
		if !s.tried[v] && !s.frozen[v] && s.values[v.lit()] == 0 {
			pos, neg := uint64(len(s.occurrences(v.lit()))), uint64(len(s.occurrences(v.lit().not())))
			keys = append(keys, min(pos*neg+pos+neg, 1<<31)<<32|uint64(v))
		}
	}
	slices.Sort(keys)
	s.scratch.keys = keys
	return keys
}

func (s *simplifier) tryEliminate(v variable) {
	s.tried[v] = true
	if s.values[v.lit()] != 0 {
		return
	}
	for sign := range s.sides {
		s.sides[sign] = s.sides[sign][:0]
		for _, w := range s.occurrences(v.lit() + lit(sign)) {
			s.sides[sign] = append(s.sides[sign], w.clause())
		}
	}
	pos, neg := len(s.sides[0]), len(s.sides[1])
	if min(pos, neg) > 0 && max(pos, neg) > maxEliminateOccurrences {
		return
	}
	s.gates = [2]int{}
	if !s.findGate(v.lit()) {
		s.findGate(v.lit().not())
	}
	allowed := pos + neg
	if !s.resolveAll(v, func(c, d ref, size int) bool { allowed--; return allowed >= 0 && size <= maxResolventSize }) {
		return
	}
	s.resolveAll(v, func(c, d ref, _ int) bool { s.addResolvent(v, c, d); return !s.unsat })
	s.stats.Eliminated++
	s.pushExtension(v, s.sides[0], s.sides[1])
	s.tried[v] = true
}

// findGate looks for clauses saying that out is the conjunction of other literals, and moves them to the front.
func (s *simplifier) findGate(out lit) bool {
	long, short := s.sides[out&1], s.sides[out.not()&1]
	input := func(c ref) lit { // of a binary clause on the short side
		if lits := s.lits(c); len(lits) == 2 {
			return lits[0] ^ lits[1] ^ out.not()
		}
		return noLit
	}
	for _, c := range short {
		s.marked[input(c)] = true
	}
	base := slices.IndexFunc(long, func(c ref) bool {
		return !slices.ContainsFunc(s.lits(c), func(l lit) bool { return l != out && !s.marked[l.not()] })
	})
	for _, c := range short {
		s.marked[input(c)] = false
	}
	if base < 0 {
		return false
	}
	long[0], long[base] = long[base], long[0]
	n := 0
	s.mark(s.lits(long[0]))
	for i, c := range short {
		if s.marked[input(c).not()] {
			short[n], short[i] = short[i], short[n]
			n++
		}
	}
	s.unmark(s.lits(long[0]))
	s.gates[out&1], s.gates[out.not()&1] = 1, n
	return true
}

// resolveAll visits the pairs of clauses whose resolvent on v is needed, until visit returns false.
// Where a gate defines v, a pair is needed only if exactly one of its clauses belongs to the gate.
// During visit, the literals of c are marked.
func (s *simplifier) resolveAll(v variable, visit func(c, d ref, size int) bool) bool {
	for i, c := range s.sides[0] {
		partners := s.sides[1]
		if i < s.gates[0] {
			partners = partners[s.gates[1]:]
		} else if s.gates[0] > 0 {
			partners = partners[:s.gates[1]]
		}
		s.ticks += int64(1 + len(partners))
		s.mark(s.lits(c))
		s.marked[v.lit()] = false
		more := true
	pairs:
		for _, d := range partners {
			size := s.size(c) - 2
			for _, l := range s.lits(d) {
				if s.marked[l.not()] {
					continue pairs
				}
				if !s.marked[l] {
					size++
				}
			}
			more = visit(c, d, size)
			if !more {
				break
			}
		}
		s.unmark(s.lits(c))
		if !more {
			return false
		}
	}
	return true
}

// addResolvent resolves c, whose literals are marked, with d. An earlier resolvent may have been a unit.
func (s *simplifier) addResolvent(v variable, c, d ref) {
	lits := s.resolvent[:0]
	for _, from := range [...]ref{c, d} {
		for _, l := range s.lits(from) {
			if s.values[l] > 0 {
				return
			}
			if s.values[l] == 0 && l.variable() != v && (from == c || !s.marked[l]) {
				lits = append(lits, l)
			}
		}
	}
	s.resolvent = lits
	id := s.deriveVia(lits, c, d)
	if len(lits) < 2 {
		s.addRootClause(lits, id)
		return
	}
	r := s.allocate(lits, id)
	s.clauses = append(s.clauses, r)
	s.connectClause(r)
}
