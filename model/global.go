package model

import (
	"fmt"

	"github.com/decant/decant/internal/ir"
)

// AllDifferent returns whether no two of xs are equal.
func AllDifferent(xs ...Int) Bool {
	b := over(nil, xs)
	return b.makeBool(b.AllDifferent(b.ints(xs)))
}

// Table returns whether xs equal one of rows.
func Table(xs []Int, rows [][]int) Bool {
	for i, row := range rows {
		if len(row) != len(xs) {
			return failedBool(fmt.Errorf("row %d of a Table has %d values for %d expressions", i, len(row), len(xs)))
		}
	}
	b := over(nil, xs)
	return b.makeBool(b.Table(b.ints(xs), rows))
}

// An Automaton is a deterministic finite automaton. States and symbols are any integers.
// A symbol with no transition rejects the word.
type Automaton struct {
	Start       int
	Accept      []int
	Transitions []Transition
}

// A Transition leads from one state of an [Automaton] to another on reading a symbol.
type Transition struct {
	From, Symbol, To int
}

// Regular returns whether the automaton accepts the word xs.
func Regular(xs []Int, automaton Automaton) Bool {
	inner := ir.Automaton{Start: automaton.Start, Accept: automaton.Accept}
	targets := make(map[[2]int]int, len(automaton.Transitions))
	for _, t := range automaton.Transitions {
		to, seen := targets[[2]int{t.From, t.Symbol}]
		if !seen {
			targets[[2]int{t.From, t.Symbol}] = t.To
			inner.Transitions = append(inner.Transitions, ir.Transition(t))
		} else if to != t.To {
			return failedBool(fmt.Errorf("an Automaton has two transitions from state %d on symbol %d", t.From, t.Symbol))
		}
	}
	b := over(nil, xs)
	return b.makeBool(b.Regular(b.ints(xs), inner))
}

// A Task runs from Start up to, but not at, Start + Duration.
type Task struct {
	Start, Duration Int
}

// End returns the first moment after the task.
func (t Task) End() Int { return t.Start.Add(t.Duration) }

func split(tasks []Task) (starts, durations []Int) {
	for _, task := range tasks {
		starts, durations = append(starts, task.Start), append(durations, task.Duration)
	}
	return starts, durations
}

// NoOverlap returns whether no two tasks run at the same moment. A task of duration 0 overlaps nothing.
// It is false where a duration is negative.
func NoOverlap(tasks ...Task) Bool {
	starts, durations := split(tasks)
	b := over(nil, starts, durations)
	return b.makeBool(b.NoOverlap(b.ints(starts), b.ints(durations)))
}

// Cumulative returns whether, at every moment, the demands of the running tasks sum to at most capacity.
// It is false where a duration, a demand or the capacity is negative.
func Cumulative(tasks []Task, demands []Int, capacity Int) Bool {
	if len(demands) != len(tasks) {
		return failedBool(fmt.Errorf("a Cumulative has %d demands for %d tasks", len(demands), len(tasks)))
	}
	starts, durations := split(tasks)
	b := over(nil, starts, durations, demands, []Int{capacity})
	return b.makeBool(b.Cumulative(b.ints(starts), b.ints(durations), b.ints(demands), b.int(capacity)))
}

// Circuit returns whether going from each i to next[i] is one tour through all of 0 to len(next)-1.
func Circuit(next ...Int) Bool {
	b := over(nil, next)
	return b.makeBool(b.Circuit(b.ints(next)))
}

// Inverse returns whether forward and backward are permutations of 0 to len(forward)-1,
// with backward[j] = i wherever forward[i] = j.
func Inverse(forward, backward []Int) Bool {
	if len(forward) != len(backward) {
		return failedBool(fmt.Errorf("an Inverse has lists of lengths %d and %d", len(forward), len(backward)))
	}
	b := over(nil, forward, backward)
	return b.makeBool(b.Inverse(b.ints(forward), b.ints(backward)))
}

// Lex returns whether xs come before ys in dictionary order, or equal them.
func Lex(xs, ys []Int) Bool { return lex(xs, ys, false) }

// LexStrict returns whether xs come before ys in dictionary order.
func LexStrict(xs, ys []Int) Bool { return lex(xs, ys, true) }

func lex(xs, ys []Int, strict bool) Bool {
	b := over(nil, xs, ys)
	return b.makeBool(b.Lex(b.ints(xs), b.ints(ys), strict))
}

// GlobalCardinality returns whether each values[i] occurs exactly counts[i] times among xs.
// Other values may occur any number of times.
func GlobalCardinality(xs []Int, values []int, counts []Int) Bool {
	if len(counts) != len(values) {
		return failedBool(fmt.Errorf("a GlobalCardinality has %d counts for %d values", len(counts), len(values)))
	}
	b := over(nil, xs, counts)
	return b.makeBool(b.Cardinality(b.ints(xs), values, b.ints(counts)))
}
