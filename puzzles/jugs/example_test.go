package jugs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/puzzles/jugs"
	"github.com/decant/decant/solve"
)

func Example() {
	ctx := context.Background()
	system, err := jugs.Puzzle{Capacities: []int{3, 5}, Goal: jugs.Any(4)}.System(ctx)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := solve.Shortest(ctx, system)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Status, plan.Moves)
	// Output: optimal [fill 2 2->1 empty 1 2->1 fill 2 2->1]
}
