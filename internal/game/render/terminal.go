package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/decant/decant/internal/game"
)

const (
	defaultWidth = 100
	// maxListedMoves is above the longest plan for any water sort level that people play.
	maxListedMoves = 500

	reset = "\x1b[0m"
)

// A Terminal writes for people to read. Its zero value writes plain text.
type Terminal struct {
	Profile  colorprofile.Profile
	Width    int  // in columns; 0 if not known
	AllMoves bool // list even a very long plan in full
}

// NewTerminal returns the Terminal that suits w. A file or a pipe gets plain text, whatever the environment says.
func NewTerminal(w io.Writer) Terminal {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return Terminal{}
	}
	columns, _, _ := term.GetSize(int(file.Fd()))
	// Detect would also run tmux, with no time limit.
	t := Terminal{Profile: colorprofile.Env(os.Environ()), Width: columns}
	if os.Getenv("NO_COLOR") != "" { // any value counts (no-color.org), where colorprofile wants a true one
		t.Profile = min(t.Profile, colorprofile.ASCII)
	}
	if t.Interactive() && !enableEscapes(file) {
		t.Profile = colorprofile.NoTTY
	}
	return t
}

// Interactive reports whether t obeys escape sequences, such as those that redraw a line. It may still have no colour.
func (t Terminal) Interactive() bool { return t.Profile > colorprofile.NoTTY }

// HasColour reports whether t shows colours.
func (t Terminal) HasColour() bool { return t.Profile > colorprofile.ASCII }

// A Screen is a Terminal at work. Its writer keeps the first error until it is flushed.
type Screen struct {
	Terminal
	out     *bufio.Writer
	escapes map[RGB]string
}

func (t Terminal) screen(w io.Writer) *Screen {
	t.Width = max(cmp.Or(t.Width, defaultWidth), 20)
	return &Screen{Terminal: t, out: bufio.NewWriter(w), escapes: map[RGB]string{}}
}

// Line writes the parts as one line.
func (s *Screen) Line(parts ...string) {
	fmt.Fprintln(s.out, strings.TrimRight(strings.Join(parts, ""), " "))
}

// styled wraps text in the given SGR parameters.
func (s *Screen) styled(parameters, text string) string {
	if !s.HasColour() {
		return text
	}
	return "\x1b[" + parameters + "m" + text + reset
}

// Faint returns text in a faint ink.
func (s *Screen) Faint(text string) string { return s.styled("2", text) }

// On writes text on a background, in an ink that can be read there.
func (s *Screen) On(background RGB, text string) string {
	if !s.HasColour() {
		return text
	}
	if s.escapes[background] == "" {
		shown := s.Profile.Convert(background)
		s.escapes[background] = ansi.Style{}.ForegroundColor(s.Profile.Convert(rgbFrom(shown).Ink())).BackgroundColor(shown).String()
	}
	return s.escapes[background] + text + reset
}

// Board draws a level as it was read, under its name and rules, and ends with a blank line.
// A level with no pictures of its own is drawn by the rules of its result, if that has any.
func (t Terminal) Board(w io.Writer, level game.Level, rules game.Player) error {
	s, h := t.screen(w), headingOf(level)
	s.Line(s.styled("1", h.Title), ": ", h.Size)
	for _, rule := range h.Rules {
		s.Line(ansi.Wordwrap(rule, s.Width, ""))
	}
	s.Line()
	return s.flush(drawerOf(level.Puzzle, game.Result{Rules: rules}).Draw(s))
}

// flush returns the error in writing, or else the one in drawing.
func (s *Screen) flush(drawing error) error { return cmp.Or(s.out.Flush(), drawing) }

// Result writes the moves or the solution of a result, then its verdict and what produced it.
// The verdict comes last, where a long plan cannot scroll it away. A [game.Undrawn] does not stop it.
func (t Terminal) Result(w io.Writer, r game.Result) error {
	s := t.screen(w)
	err := cmp.Or(s.solution(r.Solution), s.moves(r))
	if err != nil && !game.IsUndrawn(err) {
		return err
	}
	s.verdict(verdictOf(r), r)
	return s.flush(err)
}

// Solution writes one solution of many, under its number.
func (t Terminal) Solution(w io.Writer, number int, solution *game.Solution) error {
	s, title := t.screen(w), fmt.Sprint("Solution ", number)
	if solution.Objective != nil {
		title += ", " + Clean(solution.Brief)
	}
	s.Line(s.styled("1", title+":"))
	return s.flush(s.solution(solution))
}

// Tally ends a list of so many solutions, given the last result of [game.Solutions].
func (t Terminal) Tally(w io.Writer, found int, last game.Result) error {
	s := t.screen(w)
	s.verdict(tallyOf(found, last), last)
	return s.out.Flush()
}

func (s *Screen) solution(solution *game.Solution) error {
	return drawerOf(nil, game.Result{Solution: solution}).Draw(s)
}

func (s *Screen) verdict(v verdict, r game.Result) {
	s.Line(s.styled(map[string]string{"yes": "1;32", "no": "1;31", "open": "1;33"}[v.Tone], v.Word), ": ", v.Detail)
	if r.Certificate != "" {
		s.Line("Certificate: ", Clean(r.Certificate), " (evidence: ", r.Evidence, ")")
	}
	s.Line(s.Faint(credit(r)))
}

// moves writes a numbered plan, and a blank line unless it has no moves. Beside each move stands what it changed,
// or the picture after it for as long as those can be drawn.
func (s *Screen) moves(r game.Result) error {
	if len(r.Moves) == 0 {
		return nil
	}
	colours, wanted := paletteOf(r.Rules), shown(r.Moves, maxListedMoves)
	if s.AllMoves {
		wanted = shown(r.Moves, len(r.Moves))
	}
	numberWidth, labelWidth, last := len(strconv.Itoa(len(r.Moves))), r.Rules.Describe().MoveWidth, 0
	for i, move := range r.Moves {
		if wanted(i + 1) {
			labelWidth = max(labelWidth, Width(labelOf(move)))
		}
	}
	frames, spaced := text{rules: r.Rules}, false
	pictured := frames.pictured()
	var undrawn error
	illegal := eachStep(r.Rules, r.Moves, wanted, func(st step) {
		if skipped := st.number - last - 1; skipped > 0 {
			s.Line(s.Faint("... " + Count(skipped, "more move") + "; --all-moves lists them ..."))
		}
		if last = st.number; st.Colour != "" {
			swatch := colours.Of(st.Colour)
			if st.Text = swatch.Name; s.HasColour() {
				st.Text = s.On(swatch.RGB, " "+swatch.Name+" ")
			}
			st.Text = strconv.Itoa(st.Units) + " x " + st.Text
		}
		head := fmt.Sprintf("%*d.  ", numberWidth, st.number) + st.label + strings.Repeat(" ", labelWidth-Width(st.label)+3)
		var rows []string
		if pictured && undrawn == nil {
			rows, undrawn = frames.frame(st.after)
		}
		if spaced = false; rows == nil || undrawn != nil {
			s.Line(head, st.Text)
		} else {
			spaced = s.picture(head, st.cost, rows[:len(rows)-1])
		}
	})
	if !spaced {
		s.Line()
	}
	return cmp.Or(illegal, undrawn)
}

// picture writes rows beside the head of a step, or under it if they do not fit there. It reports whether it ended with a blank line.
func (s *Screen) picture(head, cost string, rows []string) (spaced bool) {
	const costWidth = len("cost 100  ")
	if cost != "" {
		head += fmt.Sprintf("%-*s ", costWidth-1, cost)
	}
	indent := Width(head)
	if slices.ContainsFunc(rows, func(row string) bool { return indent+Width(row) > s.Width }) {
		s.Line(head)
		head, indent = "", 0
	}
	for _, row := range rows {
		s.Line(head, row)
		head = strings.Repeat(" ", indent)
	}
	if spaced = len(rows) > 1 || indent == 0; spaced {
		s.Line()
	}
	return spaced
}
