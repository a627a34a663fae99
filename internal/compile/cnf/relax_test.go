package cnf

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
)

var lazyEncodings = []encoding{{"lazy by default", func(*limits) {}, true}, encodings[6], encodings[7]}

// relaxed asserts constraints, and attaches their relaxation whether or not it is promising.
func relaxed(t *rapid.T, g *ir.Graph, cost ir.Ref, constraints ...ir.Ref) *harness {
	h := newHarness(t, g, proptest.Pick(t, lazyEncodings...))
	h.assert(constraints...)
	e, x := h.encoder, &h.encoder.relaxation
	if err := e.Minimise(t.Context(), g, cost, -ir.Limit); err != nil {
		t.Fatal(err)
	}
	err := e.run(t.Context(), nil, func() {
		if e.makeRelaxation(); x.root == nil {
			t.Skip("it overflows")
		}
		if err := x.root.Tighten(t.Context(), time.Second); err != nil {
			t.Fatal(err)
		}
		e.attachRelaxation()
	})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestRelaxationLosesNoSolution(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		gen := modeltest.New(t, modeltest.Options{Wide: proptest.OneIn(t, 4)})
		g, cost := gen.Graph, gen.Int(2)
		constraints := []ir.Ref{gen.Bool(3), gen.Compare(gen.Int(2), 1)}
		if proptest.OneIn(t, 2) {
			constraints[0] = gen.Apply(proptest.Pick(t, ir.OpAllDifferent, ir.OpTable, ir.OpCircuit, ir.OpInverse, ir.OpCardinality,
				ir.OpSubcircuit, ir.OpRoutes, ir.OpBinPacking, ir.OpAllDifferentExcept), 0)
		}
		all := modeltest.Solutions(g, constraints...)
		if all == nil {
			t.Skip("no solution")
		}
		within := g.LeConst(cost, ir.NewEvaluator(g, proptest.Pick(t, all...)).Value(cost))
		if probe := newHarness(t, g, lazyEncodings[0]); g.Err() != nil || probe.encoder.Assert(t.Context(), g, append(constraints, within)) != nil {
			t.Skip("it overflows")
		}
		h := relaxed(t, g, cost, constraints...)
		bound, _ := h.encoder.Bound()
		if slices.ContainsFunc(all, func(values []int) bool { return ir.NewEvaluator(g, values).Value(cost) < bound }) {
			t.Fatalf("a solution is below the bound %d:\n%s", bound, modeltest.Format(g, append(constraints, cost)...))
		}
		h.expect("within a limit", constraints, within)
		h.expect("without it", constraints)
		h.assert(within)
		h.expect("with it asserted", append(constraints, within))
	})
}

// expectOptimum tightens the cost as the optimiser does. It returns the bound that the relaxation had at first.
func expectOptimum(t *rapid.T, g *ir.Graph, cost ir.Ref, want int, constraints ...ir.Ref) (bound int) {
	h, got := relaxed(t, g, cost, constraints...), ir.Limit
	bound, _ = h.encoder.Bound()
	for values := h.solve(); values != nil; values = h.solve() {
		e := ir.NewEvaluator(g, values)
		if got = e.Value(cost); !e.AllHold(constraints) {
			t.Fatalf("%v is no solution", values)
		}
		h.assert(g.LeConst(cost, got-1))
	}
	if got != want || bound > want {
		t.Fatalf("got %d with bound %d, want %d", got, bound, want)
	}
	return bound
}

func draw(random *rand.Rand, n, lo, hi int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = lo + random.IntN(hi-lo+1)
	}
	return values
}

func constants(g *ir.Graph, values []int) (refs []ir.Ref) {
	for _, value := range values {
		refs = append(refs, g.Const(value))
	}
	return refs
}

// permutations yields each in the same slice.
func permutations(p []int, from int, yield func([]int)) {
	if from == len(p) {
		yield(p)
	}
	for i := from; i < len(p); i++ {
		p[from], p[i] = p[i], p[from]
		permutations(p, from+1, yield)
		p[from], p[i] = p[i], p[from]
	}
}

// Two vehicles start at places 0 and 1, and the loads are stated in each of the ways that give capacity cuts.
func TestRelaxedTours(t *testing.T) {
	const n, depots = 7, 2
	proptest.Check(t, 40, func(t *rapid.T) {
		g, random, style := ir.NewGraph(), proptest.Bulk(t), proptest.IntN(t, 4)
		optional, capacity := proptest.OneIn(t, 3), proptest.Between(t, 9, 25)
		demands := append([]int{0, 0}, draw(random, n-depots, 0, 9)...)
		var next, loads, legs []ir.Ref
		var distances [][]int
		for v := range n {
			next, loads = append(next, g.NewInt("", ir.Range(0, n-1))), append(loads, g.NewInt("", ir.Range(0, capacity)))
			distances = append(distances, draw(random, n, 1, 40))
			legs = append(legs, g.Element(next[v], constants(g, distances[v])))
		}
		constraints, mandatory := []ir.Ref{g.Circuit(next)}, n
		if optional {
			constraints[0], mandatory = g.Subcircuit(next), proptest.Between(t, depots, n-1)
		}
		for u := range n {
			if u < mandatory {
				constraints = append(constraints, g.EqConst(next[u], u).Not())
			}
			constraints = append(constraints, g.GeConst(loads[u], demands[u]))
			for v := depots; v < n; v++ {
				before, after := loads[u], loads[v]
				if style == 2 { // what is left to deliver
					before, after = after, before
				}
				added := g.Scale(1, before, demands[v])
				switch taken := g.EqConst(next[u], v); {
				case u == v:
				case style == 0:
					constraints = append(constraints, g.Implies(taken, g.Eq(added, after)))
				case style == 1:
					constraints = append(constraints, g.Implies(taken, g.Le(added, after)))
				case style == 2:
					constraints = append(constraints, g.Implies(taken, g.Le(g.Scale(1, before, demands[u]), after)))
				}
			}
			if style == 3 && !optional {
				arrivals := slices.Concat(constants(g, []int{99, 99}), loads[depots:])
				constraints = append(constraints, g.Le(g.Sum(loads[u], g.Element(next[u], constants(g, demands))), g.Element(next[u], arrivals)))
			}
		}
		want := ir.Limit
		permutations([]int{0, 1, 2, 3, 4, 5, 6}, 0, func(p []int) {
			cost, unseen, load := 0, 0, 0
			for v, to := range p {
				if cost += distances[v][to]; to != v || v < mandatory {
					unseen++
				}
			}
			for v, first := 0, true; first || v != 0; v, first = p[v], false {
				if load += demands[v]; v < depots {
					load = 0
				}
				if unseen--; load > capacity && (style < 3 || !optional) {
					return
				}
			}
			if unseen == 0 {
				want = min(want, cost)
			}
		})
		expectOptimum(t, g, g.Sum(legs...), want, constraints...)
	})
}

func TestRelaxedRoutes(t *testing.T) {
	const n = 7
	proptest.Check(t, 30, func(t *rapid.T) {
		g, random := ir.NewGraph(), proptest.Bulk(t)
		network := ir.Network{Demands: append([]int{0}, draw(random, n-1, 0, 9)...), Capacity: proptest.Between(t, 9, 20)}
		skippable, distances := proptest.IntN(t, 3), draw(random, n*n, 1, 40)
		var legs []ir.Ref
		for i, distance := range distances {
			if from, to := i/n, i%n; from != to || 0 < from && from <= skippable {
				network.Arcs = append(network.Arcs, ir.Arc{From: from, To: to, Taken: g.NewBool("")})
				legs = append(legs, g.Scale(distance, network.Arcs[len(legs)].Taken, 0))
			}
		}
		// The cheapest way to go on from a place, with some served and a load.
		known := map[[3]int]int{}
		var rest func(at, served, load int) int
		rest = func(at, served, load int) int {
			best, ok := known[[...]int{at, served, load}]
			if ok || at == 0 && served == 1<<n-2 {
				return best
			}
			if best = 1 << 20; at != 0 {
				best = distances[at*n] + rest(0, served, 0)
			}
			for v := 1; v < n; v++ {
				if served>>v&1 == 0 && load+network.Demands[v] <= network.Capacity {
					best = min(best, distances[at*n+v]+rest(v, served|1<<v, load+network.Demands[v]))
				}
				if served>>v&1 == 0 && v <= skippable {
					best = min(best, distances[v*n+v]+rest(at, served|1<<v, load))
				}
			}
			known[[...]int{at, served, load}] = best
			return best
		}
		expectOptimum(t, g, g.Sum(legs...), rest(0, 0, 0), g.Routes(network))
	})
}

// Bins are counted in several ways. The patterns' bound is nearly always the optimum, which the total size often is not.
func TestRelaxedPackings(t *testing.T) {
	const items = 7
	beyondTotal := 0
	proptest.Check(t, 40, func(t *rapid.T) {
		g, unit, style := ir.NewGraph(), proptest.Pick(t, 1, 1, 100_003), proptest.IntN(t, 3)
		sizes, capacity := draw(proptest.Bulk(t), items, 5*unit, 15*unit), 20*unit
		want, total := items, 0
		permutations(slices.Clone(sizes), 1, func(order []int) {
			bins, room := 0, 0
			for _, size := range order {
				if size > room {
					bins, room = bins+1, capacity
				}
				room -= size
			}
			want = min(want, bins)
		})
		var bins, limits, used, constraints []ir.Ref
		for _, size := range sizes {
			bins, total = append(bins, g.NewInt("", ir.Range(0, min(want, items-2)))), total+size
		}
		if want == items {
			t.Skip("too few bins")
		}
		for bin := range min(want+1, items-1) {
			switch style {
			case 0:
				used = append(used, g.NewBool(""))
				limits = append(limits, g.Scale(capacity, used[bin], 0))
			case 1:
				limits = append(limits, g.NewInt("", ir.Range(0, capacity)))
				used = append(used, g.GeConst(limits[bin], 1))
			default:
				var holds []ir.Ref
				for _, x := range bins {
					holds = append(holds, g.EqConst(x, bin))
				}
				limits, used = append(limits, g.Const(capacity)), append(used, g.Or(holds...))
			}
		}
		constraints = append(constraints, g.BinPacking(ir.Packing{Bins: bins, Sizes: sizes, Limits: limits, Exact: style == 1}))
		if expectOptimum(t, g, g.Sum(used...), want, constraints...) > ir.CeilDiv(total, capacity) {
			beyondTotal++
		}
	})
	if !testing.Short() && beyondTotal < 3 {
		t.Errorf("only %d bounds were above the total size", beyondTotal)
	}
}
