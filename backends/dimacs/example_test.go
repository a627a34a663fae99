package dimacs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/backends/dimacs"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

func ExampleCaDiCaL() {
	m := model.New()
	xs := m.Ints("x", 3, 1, 3)
	m.Add(model.AllDifferent(xs...))

	result, err := solve.Satisfy(context.Background(), m, solve.WithBackend(dimacs.CaDiCaL()))
	if err != nil {
		log.Fatal(err) // CaDiCaL is not installed, or failed
	}
	fmt.Println(result.Solution.Ints(xs))
}

func ExampleNew() {
	// This solver gets the formula in a temporary file.
	fmt.Println(dimacs.New("glucose", "-model", "{}").Name())
	// Output: dimacs:glucose -model {}
}
