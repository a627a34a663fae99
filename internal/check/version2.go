package check

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/decant/decant/internal/check/input"
	"github.com/decant/decant/internal/check/lemma"
	"github.com/decant/decant/internal/check/rules"
	"github.com/decant/decant/internal/work"
)

// Content2 returns the digest that version 2 knows a system by. Unlike that of version 1, it covers the costs.
func Content2(s *rules.System) string {
	hash := sha256.New()
	fmt.Fprintln(hash, s.Content())
	for _, action := range s.Symbolic().Actions {
		fmt.Fprintln(hash, action.Cost)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Limits returns the plans that the evidence for a claim must rule out, in version 2.
func (c Claim) Limits() lemma.Limits {
	l := lemma.Limits{ByCost: c.About == Cost || c.About == CostWithinSteps, Most: c.Steps, Other: c.Cost}
	if l.ByCost {
		l.Most, l.Other = l.Other, l.Most
	}
	if c.About == Moves || c.About == Cost {
		l.Other = lemma.Unlimited
	}
	switch c.Status {
	case Optimal:
		l.Most--
	case Unsolvable:
		l.Most = lemma.Unlimited
	}
	l.Most, l.Other = min(l.Most, lemma.Unlimited), min(l.Other, lemma.Unlimited)
	return l
}

func (v *verifier) version2(ctx context.Context) error {
	system, isSystem := v.subject.(*rules.System)
	if !isSystem || v.Puzzle != system.Kind() || v.Content != Content2(system) {
		return ErrOtherPuzzle
	}
	if !v.Evidence.InVersion2() || v.Status == Solved || v.Status == NoneExactly {
		return fmt.Errorf("evidence of the kind %.40q cannot show this claim for this puzzle", v.Evidence)
	}
	v.trust("the system's start, actions, costs, forbidden states and goal, as package model defines them")
	limits := v.Limits()
	if v.Status == Optimal {
		if err := v.measuredPlan(ctx, system); err != nil {
			return err
		}
	}
	proof, err := lemma.Read(input.Strict{Reader: v.in, Meter: work.Of(ctx)}, system.Symbolic(), limits)
	if err != nil {
		return err
	}
	if proof.ListsStates != (v.Evidence == BoundedStates) {
		return errors.New("the evidence is not of the kind that the header names")
	}
	v.trusts = append(v.trusts, proof.Trusts...)
	return proof.Conclude()
}

// measuredPlan checks a line of actions: a plan that measures what the claim says, within its other limit.
func (v *verifier) measuredPlan(ctx context.Context, system *rules.System) error {
	moves, err := v.in.Numbers()
	if err != nil {
		return err
	}
	state, play := system.Replay()
	cost := 0
	for i := range moves {
		if err := work.Poll(ctx, 0); err != nil {
			return err
		}
		if !play(moves[i : i+1]) {
			return v.in.Errorf("move %d of the plan is illegal", i+1)
		}
		cost += system.Symbolic().Actions[moves[i]-1].Cost
	}
	measure, other, claimed, limits := len(moves), cost, v.Steps, v.Limits()
	if limits.ByCost {
		measure, other, claimed = other, measure, v.Cost
	}
	switch {
	case !system.Goal(state):
		return errors.New("the plan does not reach the goal")
	case measure != claimed || other > limits.Other:
		return fmt.Errorf("the plan has a length of %d and a cost of %d, which is not what is claimed", len(moves), cost)
	}
	return nil
}
