package ir

import "sync"

// Opaque hides a value from users: package model declares its types as Opaque ones,
// which only this module can name, and so convert and open.
type Opaque[T any] struct{ inner T }

// Seal hides a value.
func Seal[T any](inner T) Opaque[T] { return Opaque[T]{inner} }

// Open returns the hidden value.
func (o *Opaque[T]) Open() *T { return &o.inner }

// An IntExpr is what a model.Int hides. With no Graph it is the constant K, or the result of a misuse.
type IntExpr struct {
	Graph     *Graph
	Ref       Ref
	Undefined Ref
	K         int
	Err       error
}

// A BoolExpr is what a model.Bool hides. With no Graph, Ref is False or True.
type BoolExpr struct {
	Graph *Graph
	Ref   Ref
	Err   error
}

// A Solution is what a model.Solution points to: a value for each variable of Graph, as [Evaluator.Reset] takes them.
type Solution struct {
	Graph  *Graph
	Values []int

	mu        sync.Mutex
	evaluator *Evaluator
}

// Value returns the value of r.
func (s *Solution) Value(r Ref) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.evaluator == nil {
		s.evaluator = NewEvaluator(s.Graph, s.Values)
	}
	return s.evaluator.Value(r)
}
