// Package compare sets the results of several engines on the same puzzles side by side: it measures their memory,
// finds where they disagree, and writes them as CSV and as a plot.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/plan"
)

// A Run is one contender's result on one puzzle.
type Run struct {
	Name      string
	Contender string // what was asked to answer, such as "astar" or "sat/z3"
	// Number is the place of the puzzle, from 1, among the Puzzles of all shards.
	Number, Puzzles int
	game.Result
	Memory       *int64 // nil if it could not be measured
	Variant      string // of the rules, if the kind has a choice
	Disagreement string // among the runs on this puzzle

	length *int
}

// MarshalJSON writes r as --json prints it.
func (r Run) MarshalJSON() ([]byte, error) {
	return game.JoinJSON(struct {
		Name      string `json:"name"`
		Contender string `json:"contender,omitempty"`
		Number    int    `json:"number"`
		Puzzles   int    `json:"puzzles"`
	}{r.Name, r.Contender, r.Number, r.Puzzles}, r.Result, struct {
		Memory       *int64 `json:"memory_bytes,omitempty"`
		Disagreement string `json:"disagreement,omitempty"`
		Rules        string `json:"rules,omitempty"`
	}{r.Memory, r.Disagreement, r.Variant})
}

// Finished reports whether the run gave all the answer that its contender can give.
func (r Run) Finished() bool { return r.Err == nil && !r.GaveUp() }

// Lighten drops what is large in a run, and of no use in a table.
func (r *Run) Lighten() {
	if r.Solution != nil {
		r.Solution.Values = nil
	}
	r.length, r.Moves, r.Rules = r.Length(), nil, nil
}

// Length is [game.Result.Length], also of a run that was lightened.
func (r Run) Length() *int { return cmp.Or(r.length, r.Result.Length()) }

// A claim is what one party says of a puzzle's answer: that it lies from least to most.
// The answer is the length of a shortest plan, the cost of a cheapest, or the best objective. No plan at all is the answer noPlan.
type claim struct {
	who, what   string
	least, most int
}

const noPlan = math.MaxInt

func claimOf(who string, e game.Expectation, bound int) claim {
	c := claim{who: who, what: fmt.Sprint("at least ", bound), least: bound, most: noPlan}
	switch found := e.Status == plan.Optimal || e.Status == plan.Solved; {
	case e.Status == plan.Unsolvable:
		c.least, c.what = noPlan, "unsolvable"
	case e.Status == plan.Optimal && e.Value != nil:
		c.least, c.most, c.what = *e.Value, *e.Value, fmt.Sprint(cmp.Or(e.Key, "optimal in"), " ", *e.Value)
	case found && e.Value != nil && e.Key == "":
		if c.most, c.what = *e.Value, fmt.Sprint("solved in ", *e.Value); bound > 0 {
			c.what += fmt.Sprint(" and at least ", bound)
		}
	case found:
		c.most, c.what = noPlan-1, "solvable"
	}
	return c
}

// Disagreement returns a sentence that names the runs on one puzzle that cannot all be right, or "" if there are none.
// What the puzzle's file expects, if anything, counts as one more opinion. A run that gave up still answers for its lower bound.
func Disagreement(runs []Run, expect *game.Expectation) string {
	var claims, costs []claim
	for _, run := range runs {
		said := game.Expectation{Status: run.Status, Value: run.Length()}
		if run.Costs {
			costs = append(costs, costClaimOf(run))
		}
		if run.Status == plan.Optimal && run.ClaimsCost() {
			said.Status = plan.Solved // a shorter plan may cost more
		}
		if s := run.Solution; s != nil {
			said.Value, said.Key = s.Objective, s.Key
		}
		c := claimOf(run.Contender, said, *cmp.Or(run.Bound(), new(math.MinInt)))
		if s := run.Solution; s != nil && s.Bound != nil && run.Status == plan.Solved {
			c.least, c.most = min(*s.Objective, *s.Bound), max(*s.Objective, *s.Bound)
			c.what = fmt.Sprintf("%s from %d to %d", s.Key, c.least, c.most)
		}
		claims = append(claims, c)
	}
	if expect != nil {
		claims = append(claims, claimOf("the file", *expect, math.MinInt))
	}
	return cmp.Or(conflict(costs), conflict(claims))
}

// costClaimOf is about the plans that the question allows, which is the same for all the runs on a puzzle.
func costClaimOf(r Run) claim {
	c := claim{who: r.Contender, what: fmt.Sprint("a cost of at least ", r.CostBound), least: r.CostBound, most: noPlan}
	switch {
	case r.Status == plan.Unsolvable:
		c.least, c.what = noPlan, "unsolvable"
	case r.Status == plan.Optimal && r.ClaimsCost():
		c.least, c.most, c.what = r.Cost, r.Cost, fmt.Sprint("optimal at cost ", r.Cost)
	case r.Found():
		if c.most, c.what = r.Cost, fmt.Sprint("solved at cost ", r.Cost); r.CostBound > 0 {
			c.what += fmt.Sprint(" and at least ", r.CostBound)
		}
	}
	return c
}

// conflict names the parties whose claims about one answer cannot all be right.
func conflict(claims []claim) string {
	least, most := math.MinInt, noPlan
	for _, c := range claims {
		least, most = max(least, c.least), min(most, c.most)
	}
	var parties []string
	for _, c := range claims {
		if c.least > most || c.most < least {
			parties = append(parties, c.who+" says "+c.what)
		}
	}
	return strings.Join(parties, ", ")
}
