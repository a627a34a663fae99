package cdcl

import "math"

// tuning holds the intervals, in conflicts, and other settings of a search.
type tuning struct {
	reduce, rephase, mode    int64
	stableRestart            int64 // the unit of the Luby sequence
	poll                     int64 // ticks
	positive                 bool
	vivify, eliminate, share int64
	maxGrowth                int
	decay                    float64
}

var defaultTuning = tuning{reduce: 1000, rephase: 1000, mode: 1000, stableRestart: 1024, poll: 1 << 14, share: 100, vivify: 1000, eliminate: 2000, maxGrowth: 16, decay: 0.95}

// variant returns the tuning of member i of a portfolio.
func (t tuning) variant(i int) tuning {
	t.positive = t.positive != (i%2 == 1)
	return t
}

// schedule says when each periodic task runs next, in conflicts unless named otherwise.
type schedule struct {
	nextRestart, nextReduce, nextRephase int64

	nextImport, nextVivify, nextEliminate, vivifications, eliminations int64
	vivifiedAt, eliminatedAt                                           int64

	fastGlue, slowGlue average
	lubyU, lubyV       int64 // Knuth's reluctant doubling

	switches      int64
	modeTicks     int64 // what the first focused phase took
	nextModeTicks int64
}

// average is an exponential moving average, which starts as a plain mean.
type average struct{ value, count float64 }

func (a *average) add(x, window float64) {
	a.count = min(a.count+1, window)
	a.value += (x - a.value) / a.count
}

func (s *Solver) startSchedule() {
	s.nextReduce, s.nextRephase = s.tune.reduce, s.tune.rephase
	s.nextVivify, s.nextEliminate = s.tune.vivify, s.tune.eliminate
	s.lubyU, s.lubyV = 1, 1
	s.scheduleRestart()
}

func (s *Solver) observeGlue(glue int) {
	if !s.stable {
		s.fastGlue.add(float64(glue), 33)
		s.slowGlue.add(float64(glue), 1e5)
	}
}

func (s *Solver) restartDue() bool {
	return s.stats.Conflicts >= s.nextRestart && (s.stable || s.fastGlue.value > 1.1*s.slowGlue.value)
}

func (s *Solver) scheduleRestart() {
	if !s.stable {
		s.nextRestart = s.stats.Conflicts + 2
		return
	}
	s.nextRestart = s.stats.Conflicts + s.lubyV*s.tune.stableRestart
	if s.lubyU&-s.lubyU == s.lubyV {
		s.lubyU, s.lubyV = s.lubyU+1, 1
	} else {
		s.lubyV *= 2
	}
}

func (s *Solver) modeDue() bool {
	if s.switches == 0 {
		return s.stats.Conflicts >= s.tune.mode
	}
	return s.ticks >= s.nextModeTicks
}

func (s *Solver) rephaseDue() bool { return s.stable && s.stats.Conflicts >= s.nextRephase }

func (s *Solver) importDue() bool { return len(s.peers) > 0 && s.stats.Conflicts >= s.nextImport }

func (s *Solver) maintenanceDue() bool {
	return s.stats.Conflicts >= min(s.nextReduce, s.nextVivify, s.nextEliminate) || s.importDue() || s.modeDue() || s.rephaseDue()
}

// maintain runs one task that is due, on the propagated root level.
func (s *Solver) maintain() {
	conflicts := s.stats.Conflicts
	switch {
	case conflicts >= s.nextReduce:
		s.reduce()
		s.nextReduce = conflicts + int64(float64(s.tune.reduce)*math.Sqrt(float64(s.stats.Reductions)))
	case conflicts >= s.nextEliminate:
		s.eliminate((s.ticks-s.eliminatedAt)/10 + int64(len(s.clauses))*100)
		s.eliminatedAt = s.ticks
		s.eliminations++
		s.nextEliminate = conflicts + max(1, s.tune.eliminate)*(s.eliminations+1)
	case conflicts >= s.nextVivify:
		effort := s.ticks - s.vivifiedAt
		s.vivify(effort/5, func(c ref) bool { return s.is(c, learnt) && s.glue(c) <= midGlue })
		s.vivifiedAt = s.ticks
		s.vivifications++
		s.nextVivify = conflicts + int64(float64(s.tune.vivify)*math.Sqrt(float64(s.vivifications)))
	case s.importDue():
		s.importShared()
		s.nextImport = conflicts + s.tune.share
	case s.modeDue():
		s.switchMode()
	case s.rephaseDue():
		s.rephase()
		s.nextRephase = conflicts + s.tune.rephase*(s.stats.Rephasings+1)
	}
}

// switchMode gives both modes equal work, in ever longer turns.
func (s *Solver) switchMode() {
	if s.switches == 0 {
		s.modeTicks = s.ticks + 1
	}
	s.switches++
	turn := s.switches/2 + 1
	s.nextModeTicks = s.ticks + s.modeTicks*turn*turn
	s.setMode(!s.stable)
	s.lubyU, s.lubyV = 1, 1
	s.scheduleRestart()
}
