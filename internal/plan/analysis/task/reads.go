package task

import (
	"slices"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
)

// Conjuncts returns the parts of a condition of the system that must all hold.
func (t *Task) Conjuncts(condition ir.Ref) []ir.Ref {
	if g := t.System.Graph; g.Op(condition) == ir.OpAnd && !condition.Negated() {
		return g.Args(condition)
	}
	return []ir.Ref{condition}
}

// Mentions returns the variables of the view that occur in an expression of the system, ascending.
func (t *Task) Mentions(expression ir.Ref, meter *work.Meter) []int32 {
	vars := VariablesIn(t.System.Graph, expression, meter)
	for i, v := range vars {
		vars[i] = t.viewOf[v]
	}
	slices.Sort(vars)
	return vars
}

// VariablesIn returns the variables of a graph that occur in an expression, in no order.
func VariablesIn(g *ir.Graph, expression ir.Ref, meter *work.Meter) (vars []int32) {
	visited := map[ir.Ref]bool{}
	for stack := []ir.Ref{expression}; len(stack) > 0; {
		r := stack[len(stack)-1].Node()
		stack = stack[:len(stack)-1]
		meter.Step()
		if !visited[r] {
			visited[r] = true
			stack = append(stack, g.Args(r)...)
			if g.Op(r) == ir.OpVar {
				vars = append(vars, int32(g.K(r)))
			}
		}
	}
	return vars
}
