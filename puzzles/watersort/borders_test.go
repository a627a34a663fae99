package watersort_test

import (
	"math/rand/v2"
	"testing"

	"github.com/decant/decant/internal/bridge"
	"github.com/decant/decant/internal/puzzletest"
	"github.com/decant/decant/internal/search"
	"github.com/decant/decant/internal/tuned"
	"github.com/decant/decant/puzzles/watersort"
	"github.com/decant/decant/solve"
)

func relaxationHolds(t testing.TB, level watersort.Puzzle) bool {
	t.Helper()
	m, err := innerOf(t, systemOf(t, level)).Relaxation.Build(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result, err := solve.Satisfy(t.Context(), bridge.WrapModel(m))
	if err != nil || result.Status == solve.Unknown {
		t.Fatalf("%+v: got %v, %v", level, result.Status, err)
	}
	return result.Found()
}

func TestRelaxationAgainstSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 6))
	refuted := 0
	for i := range 100 * *scale {
		level := *puzzletest.Sort(random).Sort
		if i%2 == 0 {
			level = tight(random)
		}
		holds := relaxationHolds(t, level)
		result, err := search.Run(t.Context(), tuned.NewBorders(level), search.Options{Algorithm: search.DFS})
		if err != nil || holds != (result.Outcome == search.Found) {
			t.Fatalf("%+v: the model says %v, but the search %v, %v", level, holds, result.Outcome, err)
		}
		if !holds {
			if refuted++; optimumOf(t, level) != puzzletest.Unreachable {
				t.Fatalf("%+v has a plan, but its relaxation has no solution", level)
			}
		}
	}
	if refuted == 0 {
		t.Error("no level was refuted")
	}
}
