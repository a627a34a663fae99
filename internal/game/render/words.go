package render

import (
	"fmt"
	"strings"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/sys/infile"
)

const maxTitleWidth = 60

// Count writes a number of things, such as "1 move" or "1,024 moves".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A heading is a level in words that are safe to show.
type heading struct {
	Title, Size string
	Rules       []string
}

// headingOf gives the level's name as the title, or else its kind.
func headingOf(level game.Level) heading {
	d := level.Puzzle.Describe()
	h := heading{Title: shorten(level.Name, maxTitleWidth), Size: Clean(d.Size)}
	if level.Name == "" || level.Name == infile.Name("-") {
		h.Title = strings.ToUpper(d.Kind[:1]) + d.Kind[1:]
	}
	for _, rule := range d.Rules {
		h.Rules = append(h.Rules, Clean(rule))
	}
	return h
}

// A verdict is a result in words.
type verdict struct {
	Word   string // such as "Optimal"
	Detail string // what follows its colon
	Tone   string // "yes", "no" or "open"
}

func (v verdict) String() string { return v.Word + ": " + v.Detail }

func verdictOf(r game.Result) verdict {
	reason := strings.TrimSuffix(Clean(r.Reason), ".")
	or := func(fallback string) string {
		if reason == "" {
			return fallback
		}
		return reason
	}
	switch {
	case r.Solution != nil && r.Status == plan.Optimal:
		return verdict{"Optimal", Clean(r.Solution.Best) + ".", "yes"}
	case r.Solution != nil:
		return verdict{"Solved", some(r.Solution, reason), "yes"}
	}
	found := extent(r)
	if len(r.Moves) == 0 {
		found += "; the start already meets the goal"
	}
	switch r.Status {
	case plan.Optimal:
		if len(r.Moves) > 0 {
			found += "; " + optimum(r)
		}
		return verdict{"Optimal", found + ".", "yes"}
	case plan.Solved:
		// A plan may meet the bound that follows it, though no optimum was asked for.
		if byCost(r) && r.Cost > r.CostBound {
			found += ", not proved cheapest"
		} else if !byCost(r) && len(r.Moves) > r.LowerBound {
			found += ", not proved shortest"
		}
		if reason != "" {
			found += " (" + reason + ")"
		}
		return verdict{"Solved", found + "." + bound(r), "yes"}
	case plan.NoneWithin, plan.NoneExactly:
		word, detail := none(r.Question, r.Status == plan.NoneExactly)
		return verdict{word, or(detail) + ".", "no"}
	case plan.Unsolvable:
		no := verdict{"Unsolvable", or("there is no plan of any length") + ".", "no"}
		if r.Remedy != "" {
			no.Detail += " It could be solved with " + r.Remedy + ", and not with fewer."
		}
		return no
	}
	return verdict{"Gave up", or("there is no answer yet") + ". The question is still open." + bound(r), "open"}
}

// some words a solution that is not known to be optimal.
func some(s *game.Solution, reason string) string {
	detail := Clean(s.Some)
	if s.Bound == nil {
		return detail + "."
	}
	if detail += ", not proved best"; reason != "" {
		detail += " (" + reason + ")"
	}
	return fmt.Sprintf("%s. No solution does better than %d.", detail, *s.Bound)
}

func tallyOf(found int, last game.Result) verdict {
	switch {
	case last.Status == plan.Solved:
		return verdict{"Solved", Count(found, "solution") + "; there is no other.", "yes"}
	case found > 0:
		return verdict{"Gave up", Clean(last.Reason) + " after " + Count(found, "solution") + ". There may be more.", "open"}
	}
	return verdictOf(last)
}

// extent says how long a plan is and, where that is told, what it costs. The measure that was asked about comes first.
func extent(r game.Result) string {
	moves := Count(len(r.Moves), "move")
	switch {
	case byCost(r):
		return fmt.Sprintf("cost %d in %s", r.Cost, moves)
	case r.Costs:
		return fmt.Sprintf("%s at cost %d", moves, r.Cost)
	}
	return moves
}

// byCost reports whether cost is the measure to speak of: it was asked about, or moves have costs and length was not.
func byCost(r game.Result) bool {
	return r.Question.AboutCost() || r.Costs && r.Question.Objective != plan.Shortest && r.Question.Limit == nil
}

func optimum(r game.Result) string {
	switch limit := r.Question.Limit; {
	case r.ClaimsCost() && limit != nil:
		return "no plan of at most " + Count(*limit, "move") + " is cheaper"
	case r.ClaimsCost():
		return "no cheaper plan exists"
	}
	return "no shorter plan exists"
}

func bound(r game.Result) string {
	switch {
	case byCost(r) && r.CostBound > 0:
		return fmt.Sprintf(" Any plan costs at least %d.", r.CostBound)
	case r.LowerBound > 0:
		return " Any plan takes at least " + Count(r.LowerBound, "move") + "."
	}
	return ""
}

// none words the answer that no plan is within the limits of q.
func none(q plan.Question, exact bool) (word, detail string) {
	switch {
	case q.MaxCost == nil && exact:
		return "None of that length", "no plan has exactly that many moves, but another length may have one"
	case q.MaxCost == nil:
		return "None within the limit", "no plan is that short, but a longer one may exist"
	case q.Limit == nil:
		return "None within the limit", fmt.Sprintf("no plan costs at most %d, but a costlier one may exist", *q.MaxCost)
	case exact:
		return "None of that length and cost", fmt.Sprintf("no plan of exactly %s costs at most %d, but a costlier one may exist", Count(*q.Limit, "move"), *q.MaxCost)
	}
	return "None within the limits", fmt.Sprintf("no plan of at most %s costs at most %d, but a longer or a costlier one may exist", Count(*q.Limit, "move"), *q.MaxCost)
}

// credit names what produced a result, and how long it took.
func credit(r game.Result) string {
	var parts []string
	if r.Engine != "" {
		parts = append(parts, "engine "+Clean(string(r.Engine)))
	}
	if r.Backend != "" {
		parts = append(parts, "backend "+Clean(r.Backend))
	}
	return strings.Join(append(parts, fmt.Sprintf("%.3f s", r.Seconds)), ", ")
}
