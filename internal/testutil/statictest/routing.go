package statictest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/decant/decant/model"
)

const vehicles = 3

// A routing is a capacitated vehicle routing problem. Place 0 is the depot, and a vehicle may stay there.
type routing struct {
	distance [][]int
	demands  []int
	capacity int
}

func drawRouting(customers int, random *rand.Rand) routing {
	r := routing{distance: distances(random, customers+1), demands: append([]int{0}, between(random, customers, 1, 20)...)}
	// The vehicles are 85% full, unless they then might not hold the customers: largest first, each on the emptiest.
	loads := make([]int, vehicles)
	for _, demand := range slices.Backward(slices.Sorted(slices.Values(r.demands))) {
		loads[slices.Index(loads, slices.Min(loads))] += demand
	}
	r.capacity = max(slices.Max(loads), sum(r.demands)*100/(85*vehicles))
	return r
}

// withDepotCopies gives each vehicle a depot of its own, as the first places, so that the routes make one circuit.
func (r routing) withDepotCopies() routing {
	pad := func(row []int) []int { return append(slices.Repeat(row[:1], vehicles-1), row...) }
	copied := routing{demands: pad(r.demands), capacity: r.capacity}
	for i := range copied.demands {
		copied.distance = append(copied.distance, pad(r.distance[max(0, i-vehicles+1)]))
	}
	return copied
}

func (r routing) byCircuit() *model.Model {
	r = r.withDepotCopies()
	m, n := model.New(), len(r.demands)
	next := m.Ints("next", n, 0, n-1)
	m.Add(model.Circuit(next...))
	load := make([]model.Int, n) // on leaving; 0 at a depot
	for i := vehicles; i < n; i++ {
		load[i] = m.Int(fmt.Sprint("load", i), r.demands[i], r.capacity)
	}
	for i := range n {
		for j := vehicles; j < n; j++ {
			m.Add(next[i].Eq(model.Const(j)).Implies(load[j].Eq(load[i].Add(model.Const(r.demands[j])))))
		}
	}
	m.Minimize(length(r.distance, next))
	return m
}

func (r routing) byRoutes() *model.Model {
	m, n := model.New(), len(r.demands)
	arcs := make([][]model.Bool, n)
	var legs []model.Int
	for i := range arcs {
		arcs[i] = make([]model.Bool, n)
		for j := range n {
			if i != j {
				arcs[i][j] = m.Bool(fmt.Sprintf("%d to %d", i, j))
				legs = append(legs, arcs[i][j].Int().Mul(model.Const(r.distance[i][j])))
			}
		}
	}
	m.Add(model.Routes(arcs, r.demands, r.capacity), model.Count(arcs[0]...).Le(model.Const(vehicles)))
	m.Minimize(model.Sum(legs...))
	return m
}

func (r routing) miniZinc() string {
	r = r.withDepotCopies()
	return fmt.Sprintf(`include "circuit.mzn";
array[int, int] of int: distance = %s;
array[int] of int: demand = %s;
set of int: Place = index_set(demand);
set of int: Depot = 1..%d;
array[Place] of var Place: next;
array[Place] of var 0..%d: load;
constraint circuit(next);
constraint forall(i in Place)(if i in Depot then load[i] = 0 else load[i] >= demand[i] endif);
constraint forall(i in Place, j in Place diff Depot)(next[i] = j -> load[j] = load[i] + demand[j]);
solve minimize sum(i in Place)(distance[i, next[i]]);
`, matrix(r.distance), list(r.demands), vehicles, r.capacity)
}
