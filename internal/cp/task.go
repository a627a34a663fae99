package cp

import (
	"cmp"
	"slices"
)

// A Task uses Demand of a resource from Start up to, but not at, End, if it is present. The caller must ensure that
// End is Start plus Duration, and that neither Duration nor Demand of a task that is present is negative.
type Task struct {
	Start, End, Duration, Demand View
	Present                      Fact
}

// mirror returns the tasks with time reversed, so that a rule for lower bounds gives the one for upper bounds.
func mirror(tasks []Task) []Task {
	mirrored := make([]Task, len(tasks))
	for i, t := range tasks {
		t.Start, t.End = t.End.Neg(), t.Start.Neg()
		mirrored[i] = t
	}
	return mirrored
}

// watchTasks has a propagator run when a task that is not absent gets less room or needs more.
func (e *Engine) watchTasks(id ID, tasks []Task) {
	for _, t := range tasks {
		e.Watch(id, t.Present.Var)
		e.WatchIf(id, t.Present, t.Start.Var, t.End.Var, t.Duration.Var, t.Demand.Var)
		e.WatchIf(id, t.Present, t.Start.Var.Neg(), t.End.Var.Neg())
	}
	e.Grow(400 * len(tasks))
}

// A ranking holds the indexes of tasks in the order of a key. Bounds change little between two runs of a propagator,
// so it is kept from one to the next, and mended by insertion sort.
type ranking []ranked

type ranked struct {
	key  int
	task int32
}

func newRanking(n int) ranking {
	r := make(ranking, n)
	for i := range r {
		r[i].task = int32(i)
	}
	return r
}

// sort restores the order after keys have changed.
func (r ranking) sort() {
	moves := 0
	for i := 1; i < len(r); i++ {
		item, j := r[i], i
		for ; j > 0 && r[j-1].key > item.key; j-- {
			r[j] = r[j-1]
		}
		r[j] = item
		if moves += i - j; moves > 16*len(r) {
			slices.SortStableFunc(r, func(a, b ranked) int { return cmp.Compare(a.key, b.key) })
			return
		}
	}
}
