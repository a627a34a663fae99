package exists

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/plan/analysis"
	"github.com/decant/decant/internal/plan/unroll/layers"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/tasktest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
)

// An unrolling is some steps of a task that end in the goal.
type unrolling struct {
	*layers.Layers
	order   *order
	session *session.Session
}

func unrolled(t *rapid.T, s tasktest.Sample, steps int) unrolling {
	cliques, err := s.Mutexes.Cliques(t.Context(), proptest.Pick(t, 1000, 0))
	if err != nil {
		t.Fatal(err)
	}
	u := unrolling{Layers: layers.New(t.Context(), s.Task, cliques), order: newOrder(s.Task, work.Of(t.Context()))}
	if !proptest.OneIn(t, 4) {
		u.ShareTransitions()
	}
	u.session = session.NewRun(session.Settings{}.WithDefaults()).NewSession(u.Graph, 0)
	for range steps {
		u.order.extend(u.Layers)
	}
	u.Clause(u.Goal(steps))
	return u
}

func (u unrolling) check(t *rapid.T, assumptions ...ir.Ref) session.Verdict {
	if err := u.session.Add(t.Context(), u.Take()); err != nil {
		t.Fatal(err)
	}
	v, err := u.session.Check(t.Context(), assumptions...)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// dials is a random system whose variables have too many values for the order to tell them apart.
func dials(t *rapid.T) tasktest.Sample {
	const values = 6
	s := model.NewSystem[int]()
	dial := []model.Int{s.Int("a", 0, values-1, 0), s.Int("b", 0, values-1, 0), s.Int("c", 0, values-1, 0)}
	value := func() model.Int { return model.Const(proptest.Between(t, 0, values-1)) }
	for i := range len(dial) * values {
		guard := dial[proptest.Between(t, 0, len(dial)-1)].Eq(model.Const(proptest.Between(t, 0, 1)))
		s.Action(i, guard, dial[i/values].Set(model.Const(i%values)))
	}
	s.Goal(dial[0].Eq(value()).And(dial[1].Eq(value())).And(dial[2].Eq(value())))
	return tasktest.Sample{Task: tasktest.View(t, tasktest.Open(s), analysis.Options{}), Graph: tasktest.Explore(tasktest.Open(s))}
}

// Each pair of operators is forced into each step, since a solver left to itself might never try them together.
func TestEverySolutionIsAPlan(t *testing.T) {
	testsize.Long(t)
	t.Parallel()
	parallel := 0
	proptest.Check(t, 300, func(t *rapid.T) {
		s := proptest.Pick(t, tasktest.Draw, tasktest.Draw, tasktest.Draw, dials)(t)
		if s.Unsolvable != "" {
			return
		}
		u := unrolled(t, s, min(s.Graph.Distances(false)[0], 4)+1)
		for _, step := range u.Steps[:min(3, len(u.Steps))] {
			taken := proptest.Shuffled(t, step.Taken)
			for i, a := range taken[:min(len(taken), 7)] {
				for _, b := range taken[:i] {
					v := u.check(t, a, b)
					if !v.Satisfiable {
						continue
					}
					parallel++
					steps := u.Operators(v.Values)
					if _, err := s.System.Replay(s.Plan(u.order.play(steps))); err != nil {
						t.Fatalf("%v of %+v: %v", steps, s.Operators, err)
					}
				}
			}
		}
	})
	if parallel == 0 {
		t.Error("no step had two moves")
	}
}

func TestEveryPlanIsASolutionWithOneMoveAStep(t *testing.T) {
	testsize.Long(t)
	t.Parallel()
	proptest.Check(t, 200, func(t *rapid.T) {
		s := tasktest.Draw(t)
		if s.Distances[0] == tasktest.Dead {
			return
		}
		operators, _ := s.Wander(t)
		u := unrolled(t, s, len(operators)+1)
		for i, step := range u.Steps {
			for j, o := range step.Ops {
				if i == len(operators) || o != operators[i] {
					u.Clause(step.Taken[j].Not())
				} else {
					u.Clause(step.Taken[j])
				}
			}
		}
		v := u.check(t)
		if !v.Satisfiable || len(slices.Concat(u.Operators(v.Values)...)) != len(operators) {
			t.Fatalf("%v is no solution", operators)
		}
	})
}

// plain is a backend that neither follows a guide nor counts its work.
type plain struct{ backends.Backend }

func (p plain) Open(ctx context.Context, config backends.Config) (backends.Session, error) {
	inner, err := p.Backend.Open(ctx, config)
	return struct{ backends.Session }{inner}, err
}

func ask(ctx context.Context, a *analysis.Analysis, limit *int, settings session.Settings) (plan.Result[int], error) {
	o := plan.Options[int]{Settings: settings.WithDefaults()}
	if a.Options.Costs {
		o.Measure = a.System.Cost
	}
	return plan.Solve(ctx, plan.Question{Objective: plan.Any, Limit: limit}, o, Worker(a))
}

func TestAgreesWithPlainSearch(t *testing.T) {
	t.Parallel()
	statuses := map[plan.Status]int{}
	proptest.Check(t, 300, func(t *rapid.T) {
		a := analysis.New(tasktest.Random(t), tasktest.Options(t))
		settings := proptest.Pick(t, session.Settings{}, session.Settings{}, session.Settings{Backend: plain{builtin.New()}}, session.Settings{Config: backends.Config{Threads: 2}})
		optimum, solvable := tasktest.Optimum(a.System, a.Options.Costs)
		limits := []*int{nil, new(optimum), new(max(optimum-1, 0))}
		if !solvable { // only a limit on the steps ends the work
			a.Options.Costs, limits = false, []*int{new(6)}
		}
		for _, limit := range limits {
			got, err := ask(t.Context(), a, limit, settings)
			if err == nil && got.Found() {
				_, err = a.System.Replay(got.Moves)
			}
			if err != nil || got.LowerBound > optimum || limit == nil && !got.Found() || got.Status == plan.NoneWithin && *limit >= optimum {
				t.Fatalf("got %+v, %v; the optimum is %d", got, err, optimum)
			}
			statuses[got.Status]++
		}
	})
	if statuses[plan.Solved] == 0 || statuses[plan.NoneWithin] == 0 || statuses[plan.Unknown] == 0 {
		t.Errorf("only these were seen: %v", statuses)
	}
}

// Each door must be passed before it is locked, which one step can do only in that order.
func TestAStepMayDisableItsOwnMoves(t *testing.T) {
	t.Parallel()
	s := model.NewSystem[int]()
	for i := range 20 {
		locked, passed := s.Bool("locked", false), s.Bool("passed", false)
		s.Action(2*i, locked.Not(), locked.Set(model.True()))
		s.Action(2*i+1, locked.Not(), passed.Set(model.True()))
		s.Goal(locked.And(passed))
	}
	v := tasktest.View(t, tasktest.Open(s), analysis.Options{})
	if x := newOrder(v, work.Of(t.Context())); len(x.chains)+len(x.rivals) > 0 {
		t.Errorf("an acyclic disabling graph needs no clauses, but got %+v", x)
	}
}

func TestTheGuideNeedsFewConflicts(t *testing.T) {
	testsize.Long(t)
	t.Parallel()
	got, err := ask(t.Context(), analysis.New(tasktest.Open(tasktest.Gripper(20)), analysis.Options{}), nil, session.Settings{})
	if err != nil || !got.Found() || got.Stats.Conflicts > 20_000 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRunningOutOfMemoryIsNoAnswer(t *testing.T) {
	t.Parallel()
	a := analysis.New(tasktest.Open(tasktest.Hanoi(9)), analysis.Options{})
	got, err := ask(t.Context(), a, nil, session.Settings{Config: backends.Config{MaxMemory: 1 << 20}})
	if !budget.Overdrawn(err) || got.Status != plan.Unknown || got.LowerBound == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}
