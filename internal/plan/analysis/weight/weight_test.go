package weight

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/plan/analysis/task"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/tasktest"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
)

func TestWeightsNeverDenyAPlan(t *testing.T) {
	found := 0
	proptest.Check(t, 600, func(t *rapid.T) {
		s, options := tasktest.Doubtful(t), tasktest.Options(t)
		options.NoMutexes = proptest.OneIn(t, 2)
		view := tasktest.View(t, s, options)
		if view.Unsolvable != "" {
			return
		}
		w, err := Find(t.Context(), view, budget.DefaultMemory)
		if _, solvable := tasktest.Optimum(s, false); err != nil || w != nil && solvable {
			t.Fatalf("%v, %v", w, err)
		}
		if w != nil {
			found++
		}
	})
	if found == 0 {
		t.Error("no weights were found")
	}
}

// Each move trades three of one coin for two of the next, or back. Their worths are powers of 3/2, which floating point
// does not hold, and the goal is worth more than the start.
func TestWeightsPastFloatingPoint(t *testing.T) {
	const kinds = 40
	s, coins := model.NewSystem[int](), []model.Int(nil)
	for i := range kinds {
		coins = append(coins, s.Int("coins", 0, 7, 3))
		s.Goal(coins[i].In(3 + 2*(i/(kinds-1))))
	}
	for i, next := range coins[1:] {
		for _, sign := range []int{1, -1} {
			s.Action(sign*(i+1), model.True(), coins[i].Set(coins[i].Sub(model.Const(3*sign))), next.Set(next.Add(model.Const(2*sign))))
		}
	}
	w, err := Find(t.Context(), tasktest.View(t, tasktest.Open(s), task.Options{NoMutexes: true}), budget.DefaultMemory)
	if w == nil || w.Goal.Cmp(w.Start) <= 0 || w.Goal.BitLen() <= 53 {
		t.Fatalf("%v, %v", w, err)
	}
}

// Water is poured between jugs in any amount, and none is ever added.
func TestOperatorsEnterAsTheyAreNeeded(t *testing.T) {
	for last, want := range map[int]bool{4: false, 5: true} {
		s, jugs := model.NewSystem[[3]int](), []model.Int(nil)
		for i, amounts := range [][2]int{{9, 2}, {0, 3}, {0, last}} {
			jugs = append(jugs, s.Int("jug", 0, 9, amounts[0]))
			s.Goal(jugs[i].In(amounts[1]))
		}
		for move := range 27 {
			from, to, by := move%3, (move+1)%3, model.Const(1+move/3)
			s.Action([3]int{from, to, move}, model.True(), jugs[from].Set(jugs[from].Sub(by)), jugs[to].Set(jugs[to].Add(by)))
		}
		view := tasktest.View(t, tasktest.Open(s), task.Options{NoMutexes: true})
		w, err := Find(t.Context(), view, budget.DefaultMemory)
		if len(view.Operators) <= manyPerFact*view.NumFacts() || err != nil || (w != nil) != want {
			t.Errorf("with %d operators and %d in the last jug: %v, %v", len(view.Operators), last, w, err)
		}
	}
}

func TestWhole(t *testing.T) {
	got := whole([]big.Rat{*big.NewRat(2, 3), *big.NewRat(-1, 1), *big.NewRat(4, 5), {}}, work.Of(t.Context()))
	for i, want := range []int64{5, 0, 6, 0} {
		if got[i].Int64() != want {
			t.Errorf("number %d is %v, not %d", i, &got[i], want)
		}
	}
}

func TestMemoryBudget(t *testing.T) {
	if _, err := Find(t.Context(), tasktest.View(t, tasktest.Open(tasktest.Pebbles(9)), task.Options{}), 10_000); !budget.Overdrawn(err) {
		t.Errorf("got %v", err)
	}
}
