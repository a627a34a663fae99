package cnf

import (
	"cmp"
	"slices"

	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// Resources by propagators. Two tasks that cannot share a resource also get a Boolean for their order, which is a far
// better thing to decide and to learn about than a start, for as long as such pairs are not too many.

// schedules is what the resources of an encoder have in common.
type schedules struct {
	orders       map[[2]span]Lit  // both tasks are busy, and the first ends before the second starts
	pairs        int              // that have been granted Booleans
	granted      map[[2]span]bool // those of this batch, by pairOf
	presences    map[ir.Ref]bool  // the conditions of optional tasks, by node
	alternatives map[ir.Ref]*alternatives
}

func newSchedules() schedules {
	return schedules{orders: map[[2]span]Lit{}, granted: map[[2]span]bool{}, presences: map[ir.Ref]bool{}, alternatives: map[ir.Ref]*alternatives{}}
}

// A span is when a task runs, on whichever resource.
type span struct{ start, end, busy ir.Ref }

func spanOf(t decompose.Task) span { return span{t.Start, t.End, t.Busy} }

// pairOf puts two spans in an order that does not depend on the one given.
func pairOf(a, b span) [2]span {
	if cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(a.busy, b.busy)) > 0 {
		a, b = b, a
	}
	return [...]span{a, b}
}

const (
	// mostOrdered is the most tasks of a resource that get Booleans for their order.
	mostOrdered = 128
	// mostPairs is the most pairs in all that do. Each takes about bytesPerPair.
	mostPairs, bytesPerPair = 60_000, 2 << 10
)

// splitResource splits an OpCumulative or OpNoOverlap.
func (e *Encoder) splitResource(r ir.Ref) (split, bool) {
	resource := decompose.ResourceOf(e.g, r, e.poll)
	tasks := resource.Tasks
	if len(tasks) < 2 {
		return split{}, false
	}
	first, last, total := ir.Limit, -ir.Limit, 0
	for _, t := range tasks {
		_, most := e.g.Bounds(t.Demand)
		first, last, total = min(first, t.Earliest), max(last, t.Latest), min(total+most, ir.Limit)
	}
	if total == ir.Limit || last-first <= e.limits.moments && len(tasks) <= mostOrdered {
		return split{}, false
	}
	pairs, shared := e.exclusivePairs(resource)
	s := split{residual: resource.Sound, operands: []ir.Ref{resource.Capacity}}
	for _, t := range tasks {
		s.operands = append(s.operands, t.Start, t.Duration, t.Demand, t.Present, t.Present.Not())
		e.markScheduled(t.Start)
		if t.Present != ir.True {
			e.presences[t.Present.Node()] = true
		}
	}
	s.post = func() { e.postResource(resource, pairs, shared) }
	return s, true
}

// markScheduled notes that propagators will keep the bounds of the variables that a start is made of.
func (e *Encoder) markScheduled(start ir.Ref) {
	e.node(start).scheduled = true
	if e.g.Op(start) == ir.OpLinear {
		for _, arg := range e.g.Args(start) {
			e.node(arg).scheduled = true
		}
	}
}

// exclusivePairs returns the pairs of tasks that are to have their order chosen, and whether any others can meet.
func (e *Encoder) exclusivePairs(resource decompose.Resource) (pairs [][2]int, others bool) {
	tasks := resource.Tasks
	if len(tasks) > e.limits.ordered {
		return nil, true
	}
	_, capacity := e.g.Bounds(resource.Capacity)
	for i, a := range tasks {
		e.poll()
		for j, b := range tasks[:i] {
			switch {
			case !a.CanMeet(b):
			case a.LeastDemand+b.LeastDemand > capacity:
				pairs = append(pairs, [2]int{j, i})
			default:
				others = true
			}
		}
	}
	var fresh [][2]span
	optional := 0
	for _, pair := range pairs {
		a, b := tasks[pair[0]], tasks[pair[1]]
		if spans := pairOf(spanOf(a), spanOf(b)); !e.granted[spans] {
			fresh = append(fresh, spans)
		}
		if a.Present != ir.True || b.Present != ir.True {
			optional++
		}
	}
	// The Booleans of a task that is absent only cost time.
	if 100*optional > e.limits.optional*len(pairs) || e.pairs+len(fresh) > e.allowedPairs() {
		return nil, true
	}
	for _, spans := range fresh {
		e.granted[spans] = true
	}
	e.pairs += len(fresh)
	return pairs, others
}

func (e *Encoder) allowedPairs() int {
	if e.opts.MaxMemory > 0 {
		return int(min(mostPairs, e.opts.MaxMemory/(4*bytesPerPair)))
	}
	return mostPairs
}

func (e *Encoder) postResource(resource decompose.Resource, pairs [][2]int, others bool) {
	solver, capacity := e.opts.Propagators, e.boundedRef(resource.Capacity)
	tasks := make([]cp.Task, len(resource.Tasks))
	for i, t := range resource.Tasks {
		e.poll()
		tasks[i] = cp.Task{
			Start: e.boundedRef(t.Start), End: e.boundedRef(t.End), Duration: e.boundedRef(t.Duration), Demand: e.boundedRef(t.Demand),
			Present: e.factOf(e.exact(t.Present)),
		}
	}
	e.orderPairs(resource.Tasks, tasks, pairs)
	if !slices.ContainsFunc(resource.Tasks, func(t decompose.Task) bool { return e.isHinted(t.Start) || e.isHinted(t.Present) }) {
		solver.Dispatch(tasks)
	}
	if others {
		solver.Cumulative(tasks, capacity)
	}
	if len(tasks) < 3 {
		return
	}
	if _, most := e.g.Bounds(resource.Capacity); !others && most > 1 { // no two can run at once, so each takes it all
		capacity = cp.Const(1)
		for i, t := range resource.Tasks {
			tasks[i].Demand, tasks[i].Present = capacity, e.factOf(e.exact(t.Busy))
		}
	}
	solver.LimitEnergy(tasks, capacity)
	if !others {
		before := make([][]cp.Fact, len(tasks))
		for i := range before {
			before[i] = slices.Repeat([]cp.Fact{e.factOf(no)}, len(tasks))
		}
		for _, pair := range pairs {
			i, j := pair[0], pair[1]
			a, b := spanOf(resource.Tasks[i]), spanOf(resource.Tasks[j])
			before[i][j], before[j][i] = e.factOf(e.orders[[2]span{a, b}]), e.factOf(e.orders[[2]span{b, a}])
		}
		solver.Sequence(tasks, before)
	}
}

// factOf returns the fact that l holds.
func (e *Encoder) factOf(l Lit) cp.Fact {
	switch l {
	case yes:
		return cp.Fact{}
	case no:
		return cp.Fact{}.Not()
	}
	return e.opts.Propagators.Literal(l)
}

func (e *Encoder) isHinted(r ir.Ref) bool {
	if e.g.Op(r) != ir.OpVar {
		return false
	}
	_, hinted := e.g.Hint(e.g.K(r))
	return hinted
}

// orderPairs requires one of two busy tasks to end before the other starts, for each of pairs.
func (e *Encoder) orderPairs(tasks []decompose.Task, bounded []cp.Task, pairs [][2]int) {
	var precedences []cp.Precedence
	defer func() { e.opts.Propagators.Precede(precedences) }() // even if cut short, since their Booleans are cached
	for _, pair := range pairs {
		e.poll()
		i, j := pair[0], pair[1]
		if e.expectedStart(tasks[j]) < e.expectedStart(tasks[i]) {
			i, j = j, i
		}
		a, b := spanOf(tasks[i]), spanOf(tasks[j])
		if e.orders[[2]span{a, b}] != 0 {
			continue
		}
		busy := [...]Lit{e.exact(a.busy), e.exact(b.busy)}
		if a == b {
			e.emit(nil, -busy[0])
			e.orders[[2]span{a, b}] = no
			continue
		}
		hinted := e.isHinted(a.start) && e.isHinted(b.start)
		forward := e.freshHinted(hinted, true)
		backward := -forward
		if busy != [...]Lit{yes, yes} {
			backward = e.freshHinted(hinted, false)
			for _, l := range busy {
				e.emit(nil, -forward, l)
				e.emit(nil, -backward, l)
			}
			e.emit(nil, -forward, -backward)
			e.emit(nil, -busy[0], -busy[1], forward, backward)
		}
		e.orders[[2]span{a, b}], e.orders[[2]span{b, a}] = forward, backward
		precedences = append(precedences,
			cp.Precedence{When: e.factOf(forward), Before: &bounded[i], After: &bounded[j]},
			cp.Precedence{When: e.factOf(backward), Before: &bounded[j], After: &bounded[i]})
	}
}

// expectedStart returns the hint for the start of a task, or else its least value.
func (e *Encoder) expectedStart(t decompose.Task) int {
	if e.isHinted(t.Start) {
		return freeValue(e.g, e.g.K(t.Start))
	}
	return t.Earliest
}

// splitRectangles splits an OpNoOverlap2D into its pairs and its projections, however large those are.
func (e *Encoder) splitRectangles(r ir.Ref) (split, bool) {
	return split{residual: e.g.And(decompose.Exact(e.g, r, e.poll), decompose.Projections(e.g, r, ir.Limit/2)), post: func() {}}, true
}
