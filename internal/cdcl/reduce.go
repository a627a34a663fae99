package cdcl

import "slices"

// Clause database reduction by LBD, the literal block distance or "glue" (Audemard and Simon, 2009).
// Learnt clauses fall in three tiers (Oh, 2015): kept for good, kept while in occasional use, and the rest.

const (
	coreGlue = 2
	midGlue  = 6
)

// lifetime is how many reductions a clause survives after it was last used.
func lifetime(glue int) int {
	if glue <= midGlue {
		return 2
	}
	return 1
}

// reduce drops the worse three quarters of the learnt clauses that have not been used of late.
func (s *Solver) reduce() {
	s.stats.Reductions++
	keys := s.scratch.keys[:0]
	for _, c := range s.clauses {
		if !s.is(c, learnt) || s.is(c, garbage) || s.glue(c) <= coreGlue {
			continue
		}
		if used := s.used(c); used > 0 {
			s.setUsed(c, used-1)
			continue
		}
		// Higher glue is worse, then greater size, then age.
		keys = append(keys, uint64(s.glue(c))<<56|uint64(min(s.size(c), 1<<24-1))<<32|uint64(^c))
	}
	slices.Sort(keys)
	for _, key := range keys[len(keys)/4:] {
		s.remove(^ref(key))
	}
	s.scratch.keys = keys
	s.collectGarbage()
	s.recycleKept()
}
