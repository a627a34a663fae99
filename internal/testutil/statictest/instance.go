// Package statictest draws classic optimisation problems from a seed, and states each as a newcomer would:
// with no redundant constraints, symmetry breaking or hints. Each comes with a twin in MiniZinc, for other solvers.
package statictest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/decant/decant/model"
)

// A Family is one way of stating one problem. Families of the same problem draw the same data from the same size and seed.
type Family struct {
	Name string
	Size int // the usual number of items, places, customers or operations
	draw func(size int, random *rand.Rand) Instance
}

// An Instance is a problem with its data. Both statements have the same optimum.
type Instance struct {
	State    func() *model.Model
	MiniZinc string // the model and its data
}

// Families lists every family.
var Families = []Family{
	{"knapsack", 50, family(drawKnapsack, knapsack.state)},
	{"tour", 30, family(drawTour, tour.state)},
	{"bins", 40, family(drawPacking, packing.byBooleans)},
	{"bins-global", 40, family(drawPacking, packing.byGlobal)},
	{"vehicles", 15, family(drawRouting, routing.byCircuit)},
	{"vehicles-routes", 15, family(drawRouting, routing.byRoutes)},
	{"shop-minutes", 60, family(drawShopInMinutes, shop.byZeroDurations)},
	{"shop-minutes-optional", 60, family(drawShopInMinutes, shop.byOptionalTasks)},
	{"shop-seconds", 60, family(drawShopInSeconds, shop.byZeroDurations)},
	{"shop-seconds-optional", 60, family(drawShopInSeconds, shop.byOptionalTasks)},
}

func family[P interface{ miniZinc() string }](draw func(int, *rand.Rand) P, state func(P) *model.Model) func(int, *rand.Rand) Instance {
	return func(size int, random *rand.Rand) Instance {
		p := draw(size, random)
		return Instance{State: func() *model.Model { return state(p) }, MiniZinc: p.miniZinc()}
	}
}

// Draw returns the instance of a size, which must be at least 2, and a seed.
func (f Family) Draw(size int, seed uint64) Instance {
	return f.draw(size, rand.New(rand.NewPCG(seed, 0)))
}

// Named returns the instance FAMILY[:SEED[:SIZE]], such as "tour:3:50". The default is seed 1 at the usual size.
func Named(name string) (Instance, error) {
	fields := strings.Split(name, ":")
	i := slices.IndexFunc(Families, func(f Family) bool { return f.Name == fields[0] })
	if i < 0 || len(fields) > 3 {
		return Instance{}, fmt.Errorf("%q is not FAMILY[:SEED[:SIZE]] of a known family", name)
	}
	numbers := []uint64{1, uint64(Families[i].Size)}
	for j, field := range fields[1:] {
		var err error
		if numbers[j], err = strconv.ParseUint(field, 10, 31); err != nil {
			return Instance{}, fmt.Errorf("%q: %w", name, err)
		}
	}
	if numbers[1] < 2 {
		return Instance{}, fmt.Errorf("%q: the size must be at least 2", name)
	}
	return Families[i].Draw(int(numbers[1]), numbers[0]), nil
}

// between draws n numbers from lo to hi, both included.
func between(random *rand.Rand, n, lo, hi int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = lo + random.IntN(hi-lo+1)
	}
	return values
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// distances draws n points of a square of side 100, and returns the rounded distances between them.
func distances(random *rand.Rand, n int) [][]int {
	xs, ys := between(random, n, 0, 100), between(random, n, 0, 100)
	rows := make([][]int, n)
	for i := range rows {
		for j := range n {
			dx, dy := xs[i]-xs[j], ys[i]-ys[j]
			rows[i] = append(rows[i], int(math.Round(math.Sqrt(float64(dx*dx+dy*dy)))))
		}
	}
	return rows
}

// list writes values as a MiniZinc array.
func list(values []int) string { return strings.ReplaceAll(fmt.Sprint(values), " ", ", ") }

// matrix writes rows as a MiniZinc array of two dimensions.
func matrix(rows [][]int) string {
	return fmt.Sprintf("array2d(1..%d, 1..%d, %s)", len(rows), len(rows[0]), list(slices.Concat(rows...)))
}
