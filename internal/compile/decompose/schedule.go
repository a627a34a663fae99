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
	resource := ResourceOf(g.Graph, r, g.hook)
	tasks, capacity := resource.Tasks, resource.Capacity
	c := conjunction{g: g}
	c.add(resource.Sound)
	_, most := g.Bounds(capacity)
	shared := false
	for i, a := range tasks {
		for _, b := range tasks[:i] {
			g.poll()
			switch {
			case !a.CanMeet(b):
			case a.LeastDemand+b.LeastDemand > most:
				order(&c, g.And(a.Busy, b.Busy).Not(), g.Le(a.End, b.Start), g.Le(b.End, a.Start))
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

func boundLoad(c *conjunction, tasks []Task, capacity ir.Ref) {
	g := c.g
	first, last, running := tasks[0].Earliest, tasks[0].Earliest, 0
	for _, t := range tasks {
		_, lastStart := g.Bounds(t.Start)
		first, last = min(first, t.Earliest), max(last, lastStart) // the load only rises when a task starts
		running += min(t.Latest-t.Earliest, maxMoments)
	}
	var moments []ir.Ref
	if last-first < maxMoments && running <= maxRunning {
		for moment := first; moment <= last; moment++ {
			moments = append(moments, g.Const(moment))
		}
	} else {
		for _, t := range tasks {
			moments = append(moments, t.Start)
		}
		slices.Sort(moments)
	}
	for _, moment := range slices.Compact(moments) {
		var load []ir.Ref
		for _, t := range tasks {
			load = append(load, g.Mul(g.And(t.Present, g.Le(t.Start, moment), g.Lt(moment, t.End)), t.Demand))
		}
		c.add(g.Le(g.Sum(load...), capacity))
	}
}
