package ir

import "slices"

// global interns a global constraint, or evaluates it if its operands are fixed.
func (g *Graph) global(op Op, k int, args []Ref, data []int) Ref {
	r := g.boolean(op, k, args, data)
	values := make([]int, len(args))
	for i, arg := range args {
		var fixed bool
		values[i], fixed = g.Fixed(arg)
		if !fixed {
			return r
		}
	}
	return Bool(g.globalHolds(r, values))
}

// AllDifferent builds an OpAllDifferent.
func (g *Graph) AllDifferent(args []Ref) Ref { return g.global(OpAllDifferent, 0, args, nil) }

// AllDifferentExcept builds an OpAllDifferentExcept.
func (g *Graph) AllDifferentExcept(args []Ref, except Domain) Ref {
	return g.global(OpAllDifferentExcept, 0, args, endsOf(except.Intersect(Range(-Limit, Limit))))
}

// Table builds an OpTable. Each row is as long as args.
func (g *Graph) Table(args []Ref, rows [][]int) Ref {
	return g.global(OpTable, len(rows), args, slices.Concat(rows...))
}

// Rows returns the rows of an OpTable.
func (g *Graph) Rows(r Ref) [][]int {
	rows, width, data := make([][]int, g.K(r)), len(g.Args(r)), g.Data(r)
	for i := range rows {
		rows[i] = data[i*width : (i+1)*width]
	}
	return rows
}

// An Automaton is deterministic: no two transitions share both From and Symbol. A missing transition rejects.
type Automaton struct {
	Start       int
	Accept      []int
	Transitions []Transition
}

// A Transition is an edge of an [Automaton].
type Transition struct{ From, Symbol, To int }

// Regular builds an OpRegular.
func (g *Graph) Regular(args []Ref, a Automaton) Ref {
	data := append([]int{len(a.Accept)}, a.Accept...)
	for _, t := range a.Transitions {
		data = append(data, t.From, t.Symbol, t.To)
	}
	return g.global(OpRegular, a.Start, args, data)
}

// Automaton returns the automaton of an OpRegular.
func (g *Graph) Automaton(r Ref) Automaton {
	accepting, data := g.Data(r)[0], g.Data(r)[1:]
	a := Automaton{Start: g.K(r), Accept: data[:accepting:accepting]}
	for t := range slices.Chunk(data[accepting:], 3) {
		a.Transitions = append(a.Transitions, Transition{t[0], t[1], t[2]})
	}
	return a
}

// Cumulative builds an OpCumulative over slices of one length. A task runs from its start up to,
// but not at, its start plus its duration.
func (g *Graph) Cumulative(starts, durations, demands []Ref, capacity Ref) Ref {
	return g.global(OpCumulative, len(starts), slices.Concat(starts, durations, demands, []Ref{capacity}), nil)
}

// NoOverlap builds an OpNoOverlap over slices of one length: an OpCumulative with demands and capacity 1.
func (g *Graph) NoOverlap(starts, durations []Ref) Ref {
	ones := slices.Repeat([]Ref{True}, len(starts)+1)
	return g.global(OpNoOverlap, len(starts), slices.Concat(starts, durations, ones), nil)
}

// Tasks returns the operands of an OpCumulative or OpNoOverlap.
func (g *Graph) Tasks(r Ref) (starts, durations, demands []Ref, capacity Ref) {
	return splitTasks(g.Args(r), g.K(r))
}

func splitTasks[T any](args []T, n int) (starts, durations, demands []T, capacity T) {
	return args[:n:n], args[n : 2*n : 2*n], args[2*n : 3*n : 3*n], args[3*n]
}

// Optional takes apart the length of a task, or of a side, that may be absent: r equals length where present holds,
// and is 0 elsewhere. It sees through If(present, length, 0) and what that simplifies to, through a product with 0 or 1,
// and through a variable or a choice of constants whose only values are 0 and one more.
// For anything else it returns True and r. It may add nodes.
func (g *Graph) Optional(r Ref) (present, length Ref) {
	isZero := func(r Ref) bool { return g.interval(r) == Interval{} }
	isBetween := func(item Ref) bool {
		value, fixed := g.Fixed(item)
		return !fixed || value != g.interval(r).Lo && value != g.interval(r).Hi
	}
	switch op, args := g.Op(r), g.Args(r); {
	case op == OpIf && isZero(args[2]):
		return args[0], g.given(args[0], args[1])
	case op == OpIf && isZero(args[1]):
		return args[0].Not(), args[2]
	case op == OpMul && g.interval(args[0]) == Interval{0, 1}:
		return g.GeConst(args[0], 1), args[1]
	case op == OpMul && g.interval(args[1]) == Interval{0, 1}:
		return g.GeConst(args[1], 1), args[0]
	case op == OpLinear && len(args) == 1 && g.Domain(args[0]).Size() == 2, g.Domain(r).Size() == 2,
		op == OpElement && !slices.ContainsFunc(args[1:], isBetween):
		if lo, hi := g.Bounds(r); lo == 0 {
			return g.LeConst(r, 0).Not(), g.Const(hi)
		}
	}
	return True, r
}

// given returns what r is where cond holds: an item, if r is an OpElement whose index cond fixes.
func (g *Graph) given(cond, r Ref) Ref {
	if g.Op(r) == OpElement {
		index, items := g.Args(r)[0], g.Args(r)[1:]
		if at := g.Op(cond); at == OpEq || at == OpLe {
			for i, item := range items[:min(len(items), mostGiven)] {
				if g.EqConst(index, i) == cond {
					return item
				}
			}
		}
	}
	return r
}

// mostGiven is how many items are tried.
const mostGiven = 64

// NoOverlap2D builds an OpNoOverlap2D over slices of one length.
func (g *Graph) NoOverlap2D(xs, ys, widths, heights []Ref) Ref {
	return g.global(OpNoOverlap2D, len(xs), slices.Concat(xs, ys, widths, heights), nil)
}

// Rectangles returns the operands of an OpNoOverlap2D.
func (g *Graph) Rectangles(r Ref) (xs, ys, widths, heights []Ref) { return quarters(g.Args(r)) }

func quarters[T any](args []T) (a, b, c, d []T) {
	n := len(args) / 4
	return args[:n:n], args[n : 2*n : 2*n], args[2*n : 3*n : 3*n], args[3*n:]
}

// A Packing puts item i, of size Sizes[i], into the bin with index Bins[i].
// The load of bin b is at most Limits[b] or, if Exact, equal to it.
type Packing struct {
	Bins   []Ref
	Sizes  []int // none is negative, and their sum is within Limit
	Limits []Ref
	Exact  bool
}

// BinPacking builds an OpBinPacking.
func (g *Graph) BinPacking(p Packing) Ref {
	if total(p.Sizes) > Limit {
		return g.overflow()
	}
	return g.global(OpBinPacking, len(p.Bins), slices.Concat(p.Bins, p.Limits), slices.Concat(p.Sizes, []int{int(Bool(p.Exact))}))
}

// Packing returns the operands of an OpBinPacking.
func (g *Graph) Packing(r Ref) Packing {
	bins, limits := g.Halves(r)
	data, n := g.Data(r), len(bins)
	return Packing{bins, data[:n:n], limits, data[n] != 0}
}

// Total returns the sum of the sizes.
func (p Packing) Total() int { return total(p.Sizes) }

// total adds up amounts that are not negative. Past Limit it saturates.
func total(amounts []int) int {
	sum := 0
	for _, amount := range amounts {
		sum = saturate(sum + saturate(amount))
	}
	return sum
}

// Circuit builds an OpCircuit.
func (g *Graph) Circuit(next []Ref) Ref { return g.global(OpCircuit, 0, next, nil) }

// Subcircuit builds an OpSubcircuit.
func (g *Graph) Subcircuit(next []Ref) Ref { return g.global(OpSubcircuit, 0, next, nil) }

// A Network is a directed graph whose vertex 0 is a depot. Every other vertex is entered once and left once:
// by a loop, which skips it, or on a route from the depot and back. The depot has any number of routes, and takes no loop.
// The demands of the vertices on a route sum to at most Capacity.
type Network struct {
	Arcs     []Arc // no two have the same ends
	Demands  []int // one for each vertex; none is negative, the depot's is 0, and their sum is within Limit
	Capacity int   // not negative
}

// An Arc of a [Network] is taken where a Boolean holds.
type Arc struct {
	From, To int
	Taken    Ref
}

// Routes builds an OpRoutes. It lowers the capacity to the total demand, so an equal one never binds.
func (g *Graph) Routes(n Network) Ref {
	if total(n.Demands) > Limit {
		return g.overflow()
	}
	var args []Ref
	data := append([]int{min(n.Capacity, total(n.Demands))}, n.Demands...)
	for _, a := range n.Arcs {
		if a.Taken != False {
			args, data = append(args, a.Taken), append(data, a.From, a.To)
		}
	}
	return g.global(OpRoutes, len(n.Demands), args, data)
}

// Network returns the network of an OpRoutes. Its arcs are in the order of the operands, which may be constants.
func (g *Graph) Network(r Ref) Network {
	data, end := g.Data(r), 1+g.K(r)
	n := Network{Arcs: make([]Arc, len(g.Args(r))), Demands: data[1:end:end], Capacity: data[0]}
	for i, taken := range g.Args(r) {
		n.Arcs[i] = Arc{data[end+2*i], data[end+2*i+1], taken}
	}
	return n
}

// Total returns the sum of the demands.
func (n Network) Total() int { return total(n.Demands) }

// Inverse builds an OpInverse over slices of one length.
func (g *Graph) Inverse(forward, backward []Ref) Ref {
	return g.global(OpInverse, len(forward), slices.Concat(forward, backward), nil)
}

// Lex builds an OpLex. The lengths may differ: a proper prefix comes first.
func (g *Graph) Lex(a, b []Ref, strict bool) Ref {
	return g.global(OpLex, len(a), slices.Concat(a, b), []int{int(Bool(strict))})
}

// Cardinality builds an OpCardinality, with a count for each of values.
func (g *Graph) Cardinality(args []Ref, values []int, counts []Ref) Ref {
	return g.global(OpCardinality, len(args), slices.Concat(args, counts), values)
}

// Halves returns the two lists of an OpInverse, OpLex, OpCardinality or OpBinPacking.
func (g *Graph) Halves(r Ref) (first, second []Ref) {
	args, k := g.Args(r), g.K(r)
	return args[:k:k], args[k:]
}
