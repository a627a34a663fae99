package main

import (
	"math"
	"slices"
	"testing"
)

// shortest tries every order of dispatching the steps.
func shortest(next, jobFree []int, machineFree [machines]int) int {
	best := math.MaxInt
	for j, job := range jobs {
		if next[j] < len(job) {
			s, n, free, busy := job[next[j]], slices.Clone(next), slices.Clone(jobFree), machineFree
			n[j]++
			free[j] = max(free[j], busy[s.machine]) + s.minutes
			busy[s.machine] = free[j]
			best = min(best, shortest(n, free, busy))
		}
	}
	if best == math.MaxInt {
		return slices.Max(jobFree)
	}
	return best
}

func TestScheduleIsShortest(t *testing.T) {
	_, makespan, err := schedule(t.Context())
	if want := shortest(make([]int, len(jobs)), make([]int, len(jobs)), [machines]int{}); err != nil || makespan != want {
		t.Errorf("got %d, %v; want %d", makespan, err, want)
	}
}
