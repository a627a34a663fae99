//go:build linux

package main

import (
	"strings"
	"testing"
)

func TestLastSolution(t *testing.T) {
	for _, c := range []struct {
		out, solution string
		complete      bool
	}{
		{"x = 1;\n----------\nx = 2;\n----------\n==========\n", "x = 2;\n----------\n", true},
		{"x = 1;\n----------\nx = 2;\n-----", "x = 1;\n----------\n", false},
		{"=====UNSATISFIABLE=====\n", "", true},
		{"=====UNKNOWN=====\n", "", false},
	} {
		if solution, complete, err := lastSolution(strings.NewReader(c.out)); err != nil || solution != c.solution || complete != c.complete {
			t.Errorf("%q: got %q, %v, %v", c.out, solution, complete, err)
		}
	}
}

func TestContradictions(t *testing.T) {
	found := func(objective int) claim { return claim{found: true, objective: objective} }
	optimal := func(objective int) claim { return claim{found: true, finished: true, objective: objective} }
	unsatisfiable := claim{finished: true}
	for _, c := range []struct {
		goal   goal
		a, b   claim
		differ bool
	}{
		{"minimize", optimal(5), found(4), true},
		{"minimize", optimal(5), found(6), false},
		{"maximize", optimal(5), found(6), true},
		{"maximize", optimal(5), optimal(5), false},
		{"minimize", optimal(5), optimal(6), true},
		{"minimize", found(5), found(4), false},
		{"minimize", claim{found: true, objective: 9, bound: new(5)}, found(4), true},
		{"minimize", claim{found: true, objective: 9, bound: new(5)}, found(5), false},
		{"satisfy", optimal(0), unsatisfiable, true},
		{"satisfy", claim{}, unsatisfiable, false},
	} {
		if err := c.goal.contradictions([]string{"a", "b"}, []claim{c.a, c.b}); (err != nil) != c.differ {
			t.Errorf("%s, %+v and %+v: got %v", c.goal, c.a, c.b, err)
		}
	}
}
