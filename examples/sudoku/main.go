// Sudoku solves a grid, and shows that it has no second solution.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

var clues = [9]string{
	"8........",
	"..36.....",
	".7..9.2..",
	".5...7...",
	"....457..",
	"...1...3.",
	"..1....68",
	"..85...1.",
	".9....4..",
}

func main() {
	m := model.New()
	var rows, columns, boxes [9][]model.Int
	for r, line := range clues {
		rows[r] = m.Ints(fmt.Sprint("row ", r), 9, 1, 9)
		for c, cell := range rows[r] {
			if line[c] != '.' {
				m.Add(cell.In(int(line[c] - '0')))
			}
			box := r/3*3 + c/3
			columns[c], boxes[box] = append(columns[c], cell), append(boxes[box], cell)
		}
	}
	for i := range 9 {
		m.Add(model.AllDifferent(rows[i]...), model.AllDifferent(columns[i]...), model.AllDifferent(boxes[i]...))
	}

	count := 0
	for solution, err := range solve.All(context.Background(), m, nil) {
		if err != nil {
			log.Fatal(err)
		}
		count++
		for _, row := range rows {
			fmt.Println(solution.Ints(row))
		}
	}
	fmt.Println("solutions:", count)
}
