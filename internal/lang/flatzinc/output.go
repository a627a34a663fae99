package flatzinc

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/model"
)

// The lines by which MiniZinc follows a solver.
const (
	solutionMarker      = "----------\n"
	completeMarker      = "==========\n"
	unsatisfiableMarker = "=====UNSATISFIABLE=====\n"
	unknownMarker       = "=====UNKNOWN=====\n"
	errorMarker         = "=====ERROR=====\n"
)

// printed returns the expressions that tell one printed solution from another.
func (c *compiler) printed() []model.Int {
	xs := []model.Int{model.Const(0)} // never empty, which would mean every variable
	for _, out := range c.outputs {
		xs = append(xs, mapped(out.value.terms, c.intOf)...)
	}
	return xs
}

func (c *compiler) appendSolution(text []byte, s model.Solution) []byte {
	for _, out := range c.outputs {
		text = append(append(text, out.name...), " = "...)
		if out.value.array {
			text = fmt.Appendf(text, "array%dd(", len(out.dimensions))
			for _, indexes := range out.dimensions {
				text = fmt.Appendf(text, "%d..%d, ", indexes.Lo, indexes.Hi)
			}
			text = append(text, '[')
			for i := range out.value.length() {
				if i > 0 {
					text = append(text, ", "...)
				}
				text = c.appendElement(text, s, out.value, i)
			}
			text = append(text, "])"...)
		} else {
			text = c.appendElement(text, s, out.value, 0)
		}
		text = append(text, ";\n"...)
	}
	return append(text, solutionMarker...)
}

func (c *compiler) appendElement(text []byte, s model.Solution, v value, i int) []byte {
	switch {
	case v.kind == kindSet && v.array:
		return appendSet(text, v.items[i].set)
	case v.kind == kindSet:
		return appendSet(text, v.set)
	case v.kind == kindBool:
		return strconv.AppendBool(text, s.Int(c.intOf(v.terms[i])) != 0)
	case v.kind == kindFloat && v.terms[i].variable == nil:
		return appendFloat(text, c.literals[v.terms[i].k].Rat)
	case v.kind == kindFloat:
		return appendFloat(text, big.NewRat(int64(s.Int(c.intOf(v.terms[i]))), int64(v.terms[i].denominator)))
	default:
		return strconv.AppendInt(text, int64(s.Int(c.intOf(v.terms[i]))), 10)
	}
}

// appendFloat writes the double that is nearest to q.
func appendFloat(text []byte, q *big.Rat) []byte {
	nearest, _ := q.Float64()
	from := len(text)
	if text = strconv.AppendFloat(text, nearest, 'f', -1, 64); !slices.Contains(text[from:], '.') {
		text = append(text, ".0"...)
	}
	return text
}

// objectiveText returns a value of the model's objective as one of the program's.
func (p *program) objectiveText(value int) string {
	if p.floatObjective {
		return string(appendFloat(nil, big.NewRat(int64(value), int64(p.objective.denominator))))
	}
	return strconv.Itoa(value)
}

func appendSet(text []byte, set ir.Domain) []byte {
	if len(set) == 1 {
		return fmt.Appendf(text, "%d..%d", set.Min(), set.Max())
	}
	text = append(text, '{')
	for member := range set.Values() {
		if member != set.Min() {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(member), 10)
	}
	return append(text, '}')
}
