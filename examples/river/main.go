// River plans a river crossing: a puzzle of one's own, solved, checked, proved unsolvable, and compared with search.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
	"github.com/decant/decant/verify"
)

// A crossing is who rows over.
type crossing struct{ shepherds, wolves int }

// river states the puzzle: n shepherds and n wolves must all cross in a boat for two.
// Wolves may never outnumber shepherds on a bank where there are shepherds.
func river(n int) *model.System[crossing] {
	s := model.NewSystem[crossing]()
	shepherds := s.Int("shepherds on the near bank", 0, n, n)
	wolves := s.Int("wolves on the near bank", 0, n, n)
	near := s.Bool("the boat is at the near bank", true)

	for _, c := range []crossing{{1, 0}, {2, 0}, {0, 1}, {0, 2}, {1, 1}} {
		s.Action(c, model.True(),
			shepherds.Set(shepherds.Add(model.If(near, model.Const(-c.shepherds), model.Const(c.shepherds)))),
			wolves.Set(wolves.Add(model.If(near, model.Const(-c.wolves), model.Const(c.wolves)))),
			near.Set(near.Not()))
	}

	zero, all := model.Const(0), model.Const(n)
	outnumbered := func(shepherds, wolves model.Int) model.Bool { return shepherds.Gt(zero).And(wolves.Gt(shepherds)) }
	s.Forbid(outnumbered(shepherds, wolves))
	s.Forbid(outnumbered(all.Sub(shepherds), all.Sub(wolves)))
	s.Goal(shepherds.Add(wolves).Eq(zero))
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()

	plan := must(solve.Shortest(ctx, river(3)))
	fmt.Println("three of each:", plan.Status, "in", len(plan.Moves), "crossings")

	fmt.Println("within 10:", must(solve.Within(ctx, river(3), 10)).Status)
	fmt.Println("exactly 12:", must(solve.Exactly(ctx, river(3), 12)).Status)
	fmt.Println("exactly 13:", must(solve.Exactly(ctx, river(3), 13)).Status)

	proof := must(solve.Prove(ctx, river(4)))
	fmt.Println("four of each:", proof.Status)

	var certificate bytes.Buffer
	must(solve.Certify(ctx, &certificate, river(4), proof))
	report := must(verify.Certificate(ctx, river(4), &certificate))
	fmt.Println("certificate valid:", report.Valid)

	for _, engine := range []solve.Engine{solve.SAT, solve.BFS, solve.AStar} {
		plan := must(solve.Shortest(ctx, river(3), solve.WithEngine(engine)))
		fmt.Println(plan.Engine, "needs", len(plan.Moves))
	}
}
