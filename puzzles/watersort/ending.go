package watersort

import (
	"context"
	"maps"
	"slices"

	"github.com/decant/decant/model"
)

// requireEnding requires that some board meets the goal, whether or not a plan leads to it.
// It counts each colour's tubes by capacity, so that a solver need not tell equal tubes apart.
func (l *level) requireEnding(ctx context.Context, m *model.Model) error {
	tubes := map[int]int{} // by capacity
	for _, capacity := range l.capacity {
		tubes[capacity]++
	}
	capacities := slices.Sorted(maps.Keys(tubes))
	shares := make([][]model.Int, len(capacities))
	for _, c := range l.colours {
		homes := make([]model.Int, len(capacities))
		for i, capacity := range capacities {
			homes[i] = m.Int("", 0, (c.units+capacity-1)/capacity) // more of these could only add room to spare
			shares[i] = append(shares[i], homes[i])
		}
		room, units := model.WeightedSum(capacities, homes), model.Const(c.units)
		m.Add(room.Ge(units))
		switch l.goal {
		case Full:
			m.Add(room.Le(units))
		case Gathered:
			m.Add(model.Sum(homes...).Le(model.Const(1)))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for i, capacity := range capacities {
		m.Add(model.Sum(shares[i]...).Le(model.Const(tubes[capacity])))
	}
	return nil
}

// hasPlainEnding reports whether validation has already shown that some board meets the goal.
func (l *level) hasPlainEnding() bool { return l.goal == Full && l.equalTubes() }
