package cp

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// tasks draws a few that get in each other's way. At most two of their parts, beside the starts, are variables.
func (tr *trial) tasks(leastDuration int, demand func() int) []Task {
	t, spare := tr.t, 2
	varies := func(oneIn int) bool {
		if spare == 0 || !proptest.OneIn(t, oneIn) {
			return false
		}
		spare--
		return true
	}
	tasks := proptest.List(t, 3, 4, func() Task {
		from := proptest.Between(t, -1, 3)
		task := Task{Start: tr.variable(from, from+proptest.Between(t, 1, 6)), Duration: Const(proptest.Between(t, 1, 3)), Demand: Const(demand())}
		if proptest.OneIn(t, 8) {
			task.Start = task.Start.Times(2).Plus(-3)
		}
		task.End = task.Start.Plus(task.Duration.Offset)
		if varies(5) {
			task.End = tr.variable(from+1, from+6)
			task.Duration = tr.variable(leastDuration, 3)
			tr.Equal(nil, []View{task.Start, task.Duration, task.End.Neg()}, 0)
			spare = 0
		}
		if varies(3) {
			task.Present = tr.boolean().AtLeast(1)
		}
		if task.Demand.Offset > 1 && varies(5) {
			task.Demand = tr.variable(0, 3)
		}
		return task
	})
	if proptest.OneIn(t, 3) {
		at, duration := Const(proptest.Between(t, 0, 3)), proptest.Between(t, 1, 6)
		tasks = append(tasks, Task{Start: at, End: at.Plus(duration), Duration: Const(duration), Demand: Const(demand())})
	}
	return tasks
}

func (p point) fits(tasks []Task, capacity View) bool {
	for _, t := range tasks {
		moment, load := p.value(t.Start), 0
		for _, other := range tasks {
			if p.holds(other.Present) && p.value(other.Start) <= moment && moment < p.value(other.End) {
				load += p.value(other.Demand)
			}
		}
		if load > p.value(capacity) || moment+p.value(t.Duration) != p.value(t.End) {
			return false
		}
	}
	return true
}

func TestCumulative(t *testing.T) {
	proptest.Check(t, 120, func(t *rapid.T) {
		tr := newTrial(t)
		capacity := Const(proptest.Pick(t, 1, 1, 2, 3))
		tasks := tr.tasks(0, func() int { return proptest.Between(t, (capacity.Offset+1)/2, capacity.Offset) })
		if proptest.OneIn(t, 5) {
			capacity = tr.variable(0, capacity.Offset)
		}
		tr.Cumulative(tasks, capacity)
		if e := tr.engines[0]; proptest.OneIn(t, 3) {
			e.propagators[len(e.propagators)-1].(*timetable).frontier = proptest.IntN(t, 2)
		}
		if proptest.OneIn(t, 2) {
			tr.LimitEnergy(tasks, capacity)
		}
		tr.Dispatch(tasks)
		tr.expect(func(p point) bool { return p.fits(tasks, capacity) })
	})
}

func unitTask(start View, duration int) Task {
	return Task{Start: start, End: start.Plus(duration), Duration: Const(duration), Demand: Const(1)}
}

func TestShortTaskBehindLongOnes(t *testing.T) {
	proptest.Check(t, 10, func(t *rapid.T) {
		tr := newTrial(t)
		short := unitTask(tr.variable(0, 7).Times(4), proptest.Between(t, 1, 2))
		if proptest.OneIn(t, 3) {
			short.Present = tr.boolean().AtLeast(1)
		}
		tasks := []Task{short, unitTask(tr.variable(-2, 2), 11), unitTask(tr.variable(10, 14), 11)}
		tr.Cumulative(tasks, Const(1))
		tr.expect(func(p point) bool { return p.fits(tasks, Const(1)) })
	})
}

func TestReasonDoesNotGrowWithTheTimeUnit(t *testing.T) {
	const long = 1 << 16
	sat := cdcl.NewPortfolio(1, cdcl.Options{})
	s := New(sat)
	start := s.NewInt(ir.Range(0, 2*long), Decision)
	s.Cumulative([]Task{unitTask(start.View(), 1), unitTask(Const(0), long)}, Const(1))
	longest := 0
	s.engines[0].Audit(func(because []Fact, _ Fact) { longest = max(longest, len(because)) })
	if status, err := sat.Solve(t.Context(), nil); status != cdcl.Sat || s.Value(start) != long {
		t.Fatalf("got %v, %v", status, err)
	}
	if longest == 0 || longest > 50 {
		t.Errorf("the longest reason has %d facts", longest)
	}
}

// Energy goes ahead of the timetable here, so that it has the most to find.
func TestEnergy(t *testing.T) {
	proptest.Check(t, 120, func(t *rapid.T) {
		tr := newTrial(t)
		capacity := Const(proptest.Pick(t, 1, 1, 3))
		tasks := tr.tasks(0, func() int { return proptest.Between(t, (capacity.Offset+1)/2, capacity.Offset) })
		tr.LimitEnergy(tasks, capacity)
		tr.Cumulative(tasks, capacity)
		e := tr.engines[0]
		for id, p := range e.propagators {
			if _, ok := p.(*energy); ok {
				e.priority[id] = Cheap
			}
		}
		tr.expect(func(p point) bool { return p.fits(tasks, capacity) })
	})
}

func TestOrderedPairs(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		tr := newTrial(t)
		tasks := tr.tasks(1, func() int { return 1 })
		tasks = tasks[:min(len(tasks), 4)]
		fitting := tr.solutions(func(p point) bool { return p.fits(tasks, Const(1)) })

		// Each Boolean is a variable of the trial, but one that follows from the others.
		before, lits := make([][]Fact, len(tasks)), map[[2]int]int32{}
		var precedences []Precedence
		for i, a := range tasks {
			before[i] = slices.Repeat([]Fact{Fact{}.Not()}, len(tasks))
			for j, b := range tasks {
				if i == j {
					continue
				}
				l := tr.fresh()
				tr.domains = append(tr.domains, ir.Range(0, 1))
				before[i][j], lits[[2]int{i, j}] = tr.Literal(l), l
				precedences = append(precedences, Precedence{before[i][j], &a, &b})
				tr.sat.Add([]int32{-l, tr.literal(a.Present)})
				tr.sat.Add([]int32{-l, tr.literal(b.Present)})
				if j < i {
					tr.sat.Add([]int32{l, lits[[2]int{j, i}], -tr.literal(a.Present), -tr.literal(b.Present)})
				}
				for k, p := range fitting {
					fitting[k] = append(p, int(ir.Bool(p.holds(a.Present) && p.holds(b.Present) && p.value(a.End) <= p.value(b.Start))))
				}
			}
		}
		tr.Precede(precedences)
		tr.Sequence(tasks, before)
		tr.expectPoints(fitting)
	})
}
