package script_test

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/puzzles/script"
	"github.com/decant/decant/solve"
)

func ExampleLoad() {
	const source = `
x = state("x", 0, 100, start = 1)
action("add", 3, set = {x: x + 3})
action("double", set = {x: 2 * x})
goal(x == param("target", 8))
show(lambda value: "*" * value(x))
`
	ctx := context.Background()
	puzzle, err := script.Load(ctx, "count.star", []byte(source), script.Options{Set: map[string]string{"target": "11"}})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := solve.Shortest(ctx, puzzle.System())
	if err != nil {
		log.Fatal(err)
	}
	states, err := puzzle.System().States(plan.Moves)
	if err != nil {
		log.Fatal(err)
	}
	for i, move := range plan.Moves {
		picture, err := puzzle.Show(ctx, states[i+1])
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(picture, move)
	}
	// Output:
	// **** add 3
	// ******** double
	// *********** add 3
}
