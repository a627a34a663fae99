package flatzinc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/unwrap"
)

func TestSearchAnnotationsBecomeBranchings(t *testing.T) {
	const source = `var 0..9: x; var 0..9: y; var bool: p; var 0..9: unused; var 4..4: fixed; array [1..2] of var int: a = [y, x];
		constraint int_lin_le([1, 1, 1], [x, y, fixed], 9); constraint int_le_reif(x, y, p);
		solve :: seq_search([
			int_search(a, first_fail, indomain_split, complete), warm_start([x], [3]),
			seq_search([bool_search([true, p], dom_w_deg, outdomain_min)]),
			int_search([unused, fixed, 2], smallest, indomain_max, complete)
		]) :: restart_luby(10) :: int_search([x], largest_smallest, 7, complete) satisfy;`
	for _, free := range []bool{false, true} {
		p, err := parse(t.Context(), source)
		if err != nil {
			t.Fatal(err)
		}
		p.freeSearch = free
		c, err := compile(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		m, _ := unwrap.Model(c.model)
		x, y, b := unwrap.Int(c.states[0].value).Ref, unwrap.Int(c.states[1].value).Ref, unwrap.Int(c.states[2].value).Ref
		want := ir.Search{Leads: !free, Phases: []ir.Branching{
			{Vars: []ir.Ref{y, x}, Pick: ir.FirstFail, Try: ir.TryLowerHalf},
			{Vars: []ir.Ref{b}, Pick: ir.DomWDeg, Try: ir.AvoidMin},
			{Vars: []ir.Ref{x}},
		}}
		if hint, _ := m.Graph.Hint(m.Graph.K(x)); !reflect.DeepEqual(m.Search, want) || hint != 3 {
			t.Errorf("free search is %v: got %v and the hint %d, want %v and 3", free, m.Search, hint, want)
		}
	}
}

func TestSeveralSolutionsComeInTheAnnotatedOrder(t *testing.T) {
	const source = `var 0..5: x :: output_var; var 0..99: y :: output_var; constraint int_ne(x, y);
		solve :: seq_search([int_search([y], input_order, indomain_max, complete), int_search([x], input_order, indomain_min, complete)]) satisfy;`
	printed := strings.Split(mustRun(t, source, Options{All: true}), solutionMarker)
	for i, got := range printed[:20] {
		if want := fmt.Sprintf("x = %d;\ny = %d;\n", i%6, 99-i/6); got != want {
			t.Fatalf("solution %d is %q, want %q", i, got, want)
		}
	}
	const solutions = 6 * 99
	slices.Sort(printed)
	if len(printed) != solutions+1 || len(slices.Compact(printed)) != solutions+1 || printed[0] != completeMarker {
		t.Errorf("got %q, want %d different solutions and the end", printed, solutions)
	}
}
