package decompose

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// NoOverlap as disjunctions of precedences. Cumulative adds the time decomposition, or for long horizons the task
// decomposition (Schutt, Feydy, Stuckey and Wallace, 2009).

// A resource is checked at every moment if there are at most maxMoments of them, and at most maxRunning pairs
// of a task and a moment at which it can run. Otherwise it is checked at the start of each task.
const (
	maxMoments = 2000
	maxRunning = 200_000
)

// A task can run only from earliest up to, but not at, latest.
// The end of an optional task is where it would end if it were present, which keeps its precedences binary.
type task struct {
	start, end, demand ir.Ref
	present            ir.Ref
	idle               ir.Ref // it takes no time, or none of the resource
	earliest, latest   int
	leastDemand        int
}

func (t task) canMeet(other task) bool { return t.earliest < other.latest && other.earliest < t.latest }

// An ordering requires one of two precedences, or else the condition unless.
type ordering func(c *conjunction, unless, before, after ir.Ref)

func eitherOrder(c *conjunction, unless, before, after ir.Ref) { c.add(unless, before, after) }

// chosenOrder spends one Boolean on the pair, so that ruling out one order imposes the other.
func chosenOrder(c *conjunction, unless, before, after ir.Ref) {
	if before == ir.False || after == ir.False || c.g.Or(unless, before, after) == ir.True {
		eitherOrder(c, unless, before, after)
		return
	}
	first := c.g.NewBool("")
	c.add(unless, first.Not(), before)
	c.add(unless, first, after)
}

// schedule orders each two tasks that cannot share the resource, and bounds the load unless that says it all.
func schedule(g builder, r ir.Ref, order ordering) ir.Ref {
	starts, durations, demands, capacity := g.Tasks(r)
	c := conjunction{g: g}
	c.add(g.GeConst(capacity, 0))
	var tasks []task
	for i, start := range starts {
		present, duration := g.Optional(durations[i])
		c.add(present.Not(), g.GeConst(duration, 0))
		c.add(g.GeConst(demands[i], 0))
		instant := g.Or(present.Not(), g.LeConst(duration, 0))
		t := task{start: start, end: g.Sum(start, duration), demand: demands[i], present: present}
		t.idle = g.Or(instant, g.LeConst(t.demand, 0))
		if t.idle == ir.True {
			continue
		}
		c.add(instant, g.Le(t.demand, capacity))
		t.earliest, _ = g.Bounds(t.start)
		_, t.latest = g.Bounds(t.end)
		t.leastDemand, _ = g.Bounds(t.demand)
		t.leastDemand = max(t.leastDemand, 1)
		tasks = append(tasks, t)
	}
	_, most := g.Bounds(capacity)
	shared := false
	for i, a := range tasks {
		for _, b := range tasks[:i] {
			g.poll()
			switch {
			case !a.canMeet(b):
			case a.leastDemand+b.leastDemand > most:
				order(&c, g.Or(a.idle, b.idle), g.Le(a.end, b.start), g.Le(b.end, a.start))
			default:
				shared = true
			}
		}
	}
	if shared {
		boundLoad(&c, tasks, capacity)
	}
	return c.formula()
}

func boundLoad(c *conjunction, tasks []task, capacity ir.Ref) {
	g := c.g
	first, last, running := tasks[0].earliest, tasks[0].earliest, 0
	for _, t := range tasks {
		_, lastStart := g.Bounds(t.start)
		first, last = min(first, t.earliest), max(last, lastStart) // the load only rises when a task starts
		running += min(t.latest-t.earliest, maxMoments)
	}
	var moments []ir.Ref
	if last-first < maxMoments && running <= maxRunning {
		for moment := first; moment <= last; moment++ {
			moments = append(moments, g.Const(moment))
		}
	} else {
		for _, t := range tasks {
			moments = append(moments, t.start)
		}
		slices.Sort(moments)
	}
	for _, moment := range slices.Compact(moments) {
		var load []ir.Ref
		for _, t := range tasks {
			load = append(load, g.Mul(g.And(t.present, g.Le(t.start, moment), g.Lt(moment, t.end)), t.demand))
		}
		c.add(g.Le(g.Sum(load...), capacity))
	}
}
