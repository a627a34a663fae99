package cp

import (
	"math/big"
	"slices"
)

// Positive cycles. Inequalities such as x < y and y < x push each other's bounds a step at a time, for as long as the
// domains are wide. When a bound keeps changing, the inequalities that last pushed it are followed back, as in the
// Bellman-Ford algorithm. If they form a cycle, their sum, in which the cycle's variables cancel, may fail at once.

// An inequality says that the sum of the terms is at most limit, if the facts of when hold.
type inequality struct {
	when  []Fact
	terms []term
	limit int
}

// A pusher is a propagator whose inferences may follow from an inequality.
type pusher interface {
	// inequality returns one whose conditions hold, and by which the bound of x was raised with hint.
	inequality(e *Engine, x Var, hint int32) (inequality, bool)
}

// A link is an inequality in which the bound of from has raised that of to.
type link struct {
	inequality
	to, from Var
}

// firstCycleCheck is the number of changes in a round at which a bound is first suspected. Then it is each double of that.
const firstCycleCheck = 8

// checkCycle returns false if the bound of x, which has just changed, is being pushed by a cycle that cannot hold.
func (e *Engine) checkCycle(x Var) bool {
	if n := e.changes(x); n < firstCycleCheck || n&(n-1) != 0 || e.vars[x].changedAt != e.clock {
		return true
	}
	var path []link
	at := map[Var]int{}
	for {
		if start, met := at[x]; met {
			return e.checkSum(path[start:])
		}
		l, ok := e.linkTo(x)
		if !ok {
			return true
		}
		at[x], path, x = len(path), append(path, l), l.from
		e.Tick(12 + len(l.terms))
	}
}

// linkTo returns the inequality that last raised x in this round, and its term that has changed most recently.
func (e *Engine) linkTo(x Var) (l link, ok bool) {
	c := e.vars[x].cause
	if c.by == nobody || c.hint < 0 {
		return l, false
	}
	p, ok := e.propagators[c.by].(pusher)
	if ok {
		l.inequality, ok = p.inequality(e, x, c.hint)
	}
	latest := e.roundBegan
	for _, t := range l.terms {
		if at := e.vars[t.x].changedAt; t.x != x.Neg() && at > latest {
			l.from, latest = t.x, at
		}
	}
	l.to = x
	return l, ok && latest > e.roundBegan && l.scaleOf(x.Neg()) > 0
}

func (q inequality) scaleOf(x Var) int64 {
	if i := slices.IndexFunc(q.terms, func(t term) bool { return t.x == x }); i >= 0 {
		return int64(q.terms[i].scale)
	}
	return 0
}

// checkSum adds up a cycle, and fails if the bounds break the sum. Any positive multipliers give a valid inequality.
func (e *Engine) checkSum(cycle []link) bool {
	const mostBits = 256
	var because []Fact
	var order []Var
	scales, slack, multiplier := map[Var]*big.Rat{}, new(big.Rat), big.NewRat(1, 1)
	add := func(to, scale *big.Rat, k int) { to.Add(to, new(big.Rat).Mul(scale, big.NewRat(int64(k), 1))) }
	for i, l := range cycle {
		if i > 0 {
			multiplier.Mul(multiplier, big.NewRat(cycle[i-1].scaleOf(l.to), l.scaleOf(l.to.Neg())))
		}
		if multiplier.Num().BitLen()+multiplier.Denom().BitLen() > mostBits {
			return true
		}
		because = append(because, l.when...)
		add(slack, multiplier, l.limit)
		for _, t := range l.terms {
			x := t.x &^ 1
			if scales[x] == nil {
				scales[x], order = new(big.Rat), append(order, x)
			}
			add(scales[x], multiplier, t.scale*(1-2*int(t.x&1)))
		}
		e.Tick(60 * len(l.terms))
	}
	for _, x := range order {
		scale := scales[x]
		if scale.Sign() < 0 {
			x = x.Neg()
			scale.Neg(scale)
		}
		if scale.Sign() != 0 {
			add(slack, scale, -e.mins[x])
			because = append(because, e.Floor(x.View()))
		}
	}
	return slack.Sign() >= 0 || e.Fail(because...)
}
