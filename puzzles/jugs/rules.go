package jugs

import (
	"context"
	"fmt"

	"github.com/decant/decant/model"
)

// System states the puzzle's rules, or fails as [Puzzle.Validate] does, or if ctx ends.
func (p Puzzle) System(ctx context.Context) (*model.System[Move], error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	s, zero, capacity := model.NewSystem[Move](), model.Const(0), model.Consts(p.Capacities...)
	var jugs []model.Int
	for i, start := range p.start() {
		jugs = append(jugs, s.Int(fmt.Sprintf("jug %d", i+1), 0, p.Capacities[i], start))
	}
	for i, a := range jugs {
		if !p.NoTap {
			s.Action(Move{Action: Fill, To: i}, a.Lt(capacity[i]), a.Set(capacity[i]))
			s.Action(Move{Action: Empty, From: i}, a.Gt(zero), a.Set(zero))
		}
		for j, b := range jugs {
			if i != j {
				n := model.Min(a, capacity[j].Sub(b))
				s.Action(Move{Pour, i, j}, n.Gt(zero), a.Set(a.Sub(n)), b.Set(b.Add(n)))
			}
		}
	}
	var forbidden []model.Bool
	for _, state := range p.Forbid {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		forbidden = append(forbidden, Each(state).met(jugs))
	}
	s.Forbid(model.Or(forbidden...))
	s.Goal(p.Goal.met(jugs))
	return s, s.Err()
}

func (goal Total) met(jugs []model.Int) model.Bool { return model.Sum(jugs...).In(int(goal)) }

func (goal Any) met(jugs []model.Int) model.Bool {
	met := model.False()
	for _, jug := range jugs {
		met = met.Or(jug.In(int(goal)))
	}
	return met
}

func (goal Each) met(jugs []model.Int) model.Bool {
	met := model.True()
	for i, jug := range jugs {
		if goal[i] != Free {
			met = met.And(jug.In(goal[i]))
		}
	}
	return met
}
