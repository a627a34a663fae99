package smt

import (
	"context"

	"github.com/decant/decant/internal/budget"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/lower"
)

const (
	workPerPoll  = 1 << 10
	bytesPerNode = 100
)

// An abort unwinds the lowering of a global constraint to interruptibly.
type abort struct{ err error }

// interruptibly runs work, and cuts a lowering short if ctx ends or memory runs out.
// That leaves the script right, as nothing gets a symbol before its operands have their terms.
func (s *Script) interruptibly(ctx context.Context, work func() error) (err error) {
	defer func() {
		s.poll = nil
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	done := 0
	s.poll = func() {
		if done++; done%workPerPoll != 0 {
			return
		}
		if err := ctx.Err(); err != nil {
			panic(abort{err})
		}
		if s.MaxMemory > 0 && int64(s.graph.Len())*bytesPerNode > s.MaxMemory {
			panic(abort{s.overdrawn()})
		}
	}
	return work()
}

// lower rewrites the global constraint r in one of the ways of package lower.
func (s *Script) lower(r ir.Ref, way func(*ir.Graph, ir.Ref, func()) ir.Ref) ir.Ref {
	if s.poll != nil && s.MaxMemory > 0 && !lower.Fits(s.graph, r, s.MaxMemory, s.poll) {
		panic(abort{s.overdrawn()})
	}
	s.graph.Watch(s.poll)
	defer s.graph.Watch(nil)
	return way(s.graph, r, s.poll)
}

func (s *Script) overdrawn() error {
	return &budget.MemoryError{What: "the formula", Limit: s.MaxMemory}
}
