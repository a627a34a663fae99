package watersort_test

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/puzzles/watersort"
	"github.com/decant/decant/solve"
)

func ExamplePuzzle_System() {
	ctx := context.Background()
	level := watersort.Puzzle{
		Capacity: 4,
		Tubes:    [][]string{{"red", "blue", "red", "blue"}, {"blue", "red", "blue", "red"}, {}},
	}
	system, err := level.System(ctx)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := solve.Shortest(ctx, system)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Status, "in", len(plan.Moves), "moves")
	// Output: optimal in 7 moves
}
