package prove

import (
	"context"
	"errors"
	"slices"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/internal/check/invariant"
	"github.com/decant/decant/internal/check/reference"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// IC3, or property-directed reachability (PDR): Bradley, 2011; Eén, Mishchenko and Brayton, 2011. Cubes are bounds
// on the variables. Frame i holds every state within i moves of the origin, and a move from it stays in frame i+1.
// Two equal frames are thus an inductive invariant.

// A Decision is what [IC3] found: a plan, or a region that holds the start, holds no goal, and that no move leaves.
type Decision struct {
	Solvable bool
	Plan     []int            // of action indexes, if Solvable; not always a shortest one
	Region   reference.Region // if not
	Reason   string           // if not
	Backend  string           // that answered last
	Stats    backends.Stats

	system *ir.System // in which the region is closed
}

// queriesPerSession bounds the terms of old queries that a solver still holds.
const queriesPerSession = 2000

// IC3 decides whether s has a plan. It starts from inv, which must hold in every reachable state.
//
// It runs in both directions by turns. Forwards it learns which states cannot be reached, which is quick if there is a
// simple reason. Backwards it learns which states are lost, which is quick if play soon gets stuck.
func IC3(ctx context.Context, s *ir.System, inv invariant.Invariant, backend backends.Backend, config backends.Config) (Decision, error) {
	return guidedIC3(ctx, s, inv, nil, backend, config)
}

// guidedIC3 is [IC3] on what a guide leaves of s. No move leaves its region for a state that the guide allows.
func guidedIC3(ctx context.Context, s *ir.System, inv invariant.Invariant, g *guide, backend backends.Backend, config backends.Config) (d Decision, err error) {
	if s, err = g.narrow(ctx, s); err != nil {
		return d, err
	}
	config.MaxMemory, config.Threads = (config.MaxMemory+1)/2, 1
	open := func(ctx context.Context) (backends.Session, error) { return backend.Open(ctx, config) }
	var stats backends.Stats
	settled := false
	direction := func(backwards bool) work.Task {
		return work.Task{Run: func(ctx context.Context) bool {
			p := &ic3{s: s, inv: inv, guide: g, open: open, backwards: backwards, frames: make([][]cube, 2), stats: &stats}
			defer p.close()
			if found, failure := p.run(ctx); !settled {
				d, err, settled = found, failure, !budget.Overdrawn(failure)
				if err == nil {
					d.Backend, d.system = p.backend, p.s
				}
			}
			return settled
		}}
	}
	work.Interleave(ctx, direction(false), direction(true))
	d.Stats = stats
	return d, err
}

// An ic3 spreads frames out from an origin, towards a target: from the start to the goal, or backwards the other way.
// Frame 0 is the origin. Frame i is the states outside the cubes of frames[i:]. No frame but the last meets the target.
type ic3 struct {
	s         *ir.System
	inv       invariant.Invariant
	open      func(context.Context) (backends.Session, error)
	backwards bool
	frames    [][]cube
	stats     *backends.Stats
	guide     *guide
	images    images
	asked     int // the queries of earlier solvers

	*transition
	near, far  end      // the states of the transition, by their distance from the origin
	activation []ir.Ref // assuming activation[i] puts the near state in frame i
}

// An end is one of the states of a transition.
type end struct {
	state          []ir.Ref
	origin, target ir.Ref
}

// An obligation, or proof obligation, is a cube that is joined to the target by some actions.
// Forwards they lead from every state of it to the goal. Backwards it is one state, and they lead there from the start.
type obligation struct {
	cube   cube
	action int
	parent *obligation // nil if the cube is in the target
}

func (p *ic3) plan(o *obligation) (actions []int) {
	for ; o.parent != nil; o = o.parent {
		actions = append(actions, o.action)
	}
	if p.backwards {
		slices.Reverse(actions)
	}
	return actions
}

func (p *ic3) run(ctx context.Context) (Decision, error) {
	if err := p.reload(ctx); err != nil {
		return Decision{}, err
	}
	for {
		if err := p.narrow(ctx); err != nil {
			return Decision{}, err
		}
		o, err := p.check(ctx, p.activation[len(p.frames)-1], p.near.target)
		if err != nil {
			return Decision{}, err
		}
		if o.model == nil {
			if fixed, err := p.propagate(ctx); err != nil {
				return Decision{}, err
			} else if fixed > 0 {
				return p.verifyInvariant(ctx, slices.Concat(p.frames[fixed:]...))
			}
			continue
		}
		bad, err := p.lift(ctx, o.model, p.near.target)
		if err != nil {
			return Decision{}, err
		}
		if reached, err := p.block(ctx, &obligation{cube: bad}); err != nil {
			return Decision{}, err
		} else if reached != nil {
			return Decision{Solvable: true, Plan: p.plan(reached)}, nil
		}
	}
}

// narrow takes up new lemmas, while there are no obligations. With fewer moves, all that is known of the frames stays true.
func (p *ic3) narrow(ctx context.Context) error {
	s, err := p.guide.narrow(ctx, p.s)
	if err != nil || s == p.s {
		return err
	}
	p.s = s
	return p.reload(ctx)
}

// lift returns the cube of an obligation for the near state of a model.
// Forwards it is as wide as it can be while the given terms imply the outcome, as they do in the model.
func (p *ic3) lift(ctx context.Context, model *ir.Evaluator, outcome ir.Ref, given ...ir.Ref) (cube, error) {
	values := make([]int, len(p.near.state))
	for v, x := range p.near.state {
		values[v] = model.Value(x)
	}
	c := p.point(values)
	if p.backwards {
		return c, nil
	}
	terms := p.terms(c, p.now)
	o, err := p.check(ctx, append(append(given, outcome.Not()), terms...)...)
	if err == nil && o.model != nil {
		err = p.wrong("a state does not do what it was found for")
	}
	return o.inCore(c, terms), err
}

func (p *ic3) close() {
	if p.transition != nil {
		stats := p.session.Stats()
		p.stats.Variables, p.stats.Clauses = max(p.stats.Variables, stats.Variables), max(p.stats.Clauses, stats.Clauses)
		p.stats.Conflicts += stats.Conflicts
		p.asked += p.queries
		_ = p.session.Close() // the answers it gave stand
		p.transition = nil
	}
}

// reload puts the frames into a fresh solver.
func (p *ic3) reload(ctx context.Context) (err error) {
	p.close()
	p.transition, err = newTransition(ctx, p.s, p.inv, p.open)
	if err != nil {
		return err
	}
	start := p.point(p.s.Start)
	p.near, p.far = end{p.now, p.inside(start, p.now), p.s.Goal}, end{p.next, p.inside(start, p.next), p.nextGoal}
	if p.backwards {
		p.near, p.far = end{p.next, p.far.target, p.far.origin}, end{p.now, p.near.target, p.near.origin}
	}
	p.activation = []ir.Ref{p.near.origin}
	var constraints []ir.Ref
	for i := 1; i < len(p.frames); i++ {
		constraints = append(constraints, p.addActivation())
		for _, c := range p.frames[i] {
			constraints = append(constraints, p.lemma(c, i))
		}
	}
	return p.assert(ctx, constraints...)
}

// addActivation adds the activation literal of the next frame, and returns the constraint that the one before implies it.
func (p *ic3) addActivation() ir.Ref {
	last := len(p.activation) - 1
	p.activation = append(p.activation, p.g.NewBool("frame"))
	if last == 0 {
		return ir.True
	}
	return p.g.Implies(p.activation[last], p.activation[last+1])
}

func (p *ic3) lemma(c cube, frame int) ir.Ref {
	return p.g.And(append(p.terms(c, p.near.state), p.activation[frame])...).Not()
}

// learn takes a cube out of a frame and those before it.
func (p *ic3) learn(ctx context.Context, c cube, frame int) error {
	for i := 1; i <= frame; i++ {
		p.frames[i] = slices.DeleteFunc(p.frames[i], c.subsumes)
	}
	p.frames[frame] = append(p.frames[frame], c)
	if p.queries > queriesPerSession {
		return p.reload(ctx)
	}
	return p.assert(ctx, p.lemma(c, frame))
}

// relativeInduction asks whether "outside c" is inductive relative to the frame before. If not, it returns a model
// with a far state in c: in the origin, or one move past a state of that frame outside c.
// If so, it returns the wider cube that the core gives.
func (p *ic3) relativeInduction(ctx context.Context, c cube, frame int) (model *ir.Evaluator, wider cube, err error) {
	terms := p.terms(c, p.far.state)
	entered := p.g.Or(p.far.origin, p.g.And(p.activation[frame-1], p.moved, p.inside(c, p.near.state).Not()))
	o, err := p.check(ctx, append([]ir.Ref{entered}, terms...)...)
	return o.model, o.inCore(c, terms), err
}

// propagate adds a frame, and moves each cube to the next frame if it can.
// If that makes two frames equal, it returns the number of the first.
func (p *ic3) propagate(ctx context.Context) (fixed int, err error) {
	p.frames = append(p.frames, nil)
	if err := p.assert(ctx, p.addActivation()); err != nil {
		return 0, err
	}
	for i := 1; i < len(p.frames)-1; i++ {
		for _, c := range slices.Clone(p.frames[i]) {
			model, wider, err := p.relativeInduction(ctx, c, i+1)
			if err == nil && model == nil {
				err = p.learn(ctx, wider, i+1)
			}
			if err != nil {
				return 0, err
			}
		}
		if len(p.frames[i]) == 0 {
			return i, nil
		}
	}
	return 0, nil
}

// verifyInvariant checks on a fresh solver that the states outside the cubes hold the origin, lack the target, and are closed.
func (p *ic3) verifyInvariant(ctx context.Context, cubes []cube) (Decision, error) {
	p.frames = [][]cube{nil, cubes}
	if err := p.reload(ctx); err != nil {
		return Decision{}, err
	}
	d, escapes := Decision{Region: reference.Region{Inside: p.backwards}}, []ir.Ref{}
	for _, c := range cubes {
		d.Region.Boxes, escapes = append(d.Region.Boxes, c.box(p.g)), append(escapes, p.inside(c, p.far.state))
	}
	d.Reason = explainRegion(p.s, p.inv, d.Region)
	escaped := p.g.And(p.g.Or(escapes...), p.g.Or(p.far.origin, p.g.And(p.activation[1], p.moved)))
	o, err := p.check(ctx, p.g.Or(escaped, p.g.And(p.activation[1], p.near.target)))
	if err == nil && (o.model != nil || !d.Region.Contains(p.s.Start)) {
		err = errors.New("the invariant from IC3 failed its check")
	}
	return d, err
}
