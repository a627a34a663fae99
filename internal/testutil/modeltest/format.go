package modeltest

import (
	"fmt"
	"strings"

	"github.com/decant/decant/internal/ir"
)

var opNames = [...]string{
	"const", "var", "linear", "mul", "div", "mod", "abs", "min", "max", "if", "element", "and", "iff", "le", "eq", "in",
	"alldifferent", "table", "regular", "cumulative", "nooverlap", "circuit", "inverse", "lex", "cardinality",
	"subcircuit", "routes", "binpacking", "nooverlap2d", "alldifferentexcept",
}

// OpName returns the name of an operator.
func OpName(op ir.Op) string { return opNames[op] }

// Format spells out the domains of g and some of its expressions, for the message of a failed test.
func Format(g *ir.Graph, refs ...ir.Ref) string {
	var lines []string
	for i := range g.NumVars() {
		lines = append(lines, fmt.Sprintf("x%d in %v", i, g.Domain(g.Var(i))))
	}
	for _, r := range refs {
		lines = append(lines, Expression(g, r))
	}
	return strings.Join(lines, "\n")
}

// Expression spells out one expression.
func Expression(g *ir.Graph, r ir.Ref) string {
	switch {
	case r.Negated():
		return "!" + Expression(g, r.Node())
	case g.Op(r) == ir.OpConst:
		return fmt.Sprint(g.K(r))
	case g.Op(r) == ir.OpVar:
		return fmt.Sprintf("x%d", g.K(r))
	}
	parts := []string{OpName(g.Op(r))}
	for _, arg := range g.Args(r) {
		parts = append(parts, Expression(g, arg))
	}
	if data := g.Data(r); len(data) > 0 {
		parts = append(parts, fmt.Sprint(data))
	}
	if k := g.K(r); k != 0 {
		parts = append(parts, fmt.Sprintf("k=%d", k))
	}
	return "(" + strings.Join(parts, " ") + ")"
}
