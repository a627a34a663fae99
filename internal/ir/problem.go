package ir

import (
	"context"
	"sync/atomic"
)

// A Model is a static problem over the variables of Graph.
type Model struct {
	Graph       *Graph
	Constraints []Ref
	Named       []Named // further constraints, which an explanation may blame
	Sense       Sense
	Objective   Ref
	Search      Search
	Err         error  // the first misuse; a model with one must not be solved
	Self        *Model // where package model began building it, which gives away a copy; otherwise nil
}

// A Named is a constraint with a name for a person.
type Named struct {
	Name       string
	Constraint Ref
}

// A Sense is the direction of an objective: the factor that makes it a cost.
type Sense int

// The senses.
const (
	Maximize Sense = -1
	Satisfy  Sense = 0
	Minimize Sense = 1
)

// AllConstraints returns the constraints, named or not, in a new slice.
func (m *Model) AllConstraints() []Ref {
	all := append(make([]Ref, 0, len(m.Constraints)+len(m.Named)), m.Constraints...)
	for _, named := range m.Named {
		all = append(all, named.Constraint)
	}
	return all
}

// A System is a planning problem. Each variable of Graph is a state variable, and a state is an assignment.
type System struct {
	Graph *Graph
	Start []int // by variable index
	// ValueNames has, for some variables, what each value means to a person, from the least value up.
	ValueNames map[int][]string
	Actions    []Action
	Always     Ref // holds at the start, and disables any action that would break it
	Goal       Ref
	// Remaining never exceeds the moves needed to reach the goal from a reachable state. It is False, or 0,
	// if the user gave none. It is the user's promise, so a certificate may not rest on it silently.
	Remaining   Ref
	Formulation *Formulation
	Relaxation  *Relaxation
	ActionOf    map[any]int // from Move to index
	HasGoal     bool
	HasCosts    bool       // some action was given a cost
	Err         error      // the first misuse; a system with one must not be solved
	Self        *System    // as for a Model
	AtStart     *Evaluator // only for package model, while it builds
	// Findings holds what the last question about the system has left for a certificate. Copies share it.
	Findings *atomic.Value
}

// An Action is enabled where Guard holds. Guard implies that each effect's value is defined and in its domain.
type Action struct {
	Move    any
	Guard   Ref
	Effects []Effect // at most one for a variable
	Cost    int      // from 0 to MaxCost; 1 where none was given
}

// MaxCost bounds the cost of an action, so that the cost of any plan that fits in memory is far below [Limit].
const MaxCost = 1_000_000_000

// An Effect gives the variable with index Var the value that Value had in the old state.
type Effect struct {
	Var   int
	Value Ref
}

// A Formulation is a second statement of "a plan of at most k moves exists".
type Formulation struct {
	LowerBound int
	Size       func(k int) int // nil, or about how many constraints Within would make
	// Within returns the model for a k of at least LowerBound, and how to read action indexes from its solutions.
	Within func(ctx context.Context, k int) (m *Model, decode func(assignment []int) ([]int, error), err error)
}

// A Relaxation is a model that has a solution if there is a plan of any length.
type Relaxation struct {
	Reason string // why there is no plan, if the model has no solution
	// Build shows fits the model's graph as it grows, and stops with its error.
	Build func(ctx context.Context, fits func(*Graph) error) (*Model, error)
}
