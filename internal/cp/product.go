package cp

import (
	"math/big"

	"github.com/decant/decant/internal/ir"
)

// Product requires result to be a·b. All three lie within [ir.Limit].
func (s *Solver) Product(result, a, b View) {
	s.Post(func(e *Engine) { e.WatchBounds(e.Add(&product{result, a, b}, Cheap), result, a, b) })
}

// A product propagates bounds. Once the signs of the factors are known, they are turned so that neither is negative.
type product struct{ result, a, b View }

func (p *product) Propagate(e *Engine) bool {
	e.Tick(12)
	z, a, b := p.result, p.a, p.b
	if e.Min(a) < 0 && e.Max(a) <= 0 {
		a, z = a.Neg(), z.Neg()
	}
	if e.Min(b) < 0 && e.Max(b) <= 0 {
		b, z = b.Neg(), z.Neg()
	}
	if p.a == p.b && !boundRoot(e, p.result, a) {
		return false
	}
	if e.Min(a) < 0 || e.Min(b) < 0 {
		return boundMixed(e, z, a, b) && boundMixedFactor(e, z, a, b) && boundMixedFactor(e, z, b, a)
	}
	return e.Infer(z.AtLeast(ir.MulSaturating(e.Min(a), e.Min(b))), e.Floor(a), e.Floor(b)) &&
		boundAbove(e, z, a, b) && boundFactor(e, z, a, b) && boundFactor(e, z, b, a)
}

// boundAbove bounds z = a·b, where neither is negative.
func boundAbove(e *Engine, z, a, b View) bool {
	if e.Max(b) == 0 {
		a, b = b, a
	}
	if e.Max(a) == 0 {
		return e.Infer(z.AtMost(0), a.AtLeast(0), a.AtMost(0))
	}
	return e.Infer(z.AtMost(ir.MulSaturating(e.Max(a), e.Max(b))), e.Ceiling(a), e.Ceiling(b), a.AtLeast(0), b.AtLeast(0))
}

// boundFactor bounds a by z = a·b, where neither is negative.
func boundFactor(e *Engine, z, a, b View) bool {
	if lo := e.Min(b); lo > 0 && e.Max(z) >= 0 && !e.Infer(a.AtMost(e.Max(z)/lo), e.Ceiling(z), e.Floor(b)) {
		return false
	}
	hi := e.Max(b)
	return hi == 0 || e.Min(z) <= 0 || e.Infer(a.AtLeast(ir.CeilDiv(e.Min(z), hi)), e.Floor(z), e.Ceiling(b), b.AtLeast(0))
}

// boundMixed bounds z = a·b by the corners.
func boundMixed(e *Engine, z, a, b View) bool {
	hull := e.interval(a).Mul(e.interval(b))
	because := [...]Fact{e.Floor(a), e.Ceiling(a), e.Floor(b), e.Ceiling(b)}
	// A saturated bound says only that the product is past the limit, and so past z.
	return e.Infer(z.AtLeast(hull.Lo), because[:]...) && e.Infer(z.AtMost(hull.Hi), because[:]...)
}

// boundMixedFactor bounds a by z = a·b, whatever the signs.
func boundMixedFactor(e *Engine, z, a, b View) bool {
	because := [...]Fact{e.Floor(z), e.Ceiling(z), e.Floor(b), e.Ceiling(b)}
	bounds := e.interval(z)
	if lo, hi := e.Min(b), e.Max(b); lo > 0 {
		least, most := min(ir.CeilDiv(bounds.Lo, lo), ir.CeilDiv(bounds.Lo, hi)), max(ir.FloorDiv(bounds.Hi, lo), ir.FloorDiv(bounds.Hi, hi))
		return e.Infer(a.AtLeast(least), because[:]...) && e.Infer(a.AtMost(most), because[:]...)
	}
	if bounds.Lo <= 0 && bounds.Hi >= 0 {
		return true
	}
	most := bounds.Abs().Hi
	return e.Infer(a.AtLeast(-most), because[:2]...) && e.Infer(a.AtMost(most), because[:2]...)
}

// boundRoot bounds a by z = a².
func boundRoot(e *Engine, z, a View) bool {
	if !e.Infer(z.AtLeast(0)) {
		return false
	}
	most := squareRoot(e.Max(z))
	if !e.Infer(a.AtMost(most), e.Ceiling(z)) || !e.Infer(a.AtLeast(-most), e.Ceiling(z)) {
		return false
	}
	if e.Min(z) <= 0 {
		return true
	}
	least := squareRoot(e.Min(z)-1) + 1
	for _, a := range [...]View{a, a.Neg()} {
		if above := a.AtLeast(1 - least); e.Holds(above) && !e.Infer(a.AtLeast(least), e.Floor(z), above) {
			return false
		}
	}
	return true
}

// squareRoot rounds down.
func squareRoot(n int) int {
	root := big.NewInt(int64(n))
	return int(root.Sqrt(root).Int64())
}

func (e *Engine) interval(v View) ir.Interval { return ir.Interval{Lo: e.Min(v), Hi: e.Max(v)} }
