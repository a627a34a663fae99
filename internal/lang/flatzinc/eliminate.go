package flatzinc

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/decant/decant/internal/work"
)

// Gaussian and Fourier-Motzkin elimination of the open variables, in exact integers. Each row that is derived holds in
// every solution, so any may be left out, and the work can stop at any point. The rows that a variable is eliminated
// from then bound it by those that went later.

const (
	// The work allowed, in terms that are derived: so much, and so much more for each term of the program.
	leastElimination   = 1 << 16
	eliminationPerTerm = 8
	// maxPairs is how many pairs of rows are combined even where a row with two bounds could serve as a pivot.
	maxPairs = 64
	// maxCoefficientBits keeps the arithmetic on a term within constant time.
	maxCoefficientBits = 512
)

// A row says that lo ≤ Σ coef·x ≤ hi, where nil is no bound.
type row struct {
	entries []entry // by variable index
	lo, hi  *big.Int
	gone    bool
}

type entry struct {
	x    *variable
	coef *big.Int
}

func bigOf(k int) *big.Int { return big.NewInt(int64(k)) }

// endOf returns a bound as a row has it.
func endOf(k int) *big.Int {
	if max(k, -k) >= infinity {
		return nil
	}
	return bigOf(k)
}

// combination returns a·x + b·y, or nil if x or y is.
func combination(a, x, b, y *big.Int) *big.Int {
	if x == nil || y == nil {
		return nil
	}
	sum := new(big.Int).Mul(a, x)
	return sum.Add(sum, new(big.Int).Mul(b, y))
}

// ends returns the bounds of the row when it is multiplied by a number of this sign, before they are.
func (r *row) ends(sign int) (lo, hi *big.Int) {
	if sign < 0 {
		return r.hi, r.lo
	}
	return r.lo, r.hi
}

func (r *row) coefOf(x *variable) *big.Int {
	i, _ := slices.BinarySearchFunc(r.entries, x.index, func(e entry, index int) int { return cmp.Compare(e.x.index, index) })
	return r.entries[i].coef
}

func (r *row) isEquation() bool { return r.lo != nil && r.hi != nil && r.lo.Cmp(r.hi) == 0 }

// subtract moves coef·t, which is not among the entries, into the bounds.
func (r *row) subtract(coef *big.Int, t term) {
	least, most := endOf(t.bounds().Lo), endOf(t.bounds().Hi)
	if coef.Sign() < 0 {
		least, most = most, least
	}
	one, minus := bigOf(1), new(big.Int).Neg(coef)
	r.lo, r.hi = combination(one, r.lo, minus, most), combination(one, r.hi, minus, least)
}

// normalise sorts and merges the entries, makes them coprime with the first positive, and rounds the bounds inwards.
func (r *row) normalise() {
	slices.SortFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.x.index, b.x.index) })
	merged := r.entries[:0]
	for _, e := range r.entries {
		if last := len(merged) - 1; last >= 0 && merged[last].x == e.x {
			merged[last].coef.Add(merged[last].coef, e.coef)
		} else {
			merged = append(merged, e)
		}
	}
	r.entries = slices.DeleteFunc(merged, func(e entry) bool { return e.coef.Sign() == 0 })
	if len(r.entries) == 0 {
		return
	}
	divisor := new(big.Int)
	for _, e := range r.entries {
		divisor.GCD(nil, nil, divisor, e.coef)
	}
	if r.entries[0].coef.Sign() < 0 {
		divisor.Neg(divisor)
	}
	for _, e := range r.entries {
		e.coef.Quo(e.coef, divisor)
	}
	r.lo, r.hi = r.ends(divisor.Sign())
	if r.lo != nil {
		r.lo = ceil(new(big.Rat).SetFrac(r.lo, divisor))
	}
	if r.hi != nil {
		r.hi = floor(new(big.Rat).SetFrac(r.hi, divisor))
	}
}

func floor(q *big.Rat) *big.Int { return new(big.Int).Div(q.Num(), q.Denom()) }

func ceil(q *big.Rat) *big.Int {
	below := floor(new(big.Rat).Neg(q))
	return below.Neg(below)
}

// meet adds the bounds of another row on the same sum.
func (r *row) meet(lo, hi *big.Int) {
	if r.lo == nil || lo != nil && lo.Cmp(r.lo) > 0 {
		r.lo = lo
	}
	if r.hi == nil || hi != nil && hi.Cmp(r.hi) < 0 {
		r.hi = hi
	}
}

type eliminator struct {
	*bounder
	bySum   map[string]*row
	columns [][]*row // by variable index: its rows, among which those that are gone stay until it is looked at
	order   []*variable
	left    int // of the work
}

// eliminate derives bounds from the linear constraints taken together.
func (b *bounder) eliminate() {
	open := b.openVariables()
	if len(open) == 0 || b.infeasible {
		return
	}
	e := eliminator{bounder: b, bySum: make(map[string]*row), columns: make([][]*row, len(b.variables)), left: leastElimination}
	for i := range b.constraints {
		if k := &b.constraints[i]; b.open[i] > 0 && k.form == plain && k.linear != nil {
			e.left += eliminationPerTerm * b.jobs[i].size
			e.addEquation(k.linear(k.args))
		}
	}
	for _, x := range open {
		e.add(&row{entries: []entry{{x, bigOf(1)}}, lo: endOf(x.domain.Min()), hi: endOf(x.domain.Max())})
	}
	// The objective is left for last, and so gets the bounds of the linear relaxation.
	open = slices.DeleteFunc(open, func(x *variable) bool { return x == b.objective.variable })
	// Unit coefficients in equations go first, which keeps what divisibility says. Then the cheapest go.
	open = slices.DeleteFunc(open, func(x *variable) bool { return e.hasUnitEquation(x) && e.remove(x, e.left) })
	for most := 4; len(open) > 0 && most < 2*e.left; most *= 2 {
		open = slices.DeleteFunc(open, func(x *variable) bool { return e.remove(x, min(most, e.left)) })
	}
	for _, x := range slices.Backward(e.order) {
		for _, r := range e.columns[x.index] {
			e.solveFor(x, r)
		}
	}
	b.propagate()
}

func (e *eliminator) addEquation(q equation) {
	r := &row{hi: bigOf(q.k)}
	switch q.comparator {
	case unequal:
		return
	case equal:
		r.lo = r.hi
	}
	for i, t := range q.terms {
		if t.isOpen() {
			r.entries = append(r.entries, entry{t.variable, bigOf(q.coefs[i])})
		} else {
			r.subtract(bigOf(q.coefs[i]), t)
		}
	}
	e.add(r)
}

func (e *eliminator) add(r *row) {
	if r.lo == nil && r.hi == nil {
		return
	}
	r.normalise()
	var key []byte
	for _, en := range r.entries {
		e.meter.Tick(20 * work.Node)
		if en.coef.BitLen() > maxCoefficientBits {
			return
		}
		key = append(en.coef.Append(append(strconv.AppendInt(key, int64(en.x.index), 32), '*'), 32), ' ')
	}
	switch same := e.bySum[string(key)]; {
	case len(r.entries) == 0:
		r.meet(new(big.Int), new(big.Int))
	case same != nil:
		same.meet(r.lo, r.hi)
		r = same
	default:
		e.bySum[string(key)] = r
		for _, en := range r.entries {
			e.columns[en.x.index] = append(e.columns[en.x.index], r)
		}
	}
	if r.lo != nil && r.hi != nil && r.lo.Cmp(r.hi) > 0 {
		e.infeasible = true
	} else if len(r.entries) == 1 {
		e.solveFor(r.entries[0].x, r)
	}
}

func (e *eliminator) rowsOf(x *variable) []*row {
	e.columns[x.index] = slices.DeleteFunc(e.columns[x.index], func(r *row) bool { return r.gone })
	e.meter.Tick(work.Node * 2)
	return e.columns[x.index]
}

func (e *eliminator) hasUnitEquation(x *variable) bool {
	return slices.ContainsFunc(e.rowsOf(x), func(r *row) bool { return r.isEquation() && r.coefOf(x).BitLen() == 1 })
}

// remove eliminates x, unless that would derive more than so many terms.
func (e *eliminator) remove(x *variable, most int) bool {
	rows := e.rowsOf(x)
	var below, above []*row // the rows that bound x from there
	var pivot *row
	for _, r := range rows {
		lo, hi := r.ends(r.coefOf(x).Sign())
		if lo != nil {
			below = append(below, r)
		}
		if hi != nil {
			above = append(above, r)
		}
		if lo != nil && hi != nil && (pivot == nil || r.isBetterPivot(pivot, x)) {
			pivot = r
		}
	}
	// With a pivot that is no equation, the bounds come out looser, but no finite one is lost.
	if pivot != nil && (pivot.isEquation() || len(below)*len(above) > maxPairs) {
		below, above = []*row{pivot}, rows
	}
	cost := len(below)*sizeOf(above) + len(above)*sizeOf(below)
	if cost > most || e.infeasible {
		return false
	}
	e.left -= cost
	for _, r := range rows {
		r.gone = true
	}
	for _, a := range below {
		for _, b := range above {
			if a != b {
				e.add(a.cancel(b, x))
			}
		}
	}
	e.order = append(e.order, x)
	return true
}

func (r *row) isBetterPivot(other *row, x *variable) bool {
	if r.isEquation() != other.isEquation() {
		return r.isEquation()
	}
	return cmp.Or(r.coefOf(x).CmpAbs(other.coefOf(x)), cmp.Compare(len(r.entries), len(other.entries))) < 0
}

func sizeOf(rows []*row) (entries int) {
	for _, r := range rows {
		entries += len(r.entries)
	}
	return entries
}

// cancel returns the combination of two rows that is free of x.
func (r *row) cancel(other *row, x *variable) *row {
	a, b := other.coefOf(x), new(big.Int).Neg(r.coefOf(x))
	lo, hi := r.ends(a.Sign())
	otherLo, otherHi := other.ends(b.Sign())
	sum := &row{lo: combination(a, lo, b, otherLo), hi: combination(a, hi, b, otherHi)}
	for _, e := range r.entries {
		sum.entries = append(sum.entries, entry{e.x, new(big.Int).Mul(a, e.coef)})
	}
	for _, e := range other.entries {
		sum.entries = append(sum.entries, entry{e.x, new(big.Int).Mul(b, e.coef)})
	}
	return sum
}

// solveFor bounds x by a row and the bounds of its other variables.
func (e *eliminator) solveFor(x *variable, r *row) {
	own := row{lo: r.lo, hi: r.hi}
	for _, en := range r.entries {
		e.meter.Tick(10 * work.Node)
		if en.x == x {
			own.entries = []entry{{x, new(big.Int).Set(en.coef)}}
		} else {
			own.subtract(en.coef, term{variable: en.x})
		}
	}
	own.normalise()
	lo, hi := -infinity, infinity
	if k, ok := supported(own.lo); ok {
		lo = k
	}
	if k, ok := supported(own.hi); ok {
		hi = k
	}
	e.within([]term{{variable: x}}, lo, hi)
}

// supported returns k if it is a number within the supported range.
func supported(k *big.Int) (int, bool) {
	if k == nil || k.CmpAbs(bigOf(infinity)) >= 0 {
		return 0, false
	}
	return int(k.Int64()), true
}
