package rainwater

import (
	"context"
	"slices"

	"github.com/decant/decant/model"
)

// Model states the puzzle as an optimisation whose objective is the water held, and returns the surface
// level of each cell with it. It fails as [Puzzle.Validate] does, or if ctx ends.
func (p Puzzle) Model(ctx context.Context) (m *model.Model, levels [][]model.Int, err error) {
	if err := p.Validate(); err != nil {
		return nil, nil, err
	}
	peak := 0
	for _, row := range p.Heights {
		for _, ground := range row {
			peak = max(peak, ground)
		}
	}
	m, levels, land := model.New(), make([][]model.Int, len(p.Heights)), 0
	for r, row := range p.Heights {
		levels[r] = model.Consts(row...)
		for c, ground := range row {
			land += ground
			if onRim := r == 0 || c == 0 || r == len(p.Heights)-1 || c == len(row)-1; !onRim {
				levels[r][c] = m.Int("level", ground, peak)
			}
		}
	}
	for r := 1; r < len(levels)-1; r++ {
		for c := 1; c < len(levels[r])-1; c++ {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			// Water stands no higher than the lowest neighbouring surface. With = for ≤, a dry basin
			// would still be a solution, so it is the maximising that fills it.
			spill := model.Min(levels[r-1][c], levels[r+1][c], levels[r][c-1], levels[r][c+1])
			m.Add(levels[r][c].Le(model.Max(model.Const(p.Heights[r][c]), spill)))
		}
	}
	m.Maximize(model.Sum(slices.Concat(levels...)...).Sub(model.Const(land)))
	return m, levels, m.Err()
}
