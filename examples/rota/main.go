// Rota shares out a week of on-call days, and when that is impossible, says which rules are to blame.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

const network, storage, desktop = 0, 1, 2

var (
	teams = []string{"network", "storage", "desktop"}
	days  = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday"}
)

func main() {
	m := model.New()
	onCall := m.Ints("on call", len(days), 0, len(teams)-1)
	for team, name := range teams {
		var shifts []model.Bool
		for _, day := range onCall {
			shifts = append(shifts, day.In(team))
		}
		m.AddNamed(name+" takes at most three days", model.Count(shifts...).Le(model.Const(3)))
	}
	for d := 1; d < len(days); d++ {
		m.AddNamed(fmt.Sprintf("no team takes both %s and %s", days[d-1], days[d]), onCall[d-1].Ne(onCall[d]))
	}
	m.AddNamed("desktop takes Monday", onCall[0].In(desktop))
	m.AddNamed("network is away on Thursday and Friday", onCall[3].In(network).Not(), onCall[4].In(network).Not())
	m.AddNamed("storage is away from Wednesday", model.Or(onCall[2].In(storage), onCall[3].In(storage), onCall[4].In(storage)).Not())

	explanation, err := solve.Explain(context.Background(), m)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(explanation.Status)
	for _, rule := range explanation.Conflict {
		fmt.Println("-", rule)
	}
}
