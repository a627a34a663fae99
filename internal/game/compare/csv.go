package compare

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// WriteCSV writes a header and a row for each run. A figure that a run does not have is an empty cell.
func WriteCSV(w io.Writer, runs []Run) error {
	rows := [][]string{{
		"name", "contender", "status", "length", "lower_bound", "water", "engine", "backend", "seconds", "memory_bytes",
		"states", "variables", "clauses", "conflicts", "reason", "disagreement", "measure", "cost", "cost_bound", "rules",
		"objective", "bound",
	}}
	for _, r := range runs {
		objective, bound := map[string]*int{}, (*int)(nil) // the objective goes in the column of its name
		if s := r.Solution; s != nil {
			objective[s.Key], bound = s.Objective, s.Bound
		}
		rows = append(rows, []string{
			textCell(r.Name), textCell(r.Contender), r.Verdict(), optional(r.Length()), optional(r.Bound()), optional(objective["water"]),
			string(r.Engine), textCell(r.Backend), strconv.FormatFloat(r.Seconds, 'f', 6, 64), optional(r.Memory),
			count(r.Stats.States), count(r.Stats.Variables), count(r.Stats.Clauses), count(r.Stats.Conflicts), textCell(r.Reason), textCell(r.Disagreement),
			string(r.Measure()), optional(r.PlanCost()), optional(r.LeastCost()), textCell(r.Variant),
			optional(objective["objective"]), optional(bound),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// textCell keeps a spreadsheet from running text as a formula. A spreadsheet that splits at semicolons ignores the
// quotes in a comma-separated line, so what follows a semicolon can begin a cell too.
func textCell(text string) string {
	parts := strings.Split(printable(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || r == '"' }), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// printable replaces control characters, which a terminal would obey and XML forbids.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xfffe || r == 0xffff {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func optional[N int | int64](n *N) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(int64(*n), 10)
}

func count(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
