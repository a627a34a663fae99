package cp

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// inequality posts a random one over views, and returns what it means.
func (tr *trial) inequality(views ...View) func(point) bool {
	when := proptest.List(tr.t, 0, 2, func() Fact { return tr.view(views...).AtLeast(proptest.Between(tr.t, -1, 1)) })
	terms, limit := proptest.List(tr.t, 0, 6, func() View { return tr.view(views...) }), proptest.Between(tr.t, -3, 3)
	tr.Linear(when, terms, limit)
	return func(p point) bool {
		sum := 0
		for _, term := range terms {
			sum += p.value(term)
		}
		return !p.all(when) || sum <= limit
	}
}

func TestLinear(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		tr := newTrial(t)
		views := []View{tr.variable(-3, 4), tr.variable(-2, 2), tr.variable(0, 3), tr.boolean(), tr.boolean()}
		all := proptest.List(t, 1, 5, func() func(point) bool { return tr.inequality(views...) })
		tr.expect(func(p point) bool {
			return !slices.ContainsFunc(all, func(holds func(point) bool) bool { return !holds(p) })
		})
	})
}

func TestMaximum(t *testing.T) {
	proptest.Check(t, 80, func(t *rapid.T) {
		tr := newTrial(t)
		views := []View{tr.variable(-3, 4), tr.variable(-4, 4), tr.variable(0, 5), tr.variable(-3, 3)}
		result, operands := tr.view(views...), proptest.List(t, 1, 4, func() View { return tr.view(views...) })
		tr.Maximum(result, operands)
		tr.expect(func(p point) bool {
			return p.value(result) == p.value(slices.MaxFunc(operands, func(a, b View) int { return p.value(a) - p.value(b) }))
		})
	})
}

func TestElement(t *testing.T) {
	proptest.Check(t, 80, func(t *rapid.T) {
		tr := newTrial(t)
		views := []View{tr.variable(-3, 4), tr.variable(-4, 4), tr.variable(0, 5)}
		result, cases := tr.view(views...), proptest.List(t, 1, 3, func() Case { return Case{tr.boolean().AtLeast(1), tr.view(views...)} })
		var some []int32
		for _, c := range cases {
			l := tr.literal(c.When)
			for _, other := range some {
				tr.sat.Add([]int32{-l, -other})
			}
			some = append(some, l)
		}
		tr.sat.Add(some)
		tr.Element(result, cases)
		tr.expect(func(p point) bool {
			taken := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !p.holds(c.When) })
			return len(taken) == 1 && p.value(taken[0].Value) == p.value(result)
		})
	})
}

func TestProduct(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		tr := newTrial(t)
		views := []View{tr.variable(-4, 4), tr.variable(-3, 5), tr.variable(-12, 12)}
		result, a, b := tr.view(views[2], views[2], views[0]), tr.view(views[0]), tr.view(views[1])
		if proptest.OneIn(t, 3) {
			b = a
		}
		tr.Product(result, a, b)
		tr.expect(func(p point) bool { return p.value(result) == p.value(a)*p.value(b) })
	})
}

// Over domains this wide, a cycle that went unnoticed would never end.
func TestCycles(t *testing.T) {
	const wide = ir.Limit / 8
	for name, post := range map[string]func(s *Solver, x, y, z View, gap int){
		"precedences": func(s *Solver, x, y, z View, gap int) {
			s.Linear(nil, []View{x, y.Neg()}, -3)
			s.Linear(nil, []View{y, z.Neg()}, -4)
			s.Linear([]Fact{s.Literal(1)}, []View{z, x.Neg()}, 7-gap)
		},
		"multiples": func(s *Solver, x, y, z View, gap int) {
			s.Linear(nil, []View{x.Times(2), y.Neg()}, 0)
			s.Linear([]Fact{s.Literal(1)}, []View{y.Times(3), x.Times(-6), z}, -gap)
		},
		"maximum": func(s *Solver, x, y, z View, gap int) {
			s.Maximum(x, []View{y, Const(-1)})
			s.Linear([]Fact{s.Literal(1)}, []View{y, x.Neg(), z}, -gap)
		},
		"element": func(s *Solver, x, y, z View, gap int) {
			s.Element(x, []Case{{s.Literal(1), y}, {s.Literal(-1), z}})
			s.Linear(nil, []View{y, x.Neg()}, -gap)
		},
	} {
		for gap, want := range []cdcl.Status{cdcl.Sat, cdcl.Unsat} {
			sat := cdcl.NewPortfolio(1, cdcl.Options{})
			s := New(sat)
			newInt := func() View { return s.NewInt(ir.Range(0, wide), Decision).View() }
			post(s, newInt(), newInt(), newInt(), gap)
			if got, err := sat.Solve(t.Context(), []int32{1}); got != want {
				t.Errorf("%s with a gap of %d: got %v, %v", name, gap, got, err)
			}
		}
	}
}

func TestTable(t *testing.T) {
	proptest.Check(t, 80, func(t *rapid.T) {
		tr := newTrial(t)
		views := []View{tr.variable(-3, 3), tr.variable(-2, 3), tr.variable(0, 3), tr.boolean()}
		columns := proptest.List(t, 1, 4, func() View { return tr.view(views...) })
		var cells []int
		for range proptest.Between(t, 1, 40) * len(columns) {
			cells = append(cells, proptest.Between(t, -2, 3))
		}
		tr.Table(columns, NewRelation(cells, len(columns), func() {}))
		tr.expect(func(p point) bool {
			return slices.ContainsFunc(slices.Collect(slices.Chunk(cells, len(columns))), func(row []int) bool {
				return slices.EqualFunc(columns, row, func(v View, cell int) bool { return p.value(v) == cell })
			})
		})
	})
}
