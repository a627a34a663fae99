package backendtest

import (
	"slices"

	"github.com/decant/decant/model"
)

// A relation is a constraint over variables that each range from lo to hi, with its meaning in plain Go.
type relation struct {
	name          string
	arity, lo, hi int
	state         func(x []model.Int) model.Bool
	holds         func(x []int) bool
}

// function makes the relation "the third is f of the first two". f may be undefined.
func function(name string, state func(a, b model.Int) model.Int, f func(a, b int) (int, bool)) relation {
	return relation{name, 3, -3, 2,
		func(x []model.Int) model.Bool { return state(x[0], x[1]).Eq(x[2]) },
		func(x []int) bool { value, defined := f(x[0], x[1]); return defined && value == x[2] },
	}
}

func nonzero(b int) int {
	if b == 0 {
		return 1
	}
	return b
}

func count(conditions ...bool) (n int) {
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}

func arithmetic() []relation {
	type Int = model.Int
	c := model.Const
	return []relation{
		function("linear", func(a, b Int) Int { return a.Mul(c(3)).Sub(b.Mul(c(2))).Add(c(1)) },
			func(a, b int) (int, bool) { return 3*a - 2*b + 1, true }),
		function("product", Int.Mul, func(a, b int) (int, bool) { return a * b, true }),
		function("quotient", Int.Div, func(a, b int) (int, bool) { return a / nonzero(b), b != 0 }),
		function("remainder", Int.Mod, func(a, b int) (int, bool) { return a % nonzero(b), b != 0 }),
		function("constant-divisor", func(a, b Int) Int { return a.Div(c(-2)).Add(b.Mod(c(2))) },
			func(a, b int) (int, bool) { return a/-2 + b%2, true }),
		function("abs", func(a, b Int) Int { return a.Sub(b).Abs() },
			func(a, b int) (int, bool) { return max(a-b, b-a), true }),
		function("min-max", func(a, b Int) Int { return model.Min(a, b, c(1)).Add(model.Max(a, b.Neg())) },
			func(a, b int) (int, bool) { return min(a, b, 1) + max(a, -b), true }),
		function("if", func(a, b Int) Int { return model.If(a.Lt(b), c(2).Div(a), b) },
			func(a, b int) (int, bool) { return []int{b, 2 / nonzero(a)}[count(a < b)], a >= b || a != 0 }),
		function("element", func(a, b Int) Int { return model.Element([]Int{c(2), b, c(-1)}, a.Add(c(1))) },
			func(a, b int) (int, bool) { return []int{2, b, -1}[min(max(a+1, 0), 2)], -1 <= a && a <= 1 }),
		function("count", func(a, b Int) Int { return model.Count(a.In(-3, 0, 2), a.Le(b).Xor(b.Gt(c(0))), b.Ne(a)) },
			func(a, b int) (int, bool) {
				return count(a == -3 || a == 0 || a == 2, (a <= b) != (b > 0), b != a), true
			}),
	}
}

func globals() []relation {
	type Ints = []model.Int
	c := model.Const
	evenOnes := model.Automaton{Accept: []int{0}, Transitions: []model.Transition{
		{From: 0, Symbol: 0, To: 0}, {From: 0, Symbol: 1, To: 1}, {From: 1, Symbol: 0, To: 1}, {From: 1, Symbol: 1, To: 0},
	}}
	rows := [][]int{{0, 1}, {2, -1}, {2, 2}, {7, 0}}
	return []relation{
		{"all-different", 3, -1, 1,
			func(x Ints) model.Bool { return model.AllDifferent(x...) },
			func(x []int) bool { return x[0] != x[1] && x[0] != x[2] && x[1] != x[2] }},
		{"table", 2, -1, 2,
			func(x Ints) model.Bool { return model.Table(x, rows) },
			func(x []int) bool {
				return slices.ContainsFunc(rows, func(row []int) bool { return slices.Equal(row, x) })
			}},
		{"regular", 3, 0, 2,
			func(x Ints) model.Bool { return model.Regular(x, evenOnes) },
			func(x []int) bool { return slices.Max(x) < 2 && (x[0]+x[1]+x[2])%2 == 0 }},
		{"no-overlap", 3, -1, 2,
			func(x Ints) model.Bool {
				return model.NoOverlap(model.Task{Start: x[0], Duration: x[2]}, model.Task{Start: x[1], Duration: c(2)})
			},
			func(x []int) bool { return x[2] == 0 || x[2] > 0 && (x[0]+x[2] <= x[1] || x[1]+2 <= x[0]) }},
		{"cumulative", 3, 0, 3,
			func(x Ints) model.Bool {
				tasks := []model.Task{{Start: x[0], Duration: c(2)}, {Start: x[1], Duration: c(1)}}
				return model.Cumulative(tasks, Ints{x[2], c(1)}, c(2))
			},
			func(x []int) bool { return x[2]+count(x[1] == x[0] || x[1] == x[0]+1) <= 2 }},
		{"circuit", 3, 0, 3,
			func(x Ints) model.Bool { return model.Circuit(x...) },
			func(x []int) bool { return slices.Equal(x, []int{1, 2, 0}) || slices.Equal(x, []int{2, 0, 1}) }},
		{"inverse", 4, 0, 2,
			func(x Ints) model.Bool { return model.Inverse(x[:2], x[2:]) },
			func(x []int) bool { return x[0]+x[1] == 1 && slices.Equal(x[:2], x[2:]) }},
		{"lex", 4, 0, 1,
			func(x Ints) model.Bool { return model.LexStrict(x[:2], x[2:]) },
			func(x []int) bool { return slices.Compare(x[:2], x[2:]) < 0 }},
		{"cardinality", 3, 0, 2,
			func(x Ints) model.Bool { return model.GlobalCardinality(x[:2], []int{1}, x[2:]) },
			func(x []int) bool { return count(x[0] == 1, x[1] == 1) == x[2] }},
	}
}

func operatorCases() (cases []testCase) {
	for _, r := range slices.Concat(arithmetic(), globals()) {
		cases = append(cases, testCase{r.name, r.compare})
	}
	return cases
}

// points returns every assignment.
func (r relation) points() [][]int {
	points := [][]int{nil}
	for range r.arity {
		var longer [][]int
		for _, point := range points {
			for value := r.lo; value <= r.hi; value++ {
				longer = append(longer, append(slices.Clone(point), value))
			}
		}
		points = longer
	}
	return points
}

func at(x []model.Int, point []int) model.Bool {
	equal := make([]model.Bool, len(x))
	for i := range x {
		equal[i] = x[i].Eq(model.Const(point[i]))
	}
	return model.And(equal...)
}

// compare checks the whole solution set of r in three checks, as a check may cost a process.
func (r relation) compare(t *trial) {
	x := t.Ints("x", r.arity, r.lo, r.hi)
	var solutions []model.Bool
	for _, point := range r.points() {
		if r.holds(point) {
			solutions = append(solutions, at(x, point))
		}
	}
	t.expect("a solution too many", no, r.state(x), model.Or(solutions...).Not())
	t.expect("a solution of the negation too many", no, r.state(x).Not(), model.Or(solutions...))

	// One solution of many copies shows that no point is lost. The negation has so many that a sample must do.
	var pins []model.Bool
	for i, point := range r.points() {
		if !r.holds(point) && i%11 != 0 {
			continue
		}
		x := t.Ints("copy", r.arity, r.lo, r.hi)
		constraint := r.state(x)
		if !r.holds(point) {
			constraint = constraint.Not()
		}
		t.assert(constraint)
		pins = append(pins, at(x, point))
	}
	t.expect("a solution too few", yes, pins...)
}
