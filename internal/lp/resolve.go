package lp

// Solving again and again within a branch and bound, where every variable and row has two bounds. Any basis then has
// feasible duals, so there is no phase 1, and the costs are perturbed once and for all.

import (
	"math"
	"slices"
	"time"

	"github.com/decant/decant/internal/work"
)

// cutoffInterval is the number of pivots between two looks at the objective.
const cutoffInterval = 4

// Resolve is a cheaper [Problem.Solve] for a problem whose bounds are all finite, and none of them crossed. It is optimal
// only up to the perturbation, and gives up with [CutOff] once the objective is above cutoff. The meter may abort it.
func (p *Problem) Resolve(meter *work.Meter, limit time.Duration, cutoff float64) Status {
	p.begin(meter)
	until := meter.Spent() + limit
	for _, j := range p.columns[p.perturbed:] {
		v := &p.vars[j]
		size := mul(perturbation, 1+math.Abs(v.cost)/64) / max(1, (v.hi-v.lo)/16)
		v.working = v.cost + math.Copysign(mul(size, scatter(int(j))), v.cost)
		p.factored = false
	}
	if p.perturbed = len(p.columns); !p.factored {
		p.factor()
		p.computeDuals()
	}
	p.placeAll()
	p.computeValues()
	status := p.iterate(until, cutoff)
	p.solveDuals(func(v *variable) float64 { return v.cost })
	return status
}

// Binds reports whether the basis rests on a row.
func (p *Problem) Binds(row int) bool { return p.vars[p.logicals[row]].place != basic }

// RemoveRows removes the rows that are marked, none of which may bind. The others move up in their order.
func (p *Problem) RemoveRows(marked []bool) {
	rowAt, varAt := make([]int32, len(p.logicals)), make([]int32, len(p.vars))
	var rows, vars int32
	for i, logical := range p.logicals {
		if marked[i] {
			rowAt[i], varAt[logical] = -1, -1
			continue
		}
		rowAt[i], p.logicals[rows], p.byRow[rows], p.duals[rows] = rows, logical, p.byRow[i], p.duals[i]
		rows++
	}
	for j := range p.vars {
		if varAt[j] == 0 {
			varAt[j], p.vars[vars], p.byVar[vars] = vars, p.vars[j], renumbered(p.byVar[j], rowAt)
			vars++
		}
	}
	p.logicals, p.byRow, p.duals = p.logicals[:rows], p.byRow[:rows], p.duals[:rows]
	p.vars, p.byVar = p.vars[:vars], p.byVar[:vars]
	for _, row := range p.byRow {
		renumbered(row, varAt)
	}
	for _, list := range [...][]int32{p.columns, p.logicals, p.basis} {
		for i, j := range list {
			list[i] = varAt[j]
		}
	}
	p.basis = slices.DeleteFunc(p.basis, func(j int32) bool { return j < 0 })
	p.factored = false
}

// Drop takes a column that stays at 0 for good out of the rows, unless it is basic, and reports whether it did.
func (p *Problem) Drop(column int) bool {
	j := p.columns[column]
	if p.vars[j].place == basic {
		return false
	}
	for _, t := range p.byVar[j] {
		row := p.byRow[t.Index]
		row[find(row, j)] = row[len(row)-1]
		p.byRow[t.Index] = row[:len(row)-1]
		p.factors.steps += len(row) / 8
	}
	p.byVar[j] = nil
	return true
}

// renumbered maps the index of each term in place, and drops those that have no image.
func renumbered(terms []Term, image []int32) []Term {
	kept := terms[:0]
	for _, t := range terms {
		if image[t.Index] >= 0 {
			kept = append(kept, Term{image[t.Index], t.Value})
		}
	}
	return kept
}

// Tableau appends, right after a solve, the multipliers of the rows whose sum has coefficient 1 for a column and 0 for
// every other that is basic. It appends none unless that column is basic.
func (p *Problem) Tableau(column int, into []Term) []Term {
	k := slices.Index(p.basis, p.columns[column])
	if k < 0 {
		return into
	}
	p.rho.clear()
	p.rho.add(int32(k), 1)
	p.factors.solveTransposed(&p.rho)
	for i := range p.rho.marked.all() {
		into = append(into, Term{p.factors.row[i], p.rho.at[i]})
	}
	p.count(len(p.basis) / 4)
	return into
}
