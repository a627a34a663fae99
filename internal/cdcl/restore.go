package cdcl

import (
	"iter"
	"slices"
)

// Model extension, and restoring clauses for incremental calls (Fazekas, Biere and Scholl, 2019).
// The clauses that are not learnt always mean the given ones with the eliminated variables
// quantified away. So a model extends to those variables, latest first, and a variable that the
// caller mentions again comes back with its clauses, and with the later variables that they mention.

// eliminated is the value of both literals of such a variable, which keeps decisions off it.
const eliminated int8 = 2

// extensionStack holds what elimination took away.
type extensionStack struct {
	extensions       []extension // in order of elimination
	extensionClauses []lit       // each is its size and its literals
	frozen           []bool      // by variable: the caller has shown that it needs it
	tried            []bool      // by variable: not eliminable, and it has lost no clause or literal since
}

// An extension is a variable, and where its clauses lie in extensionClauses.
type extension struct {
	v          variable
	start, end int
}

func (s *Solver) isEliminated(l lit) bool { return s.values[l] == eliminated }

// pushExtension eliminates v, and moves the clauses that define its value out of the search.
func (s *Solver) pushExtension(v variable, groups ...[]ref) {
	start := len(s.extensionClauses)
	for _, group := range groups {
		for _, c := range group {
			s.extensionClauses = append(append(s.extensionClauses, lit(s.size(c))), s.lits(c)...)
			s.remove(c)
		}
	}
	s.extensions = append(s.extensions, extension{v, start, len(s.extensionClauses)})
	s.values[v.lit()], s.values[v.lit().not()] = eliminated, eliminated
}

func (s *Solver) clausesOf(r extension) iter.Seq[[]lit] {
	return func(yield func([]lit) bool) {
		for rest := s.extensionClauses[r.start:r.end]; len(rest) > 0 && yield(rest[1:1+rest[0]]); {
			rest = rest[1+rest[0]:]
		}
	}
}

// restoreMentioned brings back the eliminated variables of the assumptions, the theory and the pending clauses.
func (s *Solver) restoreMentioned() {
	mentioned := s.mentioned
	s.mentioned = nil
	if len(s.extensions) == 0 {
		return
	}
	reactivated := s.reactivate(s.assumptions, true)
	reactivated = s.reactivate(mentioned, true) || reactivated
	for _, c := range s.pending {
		reactivated = s.reactivate(s.lits(c), true) || reactivated
	}
	if !reactivated {
		return
	}
	if s.proof != nil {
		s.broken = errAfterProof
		return
	}
	kept, end := s.extensions[:0], 0
	for _, r := range s.extensions {
		if s.isEliminated(r.v.lit()) {
			start := end
			end += copy(s.extensionClauses[start:], s.extensionClauses[r.start:r.end])
			kept = append(kept, extension{r.v, start, end})
			continue
		}
		for lits := range s.clausesOf(r) {
			s.reactivate(lits, false)
			s.pending = append(s.pending, s.allocate(lits, 0))
		}
	}
	s.extensions, s.extensionClauses = kept, s.extensionClauses[:end]
}

// reactivate returns the eliminated variables among lits to the search, and reports whether there were any.
func (s *Solver) reactivate(lits []lit, freeze bool) (reactivated bool) {
	for i, l := range lits {
		if s.isEliminated(l) {
			s.values[l], s.values[l.not()] = 0, 0
			s.frozen[l.variable()], s.tried[l.variable()] = freeze || s.frozen[l.variable()], false
			s.release(lits[i : i+1])
			s.stats.Restored++
			reactivated = true
		}
	}
	return reactivated
}

// extendModel gives each eliminated variable its preferred value, unless a clause needs the other.
func (s *Solver) extendModel() {
	holds := func(l lit) bool { return s.model[l.variable()] == l.sign() }
	for _, r := range slices.Backward(s.extensions) {
		s.model[r.v] = -1
		if s.preferred[r.v] > 0 {
			s.model[r.v] = 1
		}
		for lits := range s.clausesOf(r) {
			if !slices.ContainsFunc(lits, holds) {
				s.model[r.v] = -s.model[r.v]
				break
			}
		}
	}
}
