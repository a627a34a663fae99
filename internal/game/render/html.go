package render

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"strings"

	"github.com/decant/decant/internal/game"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
	//go:embed controls.js
	controlsJS string
)

// A page is what page.html is filled with.
type page struct {
	heading
	Credit     string
	Verdict    verdict
	Plain      string // for a browser with scripts turned off
	Markup     template.HTML
	Steps      int
	Data       json.RawMessage
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

// HTML writes one page, which needs no other file, that shows a level and steps through the plan of its result.
func HTML(w io.Writer, level game.Level, r game.Result) error {
	drawer := drawerOf(level.Puzzle, r)
	board, err := drawer.Page(r.Moves)
	if err != nil {
		return err
	}
	// Browsers hash a script with "\n" line ends, whatever the checkout has.
	script := strings.ReplaceAll(pageJS+board.Script+controlsJS, "\r\n", "\n")
	view := page{
		heading: headingOf(level), Credit: credit(r), Verdict: verdictOf(r), Markup: board.Markup, Steps: max(len(r.Moves), board.Stages-1),
		Style: template.CSS(pageCSS), Script: template.JS(script), ScriptHash: digest([]byte(script)),
	}
	// The browser keeps the place under the id, which is of the start and the plan.
	data, dataErr := game.JoinJSON(board.Data...)
	view.Data, err = game.JoinJSON(map[string]any{"id": digest(data), "steps": view.Steps, "staged": r.Static}, json.RawMessage(data))
	_, isText := drawer.(text)
	if err = cmp.Or(dataErr, err); err == nil && (!r.Static || isText) {
		var plain strings.Builder
		s := Terminal{}.screen(&plain)
		err = cmp.Or(Terminal{}.Board(&plain, level, r.Rules), s.solution(r.Solution), s.moves(r), s.out.Flush())
		view.Plain = plain.String()
	}
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	return cmp.Or(template.Must(template.New("page").Parse(pageHTML)).Execute(out, view), out.Flush())
}

func digest(data []byte) string {
	hash := sha256.Sum256(data)
	return base64.StdEncoding.EncodeToString(hash[:])
}
