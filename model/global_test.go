package model_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
	"github.com/decant/decant/verify"
)

func TestCountDistinct(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		m := model.New()
		variables := m.Ints("x", 3, -1, 2)
		xs := proptest.List(t, 0, 5, func() model.Int { // constants, and narrow and wide expressions
			scale := model.Const(proptest.Pick(t, 1, 1, 0, -1, 1000, 1000))
			return proptest.Pick(t, variables...).Mul(scale).Add(model.Const(proptest.IntN(t, 2)))
		})
		count, g := model.CountDistinct(xs...), unwrap.Int(variables[0]).Graph
		for values := range modeltest.Assignments(g) {
			solution := unwrap.Solution(g, values)
			if got, want := solution.Int(count), ir.DomainOf(solution.Ints(xs)...).Size(); got != want {
				t.Fatalf("%v has %d different values, not %d", solution.Ints(xs), want, got)
			}
		}
	})
}

func TestCountDistinctOfWideVariablesIsSmall(t *testing.T) {
	m := model.New()
	xs := m.Ints("x", 4, 0, 1e9)
	m.Add(model.CountDistinct(xs...).In(3))
	result, err := solve.Satisfy(t.Context(), m)
	if err != nil || !result.Found() || ir.DomainOf(result.Solution.Ints(xs)...).Size() != 3 || result.Stats.Clauses > 20_000 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestMisusedGlobals(t *testing.T) {
	x, square := model.Consts(0), [][]model.Bool{{{}, {}}, {{}, {}}}
	for want, global := range map[string]model.Bool{
		"BinPacking has 2 sizes for 1 items":          model.BinPacking(x, []int{1, 2}, x),
		"item 0 of BinLoads has the negative size":    model.BinLoads(x, []int{-1}, x),
		"integer overflow":                            model.BinPacking(slices.Concat(x, x), []int{math.MaxInt, math.MaxInt}, x),
		"no depot":                                    model.Routes(nil, nil, 0),
		"1 demands for the 2 places":                  model.Routes(square, []int{0}, 1),
		"place 1 of Routes has the negative demand":   model.Routes(square, []int{0, -1}, 1),
		"the depot, but has the demand 3":             model.Routes(square, []int{3, 1}, 1),
		"the capacity of Routes, -1, is negative":     model.Routes(square, nil, -1),
		"row 0 of Routes has 2 arcs for 1 places":     model.Routes(square[:1], nil, 0),
		"an expression can leave the supported range": model.Routes(square, []int{0, math.MaxInt}, 1),
	} {
		m := model.New()
		if m.Add(global); m.Err() == nil || !strings.Contains(m.Err().Error(), want) {
			t.Errorf("got %v, want %q", m.Err(), want)
		}
	}
}

// Three counters start at 0 and may rise. Each goal is a global, which takes so many moves to meet, or cannot be met.
func TestSystemsWithGlobalsAreSolvedAndCertified(t *testing.T) {
	k := model.Const
	arcsOf := func(x []model.Int) [][]model.Bool {
		return [][]model.Bool{{{}, x[0].In(1, 2), x[0].In(2)}, {x[1].In(0), {}, x[1].In(1)}, {x[2].In(0), x[2].In(1), {}}}
	}
	for name, c := range map[string]struct {
		goal  func(x []model.Int) model.Bool
		moves int
	}{
		"subcircuit": {func(x []model.Int) model.Bool { return model.Subcircuit(x...) }, 3},
		"routes":     {func(x []model.Int) model.Bool { return model.Routes(arcsOf(x), []int{0, 1, 1}, 1) }, 2},
		"no routes":  {func(x []model.Int) model.Bool { return model.Routes(arcsOf(x), []int{0, 1, 2}, 1) }, -1},
		"packing":    {func(x []model.Int) model.Bool { return model.BinPacking(x, []int{2, 2, 1}, model.Consts(3, 3)) }, 1},
		"no loads":   {func(x []model.Int) model.Bool { return model.BinLoads(x, []int{2, 2, 2}, model.Consts(3, 3)) }, -1},
		"except":     {func(x []model.Int) model.Bool { return model.AllDifferentExcept(x, 1) }, 2},
		"distinct":   {func(x []model.Int) model.Bool { return model.CountDistinct(x...).In(3) }, 3},
		"rectangles": {func(x []model.Int) model.Bool {
			return model.NoOverlap2D(model.Rectangle{X: x[0], Y: x[1], Width: k(2), Height: k(3)}, model.Rectangle{X: x[2], Width: k(2), Height: k(3)})
		}, 2},
	} {
		for _, engine := range []solve.Engine{solve.SAT, solve.AStar} {
			s := model.NewSystem[int]()
			var x []model.Int
			for i := range 3 {
				x = append(x, s.Int("", 0, 2, 0))
				s.Action(i, model.True(), x[i].Set(x[i].Add(k(1))))
			}
			s.Goal(c.goal(x))
			plan, err := solve.Shortest(t.Context(), s, solve.WithEngine(engine))
			if err != nil || c.moves < 0 && plan.Status != solve.Unsolvable || c.moves >= 0 && len(plan.Moves) != c.moves {
				t.Fatalf("%s, by %s: got %+v, %v", name, engine, plan, err)
			}
			var file bytes.Buffer
			if _, err := solve.Certify(t.Context(), &file, s, plan); err != nil {
				t.Fatalf("%s, by %s: %v", name, engine, err)
			}
			if report, err := verify.Certificate(t.Context(), s, &file); err != nil || !report.Valid {
				t.Errorf("%s, by %s: got %+v, %v", name, engine, report, err)
			}
		}
	}
}
