// Package cnfsolve answers questions about a CNF formula on any backend: a model, all models,
// or a minimal unsatisfiable subset. Every model is checked against the clauses first.
package cnfsolve

import (
	"context"
	"fmt"
	"slices"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/cnffile"
)

// A Solver takes clauses, as a [cdcl.Solver] does. Each question needs one that holds none yet.
type Solver interface {
	Add(clause []int32)
	Solve(ctx context.Context, assumptions []int32) (cdcl.Status, error)
	Value(l int32) bool
	Core() []int32
}

// A Model holds the value of each variable. Index 0 is unused.
type Model []bool

func (m Model) holds(l int32) bool { return m[max(l, -l)] == (l > 0) }

func (m Model) satisfies(clause []int32) bool { return slices.ContainsFunc(clause, m.holds) }

func (m Model) read(s Solver) {
	for v := 1; v < len(m); v++ {
		m[v] = s.Value(int32(v))
	}
}

func errFalsified(index int) error {
	return fmt.Errorf("the solver's model falsifies clause %d", index+1)
}

const clausesPerPoll = 1 << 12

// Models passes models of f to yield, all different, until it returns false or there are no more.
// A Model is valid only during the call.
func Models(ctx context.Context, s Solver, f *cnffile.Formula, yield func(Model) bool) error {
	for i, clause := range f.All() {
		if i%clausesPerPoll == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		s.Add(clause)
	}
	model := make(Model, f.Variables+1)
	var blocking []int32
	for {
		if status, err := s.Solve(ctx, nil); status != cdcl.Sat {
			return err
		}
		model.read(s)
		for i, clause := range f.All() {
			if !model.satisfies(clause) {
				return errFalsified(i)
			}
		}
		if !yield(model) {
			return nil
		}
		blocking = blocking[:0]
		for v := 1; v < len(model); v++ {
			if model[v] {
				blocking = append(blocking, -int32(v))
			} else {
				blocking = append(blocking, int32(v))
			}
		}
		s.Add(blocking)
	}
}
