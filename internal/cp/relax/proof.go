package relax

import (
	"math"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/lp"
)

// Safe bounds (Neumaier and Shcherbina, 2004), in integers. Any multiples of the rows, and of the limit on the cost,
// add up to an inequality that every wanted solution meets.

// A proof is such an inequality. With each column at the bound that makes its term least, it is met with slack to spare.
type proof struct {
	coefs []int // by column: the reduced costs
	costs int   // the multiple of the cost; 0 for a ray
	slack int
}

// derive makes the proof of the last solve, for the solutions within the bounds that cost at most limit.
// It fails if the multipliers are too large to be rounded.
func (r *Relaxation) derive(status lp.Status, limit int) bool {
	multipliers, unit, total := r.simplex.Duals(), 1/r.costScale, float64(r.most-r.least)+1
	if status == lp.Infeasible {
		multipliers, unit, total = r.simplex.Ray(), 1, 0
	}
	for i, y := range multipliers {
		total += mul(math.Abs(y*r.loaded[i].scale*unit), float64(r.loaded[i].reach))
	}
	if !(total > 0 && total < math.MaxFloat64) {
		return false
	}
	_, exponent := math.Frexp(ir.Limit / 8 / total)
	scale := math.Ldexp(1, exponent)

	clear(r.coefs)
	r.costs, r.slack = 0, 0
	room, steps := ir.Limit, 3*len(r.coefs)+2*len(multipliers) // what is left of the range for all that is added up
	if status != lp.Infeasible {
		r.costs = int(scale)
		if room -= ir.MulSaturating(r.costs, r.most-r.least+1); r.costs == 0 || room < 0 {
			return false
		}
		for _, t := range r.Cost.Terms {
			r.coefs[t.Column] = r.costs * t.Coef
		}
		r.slack = r.costs * (limit - r.Cost.Constant)
	}
	for i, y := range multipliers {
		w := r.loaded[i]
		m := int(math.Round(y * w.scale * unit * scale))
		if m == 0 || math.Abs(y) < 1e-11 {
			continue
		}
		if room -= abs(ir.MulSaturating(m, w.reach)); room < 0 {
			return false
		}
		for _, t := range w.terms {
			r.coefs[t.Column] -= m * t.Coef
		}
		r.slack -= min(m*w.lo, m*w.hi)
		steps += len(w.terms)
	}
	for j, coef := range r.coefs {
		r.slack -= min(coef*r.lo[j], coef*r.hi[j])
	}
	r.count(steps)
	return true
}
