package solve_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

var searchEngines = []solve.Engine{solve.BFS, solve.DFS, solve.AStar}

// doubling is a walk from -3 to a goal by doubling or adding 5, past a forbidden 7.
func doubling(largest, goal int) *model.System[string] {
	s := model.NewSystem[string]()
	x := s.Int("x", -12, largest, -3)
	anywhere := x.Eq(x)
	s.Action("stay", anywhere, x.Set(x))
	s.Action("double", anywhere, x.Set(x.Add(x)))
	s.Action("add", anywhere, x.Set(x.Add(model.Const(5))))
	s.Forbid(x.Eq(model.Const(7)))
	s.Goal(x.Eq(model.Const(goal)))
	return s
}

func ExampleWithEngine() {
	s := model.NewSystem[string]()
	n := s.Int("n", 1, 100, 1)
	s.Action("double", n.Le(model.Const(50)), n.Set(n.Add(n)))
	s.Action("increment", n.Gt(model.Const(1)), n.Set(n.Add(model.Const(1))))
	s.Goal(n.Eq(model.Const(11)))

	plan, err := solve.Shortest(context.Background(), s, solve.WithEngine(solve.BFS))
	if err != nil {
		panic(err)
	}
	fmt.Println(plan.Status, plan.Moves)
	// Output: optimal [double double increment double increment]
}

func TestSearchEngines(t *testing.T) {
	for _, engine := range searchEngines {
		with := solve.WithEngine(engine)
		plan, err := solve.Shortest(t.Context(), doubling(20, 14), with)
		shortest := plan.Status == solve.Optimal && len(plan.Moves) == 4 && plan.LowerBound == 4
		if err != nil || plan.Engine != engine || plan.Backend != "" || !plan.Found() || shortest == (engine == solve.DFS) {
			t.Errorf("%s: %+v, %v", engine, plan, err)
		}
		if plan, err := solve.Shortest(t.Context(), doubling(20, 15), with); err != nil || plan.Status != solve.Unsolvable || plan.Reason == "" {
			t.Errorf("%s, a multiple of 5: %+v, %v", engine, plan, err)
		}
		if plan, err := solve.Exactly(t.Context(), doubling(20, 2), 2, with); err != nil || plan.Status != solve.NoneExactly {
			t.Errorf("%s counts staying as a move: %+v, %v", engine, plan, err)
		}
		plan, err = solve.Shortest(t.Context(), doubling(1<<40, 15), with, solve.WithMaxMemory(1<<18))
		if err != nil || plan.Status != solve.Unknown || !strings.Contains(plan.Reason, "memory") {
			t.Errorf("%s, with too many states: %+v, %v", engine, plan, err)
		}
	}
	if _, err := solve.Shortest(t.Context(), doubling(20, 14), solve.WithEngine("magic")); err == nil {
		t.Error("an unknown engine was accepted")
	}
}
