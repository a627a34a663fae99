package cnf

import (
	"math"
	"math/bits"

	"github.com/decant/decant/internal/ir"
)

// An analysis of how a batch uses each integer, and in which polarities, before it is encoded.
// It only chooses between encodings, so a poor choice costs clauses but changes no solution.

// limits choose between encodings. Tests change them to force each one.
type limits struct {
	oneHot       int // the most values of a variable that is encoded by its values alone
	direct       int // the most values of integers that are equated value by value
	unary        int // the most values of an integer that is not wide
	added        int // the most values of each of three integers in an equation that is not left to adders
	radix        int // the least base of a variable's digits
	few          int // the most values that are gone through even beside a wide integer
	pairwise     int // the most literals of which every two are excluded
	shortTable   int // the most constants in a choice whose every bound goes through them all
	choice       int // the most items times values of a choice that is not wide
	enumerated   int // likewise, of a product or a division that is made a choice
	tourRatio    int // the clauses for each arc of a tour at which a propagator takes their place
	cells        int // the most cells of a table that gets clauses beside propagators
	sumRatio     int // how many times the clauses of adders a sum may take
	unaryClauses int // the clauses in all that are worth spending to avoid circuits
	moments      int // the longest horizon of a resource that is decomposed although there are propagators
	ordered      int // the most tasks of a resource with propagators that get Booleans for their order
	optional     int // the most pairs in a hundred of those that may have an optional task

	sums float64 // the clauses of partial sums in all, past which only small sums get them

	poll     int64 // the clauses and nodes between two looks at the context and the memory budget
	byDigits bool  // give variables digits, however they are used
	byValue  bool  // equate integers value by value, however they are used
}

var defaultLimits = limits{
	oneHot: 12, direct: 256, unary: 1 << 13, added: 64, radix: 32, few: 4, pairwise: 12,
	shortTable: 12, choice: 1 << 20, enumerated: 1 << 15, sumRatio: 48, unaryClauses: 6 << 20, poll: 1 << 10, sums: math.Inf(1),
}

// lazyLimits are for a solver with propagators, which cost far less than circuits.
var lazyLimits = func() limits {
	l := defaultLimits
	l.tourRatio, l.cells, l.sums = 8, 1<<15, 200_000
	l.unary, l.sumRatio, l.unaryClauses = 1<<9, 12, 2<<20
	l.moments, l.ordered, l.optional = 32, mostOrdered, 25
	return l
}()

// alwaysUnary is the bit length of the domains that stay narrow however large the formula is.
const alwaysUnary = 4

// A node is what is known about a node of the private graph.
type node struct {
	gate
	analysed polarity

	usedByOrder bool // an integer that is compared by size
	usedByValue bool // an integer whose single values matter
	added       bool // an integer that goes into adders
	scheduled   bool // a part of the start of a task, on a resource that has propagators

	// These counts saturate.
	uses        uint8 // by other nodes and by callers
	tested      uint8 // the constants that an integer is equated with
	precedences uint8 // the comparisons by size of an integer with one other
}

// node returns r's entry. The pointer lasts until the next call.
func (e *Encoder) node(r ir.Ref) *node { return e.nodes.At(r) }

// A demand counts the values that the order encoding would go through, and the bits that circuits would,
// by the bit length of the domain.
type demand struct{ values, bits [bits.UintSize + 1]int64 }

func (d *demand) add(size int) {
	length := bits.Len(uint(size - 1))
	d.values[length] += int64(min(size, math.MaxInt32))
	d.bits[length] += int64(length)
}

// analyseUsage notes how a batch uses its nodes. It lowers the limit on narrow integers until the batch fits,
// and aborts if it cannot fit in memory even so.
func (e *Encoder) analyseUsage(roots []ir.Ref) {
	e.demand = demand{}
	for _, r := range roots {
		e.visit(r, positive)
	}
	allowed := int64(e.limits.unaryClauses)
	if e.opts.MaxMemory > 0 {
		allowed = min(allowed, e.opts.MaxMemory/(4*bytesPerClause))
	}
	var narrow, wide int64
	for length, values := range e.demand.values {
		if length > alwaysUnary && narrow+values > allowed {
			e.limits.unary = min(e.limits.unary, 1<<(length-1))
		}
		if length <= bits.Len(uint(max(e.limits.unary-1, 0))) {
			narrow += values
		} else {
			wide += e.demand.bits[length]
		}
	}
	if e.isLazy() {
		wide = 0
	}
	e.check(narrow*bytesPerClause + wide*(bytesPerVariable+2*bytesPerClause))
}

// visit counts a use of r, of which the given polarities are needed.
func (e *Encoder) visit(r ir.Ref, needed polarity) {
	increment(&e.node(r).uses)
	e.descend(r, needed)
}

func (e *Encoder) descend(r ir.Ref, needed polarity) {
	if r.Negated() {
		needed = needed.swapped()
	}
	n := e.node(r)
	first := n.analysed == 0
	needed &^= n.analysed
	if needed == 0 {
		return
	}
	n.analysed |= needed
	e.poll()
	op, args := e.g.Op(r), e.g.Args(r)
	e.classify(r, needed, first)
	if op != ir.OpAnd {
		needed = bothPolarities
	}
	for _, arg := range args {
		if first {
			e.visit(arg, needed)
		} else {
			e.descend(arg, needed)
		}
	}
}

// classify notes how r uses its integer operands.
func (e *Encoder) classify(r ir.Ref, needed polarity, first bool) {
	op, args := e.g.Op(r), e.g.Args(r)
	switch op {
	case ir.OpLe, ir.OpEq:
		if e.g.Op(args[0]) == ir.OpLinear {
			e.classifyLinear(op, e.g.Args(args[0]), needed, first)
		} else if n := e.node(args[0]); op == ir.OpLe {
			n.usedByOrder = true
		} else if first {
			increment(&n.tested)
		}
	case ir.OpElement, ir.OpIn:
		index := args[0]
		if e.g.Op(index) == ir.OpLinear && len(e.g.Args(index)) == 1 {
			index = e.g.Args(index)[0]
		}
		e.node(index).usedByValue = true
		for _, item := range args[1:] {
			e.demand.add(e.sizeOf(item))
		}
	case ir.OpIf:
		for range args { // each value takes a variable, and a clause for each branch
			e.demand.add(e.sizeOf(r))
		}
	case ir.OpMin, ir.OpMax:
		for _, arg := range args {
			e.node(arg).usedByOrder = true
			e.demand.add(min(e.sizeOf(r), e.sizeOf(arg)))
		}
	}
}

func (e *Encoder) classifyLinear(op ir.Op, terms []ir.Ref, needed polarity, first bool) {
	largest, second, third := 1, 1, 1
	if op == ir.OpLe && len(terms) == 2 && first {
		e.precedences++
	}
	for _, term := range terms {
		n := e.node(term)
		if op == ir.OpLe && len(terms) == 2 && first {
			increment(&n.precedences)
		}
		n.usedByOrder = n.usedByOrder || op == ir.OpLe || len(terms) > 2 && needed&positive != 0
		n.usedByValue = n.usedByValue || op == ir.OpEq && len(terms) == 2 && needed&negative != 0
		size := e.sizeOf(term)
		largest, second, third = max(largest, size), max(second, min(largest, size)), max(third, min(second, size))
	}
	if op == ir.OpEq && third > e.limits.added {
		e.markAdded(terms)
	}
	e.demand.add(second)
}

// markAdded notes that adders will need the bits of refs, and so those of their operands.
func (e *Encoder) markAdded(refs []ir.Ref) {
	for _, r := range refs {
		if n := e.node(r); !n.added && !e.g.IsBool(r) {
			n.added = true
			e.markAdded(e.g.Args(r))
		}
	}
}

// manyPrecedences is how many comparisons with other integers repay a variable's thresholds, if it has bits anyway.
const manyPrecedences = 8

// isWide reports whether the variable r, which has size values, should have bits alone.
func (e *Encoder) isWide(r ir.Ref, size int) bool {
	n := e.node(r)
	if n.scheduled && size > e.limits.added && !n.usedByValue && n.tested <= fewThresholds {
		return true
	}
	needsLiterals := n.usedByValue || n.tested > fewThresholds || n.precedences >= manyPrecedences
	return size > e.limits.unary || size > e.limits.added && n.added && !needsLiterals
}

func increment(counter *uint8) {
	if *counter < math.MaxUint8 {
		*counter++
	}
}

func (e *Encoder) sizeOf(r ir.Ref) int {
	if e.g.Op(r) == ir.OpVar {
		return e.g.Domain(r).Size()
	}
	lo, hi := e.g.Bounds(r)
	return hi - lo + 1
}
