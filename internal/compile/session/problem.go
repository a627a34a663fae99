package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/decant/decant/internal/compile/presolve"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

var errBrokenConstraint = errors.New("the solution breaks a constraint")

// A Problem is a static model being solved. The model is only read: new terms go into the session's graph,
// which has the same variables.
type Problem struct {
	Run         *Run
	Source      *ir.Graph
	Constraints []ir.Ref         // in Source
	Evaluator   *ir.Evaluator    // of Source
	Bounds      *presolve.Bounds // nil without presolve
	Search      ir.Search        // in Source; a fork has none

	*Session                     // nil until loaded
	Copy     func(ir.Ref) ir.Ref // from Source to the session's graph
}

// NewProblem propagates constraints, and keeps track of the bounds of watched.
func (r *Run) NewProblem(ctx context.Context, g *ir.Graph, constraints []ir.Ref, watched ir.Ref) (*Problem, error) {
	p := &Problem{Run: r, Source: g, Constraints: constraints, Evaluator: ir.NewEvaluator(g, nil)}
	r.Answered = Presolved
	err := cmp.Or(ctx.Err(), p.afford(0))
	if err == nil && !r.NoPresolve {
		p.Bounds, err = presolve.Propagate(ctx, g, constraints, watched)
	}
	return p, err
}

// bytes returns about how much memory the model, its evaluator and its bounds take.
func (p *Problem) bytes() int64 {
	const bytesPerValue = 16
	bytes := p.Source.Bytes() + int64(p.Source.Len())*bytesPerValue
	if !p.Run.NoPresolve {
		bytes += presolve.Bytes(p.Source)
	}
	return bytes
}

// afford fails unless the problem fits in the memory budget with so many more bytes.
func (p *Problem) afford(more int64) error {
	if need, limit := p.bytes()+more, p.Run.Config.MaxMemory; need > limit {
		return &budget.MemoryError{What: "the model", Need: need, Limit: limit}
	}
	return nil
}

// Fork returns the same problem, not yet loaded, for another run.
func (p *Problem) Fork(r *Run) *Problem {
	return &Problem{Run: r, Source: p.Source, Constraints: p.Constraints, Bounds: p.Bounds, Evaluator: ir.NewEvaluator(p.Source, nil)}
}

// Infeasible reports whether presolve has shown that there is no solution.
func (p *Problem) Infeasible() bool { return p.Bounds != nil && p.Bounds.Infeasible() }

// Holds reports whether values are a solution, and leaves the evaluator on them.
func (p *Problem) Holds(ctx context.Context, values []int) (bool, error) {
	p.Evaluator.Reset(values)
	return allHold(ctx, p.Evaluator, p.Constraints)
}

// Load hands the constraints to the backend.
func (p *Problem) Load(ctx context.Context) (err error) {
	copied := p.Source.Bytes()
	if err := p.afford(copied); err != nil {
		return err
	}
	var g *ir.Graph
	if p.Bounds != nil {
		g, p.Copy, err = p.Bounds.Narrowed(ctx)
	} else {
		p.Copy = func(r ir.Ref) ir.Ref { return r }
		g, err = p.Source.Clone(ctx)
	}
	if err != nil {
		return err
	}
	p.Session = p.Run.NewSession(g, p.bytes()+copied)
	constraints, err := p.Bring(ctx, p.Constraints...)
	if err != nil {
		return err
	}
	err = p.Assert(ctx, slices.DeleteFunc(constraints, func(r ir.Ref) bool { return r == ir.True })...)
	if err != nil || p.Search.Phases == nil {
		return err
	}
	search := ir.Search{Phases: slices.Clone(p.Search.Phases), Leads: p.Search.Leads}
	for i, phase := range search.Phases {
		if search.Phases[i].Vars, err = p.Bring(ctx, phase.Vars...); err != nil {
			return err
		}
	}
	return p.follow(ctx, search)
}

// Bring returns expressions of the source in the session's graph.
func (p *Problem) Bring(ctx context.Context, refs ...ir.Ref) ([]ir.Ref, error) {
	brought := make([]ir.Ref, len(refs))
	return brought, work.Interruptibly(ctx, p.Graph, func() {
		for i, r := range refs {
			brought[i] = p.Copy(r)
		}
	})
}

// Close ends the problem's session, if it has one.
func (p *Problem) Close() {
	if p.Session != nil {
		p.Session.Close()
	}
}

// Solve checks the loaded problem, and evaluates any solution against the model as the user stated it.
func (p *Problem) Solve(ctx context.Context, assumptions ...ir.Ref) (Verdict, error) {
	v, err := p.Check(ctx, assumptions...)
	if err == nil && v.Satisfiable {
		p.Evaluator.Reset(v.Values)
		err = p.Run.confirm(ctx, p.Evaluator, p.Constraints)
	}
	if err != nil {
		return Verdict{}, err
	}
	return v, nil
}

// Satisfy decides a model. All that it asks of an objective is to be defined.
func (r *Run) Satisfy(ctx context.Context, m *ir.Model) (Verdict, error) {
	p, err := r.NewProblem(ctx, m.Graph, m.AllConstraints(), ir.False)
	if err != nil || p.Infeasible() {
		return Verdict{}, err
	}
	if p.Search = m.Search; p.Bounds != nil && !m.Search.Leads {
		guess := p.Bounds.Guess()
		if holds, err := p.Holds(ctx, guess); holds || err != nil {
			return Verdict{Satisfiable: holds, Values: guess}, err
		}
	}
	defer p.Close()
	if err := p.Load(ctx); err != nil {
		return Verdict{}, err
	}
	if err := p.Minimise(ctx, ir.False, 0); err != nil {
		return Verdict{}, err
	}
	return p.Solve(ctx)
}
