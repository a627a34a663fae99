package relax

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/lp"
	"github.com/decant/decant/internal/work"
)

// The simplex method holds only the rows that have been violated lately. The others wait in a pool.

// A Relaxation is a program that is being solved.
type Relaxation struct {
	Program
	simplex lp.Problem
	loaded  []*row      // by the simplex method's index
	meter   *work.Meter // its own, which never aborts

	lo, hi         []int // the bounds that the simplex method has
	rootLo, rootHi []int // those that hold in every solution that is still wanted
	values         []float64

	costScale   float64
	least, most int  // of the cost, by the columns' ranges
	limit       int  // only solutions that cost at most this are wanted, or most
	bound       int  // none of those costs less
	known       int  // a bound that needs no relaxation
	settled     bool // cuts have no more to gain

	proof
	cutter
	tours  []*tourCutter
	plans  [][]placement // a good packing, with its patterns in several orders
	solves int
}

const (
	termTime       = 2 * time.Nanosecond // the nominal time to visit a term
	slice          = 4 * time.Millisecond
	integrality    = 1e-6
	tourCredit     = 150 * time.Millisecond // the work that a tour may take to show a bound
	worthAttaching = 0.75                   // of the gap, left open
	greatestCost   = 1024
	mostNewRows    = 200 // in a round, beside a share of those that are loaded
	idleSolves     = 50  // after which a row is unloaded
)

func timesOf(n int) time.Duration { return time.Duration(n) }

// New takes over a program, and a lower bound on its cost that is known. It returns nil if the cost is too large to reason
// with. The meter of ctx may abort it.
func New(ctx context.Context, p *Program, known int) *Relaxation {
	r := &Relaxation{Program: *p, meter: work.Of(context.Background())}
	r.spellOutCost(work.Of(ctx))
	var ok bool
	if r.least, r.most, ok = r.Bounds(r.Cost); !ok {
		return nil
	}
	r.keepToNetworks(work.Of(ctx))
	r.plans = r.boundPackings(ctx)
	r.mergeCliques(work.Of(ctx))
	r.limit, r.bound, r.known = r.most, r.least, max(known, r.least)

	n, largest := len(r.tops), greatestCost
	r.lo, r.hi, r.rootLo, r.rootHi = make([]int, n), slices.Clone(r.tops), make([]int, n), slices.Clone(r.tops)
	r.values, r.coefs = make([]float64, n), make([]int, n)
	for _, t := range r.Cost.Terms {
		largest, r.coefs[t.Column] = max(largest, abs(t.Coef)), t.Coef
	}
	r.costScale = greatestCost / float64(largest)
	for j, top := range r.tops {
		r.simplex.AddColumn(float64(r.coefs[j])*r.costScale, 0, float64(top))
	}
	for i := range r.Networks {
		r.tours = append(r.tours, newTourCutter(&r.Networks[i]))
	}
	return r
}

func (r *Relaxation) count(terms int) { r.meter.Tick(termTime * timesOf(terms)) }

// Bound returns a cost that no solution within the limit is below.
func (r *Relaxation) Bound() int { return r.bound }

// Limit gives up the solutions that cost more than k.
func (r *Relaxation) Limit(k int) { r.limit = max(min(r.limit, k), r.least-1) }

// Closed returns how much of the way from the known bound to just past the limit the relaxation's bound has gone.
func (r *Relaxation) Closed() float64 {
	if r.bound > r.limit {
		return 1
	}
	return float64(max(r.bound-r.known, 0)) / float64(max(r.limit+1-r.known, 1))
}

// open returns how much of the gap is left to a search, from 0 to 1. To close most of it means little where
// the known bound was absurd, so the gap is also measured against the size of the cost.
func (r *Relaxation) open() float64 {
	return max(1-r.Closed(), min(float64(r.limit-r.bound)/float64(max(abs(r.limit), abs(r.bound), 1)), 1))
}

// Promising reports whether the relaxation is likely to repay a place in the search. Bins always do. The bound on a tour
// tends to be good even while the best solution is not.
func (r *Relaxation) Promising() bool {
	if r.tours != nil && r.least < r.most && !r.Ready() && r.meter.Spent() < tourCredit {
		return true
	}
	return r.open() <= worthAttaching || r.plans != nil || r.tours != nil && r.Closed() > 0
}

// Ready reports whether it has been solved, if not yet cut to the end.
func (r *Relaxation) Ready() bool { return r.settled || r.rounds > 0 }

// Useless reports whether it has been solved to no avail.
func (r *Relaxation) Useless() bool {
	return !r.Promising() && (r.settled || r.rounds >= mostStalls) && r.Closed() == 0
}

// Bytes returns about how much memory it takes.
func (r *Relaxation) Bytes() int { return 200*len(r.tops) + 64*r.terms }

// Tighten raises the bound by solving and cutting, for about so much work, unless there is no more to gain.
func (r *Relaxation) Tighten(ctx context.Context, allowance time.Duration) (err error) {
	for until := r.meter.Spent() + allowance; !r.settled && err == nil && r.meter.Spent() < until; {
		before := r.meter.Spent()
		r.tightenOnce()
		err = work.Poll(ctx, r.meter.Spent()-before)
	}
	return err
}

func (r *Relaxation) tightenOnce() {
	before := r.meter.Spent()
	status := r.solve(r.limit, true)
	r.raiseBound(status)
	if status == lp.Stopped { // if early, then by rounding errors
		r.settled = r.bound > r.limit || r.meter.Spent() < before+slice
	} else {
		r.settled = r.bound > r.limit || status != lp.Optimal || !r.cutRound()
	}
	if r.settled {
		r.unload(0)
	}
}

// raiseBound takes the bound from the last solve, which was within the bounds of the root.
func (r *Relaxation) raiseBound(status lp.Status) {
	switch {
	case !r.derive(status, r.limit):
	case r.slack < 0:
		r.bound = max(r.bound, r.limit+1)
	case r.costs > 0:
		r.bound = max(r.bound, r.limit-r.slack/r.costs)
	}
}

// solve works for a slice at most. It is optimal once no row is violated, nor any cut of a network if it looks for them.
// It is cut off only if the cost is proved to pass the limit.
func (r *Relaxation) solve(limit int, cutNetworks bool) lp.Status {
	cutoff := lp.Inf
	if limit < r.most {
		cutoff = (float64(limit-r.Cost.Constant) + 0.01) * r.costScale
	}
	if r.solves++; r.solves%idleSolves == 0 {
		r.unload(idleSolves)
	}
	for until := r.meter.Spent() + slice; r.meter.Spent() < until; {
		status := r.simplex.Resolve(r.meter, until-r.meter.Spent(), cutoff)
		if status == lp.CutOff || status == lp.Optimal && r.simplex.Objective() > cutoff {
			if r.derive(status, limit) && r.slack < 0 {
				return lp.CutOff
			}
			if cutoff = lp.Inf; status == lp.CutOff {
				continue
			}
		}
		if status != lp.Optimal {
			return status
		}
		for j := range r.values {
			r.values[j] = r.simplex.Value(j)
		}
		for i, w := range r.loaded {
			if w.idle++; r.simplex.Binds(i) {
				w.idle = 0
			}
		}
		r.count(2*len(r.values) + 2*len(r.loaded))
		if !r.loadViolated() && (!cutNetworks || !r.cutNetworks()) {
			return lp.Optimal
		}
	}
	return lp.Stopped
}

// A candidate is a row that the solution breaks, and its distance from it.
type candidate struct {
	*row
	distance float64
}

// distance returns how far the solution is from meeting a row, or 0 if it about does.
func (r *Relaxation) distance(w *row) float64 {
	sum := 0.0
	for _, t := range w.terms {
		sum += mul(float64(t.Coef), r.values[t.Column])
	}
	excess, norm := max(sum-float64(w.hi), float64(w.lo)-sum), 0.0
	if excess <= integrality {
		return 0
	}
	for _, t := range w.terms {
		norm += mul(float64(t.Coef), float64(t.Coef))
	}
	if distance := excess / math.Sqrt(max(norm, 1)); distance > integrality {
		return distance
	}
	return 0
}

func (r *Relaxation) loadViolated() bool {
	violated, steps := r.candidates[:0], len(r.rows)
	for _, w := range r.rows {
		if w.loaded {
			continue
		}
		steps += 2 + len(w.terms)
		if d := r.distance(w); d > 0 {
			violated = append(violated, candidate{w, d})
		}
	}
	r.count(steps)
	r.candidates = violated
	sortCandidates(violated)
	for _, c := range violated[:min(len(violated), mostNewRows+len(r.loaded)/2)] {
		r.load(c.row)
	}
	return len(violated) > 0
}

func (r *Relaxation) load(w *row) {
	smallest, largest := ir.Limit, 1
	for _, t := range w.terms {
		smallest, largest = min(smallest, abs(t.Coef)), max(largest, abs(t.Coef))
	}
	_, exponent := math.Frexp(math.Sqrt(float64(min(smallest, largest)) * float64(largest)))
	w.scale, w.loaded, w.idle = math.Ldexp(1, 1-exponent), true, 0
	terms := r.scaled[:0]
	for _, t := range w.terms {
		if r.rootHi[t.Column] > 0 {
			terms = append(terms, lp.Term{Index: t.Column, Value: float64(t.Coef) * w.scale})
		}
	}
	r.simplex.AddRow(float64(w.lo)*w.scale, float64(w.hi)*w.scale, terms...)
	r.scaled, r.loaded = terms, append(r.loaded, w)
	r.count(50 + 10*len(terms))
}

// unload takes out the inequalities that have not bound for so many solves. A cut is then lost.
func (r *Relaxation) unload(idle int) {
	marked, kept, steps := make([]bool, len(r.loaded)), r.loaded[:0], len(r.tops)
	for i, w := range r.loaded {
		marked[i] = w.idle >= idle && !r.simplex.Binds(i) && !w.isEquation()
		if w.loaded = !marked[i]; w.loaded {
			kept = append(kept, w)
		}
		steps += len(w.terms)
	}
	if r.loaded = kept; len(kept) < len(marked) {
		r.simplex.RemoveRows(marked)
		r.count(4 * steps)
	}
}

// setBounds gives a column bounds that do not cross.
func (r *Relaxation) setBounds(j, lo, hi int) {
	r.lo[j], r.hi[j] = lo, hi
	r.simplex.SetBounds(j, float64(lo), float64(hi))
}

// fraction returns how far a column's value is above an integer, or 0 if it is about one.
func (r *Relaxation) fraction(j int) float64 {
	if f := r.values[j] - math.Floor(r.values[j]); f > integrality && f < 1-integrality {
		return f
	}
	return 0
}
