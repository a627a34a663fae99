// Package game is what the commands know of a puzzle, whatever its kind.
//
// A [Kind] finds puzzles in a command's arguments. A [Puzzle] must be able to state itself for the library, as a
// [Planner] or as a [Static]; that is enough for every command. As in database/sql/driver, it may have further
// abilities, each an interface of its own, and one that it lacks is made up from the statement:
//
//	ability          what it gives                         without it
//	Searcher         a hand-written search                 the system's own actions are searched
//	Optimiser        an algorithm for a static puzzle      the model is solved
//	Declared         every solution, bounds and conflicts  one best solution
//	Player           plain rules, to check each plan       plans are replayed on the system
//	Referee          the same, if they need a budget       the same
//	PlanReader       its own plan files                    a JSON result, or a move a line
//	PlanWriter       the same, to write                    a move a line
//	Certifier        the checker's own rules               certificates are about the system
//	Canonical        a test for duplicates                 none are found
//	Easer            help for an unsolvable puzzle         none is offered
//	render.Drawer    pictures                              text
//
// Each kind has a folder under kinds, and a line in the list there. No other code asks which kind a puzzle is.
package game

import (
	"context"

	"github.com/decant/decant/internal/sys/infile"
)

// A Kind is a way to give puzzles on the command line. A value serves one command, and holds what its flags were set to.
type Kind interface {
	// Names returns the values of --puzzle that choose it.
	Names() []string
	// Flags returns its own flags. Giving one with another kind's puzzle is an error.
	Flags() []Flag
	// Claim returns how many of the first arguments name one puzzle or pack of this kind, or 0 if they are another's.
	// It goes by Input.Named, by the paths, and at most by a glance at a folder or a regular file.
	Claim(in Input) int
	// Open reads the arguments that it claimed, and any other file that they need, through Input.Files.
	Open(ctx context.Context, in Input) (Pack, error)
}

// An Inline kind has flags that stand in for a file. It is opened if any of them is given, with all the arguments.
type Inline interface {
	Kind
	// Usage names the flags that make up a puzzle, such as "--jugs with --target".
	Usage() string
}

// An Input is what a command was given.
type Input struct {
	Args  []string // paths; "-" is standard input
	Named string   // the value of --puzzle, which is one of the kind's names, or ""
	Files *infile.Files
	Print func(text string) // shows what a script prints; it may be nil
}

// A Flag is a command-line flag of a kind.
type Flag struct {
	Name, Usage string
	// Value is a *bool, a **int for a count, a *string for one of Words, or a func(string) error to call at each use.
	Value any
	Words []string
}
