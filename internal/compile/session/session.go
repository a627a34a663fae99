package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// A Session is a backend's session in terms of one graph. It is opened when it is first needed.
type Session struct {
	run    *Run
	Graph  *ir.Graph
	inner  backends.Session
	memory int64 // the backend's share of the budget

	minimiser minimiser // or nil
	twin      twin
}

// NewSession returns a session whose backend has the memory budget, less so many bytes that are held beside it.
func (r *Run) NewSession(g *ir.Graph, held int64) *Session {
	return &Session{run: r, Graph: g, memory: max(r.Config.MaxMemory-held, 1)}
}

// restate makes an error of the backend name the whole budget.
func (s *Session) restate(err error) error {
	return budget.Restate(err, s.memory, s.run.Config.MaxMemory)
}

func (s *Session) ready(ctx context.Context) error {
	if err := s.Graph.Err(); err != nil || s.inner != nil {
		return err
	}
	config := s.run.Config
	config.MaxMemory = s.memory
	inner, err := s.run.Open(ctx, config)
	if err == nil {
		s.inner, s.run.open = inner, append(s.run.open, s)
	}
	return err
}

// Close ends the session. Its work stays in the stats of its run.
func (s *Session) Close() {
	s.retireTwin()
	if s.inner != nil {
		s.run.Count(s.inner.Stats())
		s.run.open = slices.DeleteFunc(s.run.open, func(open *Session) bool { return open == s })
		_ = s.inner.Close() // the answers it gave stand
		s.inner, s.minimiser = nil, nil
	}
}

// Assert adds constraints for good.
func (s *Session) Assert(ctx context.Context, constraints ...ir.Ref) error {
	if err := s.ready(ctx); err != nil {
		return err
	}
	s.tellTwin(constraints)
	return s.restate(s.inner.Assert(ctx, unwrap.Terms(s.Graph, constraints...)...))
}

// A batchTaker is a backend's session that has a fast path for plain clauses.
type batchTaker interface {
	AddBatch(ctx context.Context, g *ir.Graph, b ir.Batch) error
}

// Add is [Session.Assert] for a batch.
func (s *Session) Add(ctx context.Context, b ir.Batch) error {
	if err := s.ready(ctx); err != nil {
		return err
	}
	s.retireTwin()
	inner, innerCtx := s.unwrapped(ctx)
	if taker, ok := inner.(batchTaker); ok {
		return s.restate(taker.AddBatch(innerCtx, s.Graph, b))
	}
	var all []ir.Ref
	if err := work.Interruptibly(ctx, s.Graph, func() { all = b.All(s.Graph) }); err != nil {
		return err
	}
	return s.Assert(ctx, all...)
}

// unwrapped returns the backend's own session, for its optional methods, and the context to call them with.
func (s *Session) unwrapped(ctx context.Context) (backends.Session, context.Context) {
	if f, ok := s.inner.(foreign); ok {
		return f.Session, work.Foreign(ctx, work.Interval)
	}
	return s.inner, ctx
}

// follow hands a suggested search to a backend that takes one. The session must be open.
func (s *Session) follow(ctx context.Context, search ir.Search) error {
	inner, ctx := s.unwrapped(ctx)
	follower, ok := inner.(interface {
		Follow(context.Context, *ir.Graph, ir.Search) error
	})
	if !ok {
		return nil
	}
	return s.restate(follower.Follow(ctx, s.Graph, search))
}

// Guide has g make the decisions, where the backend is the builtin one. It then returns what the solver calls
// the literals of batches, and otherwise nil. It must be called between the first Add and any Check.
func (s *Session) Guide(g cdcl.Guide) func(ir.Ref) int32 {
	inner := s.inner
	if f, ok := inner.(foreign); ok {
		inner = f.Session
	}
	if guided, ok := inner.(interface {
		Guide(cdcl.Guide) func(ir.Ref) int32
	}); ok {
		return guided.Guide(g)
	}
	return nil
}

// A minimiser is a backend's session that can bound a cost by itself.
type minimiser interface {
	Minimise(ctx context.Context, g *ir.Graph, cost ir.Ref, presolved int) error
	Bound() (bound int, known bool)
	Leads() bool
}

// Minimise names the integer that the checks will bound ever more tightly, or a constant if there is none.
// The builtin backend then tries a linear relaxation, should they turn out to be slow.
// It judges that by how far it raises the lower bound that presolve found.
func (s *Session) Minimise(ctx context.Context, cost ir.Ref, presolved int) error {
	if err := s.ready(ctx); err != nil {
		return err
	}
	inner, ctx := s.unwrapped(ctx)
	if m, ok := inner.(minimiser); ok {
		s.minimiser = m
		return s.restate(m.Minimise(ctx, s.Graph, cost, presolved))
	}
	return nil
}

// Bound returns a cost that no solution of what has been asserted is below.
func (s *Session) Bound() int {
	if s.minimiser != nil {
		if bound, known := s.minimiser.Bound(); known {
			return bound
		}
	}
	return -ir.Limit
}

// Leads reports whether a check is for now likely to do better than any other search. Where work is counted,
// a task that takes turns with the check may ask.
func (s *Session) Leads() bool {
	return s.run.CountsWork() && s.minimiser != nil && s.minimiser.Leads()
}

// checkTime is what a check costs beyond the work that its solver counts.
const checkTime = 100 * time.Microsecond

// A Verdict is the definite answer to a check.
type Verdict struct {
	Satisfiable bool
	Values      []int    // if satisfiable: of every variable
	Core        []ir.Ref // if not
}

// Check decides the constraints under assumptions. A solution is held to the domains and the assumptions.
func (s *Session) Check(ctx context.Context, assumptions ...ir.Ref) (Verdict, error) {
	if err := s.ready(ctx); err != nil {
		return Verdict{}, err
	}
	if err := work.Of(ctx).Spend(checkTime + time.Duration(s.Graph.NumVars())*work.Node); err != nil {
		return Verdict{}, err
	}
	answer, err := s.ask(ctx, assumptions)
	if err != nil {
		return Verdict{}, s.restate(err)
	}
	if s.run.Answered = answer.Backend; answer.Backend == "" {
		s.run.Answered = s.run.Backend.Name()
	}
	switch answer.Status {
	case backends.Satisfiable:
		values, err := s.complete(ctx, unwrap.Values(answer.Solution), assumptions)
		return Verdict{Satisfiable: true, Values: values}, err
	case backends.Unsatisfiable:
		core := make([]ir.Ref, len(answer.Core))
		for i, term := range answer.Core {
			core[i] = unwrap.Bool(term).Ref
		}
		return Verdict{Core: core}, nil
	}
	return Verdict{}, fmt.Errorf("backend %s gave neither an answer nor an error", s.run.Answered)
}

// complete gives every variable a value, and checks that the values are in range and meet the assumptions.
func (s *Session) complete(ctx context.Context, given []int, assumptions []ir.Ref) ([]int, error) {
	e, values := ir.NewEvaluator(s.Graph, given), make([]int, s.Graph.NumVars())
	for i := range values {
		if values[i] = e.Value(s.Graph.Var(i)); !s.Graph.CanBe(s.Graph.Var(i), values[i]) {
			return nil, s.run.Wrong(fmt.Errorf("variable %q cannot be %d", s.Graph.Name(i), values[i]))
		}
	}
	return values, s.run.confirm(ctx, e, assumptions)
}

func allHold(ctx context.Context, e *ir.Evaluator, constraints []ir.Ref) (hold bool, err error) {
	err = work.Interruptibly(ctx, e, func() { hold = e.AllHold(constraints) })
	return hold, err
}

// confirm fails unless a backend's solution, which e is on, meets the constraints.
func (r *Run) confirm(ctx context.Context, e *ir.Evaluator, constraints []ir.Ref) error {
	hold, err := allHold(ctx, e, constraints)
	if err == nil && !hold {
		return r.Wrong(errBrokenConstraint)
	}
	return err
}

// Wrong reports an answer that failed its own check.
func (r *Run) Wrong(cause error) error {
	return fmt.Errorf("the answer from %s failed its check: %w", r.Answered, cause)
}
