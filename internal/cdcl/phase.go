package cdcl

import "cmp"

// Phase saving (Pipatsrisawat and Darwiche, 2007), with target phases and rephasing (Biere and Fleury, 2020).

// phases choose the value of a decision. Each table is by variable: 1 true, -1 false, 0 no opinion.
type phases struct {
	preferred []int8 // the caller's hints
	saved     []int8 // the last value
	target    []int8 // on the longest trail without a conflict since the last rephasing
	best      []int8 // the same, since rephasing last went back to it
	incumbent []int8 // in the last model, or nil unless the search is to stay near it

	targetSize, bestSize int
}

func (p *phases) prefer(l lit) {
	v := l.variable()
	p.preferred[v], p.saved[v], p.target[v] = l.sign(), l.sign(), 0
}

// phase returns the literal of v to decide.
func (s *Solver) phase(v variable) lit {
	value := s.saved[v]
	if s.stable && s.target[v] != 0 {
		value = s.target[v]
	}
	if !s.stable && int(v) < len(s.incumbent) && s.incumbent[v] != 0 {
		value = s.incumbent[v]
	}
	if value > 0 || value == 0 && s.tune.positive {
		return v.lit()
	}
	return v.lit().not()
}

// FollowModels has the focused mode decide each variable as in the last model, which suits a caller that asks for ever
// better ones. This is solution-guided search (Demirović, Chu and Stuckey, 2018).
func (h Host) FollowModels() { h.s.incumbent = extend(h.s.incumbent, 1) }

// recordIncumbent notes the value of v in the last model.
func (p *phases) recordIncumbent(v variable, value int8) {
	if p.incumbent != nil && value != eliminated {
		p.incumbent = extend(p.incumbent, int(v)+1)
		p.incumbent[v] = value
	}
}

// recordTarget remembers the levels below a conflict, if they are the longest trail yet.
func (s *Solver) recordTarget() {
	consistent := s.trail[:s.levels[s.level()-1]]
	if len(consistent) > s.targetSize {
		s.targetSize = len(consistent)
		copyPhases(s.target, consistent)
	}
	if len(consistent) > s.bestSize {
		s.bestSize = len(consistent)
		copyPhases(s.best, consistent)
	}
}

func copyPhases(table []int8, lits []lit) {
	for _, l := range lits {
		table[l.variable()] = l.sign()
	}
}

// rephase resets the saved phases, in turn to the best, the original, the best and the inverted original.
// Hints are never inverted.
func (s *Solver) rephase() {
	switch s.stats.Rephasings % 4 {
	case 1:
		copy(s.saved, s.preferred)
	case 3:
		opposite := int8(1)
		if s.tune.positive {
			opposite = -1
		}
		for v, hint := range s.preferred {
			s.saved[v] = cmp.Or(hint, opposite)
		}
	default:
		for v, value := range s.best {
			if value != 0 {
				s.saved[v] = value
			}
		}
		s.bestSize = 0
	}
	s.forgetTarget()
	s.stats.Rephasings++
}

func (p *phases) forgetTarget() {
	clear(p.target)
	p.targetSize = 0
}
