// Quickstart measures 4 litres with a tap and jugs of 3 and 5.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

func main() {
	s := model.NewSystem[string]()
	small, big := s.Int("small", 0, 3, 0), s.Int("big", 0, 5, 0)
	poured := model.Min(big, model.Const(3).Sub(small))
	s.Action("fill", model.True(), big.Set(model.Const(5)))
	s.Action("empty", model.True(), small.Set(model.Const(0)))
	s.Action("pour", model.True(), big.Set(big.Sub(poured)), small.Set(small.Add(poured)))
	s.Goal(big.Eq(model.Const(4)))

	plan, err := solve.Shortest(context.Background(), s)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Status, plan.Moves) // optimal [fill pour empty pour fill pour]
}
