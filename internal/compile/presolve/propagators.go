package presolve

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// apply runs the propagator of node r.
func (b *Bounds) apply(r ir.Ref) {
	args := b.g.Args(r)
	b.work += len(args)
	switch b.g.Op(r) {
	case ir.OpLinear:
		b.linear(r, args)
	case ir.OpMul:
		b.within(r, b.Of(args[0]).Mul(b.Of(args[1])))
		b.factor(r, args[0], args[1])
		b.factor(r, args[1], args[0])
	case ir.OpDiv:
		b.within(r, b.Of(args[0]).Div(b.Of(args[1])))
	case ir.OpMod:
		b.within(r, b.Of(args[0]).Mod(b.Of(args[1])))
	case ir.OpAbs:
		b.within(r, b.Of(args[0]).Abs())
		b.narrow(args[0], -b.Of(r).Hi, b.Of(r).Hi)
	case ir.OpMin:
		b.extremum(r, args, func(x ir.Interval) ir.Interval { return x })
	case ir.OpMax:
		b.extremum(r, args, func(x ir.Interval) ir.Interval { return ir.Interval{Lo: -x.Hi, Hi: -x.Lo} })
	case ir.OpIf:
		b.choice(r, args[0].Not(), args[1:])
	case ir.OpElement:
		b.choice(r, args[0], args[1:])
	case ir.OpAnd:
		b.and(r, args)
	case ir.OpIff:
		b.iff(r, args[0], args[1])
		b.iff(args[0], r, args[1])
		b.iff(args[1], r, args[0])
	case ir.OpLe:
		b.member(r, args[0], ir.Interval{Lo: -ir.Limit, Hi: b.g.K(r)})
	case ir.OpEq:
		b.member(r, args[0], ir.Interval{Lo: b.g.K(r), Hi: b.g.K(r)})
	case ir.OpIn:
		b.in(r, args[0])
	default:
		if b.isTrue(r) {
			b.global(r, args)
		}
	}
}

// global gives the operands of a global constraint that holds the ranges that it has by its nature,
// and bounds what it counts. Its encoding does the rest.
func (b *Bounds) global(r ir.Ref, args []ir.Ref) {
	fromZeroTo := func(operands []ir.Ref, hi int) {
		for _, operand := range operands {
			b.narrow(operand, 0, hi)
		}
	}
	switch k := b.g.K(r); b.g.Op(r) {
	case ir.OpCircuit, ir.OpSubcircuit:
		fromZeroTo(args, len(args)-1)
	case ir.OpInverse:
		fromZeroTo(args, k-1)
	case ir.OpCumulative, ir.OpNoOverlap:
		fromZeroTo(args[k:], ir.Limit)
	case ir.OpNoOverlap2D:
		fromZeroTo(args[2*k:], ir.Limit)
	case ir.OpCardinality:
		b.counts(args[:k], b.g.Data(r), args[k:])
	case ir.OpBinPacking:
		p := b.g.Packing(r)
		fromZeroTo(p.Bins, len(p.Limits)-1)
		fromZeroTo(p.Limits, ir.Limit)
		b.loads(p)
	}
}

// counts bounds how often each value occurs, by the operands that must have it and those that may.
func (b *Bounds) counts(xs []ir.Ref, values []int, counts []ir.Ref) {
	var los, his, fixed []int
	for _, x := range xs {
		at := b.Of(x)
		if los, his = append(los, at.Lo), append(his, at.Hi); at.Lo == at.Hi {
			fixed = append(fixed, at.Lo)
		}
	}
	below := func(sorted []int, value int) int {
		n, _ := slices.BinarySearch(sorted, value)
		return n
	}
	slices.Sort(los)
	slices.Sort(his)
	slices.Sort(fixed)
	for i, value := range values {
		value = min(value, ir.Limit+1)
		b.narrow(counts[i], below(fixed, value+1)-below(fixed, value), below(los, value+1)-below(his, value))
	}
}

// loads bounds the load of each bin, by the items that must be in it and those that may.
func (b *Bounds) loads(p ir.Packing) {
	if b.failed {
		return
	}
	sure, change := make([]int, len(p.Limits)), make([]int, len(p.Limits)+1)
	for i, bin := range p.Bins {
		at := b.Of(bin)
		change[at.Lo] += p.Sizes[i]
		change[at.Hi+1] -= p.Sizes[i]
		if at.Lo == at.Hi {
			sure[at.Lo] += p.Sizes[i]
		}
	}
	possible := 0
	for bin, limit := range p.Limits {
		b.atLeast(limit, sure[bin])
		if possible += change[bin]; p.Exact {
			b.atMost(limit, possible)
		}
	}
}

func (b *Bounds) linear(r ir.Ref, args []ir.Ref) {
	coefs, k := b.g.Data(r), b.g.K(r)
	lo, hi := k, k
	for i, arg := range args {
		x := b.Of(arg)
		p, q := coefs[i]*x.Lo, coefs[i]*x.Hi
		lo, hi = lo+min(p, q), hi+max(p, q)
	}
	b.narrow(r, lo, hi)
	// How far the sum may rise from its least value, and fall from its greatest.
	up, down := b.Of(r).Hi-lo, hi-b.Of(r).Lo
	if b.failed || min(up, down) == hi-lo {
		return
	}
	for i, arg := range args {
		x, coef, rise, fall := b.Of(arg), coefs[i], up, down
		if coef < 0 {
			coef, rise, fall = -coef, down, up
		}
		if coef > 1 {
			rise, fall = rise/coef, fall/coef
		}
		b.narrow(arg, x.Hi-fall, x.Lo+rise)
	}
}

// factor narrows x in product = x·y, where nothing is negative.
func (b *Bounds) factor(product, x, y ir.Ref) {
	if p, other := b.Of(product), b.Of(y); b.Of(x).Lo >= 0 && other.Lo > 0 {
		b.narrow(x, ir.CeilDiv(p.Lo, other.Hi), ir.FloorDiv(p.Hi, other.Lo))
	}
}

// extremum is the propagator of a minimum, with all intervals seen through orient.
func (b *Bounds) extremum(r ir.Ref, args []ir.Ref, orient func(ir.Interval) ir.Interval) {
	least := ir.Interval{Lo: ir.Limit, Hi: ir.Limit}
	for _, arg := range args {
		x := orient(b.Of(arg))
		least = ir.Interval{Lo: min(least.Lo, x.Lo), Hi: min(least.Hi, x.Hi)}
	}
	b.within(r, orient(least))
	if orient(b.Of(r)) == least {
		return
	}
	least = orient(b.Of(r))
	candidates, candidate := 0, args[0]
	for _, arg := range args {
		b.within(arg, orient(ir.Interval{Lo: least.Lo, Hi: ir.Limit}))
		if orient(b.Of(arg)).Lo <= least.Hi {
			candidates, candidate = candidates+1, arg
		}
	}
	if candidates == 1 {
		b.within(candidate, orient(least))
	}
}

// choice is the propagator of r = items[index], with the index clamped into range.
func (b *Bounds) choice(r, index ir.Ref, items []ir.Ref) {
	at, result, end := b.Of(index), b.Of(r), len(items)-1
	first, last, hull := len(items), -1, ir.Interval{Lo: ir.Limit, Hi: -ir.Limit}
	for i := min(max(at.Lo, 0), end); i <= min(max(at.Hi, 0), end); i++ {
		if x := b.Of(items[i]); x.Lo <= result.Hi && result.Lo <= x.Hi {
			first, last, hull = min(first, i), i, hull.Hull(x)
		}
	}
	if last < 0 {
		b.failed = true
		return
	}
	b.within(r, hull)
	if first > 0 {
		b.atLeast(index, first)
	}
	if last < end {
		b.atMost(index, last)
	}
	if first == last {
		b.within(items[first], result)
	}
}

func (b *Bounds) and(r ir.Ref, args []ir.Ref) {
	holds, open, lastOpen := b.isTrue(r), 0, args[0]
	for _, arg := range args {
		switch {
		case b.isFalse(arg):
			b.set(r, false)
			return
		case holds:
			b.set(arg, true)
		case !b.isTrue(arg):
			open, lastOpen = open+1, arg
		}
	}
	if open == 0 {
		b.set(r, true)
	} else if open == 1 && b.isFalse(r) {
		b.set(lastOpen, false)
	}
}

// iff decides r = (p ↔ q) once p and q are decided.
func (b *Bounds) iff(r, p, q ir.Ref) {
	if x, y := b.Of(p), b.Of(q); x.Lo == x.Hi && y.Lo == y.Hi {
		b.set(r, x == y)
	}
}

// member is the propagator of r = (arg lies in set).
func (b *Bounds) member(r, arg ir.Ref, set ir.Interval) {
	switch x := b.Of(arg); {
	case x.Hi < set.Lo || set.Hi < x.Lo:
		b.set(r, false)
	case set.Lo <= x.Lo && x.Hi <= set.Hi:
		b.set(r, true)
	case b.isTrue(r):
		b.within(arg, set)
	case b.isFalse(r) && set.Lo <= x.Lo:
		b.atLeast(arg, set.Hi+1)
	case b.isFalse(r) && x.Hi <= set.Hi:
		b.atMost(arg, set.Lo-1)
	}
}

func (b *Bounds) in(r, arg ir.Ref) {
	x := b.Of(arg)
	b.work += len(b.g.Data(r))
	switch set := b.g.Set(r).Intersect(ir.Range(x.Lo, x.Hi)); {
	case len(set) == 0:
		b.set(r, false)
	case len(set) == 1:
		b.member(r, arg, set[0])
	case b.isTrue(r):
		b.narrow(arg, set.Min(), set.Max())
	}
}
