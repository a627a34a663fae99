package jugs

import (
	"strings"
	"testing"
)

func TestBadPuzzles(t *testing.T) {
	two := []int{3, 5}
	for want, p := range map[string]Puzzle{
		"there are no jugs":                    {Goal: Any(1)},
		"over the limit of 32 jugs":            {Capacities: make([]int, 33), Goal: Any(1)},
		"jug 2 has capacity -5":                {Capacities: []int{3, -5}, Goal: Any(1)},
		"over the limit of 1000000000":         {Capacities: []int{1e9 + 1}, Goal: Any(1)},
		"start lists 1 amounts for 2 jugs":     {Capacities: two, Start: []int{1}, Goal: Any(1)},
		"start: jug 1 cannot hold 4":           {Capacities: two, Start: []int{4, 0}, Goal: Any(1)},
		"forbidden state 1: jug 2 cannot hold": {Capacities: two, Forbid: [][]int{{0, 6}}, Goal: Any(1)},
		"the start [0 0] is forbidden":         {Capacities: two, Forbid: [][]int{{0, 0}}, Goal: Any(1)},
		"there is no goal":                     {Capacities: two},
		"the goal lists 3 amounts":             {Capacities: two, Goal: Each{1, 2, Free}},
		"the goal asks for -2":                 {Capacities: two, Goal: Total(-2)},
	} {
		if _, err := p.System(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
