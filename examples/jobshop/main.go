// Jobshop schedules jobs, each a chain of steps on shared machines, to finish as early as possible.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

type step struct{ machine, minutes int }

const machines, horizon = 3, 100

var jobs = [][]step{
	{{0, 5}, {1, 9}, {2, 4}},
	{{1, 6}, {0, 8}, {2, 3}},
	{{2, 7}, {1, 4}, {0, 6}},
	{{0, 3}, {2, 9}, {1, 5}},
}

// schedule returns when each step of each job starts, and when all is done.
func schedule(ctx context.Context) (starts [][]int, makespan int, err error) {
	m := model.New()
	var onMachine [machines][]model.Task
	var begins [][]model.Int
	var ends []model.Int
	for j, job := range jobs {
		begins = append(begins, m.Ints(fmt.Sprint("job ", j), len(job), 0, horizon))
		ready := model.Const(0)
		for i, s := range job {
			task := model.Task{Start: begins[j][i], Duration: model.Const(s.minutes)}
			m.Add(task.Start.Ge(ready))
			onMachine[s.machine], ready = append(onMachine[s.machine], task), task.End()
		}
		ends = append(ends, ready)
	}
	for _, tasks := range onMachine {
		m.Add(model.NoOverlap(tasks...))
	}
	m.Minimize(model.Max(ends...))

	result, err := solve.Optimize(ctx, m)
	if err != nil {
		return nil, 0, err
	}
	if result.Status != solve.Optimal {
		return nil, 0, fmt.Errorf("no best schedule: %v %s", result.Status, result.Reason)
	}
	for _, job := range begins {
		starts = append(starts, result.Solution.Ints(job))
	}
	return starts, result.Objective, nil
}

func main() {
	starts, makespan, err := schedule(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for j, job := range starts {
		fmt.Println("job", j, "starts its steps at", job)
	}
	fmt.Println("all done at", makespan)
}
