package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/decant/decant/internal/game/compare"
	"github.com/decant/decant/internal/game/render"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/work/budget"
)

// A compareTable prints each run as it ends, so its columns are sized beforehand.
type compareTable struct {
	out    io.Writer
	widths []int // negative for a column that is aligned left
	costs  bool  // it has a column for them
	err    error
}

const costColumn = 3

func nameWidth(name string) int {
	const widest = 48 // a longer name spoils only its own rows
	return min(uniseg.StringWidth(render.Clean(name)), widest)
}

func newCompareTable(out io.Writer, l lineup, contenders []contender) *compareTable {
	names, engines := max(len("puzzle"), nameWidth(l.widest)), len("engine")
	for _, c := range contenders {
		engines = max(engines, nameWidth(c.name))
	}
	t := &compareTable{out: out, widths: []int{-names, -engines, -len(plan.NoneWithin.String()), 6, 8, 9, 8, 9, 8, 9, 0}}
	t.head(l.costs)
	return t
}

// head prints the titles, and adds the column for costs if that is wanted.
func (t *compareTable) head(costs bool) {
	titles := []string{"puzzle", "engine", "verdict", "length", "time", "memory", "states", "variables", "clauses", "conflicts"}
	if t.costs = costs; costs {
		t.widths, titles = slices.Insert(t.widths, costColumn, 8), slices.Insert(titles, costColumn, "cost")
		t.widths[costColumn-1] = -len("none-within (length)") // the verdict names its measure
	}
	t.line(titles...)
}

func (t *compareTable) line(cells ...string) {
	for i, cell := range cells {
		cell = render.Clean(cell)
		gap := strings.Repeat(" ", max(max(t.widths[i], -t.widths[i])-uniseg.StringWidth(cell), 0))
		if cells[i] = gap + cell; t.widths[i] < 0 {
			cells[i] = cell + gap
		}
	}
	t.println(strings.TrimRight(strings.Join(cells, "  "), " "))
}

func (t *compareTable) println(text string) {
	if t.err == nil {
		_, t.err = fmt.Fprintln(t.out, text)
	}
}

func (t *compareTable) row(r compare.Run) {
	if r.IsInvalid() {
		t.line(r.Name, "", r.Verdict())
		return
	}
	if r.Costs && !t.costs {
		t.println("")
		t.head(true)
	}
	var length string
	var notes []string
	switch {
	case r.Length() != nil:
		length = strconv.Itoa(*r.Length())
	case r.Solution != nil && r.Solution.Brief != "":
		notes = append(notes, r.Solution.Brief)
	case r.LowerBound > 0 && r.Bound() != nil:
		length = fmt.Sprint(">", r.LowerBound-1)
	}
	switch {
	case r.Backend == "presolve":
		notes = append(notes, "by presolve")
	case (r.Contender == "auto" || r.Static && !strings.HasPrefix(r.Contender, string(r.Engine))) && r.Status != plan.Unknown:
		notes = append(notes, "by "+string(r.Engine))
	}
	if r.GaveUp() {
		notes = append(notes, r.Reason)
	}
	verdict := r.Verdict()
	if measure := r.Measure(); measure != "" {
		verdict += " (" + string(measure) + ")"
	}
	cells := []string{r.Name, r.Contender, verdict, length, formatSeconds(r.Seconds), formatMemory(r.Memory),
		formatCount(r.Stats.States), formatCount(r.Stats.Variables), formatCount(r.Stats.Clauses), formatCount(r.Stats.Conflicts), strings.Join(notes, "; ")}
	if t.costs {
		cells = slices.Insert(cells, costColumn, formatCost(r))
	}
	t.line(cells...)
}

func formatCost(r compare.Run) string {
	switch {
	case r.PlanCost() != nil:
		return strconv.Itoa(r.Cost)
	case r.LeastCost() != nil && r.CostBound > 0:
		return fmt.Sprint(">", r.CostBound-1)
	}
	return ""
}

// summarise ends the table with each contender's totals, if it ran more than once, and with any disagreements.
func (t *compareTable) summarise(runs []compare.Run, contenders []contender) error {
	t.println("")
	if ranTwice(runs) {
		t.widths = []int{t.widths[1], 12, 10, 11}
		t.line("engine", "finished", "total time", "most memory")
		for _, c := range contenders {
			t.total(c.name, runs)
		}
		t.println("")
	}
	var variants, disagreements []string
	for _, run := range runs {
		if run.Variant != "" && !slices.Contains(variants, run.Variant) {
			variants = append(variants, run.Variant)
		}
		if run.Disagreement != "" {
			disagreements = append(disagreements, render.Clean("DISAGREEMENT on "+run.Name+": "+run.Disagreement))
		}
	}
	if variants != nil {
		t.println(render.Clean("Rules: " + strings.Join(variants, "; ") + "."))
	}
	if len(disagreements) == 0 {
		disagreements = []string{"No disagreements."}
	}
	t.println(strings.Join(slices.Compact(disagreements), "\n"))
	return t.err
}

func ranTwice(runs []compare.Run) bool {
	ran := map[string]bool{}
	for _, run := range runs {
		ran[run.Contender] = true
	}
	return len(runs) > len(ran) || len(runs) > 1 && ran[""] // a faulty level has no contender
}

func (t *compareTable) total(contender string, runs []compare.Run) {
	var started, finished int
	var seconds float64
	var memory *int64
	for _, run := range runs {
		if run.Contender != contender {
			continue
		}
		if started, seconds = started+1, seconds+run.Seconds; run.Finished() {
			finished++
		}
		if memory == nil || run.Memory != nil && *run.Memory > *memory {
			memory = run.Memory
		}
	}
	if started > 0 {
		t.line(contender, fmt.Sprintf("%d of %d", finished, started), formatSeconds(seconds), formatMemory(memory))
	}
}

func formatSeconds(seconds float64) string {
	switch {
	case seconds < 0.01:
		return fmt.Sprintf("%.2f ms", seconds*1000)
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	}
	return fmt.Sprintf("%.2f s", seconds)
}

func formatMemory(bytes *int64) string {
	if bytes == nil {
		return "?"
	}
	return budget.Bytes(*bytes)
}

func formatCount(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
