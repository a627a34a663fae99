package cp

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Schedule generation (Kolisch, 1996): tasks are started one by one, each as early as it can be. That gives a good
// first schedule with hardly a conflict, and the saved phases keep the search near it.

// Dispatch has the search choose the starts of the tasks of a resource in the order of time.
func (s *Solver) Dispatch(tasks []Task) {
	s.Post(func(e *Engine) {
		d, resource := &e.dispatcher, slices.Clone(tasks)
		for _, t := range tasks {
			d.tasks = append(d.tasks, waiting{t, resource})
		}
		d.sorted, d.crowded = false, d.crowded || len(tasks) > crowd
		d.leadsUntil = e.host.Conflicts() + dispatchConflicts
		e.Grow(256 * len(tasks))
	})
}

// dispatchConflicts is how long dispatching goes ahead of the solver's own decisions, unless it finds a solution sooner.
const dispatchConflicts = 50

type dispatcher struct {
	tasks      []waiting
	sorted     bool
	crowded    bool  // some resource keeps only its frontier up to date
	leadsUntil int64 // in conflicts
	cursor     int   // the tasks before it are fixed or absent
}

type waiting struct {
	Task
	resource []Task
}

// byUrgency orders tasks by latest start, which keeps a task ahead of those that wait for it.
func (e *Engine) byUrgency(a, b Task) int {
	return cmp.Or(cmp.Compare(e.RootMin(b.Start.Neg()), e.RootMin(a.Start.Neg())), cmp.Compare(a.Start.Var, b.Start.Var))
}

// next returns the decision for the next task, if any is open. Of those that can start first it takes the most urgent.
// One that may be absent counts by its end instead.
func (d *dispatcher) next(e *Engine) (Fact, bool) {
	if !d.sorted {
		slices.SortStableFunc(d.tasks, func(a, b waiting) int { return e.byUrgency(a.Task, b.Task) })
		d.tasks = slices.CompactFunc(d.tasks, func(a, b waiting) bool { return a.Start == b.Start && a.Present == b.Present })
		d.sorted, d.cursor = true, 0
	}
	best, soonest, i := -1, 0, d.cursor
	for ; i < len(d.tasks) && (best < 0 || !d.crowded); i++ {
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
		if best < 0 || at < soonest {
			best, soonest = i, at
		}
	}
	e.Tick(i - d.cursor)
	switch {
	case best < 0:
		return Fact{}, false
	case e.Holds(d.tasks[best].Present):
		return d.tasks[best].Start.AtMost(soonest), true
	}
	return d.cheapest(e, best).Present, true
}

// haste is how much more a task's own duration counts than the work that its resource has already.
const haste = 4

// cheapest returns a task that is quick and has an idle resource, from those that are open and share the start of task i.
// They tend to be the ways to do one thing.
func (d *dispatcher) cheapest(e *Engine, i int) (best *waiting) {
	var counted *Task // the first of the resource that has so much load
	start, least, load := d.tasks[i].Start, 0, 0
	for i > 0 && d.tasks[i-1].Start == start {
		i--
	}
	for ; i < len(d.tasks) && d.tasks[i].Start == start; i++ {
		t := &d.tasks[i]
		if e.Holds(t.Present) || e.Fails(t.Present) {
			continue
		}
		if &t.resource[0] != counted {
			counted, load = &t.resource[0], e.workOn(t.resource)
		}
		if cost := load + ir.MulSaturating(haste, max(e.Min(t.Duration), 0)); best == nil || cost < least {
			best, least = t, cost
		}
		e.Tick(0)
	}
	return best
}

// workOn adds up the durations of the tasks that are present.
func (e *Engine) workOn(resource []Task) (load int) {
	e.Tick(len(resource))
	for i := range resource {
		if t := &resource[i]; e.Holds(t.Present) {
			load = min(load+max(e.Min(t.Duration), 0), ir.Limit)
		}
	}
	return load
}
