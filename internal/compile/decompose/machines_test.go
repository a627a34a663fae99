package decompose_test

import (
	"slices"
	"testing"

	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/ir"
)

// Each task of an open shop is on two machines: its row and its column.
func TestMachinesOfAnOpenShop(t *testing.T) {
	const n = 5
	g := ir.NewGraph()
	var starts, facts []ir.Ref
	for i := range n * n {
		starts = append(starts, g.NewInt("", ir.Range(0, 1000)))
		for j := range i {
			first, second := g.Le(g.Scale(1, starts[i], i+1), starts[j]), g.Le(g.Scale(1, starts[j], j+1), starts[i])
			if i == 1 {
				facts = append(facts, second)
			} else if i/n == j/n || i%n == j%n {
				facts = append(facts, g.Or(first, second))
			}
		}
	}
	disjunctions := decompose.Disjunctions(g, facts, func() {})
	machines := decompose.Machines(g, facts, disjunctions, func() {})
	uncovered := slices.ContainsFunc(disjunctions, func(d decompose.Disjunction) bool { return !d.Covered })
	if len(disjunctions) != len(facts)-1 || uncovered || len(machines) != 2*n {
		t.Fatalf("got %v from %v", machines, disjunctions)
	}
	for _, m := range machines {
		if len(m) != n || slices.ContainsFunc(m, func(j decompose.Job) bool { return starts[j.Duration-1] != j.Start }) {
			t.Errorf("got the machine %v", m)
		}
	}
}
