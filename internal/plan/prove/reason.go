package prove

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/decant/decant/internal/check/invariant"
	"github.com/decant/decant/internal/check/reference"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/plan/analysis/task"
	"github.com/decant/decant/internal/work"
)

const (
	outOfRange = "the goal cannot be met by any amounts within their limits"
	maxNamed   = 6 // terms or clashes in one sentence
)

// explain says in a sentence how an invariant rules out the goal.
func explain(s *ir.System, inv invariant.Invariant, clashes []invariant.Clash) string {
	var facts, endings []string
	seen := map[invariant.Clash]bool{}
	for _, clash := range clashes {
		if seen[clash] || len(facts) > maxNamed { // each takes a pass over the variables
			continue
		}
		seen[clash] = true
		fact, ending := describe(s, inv, clash)
		if !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
		if !slices.Contains(endings, ending) {
			endings = append(endings, ending)
		}
	}
	switch {
	case len(facts) == 0:
		return "no move changes the remainders that the goal needs changed"
	case len(facts) == 1 && len(endings) == 1:
		return facts[0] + ", and " + endings[0]
	}
	return abridge(facts, "; ", "and so on") + ", and " + otherwise
}

// isPlain reports whether r is a variable, or a sum of variables.
func isPlain(g *ir.Graph, r ir.Ref) bool {
	return g.Op(r) == ir.OpVar || g.Op(r) == ir.OpLinear && !slices.ContainsFunc(g.Args(r), func(arg ir.Ref) bool { return g.Op(arg) != ir.OpVar })
}

const multipleOf, otherwise = "a multiple of ", "the goal needs otherwise"

// describe says what the moves keep, and what the goal has instead.
func describe(s *ir.System, inv invariant.Invariant, clash invariant.Clash) (kept, goal string) {
	g, sum, missed := s.Graph, invariant.Sum{Coefs: make([]int, len(s.Start))}, otherwise
	if clash.Sum == nil && clash.Want.Lo == clash.Want.Hi && !g.IsBool(clash.Expr) && isPlain(g, clash.Expr) {
		missed = fmt.Sprint(clash.Want.Lo, " is not")
	}
	switch stride := inv.Strides[0]; {
	case clash.Sum != nil:
		sum = *clash.Sum
	case len(s.Start) > 1 && stride > 1 && s.ValueNames == nil && slices.Max(inv.Strides) == slices.Min(inv.Strides) &&
		!slices.ContainsFunc(s.Start, func(start int) bool { return start%stride != 0 }):
		return fmt.Sprint("every amount stays ", multipleOf, stride), missed
	case !isPlain(g, clash.Expr):
		vars := task.VariablesIn(g, clash.Expr, work.Of(context.Background()))
		return "no move changes the remainder of a part of the goal that reads " + names(g, vars), otherwise
	case g.Op(clash.Expr) == ir.OpVar:
		v := g.K(clash.Expr)
		if lo, hi := g.Bounds(g.Var(v)); s.ValueNames[v] != nil && (inv.Strides[v] == 0 || inv.Strides[v] > hi-lo) {
			return "no move changes " + s.ValueNames[v][s.Start[v]-lo], otherwise
		}
		if g.IsBool(clash.Expr) {
			return fmt.Sprint(g.Name(v), " stays ", s.Start[v] == 1), otherwise
		}
		sum.Coefs[v], sum.Modulus = 1, inv.Strides[v]
	default:
		for i, arg := range g.Args(clash.Expr) {
			v, coef := g.K(arg), g.Data(clash.Expr)[i]
			sum.Coefs[v], sum.Modulus = coef, ir.GCD(sum.Modulus, ir.MulSaturating(coef, inv.Strides[v]))
		}
	}
	if terms, start, ok := byFacts(s, sum); ok {
		return describeFacts(terms, start, sum.Modulus)
	}
	value := sum.Of(s.Start)
	if sum.Modulus == 0 {
		return fmt.Sprint(spell(s, sum.Coefs), " stays ", value), otherwise
	}
	if value.Mod(value, big.NewInt(int64(sum.Modulus))).Sign() == 0 {
		return fmt.Sprint(spell(s, sum.Coefs), " stays ", multipleOf, sum.Modulus), missed
	}
	return fmt.Sprint(spell(s, sum.Coefs), " stays ", value, " more than ", multipleOf, sum.Modulus), missed
}

// A scored is a fact, or each unit of an amount, with what it adds to a sum.
type scored struct {
	points *big.Int
	what   string
}

// byFacts restates a sum as points for facts, and returns those of the start. It declines a sum of amounts, which reads
// well as it is. A value with a name is no amount, and neither are the flags of a parity.
func byFacts(s *ir.System, sum invariant.Sum) (terms []scored, start *big.Int, ok bool) {
	g, modulus := s.Graph, big.NewInt(int64(sum.Modulus))
	times := func(coef, n int) *big.Int {
		points := new(big.Int).Mul(big.NewInt(int64(coef)), big.NewInt(int64(n)))
		if sum.Modulus != 0 {
			points.Mod(points, modulus)
		}
		return points
	}
	start = new(big.Int)
	named, amounts := false, false
	for v, coef := range sum.Coefs {
		if times(coef, 1).Sign() == 0 {
			continue
		}
		value := s.Start[v]
		switch names := s.ValueNames[v]; {
		case names != nil: // its first value scores nothing
			lo, _ := g.Bounds(g.Var(v))
			named, value = true, value-lo
			for rank, name := range names {
				terms = append(terms, scored{times(coef, rank), name})
			}
		case g.IsBool(g.Var(v)):
			terms = append(terms, scored{times(coef, 1), g.Name(v)})
		default:
			amounts, terms = true, append(terms, scored{times(coef, 1), eachUnit + g.Name(v)})
		}
		start.Add(start, times(coef, value))
	}
	terms = slices.DeleteFunc(terms, func(x scored) bool { return x.points.Sign() == 0 })
	return terms, start, len(terms) > 0 && (named || sum.Modulus == 2 && !amounts)
}

func describeFacts(terms []scored, start *big.Int, modulus int) (kept, goal string) {
	if modulus == 2 && !slices.ContainsFunc(terms, func(x scored) bool { return strings.HasPrefix(x.what, eachUnit) }) {
		kept, goal = keepsParity(start.Bit(0) == 1)
		return countWhich + list(len(terms), maxNamed, func(i int) string { return terms[i].what }) + ". " + kept, goal
	}
	points := list(len(terms), maxNamed-1, func(i int) string { return brief(terms[i].points) + " for " + terms[i].what })
	kept = fmt.Sprintf("score %s: the start scores %s, no move changes the score", points, brief(start))
	if modulus != 0 {
		kept += fmt.Sprint(" but by ", multipleOf, modulus)
	}
	return kept, otherwise
}

// spell writes a weighted sum of variables.
func spell(s *ir.System, coefs []int) string {
	var terms []string
	for v, coef := range coefs {
		sign, size := "+ ", coef
		if coef < 0 {
			sign, size = "- ", -coef
		}
		if size == 1 {
			terms = append(terms, sign+s.Graph.Name(v))
		} else if size > 1 {
			terms = append(terms, fmt.Sprint(sign, size, " × ", s.Graph.Name(v)))
		}
	}
	return strings.TrimPrefix(abridge(terms, " ", fmt.Sprintf("+ ... (%d terms)", len(terms))), "+ ")
}

func abridge(parts []string, separator, rest string) string {
	if len(parts) > maxNamed {
		parts = append(parts[:maxNamed-1:maxNamed-1], rest)
	}
	return strings.Join(parts, separator)
}

// names lists the first few of some variables.
func names(g *ir.Graph, vars []int32) string {
	slices.Sort(vars)
	return list(len(vars), maxNamed-1, func(i int) string { return g.Name(int(vars[i])) })
}

// explainRegion says in a sentence what IC3 found, among the states that keep an invariant.
func explainRegion(s *ir.System, inv invariant.Invariant, region reference.Region) string {
	var vars []int32
	for v, stride := range inv.Strides {
		if stride != 1 || slices.ContainsFunc(inv.Sums, func(sum invariant.Sum) bool { return sum.Coefs[v] != 0 }) {
			vars = append(vars, int32(v))
		}
	}
	given := ""
	if len(vars) > 0 {
		given = ", given the sums or remainders of " + names(s.Graph, vars) + " that no move changes"
	}
	count := len(region.Boxes)
	var smallest reference.Box
	if count > 0 {
		smallest = slices.MinFunc(region.Boxes, func(a, b reference.Box) int { return len(a) - len(b) })
	}
	box := list(len(smallest), maxNamed, func(i int) string { return spellSide(s, smallest[i]) })
	switch {
	case box == "":
		return "no position that is allowed meets the goal" + given
	case region.Inside && count > 1:
		return fmt.Sprintf("every position that can be reached is of one of %d kinds, none of which meets the goal%s. One kind has %s", count, given, box)
	case region.Inside:
		return "every position that can be reached has " + box + ", and no such position meets the goal" + given
	case count > 1:
		return fmt.Sprintf("every goal is of one of %d kinds of position, the start is of none, and no move leads into them from outside%s. One kind has %s",
			count, given, box)
	}
	return "every goal has " + box + ", the start does not, and no move brings that about" + given
}

// spellSide says that a variable is within bounds.
func spellSide(s *ir.System, side reference.Side) string {
	g, name := s.Graph, s.Graph.Name(side.Var)
	lo, hi := g.Bounds(g.Var(side.Var))
	from, to := max(side.Lo, lo), min(side.Hi, hi)
	switch named := s.ValueNames[side.Var]; {
	case named != nil && from == to:
		return named[from-lo]
	case named != nil && from < to:
		return "one of [" + abridge(named[from-lo:to-lo+1], ", ", "...") + "]"
	case from == to && g.IsBool(g.Var(side.Var)):
		return fmt.Sprint(name, " = ", from == 1)
	case from == to:
		return fmt.Sprint(name, " = ", from)
	}
	return fmt.Sprint(name, " from ", from, " to ", to)
}
