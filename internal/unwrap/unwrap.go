// Package unwrap converts between the opaque types of package model and the graphs behind them.
package unwrap

import (
	"errors"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/model"
)

// Model opens m, or returns its first misuse. The caller must not change the result or build on its graph.
func Model(m *model.Model) (*ir.Model, error) {
	if m == nil {
		return nil, errors.New("the model is nil")
	}
	inner := *(*ir.Opaque[ir.Model])(m).Open()
	if inner.Graph == nil {
		inner.Graph = ir.NewGraph()
	}
	return &inner, m.Err()
}

// AddBranching appends a phase to the suggested search of m, in whose graph it must lie.
func AddBranching(m *model.Model, b ir.Branching, leads bool) {
	inner := (*ir.Opaque[ir.Model])(m).Open()
	inner.Search = ir.Search{Phases: append(inner.Search.Phases, b), Leads: leads}
}

// System opens s, or returns its first misuse. The caller must not change the result or build on its graph.
func System[M comparable](s *model.System[M]) (*ir.System, error) {
	if s == nil {
		return nil, errors.New("the system is nil")
	}
	return (*ir.Opaque[ir.System])(s).Open(), s.Err()
}

// Moves returns the moves of a plan of action indexes.
func Moves[M comparable](s *ir.System, plan []int) []M {
	moves := make([]M, len(plan))
	for i, action := range plan {
		moves[i], _ = s.Actions[action].Move.(M) // only a nil interface value fails, and it is M's zero
	}
	return moves
}

// Int opens x.
func Int(x model.Int) ir.IntExpr { return *(*ir.Opaque[ir.IntExpr])(&x).Open() }

// Bool opens b.
func Bool(b model.Bool) ir.BoolExpr { return *(*ir.Opaque[ir.BoolExpr])(&b).Open() }

// Terms wraps Booleans of g.
func Terms(g *ir.Graph, refs ...ir.Ref) []model.Bool {
	terms := make([]model.Bool, len(refs))
	for i, r := range refs {
		terms[i] = model.Bool(ir.Seal(ir.BoolExpr{Graph: g, Ref: r}))
	}
	return terms
}

// Solution wraps an assignment to the variables of g. It keeps values.
func Solution(g *ir.Graph, values []int) model.Solution {
	return model.Solution(ir.Seal(&ir.Solution{Graph: g, Values: values}))
}

// Values returns the assignment behind s. The caller must not change it.
func Values(s model.Solution) []int {
	if inner := *(*ir.Opaque[*ir.Solution])(&s).Open(); inner != nil {
		return inner.Values
	}
	return nil
}

// A Binding ties a session to the one model that its terms come from.
type Binding struct {
	Graph *ir.Graph // nil while all terms have been constants
}

// Open returns the Refs of terms in b.Graph, or the misuse that one of them carries.
func (b *Binding) Open(terms []model.Bool) ([]ir.Ref, error) {
	refs := make([]ir.Ref, len(terms))
	for i, term := range terms {
		expr := Bool(term)
		switch {
		case expr.Err != nil:
			return nil, expr.Err
		case b.Graph == nil:
			b.Graph = expr.Graph
		case expr.Graph != nil && expr.Graph != b.Graph:
			return nil, errors.New("a session was given terms of two models")
		}
		refs[i] = expr.Ref
	}
	return refs, nil
}

// WrapModel wraps m.
func WrapModel(m *ir.Model) *model.Model {
	inner := *m
	inner.Self = nil
	wrapped := model.Model(ir.Seal(inner))
	return &wrapped
}
