package game

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/decant/decant/internal/check/rules"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/model"
)

// A System is a puzzle as it was stated for the library.
type System struct {
	*ir.System
	Moves []Move // by action
	// Show, if set, draws a state as text. Otherwise, or if it fails, the variables are listed.
	Show func(state model.Solution) (string, error)
	// Impossible, if set, is why no state that can be reached meets the goal, in the puzzle's own words.
	// It decides nothing: it takes the place of an engine's reason.
	Impossible string
}

// NewSystem opens a system, and tells its moves as users see them.
func NewSystem[M comparable](system *model.System[M], tell func(M) Move) (*System, error) {
	inner, err := unwrap.System(system)
	if err != nil {
		return nil, err
	}
	s := &System{System: inner, Moves: make([]Move, len(inner.Actions))}
	for i, action := range inner.Actions {
		move, _ := action.Move.(M) // only a nil interface value fails, and it is M's zero
		s.Moves[i] = tell(move)
	}
	return s, nil
}

func (s *System) plan(actions []int) []Move {
	moves := make([]Move, len(actions))
	for i, action := range actions {
		moves[i] = s.Moves[action]
	}
	return moves
}

// After returns the system that starts where some legal moves end.
func (s *System) After(moves []Move) (*System, error) {
	rules := newStated(nil, s)
	end, err := Replay(rules, slices.Clone(moves), nil)
	if err != nil {
		return nil, err
	}
	return rules.From(end).(*stated).system, nil
}

// stated is a puzzle with the default abilities, which all come from its system.
type stated struct {
	Puzzle
	system  *System
	actions func() map[string]int // by the text of their moves
}

func state(ctx context.Context, p Planner, q *plan.Question, maxMemory int64) (*stated, error) {
	if s, ok := p.(*stated); ok {
		return s, nil
	}
	system, err := p.System(ctx, q, maxMemory)
	if err != nil {
		return nil, Invalid(err)
	}
	return newStated(p, system), nil
}

func newStated(p Puzzle, system *System) *stated {
	return &stated{p, system, sync.OnceValue(func() map[string]int {
		actions := make(map[string]int, len(system.Moves))
		for i, move := range system.Moves {
			actions[move.String()] = i
		}
		return actions
	})}
}

func (s *stated) System(context.Context, *plan.Question, int64) (*System, error) {
	return s.system, nil
}

func (s *stated) Subject() rules.Subject { return rules.NewSystem(s.system.System) }

func (s *stated) Encode(m Move) []int {
	if action, known := s.actions()[m.String()]; known {
		return []int{action + 1}
	}
	return []int{0} // which the checker refuses
}

func (s *stated) Start() Position { return &valuation{stated: s, now: s.system.Start} }

// From drops the formulation and the relaxation, which were made for the old start.
func (s *stated) From(p Position) Player {
	inner, system := *s.system.System, *s.system
	inner.Start, inner.Formulation, inner.Relaxation, system.System = p.(*valuation).now, nil, nil, &inner
	return &stated{s.Puzzle, &system, s.actions}
}

var errNever = errors.New("it can never be made in this puzzle")

// A valuation is a state of a system, in play.
type valuation struct {
	*stated
	before, now []int
	last        Move
}

func (v *valuation) Play(m Move) (Move, error) {
	action, known := v.actions()[m.String()]
	if !known {
		return m, errNever
	}
	here := *v.system.System
	here.Start = v.now
	err := here.Play([]int{action}, func(next []int, _ bool) { v.before, v.now, v.last = v.now, slices.Clone(next), m })
	broken, ok := errors.AsType[*ir.PlanError](err)
	switch {
	case !ok:
		return m, err
	case broken.Forbidden:
		return m, fmt.Errorf("it leads to a state where %v, which is forbidden", unwrap.Terms(here.Graph, broken.Unmet.Not())[0])
	case broken.Unmet == ir.False:
		return m, errNever
	}
	return m, fmt.Errorf("it needs %v", unwrap.Terms(here.Graph, broken.Unmet)[0])
}

func (v *valuation) Solved() bool { return ir.NewEvaluator(v.system.Graph, v.now).Holds(v.system.Goal) }

// Unmet names a part of the goal that does not hold.
func (v *valuation) Unmet() string {
	here := *v.system.System
	here.Start = v.now
	_, err := here.Replay(nil)
	if broken, ok := errors.AsType[*ir.PlanError](err); ok && broken.Unmet != ir.False {
		return fmt.Sprint("it needs ", unwrap.Terms(here.Graph, broken.Unmet)[0])
	}
	return "it can never hold"
}

func (v *valuation) Change() Change {
	const most = 16
	var changes []string
	for i, value := range v.now {
		if value != v.before[i] {
			changes = append(changes, fmt.Sprintf("%s: %s -> %s", v.system.Graph.Name(i), v.word(i, v.before[i]), v.word(i, value)))
		}
	}
	if more := len(changes) - most; more > 0 {
		changes = append(changes[:most], fmt.Sprintf("and %d more", more))
	}
	return Change{Text: strings.Join(changes, ", "), Advice: v.last.String(), Cost: v.system.Actions[v.actions()[v.last.String()]].Cost}
}

func (v *valuation) word(variable, value int) string {
	if g := v.system.Graph; g.IsBool(g.Var(variable)) {
		return strconv.FormatBool(value != 0)
	}
	return strconv.Itoa(value)
}

// Show draws the position as text.
func (v *valuation) Show() (picture string, err error) {
	if v.system.Show != nil {
		if picture, err = v.system.Show(unwrap.Solution(v.system.Graph, v.now)); err == nil {
			return picture, nil
		}
	}
	lines := make([]string, len(v.now))
	for i, value := range v.now {
		lines[i] = v.system.Graph.Name(i) + " = " + v.word(i, value)
	}
	return strings.Join(lines, "\n"), err
}
