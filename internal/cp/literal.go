package cp

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/cdcl"
)

// Channelling between bounds and literals. A threshold is a literal that is equivalent to a bound. Every threshold that
// the bounds imply is true, and every true one has raised its bound once the engine has caught up with the trail.

// A threshold's bound is a value of its variable.
type threshold struct {
	Fact
	lit cdcl.Lit
}

type literals struct {
	meanings  [][]Fact    // by literal
	eventOf   []int32     // by SAT variable, for a transient one
	attaching []threshold // since the last Solve
	seen      int         // the engine has caught up with so much of the trail
	assigned  bool        // a propagator has set a threshold

	conflict []cdcl.Lit
	facts    []Fact  // scratch
	then     int32   // the event that is being explained
	implied  []Fact  // scratch
	slots    []int32 // by Var: its place in implied, if it has one
	risen    []int   // scratch
}

func byBound(t threshold, bound int) int { return cmp.Compare(t.Min, bound) }

// firstAbove returns the index of the first threshold above a bound.
func firstAbove(thresholds []threshold, bound int) int {
	lo, hi := 0, len(thresholds)
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); thresholds[mid].Min <= bound {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// firstOpen returns the index of the first threshold of x that its bound does not imply.
func (e *Engine) firstOpen(x Var) int { return firstAbove(e.vars[x].thresholds, e.mins[x]) }

// thresholdFor returns the threshold for just f, from index first on, or nil.
func (e *Engine) thresholdFor(f Fact, first int) *threshold {
	thresholds := e.vars[f.Var].thresholds
	for i := first; i < len(thresholds) && thresholds[i].Min <= f.Min; i++ {
		if thresholds[i].Min == f.Min {
			return &thresholds[i]
		}
	}
	return nil
}

// implyThresholds sets the thresholds from first up to the bound of v's last event, whose literal is l.
func (e *Engine) implyThresholds(v *variable, bound, first int, l cdcl.Lit) bool {
	atRoot := e.host.Level() == 0
	for i := first; i < len(v.thresholds) && v.thresholds[i].Min <= bound; i++ {
		switch t := &v.thresholds[i]; e.host.Value(t.lit) {
		case 1:
			continue
		case -1:
			if e.conflict = append(e.conflict[:0], t.lit); !atRoot {
				e.conflict = append(e.conflict, e.take(v.latest, t.Min))
			}
			return false
		default:
			if atRoot || e.host.IsTransient(l) {
				e.host.Imply(t.lit, uint32(max(v.latest, 0)))
			} else {
				e.host.ImplyBy(t.lit, l)
			}
			e.assigned = true
		}
	}
	return true
}

// catchUp raises the bounds that the new literals of the trail mean.
func (e *Engine) catchUp() bool {
	for ; e.seen < len(e.host.Trail()); e.seen++ {
		l := e.host.Trail()[e.seen]
		if int(l) >= len(e.meanings) {
			continue
		}
		for _, f := range e.meanings[l] {
			if !e.Holds(f) && !e.obey(f, l) {
				return false
			}
		}
	}
	return true
}

// obey raises a bound to f, which does not hold, as the true literal l demands.
func (e *Engine) obey(f Fact, l cdcl.Lit) bool {
	if e.Fails(f) {
		e.conflict = append(e.conflict[:0], l^1)
		if i := e.eventFor(f.Not()); i != noEvent {
			e.conflict = append(e.conflict, e.take(i, f.Not().Min))
		}
		return false
	}
	return e.raise(f, l, e.firstOpen(f.Var), cause{by: nobody}, nil)
}

// sides returns the thresholds that a literal for f and its negation are.
func (e *Engine) sides(f Fact, l cdcl.Lit) [2]threshold {
	return [...]threshold{{e.strongest(f), l}, {e.strongest(f.Not()), l ^ 1}}
}

func (e *Engine) mean(t threshold) {
	if missing := int(t.lit|1) + 1 - len(e.meanings); missing > 0 {
		e.meanings = append(e.meanings, make([][]Fact, missing)...)
		e.Grow(24 * missing)
	}
	e.meanings[t.lit] = append(e.meanings[t.lit], t.Fact)
	e.Grow(thresholdBytes)
}

const (
	thresholdBytes = 48
	// stepsPerTick is for walks along the thresholds or the events of one variable, which are long only if its bound creeps.
	stepsPerTick = 16
)

// attachAll takes in the thresholds that the caller has attached, on the root level.
func (e *Engine) attachAll() bool {
	var added []threshold
	unsorted := map[Var]bool{}
	for _, t := range e.attaching {
		for _, side := range e.sides(t.Fact, t.lit) {
			v := &e.vars[side.Var]
			if n := len(v.thresholds); n > 0 && v.thresholds[n-1].Min > side.Min {
				unsorted[side.Var] = true
			}
			v.thresholds, added = append(v.thresholds, side), append(added, side)
			e.mean(side)
		}
	}
	e.host.Tick(len(added))
	e.attaching = nil
	for x := range unsorted {
		slices.SortStableFunc(e.vars[x].thresholds, func(a, b threshold) int { return byBound(a, b.Min) })
	}
	e.conflict = e.conflict[:0]
	for _, t := range added {
		switch value, holds := e.host.Value(t.lit), e.Holds(t.Fact); {
		case holds && value < 0, !holds && value > 0 && !e.obey(t.Fact, t.lit):
			return false
		case holds && value == 0:
			e.host.Imply(t.lit, 0)
		}
	}
	return true
}

// attach adds the threshold of a variable that the search has kept.
func (e *Engine) attach(f Fact, l cdcl.Lit) {
	for _, side := range e.sides(f, l) {
		v := &e.vars[side.Var]
		at := firstAbove(v.thresholds, side.Min)
		v.thresholds = slices.Insert(v.thresholds, at, side)
		e.host.Tick((len(v.thresholds) - at) / stepsPerTick)
		e.mean(side)
	}
}

// detach undoes attach.
func (e *Engine) detach(l cdcl.Lit) {
	for _, l := range [...]cdcl.Lit{l, l ^ 1} {
		f := e.meanings[l][0]
		v := &e.vars[f.Var]
		i, _ := slices.BinarySearchFunc(v.thresholds, f.Min, byBound)
		i += slices.Index(v.thresholds[i:], threshold{f, l})
		v.thresholds, e.meanings[l] = slices.Delete(v.thresholds, i, i+1), e.meanings[l][:0]
		e.Grow(-thresholdBytes)
	}
}

// noteTransient records that l stands for the next event.
func (e *Engine) noteTransient(l cdcl.Lit) {
	if missing := int(l>>1) + 1 - len(e.eventOf); missing > 0 {
		e.eventOf = append(e.eventOf, make([]int32, missing)...)
	}
	e.eventOf[l>>1] = int32(len(e.events))
}
