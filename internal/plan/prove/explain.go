// The reasons for refutations: what is counted, what moves do to it, and what the start and the goal have.

package prove

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/decant/decant/internal/plan/analysis"
	"github.com/decant/decant/internal/plan/analysis/deadend"
	"github.com/decant/decant/internal/plan/analysis/parity"
	"github.com/decant/decant/internal/plan/analysis/price"
	"github.com/decant/decant/internal/plan/analysis/task"
	"github.com/decant/decant/internal/plan/analysis/weight"
)

const countWhich, eachUnit = "count which of these hold: ", "each unit of "

// Explain says in a sentence why there is no plan.
func Explain(r *analysis.Refutation) string {
	switch {
	case r.Weights != nil:
		return explainWeights(r.Task, r.Weights)
	case r.Parity != nil && r.Parity.Pairs:
		return explainPairs(r.Task, r.Parity)
	case r.Parity != nil:
		return explainParity(r.Task, r.Parity)
	case r.Prices != nil:
		return explainPrices(r.Task, r.Prices)
	case r.DeadEnds != nil:
		return explainDeadEnds(r.Task, r.DeadEnds)
	}
	return r.Task.Unsolvable
}

// list joins the first few of n things, and fewer if they are long.
func list(n, most int, thing func(i int) string) string {
	const room = 100 // characters
	var things []string
	for used := 0; len(things) < n; {
		if left := n - len(things); left > 1 && (len(things) == most-1 || used > room) {
			things = append(things, fmt.Sprint(left, " more"))
			break
		}
		things = append(things, thing(len(things)))
		used += len(things[len(things)-1])
	}
	if last := len(things) - 1; last > 0 {
		return strings.Join(things[:last], ", ") + " and " + things[last]
	}
	return strings.Join(things, "")
}

func explainWeights(t *task.Task, w *weight.Weights) string {
	var terms []scored
	var facts []task.Fact // that score
	start, goal := new(big.Int).Set(w.Start), new(big.Int).Set(w.Goal)
	for v := range int32(len(t.Sizes)) {
		// A variable always has one value, so the same amount may be taken from the weight of each.
		of, values := w.Of[t.First()[v]:], t.Values(nil, v, nil)
		base := &of[values[0]]
		if slope := slopeOf(of, values); slope != nil && !t.IsFlag(v) && t.System.ValueNames[t.Sources[v].Var] == nil {
			base = new(big.Int).Sub(base, new(big.Int).Mul(slope, big.NewInt(int64(t.Sources[v].Least+int(values[0])))))
			terms, values = append(terms, scored{slope, eachUnit + t.Name(v)}), nil
		} else if !t.IsFlag(v) {
			base = commonest(of, values)
		}
		for _, value := range values {
			if f := (task.Fact{Var: v, Value: value}); of[value].Cmp(base) != 0 {
				terms, facts = append(terms, scored{new(big.Int).Sub(&of[value], base), t.Describe(f)}), append(facts, f)
			}
		}
		start.Sub(start, base)
		goal.Sub(goal, base)
	}
	terms = slices.DeleteFunc(terms, func(x scored) bool { return x.points.Sign() == 0 })
	if len(terms) == 1 && len(facts) == 1 {
		return explainFixed(t, facts[0])
	}
	slices.SortStableFunc(terms, func(a, b scored) int { return b.points.CmpAbs(a.points) })
	change, bound := "raises", "least"
	if negative := slices.DeleteFunc(slices.Clone(terms), func(x scored) bool { return x.points.Sign() > 0 }); 2*len(negative) > len(terms) {
		change, bound = "lowers", "most"
		for _, x := range append(terms, scored{points: start}, scored{points: goal}) {
			x.points.Neg(x.points)
		}
	}
	points := list(len(terms), maxNamed-1, func(i int) string { return brief(terms[i].points) + " for " + terms[i].what })
	if brief(start) == brief(goal) {
		return fmt.Sprintf("score %s: no move %s the score, and the goal needs a move that does", points, change)
	}
	return fmt.Sprintf("score %s: the start scores %s, no move %s the score, and a goal scores at %s %s", points, brief(start), change, bound, brief(goal))
}

// explainFixed is for a score or a count of one fact, which is plainer without the numbers.
func explainFixed(t *task.Task, f task.Fact) string {
	if t.Start[f.Var] == int(f.Value) {
		return "the start has " + t.Spell(f) + ", no move changes that, and " + otherwise
	}
	return "the goal needs " + t.Spell(f) + ", and no move brings that about"
}

// slopeOf returns the weight of a unit, if the weights of at least two values lie on a line, or else nil.
func slopeOf(weights []big.Int, values []int32) *big.Int {
	if len(values) < 2 {
		return nil
	}
	var rise, want big.Int
	slope := new(big.Int).Quo(rise.Sub(&weights[values[1]], &weights[values[0]]), big.NewInt(int64(values[1]-values[0])))
	for _, value := range values {
		if rise.Sub(&weights[value], &weights[values[0]]).Cmp(want.Mul(slope, big.NewInt(int64(value-values[0])))) != 0 {
			return nil
		}
	}
	return slope
}

// commonest returns the weight that most of the values have, and of several the least.
func commonest(weights []big.Int, values []int32) (best *big.Int) {
	values = slices.SortedFunc(slices.Values(values), func(a, b int32) int { return weights[a].Cmp(&weights[b]) })
	for from, i, most := 0, 0, 0; i < len(values); i++ {
		if weights[values[i]].Cmp(&weights[values[from]]) != 0 {
			from = i
		}
		if i-from+1 > most {
			best, most = &weights[values[i]], i-from+1
		}
	}
	return best
}

func brief(n *big.Int) string {
	if n.IsInt64() {
		return n.String()
	}
	return "about " + new(big.Float).SetInt(n).Text('g', 6)
}

func explainPrices(t *task.Task, p *price.Prices) string {
	var vars []int32
	for _, table := range p.Tables {
		vars = append(vars, table.Vars...)
	}
	slices.Sort(vars)
	vars = slices.Compact(vars)
	reason := "count how often each move is made: no counts take " + list(len(vars), maxNamed-1, func(i int) string { return t.Name(vars[i]) }) + " from the start to the goal"
	if len(p.Landmarks) == 0 {
		return reason
	}
	shortest := slices.MinFunc(p.Landmarks, func(a, b price.Landmark) int { return len(a.Operators) - len(b.Operators) })
	var actions []int
	for _, o := range shortest.Operators {
		actions = append(actions, t.Operators[o].Action)
	}
	actions = slices.Compact(actions)
	moves := list(len(actions), 3, func(i int) string { return fmt.Sprint(t.System.Actions[actions[i]].Move) })
	if len(actions) > 1 {
		moves = "one of " + moves
	}
	return reason + " and also include the moves that every plan needs, such as " + moves
}

func explainParity(t *task.Task, count *parity.Count) string {
	odd := false
	facts := make([]task.Fact, len(count.Of))
	for i, pair := range count.Of {
		if facts[i] = pair[0]; t.IsFlag(facts[i].Var) && facts[i].Value == 0 {
			facts[i].Value, odd = 1, !odd
		}
	}
	if len(facts) == 1 {
		return explainFixed(t, facts[0])
	}
	counted := list(len(facts), maxNamed, func(i int) string { return t.Describe(facts[i]) })
	kept, goal := keepsParity(odd)
	return fmt.Sprintf("%s%s. %s, and %s", countWhich, counted, kept, goal)
}

func explainPairs(t *task.Task, count *parity.Count) string {
	counted := list(len(count.Of), 4, func(i int) string {
		if pair := count.Of[i]; pair[0] != pair[1] {
			return t.Describe(pair[0]) + " with " + t.Describe(pair[1])
		}
		return t.Describe(count.Of[i][0])
	})
	kept, goal := keepsParity(false)
	return fmt.Sprintf("count which of these facts and pairs of facts hold: %s. %s, and %s", counted, kept, goal)
}

func keepsParity(oddStart bool) (kept, goal string) {
	start, other := "even", "odd"
	if oddStart {
		start, other = other, start
	}
	return "The count is " + start + " at the start, every move changes it by an even number", "in a goal it is " + other
}

func explainDeadEnds(t *task.Task, p *deadend.Proof) string {
	var vars []int32
	for _, f := range p.Facts {
		if !slices.Contains(vars, f.Var) {
			vars = append(vars, f.Var)
		}
	}
	followed := list(len(vars), maxNamed-1, func(i int) string { return t.Name(vars[i]) })
	relaxed := ", even if no other variable stands in the way"
	if len(vars)+int(min(p.Resource.Var+1, 1)) == len(t.Sources) {
		relaxed = ""
	}
	switch {
	case p.Resource.Var < 0 && relaxed == "":
		return "no reachable state meets the goal"
	case p.Resource.Var < 0:
		return fmt.Sprintf("no moves give %s values that meet the goal%s", followed, relaxed)
	case len(vars) == 0:
		return fmt.Sprintf("no move refills %s, and the goal needs more of it than the start has", t.Name(p.Resource.Var))
	}
	r := p.Resource.Var
	return fmt.Sprintf("no move refills %s, and from %s it runs out before %s can meet the goal%s",
		t.Name(r), t.Spell(task.Fact{Var: r, Value: int32(t.Start[r])}), followed, relaxed)
}
