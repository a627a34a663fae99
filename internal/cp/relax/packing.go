package relax

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/lp"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// Bin packing, however it was stated: rows that put each item somewhere, and rows that limit the sizes in each bin.
//
// Those rows alone give little more than the total size. The linear program over whole patterns (Gilmore and Gomory,
// 1961) gives a bound that is nearly always exact. Its duals are prices for the items, and whatever they are,
// no bin holds more than the dearest set that fits. That is found exactly, and becomes a row for each bin.
// Rounding the program's solution, pattern by pattern, suggests a packing.

// A bin has a column for each item that may go into it.
type bin struct {
	columns  []Term // with their sizes
	capacity int
	switched literal // the bin holds at most idle unless this holds; or noLiteral
	idle     int
}

const (
	noLiteral = -1

	fewestItems  = 5
	mostItems    = 400
	finestSize   = 2000 // larger capacities are scaled down
	priceUnit    = 5040
	packingTime  = 300 * time.Millisecond
	packingTries = 8
)

// A packer knows the items by their index.
type packer struct {
	ctx      context.Context
	meter    *work.Meter
	until    time.Duration
	itemOf   map[int32]int // by column
	sizes    []int
	capacity int
	patterns [][]int
	best     []float64 // by room
	taken    []bool    // by item and room
}

// boundPackings adds rows for the bins that it finds, and returns a packing, or nil if there are no bins.
// It puts its patterns in several orders, since a model may break the symmetry of the bins.
func (p *Program) boundPackings(ctx context.Context) (plans [][]placement) {
	k := &packer{ctx: ctx, meter: work.Of(ctx), itemOf: map[int32]int{}}
	k.until = k.meter.Spent() + packingTime
	bins := k.agree(p.findBins(k.meter))
	if len(bins) < 3 || len(k.sizes) > mostItems || len(k.sizes) < fewestItems {
		return nil
	}
	// Sizes that are rounded down let more fit, so the rows stay true.
	unit := ir.CeilDiv(k.capacity, finestSize)
	k.capacity /= unit
	all, sizes := make([]int, len(k.sizes)), slices.Clone(k.sizes)
	for i := range all {
		all[i], k.sizes[i], k.patterns = i, k.sizes[i]/unit, append(k.patterns, []int{i})
	}
	prices, _, bound := k.solve(all)
	for i, price := range prices {
		prices[i] = math.Floor(mul(price, priceUnit) + 0.01)
	}
	for _, b := range bins {
		var s Sum
		var items []int
		for _, t := range b.columns {
			items = append(items, k.itemOf[t.Column])
			s.Add(int(prices[k.itemOf[t.Column]]), t.Column)
		}
		// The prices are small integers, which floating point adds exactly.
		full, _ := k.dearest(items, prices, b.capacity/unit)
		if s.Constant = -int(full); b.switched != noLiteral {
			idle := 0.0
			if b.idle > 0 {
				idle, _ = k.dearest(items, prices, min(b.idle, b.capacity)/unit)
			}
			more := int(full - idle)
			s.Add(more*(2*int(b.switched&1)-1), b.switched/2)
			s.Constant += more * int(1-b.switched&1)
		}
		p.AtMostZero(s)
	}
	if p.Networks != nil { // the bins are vehicles, and the cost is elsewhere
		return nil
	}
	patterns := k.dive(all, int(math.Ceil(bound-1e-4)))
	load := func(pattern []int) (sum int) {
		for _, i := range pattern {
			sum += sizes[i]
		}
		return sum
	}
	for _, rank := range []func([]int) int{slices.Min[[]int], func(items []int) int { return -load(items) }, func(items []int) int { return -len(items) }} {
		slices.SortStableFunc(patterns, func(a, b []int) int { return cmp.Compare(rank(a), rank(b)) })
		plans = append(plans, k.place(patterns, bins))
	}
	return plans
}

// findBins returns the limits on sums of columns that each put another item somewhere, and the item of each such column.
func (p *Program) findBins(meter *work.Meter) (bins []*bin, itemOf map[int32]int) {
	itemOf = map[int32]int{}
	type side struct {
		*row
		sign, limit int
	}
	choices := map[int32][]int{} // by column: the equations that take one of it and others
	pairs := map[int32][]side{}  // the limits on two columns, by the one whose coefficient is positive
	for i, r := range p.rows {
		meter.Step()
		for sign, limit := range r.sides {
			if limit == -1 && !slices.ContainsFunc(r.terms, func(t Term) bool { return sign*t.Coef != -1 || p.tops[t.Column] != 1 }) {
				for _, t := range r.terms {
					if r.isEquation() {
						choices[t.Column] = append(choices[t.Column], i)
					}
					if _, known := itemOf[t.Column]; !known || r.isEquation() && !p.rows[itemOf[t.Column]].isEquation() {
						itemOf[t.Column] = i
					}
				}
			}
			for _, t := range r.terms {
				if len(r.terms) == 2 && sign*t.Coef > 0 {
					pairs[t.Column] = append(pairs[t.Column], side{r, sign, limit})
				}
			}
		}
	}
	// caps returns, for each literal without which a column is below its top, how high it can be then.
	caps := func(column int32) map[literal]int {
		all := map[literal]int{}
		for _, s := range pairs[column] {
			own, other := s.terms[0], s.terms[1]
			if own.Column != column {
				own, other = other, own
			}
			if coef := s.sign * other.Coef; p.tops[other.Column] == 1 {
				all[2*other.Column+literal(ir.Bool(coef > 0))] = ir.FloorDiv(s.limit-max(coef, 0), s.sign*own.Coef)
			}
		}
		return all
	}
	byFirst := map[int32][]*bin{}
	for _, r := range p.rows {
		for sign, limit := range r.sides {
			meter.Tick(work.Node * timesOf(len(r.terms)))
			b := p.binOf(r, sign, limit, itemOf, caps)
			if b == nil {
				continue
			}
			first := b.columns[0].Column
			if slices.ContainsFunc(choices[first], func(i int) bool { return slices.Contains(choices[b.columns[1].Column], i) }) {
				continue // it is the value of a variable, as in a permutation
			}
			i := slices.IndexFunc(byFirst[first], func(old *bin) bool { return slices.Equal(old.columns, b.columns) })
			if i < 0 {
				bins, byFirst[first] = append(bins, b), append(byFirst[first], b)
				continue
			}
			old := byFirst[first][i]
			if old.capacity = min(old.capacity, b.capacity); old.switched == noLiteral {
				old.switched, old.idle = b.switched, b.idle
			}
		}
	}
	return bins, itemOf
}

// binOf returns sign·r ≤ limit as a bin, if all its terms but one at most are sizes of items.
func (p *Program) binOf(r *row, sign, limit int, itemOf map[int32]int, caps func(int32) map[literal]int) *bin {
	b, other := &bin{capacity: limit, switched: noLiteral}, Term{}
	for _, t := range r.terms {
		t.Coef *= sign
		switch _, isItem := itemOf[t.Column]; {
		case isItem && t.Coef > 0:
			b.columns = append(b.columns, t)
		case other.Coef != 0:
			return nil
		default:
			other = t
		}
	}
	b.capacity -= min(other.Coef, 0) * p.tops[other.Column]
	if len(b.columns) < 3 || b.capacity < 2 || !slices.ContainsFunc(b.columns, func(t Term) bool { return t.Coef != b.columns[0].Coef }) {
		return nil
	}
	take := func(l literal, idle int) {
		if b.switched == noLiteral || idle < b.idle || idle == b.idle && l < b.switched {
			b.switched, b.idle = l, idle
		}
	}
	switch {
	case other.Coef != 0 && p.tops[other.Column] == 1:
		take(2*other.Column+literal(ir.Bool(other.Coef > 0)), limit-max(other.Coef, 0))
	case other.Coef < 0:
		for l, most := range caps(other.Column) {
			take(l, limit-other.Coef*max(most, 0))
		}
	default:
		common := caps(b.columns[0].Column)
		for _, t := range b.columns {
			if own := caps(t.Column); len(common) > 0 {
				maps.DeleteFunc(common, func(l literal, _ int) bool { most, known := own[l]; return !known || most > 0 })
			}
		}
		for l := range common {
			take(l, 0)
		}
	}
	return b
}

// agree keeps the bins that share no column, and give each item the size that the longest of them does.
func (k *packer) agree(bins []*bin, rowOf map[int32]int) []*bin {
	slices.SortStableFunc(bins, func(a, b *bin) int { return cmp.Compare(len(b.columns), len(a.columns)) })
	index := map[int]int{} // by row
	bins = slices.DeleteFunc(bins, func(b *bin) bool {
		seen := map[int]bool{}
		for _, t := range b.columns {
			row := rowOf[t.Column]
			i, known := index[row]
			if _, taken := k.itemOf[t.Column]; taken || seen[row] || known && k.sizes[i] != t.Coef {
				return true
			}
			seen[row] = true
		}
		for _, t := range b.columns {
			row := rowOf[t.Column]
			if _, known := index[row]; !known {
				index[row], k.sizes = len(k.sizes), append(k.sizes, t.Coef)
			}
			k.itemOf[t.Column] = index[row]
		}
		k.capacity = max(k.capacity, b.capacity)
		return false
	})
	slices.SortStableFunc(bins, func(a, b *bin) int { return cmp.Compare(a.columns[0].Column, b.columns[0].Column) })
	return bins
}

// dearest returns the set of items that fits a capacity and has the greatest price, by dynamic programming.
func (k *packer) dearest(items []int, prices []float64, capacity int) (price float64, set []int) {
	width := capacity + 1
	k.best, k.taken = append(k.best[:0], make([]float64, width)...), append(k.taken[:0], make([]bool, width*len(items))...)
	for n, i := range items {
		for room := capacity; room >= k.sizes[i] && prices[i] > 0; room-- {
			if with := k.best[room-k.sizes[i]] + prices[i]; with > k.best[room] {
				k.best[room], k.taken[n*width+room] = with, true
			}
		}
	}
	k.meter.Tick(termTime * timesOf(width*len(items)) / 2)
	for n, room := len(items)-1, capacity; n >= 0; n-- {
		if k.taken[n*width+room] {
			set, room = append(set, items[n]), room-k.sizes[items[n]]
		}
	}
	return k.best[capacity], set
}

// A share is how much of a pattern a fractional packing uses.
type share struct {
	items []int
	value float64
}

// solve covers items with the fewest patterns, fractions allowed, by column generation. The shares descend.
func (k *packer) solve(items []int) (prices []float64, shares []share, bins float64) {
	var master lp.Problem
	rowOf := slices.Repeat([]int32{-1}, len(k.sizes))
	for _, i := range items {
		rowOf[i] = int32(master.AddRow(1, lp.Inf))
	}
	add := func(pattern []int) {
		var terms []lp.Term
		pattern = slices.DeleteFunc(slices.Clone(pattern), func(i int) bool { return rowOf[i] < 0 })
		for _, i := range pattern {
			terms = append(terms, lp.Term{Index: rowOf[i], Value: 1})
		}
		if len(terms) > 0 {
			master.AddColumn(1, 0, mostItems, terms...)
			shares = append(shares, share{items: pattern})
		}
	}
	for _, pattern := range k.patterns {
		add(pattern)
	}
	prices = make([]float64, len(k.sizes))
	for {
		status, err := master.Solve(k.ctx, packingTime)
		if err != nil {
			budget.Abort(err)
		}
		for _, i := range items {
			if prices[i] = 0; master.Duals()[rowOf[i]] > 0 {
				prices[i] = min(master.Duals()[rowOf[i]], 1)
			}
		}
		if status != lp.Optimal || k.meter.Spent() > k.until {
			break
		}
		// Patterns that share no item, so that one solve of the master serves several.
		before := len(shares)
		for rest := slices.Clone(items); ; {
			price, pattern := k.dearest(rest, prices, k.capacity)
			if price < 1+1e-6 {
				break
			}
			add(pattern)
			k.patterns = append(k.patterns, pattern)
			rest = slices.DeleteFunc(rest, func(i int) bool { return slices.Contains(pattern, i) })
		}
		if len(shares) == before {
			break
		}
	}
	for j := range shares {
		shares[j].value = master.Value(j)
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.value, a.value) })
	return prices, shares, master.Objective()
}

// dive packs the items by taking the pattern with the greatest share, again and again. Until that meets the bound,
// it starts over with another first pattern.
func (k *packer) dive(all []int, bound int) (best [][]int) {
	for try := 0; try < packingTries && (best == nil || len(best) > bound && k.meter.Spent() < k.until); try++ {
		var packed [][]int
		for items := slices.Clone(all); len(items) > 0; {
			_, shares, _ := k.solve(items)
			if packed == nil {
				shares = shares[min(try, len(shares)-1):]
			}
			late := k.meter.Spent() > k.until
			for n, s := range shares {
				whole := !slices.ContainsFunc(s.items, func(i int) bool { return !slices.Contains(items, i) })
				if n == 0 || whole && (s.value > 1-integrality || late && s.value > integrality) {
					packed = append(packed, s.items)
					items = slices.DeleteFunc(items, func(i int) bool { return slices.Contains(s.items, i) })
				}
			}
		}
		if best == nil || len(packed) < len(best) {
			best = packed
		}
	}
	return best
}

// A placement has, for each bin, the columns that put a pattern there, or nil if it does not fit.
type placement [][]int32

func (k *packer) place(patterns [][]int, bins []*bin) (plan []placement) {
	for _, pattern := range patterns {
		options := make(placement, len(bins))
		for i, b := range bins {
			var chosen []int32
			load := 0
			for _, t := range b.columns {
				if slices.Contains(pattern, k.itemOf[t.Column]) {
					chosen, load = append(chosen, t.Column), load+t.Coef
				}
			}
			if k.meter.Tick(termTime * timesOf(10*len(b.columns))); len(chosen) == len(pattern) && load <= b.capacity {
				options[i] = chosen
			}
		}
		plan = append(plan, options)
	}
	return plan
}
