package statictest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/decant/decant/model"
)

const (
	machines     = 6
	jobLength    = 6
	alternatives = 3
)

// A shop is a flexible job shop, whose makespan is to be least. Each run of jobLength operations is a job.
type shop struct {
	durations [][]int // by operation, then machine; 0 where the machine cannot do it
}

func drawShopInMinutes(operations int, random *rand.Rand) shop {
	s := shop{make([][]int, operations)}
	for o := range s.durations {
		s.durations[o] = make([]int, machines)
		for _, machine := range random.Perm(machines)[:alternatives] {
			s.durations[o][machine] = 10 + random.IntN(70)
		}
	}
	return s
}

// drawShopInSeconds times the same shop to the second, so that no common factor takes it back to minutes.
func drawShopInSeconds(operations int, random *rand.Rand) shop {
	s := drawShopInMinutes(operations, random)
	for _, row := range s.durations {
		for machine, minutes := range row {
			if minutes > 0 {
				row[machine] = 60*minutes - 30 + random.IntN(60)
			}
		}
	}
	return s
}

func (s shop) horizon() (total int) {
	for _, row := range s.durations {
		total += slices.Max(row)
	}
	return total
}

// state has optional make, for each machine that can do an operation, a task that runs only if that one is chosen.
func (s shop) state(optional func(m *model.Model, start model.Int, duration int, chosen model.Bool) model.Task) *model.Model {
	m := model.New()
	starts, ends := m.Ints("start", len(s.durations), 0, s.horizon()), make([]model.Int, len(s.durations))
	var tasks [machines][]model.Task
	for o, row := range s.durations {
		var choices []model.Bool
		ends[o] = starts[o]
		for machine, duration := range row {
			if duration > 0 {
				chosen := m.Bool(fmt.Sprintf("operation %d on %d", o, machine))
				task := optional(m, starts[o], duration, chosen)
				choices, tasks[machine], ends[o] = append(choices, chosen), append(tasks[machine], task), ends[o].Add(task.Duration)
			}
		}
		m.Add(model.Count(choices...).Eq(model.Const(1)))
		if o%jobLength > 0 {
			m.Add(ends[o-1].Le(starts[o]))
		}
	}
	for _, onMachine := range tasks {
		m.Add(model.NoOverlap(onMachine...))
	}
	m.Minimize(model.Max(ends...))
	return m
}

func (s shop) byOptionalTasks() *model.Model {
	return s.state(func(_ *model.Model, start model.Int, duration int, chosen model.Bool) model.Task {
		return model.Task{Start: start, Duration: model.Const(duration)}.OnlyIf(chosen)
	})
}

func (s shop) byZeroDurations() *model.Model {
	return s.state(func(m *model.Model, start model.Int, duration int, chosen model.Bool) model.Task {
		lasts := m.IntOf("", 0, duration)
		m.Add(chosen.Iff(lasts.Gt(model.Const(0))))
		return model.Task{Start: start, Duration: lasts}
	})
}

// miniZinc has demands of 0 or 1, of which CP-SAT makes optional intervals.
func (s shop) miniZinc() string {
	return fmt.Sprintf(`include "cumulative.mzn";
array[int, int] of int: duration = %s;
set of int: Operation = index_set_1of2(duration);
set of int: Machine = index_set_2of2(duration);
array[Operation] of var 0..%d: start;
array[Operation, Machine] of var 0..1: on;
array[Operation] of var int: finish = [start[o] + sum(m in Machine)(duration[o, m] * on[o, m]) | o in Operation];
constraint forall(o in Operation, m in Machine where duration[o, m] = 0)(on[o, m] = 0);
constraint forall(o in Operation)(sum(m in Machine)(on[o, m]) = 1);
constraint forall(o in Operation where (o - 1) mod %d > 0)(finish[o - 1] <= start[o]);
constraint forall(m in Machine)(
  let { array[int] of int: able = [o | o in Operation where duration[o, m] > 0] } in
  length(able) = 0 \/ cumulative([start[o] | o in able], [duration[o, m] | o in able], [on[o, m] | o in able], 1));
solve minimize max(finish);
`, matrix(s.durations), s.horizon(), jobLength)
}
