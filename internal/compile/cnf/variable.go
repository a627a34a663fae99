package cnf

import (
	"slices"
	"sort"

	"github.com/decant/decant/internal/ir"
)

// A variable has up to three encodings: the direct or one-hot encoding, with a literal for each x = k; the order
// encoding (Crawford and Baker, 1994), with one for each threshold x > k; and the binary encoding. Each is made when
// it is first needed, and channelled to those made before. All are defined in both polarities.
// Nothing in this file polls, so an encoding is never left half made.
type variable struct {
	hint   int
	hinted bool

	oneHot     bool  // every value has a literal, and exactly one holds
	thresholds []int // ascending: the k for which x > k has a literal
	bits       word

	digits *digits // if not nil, it has none of the above
}

// fewThresholds is the most thresholds that a variable gets one by one. The next brings all the others.
const fewThresholds = 6

func (e *Encoder) newVariable(r ir.Ref) *integer {
	x := newInteger(kindVariable, e.g.Domain(r))
	x.variable = &variable{}
	x.variable.hint, x.variable.hinted = e.g.Hint(e.g.K(r))
	if e.isWide(r, x.size) {
		x.kind, x.wide = kindCircuit, true
	}
	if !e.isLazy() {
		e.split(r, x)
	}
	return x
}

// exceeds returns the literal of x > k, for a value k other than the greatest.
func (e *Encoder) exceeds(x *integer, k int) Lit {
	if l := x.order.get(x, k).lit; l != 0 {
		return l
	}
	v := x.variable
	if v.oneHot || len(v.thresholds) >= fewThresholds || x.size <= 2*fewThresholds {
		e.completeOrder(x)
		return x.order.get(x, k).lit
	}
	l := e.newThreshold(x, k)
	i, _ := slices.BinarySearch(v.thresholds, k)
	if i > 0 {
		e.emit(nil, -l, x.order.get(x, v.thresholds[i-1]).lit)
	}
	if i < len(v.thresholds) {
		e.emit(nil, l, -x.order.get(x, v.thresholds[i]).lit)
	}
	v.thresholds = slices.Insert(v.thresholds, i, k)
	return l
}

func (e *Encoder) newThreshold(x *integer, k int) Lit {
	var l Lit
	switch v := x.variable; {
	case v.bits != nil:
		l = e.wordExceeds(v.bits, k)
	case v.oneHot && k == x.lo:
		l = -x.direct.get(x, k).lit
	case v.oneHot && x.next(k) == x.hi:
		l = x.direct.get(x, x.hi).lit
	default:
		l = e.freshHinted(v.hinted, v.hint > k)
	}
	x.order.set(x, k, gate{l, bothPolarities})
	if x.tracked.Scale != 0 {
		e.opts.Propagators.Attach(l, x.tracked.AtLeast(k+1))
	}
	return l
}

func (x *integer) next(k int) int {
	next, _ := x.ceil(k + 1)
	return next
}

// completeOrder makes the thresholds that x lacks.
func (e *Encoder) completeOrder(x *integer) {
	v := x.variable
	v.thresholds = make([]int, 0, x.size-1)
	previous, previousIsNew := yes, false
	for k := x.lo; k < x.hi; k = x.next(k) {
		l := x.order.get(x, k).lit
		isNew := l == 0
		if isNew {
			l = e.newThreshold(x, k)
		}
		if isNew || previousIsNew {
			e.emit(nil, -l, previous)
		}
		if v.oneHot && k != x.lo {
			e.defineAnd(x.direct.get(x, k).lit, previous, -l)
		}
		v.thresholds, previous, previousIsNew = append(v.thresholds, k), l, isNew
	}
}

// equals returns the literal of x = k, for one of at least three values.
func (e *Encoder) equals(x *integer, k int) Lit {
	if l := x.direct.get(x, k).lit; l != 0 {
		return l
	}
	v := x.variable
	if x.size <= e.limits.oneHot && v.thresholds == nil && v.bits == nil && x.tracked.Scale == 0 && e.isUsedByValue(x) {
		e.makeOneHot(x)
		return x.direct.get(x, k).lit
	}
	self := view{x, 1, 0}
	reaches, stays := e.compares(self, above, k-1), e.compares(self, atMost, k)
	l := reaches
	if reaches == yes {
		l = stays
	} else if stays != yes {
		l = e.freshHinted(v.hinted, v.hint == k)
		e.defineAnd(l, reaches, stays)
	}
	x.direct.set(x, k, gate{l, bothPolarities})
	return l
}

func (e *Encoder) makeOneHot(x *integer) {
	v, lits := x.variable, make([]Lit, 0, 16)
	for k := range x.values.Values() {
		l := e.freshHinted(v.hinted, v.hint == k)
		x.direct.set(x, k, gate{l, bothPolarities})
		lits = append(lits, l)
	}
	e.emit(lits)
	e.excludePairs(nil, lits)
	v.oneHot = true
}

// variableWord returns the bits of x.
func (e *Encoder) variableWord(x *integer) word {
	v := x.variable
	if v.bits != nil {
		return v.bits
	}
	if v.oneHot && v.thresholds == nil {
		e.completeOrder(x)
	}
	bits := wordOf(x.lo, x.hi, func(i int) Lit { return e.freshHinted(v.hinted, v.hint>>i&1 != 0) })
	e.requireWordBound(e.spare, bits, above, x.lo-1)
	e.requireWordBound(e.spare, bits, atMost, x.hi)
	for i, part := range x.values[1:] {
		e.emit(nil, -e.wordExceeds(bits, x.values[i].Hi), e.wordExceeds(bits, part.Lo-1))
	}
	for _, k := range v.thresholds {
		old, l := x.order.get(x, k).lit, e.wordExceeds(bits, k)
		e.emit(nil, -old, l)
		e.emit(nil, old, -l)
	}
	v.bits = bits
	return bits
}

// decode returns the value of a variable in a solution, if it has an encoding.
func (x *integer) decode(holds func(Lit) bool) (value int, encoded bool) {
	switch v := x.variable; {
	case v.digits != nil:
		return v.digits.decode(holds), true
	case v.bits != nil:
		return v.bits.decode(holds), true
	case v.thresholds != nil:
		passed := sort.Search(len(v.thresholds), func(i int) bool { return !holds(x.order.get(x, v.thresholds[i]).lit) })
		lo, hi := x.lo, x.hi
		if passed > 0 {
			lo = x.next(v.thresholds[passed-1])
		}
		if passed < len(v.thresholds) {
			hi = v.thresholds[passed]
		}
		if v.hinted && lo <= v.hint && v.hint <= hi && x.values.Contains(v.hint) {
			return v.hint, true
		}
		return lo, true
	case v.oneHot:
		for k := range x.values.Values() {
			if holds(x.direct.get(x, k).lit) {
				return k, true
			}
		}
	}
	return 0, false
}
