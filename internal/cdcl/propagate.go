package cdcl

import "unsafe"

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
	return s.lits(info.reason)[1:]
}

// establish records, on the root level, a clause of no literals or of one that is unassigned.
func (s *Solver) establish(lits []lit, id uint64) {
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
	conflict := s.propagate()
	if s.proof != nil {
		for i := start; i < len(s.trail); i++ {
			v := s.trail[i].variable()
			s.proof.units[v] = s.derive(s.trail[i:i+1], s.vars[v].reason)
		}
	}
	if conflict != noClause {
		s.establish(nil, s.derive(nil, conflict))
	}
	return !s.unsat
}

// at is &table[i] without the bounds check. Only propagation, where most time goes, uses it.
func at[T any, I ~uint32](table *T, i I) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(table), uintptr(i)*unsafe.Sizeof(*table)))
}

// propagate assigns all that the trail implies. It returns a falsified clause, or noClause.
func (s *Solver) propagate() ref {
	start, conflict := s.propagated, noClause
	for conflict == noClause && s.propagated < len(s.trail) {
		falsified := s.trail[s.propagated].not()
		s.propagated++
		conflict = s.visitWatches(falsified)
		if t := &s.watches; len(t.deferred) > 0 {
			for _, d := range t.deferred {
				t.push(d.on, d.watch)
			}
			t.deferred = t.deferred[:0]
		}
	}
	s.stats.Propagations += int64(s.propagated - start)
	return conflict
}

// visitWatches restores the watches of a literal that has become false.
// A watch whose new list is full is deferred, so that the pool stays in place.
func (s *Solver) visitWatches(falsified lit) ref {
	values := unsafe.SliceData(s.values)
	list := s.watches.of(falsified)
	s.ticks += int64(1 + len(list)/8)
	kept, conflict := uint32(0), noClause
	first := unsafe.SliceData(list)
	for i := 0; i < len(list); i++ {
		w := list[i]
		*at(first, kept) = w
		kept++
		value := *at(values, w.blocker)
		if value > 0 {
			continue
		}
		if w.binary() {
			if value == 0 {
				s.assign(w.blocker, w.clause(), falsified)
				continue
			}
		} else {
			s.ticks++
			header := at(unsafe.SliceData(s.arena), w.tagged)
			lits := at(header, ref(headerWords))
			other := *lits ^ *at(lits, ref(1)) ^ falsified
			if value = *at(values, other); value > 0 {
				at(first, kept-1).blocker = other
				continue
			}
			// Look for another watch, going round from where the last search ended.
			flags := at(header, ref(1))
			size, from := *header, 2+*flags>>scanShift
			k := from
			for k < size && *at(values, *at(lits, k)) < 0 {
				k++
			}
			if k == size {
				for k = 2; k < from && *at(values, *at(lits, k)) < 0; {
					k++
				}
				if k == from {
					k = size
				}
			}
			if k < size {
				*flags = *flags&^scanMask | (k-2)<<scanShift
				next := *at(lits, k)
				if *at(values, next) > 0 {
					at(first, kept-1).blocker = next
					continue
				}
				*lits, *at(lits, ref(1)), *at(lits, k) = other, next, falsified
				kept--
				if to := at(unsafe.SliceData(s.watches.lists), next); to.size < to.room {
					*at(unsafe.SliceData(s.watches.pool), to.start+to.size) = watch{other, w.tagged}
					to.size++
				} else {
					s.watches.deferred = append(s.watches.deferred, deferredWatch{next, watch{other, w.tagged}})
				}
				continue
			}
			if value == 0 {
				*lits, *at(lits, ref(1)) = other, falsified
				s.assign(other, ref(w.tagged), noLit)
				continue
			}
		}
		conflict = w.clause()
		kept += uint32(copy(list[kept:], list[i+1:]))
		break
	}
	s.watches.lists[falsified].size = kept
	return conflict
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
	for _, l := range undone {
		s.values[l], s.values[l.not()] = 0, 0
	}
	s.release(undone)
	s.trail, s.levels, s.propagated = s.trail[:start], s.levels[:level], start
}
