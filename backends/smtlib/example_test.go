package smtlib_test

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/backends/smtlib"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

func ExampleZ3() {
	m := model.New()
	x := m.Int("x", -1000, 1000)
	m.Add(x.Mul(x).Eq(model.Const(1369)))
	m.Minimize(x)

	best, err := solve.Optimize(context.Background(), m, solve.WithBackend(smtlib.Z3()))
	if err != nil {
		log.Fatal(err) // Z3 is not installed, or failed
	}
	fmt.Println(best.Solution.Int(x))
}

func ExampleNew() {
	fmt.Println(smtlib.New("yices-smt2", "--incremental").Name())
	// Output: smtlib:yices-smt2 --incremental
}
