// Package presolve narrows the domains of variables by bounds propagation, before anything is encoded.
//
// As in HC4 (Benhamou et al., 1999), every node has an interval that holds its value in all solutions. A node's
// propagator narrows it from its operands, and its operands from it. Propagators only ever remove values that are in
// no solution, so it is safe to stop before the fixpoint.
package presolve

import (
	"context"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
)

const (
	// wideArity is the number of operands past which a propagator waits until those with fewer are done.
	wideArity = 8
	// workPerEdge limits the work. Without it 2x < 3y, 3y < 2x would take a step for each value of the domain.
	workPerEdge = 64
	leastWork   = 1 << 16
	// refutingWork is the work that [Bounds.Refutes] may take for each of its Booleans.
	refutingWork  = 1 << 10
	pollEvery     = 1 << 12
	copiesPerPoll = 1 << 16
	copyTime      = 3 * time.Nanosecond
)

// Bounds are the intervals of the nodes under a set of constraints.
type Bounds struct {
	g         *ir.Graph
	intervals []ir.Interval
	failed    bool

	// The parents of node i are parents[firstParent[i]:firstParent[i+1]].
	firstParent, parents []int32

	changed queue
	wide    []ir.Ref
	waiting []bool // by ID: in wide
	work    int

	trail []change // not nil while narrowing is to be undone
}

type change struct {
	id  int
	was ir.Interval
}

// Bytes returns about the most memory that the bounds of g take, with one set of trial bounds.
func Bytes(g *ir.Graph) int64 {
	const bytesPerNode = 64
	return int64(g.Len()) * bytesPerNode
}

// Propagate narrows the bounds under constraints. The bounds of watched are kept up to date too.
func Propagate(ctx context.Context, g *ir.Graph, constraints []ir.Ref, watched ir.Ref) (*Bounds, error) {
	b := &Bounds{g: g, intervals: make([]ir.Interval, g.Len()), waiting: make([]bool, g.Len()), changed: newQueue(g.Len())}
	if err := b.link(ctx, append(slices.Clip(constraints), watched)); err != nil {
		return nil, err
	}
	meter := work.Of(ctx)
	for _, constraint := range constraints {
		if err := meter.Spend(work.Node); err != nil {
			return nil, err
		}
		b.set(constraint, true)
	}
	return b, b.settle(ctx)
}

// link records the parents of every node below roots.
func (b *Bounds) link(ctx context.Context, roots []ir.Ref) error {
	g := b.g
	live, first := make([]bool, g.Len()), make([]int32, g.Len()+1)
	for _, root := range roots {
		live[root.ID()] = true
	}
	meter := work.Of(ctx)
	for id := g.Len() - 1; id >= 0; id-- {
		if err := meter.Spend(work.Node); err != nil {
			return err
		}
		b.intervals[id].Lo, b.intervals[id].Hi = g.Bounds(ir.RefOf(id))
		if live[id] {
			for _, arg := range g.Args(ir.RefOf(id)) {
				live[arg.ID()] = true
				first[arg.ID()]++
			}
		}
	}
	for id := range g.Len() {
		first[id+1] += first[id]
	}
	b.firstParent, b.parents = first, make([]int32, first[g.Len()])
	for id := range g.Len() {
		if err := meter.Spend(work.Node); err != nil {
			return err
		}
		if live[id] {
			for _, arg := range g.Args(ir.RefOf(id)) {
				first[arg.ID()]--
				b.parents[first[arg.ID()]] = int32(id)
			}
		}
	}
	return nil
}

// Parents returns the IDs of the nodes that have r as an operand, among those below the constraints and the watched node.
func (b *Bounds) Parents(r ir.Ref) []int32 {
	return b.parents[b.firstParent[r.ID()]:b.firstParent[r.ID()+1]]
}

// Infeasible reports whether the constraints were shown to have no solution. The bounds then mean nothing.
func (b *Bounds) Infeasible() bool { return b.failed }

// Of returns the bounds of r.
func (b *Bounds) Of(r ir.Ref) ir.Interval {
	x := b.intervals[r.ID()]
	if r.Negated() {
		return ir.Interval{Lo: 1 - x.Hi, Hi: 1 - x.Lo}
	}
	return x
}

// Assuming returns the bounds that follow if the watched node r has the given value.
func (b *Bounds) Assuming(ctx context.Context, r ir.Ref, value int) (*Bounds, error) {
	return b.Between(ctx, r, value, value)
}

// Between returns the bounds that follow if the watched node r lies from lo to hi.
func (b *Bounds) Between(ctx context.Context, r ir.Ref, lo, hi int) (*Bounds, error) {
	trial := *b
	trial.intervals, trial.waiting = make([]ir.Interval, 0, len(b.intervals)), make([]bool, len(b.waiting))
	for part := range slices.Chunk(b.intervals, copiesPerPoll) {
		if err := work.Of(ctx).Spend(time.Duration(len(part)) * copyTime); err != nil {
			return nil, err
		}
		trial.intervals = append(trial.intervals, part...)
	}
	trial.changed, trial.wide = newQueue(len(b.intervals)), nil
	trial.narrow(r, lo, hi)
	return &trial, trial.settle(ctx)
}

// Refutes reports whether a little propagation shows that some of the Booleans is false. It leaves the bounds as
// they were. Unlike [Bounds.Assuming] its time does not grow with the graph, but it needs b to itself.
func (b *Bounds) Refutes(ctx context.Context, all ...ir.Ref) (bool, error) {
	failed := b.failed
	b.forget()
	b.trail = []change{}
	for _, r := range all {
		b.set(r, true)
	}
	for _, r := range all { // what is nearest comes first, since the queue would go deep
		b.wakeAround(r.ID(), b.work+refutingWork)
	}
	err := b.run(ctx, refutingWork*len(all))
	refuted := b.failed
	for _, c := range slices.Backward(b.trail) {
		b.intervals[c.id] = c.was
	}
	b.forget()
	b.trail, b.failed = nil, failed
	return refuted, err
}

// forget drops the propagation that is still to do.
func (b *Bounds) forget() {
	for !b.changed.empty() {
		b.changed.pop()
	}
	for _, wide := range b.wide {
		b.waiting[wide.ID()] = false
	}
	b.wide = nil
}

// settle propagates, in work that is linear in the graph. Whenever that is slow to end, it follows the precedences.
func (b *Bounds) settle(ctx context.Context) error {
	allowed := leastWork + workPerEdge*len(b.parents)
	for _, share := range []int{allowed / 4, allowed / 2} {
		if err := b.run(ctx, share); err != nil || b.failed || b.changed.empty() && len(b.wide) == 0 {
			return err
		}
		if err := b.followPrecedences(ctx); err != nil {
			return err
		}
	}
	return b.run(ctx, allowed/4)
}

func (b *Bounds) run(ctx context.Context, allowed int) error {
	limit, polled, nextPoll := b.work+allowed, b.work, b.work
	for !b.failed && b.work < limit {
		if b.work >= nextPoll {
			if err := work.Poll(ctx, time.Duration(b.work-polled)*work.Node); err != nil {
				return err
			}
			polled, nextPoll = b.work, b.work+pollEvery
		}
		switch {
		case !b.changed.empty():
			if id := b.changed.pop(); !b.wakeAround(id, limit) {
				b.changed.push(id, b.intervals[id].Hi)
			}
		case len(b.wide) > 0:
			r := b.wide[0]
			b.wide, b.waiting[r.ID()] = b.wide[1:], false
			b.apply(r)
		default:
			return nil
		}
	}
	return nil
}

// wakeAround wakes a node and its parents, and reports whether it finished before the work reached limit.
func (b *Bounds) wakeAround(id, limit int) bool {
	b.wake(ir.RefOf(id))
	for _, parent := range b.Parents(ir.RefOf(id)) {
		if b.work >= limit {
			return false
		}
		b.wake(ir.RefOf(int(parent)))
	}
	return true
}

func (b *Bounds) wake(r ir.Ref) {
	b.work++
	switch {
	case len(b.g.Args(r)) <= wideArity:
		b.apply(r)
	case !b.waiting[r.ID()]:
		b.wide, b.waiting[r.ID()] = append(b.wide, r), true
	}
}

// narrow keeps of r only the values from lo to hi.
func (b *Bounds) narrow(r ir.Ref, lo, hi int) {
	if r.Negated() {
		lo, hi = 1-hi, 1-lo
	}
	x := &b.intervals[r.ID()]
	if lo <= x.Lo && hi >= x.Hi {
		return
	}
	lo, hi = max(lo, x.Lo), min(hi, x.Hi)
	if lo <= hi && (!b.g.CanBe(r.Node(), lo) || !b.g.CanBe(r.Node(), hi)) {
		domain := b.g.Domain(r.Node())
		lo, _ = domain.Ceil(lo)
		hi, _ = domain.Floor(hi)
	}
	if lo > hi {
		b.failed = true
		return
	}
	if b.trail != nil {
		b.trail = append(b.trail, change{r.ID(), *x})
	}
	x.Lo, x.Hi = lo, hi
	b.changed.push(r.ID(), hi)
}

func (b *Bounds) atMost(r ir.Ref, hi int)  { b.narrow(r, -ir.Limit, hi) }
func (b *Bounds) atLeast(r ir.Ref, lo int) { b.narrow(r, lo, ir.Limit) }

func (b *Bounds) within(r ir.Ref, x ir.Interval) { b.narrow(r, x.Lo, x.Hi) }

func (b *Bounds) set(r ir.Ref, value bool) { b.narrow(r, int(ir.Bool(value)), int(ir.Bool(value))) }

func (b *Bounds) isTrue(r ir.Ref) bool  { return b.Of(r).Lo == 1 }
func (b *Bounds) isFalse(r ir.Ref) bool { return b.Of(r).Hi == 0 }
