package solve_test

import (
	"testing"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

func queens(n int) (*model.Model, []model.Int) {
	m := model.New()
	rows := m.Ints("row", n, 0, n-1)
	up, down := make([]model.Int, n), make([]model.Int, n)
	for i, row := range rows {
		up[i], down[i] = row.Add(model.Const(i)), row.Sub(model.Const(i))
	}
	m.Add(model.AllDifferent(rows...), model.AllDifferent(up...), model.AllDifferent(down...))
	return m, rows
}

func BenchmarkAll(b *testing.B) {
	for _, c := range []struct {
		name      string
		solutions int
		state     func(m *model.Model) (on []model.Int)
	}{
		{"range", 100_000, func(m *model.Model) []model.Int { return m.Ints("x", 1, 1, 100_000) }},
		{"digits", 100_000, func(m *model.Model) []model.Int { return m.Ints("x", 5, 0, 9) }},
		{"bits", 1 << 16, func(m *model.Model) []model.Int { return m.Ints("x", 16, 0, 1) }},
		{"permutations", 40_320, func(m *model.Model) []model.Int {
			m.Add(model.AllDifferent(m.Ints("x", 8, 1, 8)...))
			return nil
		}},
		{"projected", 44_850, func(m *model.Model) []model.Int {
			x := m.Ints("x", 3, 0, 300)
			m.Add(x[0].Lt(x[1]), x[1].Lt(x[2]))
			return x[:2]
		}},
		{"queens", 2680, nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			m, on := queens(11)
			if c.state != nil {
				m = model.New()
				on = c.state(m)
			}
			for b.Loop() {
				found := 0
				for _, err := range solve.All(b.Context(), m, on) {
					if found++; err != nil {
						b.Fatal(err)
					}
				}
				if found != c.solutions {
					b.Fatalf("found %d solutions, want %d", found, c.solutions)
				}
			}
		})
	}
}
