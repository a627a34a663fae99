package game

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/work/budget"
)

// A Result is the library's, with what the commands add to it.
type Result struct {
	plan.Result[Move]
	Question plan.Question
	Costs    bool      // moves have costs, or the question is about cost, so it is told beside length
	Err      error     // why there is no answer, unless a budget ran out: bad input, or a failure
	Static   bool      // the puzzle has no plans, so neither lengths nor their bound apply
	Solution *Solution // if Static and Found
	Conflict []string  // the named requirements that leave a [Declared] puzzle no solution; nil if they are not known
	Rules    Player    // on which to show the plan; nil if the puzzle was never stated
	Keys     any       // as in a [Description]
	Seconds  float64

	Certificate, Evidence string // the file that was written, and its kind
	Remedy                string // what would give an unsolvable puzzle a plan, such as "1 extra tube"
	Roundabout            string // under [Options].Direct, the budget that ran out before the first move was known to be progress

	stated *stated // the system that was solved, if a certificate is to be made
}

type invalid struct{ error }

func (e invalid) Unwrap() error { return e.error }

// Invalid marks an error as bad input, unless it is a spent budget.
func Invalid(err error) error {
	if _, spent := budget.Spent(err); spent || err == nil {
		return err
	}
	return invalid{err}
}

// Fault returns the result that stands for an error, where one puzzle of many must not stop the others.
// A spent budget is giving up.
func Fault(err error) Result {
	if reason, spent := budget.Spent(err); spent {
		return Result{Result: plan.Result[Move]{Reason: reason}}
	}
	return Result{Result: plan.Result[Move]{Reason: err.Error()}, Err: err}
}

// IsInvalid reports whether r stands for bad input.
func (r Result) IsInvalid() bool { return errors.As(r.Err, new(invalid)) }

// Failed reports whether a backend failed, or an answer failed its check.
func (r Result) Failed() bool { return r.Err != nil && !r.IsInvalid() }

// GaveUp reports whether a budget ran out before the engine had said all that it can.
func (r Result) GaveUp() bool {
	return r.Err == nil && (r.Status == plan.Unknown || r.Status == plan.Solved && r.Reason != "")
}

// Verdict returns the status as it is printed.
func (r Result) Verdict() string {
	switch {
	case r.IsInvalid():
		return "invalid"
	case r.Failed():
		return "failed"
	}
	return r.Status.String()
}

// Length returns the length of the plan, or nil if there is none.
func (r Result) Length() *int {
	if r.Static || !r.Found() {
		return nil
	}
	return new(len(r.Moves))
}

// Bound returns the lower bound, or nil if none applies.
func (r Result) Bound() *int {
	if r.Static || r.Err != nil || r.Status == plan.Unsolvable {
		return nil
	}
	return &r.LowerBound
}

// PlanCost returns the cost of the plan, or nil if there is none to tell.
func (r Result) PlanCost() *int {
	if !r.Costs || !r.Found() {
		return nil
	}
	return &r.Cost
}

// LeastCost returns what no plan is cheaper than, or nil if that does not apply.
func (r Result) LeastCost() *int {
	if !r.Costs || r.Bound() == nil {
		return nil
	}
	return &r.CostBound
}

// ClaimsCost reports whether the status is a claim about cost, which must not be taken for one about length.
func (r Result) ClaimsCost() bool {
	return r.Status != plan.Unknown && r.Question.MaxCost != nil || r.Status == plan.Optimal && r.Question.Objective == plan.Cheapest
}

// Measure returns what an optimum or a "none" is about, "cost" or "length", where it could be either; and otherwise "".
func (r Result) Measure() Aim {
	switch {
	case !r.Costs || r.Status != plan.Optimal && r.Status != plan.NoneWithin && r.Status != plan.NoneExactly:
		return ""
	case r.ClaimsCost():
		return LeastCost
	}
	return FewestMoves
}

// MarshalJSON writes r as --json prints it: the verdict first, and what can be long last.
func (r Result) MarshalJSON() ([]byte, error) {
	var objective, values any
	var bound *int
	if s := r.Solution; s != nil {
		if values, bound = s.Values, s.Bound; s.Objective != nil {
			objective = map[string]int{s.Key: *s.Objective}
		}
	}
	if r.Length() != nil && r.Moves == nil {
		r.Moves = []Move{}
	}
	return JoinJSON(struct {
		Status     string `json:"status"`
		Reason     string `json:"reason,omitempty"`
		Measure    Aim    `json:"measure,omitempty"`
		Cost       *int   `json:"cost,omitempty"`
		CostBound  *int   `json:"cost_bound,omitempty"`
		Length     *int   `json:"length,omitempty"`
		LowerBound *int   `json:"lower_bound,omitempty"`
	}{r.Verdict(), r.Reason, r.Measure(), r.PlanCost(), r.LeastCost(), r.Length(), r.Bound()}, objective, r.Keys, struct {
		Bound       *int        `json:"bound,omitempty"`
		Conflict    []string    `json:"conflict,omitzero"`
		Engine      plan.Engine `json:"engine,omitempty"`
		Backend     string      `json:"backend,omitempty"`
		Seconds     float64     `json:"seconds"`
		States      int64       `json:"states,omitempty"`
		Variables   int64       `json:"variables,omitempty"`
		Clauses     int64       `json:"clauses,omitempty"`
		Conflicts   int64       `json:"conflicts,omitempty"`
		CutShort    string      `json:"cut_short,omitempty"`
		Certificate string      `json:"certificate,omitempty"`
		Evidence    string      `json:"evidence,omitempty"`
		Moves       []Move      `json:"moves,omitzero"`
	}{bound, r.Conflict, r.Engine, r.Backend, r.Seconds, r.Stats.States, r.Stats.Variables, r.Stats.Clauses, r.Stats.Conflicts, r.Stats.CutShort, r.Certificate, r.Evidence, r.Moves}, values)
}

// JoinJSON writes one object with the keys of several, in their order. Any of them may be nil.
func JoinJSON(objects ...any) ([]byte, error) {
	var members [][]byte
	for _, object := range objects {
		text, err := json.Marshal(object)
		if err != nil {
			return nil, err
		}
		if text[0] == '{' && len(text) > len("{}") {
			members = append(members, text[1:len(text)-1])
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}
