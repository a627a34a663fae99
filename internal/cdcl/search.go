package cdcl

// search is the CDCL loop. It runs until it has an answer or is interrupted. Assumption i is decided on level i+1.
func (s *Solver) search() Status {
	for !s.unsat {
		if s.interrupted() {
			return Unknown
		}
		if s.level() == 0 {
			if !s.propagateRoot() {
				break
			}
		} else if conflict := s.propagateAll(); conflict != noClause {
			s.stats.Conflicts++
			if conflict == byTheory {
				s.backtrack(int(s.conflictLevel()))
				if s.level() == 0 {
					s.addRootClause(nil, 0)
					break
				}
			}
			if s.stable {
				s.recordTarget()
			}
			s.learn(conflict)
			s.reserveForSearch()
			continue
		}
		switch task := s.dueTask(); {
		case s.stopped != nil: // the theory may not have finished
		case task != nil:
			s.backtrack(0)
			task(s)
		case s.level() < len(s.assumptions):
			switch l := s.assumptions[s.level()]; s.values[l] {
			case 0:
				s.decide(l)
			case 1:
				s.newLevel()
			default:
				s.analyzeFinal(l)
				return Unsat
			}
		case s.guide != nil && s.followGuide():
		default:
			v := s.nextVariable()
			switch {
			case v != 0 && s.restartDue():
				s.restart(v)
				continue
			case s.theory != nil && s.theory.Decide(v == 0):
			case v != 0:
				s.decide(s.phase(v))
			default:
				s.saveModel()
				if s.stable {
					s.forgetTarget()
				}
				return Sat
			}
			s.stats.Decisions++
		}
	}
	return Unsat
}

// restart reuses the trail (van der Tak, Ramos and Heule, 2011): it keeps the assumptions, and the decisions that
// would be made again before next.
func (s *Solver) restart(next variable) {
	level := len(s.assumptions)
	for level < s.level() && s.precedes(s.trail[s.levels[level]].variable(), next) {
		level++
	}
	s.backtrack(level)
	s.stats.Restarts++
	s.scheduleRestart()
}
