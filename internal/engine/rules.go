package engine

import (
	"cmp"
	"context"

	"github.com/decant/decant/internal/bridge"
	"github.com/decant/decant/internal/budget"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/puzzle"
	"github.com/decant/decant/model"
	"github.com/decant/decant/puzzles/watersort"
)

// Rules states a water sort or jug puzzle as the SAT engine does, within the budgets.
func Rules(ctx context.Context, p puzzle.Puzzle, maxMemory int64) (*ir.System, error) {
	if p.Sort != nil {
		return open(sortRules(ctx, *p.Sort, maxMemory))
	}
	return open(p.Jugs.System())
}

func open[M comparable](system *model.System[M], err error) (*ir.System, error) {
	if err != nil {
		return nil, err
	}
	return bridge.System(system)
}

// sortRules leaves its work to finish unheeded if ctx ends first. The rules of the largest levels take seconds to state.
func sortRules(ctx context.Context, level watersort.Puzzle, maxMemory int64) (*model.System[watersort.Move], error) {
	const bytesPerPair = 6000 // of tubes: the rules have an action for each
	need, limit := int64(bytesPerPair*len(level.Tubes)*len(level.Tubes)), cmp.Or(maxMemory, budget.DefaultMemory)
	if need > limit {
		return nil, &budget.MemoryError{What: "stating the rules", Need: need, Limit: limit}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var system *model.System[watersort.Move]
	done := make(chan error, 1)
	go func() {
		var err error
		system, err = level.System()
		done <- err
	}()
	select {
	case err := <-done:
		return system, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
