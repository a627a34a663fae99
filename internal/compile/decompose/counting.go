package decompose

import (
	"maps"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// AllDifferent by an at-most-one for each value, Inverse by channelling, GlobalCardinality by sums, and Lex.

// An operand is narrow, and gets a literal for each value, if it has at most minNarrow values,
// or narrowPerOperand for each operand that it would otherwise be compared with.
const (
	minNarrow        = 256
	narrowPerOperand = 16
)

// allDifferent lets at most one narrow operand take each value, and compares each wide one with all others.
// The values in except may repeat.
func allDifferent(g builder, xs []ir.Ref, except ir.Domain) ir.Ref {
	c := conjunction{g: g}
	var narrow, wide []ir.Ref
	for _, x := range xs {
		if domain(g, x).Size() <= max(minNarrow, narrowPerOperand*len(xs)) {
			narrow = append(narrow, x)
		} else {
			wide = append(wide, x)
		}
	}
	for i, x := range wide {
		excepted := g.In(x, except)
		for _, y := range slices.Concat(narrow, wide[:i]) {
			c.add(excepted, g.Eq(x, y).Not())
		}
	}
	takers, needed := make(map[int][]ir.Ref), 0 // so many values are taken for certain
	for _, x := range narrow {
		mayRepeat := false
		for value := range domain(g, x).Values() {
			if except.Contains(value) {
				mayRepeat = true
			} else if takes := g.EqConst(x, value); takes != ir.False {
				takers[value] = append(takers[value], takes)
			}
		}
		if !mayRepeat {
			needed++
		}
	}
	if len(takers) < needed {
		return ir.False
	}
	for _, value := range slices.Sorted(maps.Keys(takers)) {
		c.add(g.LeConst(g.Sum(takers[value]...), 1))
		if len(takers) == needed {
			c.add(takers[value]...)
		}
	}
	return c.formula()
}

// permutation returns whether xs hold each of 0..len(xs)-1 once.
func permutation(g builder, xs []ir.Ref) ir.Ref {
	c := conjunction{g: g}
	indexes := ir.Range(0, len(xs)-1)
	takers := make([][]ir.Ref, len(xs))
	for _, x := range xs {
		c.add(g.In(x, indexes))
		for value := range domain(g, x).Intersect(indexes).Values() {
			takers[value] = append(takers[value], g.EqConst(x, value))
		}
	}
	for _, takes := range takers {
		c.add(g.LeConst(g.Sum(takes...), 1))
		c.add(takes...)
	}
	return c.formula()
}

func inverse(g builder, forward, backward []ir.Ref) ir.Ref {
	c := conjunction{g: g}
	indexes := ir.Range(0, len(forward)-1)
	channel := func(from, to []ir.Ref) {
		for i, x := range from {
			c.add(g.In(x, indexes))
			for j := range domain(g, x).Intersect(indexes).Values() {
				c.add(g.EqConst(x, j).Not(), g.EqConst(to[j], i))
			}
		}
	}
	channel(forward, backward)
	channel(backward, forward)
	return c.formula()
}

func cardinality(g builder, xs []ir.Ref, values []int, counts []ir.Ref) ir.Ref {
	c := conjunction{g: g}
	var distinctCounts []ir.Ref
	seen := make(map[int]bool, len(values))
	takes := make([]ir.Ref, len(xs))
	for i, value := range values {
		for j, x := range xs {
			takes[j] = g.EqConst(x, value)
		}
		c.add(g.Eq(g.Sum(takes...), counts[i]))
		// A count with a wider range could make the total overflow, and adds little to it.
		if lo, hi := g.Bounds(counts[i]); !seen[value] && lo >= 0 && hi <= len(xs) {
			seen[value] = true
			distinctCounts = append(distinctCounts, counts[i])
		}
	}
	// The total is implied, but resolution alone would need a pigeonhole proof to find it.
	counted, certain := ir.DomainOf(slices.Collect(maps.Keys(seen))...), 0
	for _, x := range xs {
		if d := domain(g, x); slices.Equal(d.Intersect(counted), d) {
			certain++
		}
	}
	c.add(g.In(g.Sum(distinctCounts...), ir.Range(certain, len(xs))))
	return c.formula()
}

func lex(g builder, a, b []ir.Ref, strict bool) ir.Ref {
	rest := ir.Bool(len(a) < len(b) || len(a) == len(b) && !strict)
	for i := min(len(a), len(b)) - 1; i >= 0; i-- {
		atMost, less := g.Le(a[i], b[i]), g.Lt(a[i], b[i])
		if g.IsBool(a[i]) && g.IsBool(b[i]) {
			atMost, less = g.Implies(a[i], b[i]), g.And(a[i].Not(), b[i])
		}
		rest = g.And(atMost, g.Or(less, rest))
	}
	return rest
}
