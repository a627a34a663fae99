package ir

import (
	"slices"
	"sort"
)

// An Evaluator computes the values of nodes under an assignment, each at most once.
// It is the definition of every operator.
type Evaluator struct {
	g          *Graph
	assignment []int
	memo       Table[memo]
	round      uint64
	poll       func()
}

type memo struct {
	round uint64
	value int
}

// NewEvaluator returns an evaluator for g, which may go on growing.
func NewEvaluator(g *Graph, assignment []int) *Evaluator {
	return &Evaluator{g: g, assignment: assignment, round: 1}
}

// Reset changes the assignment in constant time. It gives variable i the value assignment[i],
// which must be in its domain; variables past its end take their least value.
func (e *Evaluator) Reset(assignment []int) {
	e.assignment = assignment
	e.round++
}

// Holds reports whether the Boolean r is true.
func (e *Evaluator) Holds(r Ref) bool { return e.Value(r) != 0 }

// AllHold reports whether all of constraints are true.
func (e *Evaluator) AllHold(constraints []Ref) bool {
	return !slices.ContainsFunc(constraints, func(r Ref) bool { return !e.Holds(r) })
}

// Watch is like [Graph.Watch], for each node that is computed.
func (e *Evaluator) Watch(poll func()) { e.poll = poll }

// Value returns the value of r.
func (e *Evaluator) Value(r Ref) int {
	n, flip := e.g.nodes.at(r.ID()), int(r&1)
	switch n.op {
	case OpConst:
		return n.k ^ flip
	case OpVar:
		if n.k < len(e.assignment) {
			return e.assignment[n.k] ^ flip
		}
		return n.lo ^ flip
	}
	known := e.memo.stored(r)
	if known == nil {
		known = e.memo.At(r)
	}
	if known.round != e.round {
		if e.poll != nil {
			e.poll()
		}
		*known = memo{e.round, e.compute(r.Node(), n)}
	}
	return known.value ^ flip
}

func (e *Evaluator) compute(r Ref, n *node) int {
	args := e.g.args.within(n.args)
	switch n.op {
	case OpLinear:
		total := n.k
		for i, coef := range e.g.data.within(n.data) {
			total += coef * e.Value(args[i])
		}
		return total
	case OpMul:
		return e.Value(args[0]) * e.Value(args[1])
	case OpDiv:
		return divide(e.Value(args[0]), e.Value(args[1]))
	case OpMod:
		return remainder(e.Value(args[0]), e.Value(args[1]))
	case OpAbs:
		return int(magnitude(e.Value(args[0])))
	case OpMin:
		least := n.hi
		for _, arg := range args {
			least = min(least, e.Value(arg))
		}
		return least
	case OpMax:
		greatest := n.lo
		for _, arg := range args {
			greatest = max(greatest, e.Value(arg))
		}
		return greatest
	case OpIf:
		return e.Value(args[2-e.Value(args[0])])
	case OpElement:
		return e.Value(args[1+min(max(e.Value(args[0]), 0), len(args)-2)])
	}
	return int(Bool(e.test(r, n, args)))
}

func (e *Evaluator) test(r Ref, n *node, args []Ref) bool {
	switch n.op {
	case OpAnd:
		for _, arg := range args {
			if !e.Holds(arg) {
				return false
			}
		}
		return true
	case OpIff:
		return e.Holds(args[0]) == e.Holds(args[1])
	case OpLe:
		return e.Value(args[0]) <= n.k
	case OpEq:
		return e.Value(args[0]) == n.k
	case OpIn:
		value, ends := e.Value(args[0]), e.g.data.within(n.data)
		i := sort.SearchInts(ends, value)
		return i%2 == 1 || i < len(ends) && ends[i] == value
	}
	values := make([]int, len(args))
	for i, arg := range args {
		values[i] = e.Value(arg)
	}
	return e.g.globalHolds(r, values)
}
