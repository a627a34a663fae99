package cdcl

// assignment is the trail, and what is known of each variable on it.
type assignment struct {
	values     []int8 // by literal: 1 true, -1 false, 0 unassigned
	vars       []varInfo
	trail      []lit // has capacity for every variable
	levels     []int // levels[i] is where level i+1 begins on the trail
	propagated int   // trail[:propagated] has been propagated
	cleaned    int   // no clause mentions trail[:cleaned]
}

type varInfo struct {
	level    int32
	position int32  // on the trail
	reason   ref    // noClause for a decision; meaningless on the root level
	other    [1]lit // the rest of a binary reason, or noLit; a longer reason begins with the implied literal
}

func (a *assignment) level() int { return len(a.levels) }

// rootSize is how much of the trail is on the root level.
func (a *assignment) rootSize() int {
	if len(a.levels) == 0 {
		return len(a.trail)
	}
	return a.levels[0]
}

func (a *assignment) assign(l lit, reason ref, other lit) {
	n := len(a.trail)
	a.values[l], a.values[l.not()] = 1, -1
	a.vars[l.variable()] = varInfo{int32(len(a.levels)), int32(n), reason, [1]lit{other}}
	a.trail = a.trail[:n+1]
	a.trail[n] = l
}

func (a *assignment) newLevel() { a.levels = append(a.levels, len(a.trail)) }

func (a *assignment) decide(l lit) {
	a.newLevel()
	a.assign(l, noClause, noLit)
}

// antecedents returns the false literals that implied v.
func (s *Solver) antecedents(v variable) []lit {
	info := &s.vars[v]
	if info.other[0] != noLit {
		return info.other[:]
	}
	if info.reason >= byTheory {
		return s.explain(v, false)
	}
	return s.lits(info.reason)[1:]
}

// addRootClause records, on the root level, a clause of no literals or of one that is unassigned.
func (s *Solver) addRootClause(lits []lit, id uint64) {
	if len(lits) == 0 {
		s.unsat = true
		return
	}
	s.assign(lits[0], noClause, noLit)
	if s.proof != nil {
		s.proof.units[lits[0].variable()] = id
	}
}

// propagateRoot propagates on the root level, and reports whether the clauses survive it.
func (s *Solver) propagateRoot() bool {
	if s.unsat {
		return false
	}
	start := len(s.trail)
	conflict := s.propagateAll()
	if s.proof != nil {
		for i := start; i < len(s.trail); i++ {
			v := s.trail[i].variable()
			s.proof.units[v] = s.derive(s.trail[i:i+1], s.vars[v].reason)
		}
	}
	if conflict != noClause {
		s.addRootClause(nil, s.derive(nil, conflict))
	}
	return !s.unsat
}

// backtrack undoes the levels above the given one, saving their phases.
func (s *Solver) backtrack(level int) {
	if level < s.level() {
		for _, l := range s.trail[s.levels[level]:] {
			s.saved[l.variable()] = l.sign()
		}
		s.retract(level)
	}
}

// retract undoes the levels above the given one.
func (s *Solver) retract(level int) {
	if level >= s.level() {
		return
	}
	start := s.levels[level]
	undone := s.trail[start:]
	if s.theory != nil {
		undone = s.recycle(undone)
	}
	for _, l := range undone {
		s.values[l], s.values[l.not()] = 0, 0
	}
	s.release(undone)
	s.trail, s.levels, s.propagated = s.trail[:start], s.levels[:level], start
	if s.theory != nil {
		s.theory.Backtrack(level)
	}
}
