package model

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/decant/decant/internal/ir"
)

// String shows x for a person, as it was simplified, and cut short if it is long. The text may change between releases.
func (x Int) String() string {
	e := x.expr()
	switch {
	case e.Err != nil:
		return "invalid: " + e.Err.Error()
	case e.Undefined == ir.True:
		return "undefined"
	case e.Graph == nil:
		return strconv.Itoa(e.K)
	}
	p := printer{Graph: e.Graph}
	if p.int(e.Ref, false); e.Undefined != ir.False {
		p.print(", undefined if ")
		p.bool(e.Undefined, false)
	}
	return p.text.String()
}

// String shows p for a person, as [Int.String] does.
func (p Bool) String() string {
	e := p.expr()
	if e.Err != nil {
		return "invalid: " + e.Err.Error()
	}
	out := printer{Graph: e.Graph}
	out.bool(e.Ref, false)
	return out.text.String()
}

// nameOf numbers the variables that have no name.
func nameOf(g *ir.Graph, variable int) string {
	if name := g.Name(variable); name != "" {
		return name
	}
	return "#" + strconv.Itoa(variable)
}

// maxText bounds the text, which shared operands can make exponentially long, and with it the depth of the recursion.
const maxText = 500

// A printer writes an expression much as Go would. A nested operator is always in brackets.
type printer struct {
	*ir.Graph
	text strings.Builder
	full bool
}

func (p *printer) print(text string) {
	if p.full {
		return
	}
	if p.full = p.text.Len() > maxText; p.full {
		text = "…"
	}
	p.text.WriteString(text)
}

var (
	intOperators = map[ir.Op]string{ir.OpMul: " * ", ir.OpDiv: " / ", ir.OpMod: " % "}
	functions    = map[ir.Op]string{
		ir.OpAbs: "Abs", ir.OpMin: "Min", ir.OpMax: "Max", ir.OpAllDifferent: "AllDifferent", ir.OpCircuit: "Circuit",
		ir.OpTable: "Table", ir.OpRegular: "Regular", ir.OpCumulative: "Cumulative", ir.OpNoOverlap: "NoOverlap",
		ir.OpInverse: "Inverse", ir.OpLex: "Lex", ir.OpCardinality: "GlobalCardinality", ir.OpSubcircuit: "Subcircuit",
		ir.OpRoutes: "Routes", ir.OpBinPacking: "BinPacking", ir.OpNoOverlap2D: "NoOverlap2D",
		ir.OpAllDifferentExcept: "AllDifferentExcept",
	}
)

// bracket opens a bracket around a nested operator, and returns what closes it.
func (p *printer) bracket(nested bool) (closing string) {
	if !nested {
		return ""
	}
	p.print("(")
	return ")"
}

func (p *printer) int(r ir.Ref, nested bool) {
	switch op, args := p.Op(r), p.Args(r); {
	case p.full:
	case op == ir.OpConst:
		value, _ := p.Fixed(r)
		p.print(strconv.Itoa(value))
	case p.IsBool(r):
		p.bool(r, nested)
	case op == ir.OpVar:
		p.print(nameOf(p.Graph, p.K(r)))
	case op == ir.OpLinear:
		defer p.print(p.bracket(nested))
		p.linear(r)
	case intOperators[op] != "":
		defer p.print(p.bracket(nested))
		p.int(args[0], true)
		p.print(intOperators[op])
		p.int(args[1], true)
	case op == ir.OpIf:
		p.list("If(", args, ")")
	case op == ir.OpElement:
		p.list("Element([", args[1:], "], ")
		p.list("", args[:1], ")")
	default:
		p.list(functions[op]+"(", args, ")")
	}
}

func (p *printer) linear(r ir.Ref) {
	sign := func(k int, first bool) (magnitude int) {
		switch {
		case k < 0 && first:
			p.print("-")
		case k < 0:
			p.print(" - ")
		case !first:
			p.print(" + ")
		}
		return max(k, -k)
	}
	for i, arg := range p.Args(r) {
		if magnitude := sign(p.Data(r)[i], i == 0); magnitude != 1 {
			p.print(strconv.Itoa(magnitude) + "*")
		}
		p.int(arg, true)
	}
	if p.K(r) != 0 {
		p.print(strconv.Itoa(sign(p.K(r), false)))
	}
}

func (p *printer) bool(r ir.Ref, nested bool) {
	if p.full || r.Node() == ir.False {
		p.print(strconv.FormatBool(r == ir.True))
		return
	}
	either := func(plain, negated string) string {
		if r.Negated() {
			return negated
		}
		return plain
	}
	op, args := p.Op(r), p.Args(r)
	defer p.print(p.bracket(nested && op != ir.OpVar && !op.IsGlobal()))
	switch op {
	case ir.OpVar:
		p.print(either("", "!") + nameOf(p.Graph, p.K(r)))
	case ir.OpAnd:
		for i, arg := range args {
			if i > 0 {
				p.print(either(" && ", " || "))
			}
			p.bool(arg^r&1, true)
		}
	case ir.OpIff:
		p.bool(args[0], true)
		p.print(either(" == ", " != "))
		p.bool(args[1], true)
	case ir.OpLe:
		p.int(args[0], false)
		p.print(either(" <= ", " > ") + strconv.Itoa(p.K(r)))
	case ir.OpEq:
		p.int(args[0], false)
		p.print(either(" == ", " != ") + strconv.Itoa(p.K(r)))
	case ir.OpIn:
		p.int(args[0], false)
		p.print(either(" in ", " not in "))
		p.set(p.Set(r))
	default:
		p.print(either("", "!"))
		p.global(r.Node())
	}
}

func (p *printer) set(set ir.Domain) {
	p.print("{")
	separator := ""
	for _, part := range set {
		if p.print(separator + strconv.Itoa(part.Lo)); part.Hi > part.Lo {
			p.print(".." + strconv.Itoa(part.Hi))
		}
		separator = ", "
	}
	p.print("}")
}

func (p *printer) global(r ir.Ref) {
	op := p.Op(r)
	switch {
	case op == ir.OpLex && p.Data(r)[0] != 0:
		p.print("LexStrict")
	case op == ir.OpBinPacking && p.Packing(r).Exact:
		p.print("BinLoads")
	default:
		p.print(functions[op])
	}
	numbers := func(list []int) string { return strings.ReplaceAll(fmt.Sprint(list), " ", ", ") + ", " }
	switch op {
	case ir.OpTable, ir.OpRegular, ir.OpRoutes:
		p.list("([", p.Args(r), "], …)")
	case ir.OpInverse, ir.OpLex, ir.OpCardinality, ir.OpBinPacking:
		first, second := p.Halves(r)
		p.list("([", first, "], ")
		switch op {
		case ir.OpCardinality:
			p.print(numbers(p.Data(r)))
		case ir.OpBinPacking:
			p.print(numbers(p.Packing(r).Sizes))
		}
		p.list("[", second, "])")
	case ir.OpAllDifferentExcept:
		p.list("([", p.Args(r), "], ")
		p.set(p.Set(r))
		p.print(")")
	case ir.OpNoOverlap2D:
		xs, ys, widths, heights := p.Rectangles(r)
		p.list("([", xs, "], ")
		p.list("[", ys, "], ")
		p.list("[", widths, "], ")
		p.list("[", heights, "])")
	case ir.OpCumulative, ir.OpNoOverlap:
		starts, durations, demands, capacity := p.Tasks(r)
		p.list("([", starts, "], ")
		if p.list("[", durations, "]"); op == ir.OpCumulative {
			p.list(", [", demands, "], ")
			p.int(capacity, false)
		}
		p.print(")")
	default:
		p.list("(", p.Args(r), ")")
	}
}

func (p *printer) list(opening string, items []ir.Ref, closing string) {
	p.print(opening)
	for i, item := range items {
		if i > 0 {
			p.print(", ")
		}
		p.int(item, false)
	}
	p.print(closing)
}
