package cp

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/testutil/proptest"
)

// network draws a graph whose arcs are the trial's variables, in their order. Its degrees are clauses, or linear
// propagators, which may run after the circuit's.
func (tr *trial) network() Network {
	random := proptest.Bulk(tr.t)
	n := Network{Vertices: proptest.Between(tr.t, 1, 7)}
	if proptest.OneIn(tr.t, 2) {
		n.Vertices, n.Demands, n.Capacity = min(n.Vertices, 6), []int{0}, proptest.Between(tr.t, 0, 16)
		for len(n.Demands) < n.Vertices {
			n.Demands = append(n.Demands, random.IntN(7))
		}
	}
	density, loops := proptest.Between(tr.t, 5, 14-n.Vertices), proptest.Pick(tr.t, 0, 5, 10)
	for i := range int32(n.Vertices * n.Vertices) {
		from, to, chance := i/int32(n.Vertices), i%int32(n.Vertices), density
		if from == to {
			chance = loops
		}
		if random.IntN(10) < chance && (i > 0 || n.Demands == nil) {
			n.Arcs = append(n.Arcs, Arc{from, to, tr.boolean().AtLeast(1)})
		}
	}
	tr.Circuit(n)
	byClauses := proptest.OneIn(tr.t, 2)
	for v := range int32(n.Vertices) {
		for _, entering := range []bool{false, true} {
			var taken []View
			for _, a := range n.Arcs {
				if entering && a.To == v || !entering && a.From == v {
					taken = append(taken, a.Taken.Var.View().Plus(1-a.Taken.Min))
				}
			}
			switch {
			case v == 0 && n.Demands != nil:
			case byClauses:
				tr.exactlyOne(taken)
			default:
				tr.Equal(nil, taken, 1)
			}
		}
	}
	return n
}

func (tr *trial) exactlyOne(booleans []View) {
	var lits []int32
	for _, b := range booleans {
		l := tr.literal(b.AtLeast(1))
		for _, other := range lits {
			tr.sat.Add([]int32{-l, -other})
		}
		lits = append(lits, l)
	}
	tr.sat.Add(lits)
}

// allows reports whether the vertices may have these successors. That of a depot means nothing.
func (n Network) allows(next []int32) bool {
	entered, moved := make([]bool, n.Vertices), 0
	for v, to := range next {
		if n.Demands != nil && (v == 0 || to == 0) {
			continue
		}
		if entered[to] {
			return false
		}
		if entered[to] = true; int(to) != v {
			moved++
		}
	}
	for v, to := range next {
		length := 1
		switch {
		case int(to) == v:
		case n.Demands == nil:
			for ; int(to) != v; to = next[to] {
				length++
			}
			return length == moved
		case v > 0:
			load := n.Demands[v]
			for ; to != 0 && int(to) != v; to = next[to] {
				length, load = length+1, load+n.Demands[to]
			}
			if to != 0 || length > 1 && load > n.Capacity {
				return false
			}
		}
	}
	return true
}

// points tries each arc out of each vertex. A depot leads to the vertices that no other does.
func (n Network) points() (all []point) {
	next := make([]int32, n.Vertices)
	var extend func(v int32)
	extend = func(v int32) {
		if int(v) < n.Vertices {
			for _, a := range n.Arcs {
				if a.From == v && (a.To == 0 || !slices.Contains(next[:v], a.To)) {
					next[v] = a.To
					extend(v + 1)
				}
			}
			return
		}
		p, entered := make(point, 1+len(n.Arcs)), make([]bool, n.Vertices)
		for _, a := range n.Arcs {
			taken := next[a.From] == a.To || n.Demands != nil && a.From == 0 && !slices.Contains(next, a.To)
			if entered[a.To] = entered[a.To] || taken; taken == (a.Taken.Var&1 == 0) {
				p[a.Taken.Var/2] = 1
			}
		}
		if !slices.Contains(entered[1:], false) && n.allows(next) {
			all = append(all, p)
		}
	}
	extend(int32(min(len(n.Demands), 1)))
	return all
}

func TestCircuit(t *testing.T) {
	solutions, explanations := 0, 0
	proptest.Check(t, 150, func(t *rapid.T) {
		tr := newTrial(t)
		n := tr.network()
		want, e := n.points(), tr.engines[0]
		e.SetBrancher(scatterer{proptest.Bulk(t)})
		e.audit = func(because []Fact, f Fact) {
			explanations++
			for _, p := range want {
				if p.all(because) && !p.holds(f) {
					t.Fatalf("%v does not imply %v: see %v in %+v", because, f, p, n)
				}
			}
		}
		// The solutions are ruled out under an assumption, so that the root level keeps them all.
		assumed := tr.fresh()
		var got []point
		for len(got) <= len(want) {
			status, err := tr.sat.Solve(t.Context(), []int32{assumed})
			if err != nil {
				t.Fatal(err)
			}
			if status == cdcl.Unsat {
				break
			}
			p, other := make(point, 1+len(n.Arcs)), []int32{-assumed}
			for l, x := range tr.booleans {
				p[x/2] = tr.Value(x)
				other = append(other, l*int32(1-2*p[x/2]))
			}
			slices.Sort(other)
			tr.sat.Add(other)
			got = append(got, p)
		}
		slices.SortFunc(got, slices.Compare)
		slices.SortFunc(want, slices.Compare)
		if solutions += len(got); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("in %+v\n got %v\nwant %v", n, got, want)
		}
	})
	if !testing.Short() && (solutions < 500 || explanations < 5000) {
		t.Errorf("only %d solutions and %d explanations were checked", solutions, explanations)
	}
}
