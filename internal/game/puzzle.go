package game

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/decant/decant/internal/check/rules"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/plan/search"
	"github.com/decant/decant/internal/sys/infile"
	"github.com/decant/decant/model"
)

// A Puzzle is a valid puzzle, and a [Planner] or a [Static] too. Any number of goroutines may use it at once.
type Puzzle interface{ Describe() Description }

// A Description is a puzzle in words. Users' text in it need not be made safe.
type Description struct {
	Kind      string   // as within a sentence, such as "rain water"
	Size      string   // a phrase, such as "9 tubes of capacity 4, 7 colours"
	Rules     []string // a sentence for each rule that could have been another
	Variant   string   // those rules in a few words
	Costs     bool     // moves have costs of their own; otherwise each costs 1
	Trusts    []string // what made its system of its files, which a certificate about that system rests on
	Pictured  bool     // its positions draw themselves, and a step is shown as the picture after it
	Mismatch  string   // what to check if a certificate is for another puzzle
	MoveWidth int      // the least columns for a move in a list
	Keys      any      // a struct of what each JSON result says of the puzzle, or nil
}

// A Move is one step of a plan. Its text is as in plan files and tells it from every other; its JSON is as in results.
type Move fmt.Stringer

// A Call is the JSON of a move that is a named action with arguments.
type Call[A any] struct {
	Action string `json:"action"`
	Args   []A    `json:"args"`
}

// A Planner is a puzzle whose answer is a plan.
type Planner interface {
	Puzzle
	// System states the puzzle within the budgets. It is called only when an engine or a default needs it.
	// It may leave out what cannot matter to q. If q is nil it has every legal move. The same q gives the same system.
	// An error that is no spent budget is bad input.
	System(ctx context.Context, q *plan.Question, maxMemory int64) (*System, error)
}

// A Static is a puzzle that has no moves.
type Static interface {
	Puzzle
	// Model is like [Planner.System]. With the model comes the way to tell a solution, given the objective's value.
	Model(ctx context.Context, maxMemory int64) (*model.Model, func(s model.Solution, objective int) *Solution, error)
}

// A Solution answers a [Static].
type Solution struct {
	Objective *int   // nil if any solution will do
	Bound     *int   // of a [Declared] puzzle that was optimised: no solution has a better objective
	Key       string // the objective's name in JSON and CSV, such as "water"
	Brief     string // for a table, such as "holds 4"
	// Best and Some word it if it is known to be optimal, and if not: "the map holds at least 4 units of water".
	Best, Some string
	Values     any // a struct of its other JSON keys, which may be a render.Drawer too, or have Show as a [Position] may
}

// A Declared puzzle has variables and requirements that its user chose, so answers may speak of them.
type Declared interface {
	Static
	// Variables returns what tells one solution of its model from another.
	Variables() []model.Int
}

// An Undrawn is the error of a user's own way to draw. The answer stands.
type Undrawn struct{ Err error }

func (e Undrawn) Error() string { return e.Err.Error() }
func (e Undrawn) Unwrap() error { return e.Err }

// IsUndrawn reports whether err is an [Undrawn].
func IsUndrawn(err error) bool { return errors.As(err, new(Undrawn)) }

// A Searcher has a search written by hand. That shares no code with its system, so each checks the other.
type Searcher interface {
	Player
	// Search also says what size of formula the SAT engine would face.
	Search() (search.Puzzle[Move], Size)
}

// A Size tells the engine auto how much to expect of the SAT engine.
type Size int

// The sizes of a formula.
const (
	Small    Size = iota
	Large         // search is expected to win
	Hopeless      // it is not worth stating
)

// An Optimiser has an algorithm of its own, which every engine but sat stands for.
type Optimiser interface {
	Static
	// Optimise returns an optimal solution, and the states that it took.
	Optimise(ctx context.Context, maxMemory int64) (solution *Solution, states int64, err error)
}

// A Player has plain rules. They share no code with its system or its search, so they can check both.
type Player interface {
	Planner
	// Start returns the first position.
	Start() Position
	// From returns the puzzle that starts at one of its positions, and takes that position over.
	From(Position) Player
}

// A Referee has plain rules as a [Player] has, but a move may take them long, so they play a whole plan within the budgets.
type Referee interface {
	Planner
	// Record returns rules that play those moves again at once, up to any that is illegal. They know no other moves,
	// and know only after the last whether the goal is met. They are a Referee too, and so is what their From returns.
	Record(ctx context.Context, moves []Move) (Player, error)
}

// A Position is a puzzle in play. It may also have the method Show() (string, error), which draws it as text,
// and Unmet() string, which names a part of the goal that does not hold.
type Position interface {
	// Play makes a move and returns it with all that it left unsaid, or names the rule that it breaks and changes nothing.
	Play(Move) (Move, error)
	// Change describes the last move played.
	Change() Change
	// Solved reports whether the position meets the goal.
	Solved() bool
}

// A Change is what a move did, for a person.
type Change struct {
	Text   string // beside the move in a list, such as "(3, 0)"
	Advice string // the move as a hint, such as "fill jug 2"
	Cost   int    // where moves have costs
	Units  int    // how much it moved, if anything
	Colour string // of those units, if they have one; that is then shown in place of Text
}

// A PlanReader has its own notation for plans.
type PlanReader interface {
	// ReadPlan reads the moves at path, and leaves it open whether they are legal.
	ReadPlan(ctx context.Context, files *infile.Files, path string) ([]Move, error)
}

// A PlanWriter writes plans in the notation that it reads.
type PlanWriter interface {
	PlanReader
	// WritePlan writes a plan that has passed its check.
	WritePlan(ctx context.Context, w io.Writer, moves []Move) error
}

// A Certifier is known to the checker by rules of its own.
type Certifier interface {
	// Subject returns those rules, which are given the puzzle's data and nothing else of it.
	Subject() rules.Subject
	// Encode returns a legal move as [rules.Subject.Replay] takes it.
	Encode(Move) []int
}

// A Canonical puzzle can tell its duplicates, such as those that differ only in names.
type Canonical interface {
	// Form writes the puzzle in few bytes. Its duplicates have the same hash, and are those of whose forms same is true.
	// Both call step at each small step of their work.
	Form(step func()) (form string, hash uint64, same func(form string) bool)
}

// An Easer can be made easier by degrees.
type Easer interface {
	// Eased yields the puzzle with one aid, two, and so on for as long as more could help, or why the next cannot be had.
	Eased() iter.Seq2[Planner, error]
	// Aid names an aid, such as "extra tube", and returns a struct with the JSON key for a number of them.
	Aid(n int) (noun string, keys any)
}

// NoPlan returns the error for a command or flag that is about plans, if p is a [Static].
func NoPlan(p Puzzle, what string) error {
	if _, static := p.(Static); !static {
		return nil
	}
	return fmt.Errorf("%s has no plan, so %s does not apply to it", p.Describe().Kind, what)
}
