package engine

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/decant/decant/internal/puzzle"
	"github.com/decant/decant/internal/search"
	"github.com/decant/decant/internal/tuned"
)

// Turns are measured in states stored and expanded, not in time, so that a crew's answer is always the same.
const (
	turnExpansions = 128
	// soloWork is what the main search does before any other starts. It is enough for most real levels.
	soloWork = 10_000
)

// What a member is charged for a unit of work. The turn goes to the one that has been charged least.
const (
	// relaxationCharge is low because a level is never easier than its relaxation, so little is lost on a solvable one.
	relaxationCharge = 1
	usualCharge      = 4
	// jugScoutCharge is high because the bound for jugs gives a depth-first search little to go by.
	jugScoutCharge = 32
)

// A crew is searches of one puzzle that take turns on one goroutine: the main one, perhaps a depth-first scout,
// and for water sort the border relaxation, which ends on large unsolvable levels where the others would not.
type crew struct {
	searcher
	question Question
	space    tuned.Space
	members  []*member

	states     int64
	lowerBound int
}

type member struct {
	*search.Search
	algorithm search.Algorithm
	relaxed   bool
	charge    int64
	charged   int64
	states    int64
}

func (s searcher) newCrew(q Question) *crew {
	c := &crew{searcher: s, question: q, space: tuned.New(s.puzzle, tuned.Quick)}
	join := func(m member, space search.Space, steps *int) {
		m.Search = search.New(space, search.Options{Algorithm: m.algorithm, MaxSteps: steps, Memory: s.memory})
		c.members = append(c.members, &m)
	}
	join(member{algorithm: s.algorithm, charge: usualCharge, charged: -soloWork * usualCharge}, c.space, q.Steps)
	if s.scout && s.algorithm != search.DFS {
		scout := member{algorithm: search.DFS, charge: usualCharge}
		if s.puzzle.Jugs != nil {
			scout.charge = jugScoutCharge
		}
		join(scout, c.space, q.Steps)
	}
	if level := s.puzzle.Sort; level != nil {
		join(member{algorithm: search.DFS, relaxed: true, charge: relaxationCharge}, tuned.NewBorders(*level), nil)
	}
	return c
}

// work gives turns until there is an answer, or no member is left that could find one.
func (c *crew) work(ctx context.Context) (puzzle.Result, error) {
	defer c.dismiss(func(*member) bool { return true })
	var spent error
	for len(c.members) > 0 {
		m := slices.MinFunc(c.members, func(a, b *member) int { return cmp.Compare(a.charged, b.charged) })
		found, err := c.turn(ctx, m)
		switch {
		case err != nil && ctx.Err() != nil:
			return giveUp(ctx, c.result(c.algorithm), err)
		case err != nil:
			spent = err
			c.dismiss(func(other *member) bool { return other == m })
			runtime.GC() // its part of the budget is only really free after this
		case found.Outcome == search.Open:
		case found.Outcome != search.Found:
			return c.refutation(m, found), nil
		case m.relaxed:
			c.dismiss(func(other *member) bool { return other == m })
		default:
			plan, err := c.plan(ctx, m, found)
			if !plan.HasPlan() || m.algorithm == c.algorithm || c.question.Kind != Solve {
				return plan, err
			}
			c.post(plan)
			c.dismiss(func(other *member) bool { return other == m || other.relaxed })
		}
	}
	return giveUp(ctx, c.result(c.algorithm), spent)
}

func (c *crew) turn(ctx context.Context, m *member) (search.Result, error) {
	found, err := m.Advance(ctx, turnExpansions)
	stored := found.States - m.states
	m.states, c.states = found.States, c.states+stored
	m.charged += (stored + turnExpansions) * m.charge
	if !m.relaxed && found.LowerBound > c.lowerBound {
		if c.lowerBound = found.LowerBound; found.Outcome == search.Open {
			c.post(c.result(m.algorithm))
		}
	}
	return found, err
}

func (c *crew) dismiss(leaves func(*member) bool) {
	c.members = slices.DeleteFunc(c.members, func(m *member) bool {
		if !leaves(m) {
			return false
		}
		m.Close()
		return true
	})
}

func (c *crew) result(by search.Algorithm) puzzle.Result {
	return puzzle.Result{Status: puzzle.Unknown, LowerBound: new(c.lowerBound), Engine: by.String(), Effort: puzzle.Effort{States: c.states}}
}

func (c *crew) plan(ctx context.Context, m *member, found search.Result) (puzzle.Result, error) {
	result := c.result(m.algorithm)
	moves, err := c.space.Moves(ctx, found.Path)
	if err != nil {
		return giveUp(ctx, result, err)
	}
	result.Status, result.Moves = puzzle.Solved, moves
	if c.question.Kind == Solve && m.algorithm != search.DFS {
		result.Status = puzzle.Optimal
	}
	return result, nil
}

func (c *crew) refutation(m *member, found search.Result) puzzle.Result {
	result := c.result(m.algorithm)
	switch {
	case m.relaxed:
		return impossible(c.result(c.algorithm), c.question, "in whatever order the colours are uncovered, the tubes run out of room")
	case found.Outcome == search.NoneWithin:
		result.Status = puzzle.NoneWithin
		return result
	case c.stuck():
		return impossible(result, c.question, "no move can be made")
	}
	return impossible(result, c.question, "every line of play was searched to its end, and none reaches the goal")
}

func (c *crew) stuck() bool {
	space, stuck := tuned.New(c.puzzle, tuned.Plain), true
	space.Successors(space.Start(), func(search.State) { stuck = false })
	return stuck
}
