package decompose_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

type assignment [6]int

// bruteForce calls visit with each assignment to the sample's variables, and the values of its operands.
func (s *sample) bruteForce(visit func(a assignment, operands []int)) {
	var a assignment
	operands := make([]int, len(s.operands))
	var assign func(i int)
	assign = func(i int) {
		if i == len(s.domains) {
			for j, o := range s.operands {
				operands[j] = o.scale*a[o.variable] + o.offset
			}
			visit(a, operands)
			return
		}
		for a[i] = range s.domains[i].Values() {
			assign(i + 1)
		}
	}
	assign(0)
}

// solutions returns the assignments to the sample's variables that a solver can extend to satisfy formula.
func (s *sample) solutions(t proptest.T, formula ir.Ref, options ...solve.Option) map[assignment]bool {
	t.Helper()
	on := make([]model.Int, len(s.domains))
	for i := range on {
		on[i] = model.Int(ir.Seal(ir.IntExpr{Graph: s.g, Ref: s.g.Var(i)}))
	}
	found := make(map[assignment]bool)
	m := unwrap.WrapModel(&ir.Model{Graph: s.g, Constraints: []ir.Ref{formula}})
	for solution, err := range solve.All(t.Context(), m, on, options...) {
		if err != nil {
			t.Fatal(err)
		}
		var a assignment
		copy(a[:], solution.Ints(on))
		found[a] = true
	}
	return found
}

func TestSolutionSets(t *testing.T) {
	for _, test := range []struct {
		name     string
		generate generator
		implying func(*ir.Graph, ir.Ref, func()) ir.Ref
	}{
		{"AllDifferent", allDifferent, decompose.Implying},
		{"Table", table, decompose.Implying},
		{"Regular", regular, decompose.Implying},
		{"NoOverlap", noOverlap, decompose.Implying},
		{"Cumulative", cumulative, decompose.Implying},
		{"Circuit", circuit, decompose.Implying},
		{"CircuitByRanks", circuit, decompose.ByRanks},
		{"Inverse", inverse, decompose.Implying},
		{"Lex", lex, decompose.Implying},
		{"Cardinality", cardinality, decompose.Implying},
		{"AllDifferentExcept", allDifferentExcept, decompose.Implying},
		{"OptionalTasks", optionalTasks, decompose.Implying},
		{"Subcircuit", subcircuit, decompose.Implying},
		{"SubcircuitByRanks", subcircuit, decompose.ByRanks},
		{"Routes", routes, decompose.Implying},
		{"RoutesByRanks", routes, decompose.ByRanks},
		{"BinPacking", binPacking, decompose.Implying},
		{"NoOverlap2D", noOverlap2D, decompose.Implying},
	} {
		t.Run(test.name, func(t *testing.T) {
			telling := 0
			proptest.Check(t, 100, func(t *rapid.T) {
				s := &sample{t: t, g: ir.NewGraph()}
				global, holds := test.generate(s)
				t.Log(modeltest.Format(s.g, global))
				exact, implying := global, global // a constant, if the operands are
				if s.g.Op(global).IsGlobal() {
					exact = decompose.Exact(s.g, global, nil)
					if s.g.NumVars() != len(s.domains) {
						t.Fatal("Exact added a variable")
					}
					implying = test.implying(s.g, global, nil)
				}
				yes, no, e := make(map[assignment]bool), make(map[assignment]bool), ir.NewEvaluator(s.g, nil)
				s.bruteForce(func(a assignment, operands []int) {
					want := holds(operands)
					e.Reset(a[:len(s.domains)])
					if e.Holds(global) != want || e.Holds(exact) != want {
						t.Fatalf("operands %v: the evaluator says %t and Exact %t, want %t", operands, e.Holds(global), e.Holds(exact), want)
					}
					map[bool]map[assignment]bool{true: yes, false: no}[want][a] = true
				})
				if len(yes) > 0 && len(no) > 0 {
					telling++
				}
				compare := func(what string, got, want map[assignment]bool) {
					if !maps.Equal(got, want) {
						t.Fatalf("%s has %d solutions, which are not the %d expected", what, len(got), len(want))
					}
				}
				compare("Implying", s.solutions(t, implying, solve.WithoutPresolve()), yes)
				if proptest.OneIn(t, 4) && len(no) < 600 {
					flag := s.g.NewBool("")
					compare("the global", s.solutions(t, global), yes)
					compare("its negation", s.solutions(t, global.Not()), no)
					compare("its reified form", s.solutions(t, s.g.And(s.g.Iff(flag, global), flag), solve.WithoutPresolve()), yes)
				}
			})
			if telling < testsize.Rounds(20) {
				t.Errorf("only %d samples have both solutions and non-solutions", telling)
			}
		})
	}
}

func TestWideDomainsStaySmall(t *testing.T) {
	g := ir.NewGraph()
	xs := make([]ir.Ref, 6)
	for i := range xs {
		xs[i] = g.NewInt(fmt.Sprint("x", i), ir.Range(-1e9, 1e9))
	}
	loop := ir.Automaton{Accept: []int{0}, Transitions: []ir.Transition{{Symbol: -1e9}, {Symbol: 1e9}}}
	for _, global := range []ir.Ref{
		g.AllDifferent(xs), g.Table(xs[:3], [][]int{{1, 2, 1e9}, {1, -1e9, 4}}), g.Regular(xs, loop),
		g.NoOverlap(xs[:3], xs[3:]), g.Cumulative(xs[:3], xs[3:], xs[1:4], xs[0]), g.Circuit(xs),
		g.Inverse(xs[:3], xs[3:]), g.Lex(xs[:3], xs[3:], true), g.Cardinality(xs[:4], []int{0, 1e9}, xs[4:]),
		g.Subcircuit(xs), g.AllDifferentExcept(xs, ir.Range(0, 1e8)), g.NoOverlap2D(xs[:3], xs[3:], xs[1:4], xs[2:5]),
		g.BinPacking(ir.Packing{Bins: xs[:3], Sizes: []int{1, 1e9, 7}, Limits: xs[3:]}),
	} {
		before := g.Len()
		decompose.Exact(g, global, nil)
		decompose.Implying(g, global, nil)
		if added := g.Len() - before; added > 500 || g.Err() != nil {
			t.Errorf("operator %d took %d nodes, with the error %v", g.Op(global), added, g.Err())
		}
	}
}

func TestPollsThroughout(t *testing.T) {
	const n = 40
	g := ir.NewGraph()
	xs, values, rows := make([]ir.Ref, 2*n), make([]int, n), make([][]int, n)
	for i := range xs {
		xs[i] = g.NewInt("", ir.Range(0, n-1))
	}
	for i := range n {
		values[i], rows[i] = i, slices.Repeat([]int{i}, n)
	}
	a, b, network := xs[:n], xs[n:], ir.Network{Demands: values, Capacity: 2 * n}
	for i := range n * n {
		network.Arcs = append(network.Arcs, ir.Arc{From: i / n, To: i % n, Taken: g.NewBool("")})
	}
	for _, global := range []ir.Ref{
		g.AllDifferent(a), g.Table(a, rows), g.NoOverlap(a, b), g.Cumulative(a, b, b, a[0]),
		g.Circuit(a), g.Inverse(a, b), g.Cardinality(a, values, b), g.Subcircuit(a), g.NoOverlap2D(a, b, b, a),
		g.AllDifferentExcept(b, ir.Range(0, 0)), g.BinPacking(ir.Packing{Bins: a, Sizes: values, Limits: b}), g.Routes(network),
	} {
		last := g.Len()
		poll := func() {
			if g.Len()-last > 10*n {
				t.Fatalf("operator %d built %d nodes without a poll", g.Op(global), g.Len()-last)
			}
			last = g.Len()
		}
		decompose.Exact(g, global, poll)
		decompose.Implying(g, global, poll)
		poll()
	}
}
