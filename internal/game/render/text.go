package render

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/decant/decant/internal/game"
)

//go:embed text.js
var textJS string

const (
	// A position that is only listed is cut to mostListed lines. A solution or a picture is wanted whole, within reason.
	mostListed, mostDrawn = 60, 10_000
	mostBytes             = 1 << 20 // of any of them, since laying text out is slow and heeds no budget
	tabWidth              = 8
)

// A shower is a position or a solution that can be shown as text. With an error it may still give some.
type shower interface{ Show() (string, error) }

// text draws a solution, or else the positions of some rules. Both are nil if the puzzle was never stated.
type text struct {
	solution shower
	rules    game.Player
}

func (t text) start() ([]string, error) {
	switch {
	case t.solution != nil:
		return linesOf(t.solution, mostDrawn)
	case t.rules != nil:
		return t.frame(t.rules.Start())
	}
	return nil, nil
}

func (t text) pictured() bool { return t.rules != nil && t.rules.Describe().Pictured }

func (t text) frame(position game.Position) ([]string, error) {
	switch s, ok := position.(shower); {
	case !ok:
		return nil, nil
	case t.pictured():
		return linesOf(s, mostDrawn)
	default:
		return linesOf(s, mostListed)
	}
}

// linesOf returns lines that are safe to show, and a blank one after them.
func linesOf(s shower, most int) ([]string, error) {
	shown, err := s.Show()
	shown = strings.TrimRight(shown, "\r\n")
	if len(shown) > mostBytes {
		shown = strings.ToValidUTF8(shown[:mostBytes], "") + "..."
	}
	lines := strings.SplitN(shown, "\n", most+1)
	if len(lines) > most {
		lines[most] = "... " + Count(strings.Count(lines[most], "\n")+1, "more line") + " ..."
	}
	for i, line := range lines {
		lines[i] = cleanRow(strings.TrimSuffix(line, "\r"))
	}
	return append(lines, ""), err
}

// cleanRow is [Clean] for a row of a picture, in which a tab lines up what follows it.
func cleanRow(row string) string {
	cells := strings.Split(row, "\t")
	for i, cell := range cells {
		if cells[i] = Clean(cell); i < len(cells)-1 {
			cells[i] += strings.Repeat(" ", tabWidth-Width(cells[i])%tabWidth)
		}
	}
	return strings.Join(cells, "")
}

func (t text) Draw(s *Screen) error {
	lines, err := t.start()
	for _, line := range lines {
		s.Line(line)
	}
	return err
}

func (t text) Paint(pic *Picture) error {
	lines, err := t.start()
	for _, line := range lines {
		pic.Text(Margin, pic.Y+10, BrightInk, `font-family="monospace" xml:space="preserve"`, line)
		pic.Y += LineHeight
	}
	return err
}

func (t text) Page(moves []game.Move) (Board, error) {
	lines, err := t.start()
	frames, labels, changes := []string{strings.Join(lines, "\n")}, []string{}, []string{}
	pictured := t.pictured()
	illegal := eachStep(t.rules, moves, func(int) bool { return err == nil }, func(s step) {
		if lines, err = t.frame(s.after); pictured {
			s.Text = s.cost
		}
		frames, labels, changes = append(frames, strings.Join(lines, "\n")), append(labels, s.label), append(changes, s.Text)
	})
	data := map[string]any{"frames": frames, "moves": labels, "changes": changes, "pictured": pictured, "wide": wideClusters(frames)}
	return Board{Script: textJS, Data: []any{data}}, cmp.Or(err, illegal)
}

// wideClusters returns the characters that take two columns in a terminal, longest first. A browser's fonts give them any width.
func wideClusters(frames []string) []string {
	wide := map[string]bool{}
	for _, frame := range frames {
		if !strings.ContainsFunc(frame, func(r rune) bool { return r > '~' }) {
			continue
		}
		for g := uniseg.NewGraphemes(frame); g.Next(); {
			if g.Width() == 2 {
				wide[g.Str()] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(wide), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
}
