package cp

import (
	"math"
	"slices"
)

// Time-tabling, with pointwise explanations (Schutt, Feydy, Stuckey and Wallace, 2011). A task surely runs from its
// latest start to its earliest end: that is its compulsory part. The parts add up to a profile, and no task can run at
// a moment at which the profile leaves it no room.

// Cumulative requires the demands of the tasks that run at any one moment to sum to at most capacity, which must not be
// negative. The greatest demands must sum to at most [ir.Limit].
func (s *Solver) Cumulative(tasks []Task, capacity View) {
	s.Post(func(e *Engine) {
		n := len(tasks)
		p := &timetable{
			tasks: [...][]Task{slices.Clone(tasks), mirror(tasks)}, capacity: capacity,
			parts: make([]part, n), rises: newRanking(n), falls: newRanking(n), frontier: n,
		}
		if n > crowd {
			p.frontier, p.unsorted = frontier, true
		}
		id := e.Add(p, Costly)
		e.watchTasks(id, tasks)
		e.Watch(id, capacity.Var.Neg())
	})
}

const (
	// To keep every start clear of the profile takes events in proportion to the square of the tasks. So of more tasks
	// than crowd, only the frontier is moved: the first few that are not fixed, in the order in which they are dispatched.
	crowd    = 256
	frontier = 8
)

type timetable struct {
	tasks    [2][]Task // as they are, and mirrored
	capacity View
	frontier int  // how many open tasks are moved
	unsorted bool // until the first run, when the precedences have told how urgent each task is

	parts        []part // by task
	rises, falls ranking
	profiles     [2][]step // as it is, and mirrored
	then         []part    // scratch
}

// A part is a compulsory part, unless its height is 0.
type part struct {
	from, to, height int
	task             int32
}

// A step of a profile lasts until the next one. The first and the last have height 0, and lie beyond all tasks.
type step struct{ from, height int }

func (p *timetable) Propagate(e *Engine) bool {
	if p.unsorted {
		slices.SortStableFunc(p.tasks[0], e.byUrgency)
		p.tasks[1], p.unsorted = mirror(p.tasks[0]), false
	}
	e.Tick(8 * len(p.parts))
	peak := p.buildProfile(e)
	if peak.height == 0 {
		return true
	}
	if f := p.capacity.AtLeast(min(peak.height, e.Max(p.capacity)+1)); !e.Holds(f) {
		because := p.running(e, p.tasks[0], p.parts, peak.from, peak.from, p.capacity.leastFor(f), -1, nil)
		if !e.Infer(f, because...) {
			return false
		}
	}
	capacity, open := e.Max(p.capacity), 0
	for i := range p.parts {
		t, own := &p.tasks[0][i], p.parts[i]
		if e.Fails(t.Present) {
			continue
		}
		if e.Min(t.Start) < e.Max(t.Start) || !e.Holds(t.Present) {
			open++
		}
		if e.Max(t.Demand)+peak.height <= capacity || open > p.frontier && own.height == 0 {
			continue
		}
		if e.host.Interrupted() { // the profile fits, and the rest only prunes
			return true
		}
		if own.height > 0 && e.Max(t.Demand) > own.height && !p.limitDemand(e, i) {
			return false
		}
		if own.height > 0 && own.from == e.Min(t.Start) && own.to == e.Max(t.End) {
			continue
		}
		if !p.sweep(e, 0, i, own, capacity) || !p.sweep(e, 1, i, part{from: -own.to, to: -own.from, height: own.height}, capacity) {
			return false
		}
	}
	return true
}

// buildProfile returns the highest step.
func (p *timetable) buildProfile(e *Engine) (peak step) {
	for i := range p.parts {
		t := &p.tasks[0][i]
		own := part{e.Max(t.Start), e.Min(t.End), 0, int32(i)}
		if own.from < own.to && e.Holds(t.Present) {
			own.height = max(e.Min(t.Demand), 0)
		}
		p.parts[i] = own
	}
	for i := range p.parts {
		p.rises[i].key, p.falls[i].key = p.parts[p.rises[i].task].from, p.parts[p.falls[i].task].to
	}
	p.rises.sort()
	p.falls.sort()
	profile, rises := p.profiles[0][:0], p.rises
	profile = append(profile, step{-math.MaxInt, 0})
	change := func(at, by int) {
		if last := &profile[len(profile)-1]; last.from == at {
			last.height += by
		} else {
			profile = append(profile, step{at, last.height + by})
		}
	}
	for _, fall := range p.falls {
		if height := p.parts[fall.task].height; height > 0 {
			for ; len(rises) > 0 && rises[0].key < fall.key; rises = rises[1:] {
				if height := p.parts[rises[0].task].height; height > 0 {
					change(rises[0].key, height)
				}
			}
			change(fall.key, -height)
		}
	}
	profile = append(profile, step{math.MaxInt, 0})
	mirrored := p.profiles[1][:0]
	for i := len(profile) - 1; i > 0; i-- {
		mirrored = append(mirrored, step{-profile[i].from, profile[i-1].height})
		if profile[i].height >= peak.height {
			peak = profile[i]
		}
	}
	p.profiles = [...][]step{profile, append(mirrored, step{math.MaxInt, 0})}
	return peak
}

// stepAt returns the index of the step that covers a moment.
func stepAt(profile []step, moment int) int {
	lo, hi := 0, len(profile)-1
	for lo+1 < hi {
		if mid := int(uint(lo+hi) >> 1); profile[mid].from <= moment {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

// limitDemand keeps the demand of a task within what the others leave during its compulsory part.
func (p *timetable) limitDemand(e *Engine, i int) bool {
	own, profile, peak := p.parts[i], p.profiles[0], step{}
	for k := stepAt(profile, own.from); profile[k].from < own.to; k++ {
		if profile[k].height > peak.height {
			peak = profile[k]
		}
	}
	t, others := p.tasks[0][i], peak.height-own.height
	f := t.Demand.AtMost(e.Max(p.capacity) - others)
	if e.Holds(f) {
		return true
	}
	because := []Fact{t.Present, t.Start.AtMost(peak.from), t.End.AtLeast(peak.from + 1), e.Ceiling(p.capacity)}
	because = p.running(e, p.tasks[0], p.parts, peak.from, peak.from, others, int32(i), because)
	return e.Infer(f, because...)
}

// mostSteps is how often a start is moved by at most its duration, which gives short explanations, before it jumps.
const mostSteps = 4

// sweep moves the start of a task past the moments that have no room for it, or rules the task out.
// The hint of an inference is 4 times the task, plus 2 if it is about presence, plus the direction.
func (p *timetable) sweep(e *Engine, direction, i int, own part, capacity int) bool {
	t, profile, hint := &p.tasks[direction][i], p.profiles[direction], int32(4*i+direction)
	demand, duration, present := e.Min(t.Demand), max(e.Min(t.Duration), 0), e.Holds(t.Present)
	if demand <= 0 || e.Fails(t.Present) {
		return true
	}
	start, end, latest := e.Min(t.Start), e.Min(t.End), e.Max(t.Start)
	first, steps := stepAt(profile, start), 0
	k := first
	for ; profile[k].from < end && start < end && start <= latest; k++ {
		s := profile[k]
		if s.height == 0 || s.height+demand <= capacity || own.height > 0 && own.from <= s.from && s.from < own.to {
			continue
		}
		for past := profile[k+1].from; start < past && start < end && start <= latest; {
			if start = min(end, past); steps >= mostSteps && duration > 0 {
				start = past
			}
			end = max(end, start+duration)
			if steps++; present && steps <= mostSteps && !e.InferLazily(t.Start.AtLeast(start), hint) {
				return false
			}
		}
	}
	e.Tick(k - first)
	if present {
		return e.InferLazily(t.Start.AtLeast(start), hint)
	}
	return start <= latest || e.InferLazily(t.Present.Not(), hint+2)
}

// Explain goes back from the bound by moments without room, no further apart than the duration,
// to one that the task could not end before. After a few, it takes a whole stretch at a time, as the sweep does,
// or a short task behind a long one would have a reason as long as the ratio of the two.
func (p *timetable) Explain(e *Engine, f Fact, hint int32, into []Fact) []Fact {
	tasks, i := p.tasks[hint&1], hint>>2
	t := &tasks[i]
	var start int
	if hint&2 == 0 {
		start, into = t.Start.leastFor(f), append(into, t.Present)
	} else {
		start = e.MaxThen(t.Start) + 1
		into = append(into, t.Start.AtMost(start-1))
	}
	earliest, end, duration := e.MinThen(t.Start), e.MinThen(t.End), e.MinThen(t.Duration)
	demand, capacity := e.MinThen(t.Demand), e.MaxThen(p.capacity)
	parts := p.partsThen(e, tasks, i, min(earliest, start-1))
	into = append(into, t.Demand.AtLeast(demand), p.capacity.AtMost(capacity))
	for steps := 0; start > earliest; steps++ {
		last := firstOverload(e, parts, start-1, capacity-demand)
		first := last
		if steps >= mostSteps && last >= end {
			first = max(lastRise(parts, last), end-1)
		}
		into = p.running(e, tasks, parts, first, last, capacity-demand+1, i, into)
		if last >= end {
			into = append(into, t.Duration.AtLeast(duration))
		}
		if first < end {
			return append(into, t.End.AtLeast(first+1))
		}
		start = first + 1 - duration
	}
	return append(into, t.Start.AtLeast(start))
}

// lastRise returns since when all the parts that cover a moment have run.
func lastRise(parts []part, moment int) int {
	rise := math.MinInt
	for _, q := range parts {
		if q.height > 0 && q.from <= moment && moment < q.to {
			rise = max(rise, q.from)
		}
	}
	return rise
}

// partsThen returns the compulsory parts that the tasks but one had, and that last beyond a moment.
func (p *timetable) partsThen(e *Engine, tasks []Task, but int32, moment int) []part {
	e.Tick(3 * len(tasks))
	parts := p.then[:0]
	for j := range tasks {
		t := &tasks[j]
		if end := e.Min(t.End); int32(j) == but || end <= moment || end <= e.Max(t.Start) {
			continue
		}
		if from, to := e.MaxThen(t.Start), e.MinThen(t.End); from < to && e.HeldThen(t.Present) {
			parts = append(parts, part{from, to, max(e.MinThen(t.Demand), 0), int32(j)})
		}
	}
	p.then = parts
	return parts
}

// firstOverload returns the first moment from one on at which parts are higher than room. There must be one.
func firstOverload(e *Engine, parts []part, moment, room int) int {
	for moment < math.MaxInt {
		e.Tick(len(parts))
		height, next := 0, math.MaxInt
		for _, q := range parts {
			if q.from > moment {
				next = min(next, q.from)
			} else if moment < q.to {
				height += q.height
			}
		}
		if height > room {
			return moment
		}
		moment = next
	}
	panic("cp: a task was moved for no reason")
}

// running appends facts by which the tasks but one use at least so much at each moment from first to last.
// It leaves out those that it can.
func (p *timetable) running(e *Engine, tasks []Task, parts []part, first, last, least int, but int32, into []Fact) []Fact {
	e.Tick(len(parts))
	runs := func(q part) bool { return q.height > 0 && q.from <= first && last < q.to && q.task != but }
	excess := -least
	for _, q := range parts {
		if runs(q) {
			excess += q.height
		}
	}
	for _, q := range parts {
		if !runs(q) {
			continue
		}
		t := &tasks[q.task]
		certain := e.RootMin(t.End) > last && -e.RootMin(t.Start.Neg()) <= first
		if q.height <= excess && !certain {
			excess -= q.height
			continue
		}
		into = append(into, t.Present, t.Start.AtMost(first), t.End.AtLeast(last+1), t.Demand.AtLeast(q.height))
	}
	return into
}
