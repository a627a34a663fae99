package cp

import (
	"cmp"
	"slices"
)

// Schedule generation (Kolisch, 1996): tasks are started one by one, each as early as it can be. That gives a good
// first schedule with hardly a conflict, and the saved phases keep the search near it.

// Dispatch has the search choose the starts of tasks in the order of time.
func (s *Solver) Dispatch(tasks []Task) {
	s.Post(func(e *Engine) {
		d := &e.dispatcher
		d.tasks, d.sorted, d.crowded = append(d.tasks, tasks...), false, d.crowded || len(tasks) > crowd
		d.leadsUntil = e.host.Conflicts() + dispatchConflicts
		e.Grow(128 * len(tasks))
	})
}

// dispatchConflicts is how long dispatching goes ahead of the solver's own decisions, unless it finds a solution sooner.
const dispatchConflicts = 50

type dispatcher struct {
	tasks      []Task
	sorted     bool
	crowded    bool  // some resource keeps only its frontier up to date
	leadsUntil int64 // in conflicts
	cursor     int   // the tasks before it are fixed or absent
}

// sortByUrgency sorts tasks by latest start, which keeps a task ahead of those that wait for it.
func (e *Engine) sortByUrgency(tasks []Task) {
	slices.SortStableFunc(tasks, func(a, b Task) int {
		return cmp.Or(cmp.Compare(e.RootMin(b.Start.Neg()), e.RootMin(a.Start.Neg())), cmp.Compare(a.Start.Var, b.Start.Var))
	})
}

// next returns the decision for the next task, if any is open. Of those that can start first it takes the most urgent.
// One that may be absent counts by its end instead, which favours the quickest way to do a thing.
func (d *dispatcher) next(e *Engine) (Fact, bool) {
	if !d.sorted {
		e.sortByUrgency(d.tasks)
		d.tasks = slices.CompactFunc(d.tasks, func(a, b Task) bool { return a.Start == b.Start && a.Present == b.Present })
		d.sorted, d.cursor = true, 0
	}
	var best *Task
	var soonest int
	i := d.cursor
	for ; i < len(d.tasks) && (best == nil || !d.crowded); i++ {
		t := &d.tasks[i]
		at, present := e.Min(t.Start), e.Holds(t.Present)
		if e.Fails(t.Present) || present && at == e.Max(t.Start) {
			if i == d.cursor {
				d.cursor++
			}
			continue
		}
		if !present {
			at = e.Min(t.End)
		}
		if best == nil || at < soonest {
			best, soonest = t, at
		}
	}
	e.Tick(i - d.cursor)
	switch {
	case best == nil:
		return Fact{}, false
	case e.Holds(best.Present):
		return best.Start.AtMost(soonest), true
	}
	return best.Present, true
}
