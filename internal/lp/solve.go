package lp

// The phases of a solve. Each round makes the duals feasible under the true costs, perturbs the costs against
// degeneracy, and pivots until the values are feasible. A round that needs no pivot has shown the basis optimal.

import (
	"context"
	"math"
	"time"

	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

const (
	primalTolerance = 1e-8
	dualTolerance   = 1e-9 // how far the ratio test lets a reduced cost pass 0
	dualLeeway      = 1e-7 // how far one may be past 0 before the duals count as infeasible
	perturbation    = 1e-6 // in the first round; it shrinks in each
	rounds          = 6

	step = 4 * time.Nanosecond // the nominal time to visit a term
)

// Solve works for about limit at most, counted on the meter of ctx. The only error is that of ctx. After one, the values
// and duals mean nothing, but the problem can be solved again.
func (p *Problem) Solve(ctx context.Context, limit time.Duration) (status Status, err error) {
	defer budget.Catch(&err)
	p.begin(work.Of(ctx))
	until := p.meter.Spent() + min(limit, math.MaxInt64/2)
	for j := range p.vars {
		if v := &p.vars[j]; v.lo > v.hi {
			p.ray = make([]float64, len(p.basis)) // no row is needed to show it
			return Infeasible, nil
		}
	}

	size := perturbation
	for range rounds {
		p.restoreCosts()
		if !p.placeAll() {
			if status := p.findFeasibleDuals(until); status != Optimal {
				return status, nil
			}
		}
		p.computeValues()
		if p.chooseLeaving() < 0 {
			return Optimal, nil
		}
		p.perturb(size)
		size /= 16
		if status := p.iterate(until, Inf); status != Optimal {
			p.restoreCosts()
			return status, nil
		}
	}
	p.restoreCosts()
	return Stopped, nil
}

func (p *Problem) begin(meter *work.Meter) {
	p.meter, p.ray = meter, nil
	m := len(p.basis)
	p.rho.resize(m)
	p.entering.resize(m)
	p.spare.resize(m)
	p.alpha.resize(len(p.vars))
	p.infeasible = append(p.infeasible[:0], make(bitset, (m+63)/64)...)
}

func (p *Problem) count(steps int) {
	steps += p.factors.steps
	p.factors.steps = 0
	p.meter.Tick(time.Duration(steps) * step)
}

func (p *Problem) restoreCosts() {
	for j := range p.vars {
		p.vars[j].working = p.vars[j].cost
	}
	if !p.factored {
		p.factor()
	}
	p.computeDuals()
}

// findFeasibleDuals is phase 1, by the subproblem approach: with every variable boxed in the directions in which it has
// no bound, any basis has feasible duals, and an optimal one has the least infeasibility for the real bounds.
func (p *Problem) findFeasibleDuals(until time.Duration) Status {
	for _, size := range []float64{perturbation / 16, 0} {
		status := p.solveBoxed(until, size)
		p.restoreCosts()
		if p.placeAll() {
			return Optimal
		}
		if status != Optimal {
			return Stopped
		}
	}
	return Unbounded
}

func (p *Problem) solveBoxed(until time.Duration, perturbation float64) Status {
	saved := make([][2]float64, len(p.vars))
	for j := range p.vars {
		v := &p.vars[j]
		saved[j] = [2]float64{v.lo, v.hi}
		v.lo, v.hi = direction(v.lo), direction(v.hi)
	}
	defer func() {
		for j, bounds := range saved {
			p.vars[j].lo, p.vars[j].hi = bounds[0], bounds[1]
		}
	}()
	p.restoreCosts()
	p.placeAll()
	p.computeValues()
	p.perturb(perturbation)
	return p.iterate(until, Inf)
}

func direction(bound float64) float64 {
	if math.IsInf(bound, 0) {
		return math.Copysign(1, bound)
	}
	return 0
}

// placeAll puts each nonbasic variable at the bound that its reduced cost asks for, and reports whether all have that
// bound. One that has not gets its working cost shifted.
func (p *Problem) placeAll() (feasible bool) {
	feasible = true
	for j := range p.vars {
		v := &p.vars[j]
		if v.place == basic {
			continue
		}
		hasLower, hasUpper := !math.IsInf(v.lo, 0), !math.IsInf(v.hi, 0)
		switch {
		case v.lo == v.hi:
			v.rest(fixed)
			continue
		case hasUpper && (!hasLower || v.reduced < -dualLeeway || v.place == atUpper && v.reduced <= dualLeeway):
			v.rest(atUpper)
		case hasLower:
			v.rest(atLower)
		default:
			v.rest(atZero)
		}
		if v.reduced < 0 && v.place != atUpper || v.reduced > 0 && v.place != atLower {
			feasible = feasible && math.Abs(v.reduced) <= dualLeeway
			v.shift(-v.reduced)
		}
	}
	p.count(4 * len(p.vars))
	return feasible
}

func (v *variable) rest(at place) {
	switch v.place = at; at {
	case atZero:
		v.value = 0
	case atUpper:
		v.value = v.hi
	default:
		v.value = v.lo
	}
}

func (v *variable) shift(by float64) {
	v.working += by
	v.reduced += by
}

// perturb moves each nonbasic cost a little, in the direction that keeps the duals feasible, so that few ratios tie.
func (p *Problem) perturb(size float64) {
	for j := range p.vars {
		v := &p.vars[j]
		by := mul(mul(size, 1+math.Abs(v.cost)), scatter(j))
		switch v.place {
		case atLower:
			v.shift(by)
		case atUpper:
			v.shift(-by)
		}
	}
	p.count(2 * len(p.vars))
}

// scatter returns a number from 1 to 2 that looks random.
func scatter(j int) float64 {
	h := uint64(j+1) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29) * 0xbf58476d1ce4e5b9
	return 1 + float64(h>>44)/(1<<20)
}

func (p *Problem) solveDuals(costOf func(*variable) float64) {
	y := &p.spare
	y.clear()
	for k, j := range p.basis {
		if cost := costOf(&p.vars[j]); cost != 0 {
			y.add(int32(k), cost)
		}
	}
	p.factors.solveTransposed(y)
	for k, i := range p.factors.row {
		p.duals[i] = y.at[k]
	}
}

// computeDuals derives the duals and the reduced costs from the working costs.
func (p *Problem) computeDuals() {
	p.solveDuals(func(v *variable) float64 { return v.working })
	steps := 0
	for j := range p.vars {
		v := &p.vars[j]
		if v.reduced = 0; v.place != basic {
			reduced := v.working
			for _, t := range p.byVar[j] {
				reduced -= mul(t.Value, p.duals[t.Index])
			}
			v.reduced = reduced
			steps += 3 + len(p.byVar[j])
		}
	}
	p.count(steps)
}

// computeValues derives the basic values from the others.
func (p *Problem) computeValues() {
	x := &p.spare
	x.clear()
	for j := range p.vars {
		if v := &p.vars[j]; v.place != basic && v.value != 0 {
			p.factors.load(x, -v.value, p.byVar[j])
		}
	}
	p.factors.solve(x)
	for k, j := range p.basis {
		p.vars[j].value = x.at[k]
		p.infeasible.add(int32(k))
	}
	p.count(len(p.vars) + 2*len(p.basis))
}

// refresh factors the basis anew, and rids the values and reduced costs of the errors that updates left in them.
func (p *Problem) refresh() {
	p.factored = false
	p.factor()
	p.computeDuals()
	p.placeAll()
	p.computeValues()
	p.factors.price += 10 * len(p.vars)
}
