package relax

import (
	"cmp"
	"math"
	"slices"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/lp"
)

// Cuts for any rows: mixed integer rounding (Marchand and Wolsey, 2001) of single rows and of rows of the tableau,
// which gives Gomory's cuts, and lifted covers (Balas, 1975). They rest only on the bounds of the root.

type cutter struct {
	candidates []candidate
	scaled     []lp.Term
	parts      []part

	rounds, stalls int
	reached        float64 // the objective before the last round
}

const (
	mostRounds   = 100
	mostStalls   = 4
	cutsPerRound = 40
	tableauRows  = 60
	leastDepth   = 1e-3    // of a cut
	mostParallel = 0.9     // the cosine between two cuts of a round
	finestStep   = 240     // a rounded coefficient is a multiple of one part in so many
	widestCut    = 1 << 24 // in its coefficients
	tableauUnit  = 720720 << 10
)

// A knapsack says that the sum of its parts is at most limit.
type knapsack struct {
	parts []part
	limit int
}

// A part is a multiple of the distance of an integer from one of its bounds. That is a column, or the sum of a row.
type part struct {
	coef, span int
	value      float64 // of the distance

	column     int32
	row        *row // or nil
	sign, from int  // the distance is sign·(integer - from)
}

// add adds coef times an integer from lo to hi, as its distance from the nearer of them.
func (k *knapsack) add(p part, lo, hi int) {
	p.span, p.sign, p.from, p.value = hi-lo, 1, lo, p.value-float64(lo)
	if k.limit -= p.coef * lo; p.span == 0 {
		return
	}
	if k.parts = append(k.parts, p); 2*p.value > float64(p.span) {
		k.flip(len(k.parts) - 1)
	}
}

// flip measures a part from its other bound.
func (k *knapsack) flip(i int) {
	p := &k.parts[i]
	k.limit -= p.coef * p.span
	p.coef, p.sign, p.from, p.value = -p.coef, -p.sign, p.from+p.sign*p.span, float64(p.span)-p.value
}

func (r *Relaxation) addColumn(k *knapsack, coef int, j int32) {
	k.add(part{coef: coef, value: r.values[j], column: j}, r.rootLo[j], r.rootHi[j])
}

// cutRound adds cuts against an optimal solution, unless they have stopped raising the objective.
func (r *Relaxation) cutRound() bool {
	objective := r.simplex.Objective()/r.costScale + float64(r.Cost.Constant)
	gap := min(float64(r.limit)+1-objective, max(math.Abs(objective)/10, 1))
	if r.rounds++; r.rounds > 1 && objective-r.reached < gap/200 {
		r.stalls++
	}
	if r.reached = objective; r.rounds > mostRounds || r.stalls >= mostStalls {
		return false
	}
	r.candidates = r.candidates[:0]
	for i, w := range r.loaded {
		if !w.cut && r.simplex.Binds(i) {
			r.cutRow(w)
		}
	}
	var fractional []int
	for j := range r.values {
		if f := r.fraction(j); f > 0.02 && f < 0.98 {
			fractional = append(fractional, j)
		}
	}
	slices.SortStableFunc(fractional, func(a, b int) int { return cmp.Compare(math.Abs(r.fraction(a)-0.5), math.Abs(r.fraction(b)-0.5)) })
	for _, j := range fractional[:min(len(fractional), tableauRows)] {
		r.cutTableau(j)
	}
	r.unload(3)
	return r.loadCuts(cutsPerRound)
}

func sortCandidates(all []candidate) {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.distance, a.distance) })
}

// offer makes s ≤ 0 a candidate, if it cuts off the solution and has at most so many terms.
func (r *Relaxation) offer(s Sum, longest int) {
	r.count(20 * len(s.Terms))
	s.Terms = slices.DeleteFunc(s.Terms, func(t Term) bool { return r.rootHi[t.Column] == 0 })
	w := r.newRow(s, -2*ir.Limit, 0)
	if w == nil || len(w.terms) > longest || slices.ContainsFunc(w.terms, func(t Term) bool { return abs(t.Coef) > widestCut }) {
		return
	}
	if d := r.distance(w); d > leastDepth {
		w.cut = true
		r.candidates = append(r.candidates, candidate{w, d})
	}
}

// loadCuts loads the deepest candidates that differ enough from each other.
func (r *Relaxation) loadCuts(most int) bool {
	sortCandidates(r.candidates)
	first := len(r.loaded)
	for _, c := range r.candidates {
		chosen := r.loaded[first:]
		r.count(2 * len(chosen) * len(c.terms))
		if len(chosen) < most && !slices.ContainsFunc(chosen, func(w *row) bool { return cosine(w.terms, c.terms) > mostParallel }) {
			r.load(c.row)
		}
	}
	return len(r.loaded) > first
}

func cosine(a, b []Term) float64 {
	var product, aa, bb float64
	for _, t := range b {
		bb += mul(float64(t.Coef), float64(t.Coef))
	}
	for _, t := range a {
		aa += mul(float64(t.Coef), float64(t.Coef))
		for len(b) > 0 && b[0].Column < t.Column {
			b = b[1:]
		}
		if len(b) > 0 && b[0].Column == t.Column {
			product += mul(float64(t.Coef), float64(b[0].Coef))
		}
	}
	return product / math.Sqrt(max(aa*bb, 1))
}

func (r *Relaxation) cutRow(w *row) {
	if !slices.ContainsFunc(w.terms, func(t Term) bool { return abs(t.Coef) > 1 }) {
		return
	}
	for sign, limit := range w.sides {
		k := knapsack{r.parts[:0], limit}
		for _, t := range w.terms {
			r.addColumn(&k, sign*t.Coef, t.Column)
		}
		r.parts = k.parts
		const mostDivisors = 6
		var divisors []int
		for _, p := range k.parts {
			if d := abs(p.coef); p.value > integrality && d > 1 && len(divisors) < mostDivisors && !slices.Contains(divisors, d) {
				divisors = append(divisors, d)
			}
		}
		r.round(k, divisors, len(w.terms))
		r.cover(k)
	}
}

// cutTableau rounds the sum of rows that gives a column in terms of what is not basic.
func (r *Relaxation) cutTableau(column int) {
	r.scaled = r.simplex.Tableau(column, r.scaled[:0])
	clear(r.coefs)
	k, room, steps := knapsack{parts: r.parts[:0]}, ir.Limit/4, 2*len(r.coefs)
	unit := min(tableauUnit, ir.Limit>>12)
	for _, y := range r.scaled {
		w := r.loaded[y.Index]
		multiple := math.Round(y.Value * w.scale * float64(unit))
		if !(math.Abs(multiple) < ir.Limit) {
			return
		}
		m, value := int(multiple), 0.0
		if m == 0 {
			continue
		}
		if room -= abs(ir.MulSaturating(m, w.reach)); room < 0 {
			return
		}
		for _, t := range w.terms {
			r.coefs[t.Column] += m * t.Coef
			value += mul(float64(t.Coef), r.values[t.Column])
		}
		k.add(part{coef: -m, value: value, row: w}, w.lo, w.hi)
		steps += 2 * len(w.terms)
	}
	for j, coef := range r.coefs {
		if coef != 0 {
			r.addColumn(&k, coef, int32(j))
		}
	}
	r.parts = k.parts
	r.count(steps)
	r.round(k, []int{unit}, 100+len(r.tops)/5)
}

// round offers the best rounding of a knapsack by one of divisors.
func (r *Relaxation) round(k knapsack, divisors []int, longest int) {
	var best knapsack
	deepest := leastDepth
	for _, divisor := range divisors {
		r.count(15 * len(k.parts))
		if cut, ok := k.rounded(divisor); ok && cut.depth() > deepest {
			best, deepest = cut, cut.depth()
		}
	}
	if best.parts != nil {
		r.offer(best.sum(), longest)
	}
}

// rounded applies the superadditive function of mixed integer rounding, and rounds its values down to a few steps.
func (k knapsack) rounded(divisor int) (cut knapsack, ok bool) {
	if divisor > ir.Limit/finestStep {
		return cut, false
	}
	// A coefficient that rounding errors have left just below a multiple is raised to it, at the limit's expense.
	limit, noise := k.limit, divisor>>16
	cut.parts = slices.Clone(k.parts)
	for i, p := range cut.parts {
		if lack := ir.CeilDiv(p.coef, divisor)*divisor - p.coef; lack <= noise && ir.MulSaturating(lack, p.span) <= noise {
			cut.parts[i].coef, limit = p.coef+lack, limit+lack*p.span
		}
	}
	quotient := ir.FloorDiv(limit, divisor)
	remainder := limit - quotient*divisor
	rest := divisor - remainder
	if remainder == 0 || rest < divisor/100 {
		return cut, false
	}
	var s Sum
	steps := min(rest, finestStep)
	for i, p := range cut.parts {
		q := ir.FloorDiv(p.coef, divisor)
		cut.parts[i].coef = s.Times(q, steps) + max(p.coef-q*divisor-remainder, 0)*steps/rest
	}
	cut.limit = s.Times(quotient, steps)
	return cut, !s.overflow
}

// depth returns how far the solution is beyond the limit.
func (k knapsack) depth() float64 {
	excess, norm := -float64(k.limit), 1e-9
	for _, p := range k.parts {
		excess += mul(float64(p.coef), p.value)
		norm += mul(float64(p.coef), float64(p.coef))
	}
	return excess / math.Sqrt(norm)
}

// sum returns the parts less the limit, in terms of columns.
func (k knapsack) sum() (s Sum) {
	s.AddConstant(-1, k.limit)
	for _, p := range k.parts {
		switch coef := p.sign * p.coef; {
		case coef == 0:
		case p.row != nil:
			s.AddSum(coef, Sum{Terms: p.row.terms, Constant: -p.from})
		default:
			s.Add(coef, p.column)
			s.AddConstant(-coef, p.from)
		}
	}
	return s
}

// cover finds parts of 0 or 1 that do not fit together, and lifts the others. It overwrites the knapsack.
func (r *Relaxation) cover(k knapsack) {
	for i, p := range k.parts {
		if p.coef < 0 {
			k.flip(i)
		}
	}
	k.parts = slices.DeleteFunc(k.parts, func(p part) bool { return p.span > 1 })
	r.count(40 * len(k.parts))
	slices.SortStableFunc(k.parts, func(a, b part) int {
		return cmp.Compare((1-a.value)/float64(a.coef), (1-b.value)/float64(b.coef))
	})
	size, weight := 0, 0
	for ; size < len(k.parts) && weight <= k.limit; size++ {
		weight += k.parts[size].coef
	}
	if weight <= k.limit || size == 0 {
		return
	}
	for i := size - 1; i >= 0; i-- {
		if weight-k.parts[i].coef > k.limit {
			weight, size = weight-k.parts[i].coef, size-1
			k.parts[i], k.parts[size] = k.parts[size], k.parts[i]
		}
	}
	slices.SortStableFunc(k.parts[:size], func(a, b part) int { return cmp.Compare(b.coef, a.coef) })
	heaviest := make([]int, size) // the weight of one member, of two, and so on
	for i := range heaviest {
		heaviest[i] = k.parts[i].coef + heaviest[max(i-1, 0)]
		k.parts[i].coef = 1
	}
	for i := size; i < len(k.parts); i++ {
		k.parts[i].coef, _ = slices.BinarySearch(heaviest, k.parts[i].coef+1)
	}
	if k.limit = size - 1; k.depth() > leastDepth {
		r.offer(k.sum(), len(k.parts))
	}
}
