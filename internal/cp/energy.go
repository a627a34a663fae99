package cp

import (
	"math"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Overload checking and edge finding on a Θ-Λ tree (Vilím, 2004 and 2009). A task's energy is its duration times its
// demand. The tasks that must lie within a window cannot have more than the capacity times its length. So a task that
// would overload a window is absent if it lies within it. On a resource of capacity 1 it comes after all of them if not.

// LimitEnergy adds reasoning that prunes, but does not enforce, a [Solver.Cumulative] over the same arguments.
// It does nothing if energies could overflow.
func (s *Solver) LimitEnergy(tasks []Task, capacity View) {
	s.Post(func(e *Engine) {
		reach, total := 0, 0
		for _, t := range tasks {
			reach = max(reach, e.Max(t.End), -e.Min(t.Start))
			total = min(total+ir.MulSaturating(max(e.Max(t.Duration), 0), max(e.Max(t.Demand), 0)), ir.Limit)
		}
		if total >= ir.Limit || ir.MulSaturating(reach, e.Max(capacity)) >= ir.Limit/2 {
			return
		}
		directions := [][]Task{slices.Clone(tasks)}
		unary := e.Max(capacity) == 1 && len(tasks) <= crowd
		if unary {
			directions = append(directions, mirror(tasks))
		}
		for _, tasks := range directions {
			n := len(tasks)
			p := &energy{tasks: tasks, capacity: capacity, unary: unary, starts: newRanking(n), ends: newRanking(n), leaves: make([]int32, n)}
			id := e.Add(p, Last)
			e.watchTasks(id, tasks)
			e.Watch(id, capacity.Var.Neg())
		}
	})
}

type energy struct {
	tasks    []Task
	capacity View
	unary    bool
	backoff

	starts, ends ranking
	items        []item  // the tasks that may have energy, by earliest start
	leaves       []int32 // by task: the index of its item, or -1
	tree         []envelope
	because      []Fact // scratch
}

// An item is a task as it was when the propagator began.
type item struct {
	*Task
	start, duration, demand int
	present                 bool
	inside                  bool // it is present, and ends within the window
}

// An envelope is a node of the tree. It has the energy of the items below it that are inside, and the most that those
// from some start on add to the capacity times that start. It has the same again with the worst other item added.
type envelope struct{ energy, reach, energyWithOne, reachWithOne int }

const nowhere = math.MinInt / 2

var noEnvelope = envelope{0, nowhere, 0, nowhere}

func (p *energy) Propagate(e *Engine) bool {
	if p.skips(e) {
		return true
	}
	before := e.clock
	ok := p.prune(e)
	p.note(!ok || e.clock != before)
	return ok
}

func (p *energy) prune(e *Engine) bool {
	capacity := e.Max(p.capacity)
	if capacity <= 0 || !p.plant(e, capacity) {
		return true
	}
	for _, end := range slices.Backward(p.ends) {
		leaf := int(p.leaves[end.task])
		if leaf < 0 {
			continue
		}
		if p.tree[1].reach > capacity*end.key {
			first, _ := p.critical(false)
			return e.Fail(p.window(e, first, first, -1, capacity)...)
		}
		for p.tree[1].reachWithOne > capacity*end.key {
			if e.host.Interrupted() {
				return true
			}
			first, extra := p.critical(true)
			if !p.exclude(e, first, extra, capacity) {
				return false
			}
			p.set(extra, noEnvelope)
		}
		it, left := &p.items[leaf], noEnvelope
		if it.inside && p.unary {
			left = p.tree[len(p.tree)/2+leaf]
			left.energy, left.reach = 0, nowhere
		}
		it.inside = false
		p.set(leaf, left)
	}
	return true
}

// plant builds the tree for a window that holds all tasks. It returns false if none is present.
func (p *energy) plant(e *Engine, capacity int) bool {
	for i := range p.tasks {
		p.starts[i].key, p.ends[i].key = e.Min(p.tasks[p.starts[i].task].Start), e.Max(p.tasks[p.ends[i].task].End)
	}
	p.starts.sort()
	p.ends.sort()
	p.items = p.items[:0]
	some := false
	for _, start := range p.starts {
		t := &p.tasks[start.task]
		p.leaves[start.task] = -1
		if duration, demand := e.Min(t.Duration), e.Min(t.Demand); duration > 0 && demand > 0 && !e.Fails(t.Present) {
			present := e.Holds(t.Present)
			p.leaves[start.task], some = int32(len(p.items)), some || present
			p.items = append(p.items, item{t, start.key, duration, demand, present, present})
		}
	}
	e.Tick(3*len(p.tasks) + 12*len(p.items))
	if !some {
		return false
	}
	size := 1
	for size < len(p.items) {
		size *= 2
	}
	p.tree = slices.Grow(p.tree[:0], 2*size)[:2*size]
	for i := range size {
		leaf := noEnvelope
		if i < len(p.items) {
			it := &p.items[i]
			leaf.energyWithOne = it.duration * it.demand
			leaf.reachWithOne = capacity*it.start + leaf.energyWithOne
			if it.inside {
				leaf.energy, leaf.reach = leaf.energyWithOne, leaf.reachWithOne
			}
		}
		p.tree[size+i] = leaf
	}
	for i := size - 1; i > 0; i-- {
		p.join(i)
	}
	return true
}

func (p *energy) join(i int) {
	l, r := &p.tree[2*i], &p.tree[2*i+1]
	p.tree[i] = envelope{
		l.energy + r.energy, max(r.reach, l.reach+r.energy),
		max(l.energyWithOne+r.energy, l.energy+r.energyWithOne), max(r.reachWithOne, l.reach+r.energyWithOne, l.reachWithOne+r.energy),
	}
}

func (p *energy) set(leaf int, to envelope) {
	i := len(p.tree)/2 + leaf
	for p.tree[i] = to; i > 1; {
		i /= 2
		p.join(i)
	}
}

// critical returns the item from which on the root has its reach, and the one that is added for its reach with one.
func (p *energy) critical(withOne bool) (first, extra int) {
	size, i := len(p.tree)/2, 1
	for i < size {
		node, l, r := &p.tree[i], &p.tree[2*i], &p.tree[2*i+1]
		switch i *= 2; {
		case withOne && node.reachWithOne == r.reachWithOne, !withOne && node.reach == r.reach:
			i++
		case withOne && node.reachWithOne != l.reachWithOne+r.energy:
			for extra = i + 1; extra < size; {
				if extra *= 2; p.tree[extra/2].energyWithOne != p.tree[extra].energyWithOne+p.tree[extra+1].energy {
					extra++
				}
			}
			withOne = false
		}
	}
	if withOne {
		extra = i
	}
	return i - size, extra - size
}

// exclude deals with an item that overloads the window from the item first on.
func (p *energy) exclude(e *Engine, first, extra, capacity int) bool {
	it := &p.items[extra]
	if !it.present {
		return e.Infer(it.Present.Not(), p.window(e, first, first, extra, capacity)...)
	}
	f := it.Start.AtLeast(p.tree[1].reach)
	if p.tree[1].energy == 0 || e.Holds(f) {
		return true
	}
	pushing, _ := p.critical(false)
	return e.Infer(f, p.window(e, first, pushing, extra, capacity)...)
}

// window returns facts by which the items inside from first on, and extra unless that is -1, overload a window, which
// it makes as long as it can. The facts also keep the items inside from pushing on between its start and the window's end.
func (p *energy) window(e *Engine, first, pushing, extra, capacity int) []Fact {
	e.Tick(2 * len(p.items))
	reach := capacity * p.items[first].start
	for i := first; i < len(p.items); i++ {
		if it := &p.items[i]; it.inside || i == extra {
			reach += it.duration * it.demand
		}
	}
	end := ir.FloorDiv(reach-1, capacity)
	p.because = append(p.because[:0], p.capacity.AtMost(capacity))
	for i := min(first, pushing); i < len(p.items); i++ {
		it, from := &p.items[i], min(first, pushing)
		if !it.inside && i != extra {
			continue
		}
		if i == extra {
			from = first
		} else if i >= max(first, pushing) {
			from = max(first, pushing)
		}
		p.because = append(p.because, it.Start.AtLeast(p.items[from].start), it.Duration.AtLeast(it.duration), it.Demand.AtLeast(it.demand))
		if it.present {
			p.because = append(p.because, it.Present)
		}
		if it.inside || !it.present {
			p.because = append(p.because, it.End.AtMost(end))
		}
	}
	return p.because
}

// A backoff has a redundant propagator sit out more of its turns, the longer it has found nothing.
type backoff struct{ fruitless, rest int }

func (b *backoff) skips(e *Engine) bool {
	b.rest--
	return b.rest >= 0 && e.Level() > 0
}

func (b *backoff) note(fruitful bool) {
	const runsPerSkip, mostSkips = 16, 64
	if b.fruitless++; fruitful {
		b.fruitless /= 4
	}
	b.rest = min(b.fruitless/runsPerSkip, mostSkips)
}
