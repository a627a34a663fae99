package solve_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/puzzletest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/model"
	"github.com/decant/decant/puzzles/jugs"
	"github.com/decant/decant/puzzles/watersort"
	"github.com/decant/decant/solve"
)

func ExampleProve() {
	s, _ := jugs.Puzzle{Capacities: []int{999_998, 1_000_002}, Goal: jugs.Any(5)}.System(context.Background())
	answer, _ := solve.Prove(context.Background(), s)
	fmt.Println(answer.Status, "-", answer.Reason)
	// Output: unsolvable - every amount stays a multiple of 2, and 5 is not
}

func proveAgrees[M comparable](t proptest.T, s *model.System[M], graph *puzzletest.Graph) solve.Status {
	t.Helper()
	answer, err := solve.Prove(t.Context(), s)
	solvable := graph.Distance[0] != puzzletest.Unreachable
	if err != nil || solvable && answer.Status != solve.Solved || !solvable && (answer.Status != solve.Unsolvable || answer.Reason == "") {
		t.Fatalf("the distance is %d, but: %+v, %v", graph.Distance[0], answer, err)
	}
	return answer.Status
}

func TestProveAgreesWithBruteForce(t *testing.T) {
	testsize.Long(t)
	verdicts := map[solve.Status]int{}
	proptest.Check(t, 30, func(t *rapid.T) {
		level, amounts, own := puzzletest.Sort(t), puzzletest.Jugs(t), puzzletest.System(t)
		tubes, _ := level.Puzzle.System(t.Context())
		positions := puzzletest.Explore(level)
		if level.Capacities != nil && positions.Distance[0] == puzzletest.Unreachable && len(positions.Distance) > 100 {
			t.Skip("with unequal tubes the proof may fall to IC3, which can take many seconds on so many positions")
		}
		verdicts[proveAgrees(t, tubes, positions)]++
		pours, _ := amounts.Puzzle.System(t.Context())
		verdicts[proveAgrees(t, pours, puzzletest.Explore(amounts))]++
		inner, _ := unwrap.System(own)
		graph, _ := puzzletest.ExploreSystem(inner)
		verdicts[proveAgrees(t, own, graph)]++
	})
	if min(verdicts[solve.Solved], verdicts[solve.Unsolvable]) < testsize.Rounds(20) {
		t.Errorf("verdicts: %v", verdicts)
	}
}

// noJugIsFullOrEmpty has no plan, and no linear invariant shows that.
func noJugIsFullOrEmpty() *model.System[jugs.Move] {
	s, _ := jugs.Puzzle{Capacities: []int{5, 3, 7}, Goal: jugs.Each{1, 1, 1}}.System(context.Background())
	return s
}

// onlyPowersOfTwo has no plan either, and is too wide for mutexes to show that.
func onlyPowersOfTwo() *model.System[string] {
	s := model.NewSystem[string]()
	n := s.Int("n", 0, 1<<17, 1)
	s.Action("double", model.True(), n.Set(n.Add(n)))
	s.Action("reset", model.True(), n.Set(model.Const(1)))
	s.Goal(n.Eq(model.Const(6)))
	return s
}

type relabelled struct{ backends.Backend }

func (relabelled) Name() string { return "another" }

func TestDeepeningEndsWithoutAPlan(t *testing.T) {
	testsize.Long(t)
	first, err := solve.Shortest(t.Context(), onlyPowersOfTwo())
	if err != nil || first.Status != solve.Unsolvable || first.Backend != "builtin" || first.Engine != solve.SAT {
		t.Fatalf("%+v, %v", first, err)
	}
	if again, _ := solve.Shortest(t.Context(), onlyPowersOfTwo()); !reflect.DeepEqual(first, again) {
		t.Errorf("two runs differ:\n%+v\n%+v", first, again)
	}
	byClock, err := solve.Within(t.Context(), onlyPowersOfTwo(), 1<<40, solve.WithBackend(relabelled{builtin.New()}))
	if err != nil || byClock.Status != solve.NoneWithin || !strings.Contains(byClock.Reason, "any length") {
		t.Errorf("%+v, %v", byClock, err)
	}
}

func TestProveFallsBackOnTheExactRules(t *testing.T) {
	testsize.Long(t)
	level := watersort.Puzzle{Capacity: 6, Pour: watersort.Whole}
	for _, tube := range []string{"accabc", "aababc", "abcbbc", ""} {
		level.Tubes = append(level.Tubes, strings.Split(tube, ""))
	}
	s, _ := level.System(t.Context())
	if answer, err := solve.Prove(t.Context(), s); err != nil || answer.Status != solve.Unsolvable {
		t.Errorf("%+v, %v", answer, err)
	}
}

func TestInvariantsServeEveryEngine(t *testing.T) {
	s, _ := jugs.Puzzle{Capacities: []int{999_999_998, 1_000_000_000}, Goal: jugs.Any(1)}.System(t.Context())
	for _, engine := range []solve.Engine{solve.SAT, solve.BFS, solve.DFS, solve.AStar} {
		answer, err := solve.Shortest(t.Context(), s, solve.WithEngine(engine), solve.WithMaxMemory(1<<20))
		if err != nil || answer.Status != solve.Unsolvable || answer.Engine != engine || answer.Backend != "presolve" {
			t.Errorf("%+v, %v", answer, err)
		}
	}
	if answer, err := solve.Exactly(t.Context(), s, 1<<40); err != nil || answer.Status != solve.NoneExactly {
		t.Errorf("%+v, %v", answer, err)
	}
}

func TestProveNeverSaysNoWhenItGivesUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if answer, err := solve.Prove(ctx, noJugIsFullOrEmpty()); err != nil || answer.Status != solve.Unknown || answer.Reason == "" {
		t.Errorf("cancelled: %+v, %v", answer, err)
	}
	if answer, err := solve.Prove(t.Context(), noJugIsFullOrEmpty(), solve.WithMaxMemory(1000)); err != nil || answer.Status != solve.Unknown {
		t.Errorf("with little memory: %+v, %v", answer, err)
	}
	s, errBuild := noJugIsFullOrEmpty(), errors.New("broken")
	s.Relax("no", func(context.Context, *model.Model) error { return errBuild })
	if answer, err := solve.Prove(t.Context(), s); !errors.Is(err, errBuild) {
		t.Errorf("with a broken relaxation: %+v, %v", answer, err)
	}
}
