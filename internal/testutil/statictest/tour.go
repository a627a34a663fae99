package statictest

import (
	"fmt"
	"math/rand/v2"

	"github.com/decant/decant/model"
)

// A tour is a travelling salesman problem in the plane.
type tour struct{ distance [][]int }

func drawTour(places int, random *rand.Rand) tour { return tour{distances(random, places)} }

func (t tour) state() *model.Model {
	m := model.New()
	next := m.Ints("next", len(t.distance), 0, len(t.distance)-1)
	m.Add(model.Circuit(next...))
	m.Minimize(length(t.distance, next))
	return m
}

// length is the sum of the distances from each place to the next.
func length(distance [][]int, next []model.Int) model.Int {
	legs := make([]model.Int, len(next))
	for i := range legs {
		legs[i] = model.Element(model.Consts(distance[i]...), next[i])
	}
	return model.Sum(legs...)
}

func (t tour) miniZinc() string {
	return fmt.Sprintf(`include "circuit.mzn";
array[int, int] of int: distance = %s;
set of int: Place = index_set_1of2(distance);
array[Place] of var Place: next;
constraint circuit(next);
solve minimize sum(i in Place)(distance[i, next[i]]);
`, matrix(t.distance))
}
