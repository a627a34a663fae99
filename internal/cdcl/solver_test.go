package cdcl

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// hurried reaches every periodic task within a few conflicts.
var hurried = tuning{
	reduce: 2, rephase: 2, mode: 3, review: 3, denseDecisions: 3, queueRestart: 1, heapRestart: 1, stableRestart: 1,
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

func randomLits(r *rand.Rand, n, variables int) []int32 {
	lits := make([]int32, n)
	for i := range lits {
		lits[i] = int32(1+r.IntN(variables)) * int32(1-2*r.IntN(2))
	}
	return lits
}

func checkModel(t *testing.T, s interface{ Value(int32) bool }, clauses [][]int32, assumptions []int32) {
	t.Helper()
	for _, clause := range clauses {
		if !slices.ContainsFunc(clause, s.Value) {
			t.Fatalf("the model falsifies %v", clause)
		}
	}
	for _, l := range assumptions {
		if !s.Value(l) || s.Value(-l) {
			t.Fatalf("the model falsifies the assumption %d", l)
		}
	}
}

func TestRandomCallsAgainstBruteForce(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		variables := 3 + r.IntN(10)
		tune := hurried
		tune.eliminate = int64(seed % 2) // these formulas may never see a conflict
		s, models := newTuned(Options{Seed: seed % 3}, tune), newOracle(variables)
		var clauses [][]int32
		var assumptions []int32
		for len(models) > 0 {
			for range r.IntN(2 * variables) {
				clause := randomLits(r, []int{1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6}[r.IntN(12-int(seed%4))+int(seed%4)], variables)
				clauses, models = append(clauses, clause), models.with(clause)
				s.Add(clause)
			}
			for range 1 + r.IntN(3) {
				s.Hint(randomLits(r, 1, variables)[0])
				assumptions = append(assumptions[:r.IntN(len(assumptions)+1)], randomLits(r, r.IntN(3), variables)...)
				status, err := s.Solve(t.Context(), assumptions)
				if err != nil || (status == Sat) != models.allows(assumptions) {
					t.Fatalf("seed %d: got %v, %v for %v under %v", seed, status, err, clauses, assumptions)
				}
				if status == Sat {
					checkModel(t, s, clauses, assumptions)
					continue
				}
				core := s.Core()
				if models.allows(core) || slices.ContainsFunc(core, func(l int32) bool { return !slices.Contains(assumptions, l) }) {
					t.Fatalf("seed %d: %v is no core of %v under %v", seed, core, clauses, assumptions)
				}
			}
		}
	}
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
