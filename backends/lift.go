package backends

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/compile/cnf"
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
)

// Lift makes a backend of a SAT solver. Each session calls open for a solver of its own,
// and encodes its terms as clauses for it. open must be safe for concurrent use.
func Lift(name string, open func(context.Context, Config) (Solver, error)) Backend {
	return &lifted{name, open}
}

type lifted struct {
	name string
	open func(context.Context, Config) (Solver, error)
}

func (b *lifted) Name() string { return b.name }

func (b *lifted) Open(ctx context.Context, config Config) (Session, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	solver, err := b.open(ctx, config)
	if err != nil {
		return nil, err
	}
	opts := cnf.Options{MaxMemory: config.MaxMemory}
	if hinter, ok := solver.(Hinter); ok {
		opts.Hint = hinter.Hint
	}
	if builtin, ok := solver.(interface{ Reserve(context.Context) }); ok {
		opts.Reserve = builtin.Reserve
	}
	if builtin, ok := solver.(interface{ Propagators() *cp.Solver }); ok {
		opts.Propagators = builtin.Propagators()
	}
	return &liftedSession{name: b.name, solver: solver, encoder: cnf.New(solver, opts)}, nil
}

var errClosed = errors.New("the session is closed")

type liftedSession struct {
	name    string
	solver  Solver
	encoder *cnf.Encoder
	binding unwrap.Binding
	broken  error // once set, the solver may lack clauses, so it must give no answer
	closed  bool
}

func (s *liftedSession) Assert(ctx context.Context, constraints ...model.Bool) error {
	if s.broken != nil {
		return s.broken
	}
	refs, err := s.binding.Open(constraints)
	if err == nil {
		err = s.encoder.Assert(ctx, s.binding.Graph, refs)
	}
	s.broken = err
	return err
}

// AddBatch is Assert for decant's own encodings, whose plain clauses go straight to the solver.
func (s *liftedSession) AddBatch(ctx context.Context, g *ir.Graph, b ir.Batch) error {
	if s.broken == nil {
		s.binding.Graph = g
		s.broken = s.encoder.Add(ctx, g, b)
	}
	return s.broken
}

// KeepEager has the session, which must be new, use clauses alone.
func (s *liftedSession) KeepEager() { s.encoder.KeepEager() }

// Divides reports whether the session has propagators for arithmetic in which divisibility matters.
func (s *liftedSession) Divides() bool { return s.encoder.Divides() }

// Vast reports whether the session has propagators for a variable with too many values to go through.
func (s *liftedSession) Vast() bool { return s.encoder.Vast() }

// Follow has the builtin solver take turns with a suggested search.
func (s *liftedSession) Follow(ctx context.Context, g *ir.Graph, search ir.Search) error {
	if s.broken == nil {
		s.binding.Graph = g
		s.broken = s.encoder.Follow(ctx, g, search)
	}
	return s.broken
}

// Minimise names the integer of g that the checks will bound ever more tightly, so that a relaxation can help.
func (s *liftedSession) Minimise(ctx context.Context, g *ir.Graph, cost ir.Ref, presolved int) error {
	if s.broken == nil {
		s.broken = s.encoder.Minimise(ctx, g, cost, presolved)
	}
	return s.broken
}

// Bound returns a cost that no solution of the asserted constraints is below, if it knows one.
func (s *liftedSession) Bound() (bound int, known bool) { return s.encoder.Bound() }

// Leads reports whether a check is for now likely to do better than any other search.
func (s *liftedSession) Leads() bool { return s.encoder.Leads() }

// Guide has g make the decisions of the builtin solver, and returns what that solver calls the literals of batches.
// For any other solver it returns nil.
func (s *liftedSession) Guide(g cdcl.Guide) func(ir.Ref) Lit {
	builtin, ok := s.solver.(interface{ SetGuide(cdcl.Guide) })
	if !ok {
		return nil
	}
	builtin.SetGuide(g)
	return s.encoder.Plain
}

func (s *liftedSession) Check(ctx context.Context, assumptions ...model.Bool) (Answer, error) {
	if s.broken != nil {
		return Answer{}, s.broken
	}
	answer, err := s.check(ctx, assumptions)
	if err != nil && (ctx.Err() == nil || !errors.Is(err, ctx.Err())) {
		s.broken = err
	}
	return answer, err
}

func (s *liftedSession) check(ctx context.Context, assumptions []model.Bool) (Answer, error) {
	refs, err := s.binding.Open(assumptions)
	if err != nil {
		return Answer{}, err
	}
	lits, err := s.encoder.Literals(ctx, s.binding.Graph, refs)
	if err != nil {
		return Answer{}, err
	}
	status, err := s.solver.Solve(ctx, lits)
	for errors.Is(err, cdcl.ErrPaused) {
		if err = s.encoder.Resume(ctx); err == nil {
			status, err = s.solver.Solve(ctx, lits)
		}
	}
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Status: status, Backend: s.name}
	switch status {
	case Satisfiable:
		s.encoder.Solved()
		answer.Solution, err = s.solution(ctx)
		if err != nil {
			return Answer{}, err
		}
	case Unsatisfiable:
		answer.Core, err = s.core(assumptions, lits)
		if err != nil {
			return Answer{}, err
		}
	default:
		return Answer{}, cmp.Or(ctx.Err(), fmt.Errorf("%s gave neither an answer nor an error", s.name))
	}
	return answer, nil
}

func (s *liftedSession) solution(ctx context.Context) (_ model.Solution, err error) {
	defer budget.Catch(&err)
	poll := work.Of(ctx).Step
	values := s.encoder.Values(func(l Lit) bool {
		poll()
		return s.solver.Value(l)
	})
	return unwrap.Solution(s.binding.Graph, values), nil
}

// core returns the assumptions behind the solver's core. Of those that share a literal, the first will do.
func (s *liftedSession) core(assumptions []model.Bool, lits []Lit) ([]model.Bool, error) {
	blamed := map[Lit]bool{}
	for _, l := range s.solver.Core() {
		blamed[l] = true
	}
	var core []model.Bool
	for i, l := range lits {
		if blamed[l] {
			delete(blamed, l)
			core = append(core, assumptions[i])
		}
	}
	if len(blamed) > 0 {
		return nil, fmt.Errorf("%s blamed a literal that was not assumed", s.name)
	}
	return core, nil
}

func (s *liftedSession) Stats() Stats {
	var stats Stats
	stats.Variables, stats.Clauses = s.encoder.Size()
	if counter, ok := s.solver.(ConflictCounter); ok {
		stats.Conflicts = counter.Conflicts()
	}
	return stats
}

func (s *liftedSession) Close() error {
	if s.closed {
		return nil
	}
	s.closed, s.broken = true, errClosed
	return s.solver.Close()
}
