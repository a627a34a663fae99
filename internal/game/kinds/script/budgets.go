package script

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
	"github.com/decant/decant/puzzles/script"
)

// overtime is how long show may go on once a budget has run out, so that the best answer so far can be drawn.
const overtime = 500 * time.Millisecond

// budgets hold the code of one script to the command's.
type budgets struct {
	file      string
	maxMemory int64
}

// shower returns the script's way to draw, or nil. Its errors are each a [game.Undrawn].
func (b budgets) shower(ctx context.Context, s *script.Script) func(model.Solution) (string, error) {
	if !s.HasShow() {
		return nil
	}
	// The overtime begins no sooner than the first picture.
	late := sync.OnceValue(func() context.Context {
		late, cancel := context.WithCancel(context.WithoutCancel(ctx))
		context.AfterFunc(ctx, func() { time.AfterFunc(overtime, cancel) })
		return late
	})
	var spent atomic.Pointer[game.Undrawn] // a function that has run out of a budget is not called again
	return func(state model.Solution) (string, error) {
		if undrawn := spent.Load(); undrawn != nil {
			return "", *undrawn
		}
		picture, err := s.Show(late(), state)
		if err == nil {
			return picture, nil
		}
		undrawn := game.Undrawn{Err: b.explain(ctx, err, "show")}
		if _, ok := budget.Spent(err); ok {
			spent.Store(&undrawn)
		}
		return "", undrawn
	}
}

// explain makes an error that is a spent budget name that budget, and the place that the script had reached.
func (b budgets) explain(ctx context.Context, err error, who string) error {
	if _, spent := budget.Spent(err); !spent {
		return err
	}
	line, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), b.file), "\n")
	place, cause, _ := strings.Cut(line, ": ")
	s := stopped{err, who + " was stopped at " + b.file + place}
	switch detail, detailed := strings.CutSuffix(cause, ": "+budget.ErrMemory.Error()); {
	case detailed:
		s.remark += ": " + detail
	case budget.Overdrawn(err) && b.maxMemory > 0:
		s.error = &budget.MemoryError{What: who, Limit: b.maxMemory}
	case ctx.Err() != nil:
		s.error = errors.Join(context.Cause(ctx), ctx.Err())
	}
	return s
}

type stopped struct {
	error
	remark string
}

func (s stopped) Unwrap() error  { return s.error }
func (s stopped) Remark() string { return s.remark }
