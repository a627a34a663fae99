// Package relax bounds the cost of a model by a linear relaxation, and prunes and guides a search with it: branch and
// cut within lazy clause generation, as in CP-SAT (Perron, Didier and Gay, 2023).
//
// Floating point only suggests. The simplex method's multipliers are rounded to integers, and every bound, conflict
// and cut is derived from those in integers that are shown not to overflow. Poor multipliers give a weak result,
// never a wrong one.
//
// A [Program] is stated first. A [Relaxation] solves it on its own, which shows whether it is worth more.
// A [Propagator] then ties its columns to an engine.
package relax

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// A Term is a multiple of a column.
type Term struct {
	Column int32
	Coef   int
}

// A Sum is a linear form over columns. One that has overflowed constrains nothing. The zero value is 0.
type Sum struct {
	Terms    []Term
	Constant int
	overflow bool
}

func (s *Sum) checked(x int) int {
	if x < -ir.Limit || x > ir.Limit {
		s.overflow = true
		return 0
	}
	return x
}

// Times returns a·b, and spoils s if that overflows.
func (s *Sum) Times(a, b int) int { return s.checked(ir.MulSaturating(a, b)) }

// Add adds coef times a column.
func (s *Sum) Add(coef int, column int32) { s.Terms = append(s.Terms, Term{column, s.checked(coef)}) }

// AddConstant adds coef·k.
func (s *Sum) AddConstant(coef, k int) { s.Constant = s.checked(s.Constant + s.Times(coef, k)) }

// AddSum adds coef times another sum.
func (s *Sum) AddSum(coef int, other Sum) {
	s.overflow = s.overflow || other.overflow
	s.AddConstant(coef, other.Constant)
	for _, t := range other.Terms {
		s.Add(s.Times(coef, t.Coef), t.Column)
	}
}

// merged returns s with one term for each column, in their order. It reuses the storage of s.
func (s Sum) merged() Sum {
	slices.SortFunc(s.Terms, func(a, b Term) int { return cmp.Compare(a.Column, b.Column) })
	terms := s.Terms[:0]
	for _, t := range s.Terms {
		if last := len(terms) - 1; last >= 0 && terms[last].Column == t.Column {
			terms[last].Coef = s.checked(terms[last].Coef + t.Coef)
		} else {
			terms = append(terms, t)
		}
	}
	s.Terms = slices.DeleteFunc(terms, func(t Term) bool { return t.Coef == 0 })
	return s
}

// A Program is a set of linear constraints on integer columns, each from 0 to its top, and a cost to be minimised.
type Program struct {
	Cost     Sum
	Networks []Network
	Edges    []Edge

	tops  []int
	rows  []*row
	terms int
}

// A row keeps the sum of its terms from lo to hi. A side that says nothing is what the columns' ranges imply.
type row struct {
	terms        []Term // by column
	lo, hi       int
	hasLo, hasHi bool
	reach        int // at most [ir.Limit], and at least the magnitude of any partial sum, and of lo and hi

	scale  float64 // the simplex method sees the row times this
	loaded bool
	cut    bool
	idle   int // the solves since it last bound
}

// AddColumn adds an integer from 0 to top, which is positive.
func (p *Program) AddColumn(top int) int32 {
	p.tops = append(p.tops, top)
	return int32(len(p.tops) - 1)
}

// Top returns the greatest value of a column.
func (p *Program) Top(column int32) int { return p.tops[column] }

// Sides yields each side of each row as a sum that is at most 0, and whether it is exactly 0. The next overwrites it.
func (p *Program) Sides(yield func(s Sum, isEquation bool) bool) {
	var terms []Term
	for _, r := range p.rows {
		for sign, limit := range r.sides {
			terms = terms[:0]
			for _, t := range r.terms {
				terms = append(terms, Term{t.Column, sign * t.Coef})
			}
			if !yield(Sum{Terms: terms, Constant: -limit}, r.isEquation()) {
				return
			}
		}
	}
}

// Size returns the number of columns and terms.
func (p *Program) Size() int { return len(p.tops) + p.terms }

// Bounds returns the least and the greatest value of s, or false if they might overflow.
func (p *Program) Bounds(s Sum) (lo, hi int, ok bool) {
	lo, hi = s.Constant, s.Constant
	for _, t := range s.Terms {
		span := s.Times(t.Coef, p.tops[t.Column])
		lo, hi = s.checked(lo+min(span, 0)), s.checked(hi+max(span, 0))
	}
	return lo, hi, !s.overflow && hi-lo < ir.Limit
}

// AtMostZero requires s ≤ 0, and takes over its storage.
func (p *Program) AtMostZero(s Sum) { p.add(p.newRow(s, -2*ir.Limit, 0)) }

// Zero requires s = 0, and takes over its storage.
func (p *Program) Zero(s Sum) { p.add(p.newRow(s, 0, 0)) }

func (p *Program) add(r *row) {
	if r != nil {
		p.rows, p.terms = append(p.rows, r), p.terms+len(r.terms)+4
	}
}

// newRow returns lo ≤ s ≤ hi in its simplest form, or nil if that says nothing or is too large to reason with.
func (p *Program) newRow(s Sum, lo, hi int) *row {
	s = s.merged()
	lo, hi, s.Constant = lo-s.Constant, hi-s.Constant, 0
	least, most, ok := p.Bounds(s)
	if !ok || lo <= least && most <= hi {
		return nil
	}
	r := &row{terms: s.Terms, lo: max(lo, least), hi: min(hi, most), hasLo: lo > least, hasHi: hi < most}
	if r.lo <= r.hi {
		if !r.hasHi {
			r.negate()
			most = -least
		}
		if !r.hasLo {
			p.tighten(r, most)
		}
		r.divide()
	}
	if r.lo > r.hi {
		return &row{lo: -1, hi: -1, hasHi: true, reach: 1}
	}
	least, most, _ = p.Bounds(Sum{Terms: r.terms})
	if r.reach = most - least; !r.hasLo {
		r.lo = least
	}
	return r
}

func (r *row) negate() {
	for i := range r.terms {
		r.terms[i].Coef *= -1
	}
	r.lo, r.hi, r.hasLo, r.hasHi = -r.hi, -r.lo, r.hasHi, r.hasLo
}

// tighten lowers each coefficient of an upper limit that is more than it takes to meet the limit alone (Savelsbergh, 1994).
func (p *Program) tighten(r *row, most int) {
	excess := most - r.hi
	for i, t := range r.terms {
		if t.Coef > excess {
			r.hi -= (t.Coef - excess) * p.tops[t.Column]
		}
		r.terms[i].Coef = max(-excess, min(t.Coef, excess))
	}
}

func (r *row) divide() {
	divisor := 0
	for _, t := range r.terms {
		if divisor = ir.GCD(divisor, t.Coef); divisor == 1 {
			return
		}
	}
	for i := range r.terms {
		r.terms[i].Coef /= divisor
	}
	r.lo, r.hi = ir.CeilDiv(r.lo, divisor), ir.FloorDiv(r.hi, divisor)
}

func (r *row) isEquation() bool { return r.lo == r.hi && r.hasLo && r.hasHi }

// sides yields the limits of a row that say something, each as sign·terms ≤ limit.
func (r *row) sides(yield func(sign, limit int) bool) {
	if (!r.hasHi || yield(1, r.hi)) && r.hasLo {
		yield(-1, -r.lo)
	}
}

// mul is every product that is added to. Its conversion forbids a fused multiply-add, which only some platforms have.
func mul(a, b float64) float64 { return float64(a * b) }

func abs(x int) int { return max(x, -x) }
