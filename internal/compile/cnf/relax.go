package cnf

import (
	"context"
	"time"

	"github.com/decant/decant/internal/compile/linearize"
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/cp/relax"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// The linear relaxation of the facts, however they were encoded. It is made only once the search has run for a while,
// and solved on the side while the search pauses. Only if its bound is worth having are its columns tied to the
// formula, so until then it costs the search nothing but those pauses.

type relaxation struct {
	facts []ir.Ref

	told       bool   // the cost is known
	named      ir.Ref // the cost, in the caller's graph
	superseded bool   // the caller has since named another
	cost, base ir.Ref
	scale, k   int         // the cost is scale·base + k, where base is what its comparisons are about
	caps       []costLimit // that the relaxation has not been given yet

	solved           bool          // the solver has found a solution
	interval         time.Duration // between two pauses
	inPause          bool          // the work of one has not been finished
	root             *relax.Relaxation
	nodes            []ir.Ref // by column
	attached         *relax.Propagator
	presolved, bound int
}

// A costLimit says that the cost is at most k where lit holds.
type costLimit struct {
	lit Lit
	k   int
}

const (
	firstPause, pausePerNode = 10 * time.Millisecond, 5 * time.Microsecond

	// In columns and terms. Beyond a small one, a program may take as much memory as the formula.
	smallProgram, largestProgram = 1 << 18, 1 << 20

	bytesPerTerm     = 100
	relaxationMemory = 8 // it may use one part in so many of the memory budget

	// Until it is promising, it gets one part in so many of the work, and less while it has no bound to show.
	trialShare = 16
)

// Minimise tells the encoder which integer the caller is going to bound ever more tightly. It may be a constant.
// Only the first one gets a relaxation, which is judged by how far it raises the lower bound that presolve found.
// From then on the solver may end a Solve with [cdcl.ErrPaused], after which the caller must call [Encoder.Resume].
func (e *Encoder) Minimise(ctx context.Context, g *ir.Graph, cost ir.Ref, presolved int) error {
	x := &e.relaxation
	if !e.isLazy() || x.told {
		x.superseded = cost != x.named
		return nil
	}
	return e.run(ctx, g, func() {
		x.cost = e.g.Flatten(e.copyOf(cost))
		if e.g.TakeErr() != nil {
			return
		}
		x.told, x.named, x.base, x.scale = true, cost, x.cost, 1
		x.presolved = presolved
		var hi int
		x.bound, hi = e.g.Bounds(x.cost)
		x.caps = []costLimit{{yes, hi}}
		if probe := e.g.LeConst(x.cost, x.bound); e.g.Op(x.cost) == ir.OpLinear && e.g.Op(probe) == ir.OpLe {
			x.base, x.scale, x.k = e.g.Args(probe)[0], e.g.Data(x.cost)[0], e.g.K(x.cost)
			if e.g.Op(x.base) == ir.OpLinear {
				x.scale /= e.g.Data(x.base)[0]
			}
		}
		if x.bound < hi {
			e.opts.Propagators.FollowModels()
		}
		x.interval = firstPause + time.Duration(e.g.Len())*pausePerNode
		e.opts.Propagators.PauseAfter(x.interval)
	})
}

// Bound returns a cost that no solution of what has been asserted is below, if the relaxation has found one.
func (e *Encoder) Bound() (bound int, known bool) {
	x := &e.relaxation
	if x.root != nil {
		x.bound = max(x.bound, x.root.Bound())
	}
	return x.bound, x.told && !x.superseded
}

// Leads reports whether the solver should be left to work alone. It should until a promising relaxation has
// had its first turn, which often finds a better solution than all that came before.
func (e *Encoder) Leads() bool {
	x := &e.relaxation
	if x.attached != nil {
		return x.attached.Leads()
	}
	return x.inPause && x.root != nil && x.root.Promising()
}

// Solved tells the encoder that the solver has found a solution.
func (e *Encoder) Solved() {
	x := &e.relaxation
	if x.solved = true; x.attached != nil {
		x.attached.Solved()
	}
}

// noteFacts keeps facts for the relaxation, unless it has been made.
func (e *Encoder) noteFacts(facts []ir.Ref) {
	x := &e.relaxation
	for _, fact := range facts {
		if e.isLazy() && !e.noteLimit(yes, fact) && x.nodes == nil {
			x.facts = append(x.facts, fact)
		}
	}
}

// noteLimit reports whether r, which l implies, is an upper bound on the cost.
func (e *Encoder) noteLimit(l Lit, r ir.Ref) bool {
	x := &e.relaxation
	if x.interval == 0 || e.g.Op(r) != ir.OpLe || e.g.Args(r)[0] != x.base || r.Negated() != (x.scale < 0) {
		return false
	}
	x.caps = append(x.caps, costLimit{l, x.scale*(e.g.K(r)+int(r&1)) + x.k})
	if x.attached != nil {
		e.passLimits()
	}
	return true
}

func (e *Encoder) passLimits() {
	x, solver := &e.relaxation, e.opts.Propagators
	for _, c := range x.caps {
		var when cp.Fact
		if c.lit != yes {
			when = solver.Literal(c.lit)
		}
		solver.PostFirst(func(*cp.Engine) { x.attached.LimitIf(when, c.k) })
	}
	x.caps = x.caps[:0]
}

// Resume gives the relaxation its turn, after the solver has paused.
func (e *Encoder) Resume(ctx context.Context) error {
	x := &e.relaxation
	elapsed := x.interval
	x.interval, x.inPause = elapsed+elapsed/2, true
	err := e.run(ctx, nil, func() {
		if x.root == nil {
			e.makeRelaxation()
		}
		if x.root == nil || !e.tryRelaxation(elapsed) {
			x.bound, _ = e.Bound()
			x.facts, x.caps, x.root, x.nodes, x.interval = nil, nil, nil, []ir.Ref{}, 0
		}
	})
	next := x.interval
	switch x.inPause = err != nil; {
	case x.attached != nil:
		next = 0
	case e.Leads():
		x.interval, next = elapsed, 1
	}
	e.opts.Propagators.PauseAfter(next)
	return err
}

func (e *Encoder) makeRelaxation() {
	x, size := &e.relaxation, min(max(e.used()/bytesPerTerm, smallProgram), largestProgram)
	if limit := e.opts.MaxMemory; limit > 0 {
		if e.used() > limit/2 {
			return
		}
		size = min(size, limit/(relaxationMemory*bytesPerTerm))
	}
	defer e.g.TakeErr() //nolint:errcheck // an overflow here costs only the relaxation
	meter := work.Of(e.ctx)
	program, nodes := linearize.Program(e.g, x.facts, x.cost, int(size), func() { meter.Tick(clauseTime) })
	if e.g.Err() == nil {
		x.root = relax.New(e.ctx, program, x.presolved)
		x.facts, x.nodes = nil, nodes
	}
}

// tryRelaxation works on the root in proportion to the search, and attaches the relaxation if it is worth that.
// It returns false if it never will be.
func (e *Encoder) tryRelaxation(elapsed time.Duration) bool {
	x := &e.relaxation
	for _, c := range x.caps {
		if c.lit == yes {
			x.root.Limit(c.k)
		}
	}
	allowance := elapsed / trialShare
	if x.root.Closed() == 0 {
		allowance /= 4
	}
	err := x.root.Tighten(e.ctx, max(allowance, firstPause/2))
	switch {
	case err != nil || !x.root.Promising():
	case x.solved:
		err = x.root.Tighten(e.ctx, 2*elapsed)
	default: // the first solution comes first
		err = x.root.Tighten(e.ctx, elapsed/4)
	}
	if err != nil {
		budget.Abort(err)
	}
	if x.root.Ready() && x.root.Promising() {
		e.attachRelaxation()
	}
	return !x.root.Useless()
}

func (e *Encoder) attachRelaxation() {
	x := &e.relaxation
	links := make([]relax.Link, len(x.nodes))
	for j, used := range x.root.Used() {
		if e.poll(); used {
			links[j] = e.link(x.nodes[j])
		}
	}
	for _, edge := range x.root.Edges {
		e.poll()
		either := e.opts.Propagators.Bool(e.exact(x.nodes[edge.Column]))
		links[edge.Column] = relax.Link{Below: either, Above: either}
	}
	e.drain()
	e.opts.Propagators.PauseAfter(0)
	e.opts.Propagators.PostFirst(func(engine *cp.Engine) { x.attached = relax.Attach(engine, x.root, links) })
	e.passLimits()
}

// link ties the column of a node to what the formula has for it. Only variables and their tests get anything new.
func (e *Encoder) link(r ir.Ref) relax.Link {
	lo, hi := e.g.Bounds(r)
	if r == ir.False {
		hi = 1
	}
	l, solver := relax.Link{Below: cp.Const(0), Above: cp.Const(hi - lo)}, e.opts.Propagators
	switch v, known := e.views[r]; {
	case r == ir.False:
	case e.g.Op(r) == ir.OpVar, e.isAtom(r) && e.g.Op(e.g.Args(r)[0]) == ir.OpVar,
		known && !e.g.IsBool(r) && v.x.tracked.Scale != 0:
		if e.g.IsBool(r) {
			l.Below = solver.Bool(e.exact(r))
		} else {
			l.Below = e.bounded(e.view(r)).Plus(-lo)
		}
		l.Above = l.Below
	case e.g.IsBool(r):
		g := e.node(r).gate
		if g.defined&positive != 0 {
			l.Below = solver.Bool(g.lit)
		}
		if g.defined&negative != 0 {
			l.Above = solver.Bool(g.lit)
		}
	}
	return l
}
