package rainwater_test

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/puzzles/rainwater"
	"github.com/decant/decant/solve"
)

func Example() {
	ctx := context.Background()
	m, levels, err := rainwater.Puzzle{Heights: [][]int{
		{1, 4, 3, 1, 3, 2},
		{3, 2, 1, 3, 2, 4},
		{2, 3, 3, 2, 3, 1},
	}}.Model(ctx)
	if err != nil {
		log.Fatal(err)
	}
	result, err := solve.Optimize(ctx, m)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Objective, result.Solution.Ints(levels[1]))
	// Output: 4 [3 3 3 3 3 4]
}
