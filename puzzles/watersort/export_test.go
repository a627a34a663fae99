package watersort

import "github.com/decant/decant/model"

// RulesAlone returns the system with no formulation, so that it is unrolled.
func (p Puzzle) RulesAlone() *model.System[Move] { return newLevel(p).rules() }

// SystemWithEffort returns the system that states a colour by flows if listing its routes takes that much work.
func (p Puzzle) SystemWithEffort(work int) *model.System[Move] {
	l := newLevel(p)
	l.effort = work
	return l.system()
}
