package compare

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/plan"
)

func result(status plan.Status, length, bound int) game.Result {
	return game.Result{Result: plan.Result[game.Move]{Status: status, Moves: make([]game.Move, length), LowerBound: bound}}
}

func TestDisagreement(t *testing.T) {
	optimal := func(n int) game.Result { return result(plan.Optimal, n, n) }
	solved := func(n int) game.Result { return result(plan.Solved, n, 0) }
	bounded := func(s plan.Status, n int) game.Result { return result(s, 0, n) }
	water := func(n int) game.Result {
		return game.Result{Result: plan.Result[game.Move]{Status: plan.Optimal}, Static: true, Solution: &game.Solution{Objective: &n, Key: "water"}}
	}
	between := func(objective, bound int) game.Result {
		r := water(objective)
		r.Status, r.Solution.Bound = plan.Solved, &bound
		return r
	}
	costing := func(r game.Result, objective plan.Objective, cost, bound int) game.Result {
		r.Costs, r.Question.Objective, r.Cost, r.CostBound = true, objective, cost, bound
		return r
	}
	cheapest := func(cost, length int) game.Result {
		return costing(result(plan.Optimal, length, 1), plan.Cheapest, cost, cost)
	}
	unsolvable := result(plan.Unsolvable, 0, 0)
	for _, c := range []struct {
		results []game.Result
		expect  *game.Expectation
		want    string
	}{
		{results: []game.Result{optimal(6), optimal(6), solved(9), bounded(plan.Unknown, 6), game.Fault(io.EOF)}},
		{results: []game.Result{unsolvable, bounded(plan.NoneWithin, 9)}, expect: &game.Expectation{Status: plan.Unsolvable}},
		{results: []game.Result{water(3), water(3)}},
		{results: []game.Result{water(3), between(5, 1), between(2, 3)}},
		{results: []game.Result{water(3), between(2, -1)}, want: "a says water 3, b says water from -1 to 2"},
		{results: []game.Result{cheapest(5, 2), cheapest(5, 4), costing(solved(1), plan.Cheapest, 9, 0)}},
		{results: []game.Result{costing(optimal(2), plan.Shortest, 5, 2), costing(optimal(2), plan.Shortest, 9, 2)}},
		{results: []game.Result{cheapest(5, 2), cheapest(6, 2)}, want: "a says optimal at cost 5, b says optimal at cost 6"},
		{results: []game.Result{cheapest(5, 2), costing(solved(3), plan.Cheapest, 4, 0)}, want: "a says optimal at cost 5, b says solved at cost 4"},
		{
			results: []game.Result{cheapest(5, 2), costing(bounded(plan.Unknown, 0), plan.Cheapest, 0, 6)},
			want:    "a says optimal at cost 5, b says a cost of at least 6",
		},
		{results: []game.Result{optimal(6), solved(9), optimal(7)}, want: "a says optimal in 6, c says optimal in 7"},
		{results: []game.Result{optimal(6), solved(5)}, want: "a says optimal in 6, b says solved in 5"},
		{results: []game.Result{solved(9), unsolvable}, want: "a says solved in 9, b says unsolvable"},
		{results: []game.Result{optimal(6), bounded(plan.Unknown, 7)}, want: "a says optimal in 6, b says at least 7"},
		{results: []game.Result{water(3), water(4)}, want: "a says water 3, b says water 4"},
		{
			results: []game.Result{optimal(6)}, expect: &game.Expectation{Status: plan.Optimal, Value: new(5)},
			want: "a says optimal in 6, the file says optimal in 5",
		},
		{results: []game.Result{unsolvable}, expect: &game.Expectation{Status: plan.Solved}, want: "a says unsolvable, the file says solvable"},
	} {
		var runs []Run
		for i, result := range c.results {
			runs = append(runs, Run{Contender: string(rune('a' + i)), Result: result})
		}
		if got := Disagreement(runs, c.expect); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	for name, want := range map[string]string{
		"level-1, \"hard\"": "level-1, \"hard\"",
		"=1+1":              "'=1+1",
		" @SUM(A1)":         "' @SUM(A1)",
		"-2":                "'-2",
		"a;+1":              "a;'+1",
		"\t=1\x1b[2J":       "\ufffd=1\ufffd[2J",
	} {
		var out bytes.Buffer
		run := Run{Name: name, Contender: "bfs", Result: result(plan.Optimal, 0, 0)}
		run.Reason = name
		if err := WriteCSV(&out, []Run{run}); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(&out).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for column, want := range map[string]string{"name": want, "reason": want, "length": "0", "states": "", "memory_bytes": ""} {
			if got := rows[1][slices.Index(rows[0], column)]; got != want {
				t.Errorf("%q: the %s is %q, want %q", name, column, got, want)
			}
		}
	}
}

func TestCactus(t *testing.T) {
	run := func(contender string, status plan.Status, seconds float64) Run {
		r := Run{Contender: contender, Result: result(status, 0, 0)}
		if r.Seconds = seconds; seconds == 5 {
			r.Reason = "the timeout was reached"
		}
		return r
	}
	var out bytes.Buffer
	err := WriteCactus(&out, []Run{
		run("bfs", plan.Optimal, 1), run("<script>\x1b", plan.Unknown, 5), run("dfs", plan.Solved, 0.1), run("auto", plan.Solved, 5),
		run("bfs", plan.Unsolvable, 0.01), {Result: game.Fault(game.Invalid(io.EOF))},
	})
	if err != nil {
		t.Fatal(err)
	}
	var lines, texts []string
	for decoder := xml.NewDecoder(&out); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "polyline" {
				lines = append(lines, strings.TrimSpace(token.Attr[0].Value))
			}
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
	if want := []string{"316.0,396.0 560.0,56.0", "", "316.0,226.0", ""}; !slices.Equal(lines, want) {
		t.Errorf("the lines are %q, want %q", lines, want)
	}
	for _, want := range []string{"<script>\ufffd", "10 ms", "1 s", "puzzles finished, of 2"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no text %q among %q", want, texts)
		}
	}
}

func TestMeasureCountsOnlyItsOwnRun(t *testing.T) {
	const size = 32 << 20
	var kept []byte
	first := Measure(false, func() { kept = make([]byte, size) })
	second := Measure(false, func() {})
	runtime.KeepAlive(kept)
	if first.Heap < size*9/10 || second.Heap > size/10 {
		t.Errorf("a run that takes %d bytes measured %d, and an idle run after it %d", size, first.Heap, second.Heap)
	}
}

func TestFamilySeesAChild(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	family := newFamily()
	if bytes := family.resident(); bytes != 0 {
		t.Errorf("%d bytes with no child", bytes)
	}
	child := exec.CommandContext(t.Context(), "cat")
	in, _ := child.StdinPipe()
	out, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	_, written := in.Write([]byte{0})
	_, read := out.Read(make([]byte, 1))
	family.resident()
	bytes := family.resident()
	if err := errors.Join(written, read, in.Close(), child.Wait()); err != nil || bytes == 0 {
		t.Errorf("%d bytes with a running child: %v", bytes, err)
	}
}
