// Mapcolouring colours mainland Australia with the fewest colours, so that no two neighbours share one.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

var (
	regions = []string{"WA", "NT", "SA", "QLD", "NSW", "VIC"}
	borders = [][2]string{
		{"WA", "NT"}, {"WA", "SA"}, {"NT", "SA"}, {"NT", "QLD"}, {"SA", "QLD"},
		{"SA", "NSW"}, {"SA", "VIC"}, {"QLD", "NSW"}, {"NSW", "VIC"},
	}
)

func main() {
	m := model.New()
	colour, used := map[string]model.Int{}, model.Const(0)
	for _, region := range regions {
		colour[region] = m.Int(region, 1, len(regions))
		// Number the colours in order of first use, or each colouring would count many times.
		m.Add(colour[region].Le(used.Add(model.Const(1))))
		used = model.Max(used, colour[region])
	}
	for _, border := range borders {
		m.Add(colour[border[0]].Ne(colour[border[1]]))
	}
	m.Minimize(used)

	result, err := solve.Optimize(context.Background(), m)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, "with", result.Objective, "colours")
	for _, region := range regions {
		fmt.Println(region, result.Solution.Int(colour[region]))
	}
}
