package linearize_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/compile/cnf"
	"github.com/decant/decant/internal/compile/linearize"
	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

const places, capacity = 7, 12

// A routing is a model of vehicles, from which some constraints may be missing.
type routing struct {
	*ir.Graph
	random  *rand.Rand
	flawed  bool
	demands []int
	facts   []ir.Ref
	arcs    []ir.Ref
}

func (m *routing) add(facts ...ir.Ref) {
	for _, fact := range facts {
		if fact != ir.True && (!m.flawed || m.random.IntN(12) > 0) {
			m.facts = append(m.facts, fact)
		}
	}
}

func (m *routing) ints(hi int) (xs []ir.Ref) {
	for range places {
		xs = append(xs, m.NewInt("", ir.Range(0, hi)))
	}
	return xs
}

func (m *routing) successors() []ir.Ref {
	next := m.ints(places - 1)
	for i := range places * places {
		m.arcs = append(m.arcs, m.EqConst(next[i/places], i%places))
	}
	return next
}

// matrix has place 0 as the depot, and calls link for each arc between two others.
func (m *routing) matrix(link func(taken, before, after ir.Ref, from, to int) ir.Ref) {
	in, out, loads := make([][]ir.Ref, places), make([][]ir.Ref, places), m.ints(capacity)
	for i := range places * places {
		from, to := i/places, i%places
		if from == to {
			continue
		}
		x := m.NewInt("", ir.Range(0, 1))
		taken := m.EqConst(x, 1)
		in[to], out[from], m.arcs = append(in[to], x), append(out[from], x), append(m.arcs, taken)
		if from == 0 {
			m.add(m.Implies(taken, m.GeConst(loads[to], m.demands[to])))
		} else if to != 0 {
			m.add(link(x, loads[from], loads[to], from, to))
		}
	}
	for v := 1; v < places; v++ {
		m.add(m.EqConst(m.Sum(in[v]...), 1), m.EqConst(m.Sum(out[v]...), 1))
	}
}

const depots = 3

// giantTour has the first places as the depots, one for each vehicle.
func (m *routing) giantTour() (next []ir.Ref) {
	next = m.successors()
	m.facts = append(m.facts, m.Circuit(next))
	clear(m.demands[:depots])
	for v := depots; v < places; v++ {
		m.demands[v] += 2
	}
	return next
}

var styles = map[string]func(m *routing){
	"big M": func(m *routing) {
		m.matrix(func(x, before, after ir.Ref, _, to int) ir.Ref {
			return m.LeConst(m.Linear([]int{1, -1, 2 * capacity}, []ir.Ref{before, after, x}, 0), 2*capacity-m.demands[to])
		})
	},
	"rising": func(m *routing) {
		m.matrix(func(x, before, after ir.Ref, _, to int) ir.Ref {
			return m.Implies(m.GeConst(x, 1), m.Eq(m.Scale(1, before, m.demands[to]), after))
		})
	},
	"falling": func(m *routing) {
		m.matrix(func(x, before, after ir.Ref, from, _ int) ir.Ref {
			return m.Implies(m.GeConst(x, 1), m.Le(m.Scale(1, after, m.demands[from]), before))
		})
	},
	"predecessors": func(m *routing) {
		next, previous, loads := m.successors(), m.ints(places-1), m.ints(capacity)
		m.add(m.Inverse(next, previous))
		loads[0], loads[1] = m.Const(0), m.Const(0)
		for v := 2; v < places; v++ {
			m.add(m.Eq(loads[v], m.Scale(1, m.Element(previous[v], loads), m.demands[v])))
		}
	},
	"guarded elements": func(m *routing) {
		next, loads := m.successors(), m.ints(capacity)
		m.add(m.Circuit(next))
		for v, x := range next {
			m.add(m.Implies(m.GeConst(x, 2), m.Le(m.Scale(1, loads[v], m.demands[v]+1), m.Element(x, loads))))
		}
	},
	"named elements": func(m *routing) {
		next, loads, arrivals := m.successors(), m.ints(capacity), m.ints(capacity)
		m.add(m.Circuit(next))
		for v := 2; v < places; v++ {
			m.add(m.Eq(arrivals[v], m.Element(next[v], loads)), m.Eq(arrivals[v], m.Scale(1, loads[v], m.demands[v])))
		}
	},
	"labels": func(m *routing) {
		next, vehicle := m.giantTour(), m.ints(depots-1)
		for from, x := range next {
			if from < depots {
				vehicle[from] = m.Const(from)
			}
			for to := depots; to < places; to++ {
				m.add(m.Implies(m.EqConst(x, to), m.Eq(vehicle[from], vehicle[to])))
			}
		}
		for k := range depots {
			var serves []ir.Ref
			for _, x := range vehicle {
				serves = append(serves, m.EqConst(x, k))
			}
			m.add(m.LeConst(m.Linear(m.demands, serves, 0), capacity-k))
		}
	},
	"a tour each": func(m *routing) {
		servers := make([][]ir.Ref, places)
		for k := range 3 {
			next, serves := m.successors(), make([]ir.Ref, places)
			m.facts = append(m.facts, m.Subcircuit(next))
			for v, x := range next {
				serves[v] = m.EqConst(x, v).Not()
				servers[v] = append(servers[v], serves[v])
				m.add(m.Implies(serves[v], serves[0]))
			}
			m.add(m.LeConst(m.Linear(m.demands, serves, 0), capacity-k))
		}
		for _, serves := range servers[1:] {
			m.add(m.EqConst(m.Sum(serves...), 1))
		}
	},
}

// sample returns solutions that clauses alone find, each with a few random arcs.
func (m *routing) sample(t *rapid.T) (solutions [][]int) {
	solver := cdcl.NewPortfolio(1, cdcl.Options{})
	encoder := cnf.New(solver, cnf.Options{})
	if err := encoder.Assert(t.Context(), m.Graph, m.facts); err != nil {
		t.Fatal(err)
	}
	arcs, err := encoder.Literals(t.Context(), m.Graph, m.arcs)
	for range 40 {
		var status cdcl.Status
		m.random.Shuffle(len(arcs), func(i, j int) { arcs[i], arcs[j] = arcs[j], arcs[i] })
		if err == nil {
			status, err = solver.Solve(t.Context(), arcs[:2+m.random.IntN(2)])
		}
		if err != nil {
			t.Fatal(err)
		}
		if status == cdcl.Sat {
			solutions = append(solutions, encoder.Values(solver.Value))
		}
	}
	return solutions
}

// fault returns what is wrong with a network where its sums have these values, or "".
func fault(n relax.Network, value func(relax.Sum) int) string {
	next, left, entered := make([]int, n.Vertices), make([]int, n.Vertices), make([]int, n.Vertices)
	for _, a := range n.Arcs {
		switch value(a.Taken) {
		case 0:
		case 1:
			next[a.From], left[a.From], entered[a.To] = a.To, left[a.From]+1, entered[a.To]+1
		default:
			return "an arc is neither 0 nor 1"
		}
	}
	for v := 1; v < n.Vertices; v++ {
		if left[v] != 1 || entered[v] > 1 && n.Loads != nil {
			return "a degree is wrong"
		}
		if next[v] == v {
			continue
		}
		at := v
		for range n.Vertices {
			if at != 0 {
				at = next[at]
			}
		}
		if at != 0 && n.HasDepot {
			return "a cycle avoids the depot"
		}
		for _, load := range n.Loads {
			for at, sum := v, 0; load.Demands[at] >= 0 && load.Demands[v] > 0; at = next[at] {
				if sum += load.Demands[at]; sum > load.Capacity {
					return "a path is overloaded"
				}
			}
		}
	}
	return ""
}

// A sound model gets capacity cuts however it is stated. One with constraints missing gets nothing that rests on them.
func TestNetworksHoldInSolutions(t *testing.T) {
	for name, state := range styles {
		t.Run(name, func(t *testing.T) {
			checked := 0
			proptest.Check(t, 10, func(t *rapid.T) {
				m := &routing{Graph: ir.NewGraph(), random: proptest.Bulk(t), flawed: proptest.IntN(t, 3) > 0, demands: make([]int, places)}
				for v := 1; v < places; v++ {
					m.demands[v] = 3 + m.random.IntN(3)
				}
				state(m)
				cost, solutions := m.Sum(m.arcs...), m.sample(t)
				program, nodes := linearize.Program(m.Graph, m.facts, cost, 1<<20, func() {})
				if !m.flawed && !slices.ContainsFunc(program.Networks, func(n relax.Network) bool { return n.Loads != nil }) {
					t.Fatal("no load was found")
				}
				for _, solution := range solutions {
					checked++
					e := ir.NewEvaluator(m.Graph, solution)
					value := func(s relax.Sum) int {
						for _, term := range s.Terms {
							lo, _ := m.Bounds(nodes[term.Column])
							s.Constant += term.Coef * (e.Value(nodes[term.Column]) - lo)
						}
						return s.Constant
					}
					for s := range program.Sides {
						if value(s) > 0 {
							t.Fatalf("%+v rules out %v", s, solution)
						}
					}
					for _, n := range program.Networks {
						if fault := fault(n, value); fault != "" {
							t.Fatalf("%s in %v: %+v", fault, solution, n)
						}
					}
				}
			})
			if checked == 0 {
				t.Error("no solution was checked")
			}
		})
	}
}
