package render

import (
	"html/template"

	"github.com/decant/decant/internal/game"
)

// A Drawer is a puzzle, or a solution, that has pictures of its own. Users' text must be cleaned before it is drawn.
type Drawer interface {
	// Draw draws it in the terminal, and ends with a blank line.
	Draw(*Screen) error
	// Paint adds it to an SVG picture.
	Paint(*Picture) error
	// Page returns its part of a page that steps through a plan.
	Page(moves []game.Move) (Board, error)
}

// A Colourful puzzle has moves whose [game.Change] names a colour.
type Colourful interface{ Palette() Palette }

// A Board is a kind's part of a page.
type Board struct {
	Script string        // defines stepTo; see page.js
	Data   []any         // objects whose keys the script finds in data
	Markup template.HTML // that the board starts with
	Stages int           // if it has no moves: how many views there are to step through
}

// drawerOf returns the pictures of the solution, or else of the puzzle, or else text.
func drawerOf(p game.Puzzle, r game.Result) Drawer {
	if r.Solution != nil {
		if d, ok := r.Solution.Values.(Drawer); ok {
			return d
		}
		if s, ok := r.Solution.Values.(shower); ok {
			return text{solution: s}
		}
	}
	if d, ok := p.(Drawer); ok {
		return d
	}
	return text{rules: r.Rules}
}
