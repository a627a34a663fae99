package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/decant/decant/internal/ir"
)

// A Symbolic is a subject that can be stated in expressions, with a variable for each cell.
type Symbolic interface {
	Subject
	Symbolic() *ir.System
}

// System is a user's system, as the evaluator defines it. A state has a cell for each variable.
type System struct {
	s             *ir.System
	before, after *ir.Evaluator
	next          []int
}

// NewSystem returns the rules of s. They leave out what its author only promises:
// the lower bound, the formulation and the relaxation.
func NewSystem(s *ir.System) *System {
	return &System{
		s:      &ir.System{Graph: s.Graph, Start: s.Start, Actions: s.Actions, Always: s.Always, Goal: s.Goal},
		before: ir.NewEvaluator(s.Graph, nil),
		after:  ir.NewEvaluator(s.Graph, nil),
		next:   make([]int, len(s.Start)),
	}
}

// Kind implements [Subject].
func (s *System) Kind() string { return "system" }

// Symbolic implements [Symbolic].
func (s *System) Symbolic() *ir.System { return s.s }

// opNames keeps the content independent of how operators are numbered.
var opNames = map[ir.Op]string{
	ir.OpConst: "const", ir.OpVar: "var", ir.OpLinear: "linear", ir.OpMul: "mul", ir.OpDiv: "div", ir.OpMod: "mod",
	ir.OpAbs: "abs", ir.OpMin: "min", ir.OpMax: "max", ir.OpIf: "if", ir.OpElement: "element", ir.OpAnd: "and",
	ir.OpIff: "iff", ir.OpLe: "le", ir.OpEq: "eq", ir.OpIn: "in", ir.OpAllDifferent: "alldifferent", ir.OpTable: "table",
	ir.OpRegular: "regular", ir.OpCumulative: "cumulative", ir.OpNoOverlap: "nooverlap", ir.OpCircuit: "circuit",
	ir.OpInverse: "inverse", ir.OpLex: "lex", ir.OpCardinality: "cardinality", ir.OpSubcircuit: "subcircuit",
	ir.OpRoutes: "routes", ir.OpBinPacking: "binpacking", ir.OpNoOverlap2D: "nooverlap2d",
	ir.OpAllDifferentExcept: "alldifferentexcept",
}

// Content implements [Subject]. Names, moves and expressions that nothing uses have no part in it.
func (s *System) Content() string {
	g, hash := s.s.Graph, sha256.New()
	numbers := map[ir.Ref]int{} // from 1, in the order written; negative for a negation
	var number func(r ir.Ref) int
	number = func(r ir.Ref) int {
		if r.Negated() {
			return -number(r.Node())
		}
		if numbers[r] == 0 {
			var args []int
			for _, arg := range g.Args(r) {
				args = append(args, number(arg))
			}
			fmt.Fprintln(hash, opNames[g.Op(r)], g.K(r), args, g.Data(r))
			numbers[r] = len(numbers) + 1
		}
		return numbers[r]
	}
	fmt.Fprintln(hash, s.Kind(), s.s.Start, s.Ranges())
	for _, action := range s.s.Actions {
		fmt.Fprintln(hash, "action", number(action.Guard))
		for _, effect := range action.Effects {
			fmt.Fprintln(hash, "effect", effect.Var, number(effect.Value))
		}
	}
	fmt.Fprintln(hash, "always", number(s.s.Always))
	fmt.Fprintln(hash, "goal", number(s.s.Goal))
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Ranges implements [Space].
func (s *System) Ranges() []ir.Interval {
	ranges := make([]ir.Interval, len(s.s.Start))
	for v := range ranges {
		ranges[v].Lo, ranges[v].Hi = s.s.Graph.Bounds(s.s.Graph.Var(v))
	}
	return ranges
}

// Start implements [Space].
func (s *System) Start() []int { return slices.Clone(s.s.Start) }

// apply reports whether an action is allowed in state, which s.before reads, and leaves its result in s.next.
func (s *System) apply(state []int, action ir.Action) bool {
	if !s.before.Holds(action.Guard) {
		return false
	}
	copy(s.next, state)
	for _, effect := range action.Effects {
		s.next[effect.Var] = s.before.Value(effect.Value)
	}
	s.after.Reset(s.next)
	return s.after.Holds(s.s.Always)
}

// Replay implements [Subject]. A move is the number of its action, counting from 1 in the order of declaration.
func (s *System) Replay() ([]int, func([]int) bool) {
	state := s.Start()
	return state, func(move []int) bool {
		s.before.Reset(state)
		legal := len(move) == 1 && move[0] >= 1 && move[0] <= len(s.s.Actions) && s.apply(state, s.s.Actions[move[0]-1])
		if legal {
			copy(state, s.next)
		}
		return legal
	}
}

// Successors implements [Space].
func (s *System) Successors(state []int, visit func([]int) bool) {
	s.before.Reset(state)
	for _, action := range s.s.Actions {
		if s.apply(state, action) && !slices.Equal(state, s.next) && !visit(s.next) {
			return
		}
	}
}

// Goal implements [Space].
func (s *System) Goal(state []int) bool {
	s.after.Reset(state)
	return s.after.Holds(s.s.Goal)
}

// Bound implements [Space].
func (s *System) Bound([]int) int { return 0 }
