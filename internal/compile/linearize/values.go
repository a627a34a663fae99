package linearize

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
)

// The tests of an integer against constants, tied to it and to each other: by a column for each value where most are
// tested, and otherwise as a staircase.

// mostValues is the most values of an integer that each get a column.
const mostValues = 1024

type tests struct {
	equal, atMost []ir.Ref
	waiting       bool
	byValue       bool
}

// isTest reports whether r compares one integer, which is no sum, with a constant.
func (b *builder) isTest(r ir.Ref) bool {
	op := b.g.Op(r)
	return (op == ir.OpLe || op == ir.OpEq) && b.g.Op(b.g.Args(r)[0]) != ir.OpLinear
}

func (b *builder) noteTest(r ir.Ref) {
	x := b.g.Args(r)[0]
	t := b.tested[x]
	if t == nil {
		t = &tests{}
		b.tested[x] = t
	}
	if b.g.Op(r) == ir.OpEq {
		if t.equal = append(t.equal, r); t.byValue {
			return
		}
	} else {
		t.atMost = append(t.atMost, r)
	}
	if !t.waiting {
		t.waiting, b.untied = true, append(b.untied, x)
	}
}

func (b *builder) tie(x ir.Ref) {
	g, t := b.g, b.tested[x]
	byConstant := func(r, s ir.Ref) int { return cmp.Compare(g.K(r), g.K(s)) }
	t.waiting = false
	slices.SortFunc(t.equal, byConstant)
	slices.SortFunc(t.atMost, byConstant)
	t.equal, t.atMost = slices.Compact(t.equal), slices.Compact(t.atMost)
	if size := g.Domain(x).Size(); t.byValue || size <= mostValues && 2*len(t.equal) >= size {
		b.tieByValue(x, t)
		return
	}
	lo, hi := g.Bounds(x)
	// Each pair says how far x is at least from its least value, and from its greatest.
	var rise, fall [2]relax.Sum
	count := relax.Sum{Constant: -1}
	for _, r := range t.equal {
		b.addNode(&rise[0], g.K(r)-lo, r, either)
		b.addNode(&fall[0], hi-g.K(r), r, either)
		b.addNode(&count, 1, r, either)
	}
	b.AtMostZero(count)
	for i, r := range t.atMost {
		before, after := lo-1, hi
		if i > 0 {
			before = g.K(t.atMost[i-1])
			b.requireAny(relax.Sum{}, t.atMost[i-1].Not(), r)
		}
		if i+1 < len(t.atMost) {
			after = g.K(t.atMost[i+1])
		}
		b.addNode(&rise[1], g.K(r)-before, r.Not(), either)
		b.addNode(&fall[1], after-g.K(r), r, either)
	}
	for i := range rise {
		b.addNode(&rise[i], -1, x, either)
		rise[i].AddConstant(1, lo)
		b.AtMostZero(rise[i])
		b.addNode(&fall[i], 1, x, either)
		fall[i].AddConstant(-1, hi)
		b.AtMostZero(fall[i])
	}
}

func (b *builder) tieByValue(x ir.Ref, t *tests) {
	g := b.g
	if !t.byValue {
		t.byValue = true
		count, value := relax.Sum{Constant: -1}, relax.Sum{}
		lo, _ := g.Bounds(x)
		for k := range g.Domain(x).Values() {
			b.addNode(&count, 1, g.EqConst(x, k), either)
			b.addNode(&value, k-lo, g.EqConst(x, k), either)
		}
		b.Zero(count)
		// A variable that is only ever tested needs no column.
		if _, known := b.columns[x]; known || g.Op(x) != ir.OpVar {
			value.AddConstant(1, lo)
			b.addNode(&value, -1, x, either)
			b.Zero(value)
		}
	}
	// Each threshold is the one before it and the values between them.
	for i, r := range t.atMost {
		var s relax.Sum
		b.addNode(&s, -1, r, either)
		from := -ir.Limit
		if i > 0 {
			from = g.K(t.atMost[i-1]) + 1
			b.addNode(&s, 1, t.atMost[i-1], either)
		}
		for k := range g.Domain(x).Intersect(ir.Range(from, g.K(r))).Values() {
			b.addNode(&s, 1, g.EqConst(x, k), either)
		}
		b.Zero(s)
	}
}
