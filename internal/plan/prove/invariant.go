// Package prove shows that a system has no plan of any length: by linear and modular invariants, by the lemmas of
// the analysis, and by IC3.
package prove

import (
	"context"
	"slices"
	"time"

	"github.com/decant/decant/internal/check/invariant"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// Invariants is what [Guess] found.
type Invariants struct {
	invariant.Invariant        // holds in every reachable state
	Reason              string // if it rules out the goal: a sentence that says so. Otherwise empty
}

// Guess looks for linear and modular invariants, and checks them. It visits no states and calls no solver.
// If they rule out the goal, it keeps only those that this takes. Its only error is the context's.
func Guess(ctx context.Context, s *ir.System) (Invariants, error) {
	trivial := invariant.Trivial(s)
	if _, excluded := trivial.Excludes(ctx, s); excluded {
		return Invariants{trivial, outOfRange}, nil
	}
	strides, changes, err := guessStrides(ctx, s)
	if err != nil {
		return Invariants{}, err
	}
	if strides == nil {
		return Invariants{Invariant: trivial}, nil
	}
	sums := guessSums(ctx, strides, changes)
	candidates := []invariant.Invariant{{Strides: strides}}
	for i := range sums {
		candidates = append(candidates, invariant.Invariant{Strides: strides, Sums: sums[i : i+1]})
	}
	all := invariant.Invariant{Strides: strides, Sums: sums}
	for _, inv := range append(candidates, all, invariant.Invariant{Strides: strides, Sums: withVariants(sums, strides)}) {
		if clashes, excluded := inv.Excludes(ctx, s); excluded && inv.Check(ctx, s) == nil {
			return Invariants{inv, explain(s, inv, clashes)}, nil
		}
		if err := ctx.Err(); err != nil {
			return Invariants{}, err
		}
	}
	if len(sums) == 0 && slices.Equal(strides, trivial.Strides) || all.Check(ctx, s) != nil {
		all = trivial
	}
	return Invariants{Invariant: all}, ctx.Err()
}

// guessStrides is congruence analysis (Granger, 1989). It supposes that no variable changes, and lowers their
// strides until the actions keep them.
// It returns the changes that the actions then make, or no strides if long sums make that too slow, and the changes too many.
func guessStrides(ctx context.Context, s *ir.System) (strides []int, all []invariant.Change, err error) {
	const actionTime, longSumsTime = 6 * time.Microsecond, 100 * time.Millisecond
	defer budget.Catch(&err)
	meter := work.Of(ctx)
	deadline := meter.Spent() + longSumsTime
	strides = make([]int, len(s.Start))
	for lowered := true; lowered; {
		lowered, all = false, all[:0]
		for _, action := range s.Actions {
			if meter.Spent() > deadline {
				return nil, nil, nil
			}
			meter.Tick(actionTime)
			deadline += actionTime
			for _, change := range invariant.Changes(s, strides, action, meter) {
				all = append(all, change)
				for _, d := range change {
					stride := ir.GCD(strides[d.Var], d.By)
					lowered, strides[d.Var] = lowered || stride != strides[d.Var], stride
				}
			}
		}
	}
	return strides, all, nil
}
