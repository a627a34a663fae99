package relax

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/lp"
	"github.com/decant/decant/internal/testutil/proptest"
)

// tours returns the columns of each way through a network in which column i is arc i, and that is complete but for loops.
func tours(n Network) (all [][]int) {
	column := func(from, to int) int {
		return slices.IndexFunc(n.Arcs, func(a Arc) bool { return a.From == from && a.To == to })
	}
	taken, visited := make([]int, len(n.Arcs)), make([]bool, n.Vertices)
	finish := func() {
		point := slices.Clone(taken)
		for v, seen := range visited {
			switch loop := column(v, v); {
			case seen:
			case loop < 0:
				return
			default:
				point[loop] = 1
			}
		}
		all = append(all, point)
	}
	// A cycle begins at its least vertex. The routes of a depot come in the order of their first stops.
	var extend func(start, at, load, firstStop int)
	extend = func(start, at, load, firstStop int) {
		if at != start {
			taken[column(at, start)] = 1
			if finish(); n.HasDepot {
				extend(start, start, 0, firstStop)
			}
			taken[column(at, start)] = 0
		}
		for v := start + 1; v < n.Vertices; v++ {
			first, more := firstStop, 0
			if at == start {
				first = v
			}
			if n.Loads != nil {
				more = n.Loads[0].Demands[v]
			}
			if visited[v] || first < firstStop || n.Loads != nil && load+more > n.Loads[0].Capacity {
				continue
			}
			visited[v], taken[column(at, v)] = true, 1
			extend(start, v, load+more, first)
			visited[v], taken[column(at, v)] = false, 0
		}
	}
	for start := range n.Vertices {
		if visited[start] = true; start == 0 || !n.HasDepot {
			extend(start, start, 0, 0)
		}
		visited[start] = false
	}
	return all
}

func TestNetworkCutsHoldInEveryTour(t *testing.T) {
	const vertices = 6
	cuts := 0
	proptest.Check(t, 60, func(t *rapid.T) {
		tr, random := &trial{t: t}, proptest.Bulk(t)
		n, loops := Network{Vertices: vertices, HasDepot: proptest.OneIn(t, 2)}, proptest.Pick(t, 0, 1, 3)
		if n.HasDepot && !proptest.OneIn(t, 4) {
			n.Loads = []Load{{[]int{-1}, proptest.Between(t, 6, 14)}}
			for range vertices - 1 {
				n.Loads[0].Demands = append(n.Loads[0].Demands, random.IntN(7))
			}
		}
		degrees := slices.Repeat([]Sum{{Constant: -1}}, 2*vertices)
		for i := range vertices * vertices {
			from, to := i/vertices, i%vertices
			if from == to && (random.IntN(3) >= loops || from == 0 && n.HasDepot) {
				continue
			}
			j := tr.program.AddColumn(1)
			n.Arcs = append(n.Arcs, Arc{from, to, Sum{Terms: []Term{{j, 1}}}})
			degrees[2*from].Add(1, j)
			degrees[2*to+1].Add(1, j)
			tr.cost.Add(random.IntN(10)+20*abs(from/2-to/2)+30*int(ir.Bool(from == to)), j) // three towns of two
		}
		for _, s := range degrees[2*ir.Bool(n.HasDepot):] {
			tr.program.Zero(s)
		}
		tr.program.Cost, tr.program.Networks = times(1, tr.cost), []Network{n}
		r, all := New(t.Context(), &tr.program, 0), tours(n)
		for ; r.solve(r.limit, false) == lp.Optimal && r.cutNetworks(); cuts++ {
			tr.checkRows(r, all)
		}
	})
	if !testing.Short() && cuts < 30 {
		t.Errorf("only %d rounds had cuts", cuts)
	}
}
