package cp

import (
	"context"
	"slices"
	"time"
	"unsafe"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/ir"
)

// A Propagator enforces a constraint.
type Propagator interface {
	// Propagate tightens bounds with [Engine.Infer] and its kin, and returns false as soon as one of them does.
	// It must fail if its variables are fixed to values that break the constraint. It is run again whenever a variable
	// that it watches changes, even by its own doing, so it need not reach a fixpoint.
	Propagate(e *Engine) bool
}

// An Explainer is a propagator that uses [Engine.InferLazily].
type Explainer interface {
	// Explain appends facts that imply f, which is what it inferred with hint, or a weaker bound on the same variable.
	// They must have held at that moment, of which [Engine.MinThen] tells.
	Explain(e *Engine, f Fact, hint int32, into []Fact) []Fact
}

// A Priority orders the propagators: one runs only when none that is cheaper is waiting.
type Priority uint8

// The priorities.
const (
	Cheap Priority = iota
	Costly
	Last
	priorities
)

// An ID names a propagator within its engine.
type ID int32

const nobody ID = -1

// An Engine holds the bounds and runs the propagators of one SAT solver.
type Engine struct {
	host cdcl.Host

	mins []int // by Var
	vars []variable
	trail
	literals
	branching
	search *search // or nil

	propagators []Propagator
	priority    []Priority
	queued      []bool
	queues      [priorities]queue
	running     ID
	sums        []sum
	fans        map[origin]ID

	clock, roundBegan int64 // count the changes of bounds; a round lasts until a fixpoint or a conflict
	bytes             int64

	// audit, unless nil, is shown facts that are claimed to imply another.
	audit func(because []Fact, f Fact)
}

// A variable is what is known of a Var, beside its bound.
type variable struct {
	root   int   // its bound on the root level
	latest int32 // its last event, or noEvent

	changes   int32 // in the round of the last one
	changedAt int64
	cause     cause // of the last one

	watches    []watch
	weights    []weight
	thresholds []threshold // ascending
	holey      ir.Domain   // nil if it has no holes
	preferred  int
	boolean    bool
}

// A watch wakes a propagator, unless its guard is a Boolean that has left its least value. Variable 0 never does.
type watch struct {
	id    ID
	guard Var
}

func newEngine(host cdcl.Host) *Engine {
	e := &Engine{host: host, running: nobody, fans: map[origin]ID{}}
	e.newVar(ir.Range(0, 0), boolean)
	host.SetTheory((*theory)(e))
	return e
}

func (e *Engine) newVar(domain ir.Domain, role Role) Var {
	x, lo, hi := Var(len(e.vars)), domain.Min(), domain.Max()
	up := variable{root: lo, latest: noEvent, preferred: lo, boolean: role == boolean}
	down := variable{root: -hi, latest: noEvent, preferred: -lo, boolean: role == boolean}
	if len(domain) > 1 {
		up.holey = slices.Clone(domain)
		for _, part := range slices.Backward(domain) {
			down.holey = append(down.holey, ir.Interval{Lo: -part.Hi, Hi: -part.Lo})
		}
	}
	e.vars, e.mins = append(e.vars, up, down), append(e.mins, lo, -hi)
	if role != boolean {
		e.candidates[role] = append(e.candidates[role], candidate{x: x})
	}
	e.Grow(2*int(unsafe.Sizeof(up)) + 64 + 32*len(up.holey))
	return x
}

// Add adds a propagator, which will run at least once.
func (e *Engine) Add(p Propagator, priority Priority) ID {
	id := ID(len(e.propagators))
	e.propagators, e.priority, e.queued = append(e.propagators, p), append(e.priority, priority), append(e.queued, false)
	e.Grow(128)
	e.Wake(id)
	return id
}

// Watch has a propagator run whenever the lower bound of one of vars rises.
func (e *Engine) Watch(id ID, vars ...Var) { e.WatchIf(id, Fact{}, vars...) }

// WatchIf is Watch for a propagator that has nothing to do while a condition fails.
func (e *Engine) WatchIf(id ID, condition Fact, vars ...Var) {
	w := watch{id: id}
	if x := condition.Var; x > 1 && e.vars[x].boolean && condition.Min == 1-int(x&1) {
		w.guard = x.Neg()
	}
	for _, x := range vars {
		if v := &e.vars[x]; e.mins[x] != -e.mins[x.Neg()] && (len(v.watches) == 0 || v.watches[len(v.watches)-1] != w) {
			v.watches = append(v.watches, w)
		}
	}
	e.Grow(48 * len(vars))
}

// WatchBounds has a propagator run whenever either bound of one of views changes.
func (e *Engine) WatchBounds(id ID, views ...View) {
	for _, v := range views {
		e.Watch(id, v.Var, v.Var.Neg())
	}
}

// Wake has a propagator run, unless the search backtracks first.
func (e *Engine) Wake(id ID) {
	if !e.queued[id] {
		e.queued[id] = true
		e.queues[e.priority[id]].push(id)
	}
}

// Min returns the lower bound of v.
func (e *Engine) Min(v View) int { return v.Scale*e.mins[v.Var] + v.Offset }

// Max returns the upper bound of v.
func (e *Engine) Max(v View) int { return v.Offset - v.Scale*e.mins[v.Var.Neg()] }

// RootMin returns the lower bound of v that holds whatever is decided, and so needs no mention in an explanation.
func (e *Engine) RootMin(v View) int { return v.Scale*e.vars[v.Var].root + v.Offset }

// Floor returns the fact that v is at least its lower bound.
func (e *Engine) Floor(v View) Fact { return Fact{v.Var, e.mins[v.Var]} }

// Ceiling returns the fact that v is at most its upper bound.
func (e *Engine) Ceiling(v View) Fact { return e.Floor(v.Neg()) }

// Holds reports whether the bounds imply f.
func (e *Engine) Holds(f Fact) bool { return e.mins[f.Var] >= f.Min }

// Fails reports whether the bounds rule f out.
func (e *Engine) Fails(f Fact) bool { return -e.mins[f.Var.Neg()] < f.Min }

// Level returns the decision level.
func (e *Engine) Level() int { return e.host.Level() }

// Tick counts the work of looking at n terms.
func (e *Engine) Tick(n int) { e.host.Tick(1 + n/6) }

// Spend counts work in nominal time.
func (e *Engine) Spend(d time.Duration) { e.host.Spend(d) }

// Work returns the nominal time of the search so far.
func (e *Engine) Work() time.Duration { return e.host.Work() }

// Conflicts returns the number of conflicts so far.
func (e *Engine) Conflicts() int64 { return e.host.Conflicts() }

// Restart undoes all decisions. Only a [Brancher] may call it.
func (e *Engine) Restart() { e.host.Restart() }

// PutOffRestart keeps the solver from restarting at its next conflicts.
func (e *Engine) PutOffRestart() { e.host.PutOffRestart() }

// Audit shows check each explanation, as facts that are claimed to imply another. It is for tests.
func (e *Engine) Audit(check func(because []Fact, f Fact)) { e.audit = check }

// Context returns that of the running Solve.
func (e *Engine) Context() context.Context { return e.host.Context() }

// Grow counts memory that a propagator holds.
func (e *Engine) Grow(bytes int) { e.bytes += int64(bytes) }

// Bytes returns about how much memory the engine takes.
func (e *Engine) Bytes() int64 {
	return e.bytes + int64(cap(e.events))*int64(unsafe.Sizeof(event{})) + int64(cap(e.reasons))*int64(unsafe.Sizeof(Fact{}))
}

// propagate runs propagators until none is waiting, or unit propagation has something to do, which is cheaper.
func (e *Engine) propagate() bool {
	if len(e.attaching) > 0 && !e.attachAll() || !e.catchUp() {
		return false
	}
	for e.assigned = false; !e.assigned && !e.host.Interrupted(); {
		if e.running = e.next(); e.running == nobody {
			e.roundBegan = e.clock
			break
		}
		ok := e.propagators[e.running].Propagate(e)
		e.running = nobody
		if !ok {
			return false
		}
	}
	return true
}

func (e *Engine) next() ID {
	for i := range e.queues {
		if q := &e.queues[i]; q.head < len(q.ids) {
			id := q.pop()
			e.queued[id] = false
			return id
		}
	}
	return nobody
}

// clearQueues is for backtracking: every earlier level was propagated to its fixpoint.
func (e *Engine) clearQueues() {
	for i := range e.queues {
		q := &e.queues[i]
		for _, id := range q.ids[q.head:] {
			e.queued[id] = false
		}
		q.ids, q.head = q.ids[:0], 0
	}
	e.roundBegan = e.clock
}

// A queue is first in, first out.
type queue struct {
	ids  []ID
	head int
}

func (q *queue) push(id ID) { q.ids = append(q.ids, id) }

func (q *queue) pop() ID {
	id := q.ids[q.head]
	if q.head++; q.head == len(q.ids) || q.head > 1024 && q.head > len(q.ids)/2 {
		q.ids, q.head = q.ids[:copy(q.ids, q.ids[q.head:])], 0
	}
	return id
}

// theory is an Engine as the SAT solver sees it.
type theory Engine

func (t *theory) Propagate() (conflict []cdcl.Lit, ok bool) {
	ok = (*Engine)(t).propagate()
	return t.conflict, ok
}

func (t *theory) Explain(l cdcl.Lit, tag uint32, last bool, into []cdcl.Lit) []cdcl.Lit {
	return (*Engine)(t).explain(l, int32(tag), last, into)
}

func (t *theory) Decide(allAssigned bool) bool {
	e := (*Engine)(t)
	if e.search == nil {
		return e.decide(allAssigned)
	}
	decided := e.search.step(e) || e.decide(allAssigned)
	if !decided && allAssigned {
		e.search.solved()
	}
	return decided
}

func (t *theory) Learn(clause []cdcl.Lit) []cdcl.Lit { return (*Engine)(t).learn(clause) }
func (t *theory) Backtrack(level int)                { (*Engine)(t).backtrack(level) }
func (t *theory) Forget(l cdcl.Lit)                  { (*Engine)(t).detach(l) }
func (t *theory) Bytes() int64                       { return (*Engine)(t).Bytes() }
