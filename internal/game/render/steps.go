package render

import (
	"fmt"
	"strings"

	"github.com/decant/decant/internal/game"
)

// A summary of a plan shows this many moves from each end.
const summaryEnds = 15

// A step is a move that has been played. Its text is safe to show.
type step struct {
	game.Change
	number int // from 1
	label  string
	cost   string        // in words, where moves have costs; Text begins with it
	after  game.Position // until the next step
}

// labelOf writes a move for a list. A move may have a form for that, beside its String.
func labelOf(m game.Move) string {
	if labelled, ok := m.(interface{ Label() string }); ok {
		return Clean(labelled.Label())
	}
	return Clean(m.String())
}

// eachStep plays a plan from the start, and visits the steps whose numbers are wanted.
func eachStep(rules game.Player, moves []game.Move, wanted func(number int) bool, visit func(step)) error {
	if len(moves) == 0 {
		return nil
	}
	costs := rules.Describe().Costs
	_, err := game.Replay(rules, moves, func(i int, after game.Position) {
		if wanted(i + 1) {
			s := step{after.Change(), i + 1, labelOf(moves[i]), "", after}
			if s.Text = Clean(s.Text); costs {
				s.cost = fmt.Sprint("cost ", s.Cost)
				s.Text = strings.TrimSuffix(s.cost+"; "+s.Text, "; ")
			}
			visit(s)
		}
	})
	return err
}

// shown wants all the steps of a plan of at most limit moves, and those at each end of a longer one.
func shown(moves []game.Move, limit int) func(number int) bool {
	return func(n int) bool { return len(moves) <= limit || n <= summaryEnds || n > len(moves)-summaryEnds }
}

func paletteOf(p game.Puzzle) Palette {
	if colourful, ok := p.(Colourful); ok {
		return colourful.Palette()
	}
	return Palette{}
}
