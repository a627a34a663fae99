// Package lp solves sparse linear programs by the bounded dual simplex method (Koberstein, 2005).
//
// A [Problem] minimises the cost of its columns, each between two bounds, while the sum of each row stays between two
// more. It keeps its basis, so that solving it again after a change starts warm.
//
// The answers are floating point, and only suggest: a caller rounds the duals or the ray, and derives its bound or
// conflict in exact arithmetic. The tolerances are absolute, so coefficients and costs should be scaled to about 1.
// The same calls give the same bits on every platform.
package lp

import (
	"math"
	"slices"

	"github.com/decant/decant/internal/work"
)

// Inf is the bound of what has none.
var Inf = math.Inf(1)

// A Term is a coefficient: in a row, of the column Index, and in a column, of the row Index.
type Term struct {
	Index int32
	Value float64
}

// A Status says how a solve ended.
type Status int

const (
	// Stopped means that the work ran out, or that rounding errors allow no progress. If the solve began with
	// feasible duals, as a first one does where no cost is negative, they are still nearly feasible, and give a bound.
	Stopped Status = iota
	// Optimal means that the values and the duals are both feasible.
	Optimal
	// Infeasible means that no values meet the bounds. [Problem.Ray] shows why.
	Infeasible
	// Unbounded means that no duals are feasible: if any values are, their cost has no lower bound.
	Unbounded
	// CutOff means that the duals are feasible, and their bound is above the cutoff of [Problem.Resolve].
	CutOff
)

// A Problem is a linear program and a basis for it. The zero value is empty and ready for use.
//
// Each row has a logical variable, which carries its bounds, with coefficient -1: the rows then read Ax = 0.
type Problem struct {
	vars     []variable
	columns  []int32  // the variable of each column
	logicals []int32  // and of each row
	byVar    [][]Term // the matrix, by variable
	byRow    [][]Term // and by row, where Index is a variable

	basis    []int32 // the variable at each position
	factors  factors
	factored bool
	duals    []float64
	ray      []float64
	pivots   int

	perturbed int // the columns whose costs Resolve has perturbed

	meter      *work.Meter
	infeasible bitset // positions whose variable may be out of its bounds
	rho        vector // the leaving variable's row of the basis's inverse
	alpha      vector // rho times the matrix, by variable
	entering   vector
	spare      vector
	candidates []candidate
	flips      []int32
}

type variable struct {
	place   place
	lo, hi  float64
	value   float64
	reduced float64 // under the working costs; 0 if it is basic
	cost    float64
	working float64 // the cost, perturbed and shifted
	weight  float64 // if it is basic, the squared norm of its row of the basis's inverse
}

type place uint8

const (
	basic place = iota
	atLower
	atUpper
	atZero // it has no bounds
	fixed
)

// AddRow adds the constraint lo <= the sum of the terms <= hi, and returns its index. No column may occur twice.
func (p *Problem) AddRow(lo, hi float64, terms ...Term) int {
	i, logical := int32(len(p.logicals)), int32(len(p.vars))
	row := append(make([]Term, 0, len(terms)+1), Term{logical, -1})
	for _, t := range terms {
		j := p.columns[t.Index]
		row = append(row, Term{j, t.Value})
		p.byVar[j] = append(p.byVar[j], Term{i, t.Value})
	}
	p.vars = append(p.vars, variable{place: basic, lo: lo, hi: hi, weight: 1})
	p.byVar = append(p.byVar, []Term{{i, -1}})
	p.byRow = append(p.byRow, row)
	p.logicals = append(p.logicals, logical)
	p.basis = append(p.basis, logical)
	p.duals = append(p.duals, 0)
	p.factored = false
	return int(i)
}

// AddColumn adds a variable between lo and hi, and returns its index. No row may occur twice.
func (p *Problem) AddColumn(cost, lo, hi float64, terms ...Term) int {
	j := int32(len(p.vars))
	for _, t := range terms {
		p.byRow[t.Index] = append(p.byRow[t.Index], Term{j, t.Value})
	}
	p.vars = append(p.vars, variable{place: atLower, lo: lo, hi: hi, cost: cost})
	p.byVar = append(p.byVar, slices.Clone(terms))
	p.columns = append(p.columns, j)
	return len(p.columns) - 1
}

// SetBounds changes the bounds of a column.
func (p *Problem) SetBounds(column int, lo, hi float64) {
	v := &p.vars[p.columns[column]]
	v.lo, v.hi = lo, hi
}

// SetRowBounds changes the bounds of a row.
func (p *Problem) SetRowBounds(row int, lo, hi float64) {
	v := &p.vars[p.logicals[row]]
	v.lo, v.hi = lo, hi
}

// Retire empties a row that the basis does not rest on, such as a cut that has gone slack, and reports whether it did.
// The row keeps its index, and constrains nothing.
func (p *Problem) Retire(row int) bool {
	if p.vars[p.logicals[row]].place != basic {
		return false
	}
	for _, t := range p.byRow[row][1:] {
		p.byVar[t.Index] = slices.DeleteFunc(p.byVar[t.Index], func(t Term) bool { return int(t.Index) == row })
	}
	p.byRow[row] = slices.Clone(p.byRow[row][:1])
	p.SetRowBounds(row, -Inf, Inf)
	p.factored = false
	return true
}

// Rows returns the number of rows.
func (p *Problem) Rows() int { return len(p.logicals) }

// Columns returns the number of columns.
func (p *Problem) Columns() int { return len(p.columns) }

// Column returns the terms of a column, which must not be changed.
func (p *Problem) Column(column int) []Term { return p.byVar[p.columns[column]] }

// Value returns the value of a column after a solve.
func (p *Problem) Value(column int) float64 { return p.vars[p.columns[column]].value }

// Duals returns the multiplier of each row after a solve: positive where its lower bound binds, and negative where its
// upper bound does. The next solve overwrites them.
func (p *Problem) Duals() []float64 { return p.duals }

// Ray returns, after [Infeasible], multipliers with the signs of duals (Farkas's lemma). The rows, summed with them,
// demand more than any values within the columns' bounds supply.
func (p *Problem) Ray() []float64 { return p.ray }

// Objective returns the cost of the values after a solve. Where the duals are feasible, it is their lower bound.
func (p *Problem) Objective() (sum float64) {
	for j := range p.vars {
		sum += mul(p.vars[j].cost, p.vars[j].value)
	}
	return sum
}

// Pivots returns the number of changes of basis in all solves.
func (p *Problem) Pivots() int { return p.pivots }

// mul is every product in this package. Its conversion forbids a fused multiply-add, which only some platforms have.
func mul(a, b float64) float64 { return float64(a * b) }
