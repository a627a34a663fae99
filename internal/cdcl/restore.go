package cdcl

import (
	"iter"
	"slices"
)

// The clauses that are not learnt always mean the given ones with the eliminated variables
// quantified away. So a model extends to those variables, latest first, and a variable that the
// caller mentions again comes back with its clauses, and with the later variables that they mention.

// eliminated is the value of both literals of such a variable, which keeps decisions off it.
const eliminated int8 = 2

// retired holds what elimination took away.
type retired struct {
	retirements    []retirement // in order of elimination
	retiredClauses []lit        // each is its size and its literals
	frozen         []bool       // by variable: the caller has shown that it needs it
	tried          []bool       // by variable: not eliminable, and it has lost no clause or literal since
}

// A retirement is a variable, and where its clauses lie in retiredClauses.
type retirement struct {
	v          variable
	start, end int
}

func (s *Solver) isEliminated(l lit) bool { return s.values[l] == eliminated }

// retire eliminates v, and moves the clauses that define its value out of the search.
func (s *Solver) retire(v variable, groups ...[]ref) {
	start := len(s.retiredClauses)
	for _, group := range groups {
		for _, c := range group {
			s.retiredClauses = append(append(s.retiredClauses, lit(s.size(c))), s.lits(c)...)
			s.remove(c)
		}
	}
	s.retirements = append(s.retirements, retirement{v, start, len(s.retiredClauses)})
	s.values[v.lit()], s.values[v.lit().not()] = eliminated, eliminated
}

func (s *Solver) retiredWith(r retirement) iter.Seq[[]lit] {
	return func(yield func([]lit) bool) {
		for rest := s.retiredClauses[r.start:r.end]; len(rest) > 0 && yield(rest[1:1+rest[0]]); {
			rest = rest[1+rest[0]:]
		}
	}
}

// restoreMentioned brings back the eliminated variables of the assumptions and the pending clauses.
func (s *Solver) restoreMentioned() {
	if len(s.retirements) == 0 {
		return
	}
	revived := s.revive(s.assumptions, true)
	for _, c := range s.pending {
		revived = s.revive(s.lits(c), true) || revived
	}
	if !revived {
		return
	}
	if s.proof != nil {
		s.broken = errAfterProof
		return
	}
	kept, end := s.retirements[:0], 0
	for _, r := range s.retirements {
		if s.isEliminated(r.v.lit()) {
			start := end
			end += copy(s.retiredClauses[start:], s.retiredClauses[r.start:r.end])
			kept = append(kept, retirement{r.v, start, end})
			continue
		}
		for lits := range s.retiredWith(r) {
			s.revive(lits, false)
			s.pending = append(s.pending, s.allocate(lits, 0))
		}
	}
	s.retirements, s.retiredClauses = kept, s.retiredClauses[:end]
}

// revive returns the eliminated variables among lits to the search, and reports whether there were any.
func (s *Solver) revive(lits []lit, freeze bool) (revived bool) {
	for i, l := range lits {
		if s.isEliminated(l) {
			s.values[l], s.values[l.not()] = 0, 0
			s.frozen[l.variable()], s.tried[l.variable()] = freeze, false
			s.release(lits[i : i+1])
			s.stats.Restored++
			revived = true
		}
	}
	return revived
}

// extendModel gives each eliminated variable its preferred value, unless a clause needs the other.
func (s *Solver) extendModel() {
	holds := func(l lit) bool { return s.model[l.variable()] == l.sign() }
	for _, r := range slices.Backward(s.retirements) {
		if s.model[r.v] = -1; s.preferred[r.v] > 0 {
			s.model[r.v] = 1
		}
		for lits := range s.retiredWith(r) {
			if !slices.ContainsFunc(lits, holds) {
				s.model[r.v] = -s.model[r.v]
				break
			}
		}
	}
}
