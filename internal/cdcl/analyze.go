package cdcl

import "slices"

// Conflict analysis to the first UIP, or unique implication point (Zhang et al., 2001), with recursive clause
// minimisation (Sörensson and Biere, 2009). The learnt clause is false, and has one literal on the conflict level.

// analysis is the working memory of conflict analysis. All flags are clear between conflicts.
type analysis struct {
	flags       []uint8 // by variable
	analyzed    []variable
	touched     []variable // flagged by minimisation alone
	clause      []lit
	levels      []levelInfo
	stamp       int64
	keys, spare []uint64
}

const (
	seen      uint8 = 1 << iota // met while resolving
	removable                   // in the clause, or implied by it
	poisoned                    // not implied by the clause
	inBlock                     // met while shrinking its level
)

// levelInfo describes the clause's literals on one level, if its stamp is current.
type levelInfo struct {
	stamp    int64
	count    int32
	earliest int32 // trail position
}

const maxMinimiseDepth = 200

// learn derives the first-UIP clause of a conflict above the root level, jumps back and asserts it.
func (s *Solver) learn(conflict ref) {
	a := &s.scratch
	a.levels = extend(a.levels, s.level()+1)
	s.resolveToFirstUIP(conflict)
	s.minimise()
	s.shrink()
	if !s.useVSIDS {
		s.bumpReasonSide()
	}
	if s.theory != nil {
		s.showToTheory()
	}
	clause := a.clause
	glue := s.countLevels(clause[1:])
	s.observeGlue(glue)
	s.bumpAnalyzed()
	s.clearFlags()
	id := s.derive(clause, conflict)
	s.export(clause, glue)
	if len(clause) == 1 {
		s.backtrack(0)
		s.addRootClause(clause, id)
		return
	}
	highest := 1
	for i := 2; i < len(clause); i++ {
		if s.vars[clause[i].variable()].level > s.vars[clause[highest].variable()].level {
			highest = i
		}
	}
	clause[1], clause[highest] = clause[highest], clause[1]
	s.backtrack(int(s.vars[clause[1].variable()].level))
	c := s.addLearnt(clause, id, glue)
	if len(clause) == 2 {
		s.assign(clause[0], c, clause[1])
	} else {
		s.assign(clause[0], c, noLit)
	}
}

func (s *Solver) addLearnt(lits []lit, id uint64, glue int) ref {
	c := s.allocate(lits, id)
	s.set(c, learnt)
	s.setGlue(c, glue)
	s.setUsed(c, lifetime(glue))
	s.clauses = append(s.clauses, c)
	s.watchClause(c)
	return c
}

// resolveToFirstUIP leaves in the scratch clause one literal of the current level, first, and others of lower levels.
func (s *Solver) resolveToFirstUIP(conflict ref) {
	a := &s.scratch
	flags, vars := a.flags, s.vars
	clause, analyzed := a.clause[:0], a.analyzed
	clause = append(clause, noLit)
	level, open, next := int32(s.level()), 0, len(s.trail)
	lits := s.conflictClause
	if conflict != byTheory {
		s.bumpClause(conflict)
		lits = s.lits(conflict)
	}
	for {
		for _, l := range lits {
			v := l.variable()
			if flags[v] != 0 || vars[v].level == 0 {
				continue
			}
			flags[v] = seen
			analyzed = append(analyzed, v)
			if vars[v].level == level {
				open++
			} else {
				clause = append(clause, l)
			}
		}
		for next--; flags[s.trail[next].variable()] == 0; {
			next--
		}
		open--
		if open == 0 {
			break
		}
		switch v := s.trail[next].variable(); {
		case vars[v].other[0] != noLit:
			lits = vars[v].other[:]
		case vars[v].reason >= byTheory:
			lits = s.explain(v, true)
		default:
			s.bumpClause(vars[v].reason)
			lits = s.lits(vars[v].reason)[1:]
		}
	}
	clause[0] = s.trail[next].not()
	a.clause, a.analyzed = clause, analyzed
}

// bumpClause notes that c took part in a conflict, and lowers its glue if it can.
func (s *Solver) bumpClause(c ref) {
	if !s.is(c, learnt) {
		return
	}
	glue := s.glue(c)
	if glue > coreGlue {
		glue = min(glue, s.countLevels(s.lits(c))-1)
		glue = max(glue, 1)
		s.setGlue(c, glue)
	}
	s.setUsed(c, lifetime(glue))
}

// countLevels returns the LBD of assigned literals: the number of their decision levels. All levels of assumptions count as one.
func (s *Solver) countLevels(lits []lit) int {
	a := &s.scratch
	a.stamp++
	count, assumed := 0, int32(len(s.assumptions))
	for _, l := range lits {
		level := s.vars[l.variable()].level
		if level <= assumed {
			level = min(level, 1)
		}
		if info := &a.levels[level]; info.stamp != a.stamp && level > 0 {
			info.stamp = a.stamp
			count++
		}
	}
	return count
}

// minimise drops the literals of the scratch clause that its other literals imply.
func (s *Solver) minimise() {
	a := &s.scratch
	a.stamp++
	for _, l := range a.clause[1:] {
		info := &s.vars[l.variable()]
		a.flags[l.variable()] |= removable
		if level := &a.levels[info.level]; level.stamp != a.stamp {
			*level = levelInfo{a.stamp, 1, info.position}
		} else {
			level.count++
			level.earliest = min(level.earliest, info.position)
		}
	}
	kept := a.clause[:1]
	for _, l := range a.clause[1:] {
		if !s.followsFromClause(l.variable(), 0) {
			kept = append(kept, l)
		}
	}
	a.clause = kept
}

// followsFromClause reports whether the antecedents of v are all in the scratch clause or follow from it.
func (s *Solver) followsFromClause(v variable, depth int) bool {
	a := &s.scratch
	info := &s.vars[v]
	// An implied literal has an antecedent on its own level, so an earlier one must be in the clause.
	level := &a.levels[info.level]
	if info.reason == noClause || level.stamp != a.stamp || info.position <= level.earliest || depth > maxMinimiseDepth {
		return false
	}
	for _, l := range s.antecedents(v) {
		if u := l.variable(); a.flags[u]&removable == 0 && !s.redundant(u, depth+1) {
			return false
		}
	}
	return true
}

// redundant reports whether v is in the scratch clause or follows from it, and remembers the answer.
func (s *Solver) redundant(v variable, depth int) bool {
	a := &s.scratch
	if known := a.flags[v] & (removable | poisoned); known != 0 || s.vars[v].level == 0 {
		return known != poisoned
	}
	a.touched = append(a.touched, v)
	if !s.followsFromClause(v, depth) {
		a.flags[v] |= poisoned
		return false
	}
	a.flags[v] |= removable
	return true
}

// bumpReasonSide adds to the variables to be bumped those that implied the literals of the scratch clause.
// It helps VMTF, but not VSIDS.
func (s *Solver) bumpReasonSide() {
	a := &s.scratch
	limit := 10 * len(a.analyzed)
	for _, l := range a.clause[1:] {
		if s.vars[l.variable()].reason == noClause || len(a.analyzed) > limit {
			continue
		}
		for _, k := range s.antecedents(l.variable()) {
			if v := k.variable(); a.flags[v]&seen == 0 && s.vars[v].level > 0 {
				a.flags[v] |= seen
				a.analyzed = append(a.analyzed, v)
			}
		}
	}
}

func (s *Solver) clearFlags() {
	a := &s.scratch
	for _, v := range a.analyzed {
		a.flags[v] = 0
	}
	for _, v := range a.touched {
		a.flags[v] = 0
	}
	a.analyzed, a.touched = a.analyzed[:0], a.touched[:0]
	s.forgetExplanations()
}

// decisionsBehind returns the decisions from which the given assigned literals got their values.
// The result is valid until the next analysis.
func (s *Solver) decisionsBehind(lits []lit) []lit {
	a := &s.scratch
	decisions := a.clause[:0]
	for next := 0; ; next++ {
		for _, l := range lits {
			if v := l.variable(); a.flags[v] == 0 && s.vars[v].level > 0 {
				a.flags[v] = seen
				a.analyzed = append(a.analyzed, v)
			}
		}
		if next == len(a.analyzed) {
			break
		}
		if v := a.analyzed[next]; s.vars[v].reason == noClause {
			decisions, lits = append(decisions, s.trail[s.vars[v].position]), nil
		} else {
			lits = s.antecedents(v)
		}
	}
	s.ticks += int64(len(a.analyzed))
	s.clearFlags()
	a.clause = decisions
	return decisions
}

// analyzeFinal sets the core for an assumption that the earlier ones made false, in the order of the assumptions.
func (s *Solver) analyzeFinal(failed lit) {
	decisions := s.decisionsBehind([]lit{failed})
	slices.SortFunc(decisions, func(a, b lit) int { return int(s.vars[a.variable()].level - s.vars[b.variable()].level) })
	for _, l := range decisions {
		s.core = append(s.core, l.dimacs())
	}
	s.core = append(s.core, failed.dimacs())
}
