// Package ir holds expressions as a hash-consed DAG, a graph of interned nodes, and the evaluator that defines them.
//
// Every operator here is total. Package model keeps track of undefined values, so nothing below it has to.
// A node's operands come before it, equal nodes are one node, and no node ever changes.
//
// Certificates for a user's System are tied to the nodes that the builders make. A change to a builder's
// simplifications therefore needs a new certificate version; pinned hashes in the checker's tests guard this.
package ir

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"unsafe"
)

// Limit bounds the magnitude of every integer node, and of every partial sum of a linear node.
// It leaves room to add any four such values without overflow.
const Limit = math.MaxInt >> 2

// ErrOverflow reports an expression that could pass [Limit].
var ErrOverflow = errors.New("integer overflow: an expression can leave the supported range of ±2^61")

// A Ref names a node, or the negation of a Boolean node. A Boolean Ref is also the integer 0 or 1.
type Ref int32

// The Boolean constants, in every graph.
const (
	False Ref = 0
	True  Ref = 1
)

// RefOf returns the Ref of the node with the given ID.
func RefOf(id int) Ref { return Ref(id << 1) }

// ID returns the node's dense index, below [Graph.Len].
func (r Ref) ID() int { return int(r >> 1) }

// Not negates a Boolean.
func (r Ref) Not() Ref { return r ^ 1 }

// Negated reports whether r is the negation of its node.
func (r Ref) Negated() bool { return r&1 != 0 }

// Node returns r without its negation.
func (r Ref) Node() Ref { return r &^ 1 }

// An Op is a node's operator. The comments say how it reads Args, Data and K.
type Op uint8

// The operators. Those from OpAnd on are Boolean; constants and variables may be either.
const (
	OpConst   Op = iota // K
	OpVar               // the variable with index K
	OpLinear            // K + Σ Data[i]·Args[i]; Args ascend, and none is constant or negated
	OpMul               // Args[0]·Args[1]
	OpDiv               // Args[0]/Args[1], truncated; 0 if Args[1] is 0
	OpMod               // the remainder of OpDiv; 0 if Args[1] is 0
	OpAbs               // |Args[0]|
	OpMin               // the least of Args
	OpMax               // the greatest of Args
	OpIf                // Args[1] if Args[0], else Args[2]
	OpElement           // Args[1:][Args[0]], with the index clamped into range

	OpAnd // all of Args; a disjunction is a negated conjunction of negations
	OpIff // Args[0] = Args[1], both Boolean
	OpLe  // Args[0] ≤ K; a linear operand has no constant, coprime coefficients, and a positive first one
	OpEq  // Args[0] = K; likewise
	OpIn  // Args[0] lies in [Graph.Set]

	OpAllDifferent // no two of Args are equal
	OpTable        // Args equal one of [Graph.Rows]
	OpRegular      // [Graph.Automaton] accepts Args
	OpCumulative   // for [Graph.Tasks]: nothing is negative but starts, and demands never sum to more than the capacity
	OpNoOverlap    // for [Graph.Tasks]: no duration is negative, and no two tasks share a moment
	OpCircuit      // i -> Args[i] is one cycle through 0..len(Args)-1
	OpInverse      // the [Graph.Halves] are permutations of 0..K-1, each the other's inverse
	OpLex          // the first of [Graph.Halves] is lexicographically before the second, or equal if Data[0] is 0
	OpCardinality  // Data[i] occurs in the first of [Graph.Halves] as often as the second's i-th says

	OpSubcircuit         // i -> Args[i] is a permutation of 0..len(Args)-1 with at most one cycle that is no loop
	OpRoutes             // the arcs taken in [Graph.Network] are routes through vertex 0, each within the capacity
	OpBinPacking         // each item of [Graph.Packing] is in a bin, and each bin's load meets its limit
	OpNoOverlap2D        // for [Graph.Rectangles]: no side is negative, and no two share a unit square
	OpAllDifferentExcept // two of Args are equal only if they lie in [Graph.Set]
)

// IsGlobal reports whether op is a global constraint.
func (op Op) IsGlobal() bool { return op >= OpAllDifferent }

type node struct {
	op         Op
	boolean    bool
	holey      bool // a variable whose domain has holes
	k, lo, hi  int
	args, data span
}

type variable struct {
	name   string
	ref    Ref
	hinted bool
	hint   int
	holey  Domain // nil if the node's bounds say it all
}

// A Graph owns nodes and variables. Any number of goroutines may read it while none builds on it.
type Graph struct {
	nodes pages[node]
	args  pages[Ref]
	data  pages[int]
	vars  pages[variable]
	index index
	long  map[uint32]span // long runs of data by their hash, since many tables have the same rows
	bytes int64
	err   error
	terms []term // scratch for linear forms
	watch func()
}

// NewGraph returns a graph that holds only the Boolean constants.
func NewGraph() *Graph {
	return &Graph{nodes: pages[node]{{{op: OpConst, boolean: true}}}, index: newIndex(1)}
}

// Clone returns a graph that can be built on apart from g, and in which g's Refs mean the same.
// Its only error is the context's.
func (g *Graph) Clone(ctx context.Context) (*Graph, error) {
	// Nodes never change, so they are shared. Variables are not, as their hints do.
	clone := &Graph{
		nodes: g.nodes.shared(), args: g.args.shared(), data: g.data.shared(),
		vars: slices.Clone(g.vars), index: slices.Clone(g.index), long: maps.Clone(g.long), bytes: g.bytes, err: g.err,
	}
	for i, page := range g.vars {
		if i > 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		clone.vars[i] = slices.Clone(page)
	}
	for i, s := range g.index {
		if len(s.slots) > pageSize && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		clone.index[i].slots = slices.Clone(s.slots)
	}
	return clone, nil
}

// Bytes returns about how much memory the graph takes.
func (g *Graph) Bytes() int64 { return g.bytes }

// Err returns the first failure of a builder. After one, what the builders returned is meaningless,
// so whoever builds on a graph must check Err before giving an answer.
func (g *Graph) Err() error { return g.err }

// TakeErr returns and forgets the failure, for a caller that drops what was built.
func (g *Graph) TakeErr() error {
	err := g.err
	g.err = nil
	return err
}

// Watch has builders call poll before each node that they look up or add, or stop doing so if it is nil.
// To cut a long construction short, poll may panic: the graph stays sound.
func (g *Graph) Watch(poll func()) { g.watch = poll }

func (g *Graph) overflow() Ref {
	g.err = ErrOverflow
	return False
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return g.nodes.len() }

// Op returns the operator of r's node.
func (g *Graph) Op(r Ref) Op { return g.nodes.at(r.ID()).op }

// K returns the constant of r's node.
func (g *Graph) K(r Ref) int { return g.nodes.at(r.ID()).k }

// Args returns the operands of r's node. The caller must not change them.
func (g *Graph) Args(r Ref) []Ref { return g.args.within(g.nodes.at(r.ID()).args) }

// Data returns the integers of r's node. The caller must not change them.
func (g *Graph) Data(r Ref) []int { return g.data.within(g.nodes.at(r.ID()).data) }

// IsBool reports whether r is a Boolean.
func (g *Graph) IsBool(r Ref) bool { return g.nodes.at(r.ID()).boolean }

// Bounds returns bounds on r that hold whatever values the variables take in their domains.
func (g *Graph) Bounds(r Ref) (lo, hi int) {
	n := g.nodes.at(r.ID())
	if r.Negated() {
		return 1 - n.hi, 1 - n.lo
	}
	return n.lo, n.hi
}

// Fixed returns the value of r if its bounds leave only one.
func (g *Graph) Fixed(r Ref) (value int, fixed bool) {
	lo, hi := g.Bounds(r)
	return lo, lo == hi
}

// Domain returns the domain of a variable, and the bounds of anything else.
func (g *Graph) Domain(r Ref) Domain {
	if holey := g.holes(r); holey != nil {
		return holey
	}
	return Range(g.Bounds(r))
}

// holes returns the domain of r if r is a variable whose domain has holes.
func (g *Graph) holes(r Ref) Domain {
	if n := g.nodes.at(r.ID()); n.holey {
		return g.vars.at(n.k).holey
	}
	return nil
}

// CanBe reports whether value lies in the domain of r.
func (g *Graph) CanBe(r Ref, value int) bool {
	if holey := g.holes(r); holey != nil {
		return holey.Contains(value)
	}
	lo, hi := g.Bounds(r)
	return lo <= value && value <= hi
}

// NumVars returns the number of variables.
func (g *Graph) NumVars() int { return g.vars.len() }

// Var returns the variable with the given index.
func (g *Graph) Var(index int) Ref { return g.vars.at(index).ref }

// Name returns the name of the variable with the given index. Names are users' text and need not be unique.
func (g *Graph) Name(index int) string { return g.vars.at(index).name }

// Hint returns the value to try first for the variable with the given index, if one was suggested.
func (g *Graph) Hint(index int) (value int, hinted bool) {
	return g.vars.at(index).hint, g.vars.at(index).hinted
}

// SetHint suggests a value to try first for the variable with the given index.
func (g *Graph) SetHint(index, value int) {
	v := g.vars.at(index)
	v.hint, v.hinted = value, true
}

// NewBool adds a Boolean variable.
func (g *Graph) NewBool(name string) Ref {
	return g.newVar(variable{name: name}, node{boolean: true, hi: 1})
}

// NewInt adds an integer variable over a domain that is not empty.
func (g *Graph) NewInt(name string, domain Domain) Ref {
	v, n := variable{name: name}, node{lo: domain.Min(), hi: domain.Max()}
	if n.lo < -Limit || n.hi > Limit {
		g.overflow()
		return g.newVar(v, node{})
	}
	if len(domain) > 1 {
		v.holey, n.holey = slices.Clone(domain), true
	}
	return g.newVar(v, n)
}

// NewLike adds a variable with the name, type, domain and hint of a variable of another graph.
func (g *Graph) NewLike(other *Graph, index int) Ref {
	v := *other.vars.at(index)
	return g.newVar(v, *other.nodes.at(v.ref.ID()))
}

func (g *Graph) newVar(v variable, n node) Ref {
	n.op, n.k, v.ref = OpVar, g.NumVars(), RefOf(g.Len())
	g.nodes.add(n)
	g.vars.add(v)
	g.bytes += int64(unsafe.Sizeof(n)+unsafe.Sizeof(v)) + int64(len(v.name)+16*len(v.holey))
	return v.ref
}

// intern returns the node with n's operator and constant and these operands, adding it if it is new.
func (g *Graph) intern(n node, args []Ref, data []int) Ref {
	if g.watch != nil {
		g.watch()
	}
	if n.lo < -Limit || n.hi > Limit {
		return g.overflow()
	}
	hash := hashOf(n.op, n.k, args, data)
	s := g.index.shard(hash)
	for i := s.home(hash); s.slots[i].id != 0; i = s.next(i) {
		if s.slots[i].hash != hash {
			continue
		}
		id := int(s.slots[i].id)
		if old := g.nodes.at(id); old.op == n.op && old.k == n.k &&
			slices.Equal(g.args.within(old.args), args) && slices.Equal(g.data.within(old.data), data) {
			return RefOf(id)
		}
	}
	id := g.Len()
	n.args, n.data = g.args.add(args...), g.store(data)
	g.nodes.add(n)
	g.index.add(slot{hash, int32(id)})
	g.bytes += int64(unsafe.Sizeof(n)+2*unsafe.Sizeof(slot{})) + int64(4*len(args))
	return RefOf(id)
}

// store returns where data is kept.
func (g *Graph) store(data []int) span {
	const shortest = 1 << 10
	if len(data) < shortest {
		g.bytes += int64(8 * len(data))
		return g.data.add(data...)
	}
	hash := hashOf(0, 0, nil, data)
	if !slices.Equal(g.data.within(g.long[hash]), data) {
		if g.long == nil {
			g.long = map[uint32]span{}
		}
		g.long[hash] = g.data.add(data...)
		g.bytes += int64(8 * len(data))
	}
	return g.long[hash]
}

func hashOf(op Op, k int, args []Ref, data []int) uint32 {
	mix := func(h, x uint64) uint64 {
		h = (h ^ x) * 0x9E3779B97F4A7C15
		return h ^ h>>29
	}
	h := mix(uint64(op)<<56, uint64(k))
	for _, arg := range args {
		h = mix(h, uint64(arg))
	}
	for _, x := range data {
		h = mix(h, uint64(x))
	}
	return uint32(h >> 32)
}
