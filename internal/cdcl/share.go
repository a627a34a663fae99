package cdcl

import (
	"slices"
	"sync"
)

// Clause sharing within a portfolio, as in ManySAT (Hamadi, Jabbour and Sais, 2009).
// Every learnt clause follows from the given clauses alone, whatever was assumed or eliminated.
// So any solver with the same given clauses may take it, unless it has eliminated one of its variables.

// An inbox holds the clauses that peers have learnt, each as its size, its glue and its literals.
type inbox struct {
	mu      sync.Mutex
	clauses []lit
}

const (
	maxInbox      = 1 << 18 // words; more are dropped
	maxSharedSize = 30
)

func (s *Solver) export(lits []lit, glue int) {
	if glue > midGlue || len(lits) > maxSharedSize || s.theory != nil && slices.ContainsFunc(lits, s.isPrivate) {
		return
	}
	for _, peer := range s.peers {
		peer.mu.Lock()
		if len(peer.clauses) < maxInbox {
			peer.clauses = append(append(peer.clauses, lit(len(lits)), lit(glue)), lits...)
		}
		peer.mu.Unlock()
	}
}

// importShared empties the inbox, on the root level.
func (s *Solver) importShared() {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	for rest := s.inbox.clauses; len(rest) > 0 && !s.unsat; rest = rest[2+rest[0]:] {
		lits, glue := rest[2:2+rest[0]], int(rest[1])
		if slices.ContainsFunc(lits, func(l lit) bool { return s.values[l] > 0 }) { // true or eliminated
			continue
		}
		s.stats.Imported++
		lits = slices.DeleteFunc(lits, func(l lit) bool { return s.values[l] < 0 })
		if len(lits) < 2 {
			s.addRootClause(lits, 0)
		} else {
			s.set(s.addLearnt(lits, 0, glue), vivified) // the sender vivifies it
		}
	}
	s.inbox.clauses = s.inbox.clauses[:0]
}
