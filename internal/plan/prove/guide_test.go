package prove

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/check/invariant"
	"github.com/decant/decant/internal/check/reference"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/plan/analysis"
	"github.com/decant/decant/internal/testutil/deadendtest"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/tasktest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/model"
)

func TestNarrowingKeepsEveryStateOfAPlan(t *testing.T) {
	forbidden := 0
	proptest.Check(t, 30, func(t *rapid.T) {
		a := deadendtest.Draw(t, tasktest.Options)
		s, err := (&guide{analysis: a}).narrow(t.Context(), a.System)
		if err != nil {
			t.Fatal(err)
		}
		view, _ := a.Task(t.Context())
		graph := tasktest.Explore(a.System)
		for i, distance := range graph.Distances(false) {
			allowed := ir.NewEvaluator(s.Graph, graph.States[i]).Holds(s.Always)
			if !allowed && distance != tasktest.Dead {
				t.Fatalf("%v is forbidden", graph.States[i])
			}
			if !allowed && view.Mutexes == nil {
				forbidden++
			}
		}
	})
	if forbidden == 0 {
		t.Error("no table forbade a state")
	}
}

// The tables come while IC3 runs, and symmetries are used from its first query on.
func TestGuidedIC3AgreesWithBruteForce(t *testing.T) {
	tables := 0
	proptest.Check(t, 80, func(t *rapid.T) {
		a := analysis.New(tasktest.Random(t), tasktest.Options(t))
		if proptest.OneIn(t, 4) {
			a = deadendtest.Draw(t, tasktest.Options)
		}
		s, g, chain := a.System, &guide{analysis: a}, a.DeadEnds()
		a.PublishDeadEnds(nil)
		backend := onOpen{builtin.New(), func() { a.PublishDeadEnds(chain) }}
		d, err := guidedIC3(t.Context(), s, invariant.Trivial(s), g, backend, backends.Config{})
		if _, solvable := tasktest.Optimum(s, false); err != nil || d.Solvable != solvable {
			t.Fatalf("solvable is %v, but %+v, %v", solvable, d, err)
		}
		if _, err := s.Replay(d.Plan); d.Solvable && err != nil {
			t.Fatal(err)
		}
		tables += min(g.terms, 1)
	})
	if tables == 0 {
		t.Error("no table was taken up")
	}
}

// The checker's own formula says whether a region is closed.
func TestRegionsWithMutexesAreClosed(t *testing.T) {
	closed := 0
	proptest.Check(t, 100, func(t *rapid.T) {
		s := tasktest.Doubtful(t)
		boxes, ok, err := Unreachable(t.Context(), tasktest.View(t, s, tasktest.Options(t)), math.MaxInt)
		if !ok || err != nil {
			t.Fatal(ok, err)
		}
		endless, region := *s, reference.Region{Boxes: boxes}
		endless.Goal = ir.False
		solver := cdcl.New(cdcl.Options{})
		_ = reference.Escape(&endless, invariant.Trivial(s), region)(t.Context(), func(clause []int32) error { solver.Add(clause); return nil })
		if status, err := solver.Solve(t.Context(), nil); status != cdcl.Unsat || !region.Contains(s.Start) {
			t.Fatalf("%+v is not closed: %v", region, err)
		}
		closed += min(len(boxes), 1)
	})
	if closed == 0 {
		t.Error("no region had mutexes")
	}
}

type onOpen struct {
	backends.Backend
	call func()
}

func (b onOpen) Open(ctx context.Context, config backends.Config) (backends.Session, error) {
	b.call()
	return b.Backend.Open(ctx, config)
}

func TestImagesOfCubesHoldTheImagesOfTheirStates(t *testing.T) {
	moved := 0
	proptest.Check(t, 100, func(t *rapid.T) {
		a := analysis.New(proptest.Pick(t, tasktest.Random, tasktest.RandomBoard)(t), tasktest.Options(t))
		group, _ := a.Symmetries(t.Context())
		view, _ := a.Task(t.Context())
		states := tasktest.Explore(a.System).States
		for _, g := range group.Generators {
			var c cube
			for v, value := range proptest.Pick(t, states...) {
				for _, upper := range []bool{false, true} {
					if proptest.OneIn(t, 4) {
						c = append(c, bound{v, value, upper})
					}
				}
			}
			image, ok := c.image(view, &g)
			if !ok {
				continue
			}
			for _, state := range states {
				mapped, values := slices.Clone(state), view.StateOf(state)
				for _, v := range g.Vars {
					f := factOf(view, int(g.Facts[view.First()[v]+values[v]]))
					mapped[view.Sources[f.Var].Var] = view.Sources[f.Var].Least + int(f.Value)
				}
				if c.contains(state) != image.contains(mapped) {
					t.Fatalf("%v goes to %v, but %v to %v", c, image, state, mapped)
				}
				if c.contains(state) != image.contains(state) {
					moved++
				}
			}
		}
	})
	if moved == 0 {
		t.Error("no cube had another as its image")
	}
}

func TestImagesSaveQueries(t *testing.T) {
	testsize.Long(t)
	const holes = 4
	pigeons := model.NewSystem[int]()
	var free []model.Bool
	for i := range holes {
		free = append(free, pigeons.Bool(fmt.Sprint("free ", i), true))
	}
	for i := range holes + 1 {
		housed := pigeons.Bool(fmt.Sprint("housed ", i), false)
		pigeons.Goal(housed)
		for j, hole := range free {
			pigeons.Action(i*holes+j, hole.And(housed.Not()), hole.Set(model.False()), housed.Set(model.True()))
		}
	}
	s := tasktest.Open(pigeons)
	queries := func(patience int) int {
		open := func(ctx context.Context) (backends.Session, error) { return builtin.New().Open(ctx, backends.Config{}) }
		g := &guide{analysis: analysis.New(s, analysis.Options{}), patience: patience}
		p := &ic3{s: s, inv: invariant.Trivial(s), guide: g, open: open, frames: make([][]cube, 2), stats: &backends.Stats{}}
		d, err := p.run(t.Context())
		if p.close(); err != nil || d.Solvable {
			t.Fatalf("%+v, %v", d, err)
		}
		return p.asked
	}
	if with, without := queries(0), queries(math.MaxInt); 3*with > 2*without {
		t.Errorf("%d queries, and %d without images", with, without)
	}
}
