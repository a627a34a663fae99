// Package rainwater states Trapping Rain Water II: how much water does a map of heights hold after rain?
package rainwater

import "fmt"

const (
	maxCells  = 1_000_000
	maxHeight = 1_000_000_000
)

// A Puzzle is a rectangular map of ground heights. Water runs off at the rim, and between cells that share a side.
type Puzzle struct {
	Heights [][]int
}

// Validate reports the first thing that makes p no map. Its messages count rows and columns from 1.
func (p Puzzle) Validate() error {
	cells := 0
	for r, row := range p.Heights {
		if len(row) != len(p.Heights[0]) {
			return fmt.Errorf("row %d has %d heights, but row 1 has %d", r+1, len(row), len(p.Heights[0]))
		}
		if cells += len(row); cells > maxCells {
			return fmt.Errorf("the map is over the limit of %d cells", maxCells)
		}
		for c, height := range row {
			if height < 0 {
				return fmt.Errorf("row %d, column %d: height %d is negative", r+1, c+1, height)
			}
			if height > maxHeight {
				return fmt.Errorf("row %d, column %d: height %d is over the limit of %d", r+1, c+1, height, maxHeight)
			}
		}
	}
	return nil
}
