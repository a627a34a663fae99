package solve_test

import (
	"testing"

	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

// Bounds alone would go through these domains a value at a time.
func TestDivisibilityOverWideDomains(t *testing.T) {
	k := model.Const
	for threads := 2; threads > 0; threads-- {
		m := model.New()
		x := m.Int("x", 0, 1<<30)
		m.Add(x.Mod(k(2)).Eq(k(0)), x.Mod(k(4)).Eq(k(1)))
		if got, err := solve.Satisfy(t.Context(), m, solve.WithThreads(threads)); err != nil || got.Status != solve.Unsolvable {
			t.Errorf("on %d threads: got %+v, %v", threads, got, err)
		}
		testsize.Long(t) // only two threads can race
	}

	m := model.New()
	x, y, z, gap := m.Int("x", 0, 1<<30), m.Int("y", 0, 1<<30), m.Int("z", 0, 1<<30), m.Int("gap", 1, 100)
	m.Add(x.Eq(y.Mul(k(8))), x.Eq(z.Mul(k(4)).Add(gap)))
	m.Minimize(gap)
	if got, err := solve.Optimize(t.Context(), m); err != nil || got.Status != solve.Optimal || got.Objective != 4 {
		t.Errorf("got %+v, %v; want a gap of 4", got, err)
	}
}

// The demand would follow the capacity up a value at a time.
func TestTinyModelOverVastDomains(t *testing.T) {
	testsize.Long(t)
	const most = 1 << 24
	k, m := model.Const, model.New()
	start, demand, capacity := m.Int("start", 0, most), m.Int("demand", 1, most), m.Int("capacity", 0, most)
	tasks := []model.Task{{Start: k(5), Duration: m.Int("duration", 1, 2)}, {Start: start, Duration: k(most)}}
	m.Add(model.Cumulative(tasks, []model.Int{demand, capacity}, capacity), start.Le(k(5)))
	if got, err := solve.Satisfy(t.Context(), m); err != nil || got.Status != solve.Unsolvable {
		t.Errorf("got %+v, %v", got, err)
	}
}
