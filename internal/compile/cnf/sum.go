package cnf

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Cardinality and pseudo-Boolean sums, as partial sums in the order encoding. A balanced tree of them is a totalizer
// (Bailleux and Boufkhad, 2003), or with weights a generalized totalizer (Joshi, Martins and Manquinho, 2015).
// A chain is a sequential counter (Sinz, 2005), or with weights much like a BDD (Eén and Sörensson, 2006).

// A shape says how a sum is split into partial sums.
type shape uint8

const (
	totalizer  shape = iota // into halves
	sequential              // one term at a time
)

// cut returns where to split two or more terms.
func (s shape) cut(terms []view) int {
	if s == sequential {
		return len(terms) - 1
	}
	rest := 0
	for _, term := range terms {
		rest += term.span()
	}
	cut, taken := 0, 0
	for ; cut < len(terms)-1 && (cut == 0 || taken+terms[cut].span() <= rest-taken); cut++ {
		taken += terms[cut].span()
	}
	return cut
}

// clausesPerBit is about what adders take for each bit that they add.
const clausesPerBit = 14

// plan sorts terms and picks a shape for their sum, unless adders are better. A bound on the sum needs at most
// window values of each partial sum. If whole is set, the sum itself is needed at all its values.
func (e *Encoder) plan(terms []view, window int, whole bool) (shape, bool) {
	slices.SortStableFunc(terms, func(a, b view) int { return cmp.Compare(a.span(), b.span()) })
	added := 0
	for _, term := range terms {
		if term.x.wide {
			return 0, false
		}
		added += bits.Len(uint(term.x.hi-term.x.lo)) * bits.OnesCount(uint(max(term.scale, -term.scale)))
	}
	ratio := e.limits.sumRatio
	if e.clauses > int64(e.limits.unaryClauses)/2 || e.forecast > e.limits.sums {
		ratio /= 8
	}
	cost := func(s shape) float64 {
		e.work += int64(len(terms))
		e.poll()
		if whole {
			return estimate(terms, s, window).clauses
		}
		cut := s.cut(terms)
		return estimate(terms[:cut], s, window).clauses + estimate(terms[cut:], s, window).clauses
	}
	allowed, tree, chain := min(float64(ratio)*float64(added)*clausesPerBit, e.limits.sums/2), cost(totalizer), cost(sequential)
	switch {
	case e.isRunningTotal(terms) && chain <= 4*allowed:
		return sequential, true
	case tree <= allowed && tree <= 3*chain:
		e.forecast += tree
		return totalizer, true
	case chain <= allowed:
		e.forecast += chain
		return sequential, true
	}
	return 0, false
}

// isRunningTotal notes a sum, and reports whether it adds a few terms to an earlier one.
// Chains for such sums share all but their ends. A wrong answer costs only clauses, so a hash will do.
func (e *Encoder) isRunningTotal(terms []view) bool {
	const shortest = 8
	if len(terms) < shortest {
		return false
	}
	hash, running := uint64(0), false
	for i, term := range terms {
		running = running || 2*i > len(terms) && e.planned[hash]
		hash = (hash ^ uint64(term.x.ref) ^ uint64(term.scale)<<32) * 0x9E3779B97F4A7C15
	}
	e.planned[hash] = true
	return running
}

// A forecast bounds what [Encoder.total] would make of some terms.
type forecast struct {
	span, stride  int
	size, clauses float64
}

func estimate(terms []view, s shape, window int) forecast {
	if len(terms) == 1 {
		term := terms[0]
		return forecast{span: term.span(), stride: max(term.scale, -term.scale), size: float64(term.x.size)}
	}
	cut := s.cut(terms)
	a, b := estimate(terms[:cut], s, window), estimate(terms[cut:], s, window)
	sum := forecast{span: a.span + b.span, stride: ir.GCD(a.stride, b.stride)}
	sum.size = float64(sum.span/sum.stride + 1)
	if a.size*b.size <= mostParts {
		sum.size = min(sum.size, a.size*b.size)
	}
	needed := func(f forecast) float64 { return min(f.size, float64(window/f.stride+1)) }
	sum.clauses = a.clauses + b.clauses + needed(sum)*min(needed(a), needed(b))
	return sum
}

// total returns the sum of terms that have no offsets. Equal partial sums are one integer.
func (e *Encoder) total(terms []view, s shape) view {
	if len(terms) == 1 {
		return terms[0]
	}
	cut := s.cut(terms)
	a, b := e.total(terms[:cut], s), e.total(terms[cut:], s)
	e.poll()
	factor := ir.GCD(a.scale, b.scale)
	if a.scale < 0 {
		factor = -factor
	}
	a.scale, b.scale = a.scale/factor, b.scale/factor
	x := e.sums[[2]view{a, b}]
	if x == nil {
		x = newInteger(kindSum, sumValues(a, b))
		x.operands = []view{a, b}
		e.sums[[2]view{a, b}] = x
		e.work += int64(len(x.values))
	}
	return view{x, factor, 0}
}

func sumValues(a, b view) ir.Domain {
	left, right := a.values(), b.values()
	if len(left)*len(right) > mostParts {
		return ir.Range(left.Min()+right.Min(), left.Max()+right.Max())
	}
	parts := make([]ir.Interval, 0, len(left)*len(right))
	for _, p := range left {
		for _, q := range right {
			parts = append(parts, ir.Interval{Lo: p.Lo + q.Lo, Hi: p.Hi + q.Hi})
		}
	}
	return union(parts)
}
