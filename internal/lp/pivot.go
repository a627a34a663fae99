package lp

// One iteration of the dual simplex method: dual steepest edge (Forrest and Goldfarb, 1992) picks the variable that
// leaves, and the bound flipping ratio test, with Harris's tolerance, the one that enters.
//
// Under the working costs every nonbasic variable rests at the bound that the sign of its reduced cost asks for.

import (
	"math"
	"time"
)

const leastPivot = 1e-7

// A candidate is a nonbasic variable whose reduced cost moves towards 0, from slack away, at rate.
type candidate struct {
	variable    int32
	slack, rate float64
}

// iterate pivots until the values are feasible, or cannot be, or the meter reaches until, or the objective passes cutoff.
func (p *Problem) iterate(until time.Duration, cutoff float64) Status {
	for n := 1; ; n++ {
		if p.factors.worn() {
			p.refresh()
		}
		k := p.chooseLeaving()
		if k < 0 {
			return Optimal
		}
		if p.meter.Spent() >= until {
			return Stopped
		}
		if cutoff < Inf && n%cutoffInterval == 0 {
			if p.count(len(p.vars) / 2); p.Objective() > cutoff {
				return CutOff
			}
		}
		excess := p.vars[p.basis[k]].excess()
		sign := math.Copysign(1, excess)
		p.computeRow(k)
		q := p.chooseEntering(sign, math.Abs(excess))
		switch {
		case q >= 0 && p.computeColumn(k, q):
			p.pivot(k, q, sign)
		case len(p.factors.pivots) > 0:
			p.refresh() // only fresh factors are believed
		case q >= 0:
			return Stopped
		default:
			p.ray = make([]float64, len(p.basis))
			for k := range p.rho.marked.all() {
				p.ray[p.factors.row[k]] = mul(sign, p.rho.at[k])
			}
			return Infeasible
		}
	}
}

// excess returns how far the value is above its upper bound, or minus how far it is below its lower one.
func (v *variable) excess() float64 {
	switch {
	case v.value < v.lo-primalTolerance:
		return v.value - v.lo
	case v.value > v.hi+primalTolerance:
		return v.value - v.hi
	}
	return 0
}

// chooseLeaving returns the position whose excess is greatest for its weight, or -1 if there is no excess.
func (p *Problem) chooseLeaving() int32 {
	best, most, steps := int32(-1), 0.0, len(p.infeasible)
	for k := range p.infeasible.all() {
		v := &p.vars[p.basis[k]]
		steps += 2
		if excess := v.excess(); excess == 0 {
			p.infeasible.remove(k)
		} else if square := mul(excess, excess); square > mul(most, v.weight) {
			best, most = k, square/v.weight
		}
	}
	p.count(steps)
	return best
}

// computeRow sets rho and alpha for position k.
func (p *Problem) computeRow(k int32) {
	p.rho.clear()
	p.rho.add(k, 1)
	p.factors.solveTransposed(&p.rho)
	p.alpha.clear()
	steps := len(p.alpha.marked)
	for i := range p.rho.marked.all() {
		row := p.byRow[p.factors.row[i]]
		p.alpha.addTimes(p.rho.at[i], row)
		steps += 4 + len(row)
	}
	p.count(steps)
}

// chooseEntering returns the variable that enters, or -1 if none can mend an excess of this sign and size.
// The boxed variables that the step passes over are left in p.flips.
func (p *Problem) chooseEntering(sign, excess float64) int32 {
	candidates, steps := p.candidates[:0], 0
	for j := range p.alpha.marked.all() {
		steps += 4
		rate := mul(sign, p.alpha.at[j])
		if math.Abs(rate) < leastPivot {
			continue
		}
		switch v := &p.vars[j]; {
		case rate > 0 && (v.place == atLower || v.place == atZero):
			candidates = append(candidates, candidate{j, v.reduced, rate})
		case rate < 0 && (v.place == atUpper || v.place == atZero):
			candidates = append(candidates, candidate{j, -v.reduced, -rate})
		}
	}
	p.candidates, p.flips = candidates, p.flips[:0]
	p.count(steps)
	for len(candidates) > 0 {
		p.count(2 * len(candidates))
		reach := Inf
		for _, c := range candidates {
			if slack := max(c.slack, 0) + dualTolerance; slack < mul(reach, c.rate) {
				reach = slack / c.rate
			}
		}
		// Those within reach tie. Either all flip, or the one with the safest pivot enters.
		best, flipped, rest := candidate{}, len(p.flips), candidates[:0]
		for _, c := range candidates {
			if c.slack/c.rate > reach {
				rest = append(rest, c)
				continue
			}
			v := &p.vars[c.variable]
			excess -= mul(c.rate, v.hi-v.lo)
			p.flips = append(p.flips, c.variable)
			if c.rate > best.rate {
				best = c
			}
		}
		if excess <= primalTolerance {
			p.flips = p.flips[:flipped]
			if best.slack < 0 { // a step backwards would spoil other reduced costs
				v := &p.vars[best.variable]
				v.shift(-v.reduced)
			}
			return best.variable
		}
		candidates = rest
	}
	return -1
}

// computeColumn solves for the column of q, and reports whether it agrees with the row about the pivot.
func (p *Problem) computeColumn(k, q int32) bool {
	p.entering.clear()
	p.factors.load(&p.entering, 1, p.byVar[q])
	p.factors.solve(&p.entering)
	return math.Abs(p.entering.at[k]-p.alpha.at[q]) <= mul(1e-6, math.Abs(p.alpha.at[q]))
}

// pivot exchanges the variable at position k, whose excess has this sign, for q.
func (p *Problem) pivot(k, q int32, sign float64) {
	leaving, entering, pivot := &p.vars[p.basis[k]], &p.vars[q], p.entering.at[k]

	dualStep := entering.reduced / p.alpha.at[q]
	for j := range p.alpha.marked.all() {
		if rate := p.alpha.at[j]; math.Abs(rate) > tiny && p.vars[j].place != basic {
			p.vars[j].reduced -= mul(dualStep, rate)
		}
	}
	leaving.reduced, entering.reduced = -dualStep, 0

	p.flip()
	at, bound := atLower, leaving.lo
	if sign > 0 {
		at, bound = atUpper, leaving.hi
	}
	if leaving.lo == leaving.hi {
		at = fixed
	}
	primalStep := (leaving.value - bound) / pivot
	p.move(-primalStep, &p.entering)
	entering.value += primalStep
	leaving.rest(at)

	entering.weight = p.reweigh(pivot)
	entering.place, p.basis[k] = basic, q
	p.factors.update(k, &p.entering)
	p.pivots++
	p.factors.steps += 100 + len(p.alpha.marked)
}

// flip sends the variables in p.flips to their other bounds.
func (p *Problem) flip() {
	if len(p.flips) == 0 {
		return
	}
	p.spare.clear()
	for _, j := range p.flips {
		v := &p.vars[j]
		before := v.value
		v.rest(atLower + atUpper - v.place)
		p.factors.load(&p.spare, v.value-before, p.byVar[j])
	}
	p.factors.solve(&p.spare)
	p.move(-1, &p.spare)
}

// move adds x times a vector to the basic values.
func (p *Problem) move(x float64, by *vector) {
	for k := range by.marked.all() {
		p.vars[p.basis[k]].value += mul(x, by.at[k])
		p.infeasible.add(k)
		p.factors.steps += 6
	}
}

// reweigh updates the steepest edge weights, and returns that of the entering variable. It uses up rho.
func (p *Problem) reweigh(pivot float64) float64 {
	const least = 1e-4
	norm := 0.0
	for i := range p.rho.marked.all() {
		norm += mul(p.rho.at[i], p.rho.at[i])
	}
	p.factors.solve(&p.rho)
	for i := range p.entering.marked.all() {
		v, ratio := &p.vars[p.basis[i]], p.entering.at[i]/pivot
		v.weight = max(least, v.weight+mul(ratio, mul(ratio, norm)-mul(2, p.rho.at[i])))
	}
	return max(least, norm/mul(pivot, pivot))
}
