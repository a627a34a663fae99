package relax

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// A trial is a random program, its solutions by brute force, and a solver in which column j is variable j+1.
type trial struct {
	t         *rapid.T
	program   Program
	cost      Sum
	rows      []Sum // each at most 0
	solutions [][]int

	sat    *cdcl.Portfolio
	solver *cp.Solver
	views  []cp.View
}

func valueAt(s Sum, point []int) int {
	value := s.Constant
	for _, t := range s.Terms {
		value += t.Coef * point[t.Column]
	}
	return value
}

func times(coef int, s Sum) (product Sum) {
	product.AddSum(coef, s)
	return product
}

func newTrial(t *rapid.T) *trial {
	tr, random := &trial{t: t, sat: cdcl.NewPortfolio(1, cdcl.Options{})}, proptest.Bulk(t)
	tr.solver = cp.New(tr.sat)
	points := [][]int{nil}
	for len(points) < 200 {
		top := proptest.Pick(t, 1, 1, 1, 2, 4)
		tr.program.AddColumn(top)
		tr.views = append(tr.views, tr.solver.NewInt(ir.Range(0, top), cp.Decision).View())
		var longer [][]int
		for _, p := range points {
			for value := range top + 1 {
				longer = append(longer, append(slices.Clone(p), value))
			}
		}
		points = longer
	}
	draw := func() (s Sum) {
		size := proptest.Pick(t, 20, 20, 1, 1, ir.Limit>>40+1, ir.Limit>>6)
		for _, j := range random.Perm(len(tr.views))[:proptest.Between(t, 2, len(tr.views))] {
			s.Add((1+random.IntN(size))*(1-2*random.IntN(2)), int32(j))
		}
		return s
	}
	tr.cost = draw()
	tr.program.Cost = times(1, tr.cost)
	planted := points[random.IntN(len(points))]
	proptest.Repeat(t, 1, 6, func() {
		s := draw()
		s.Constant = -valueAt(s, planted) - proptest.Pick(t, 0, 0, 1, 5, -1)
		if tr.rows = append(tr.rows, s); proptest.OneIn(t, 6) {
			tr.rows = append(tr.rows, times(-1, s))
			tr.program.Zero(times(1, s))
		} else {
			tr.program.AtMostZero(times(1, s))
		}
	})
	tr.solutions = slices.DeleteFunc(points, func(p []int) bool {
		return slices.ContainsFunc(tr.rows, func(s Sum) bool { return valueAt(s, p) > 0 })
	})
	return tr
}

// checkRows fails if a row, or a cut that is loaded, rules out one of the solutions.
func (tr *trial) checkRows(r *Relaxation, solutions [][]int) {
	for _, w := range slices.Concat(r.rows, r.loaded) {
		for _, p := range solutions {
			if sum := valueAt(Sum{Terms: w.terms}, p); sum < w.lo || sum > w.hi {
				tr.t.Fatalf("%+v rules out %v", *w, p)
			}
		}
	}
}

func TestCutsAndBoundsHoldInEverySolution(t *testing.T) {
	cuts, exact := 0, 0
	proptest.Check(t, 600, func(t *rapid.T) {
		tr := newTrial(t)
		r := New(t.Context(), &tr.program, -ir.Limit)
		for !r.settled {
			r.tightenOnce()
			tr.checkRows(r, tr.solutions)
			if slices.ContainsFunc(r.loaded, func(w *row) bool { return w.cut }) {
				cuts++
			}
		}
		for _, p := range tr.solutions {
			if cost := valueAt(tr.cost, p); cost < r.Bound() {
				t.Fatalf("%v costs %d, below the bound %d", p, cost, r.Bound())
			} else if cost == r.Bound() {
				exact++
			}
		}
	})
	if !testing.Short() && (cuts < 100 || exact < 100) {
		t.Errorf("only %d rounds had cuts, and %d bounds were exact", cuts, exact)
	}
}

// A scatterer decides random bounds half the time, so that the relaxation meets all kinds of states.
type scatterer struct {
	*rand.Rand
	views []cp.View
}

func (s scatterer) Branch(e *cp.Engine) (cp.Fact, bool) {
	x := s.views[s.IntN(len(s.views))]
	if lo, hi := e.Min(x), e.Max(x); lo < hi && s.IntN(2) == 0 {
		return x.AtMost(lo + s.IntN(hi-lo)), true
	}
	return cp.Fact{}, false
}

// The solver has no constraints but the relaxation. The test itself throws out the points that this lets through.
func TestSearchFindsEverySolutionWithinALimit(t *testing.T) {
	explained := 0
	proptest.Check(t, 150, func(t *rapid.T) {
		tr := newTrial(t)
		limit := ir.Limit
		if len(tr.solutions) > 0 {
			limit = valueAt(tr.cost, proptest.Pick(t, tr.solutions...))
		}
		want := slices.DeleteFunc(tr.solutions, func(p []int) bool { return valueAt(tr.cost, p) > limit })
		if len(want) > 40 {
			t.Skip("too many solutions")
		}
		links, used := make([]Link, len(tr.views)), int32(0)
		fresh := func() int32 {
			used = max(used, tr.solver.Variables()) + 1
			tr.solver.Claim(used)
			return used
		}
		for j, v := range tr.views {
			links[j] = proptest.Pick(t, Link{v, v}, Link{v, v}, Link{v, v}, Link{v, cp.Const(tr.program.tops[j])}, Link{cp.Const(0), v})
		}
		r := New(t.Context(), &tr.program, -ir.Limit)
		if err := r.Tighten(t.Context(), time.Duration(proptest.IntN(t, 2))*time.Second); err != nil {
			t.Fatal(err)
		}
		assumed := fresh()
		within := tr.solver.Literal(assumed)
		tr.solver.PostFirst(func(e *cp.Engine) {
			Attach(e, r, links).LimitIf(within, limit)
			e.SetBrancher(scatterer{proptest.Bulk(t), tr.views})
			e.Audit(func(because []cp.Fact, f cp.Fact) {
				explained++
				for _, p := range want {
					holds := func(f cp.Fact) bool {
						return (1-2*int(f.Var&1))*slices.Concat([]int{0}, p, []int{1})[f.Var/2] >= f.Min
					}
					atRoot := !slices.ContainsFunc(tr.views, func(v cp.View) bool {
						return !holds(v.AtLeast(e.RootMin(v))) || !holds(v.AtMost(-e.RootMin(v.Neg())))
					})
					if atRoot && e.RootMin(within.Var.Neg().View()) < 0 && !holds(f) && !slices.ContainsFunc(because, func(f cp.Fact) bool { return !holds(f) }) {
						t.Fatalf("%v does not imply %v: see %v", because, f, p)
					}
				}
			})
		})
		var got [][]int
		for {
			status, err := tr.sat.Solve(t.Context(), []int32{assumed})
			if err != nil {
				t.Fatal(err)
			}
			if status == cdcl.Unsat {
				break
			}
			point, other := make([]int, len(tr.views)), []int32{-assumed}
			for j, v := range tr.views {
				point[j] = tr.solver.Value(v.Var)
			}
			for j, v := range tr.views {
				for _, f := range [...]cp.Fact{v.AtMost(point[j] - 1), v.AtLeast(point[j] + 1)} {
					if -f.Min >= 0 && f.Var&1 == 1 || f.Var&1 == 0 && f.Min <= r.tops[j] {
						other = append(other, fresh())
						tr.solver.Attach(used, f)
					}
				}
			}
			tr.sat.Add(other)
			if valueAt(tr.cost, point) <= limit && !slices.ContainsFunc(tr.rows, func(s Sum) bool { return valueAt(s, point) > 0 }) {
				got = append(got, point)
			}
		}
		slices.SortFunc(got, slices.Compare)
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
	})
	if !testing.Short() && explained < 500 {
		t.Errorf("only %d explanations were checked", explained)
	}
}
