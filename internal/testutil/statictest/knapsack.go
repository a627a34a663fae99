package statictest

import (
	"fmt"
	"math/rand/v2"

	"github.com/decant/decant/model"
)

// A knapsack asks for the most valuable items that fit three capacities at once.
type knapsack struct {
	values     []int
	weights    [][]int // by capacity, then item
	capacities []int
}

func drawKnapsack(items int, random *rand.Rand) knapsack {
	k := knapsack{values: between(random, items, 10, 99)}
	for range 3 {
		weights := between(random, items, 5, 60)
		k.weights, k.capacities = append(k.weights, weights), append(k.capacities, sum(weights)*2/5)
	}
	return k
}

func (k knapsack) state() *model.Model {
	m := model.New()
	take := m.Ints("take", len(k.values), 0, 1)
	for i, weights := range k.weights {
		m.Add(model.WeightedSum(weights, take).Le(model.Const(k.capacities[i])))
	}
	m.Maximize(model.WeightedSum(k.values, take))
	return m
}

func (k knapsack) miniZinc() string {
	return fmt.Sprintf(`array[int] of int: value = %s;
array[int, int] of int: weight = %s;
array[int] of int: capacity = %s;
set of int: Item = index_set(value);
array[Item] of var 0..1: take;
constraint forall(c in index_set(capacity))(sum(i in Item)(weight[c, i] * take[i]) <= capacity[c]);
solve maximize sum(i in Item)(value[i] * take[i]);
`, list(k.values), matrix(k.weights), list(k.capacities))
}
