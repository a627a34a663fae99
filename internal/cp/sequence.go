package cp

import "slices"

// A task on a resource of capacity 1 starts no sooner than all that are known to come before it can be done, one after
// the other (Laborie, 2003). As a Boolean for a pair is set once the bounds decide its order, this covers detectable
// precedences (Vilím, 2004).

// Sequence adds reasoning that prunes, but does not enforce, that tasks do not overlap. The fact before[i][j] must imply
// that tasks i and j are both present, and that i ends before j starts.
func (s *Solver) Sequence(tasks []Task, before [][]Fact) {
	s.Post(func(e *Engine) {
		after := make([][]Fact, len(tasks))
		for _, row := range before {
			for j, f := range row {
				after[j] = append(after[j], f)
			}
		}
		for _, p := range []*sequence{{tasks: slices.Clone(tasks), follows: after}, {tasks: mirror(tasks), follows: before}} {
			p.starts = newRanking(len(tasks))
			id := e.Add(p, Costly)
			for i, t := range p.tasks {
				e.WatchIf(id, t.Present, t.Start.Var, t.Duration.Var)
				for _, f := range before[i] {
					e.Watch(id, f.Var)
				}
			}
		}
	})
}

type sequence struct {
	tasks   []Task
	follows [][]Fact // whether one task follows another
	starts  ranking
	backoff

	present []placed // scratch
	because []Fact   // scratch
}

type placed struct {
	start, duration int
	task            int32
}

func (p *sequence) Propagate(e *Engine) bool {
	if p.skips(e) {
		return true
	}
	for i := range p.starts {
		p.starts[i].key = e.Min(p.tasks[p.starts[i].task].Start)
	}
	p.starts.sort()
	present, before := p.present[:0], e.clock
	for _, start := range p.starts {
		if t := &p.tasks[start.task]; e.Holds(t.Present) && e.Min(t.Duration) > 0 {
			present = append(present, placed{start.key, e.Min(t.Duration), start.task})
		}
	}
	p.present = present
	e.Tick(2*len(p.tasks) + len(present)*len(present)/4)
	ok, all := true, nowhere // when all that start earlier can be done
	for k := 0; ok && k < len(present); k++ {
		if all > present[k].start {
			ok = p.push(e, present[:k], present[k])
		}
		all = max(all, present[k].start) + present[k].duration
	}
	p.note(!ok || e.clock != before)
	return ok
}

// push moves a task past those of earlier that it follows.
func (p *sequence) push(e *Engine, earlier []placed, t placed) bool {
	follows, done, first := p.follows[t.task], nowhere, 0
	for i, other := range earlier {
		if e.Holds(follows[other.task]) {
			if other.start >= done {
				done, first = other.start, i
			}
			done += other.duration
		}
	}
	if done <= t.start {
		return true
	}
	p.because = p.because[:0]
	for _, other := range earlier[first:] {
		if o := &p.tasks[other.task]; e.Holds(follows[other.task]) {
			p.because = append(p.because, follows[other.task], o.Start.AtLeast(earlier[first].start), o.Duration.AtLeast(other.duration))
		}
	}
	return e.Infer(p.tasks[t.task].Start.AtLeast(done), p.because...)
}
