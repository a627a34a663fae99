package solve_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

// stuck returns a system with no plan, whose formulation says so for every length.
func stuck(lowerBound int) *model.System[int] {
	s := model.NewSystem[int]()
	s.Goal(s.Bool("done", false))
	s.Formulate(model.Formulation[int]{
		LowerBound: lowerBound,
		Within: func(_ context.Context, m *model.Model, _ int) (func(model.Solution) ([]int, error), error) {
			m.Add(model.False())
			return func(model.Solution) ([]int, error) { return nil, nil }, nil
		},
	})
	return s
}

func TestHorizonsDoNotWrapAround(t *testing.T) {
	for _, lowerBound := range []int{math.MinInt, 0, math.MaxInt} {
		for _, k := range []int{4, math.MaxInt} {
			previous := 0
			watch := solve.WithProgress(func(p solve.Progress) {
				if p.Bound < previous {
					t.Errorf("the bound fell from %d to %d", previous, p.Bound)
				}
				previous = p.Bound
			})
			// A reason would mean that deepening never ended, and the prover had to step in.
			plan, err := solve.Within(t.Context(), stuck(lowerBound), k, watch)
			if err != nil || plan.Status != solve.NoneWithin || plan.Reason != "" || plan.LowerBound < k {
				t.Errorf("within %d, from the bound %d: %+v, %v", k, lowerBound, plan, err)
			}
		}
	}
}

func TestUnknownEngineIsRefusedBeforeAnyProof(t *testing.T) {
	if plan, err := solve.Shortest(t.Context(), stuck(0), solve.WithEngine("a*")); err == nil {
		t.Errorf("the answer is %v, from the engine %q", plan.Status, plan.Engine)
	}
}

func TestLoopOverImprovementsMayAddVariables(t *testing.T) {
	m := model.New()
	xs := m.Ints("x", 3, 0, 1000)
	m.Add(model.AllDifferent(xs...))
	for i, x := range xs {
		m.Hint(x, 1000-i)
	}
	total := model.Sum(xs...)
	m.Minimize(total)
	best := -1
	for solution, err := range solve.Improving(t.Context(), m) {
		if err != nil {
			t.Fatal(err)
		}
		best = solution.Int(total)
		m.Int("later", 0, 1000)
	}
	if best != 3 {
		t.Errorf("the least total is %d, want 3", best)
	}
}

func TestAutomatonIsNotUnrolledPastTheMemoryBudget(t *testing.T) {
	const states = 100
	counter := model.Automaton{Accept: []int{7}}
	for state := range states {
		for step := range 10 {
			counter.Transitions = append(counter.Transitions, model.Transition{From: state, Symbol: step, To: (state + step) % states})
		}
	}
	for length, want := range map[int]solve.Status{3: solve.Solved, 200: solve.Unknown} {
		m := model.New()
		m.Add(model.Regular(m.Ints("step", length, 0, 9), counter))
		result, err := solve.Satisfy(t.Context(), m, solve.WithMaxMemory(4<<20))
		if err != nil || result.Status != want || strings.Contains(result.Reason, "automaton") != (want == solve.Unknown) {
			t.Errorf("%d symbols: %v (%s), with the error %v", length, result.Status, result.Reason, err)
		}
	}
}
