package watersort

import (
	"context"

	"github.com/decant/decant/model"
)

// RulesAlone returns the system with no formulation, so that it is unrolled.
func (p Puzzle) RulesAlone() *model.System[Move] {
	s, _ := newLevel(p).rules(context.Background()) // only the context can fail it
	return s
}

// SystemWithEffort returns the system that states a colour by flows if listing its routes takes that much work.
func (p Puzzle) SystemWithEffort(work int) *model.System[Move] {
	l := newLevel(p)
	l.effort = work
	s, _ := l.system(context.Background()) // solving reports a misuse
	return s
}
