package decompose_test

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// A sample is a random global constraint over a few variables.
type sample struct {
	t        *rapid.T
	g        *ir.Graph
	domains  []ir.Domain
	operands []operand
}

// An operand is scale·variable + offset, where a scale of 0 makes a constant.
type operand struct{ variable, scale, offset int }

// variables adds n variables within lo..hi, some with holes, and some with values far outside.
func (s *sample) variables(n, lo, hi int) {
	for range n {
		values := []int{proptest.Between(s.t, lo, hi)}
		for value := lo; value <= hi; value++ {
			if proptest.IntN(s.t, 5) > 0 {
				values = append(values, value)
			}
		}
		if proptest.OneIn(s.t, 8) {
			values[0] = 5000
		}
		d := ir.DomainOf(values...)
		s.domains = append(s.domains, d)
		if slices.Equal(d, ir.Range(0, 1)) {
			s.g.NewBool("")
		} else {
			s.g.NewInt("", d)
		}
	}
}

// A list picks operands out of the values of all of them.
type list func(values []int) []int

// list returns n operands, mostly the variables in turn, but also repeats, constants and views.
func (s *sample) list(n int) ([]ir.Ref, list) {
	first, refs := len(s.operands), make([]ir.Ref, n)
	for i := range refs {
		o := operand{variable: len(s.operands) % len(s.domains), scale: 1}
		switch 13 - proptest.IntN(s.t, 14) { // shrinks to the variable itself
		case 0:
			o.variable = proptest.IntN(s.t, len(s.domains))
		case 1, 2:
			o.scale, o.offset = 0, proptest.IntN(s.t, 3)
		case 3:
			o.offset = proptest.Between(s.t, -1, 1)
		case 4:
			o.scale, o.offset = -1, 2
		case 5:
			o.scale = 1 + 200*proptest.IntN(s.t, 2) // wide bounds
		}
		s.operands, refs[i] = append(s.operands, o), s.g.Scale(o.scale, s.g.Var(o.variable), o.offset)
	}
	return refs, func(values []int) []int { return values[first : first+n] }
}

func (s *sample) numbers(n, lo, hi int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = proptest.Between(s.t, lo, hi)
	}
	return numbers
}

func all(n int, holds func(i int) bool) bool {
	for i := range n {
		if !holds(i) {
			return false
		}
	}
	return true
}

func occurrences(xs []int, value int) int {
	return len(xs) - len(slices.DeleteFunc(slices.Clone(xs), func(x int) bool { return x == value }))
}

// A generator returns a global constraint and its meaning, stated without the evaluator.
type generator func(s *sample) (ir.Ref, func(values []int) bool)

func allDifferent(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(4, -2, proptest.IntN(s.t, 3))
	refs, _ := s.list(proptest.IntN(s.t, 5))
	return s.g.AllDifferent(refs), func(xs []int) bool {
		return all(len(xs), func(i int) bool { return occurrences(xs, xs[i]) == 1 })
	}
}

func table(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(4, -1, 1)
	refs, _ := s.list(proptest.IntN(s.t, 5))
	rows := make([][]int, proptest.IntN(s.t, 1+10*len(refs)+1))
	for i := range rows {
		rows[i] = s.numbers(len(refs), -1, 1+i%2)
	}
	return s.g.Table(refs, rows), func(xs []int) bool {
		return !all(len(rows), func(i int) bool { return !slices.Equal(rows[i], xs) })
	}
}

func regular(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(5, -1, 1)
	refs, _ := s.list(proptest.IntN(s.t, 7))
	a, next := ir.Automaton{Start: -1, Accept: s.numbers(proptest.IntN(s.t, 4), -1, 2)}, make(map[[2]int]int)
	for _, i := range proptest.Perm(s.t, 16)[:14] {
		t := ir.Transition{From: i/4 - 1, Symbol: i%4 - 1, To: proptest.Between(s.t, -1, 2)}
		a.Transitions, next[[2]int{t.From, t.Symbol}] = append(a.Transitions, t), t.To
	}
	return s.g.Regular(refs, a), func(xs []int) bool {
		state := a.Start
		return all(len(xs), func(i int) (ok bool) {
			state, ok = next[[2]int{state, xs[i]}]
			return ok
		}) && slices.Contains(a.Accept, state)
	}
}

// fits checks the load wherever it changes.
func fits(starts, durations, demands []int, capacity int) bool {
	change := make(map[int]int)
	for i, start := range starts {
		change[start] += demands[i]
		change[start+durations[i]] -= demands[i]
	}
	for moment := range change {
		load := 0
		for earlier, amount := range change {
			if earlier <= moment {
				load += amount
			}
		}
		if load > capacity {
			return false
		}
	}
	return slices.Min(slices.Concat(durations, demands, []int{capacity})) >= 0
}

func noOverlap(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(4, -1, 2)
	n := proptest.IntN(s.t, 4)
	startRefs, starts := s.list(n)
	durationRefs, durations := s.list(n)
	return s.g.NoOverlap(startRefs, durationRefs), func(v []int) bool {
		return fits(starts(v), durations(v), slices.Repeat([]int{1}, n), 1)
	}
}

func cumulative(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(2, -1, 2)
	s.variables(3, 0, 2)
	n := proptest.IntN(s.t, 5)
	startRefs, starts := s.list(n)
	durationRefs, durations := s.list(n)
	demandRefs, demands := s.list(n)
	capacityRefs, capacity := s.list(1)
	spare := proptest.IntN(s.t, 3)
	return s.g.Cumulative(startRefs, durationRefs, demandRefs, s.g.Scale(1, capacityRefs[0], spare)), func(v []int) bool {
		return fits(starts(v), durations(v), demands(v), capacity(v)[0]+spare)
	}
}

func circuit(s *sample) (ir.Ref, func([]int) bool) {
	n := proptest.IntN(s.t, 6)
	s.variables(max(n, 1), -max(1-n/3, 0), max(n-1, 1))
	refs, _ := s.list(n)
	return s.g.Circuit(refs), func(next []int) bool {
		at, seen := 0, make(map[int]bool)
		return all(n, func(int) bool {
			at = next[at]
			seen[at] = true
			return 0 <= at && at < n
		}) && len(seen) == n && at == 0
	}
}

func inverse(s *sample) (ir.Ref, func([]int) bool) {
	n := proptest.IntN(s.t, 4)
	s.variables(max(2*n, 1), -max(1-n/3, 0), 2)
	forwardRefs, forward := s.list(n)
	backwardRefs, backward := s.list(n)
	return s.g.Inverse(forwardRefs, backwardRefs), func(v []int) bool {
		return all(n, func(i int) bool { return slices.Index(backward(v), i) == forward(v)[i] && forward(v)[i] >= 0 })
	}
}

func lex(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(5, -proptest.IntN(s.t, 2), 1)
	aRefs, a := s.list(proptest.IntN(s.t, 4))
	bRefs, b := s.list(proptest.IntN(s.t, 4))
	strict := proptest.OneIn(s.t, 2)
	return s.g.Lex(aRefs, bRefs, strict), func(v []int) bool {
		xs, ys := a(v), b(v)
		for len(xs) > 0 && len(ys) > 0 && xs[0] == ys[0] {
			xs, ys = xs[1:], ys[1:]
		}
		if len(ys) == 0 {
			return len(xs) == 0 && !strict
		}
		return len(xs) == 0 || xs[0] < ys[0]
	}
}

func cardinality(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(3, -1, 1)
	s.variables(2, -proptest.IntN(s.t, 2), 2)
	refs, xs := s.list(proptest.IntN(s.t, 4))
	values := s.numbers(proptest.IntN(s.t, 4), -1, 1)
	countRefs, counts := s.list(len(values))
	return s.g.Cardinality(refs, values, countRefs), func(v []int) bool {
		return all(len(values), func(i int) bool { return occurrences(xs(v), values[i]) == counts(v)[i] })
	}
}

func allDifferentExcept(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(4, -2, proptest.IntN(s.t, 2))
	refs, _ := s.list(proptest.IntN(s.t, 5))
	except := s.numbers(proptest.IntN(s.t, 3), -2, 1)
	return s.g.AllDifferentExcept(refs, ir.DomainOf(except...)), func(xs []int) bool {
		return all(len(xs), func(i int) bool { return occurrences(xs, xs[i]) == 1 || slices.Contains(except, xs[i]) })
	}
}

// optional returns n lengths, each of which is 0 unless another operand is, or is not, positive.
func (s *sample) optional(n int) ([]ir.Ref, list) {
	refs, lengths := s.list(n)
	switchRefs, switches := s.list(n)
	flips := s.numbers(n, 0, 1)
	for i, r := range switchRefs {
		refs[i] = s.g.If(s.g.GeConst(r, 1)^ir.Ref(flips[i]), refs[i], s.g.Const(0))
	}
	return refs, func(v []int) []int {
		values := slices.Clone(lengths(v))
		for i, value := range switches(v) {
			if (value >= 1) == (flips[i] == 1) {
				values[i] = 0
			}
		}
		return values
	}
}

func optionalTasks(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(2, -1, 2)
	s.variables(3, 0, 2)
	n, capacity := proptest.Between(s.t, 2, 4), proptest.Between(s.t, 1, 3)
	startRefs, starts := s.list(n)
	durationRefs, durations := s.optional(n)
	demands, demandRefs := s.numbers(n, 1, 2), make([]ir.Ref, n)
	for i, demand := range demands {
		demandRefs[i] = s.g.Const(demand)
	}
	return s.g.Cumulative(startRefs, durationRefs, demandRefs, s.g.Const(capacity)), func(v []int) bool {
		return fits(starts(v), durations(v), demands, capacity)
	}
}

// cycles returns the cycles of next, or false if it is no permutation.
func cycles(next []int) (found [][]int, ok bool) {
	if !all(len(next), func(i int) bool { return occurrences(next, i) == 1 }) {
		return nil, false
	}
	seen := make([]bool, len(next))
	for at := range next {
		var cycle []int
		for ; !seen[at]; at = next[at] {
			seen[at], cycle = true, append(cycle, at)
		}
		if len(cycle) > 1 {
			found = append(found, cycle)
		}
	}
	return found, true
}

func subcircuit(s *sample) (ir.Ref, func([]int) bool) {
	n := min(proptest.IntN(s.t, 7), 4+proptest.IntN(s.t, 4)/3)
	s.variables(max(n, 1), -max(1-n/3, 0), max(n-1, 1))
	refs, _ := s.list(n)
	return s.g.Subcircuit(refs), func(next []int) bool {
		found, ok := cycles(next)
		return ok && len(found) <= 1
	}
}

// routes has a variable for the successor of each customer, and one whose bits are the arcs that leave the depot.
func routes(s *sample) (ir.Ref, func([]int) bool) {
	g, n := s.g, proptest.Between(s.t, 2, 4)
	s.variables(n-1, 0, n-1)
	s.variables(1, 0, 1<<n-1)
	refs, _ := s.list(n)
	network := ir.Network{Demands: s.numbers(n, 0, 3), Capacity: proptest.IntN(s.t, 7)}
	network.Demands[0] = 0
	for to := range n {
		var withBit []int
		for value := range 1 << n {
			if value>>to&1 == 1 {
				withBit = append(withBit, value)
			}
		}
		network.Arcs = append(network.Arcs, ir.Arc{To: to, Taken: g.In(refs[n-1], ir.DomainOf(withBit...))})
		for from := 1; from < n; from++ {
			network.Arcs = append(network.Arcs, ir.Arc{From: from, To: to, Taken: g.EqConst(refs[from-1], to)})
		}
	}
	return g.Routes(network), func(v []int) bool {
		next, leaving := append([]int{0}, v[:n-1]...), v[n-1]
		if leaving < 0 || leaving >= 1<<n {
			leaving = 0
		}
		visits := make([]int, n)
		return leaving&1 == 0 && all(n, func(first int) bool {
			load := 0
			for at := first; leaving>>first&1 == 1 && at != 0; at = next[at] {
				if at < 0 || at >= n || visits[at] > 0 {
					return false
				}
				visits[at], load = 1, load+network.Demands[at]
			}
			return load <= network.Capacity
		}) && all(n, func(i int) bool { return visits[i] == 1 || next[i] == i })
	}
}

func binPacking(s *sample) (ir.Ref, func([]int) bool) {
	items, n := proptest.IntN(s.t, 4), proptest.Between(s.t, 0, 3)
	s.variables(max(items, 1), -proptest.IntN(s.t, 2), 2)
	s.variables(2, 0, 3)
	p := ir.Packing{Sizes: s.numbers(items, 0, 2), Exact: proptest.OneIn(s.t, 2)}
	var bins, limits list
	p.Bins, bins = s.list(items)
	p.Limits, limits = s.list(n)
	return s.g.BinPacking(p), func(v []int) bool {
		free := slices.Clone(limits(v))
		return all(items, func(i int) bool {
			bin := bins(v)[i]
			if bin < 0 || bin >= n {
				return false
			}
			free[bin] -= p.Sizes[i]
			return true
		}) && all(n, func(bin int) bool { return free[bin] == 0 || free[bin] > 0 && !p.Exact })
	}
}

func noOverlap2D(s *sample) (ir.Ref, func([]int) bool) {
	s.variables(1, -1, 2)
	s.variables(4, 0, 2)
	n := proptest.IntN(s.t, 5)
	xRefs, xs := s.list(n)
	yRefs, ys := s.list(n)
	widthRefs, widths := proptest.Pick(s.t, s.list, s.optional)(n)
	heightRefs, heights := s.list(n)
	return s.g.NoOverlap2D(xRefs, yRefs, widthRefs, heightRefs), func(v []int) bool {
		x, y, width, height := xs(v), ys(v), widths(v), heights(v)
		// If two overlap, they do at a point whose coordinates are those of corners.
		return all(n, func(i int) bool { return width[i] >= 0 && height[i] >= 0 }) && all(n*n, func(corner int) bool {
			atX, atY, covers := x[corner/n], y[corner%n], 0
			for i := range n {
				if x[i] <= atX && atX < x[i]+width[i] && y[i] <= atY && atY < y[i]+height[i] {
					covers++
				}
			}
			return covers <= 1
		})
	}
}
