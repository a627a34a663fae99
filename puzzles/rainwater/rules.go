package rainwater

import (
	"context"

	"github.com/decant/decant/model"
)

// Model states the puzzle as an optimisation whose objective is the water held, and returns the surface
// level of each cell with it. It fails as [Puzzle.Validate] does, or if ctx ends.
func (p Puzzle) Model(ctx context.Context) (m *model.Model, levels [][]model.Int, err error) {
	if err := p.Validate(); err != nil {
		return nil, nil, err
	}
	peak, land, cells := 0, 0, 0
	for _, row := range p.Heights {
		for _, ground := range row {
			peak, land, cells = max(peak, ground), land+ground, cells+1
		}
	}
	m, levels = model.New(), make([][]model.Int, len(p.Heights))
	water := append(make([]model.Int, 0, cells+1), model.Const(-land))
	for r, row := range p.Heights {
		levels[r] = model.Consts(row...)
		for c, ground := range row {
			if onRim := r == 0 || c == 0 || r == len(p.Heights)-1 || c == len(row)-1; !onRim {
				if err := ctx.Err(); err != nil {
					return nil, nil, err
				}
				levels[r][c] = m.Int("level", ground, peak)
			}
		}
		water = append(water, levels[r]...)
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
	m.Maximize(model.Sum(water...))
	return m, levels, m.Err()
}
