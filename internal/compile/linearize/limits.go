package linearize

import (
	"slices"

	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
)

// The rows read back as limits on the weights of literals, so that it does not matter how a model stated them.

// A literal is 2·column if a column of 0 or 1 is 1, and one more if it is 0.
type literal int32

// huge is so small that no sum of as much for each vertex overflows.
const huge = ir.Limit >> 12

// literalOf returns the literal of a Boolean, if it has a column.
func (b *builder) literalOf(r ir.Ref) (l literal, ok bool) {
	if lo, hi := b.g.Bounds(r); lo == hi {
		return 0, false
	}
	node, negated := b.nodeOf(r)
	j, ok := b.columns[b.same.find(node)]
	return literal(2*j) + literal(ir.Bool(negated)), ok
}

func sumOf(literals ...literal) (s relax.Sum) {
	for _, l := range literals {
		s.Add(1-2*int(l&1), int32(l/2))
		s.Constant += int(l & 1)
	}
	return s
}

// A limit says that the weights of the literals that hold add up to at most so much.
type limit struct {
	literals []literal
	most     int
	exact    bool // one of the literals holds, and no more
}

type weight struct {
	*limit
	weight int
}

// findLimits lists the limits that each literal weighs on.
func (b *builder) findLimits() {
	b.limits = make([][]weight, 2*len(b.nodes))
	for s, isEquation := range b.Sides {
		b.poll()
		lo, _, _ := b.Bounds(s)
		all := &limit{most: -lo, exact: isEquation && lo == -1}
		for _, t := range s.Terms {
			l, w := literal(2*t.Column)+literal(ir.Bool(t.Coef < 0)), max(t.Coef, -t.Coef)
			if all.exact = all.exact && w == 1 && b.Top(t.Column) == 1; b.Top(t.Column) == 1 {
				all.literals, b.limits[l] = append(all.literals, l), append(b.limits[l], weight{all, w})
			}
		}
	}
}

// exclusive returns a limit that allows one of its literals at most, and has as many of these as any such limit.
func (b *builder) exclusive(literals []literal) *limit {
	if len(literals) == 0 {
		return &limit{most: 1}
	}
	first := literals[0]
	best, most := &limit{literals: []literal{first}, most: 1}, 2
	if slices.Contains(literals, first^1) {
		best, most = &limit{[]literal{first, first ^ 1}, 1, true}, 5
	}
	counts := map[*limit]int{}
	for _, l := range literals {
		for _, w := range b.limits[l] {
			if b.poll(); w.most != 1 {
				continue
			}
			if counts[w.limit]++; 2*counts[w.limit]+int(ir.Bool(w.exact)) > most {
				best, most = w.limit, 2*counts[w.limit]+int(ir.Bool(w.exact))
			}
		}
	}
	return best
}

// tightest returns the weights of literals, which must differ, in the limit that has them all and that they would
// pass furthest. If they pass none, they weigh 1 each and it allows all.
func (b *builder) tightest(literals []literal) (weights []int, most int) {
	weights, most = slices.Repeat([]int{1}, len(literals)), len(literals)
	found, excess := map[*limit][]int{}, 1.0
	for i, l := range literals {
		for _, w := range b.limits[l] {
			if b.poll(); len(found[w.limit]) != i || w.weight >= huge {
				continue
			}
			if found[w.limit] = append(found[w.limit], w.weight); i < len(literals)-1 || w.most <= 0 {
				continue
			}
			if ratio := total(found[w.limit]) / float64(w.most); ratio > excess {
				weights, most, excess = found[w.limit], w.most, ratio
			}
		}
	}
	return weights, most
}

func total(amounts []int) (sum float64) {
	for _, amount := range amounts {
		sum += float64(max(amount, 0))
	}
	return sum
}
