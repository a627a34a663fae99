package modeltest

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// The operators that a [Generator] draws from.
var (
	IntOps    = []ir.Op{ir.OpLinear, ir.OpMul, ir.OpDiv, ir.OpMod, ir.OpAbs, ir.OpMin, ir.OpMax, ir.OpIf, ir.OpElement}
	BoolOps   = []ir.Op{ir.OpAnd, ir.OpIff, ir.OpLe, ir.OpEq, ir.OpIn}
	GlobalOps = []ir.Op{
		ir.OpAllDifferent, ir.OpTable, ir.OpRegular, ir.OpCumulative, ir.OpNoOverlap,
		ir.OpCircuit, ir.OpInverse, ir.OpLex, ir.OpCardinality,
		ir.OpSubcircuit, ir.OpRoutes, ir.OpBinPacking, ir.OpNoOverlap2D, ir.OpAllDifferentExcept,
	}
)

// Options say what a [Generator] may use.
type Options struct {
	Wide    bool // values up to ±2^60
	Globals bool // global constraints within other expressions
}

// A Generator builds random expressions over a few variables, with negative values, holes, repeated operands
// and shared parts. Its graph never has an error.
type Generator struct {
	Graph *ir.Graph

	t           *rapid.T
	opts        Options
	ints, bools []ir.Ref // the variables
	made        []ir.Ref
}

// mostAssignments keeps brute force quick.
const mostAssignments = 160

// New draws the variables of a generator.
func New(t *rapid.T, opts Options) *Generator {
	gen := &Generator{Graph: ir.NewGraph(), t: t, opts: opts}
	assignments := 1
	for range 1 + gen.between(0, 3)*gen.between(0, 1) {
		gen.bools, assignments = append(gen.bools, gen.Graph.NewBool("")), 2*assignments
	}
	for range 4 {
		if domain := gen.domain(mostAssignments / assignments); len(gen.ints) == 0 || domain.Size() > 1 || gen.oneIn(4) {
			gen.ints, assignments = append(gen.ints, gen.Graph.NewInt("", domain)), domain.Size()*assignments
		}
	}
	return gen
}

func (gen *Generator) oneIn(n int) bool { return proptest.OneIn(gen.t, n) }

func (gen *Generator) between(lo, hi int) int { return proptest.Between(gen.t, lo, hi) }

func pick[T any](gen *Generator, from []T) T { return proptest.Pick(gen.t, from...) }

func several[T any](n int, one func() T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = one()
	}
	return list
}

func (gen *Generator) number() int {
	if gen.opts.Wide && gen.oneIn(3) {
		return gen.between(-1, 1)<<pick(gen, []int{8, 20, 31, 32, 33, 45, 60}) + gen.between(-3, 3)
	}
	return gen.between(-4, 6)
}

func (gen *Generator) domain(most int) ir.Domain {
	size := min(gen.between(2, 6), most)
	if gen.oneIn(8) {
		size = min(gen.between(7, 20), most)
	}
	if gen.oneIn(3) {
		return ir.DomainOf(several(size, gen.number)...)
	}
	lo := pick(gen, []int{0, gen.between(-3, 1), gen.number()})
	return ir.Range(lo, lo+size-1)
}

// valueOf returns the value of r under a random assignment, so that comparisons with it can go either way.
func (gen *Generator) valueOf(r ir.Ref) int {
	g := gen.Graph
	values := make([]int, g.NumVars())
	for i := range values {
		values[i] = pick(gen, slices.Collect(g.Domain(g.Var(i)).Values()))
	}
	return ir.NewEvaluator(g, values).Value(r)
}

// Int returns an integer with operators nested at most so deep.
func (gen *Generator) Int(depth int) ir.Ref {
	switch {
	case depth > 0 && len(gen.made) > 0 && gen.oneIn(8):
		return pick(gen, gen.made)
	case depth > 0 && gen.between(0, 3) > 0: // shrinks to a leaf
		return gen.Apply(pick(gen, IntOps), depth-1)
	case gen.oneIn(6):
		return gen.Graph.Const(gen.number())
	case gen.oneIn(5):
		return gen.Bool(depth)
	}
	return pick(gen, gen.ints)
}

// Bool returns a Boolean with operators nested at most so deep.
func (gen *Generator) Bool(depth int) ir.Ref {
	r := pick(gen, gen.bools)
	switch {
	case depth == 0 && !gen.oneIn(2):
	case depth == 0:
		r = gen.Compare(pick(gen, gen.ints), 0)
	case len(gen.made) > 0 && gen.oneIn(6):
		if shared := pick(gen, gen.made); gen.Graph.IsBool(shared) {
			r = shared
		}
	case gen.opts.Globals && gen.oneIn(5):
		r = gen.Apply(pick(gen, GlobalOps), depth-1)
	default:
		r = gen.Apply(pick(gen, BoolOps), depth-1)
	}
	return r ^ ir.Bool(gen.oneIn(2))
}

// Compare returns a Boolean about the integer r.
func (gen *Generator) Compare(r ir.Ref, depth int) ir.Ref {
	return gen.checked(gen.compare(pick(gen, []ir.Op{ir.OpLe, ir.OpLe, ir.OpEq, ir.OpEq, ir.OpIn}), r, depth), gen.bools)
}

func (gen *Generator) compare(op ir.Op, r ir.Ref, depth int) ir.Ref {
	g := gen.Graph
	if op == ir.OpIn {
		return g.In(r, ir.DomainOf(proptest.List(gen.t, 1, 5, func() int { return gen.valueOf(r) })...))
	}
	if gen.oneIn(2) {
		other := gen.Int(depth)
		r = gen.checked(g.Sub(r, other), gen.ints)
	}
	if op == ir.OpLe {
		return g.LeConst(r, gen.valueOf(r)-gen.between(0, 1))
	}
	return g.EqConst(r, gen.valueOf(r))
}

// checked returns r, or one of the given variables if r overflowed.
func (gen *Generator) checked(r ir.Ref, instead []ir.Ref) ir.Ref {
	if gen.Graph.TakeErr() != nil {
		return pick(gen, instead)
	}
	return r
}

// Apply returns op applied to operands nested at most so deep, as far as that does not simplify or overflow.
func (gen *Generator) Apply(op ir.Op, depth int) ir.Ref {
	instead := gen.bools
	if op < ir.OpAnd {
		instead = gen.ints
	}
	r := gen.checked(gen.build(op, depth), instead)
	gen.made = append(gen.made, r)
	return r
}

func (gen *Generator) build(op ir.Op, depth int) ir.Ref {
	g := gen.Graph
	integer, boolean := func() ir.Ref { return gen.Int(depth) }, func() ir.Ref { return gen.Bool(depth) }
	switch op {
	case ir.OpLinear:
		term, coef := integer, gen.number
		if gen.oneIn(3) {
			term = boolean
		}
		if gen.oneIn(2) {
			coef = func() int { return pick(gen, []int{1, 1, -1}) }
		}
		n := gen.between(1, pick(gen, []int{3, 6, 12}))
		return g.Linear(several(n, coef), several(n, term), gen.number())
	case ir.OpMul:
		return g.Mul(integer(), integer())
	case ir.OpDiv:
		return g.Div(integer(), integer())
	case ir.OpMod:
		return g.Mod(integer(), integer())
	case ir.OpAbs:
		return g.Abs(integer())
	case ir.OpMin:
		return g.Min(proptest.List(gen.t, 2, 4, integer)...)
	case ir.OpMax:
		return g.Max(proptest.List(gen.t, 2, 4, integer)...)
	case ir.OpIf:
		return g.If(boolean(), integer(), integer())
	case ir.OpElement:
		item := integer
		if gen.oneIn(2) {
			item = func() ir.Ref { return g.Const(gen.number()) }
		}
		return g.Element(integer(), proptest.List(gen.t, 2, 6, item))
	case ir.OpAnd:
		return g.And(proptest.List(gen.t, 2, 4, boolean)...)
	case ir.OpIff:
		return g.Iff(boolean(), boolean())
	case ir.OpLe, ir.OpEq, ir.OpIn:
		return gen.compare(op, integer(), depth)
	case ir.OpRoutes:
		return g.Routes(gen.network(boolean))
	}
	return gen.global(op, func(n int) []ir.Ref { return several(n, integer) })
}

func (gen *Generator) global(op ir.Op, ints func(n int) []ir.Ref) ir.Ref {
	g, n := gen.Graph, gen.between(1, 3)
	args := ints(n)
	switch op {
	case ir.OpAllDifferent:
		return g.AllDifferent(append(args, ints(1)...))
	case ir.OpTable:
		rows := proptest.List(gen.t, 0, 5, func() []int { return make([]int, n) })
		for _, row := range rows {
			for i, arg := range args {
				row[i] = gen.valueOf(arg)
			}
		}
		return g.Table(args, rows)
	case ir.OpRegular:
		automaton := ir.Automaton{Accept: []int{gen.between(0, 1)}}
		for symbol := range ir.DomainOf(several(5, func() int { return gen.valueOf(pick(gen, args)) })...).Values() {
			for from := range 2 {
				automaton.Transitions = append(automaton.Transitions, ir.Transition{From: from, Symbol: symbol, To: gen.between(0, 2)})
			}
		}
		return g.Regular(args, automaton)
	case ir.OpCumulative:
		return g.Cumulative(args, ints(n), ints(n), ints(1)[0])
	case ir.OpNoOverlap:
		return g.NoOverlap(args, ints(n))
	case ir.OpCircuit:
		return g.Circuit(args)
	case ir.OpInverse:
		return g.Inverse(args, ints(n))
	case ir.OpLex:
		return g.Lex(args, ints(gen.between(1, 3)), gen.oneIn(2))
	case ir.OpSubcircuit:
		return g.Subcircuit(args)
	case ir.OpBinPacking:
		sizes := several(n, func() int { return gen.between(0, 3) })
		return g.BinPacking(ir.Packing{Bins: args, Sizes: sizes, Limits: ints(gen.between(1, 3)), Exact: gen.oneIn(3)})
	case ir.OpNoOverlap2D:
		return g.NoOverlap2D(args, ints(n), ints(n), ints(n))
	case ir.OpAllDifferentExcept:
		return g.AllDifferentExcept(append(args, ints(1)...), ir.DomainOf(gen.valueOf(args[0]), gen.number()))
	}
	return g.Cardinality(args, []int{gen.valueOf(args[0]), gen.valueOf(args[n-1])}, ints(2))
}

// network draws arcs so that some assignment has a fair chance of being routes: those of a random permutation
// are mostly certain, and the others mostly missing.
func (gen *Generator) network(boolean func() ir.Ref) ir.Network {
	n := ir.Network{Demands: several(gen.between(2, 4), func() int { return gen.between(0, 2) }), Capacity: gen.between(1, 4)}
	n.Demands[0] = 0
	for from, next := range proptest.Perm(gen.t, len(n.Demands)) {
		for to := range n.Demands {
			taken := ir.Bool(to == next && from+to > 0)
			if gen.oneIn(3) {
				taken = boolean()
			}
			n.Arcs = append(n.Arcs, ir.Arc{From: from, To: to, Taken: taken})
		}
	}
	return n
}
