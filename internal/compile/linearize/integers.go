package linearize

import (
	"slices"

	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
)

// Rows that bound an integer by its operands.

const (
	mostChoices = 32 // the items of a choice that each get rows of their own
	tangents    = 16 // of a square
)

// A scaled node is coef·node. A constant is a multiple of [ir.True].
type scaled struct {
	coef int
	node ir.Ref
}

func (b *builder) combine(terms ...scaled) (s relax.Sum) {
	for _, t := range terms {
		b.add(&s, t.coef, t.node, either)
	}
	return s
}

func (b *builder) defineInteger(r ir.Ref) {
	g := b.g
	switch op, args := g.Op(r), g.Args(r); op {
	case ir.OpLinear:
		s := b.sum(r)
		b.addNode(&s, -1, r, either)
		b.Zero(s)
	case ir.OpMax:
		b.defineMaximum(r, 1)
	case ir.OpMin:
		b.defineMaximum(r, -1)
	case ir.OpAbs:
		b.AtMostZero(b.combine(scaled{1, args[0]}, scaled{-1, r}))
		b.AtMostZero(b.combine(scaled{-1, args[0]}, scaled{-1, r}))
		if lo, hi := g.Bounds(args[0]); lo < 0 && hi > 0 {
			s := b.combine(scaled{hi - lo, r}, scaled{-hi - lo, args[0]})
			s.AddConstant(2*hi, lo)
			b.AtMostZero(s)
		}
	case ir.OpMul:
		b.defineProduct(r, args[0], args[1])
	case ir.OpDiv, ir.OpMod:
		lo, _ := g.Bounds(args[0])
		switch divisor, fixed := g.Fixed(args[1]); {
		case !fixed || divisor <= 0 || lo < 0:
		case op == ir.OpMod:
			b.Zero(b.combine(scaled{divisor, g.Div(args[0], args[1])}, scaled{1, r}, scaled{-1, args[0]}))
		default:
			b.AtMostZero(b.combine(scaled{divisor, r}, scaled{-1, args[0]}))
			b.AtMostZero(b.combine(scaled{-divisor, r}, scaled{1, args[0]}, scaled{1 - divisor, ir.True}))
		}
	case ir.OpIf, ir.OpElement:
		b.defineChoice(r)
	}
}

// defineMaximum has sign·r at least each operand times sign, and above the greatest of their least values by no more than all are.
func (b *builder) defineMaximum(r ir.Ref, sign int) {
	ceiling, floor := b.combine(scaled{sign, r}), -ir.Limit
	for _, arg := range b.g.Args(r) {
		b.AtMostZero(b.combine(scaled{sign, arg}, scaled{-sign, r}))
		lo, hi := b.g.Bounds(arg)
		least := min(sign*lo, sign*hi)
		b.add(&ceiling, -sign, arg, either)
		ceiling.AddConstant(1, least)
		floor = max(floor, least)
	}
	ceiling.AddConstant(-1, floor)
	b.AtMostZero(ceiling)
}

// defineProduct adds the envelope of McCormick (1976), which is exact where a factor has two values.
func (b *builder) defineProduct(r, x, y ir.Ref) {
	// sign·(x - p)(y - q) ≥ 0
	add := func(sign, p, q int) {
		s := b.combine(scaled{-sign, r}, scaled{sign * q, x}, scaled{sign * p, y})
		s.AddConstant(-sign*p, q)
		b.AtMostZero(s)
	}
	xLo, xHi := b.g.Bounds(x)
	yLo, yHi := b.g.Bounds(y)
	add(-1, xLo, yHi)
	if x == y {
		for k := xLo; k < xHi; k += 1 + (xHi-xLo)/tangents {
			add(1, k, k+1)
		}
		return
	}
	add(-1, xHi, yLo)
	add(1, xLo, yLo)
	add(1, xHi, yHi)
}

// hasCases reports whether r is a choice whose conditions are few, and about one integer.
func (b *builder) hasCases(r ir.Ref) bool {
	op, args := b.g.Op(r), b.g.Args(r)
	return op == ir.OpIf || op == ir.OpElement && len(args) <= mostValues && (b.g.Op(args[0]) != ir.OpLinear || len(b.g.Args(args[0])) == 1)
}

// isLookup reports whether r chooses among constants, which makes it a sum of its conditions.
func (b *builder) isLookup(r ir.Ref) bool {
	return b.hasCases(r) && !slices.ContainsFunc(b.g.Args(r)[1:], func(item ir.Ref) bool {
		_, fixed := b.g.Fixed(item)
		return !fixed
	})
}

func (b *builder) defineChoice(r ir.Ref) {
	if !b.hasCases(r) {
		return
	}
	conditions, items := decompose.Cases(b.g, r, b.poll)
	lo, hi := b.g.Bounds(r)
	floor, ceiling := b.combine(scaled{-1, r}, scaled{lo, ir.True}), b.combine(scaled{1, r}, scaled{-hi, ir.True})
	for i, item := range items {
		least, most := b.g.Bounds(item)
		if least > lo {
			b.addNode(&floor, least-lo, conditions[i], either)
		}
		if most < hi {
			b.addNode(&ceiling, hi-most, conditions[i], either)
		}
		if least == most || len(items) > mostChoices {
			continue
		}
		// Where another item is picked, r is within the bounds of the others.
		otherLo, otherHi := hi, lo
		for j, other := range items {
			if from, to := b.g.Bounds(other); j != i {
				otherLo, otherHi = min(otherLo, from), max(otherHi, to)
			}
		}
		b.AtMostZero(b.combine(scaled{1, r}, scaled{-1, item}, scaled{least - otherHi, conditions[i].Not()}))
		b.AtMostZero(b.combine(scaled{-1, r}, scaled{1, item}, scaled{otherLo - most, conditions[i].Not()}))
	}
	b.AtMostZero(floor)
	b.AtMostZero(ceiling)
}
