package solve_test

import (
	"context"
	"reflect"
	"testing"

	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/internal/testutil/tasktest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

// The plan has 300 moves, and they fit in one step.
func TestAnyPlanBySATNeedsNoStepForEachMove(t *testing.T) {
	testsize.Long(t)
	t.Parallel()
	const switches = 300
	for name, options := range map[string][]solve.Option{
		"no limit":        nil,
		"room to spare":   {solve.WithMaxSteps(10 * switches)},
		"another backend": {solve.WithBackend(relabelled{builtin.New()})},
	} {
		got, err := solve.Any(t.Context(), tasktest.Switches(switches), options...)
		if err != nil || got.Status != solve.Solved || len(got.Moves) != switches || got.Engine != solve.SAT || got.Stats.Variables >= switches*switches {
			t.Errorf("%s: got %+v in %d moves, %v", name, got.Outcome, len(got.Moves), err)
		}
	}
}

func TestAStepWithTooManyMovesIsNoPlanWithinALimit(t *testing.T) {
	t.Parallel()
	for _, engine := range []solve.Engine{solve.SAT, solve.AStar, solve.Auto} {
		for limit, want := range map[int]solve.Status{7: solve.NoneWithin, 8: solve.Solved} {
			if got, err := solve.Within(t.Context(), tasktest.Switches(8), limit, solve.WithEngine(engine)); err != nil || got.Status != want {
				t.Errorf("%s within %d: got %+v, %v", engine, limit, got, err)
			}
		}
	}
}

// The one-move plan is found first, and is too dear.
func TestAnyPlanKeepsToTheCostLimit(t *testing.T) {
	t.Parallel()
	const last = 40
	s := model.NewSystem[int]()
	at := s.Int("at", 0, last, 0)
	for i := range last {
		s.Action(i, at.Eq(model.Const(i)), at.Set(model.Const(i+1)))
	}
	s.Action(last, model.True(), at.Set(model.Const(last)), model.Cost(1000))
	s.Goal(at.Eq(model.Const(last)))
	for _, engine := range []solve.Engine{solve.SAT, solve.AStar, solve.Auto} {
		if got, err := solve.Any(t.Context(), s, solve.WithMaxCost(999), solve.WithEngine(engine)); err != nil || got.Status != solve.Solved || got.Cost != last {
			t.Errorf("%s: got %+v, %v", engine, got, err)
		}
	}
}

func TestAnyPlanBySearchNamesGreedySearch(t *testing.T) {
	t.Parallel()
	for _, engine := range []solve.Engine{solve.AStar, solve.Auto} {
		got, err := solve.Any(t.Context(), tasktest.Gripper(60), solve.WithEngine(engine))
		if err != nil || got.Status != solve.Solved || got.Engine != "greedy" {
			t.Errorf("%s: got %+v, %v", engine, got.Outcome, err)
		}
	}
}

func TestAnyPlanIsTheSameInEveryRun(t *testing.T) {
	t.Parallel()
	first, err := solve.Any(t.Context(), tasktest.Hanoi(5))
	if again, _ := solve.Any(t.Context(), tasktest.Hanoi(5)); err != nil || !first.Found() || !reflect.DeepEqual(first, again) {
		t.Errorf("got %v, and the runs\n%+v\n%+v", err, first, again)
	}
}

// Exists-step horizons alone would work up from 5 steps.
func TestAnyPlanBySATUsesTheSystemsLowerBound(t *testing.T) {
	testsize.Long(t)
	t.Parallel()
	const far = 1_000_000
	s := model.NewSystem[string]()
	at := s.Int("at", 0, far, 0)
	s.Action("step", model.True(), at.Set(at.Add(model.Const(1))))
	s.Goal(at.Eq(model.Const(far)))
	s.LowerBound(model.Const(far).Sub(at))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := solve.Any(ctx, s, solve.WithMaxMemory(64<<20), solve.WithProgress(func(p solve.Progress) {
		if p.Bound >= far {
			cancel()
		}
	}))
	if err != nil || got.Status != solve.Unknown || got.LowerBound != far {
		t.Errorf("got %+v, %v", got, err)
	}
}
