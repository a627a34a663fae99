package cdcl

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func loadPortfolio(threads int, tune tuning, clauses [][]int32) *Portfolio {
	p := newPortfolio(threads, Options{}, tune)
	for _, clause := range clauses {
		p.Add(clause)
	}
	return p
}

// The members take turns here, so that what they share does not depend on the scheduler.
func TestSharedClausesKeepAnswers(t *testing.T) {
	var imported int64
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 5))
		clauses := mixedClauses(r, 350, 100)
		p := loadPortfolio(4, hurried, clauses)
		for turn := range 8 {
			assumptions := randomLits(r, r.IntN(3), 100)
			want, _ := load(Options{}, defaultTuning, clauses).Solve(t.Context(), assumptions)
			s := p.members[turn%4]
			if got, err := s.Solve(t.Context(), assumptions); got != want {
				t.Fatalf("seed %d: got %v, %v; want %v", seed, got, err, want)
			}
			if want == Sat {
				checkModel(t, s, clauses, assumptions)
			}
		}
		imported += p.Stats().Imported
	}
	if imported < 100 {
		t.Errorf("only %d clauses were shared", imported)
	}
}

func TestPortfolio(t *testing.T) {
	const enabled = 100
	clauses := pigeons(7)
	clauses[0] = append(clauses[0], -enabled)
	p := loadPortfolio(3, defaultTuning, clauses)
	if status, err := p.Solve(t.Context(), []int32{101, enabled}); status != Unsat || !slices.Equal(p.Core(), []int32{enabled}) {
		t.Fatalf("got %v, %v with core %v", status, err, p.Core())
	}
	if status, err := p.Solve(t.Context(), []int32{101}); status != Sat {
		t.Fatal(status, err)
	}
	checkModel(t, p, clauses, []int32{101})
}

func TestPortfolioTimeout(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	status, err := loadPortfolio(3, defaultTuning, pigeons(20)).Solve(ctx, nil)
	if status != Unknown || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, %v", status, err)
	}
}
