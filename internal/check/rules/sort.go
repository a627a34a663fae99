package rules

import (
	"slices"

	"github.com/decant/decant/internal/ir"
)

// Sort is a water sort level. A state has a cell for each place in each tube, bottom first, that holds 0 or a colour.
// Colours count from 1 in order of first appearance. Tubes of one capacity are kept in rising order of their cells.
type Sort struct {
	pour, goal string
	capacities []int
	given      []int // the start, with the tubes in the level's order
	offsets    []int // of each tube's first cell
	twins      []int // for each tube, the nearest one before it with the same capacity, or -1
	homes      []int // for each colour, the most tubes that it may end in

	next, kept, bottoms []int
	tops                []top
}

// NewSort returns the rules of a valid level. The pour rule and the goal are named as in puzzle files.
func NewSort(tubes [][]string, capacities []int, pour, goal string) *Sort {
	s := &Sort{pour: pour, goal: goal, capacities: capacities, tops: make([]top, len(tubes))}
	colours, units := map[string]int{}, []int{0}
	for t, tube := range tubes {
		cells := make([]int, capacities[t])
		for i, name := range tube {
			if colours[name] == 0 {
				colours[name], units = len(units), append(units, 0)
			}
			cells[i] = colours[name]
			units[cells[i]]++
		}
		twin := t - 1
		for twin >= 0 && capacities[twin] != capacities[t] {
			twin--
		}
		s.offsets, s.twins, s.given = append(s.offsets, len(s.given)), append(s.twins, twin), append(s.given, cells...)
	}
	for _, n := range units {
		s.homes = append(s.homes, map[string]int{"full": n / slices.Min(capacities), "gathered": 1, "mono": len(tubes)}[goal])
	}
	s.next, s.kept = make([]int, len(s.given)), make([]int, len(units))
	return s
}

// Kind implements [Subject].
func (s *Sort) Kind() string { return "watersort" }

// Content implements [Subject].
func (s *Sort) Content() string { return digest(s.Kind(), s.pour, s.goal, s.capacities, s.given) }

// Ranges implements [Space].
func (s *Sort) Ranges() []ir.Interval {
	return slices.Repeat([]ir.Interval{{Hi: len(s.homes) - 1}}, len(s.given))
}

// Start implements [Space].
func (s *Sort) Start() []int { return s.ordered(slices.Clone(s.given)) }

func (s *Sort) tube(state []int, t int) []int { return state[s.offsets[t]:][:s.capacities[t]] }

// ordered sorts the tubes of each capacity in place. No rule or goal tells such tubes apart.
func (s *Sort) ordered(state []int) []int {
	for t := range s.twins {
		for ; s.twins[t] >= 0; t = s.twins[t] {
			earlier, later := s.tube(state, s.twins[t]), s.tube(state, t)
			if slices.Compare(earlier, later) <= 0 {
				break
			}
			for i := range earlier {
				earlier[i], later[i] = later[i], earlier[i]
			}
		}
	}
	return state
}

// A top describes a tube: how high it is filled, the colour that it shows, and the length of that run.
type top struct{ height, colour, run int }

func topOf(tube []int) (t top) {
	for t.height < len(tube) && tube[t.height] != 0 {
		if tube[t.height] != t.colour {
			t.colour, t.run = tube[t.height], 0
		}
		t.height++
		t.run++
	}
	return t
}

// amount returns how much a move into a tube of some capacity takes, or 0 if it is not allowed.
func (s *Sort) amount(source, target top, capacity int) int {
	room := capacity - target.height
	switch {
	case room == 0, target.height > 0 && target.colour != source.colour, s.pour == "whole" && source.run > room:
		return 0
	case s.pour == "single":
		return min(source.run, 1)
	}
	return min(source.run, room)
}

func (s *Sort) move(state []int, from, to int, source, target top, amount int) {
	for i := range amount {
		s.tube(state, from)[source.height-1-i], s.tube(state, to)[target.height+i] = 0, source.colour
	}
}

// Replay implements [Subject]. A move is its source and its target, counting from 1.
func (s *Sort) Replay() ([]int, func([]int) bool) {
	state := slices.Clone(s.given)
	return state, func(move []int) bool {
		if len(move) != 2 || move[0] == move[1] || slices.Min(move) < 1 || slices.Max(move) > len(s.capacities) {
			return false
		}
		from, to := move[0]-1, move[1]-1
		source, target := topOf(s.tube(state, from)), topOf(s.tube(state, to))
		amount := s.amount(source, target, s.capacities[to])
		s.move(state, from, to, source, target, amount)
		return amount > 0
	}
}

// Successors implements [Space].
func (s *Sort) Successors(state []int, visit func([]int) bool) {
	for t := range s.tops {
		s.tops[t] = topOf(s.tube(state, t))
	}
	for to, target := range s.tops {
		if target.height == s.capacities[to] {
			continue
		}
		for from, source := range s.tops {
			if amount := s.amount(source, target, s.capacities[to]); amount > 0 && from != to {
				copy(s.next, state)
				s.move(s.next, from, to, source, target, amount)
				if !visit(s.ordered(s.next)) {
					return
				}
			}
		}
	}
}

// Goal implements [Space].
func (s *Sort) Goal(state []int) bool {
	clear(s.kept)
	for t, capacity := range s.capacities {
		shown := topOf(s.tube(state, t))
		if shown.height == 0 {
			continue
		}
		s.kept[shown.colour]++
		if shown.run < shown.height || s.goal == "full" && shown.height < capacity || s.goal == "gathered" && s.kept[shown.colour] > 1 {
			return false
		}
	}
	return true
}

// Bound implements [Space] with the counting bound: the runs, less the bottom runs that each colour has a home for.
// Under the rule "single" it counts units, and the longest bottom runs stay. It is 0 in a goal, and no move lowers it by more than 1.
func (s *Sort) Bound(state []int) (bound int) {
	single, colours := s.pour == "single", len(s.homes)
	s.bottoms = s.bottoms[:0]
	for t := range s.capacities {
		tube, pieces, bottom := s.tube(state, t), 0, 0
		for i := 0; i < len(tube) && tube[i] != 0; i++ {
			if single || i == 0 || tube[i] != tube[i-1] {
				if bottom == pieces && tube[i] == tube[0] {
					bottom++
				}
				pieces++
			}
		}
		bound += pieces
		s.bottoms = append(s.bottoms, bottom*colours+tube[0])
	}
	if single {
		slices.Sort(s.bottoms)
	}
	clear(s.kept)
	for _, bottom := range slices.Backward(s.bottoms) {
		if colour := bottom % colours; s.kept[colour] < s.homes[colour] {
			s.kept[colour]++
			bound -= bottom / colours
		}
	}
	return bound
}
