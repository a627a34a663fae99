package cdcl

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/testsize"
)

// hurried reaches every periodic task within a few conflicts.
var hurried = tuning{
	reduce: 2, rephase: 2, mode: 3, review: 3, denseDecisions: 3, vmtfRestart: 1, vsidsRestart: 1, stableRestart: 1,
	poll: 16, share: 1, vivify: 1, eliminate: 1, decay: 0.95,
}

// oracle holds every model of the clauses so far, as bit sets of the true variables.
type oracle []uint32

func newOracle(variables int) oracle {
	models := make(oracle, 1<<variables)
	for i := range models {
		models[i] = uint32(i)
	}
	return models
}

func holds(model uint32, l int32) bool { return (model>>(max(l, -l)-1)&1 == 1) == (l > 0) }

func (o oracle) with(clause []int32) oracle {
	return slices.DeleteFunc(o, func(model uint32) bool {
		return !slices.ContainsFunc(clause, func(l int32) bool { return holds(model, l) })
	})
}

func (o oracle) allows(cube []int32) bool {
	return slices.ContainsFunc(o, func(model uint32) bool {
		return !slices.ContainsFunc(cube, func(l int32) bool { return !holds(model, l) })
	})
}

// numbered returns the literal at index i of 1, -1, 2, -2, ...
func numbered(i int) int32 { return int32((1 + i/2) * (1 - i%2*2)) }

func randomLits(t *rapid.T, n, variables int) []int32 {
	lits := make([]int32, n)
	for i := range lits {
		lits[i] = numbered(proptest.IntN(t, 2*variables))
	}
	return lits
}

func checkModel(t proptest.T, s interface{ Value(int32) bool }, clauses [][]int32, assumptions []int32) {
	t.Helper()
	for _, clause := range clauses {
		if !slices.ContainsFunc(clause, s.Value) {
			t.Fatalf("the model falsifies %v of %v", clause, clauses)
		}
	}
	for _, l := range assumptions {
		if !s.Value(l) || s.Value(-l) {
			t.Fatalf("the model falsifies the assumption %d", l)
		}
	}
}

func TestRandomCallsAgainstBruteForce(t *testing.T) {
	testsize.Long(t)
	proptest.Check(t, 1500, func(t *rapid.T) {
		variables := proptest.Between(t, 3, 12)
		tune := hurried
		tune.eliminate = int64(proptest.IntN(t, 2)) // these formulas may never see a conflict
		s, models := newTuned(Options{Seed: uint64(proptest.IntN(t, 3))}, tune), newOracle(variables)
		sizes := []int{1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6}[proptest.IntN(t, 4):]
		var clauses [][]int32
		var assumptions []int32
		for len(models) > 0 {
			proptest.Repeat(t, 0, 2*variables-1, func() {
				clause := randomLits(t, proptest.Pick(t, sizes...), variables)
				clauses, models = append(clauses, clause), models.with(clause)
				s.Add(clause)
			})
			proptest.Repeat(t, 1, 3, func() {
				s.Hint(randomLits(t, 1, variables)[0])
				assumptions = append(assumptions[:proptest.IntN(t, len(assumptions)+1)], randomLits(t, proptest.IntN(t, 3), variables)...)
				status, err := s.Solve(t.Context(), assumptions)
				if err != nil || (status == Sat) != models.allows(assumptions) {
					t.Fatalf("got %v, %v for %v under %v", status, err, clauses, assumptions)
				}
				if status == Sat {
					checkModel(t, s, clauses, assumptions)
					return
				}
				core := s.Core()
				if models.allows(core) || slices.ContainsFunc(core, func(l int32) bool { return !slices.Contains(assumptions, l) }) {
					t.Fatalf("%v is no core of %v under %v", core, clauses, assumptions)
				}
			})
		}
	})
}

func TestHintsChooseTheModel(t *testing.T) {
	s := load(Options{}, defaultTuning, [][]int32{{1, 2, 3}, {-1, -2}})
	for _, want := range [][]int32{{1, -2, 3, 4}, {-1, 2, -3, -4}} {
		for _, l := range want {
			s.Hint(l)
		}
		if status, err := s.Solve(t.Context(), nil); status != Sat {
			t.Fatal(status, err)
		}
		checkModel(t, s, nil, want)
	}
}

func TestValueOutlivesAdd(t *testing.T) {
	s := load(Options{}, defaultTuning, [][]int32{{1}})
	if status, err := s.Solve(t.Context(), nil); status != Sat {
		t.Fatal(status, err)
	}
	s.Add([]int32{-1, 7})
	checkModel(t, s, nil, []int32{1, -7, -1 << 30})
}

func TestDeterministic(t *testing.T) {
	run := func(seed uint64) Stats {
		s := load(Options{Seed: seed}, hurried, pigeons(5))
		if status, err := s.Solve(t.Context(), nil); status != Unsat {
			t.Fatal(status, err)
		}
		return s.Stats()
	}
	if a, b, other := run(1), run(1), run(2); a != b || a == other {
		t.Errorf("seed 1 gives %v and %v, seed 2 gives %v", a, b, other)
	}
}

func TestAddDoesNotAllocatePerClause(t *testing.T) {
	s, clause := New(Options{}), []int32{1, -2, 3}
	if n := testing.AllocsPerRun(10_000, func() { s.Add(clause) }); n != 0 {
		t.Errorf("%v allocations per clause", n)
	}
}
