package cp

import (
	"cmp"
	"slices"
	"sort"
)

// Bounds propagation of a table that is too large for clauses. Each bound of each column has a residual support
// (Lecoutre and Hemery, 2007): a row that reaches it, and lay within all bounds when it was found.

// A Relation is the rows of a table. Any number of constraints and threads may share one.
type Relation struct {
	cells  []int
	sorted [][]int32 // by column: the rows, ascending in it
}

// NewRelation indexes cells, which hold rows of a positive width, and must not change. It calls poll as it goes.
func NewRelation(cells []int, width int, poll func()) *Relation {
	r := &Relation{cells, make([][]int32, width)}
	for column := range r.sorted {
		rows := make([]int32, len(cells)/width)
		for i := range rows {
			rows[i] = int32(i)
		}
		slices.SortFunc(rows, func(a, b int32) int {
			poll()
			return cmp.Compare(r.row(a)[column], r.row(b)[column])
		})
		r.sorted[column] = rows
	}
	return r
}

func (r *Relation) row(i int32) []int { return r.cells[int(i)*len(r.sorted):][:len(r.sorted)] }

// between returns the rows whose cell in a column lies from lo to hi.
func (r *Relation) between(column, lo, hi int) []int32 {
	rows := r.sorted[column]
	rows = rows[sort.Search(len(rows), func(i int) bool { return r.row(rows[i])[column] >= lo }):]
	return rows[:sort.Search(len(rows), func(i int) bool { return r.row(rows[i])[column] > hi })]
}

// Table requires columns to equal a row of r, which has at least one.
func (s *Solver) Table(columns []View, r *Relation) {
	s.Post(func(e *Engine) {
		n := len(columns)
		e.WatchBounds(e.Add(&table{r, columns, make([]int32, 2*n), make([]int, n), make([]int, n)}, Costly), columns...)
	})
}

// A side is the lower bound of column i at 2i, and its upper bound at 2i+1. It is also the hint of an inference.
type table struct {
	*Relation
	columns  []View
	supports []int32 // by side
	lo, hi   []int   // scratch
}

// bounded returns what a side is the lower bound of, and its sign.
func (p *table) bounded(side int) (View, int) {
	sign := 1 - 2*(side&1)
	return p.columns[side/2].Times(sign), sign
}

func (p *table) fits(row int32) bool {
	for i, cell := range p.row(row) {
		if cell < p.lo[i] || cell > p.hi[i] {
			return false
		}
	}
	return true
}

// longestScan is the most rows that are gone through, unless at most one column is open. So many seldom prune anything.
const longestScan = 2048

func (p *table) Propagate(e *Engine) bool {
	open := 0
	for i, v := range p.columns {
		if p.lo[i], p.hi[i] = e.Min(v), e.Max(v); p.lo[i] < p.hi[i] {
			open++
		}
	}
	e.Tick(4 * len(p.supports))
	var fewest []int32
	for side, row := range p.supports {
		v, sign := p.bounded(side)
		if p.fits(row) && sign*p.row(row)[side/2] == e.Min(v) {
			continue
		}
		if fewest == nil {
			fewest = p.narrowest(e)
		}
		if len(fewest) > longestScan && open > 1 {
			return true
		}
		if row = p.support(e, side, fewest); row < 0 {
			var bounds []Fact
			for _, v := range p.columns {
				bounds = append(bounds, e.Floor(v), e.Ceiling(v))
			}
			return e.Fail(bounds...)
		}
		p.supports[side] = row
		if !e.InferLazily(v.AtLeast(sign*p.row(row)[side/2]), int32(side)) {
			return false
		}
	}
	return true
}

// narrowest returns the rows within the bounds of the column that leaves fewest.
func (p *table) narrowest(e *Engine) []int32 {
	fewest := p.sorted[0]
	for i := range p.columns {
		if rows := p.between(i, p.lo[i], p.hi[i]); len(rows) < len(fewest) {
			fewest = rows
		}
	}
	e.Tick(64 * len(p.columns))
	return fewest
}

// support returns the row that fits and is nearest to a side, or -1. All that fit are among fewest.
func (p *table) support(e *Engine, side int, fewest []int32) int32 {
	column, sign := side/2, 1-2*(side&1)
	rows := p.between(column, p.lo[column], p.hi[column])
	for i := range len(fewest) {
		row := rows[i]
		if sign < 0 {
			row = rows[len(rows)-1-i]
		}
		if p.fits(row) {
			e.Tick(64 + 2*i)
			return row
		}
	}
	e.Tick(64 + 4*len(fewest))
	best := int32(-1)
	for _, row := range fewest {
		if p.fits(row) && (best < 0 || sign*p.row(row)[column] < sign*p.row(best)[column]) {
			best = row
		}
	}
	return best
}

// Explain names every bound but the opposite of the one that moved.
func (p *table) Explain(e *Engine, _ Fact, hint int32, into []Fact) []Fact {
	for side := range p.supports {
		if v, _ := p.bounded(side); side != int(hint^1) {
			into = append(into, v.AtLeast(e.MinThen(v)))
		}
	}
	return into
}
