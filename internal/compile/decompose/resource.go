package decompose

import "github.com/decant/decant/internal/ir"

// A Resource is an [ir.OpCumulative] or [ir.OpNoOverlap], taken apart.
type Resource struct {
	Tasks    []Task // those that can use it
	Capacity ir.Ref
	// Sound is all of the constraint that is about one task or none.
	Sound ir.Ref
}

// A Task can run only from Earliest up to, but not at, Latest.
// The End of an optional task is where it would end if it were present, which keeps its precedences binary.
type Task struct {
	Start, End, Duration, Demand ir.Ref
	Present                      ir.Ref
	Busy                         ir.Ref // it is present, and takes some time and some of the resource
	Earliest, Latest             int
	LeastDemand                  int // if it is busy
}

// CanMeet reports whether the tasks could run at the same moment, were it not for the resource.
func (t Task) CanMeet(other Task) bool { return t.Earliest < other.Latest && other.Earliest < t.Latest }

// ResourceOf takes apart the constraint r. It polls like [Exact].
func ResourceOf(graph *ir.Graph, r ir.Ref, poll func()) Resource {
	g := builder{graph, poll}
	starts, durations, demands, capacity := g.Tasks(r)
	c := conjunction{g: g}
	c.add(g.GeConst(capacity, 0))
	var tasks []Task
	for i, start := range starts {
		lasts, duration := g.Optional(durations[i])
		uses, demand := g.Optional(demands[i])
		c.add(lasts.Not(), g.GeConst(duration, 0))
		c.add(uses.Not(), g.GeConst(demand, 0))
		t := Task{Start: start, End: g.Sum(start, duration), Duration: duration, Demand: demand, Present: g.And(lasts, uses)}
		if t.Busy = g.And(t.Present, g.GeConst(duration, 1), g.GeConst(demand, 1)); t.Busy == ir.False {
			continue
		}
		c.add(t.Present.Not(), g.LeConst(duration, 0), g.Le(demand, capacity))
		t.Earliest, _ = g.Bounds(t.Start)
		_, t.Latest = g.Bounds(t.End)
		t.LeastDemand, _ = g.Bounds(t.Demand)
		t.LeastDemand = max(t.LeastDemand, 1)
		tasks = append(tasks, t)
	}
	return Resource{tasks, capacity, c.formula()}
}
