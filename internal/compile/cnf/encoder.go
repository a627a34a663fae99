// Package cnf turns expressions into clauses, a batch at a time.
//
// It uses the Plaisted-Greenbaum encoding (1986), the variant of Tseitin's that defines a literal only in the
// polarities that are needed. So a literal implies what it stands for, and the converse is emitted when it is first
// asked for. A function that "requires" something emits clauses that say "it holds, or a literal of prefix does".
//
// Atoms, such as x ≤ k and x = k, are defined on demand in the same way. A sum thus has only the outputs that some
// bound has needed. Integers too wide for that are bit-blasted: they are words of bits, computed by circuits.
// A solver that has propagators gets those instead.
package cnf

import (
	"context"
	"slices"
	"time"

	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// A Lit is a literal as in DIMACS.
type Lit = int32

// Variable 1 is true in every formula.
const (
	yes Lit = 1
	no  Lit = -1
)

// A Sink takes clauses. It must not keep the slice.
type Sink interface{ Add(clause []Lit) }

// Options configure an [Encoder]. The zero value is ready to use.
type Options struct {
	MaxMemory int64                 // bytes that the formula may take in a solver; 0 is no limit
	Hint      func(Lit)             // if not nil, is given the literals that agree with the variables' hints
	Reserve   func(context.Context) // if not nil, is called at each poll, for the sink to grow where it can be interrupted
	// Propagators, if not nil, belong to the solver behind the sink.
	Propagators *cp.Solver
}

// What a solver and the encoder together spend, in bytes, on the parts of a formula.
const (
	bytesPerVariable = 120
	bytesPerClause   = 36
	bytesPerLiteral  = 4
	bytesPerNode     = 100
)

// An Encoder encodes Booleans of one graph, which it only reads, and which may grow between calls.
// It can be used again after Literals was cancelled, but after no other error.
type Encoder struct {
	sink   Sink
	opts   Options
	limits limits

	source *ir.Graph
	g      *ir.Graph        // a private copy of what has been used, to build on
	copies ir.Table[ir.Ref] // of source: the copy plus 1, or 0
	plain  ir.Table[Lit]    // of source: the literal of a variable that a plain clause has mentioned, or 0
	stack  []ir.Ref

	nodes    ir.Table[node] // of g
	demand   demand
	lowered  map[ir.Ref]ir.Ref
	views    map[ir.Ref]view
	words    map[ir.Ref]word
	sums     map[[2]view]*integer
	planned  map[uint64]bool // hashes of the terms of sums
	circuits map[circuit]Lit
	zero     *integer

	linearVars map[ir.Ref]cp.Var
	relations  map[relationKey]*cp.Relation
	divides    bool
	vast       bool
	relaxation relaxation
	schedules

	radix       int     // of all digits; 0 while there are none
	forecast    float64 // the clauses that the partial sums planned so far may come to
	precedences int     // the comparisons by size of two integers, so far

	pending []definition // those from next on are not yet emitted
	next    int

	clause        []Lit // scratch
	prefix, spare []Lit // empty, with capacity for a prefix; spare serves while prefix is in use

	variables, clauses, literals int64
	plainVariables               int64
	skipped                      int64 // the numbers of variables that the solver has made for itself
	work, nextPoll, polled       int64
	ctx                          context.Context // of the running call
}

// New returns an encoder that sends its clauses to sink.
func New(sink Sink, opts Options) *Encoder {
	e := &Encoder{
		sink: sink, opts: opts, limits: defaultLimits, g: ir.NewGraph(),
		lowered: map[ir.Ref]ir.Ref{}, views: map[ir.Ref]view{}, words: map[ir.Ref]word{},
		sums: map[[2]view]*integer{}, planned: map[uint64]bool{}, circuits: map[circuit]Lit{},
		linearVars: map[ir.Ref]cp.Var{},
		relations:  map[relationKey]*cp.Relation{},
		schedules:  newSchedules(),
		zero:       newInteger(kindConstant, ir.Range(0, 0)),
		prefix:     make([]Lit, 0, 1<<10), spare: make([]Lit, 0, 2*longestWord), variables: 1, clauses: 1,
	}
	if e.isLazy() {
		e.limits = lazyLimits
	}
	e.node(ir.False).gate = gate{no, bothPolarities}
	sink.Add([]Lit{yes})
	return e
}

// KeepEager has a new encoder do without propagators.
func (e *Encoder) KeepEager() { e.opts.Propagators, e.limits = nil, defaultLimits }

// Size returns the numbers of variables and clauses so far.
func (e *Encoder) Size() (variables, clauses int64) { return e.variables, e.clauses }

// Assert emits clauses that can be satisfied just where all of constraints hold.
// The graph may be nil while all Booleans have been constants.
func (e *Encoder) Assert(ctx context.Context, g *ir.Graph, constraints []ir.Ref) error {
	return e.run(ctx, g, func() {
		facts := e.copyFacts(constraints)
		e.noteFacts(facts)
		clear(e.granted)
		facts, splits := e.replaceDisjunctions(e.replaceGlobals(facts))
		roots := slices.Clip(facts)
		for _, s := range splits {
			roots = append(roots, s.operands...)
		}
		e.analyseUsage(roots)
		e.findAlternatives(facts)
		for _, fact := range facts {
			e.identify(fact)
		}
		for _, fact := range facts {
			e.assert(fact)
			e.drain()
		}
		for _, s := range splits {
			s.post()
			e.drain()
			e.check(0)
		}
	})
}

// Literals returns, for each of terms, a literal that implies it and that can be true wherever it holds.
func (e *Encoder) Literals(ctx context.Context, g *ir.Graph, terms []ir.Ref) ([]Lit, error) {
	lits := make([]Lit, len(terms))
	err := e.run(ctx, g, func() {
		copies := make([]ir.Ref, len(terms))
		for i, term := range terms {
			copies[i] = e.copyOf(term)
		}
		e.analyseUsage(copies)
		for i, r := range copies {
			e.poll()
			lits[i] = e.lit(r)
			e.noteLimit(lits[i], r)
		}
	})
	return lits, err
}

func (e *Encoder) run(ctx context.Context, g *ir.Graph, batch func()) (err error) {
	defer budget.Catch(&err)
	defer func() { e.ctx = nil }()
	if g != nil {
		if err := g.Err(); err != nil {
			return err
		}
		e.source = g
	}
	e.ctx, e.stack = ctx, e.stack[:0]
	if solver := e.opts.Propagators; solver != nil {
		e.skipped = max(e.skipped, int64(solver.Variables())-e.variables)
		defer func() { solver.Claim(Lit(e.variables + e.skipped)) }()
	}
	e.check(0)
	batch()
	e.drain()
	e.check(0)
	return nil
}

// clauseTime is the nominal time to visit a node, or to emit a clause and have a solver take it.
const clauseTime = 200 * time.Nanosecond

// poll may abort. Call it only where all that is cached has been emitted or is pending.
func (e *Encoder) poll() {
	e.work++
	if e.work+e.clauses >= e.nextPoll {
		e.nextPoll = e.work + e.clauses + e.limits.poll
		e.check(0)
	}
}

// check aborts if the call must end, or if the formula and more bytes would pass the memory budget.
func (e *Encoder) check(more int64) {
	if err := e.g.Err(); err != nil {
		budget.Abort(err)
	}
	if e.opts.Reserve != nil {
		e.opts.Reserve(e.ctx)
	}
	done := e.work + e.clauses - e.polled
	e.polled += done
	if err := work.Poll(e.ctx, time.Duration(done)*clauseTime); err != nil {
		budget.Abort(err)
	}
	used := e.used()
	if limit := e.opts.MaxMemory; limit > 0 && used+more > limit {
		err := &budget.MemoryError{What: "the formula", Limit: limit}
		if more > 0 {
			err.Need = used + more
		}
		budget.Abort(err)
	}
}

// used returns about how much memory the formula takes.
func (e *Encoder) used() int64 {
	used := e.variables*bytesPerVariable + e.clauses*bytesPerClause + e.literals*bytesPerLiteral +
		(int64(e.g.Len())+e.plainVariables)*bytesPerNode
	if e.isLazy() {
		used += e.opts.Propagators.Bytes()
	}
	return used
}

func (e *Encoder) fresh() Lit {
	e.variables++
	return Lit(e.variables + e.skipped)
}

// freshHinted returns a new variable, and suggests a value for it if hinted.
func (e *Encoder) freshHinted(hinted, value bool) Lit {
	l := e.fresh()
	if hinted && e.opts.Hint != nil {
		e.opts.Hint(negatedIf(l, !value))
	}
	return l
}

// emit sends the clause of the literals of prefix and more, without constants.
func (e *Encoder) emit(prefix []Lit, more ...Lit) {
	clause := e.clause[:0]
	for _, part := range [...][]Lit{prefix, more} {
		for _, l := range part {
			if l == yes {
				return
			}
			if l != no {
				clause = append(clause, l)
			}
		}
	}
	e.clause = clause
	e.clauses++
	e.literals += int64(len(clause))
	e.sink.Add(clause)
}

func negatedIf(l Lit, negated bool) Lit {
	if negated {
		return -l
	}
	return l
}
