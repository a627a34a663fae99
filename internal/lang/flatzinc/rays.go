package flatzinc

import (
	"context"
	"slices"

	"github.com/decant/decant/internal/compile/presolve"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/internal/work/budget"
)

// Bounds for unbounded variables that no single constraint shows. Far enough out, the comparisons of a variable with
// bounded terms no longer depend on its value. Probing may show that they then contradict the other constraints, as
// the cases of an if-then-else do. Or going further may only worsen the objective, which is a dominance argument.

// A ray is a direction in which a variable has no bound.
type ray struct {
	x           *variable
	sign        int
	limit       int       // the fields below describe the solutions in which sign·x > limit
	forced      []setting // the values that the controls of reified constraints then have
	independent bool      // no constraint then depends on the value of x
}

type setting struct {
	control term
	value   bool
}

// maxOpenTerms keeps a long sum of open terms from taking quadratic time.
const maxOpenTerms = 8

// ray returns the ray of x, as its conditional constraints or all of them show it, or nil if x has that bound.
func (b *bounder) ray(x *variable, sign int, all bool) *ray {
	lo, hi := sign*x.domain.Min(), sign*x.domain.Max()
	if max(lo, hi) < infinity {
		return nil
	}
	r := &ray{x: x, sign: sign, limit: max(min(lo, hi)-1, -infinity), independent: true}
	for _, i := range b.watchers[x.index] {
		b.meter.Step()
		if k := &b.constraints[i]; b.open[i] <= maxOpenTerms && (all || k.form != plain) {
			r.account(k)
		} else {
			r.independent = false
		}
	}
	return r
}

// probeAll probes each open variable, now and whenever one that it is compared with gains a bound.
func (b *bounder) probeAll() {
	b.prober = &prober{program: b.program, ctx: b.ctx}
	for _, x := range b.variables {
		if (term{variable: x}).isOpen() {
			b.enqueue(len(b.constraints) + x.index)
		}
	}
	b.propagate()
}

func (b *bounder) probe(x *variable) {
	for _, sign := range []int{-1, 1} {
		if r := b.ray(x, sign, false); r != nil && r.forced != nil && b.prober.refutes(r.forced) {
			b.confine(x, sign, r.limit)
		}
	}
}

// dominate bounds the worse side of the objective, if a solution further out stays one when it is moved to the
// first value past the limit. It is then better.
func (b *bounder) dominate() {
	if b.objective.variable == nil {
		return
	}
	if r := b.ray(b.objective.variable, int(b.sense), true); r != nil && r.independent && r.limit > -infinity {
		b.confine(r.x, r.sign, r.limit+1)
		b.propagate()
	}
}

// account updates r for a constraint on r.x.
func (r *ray) account(k *constraint) {
	limit, holds, independent := 0, false, false
	if k.linear != nil {
		limit, holds, independent = r.outcome(k.linear(k.args))
	} else if k.base == "set_in" && len(k.args[1].set) > 0 {
		limit, independent = max(r.sign*k.args[1].set.Min(), r.sign*k.args[1].set.Max()), true
	}
	if !independent {
		r.independent = false
		return
	}
	r.limit = max(r.limit, limit)
	if k.form == reified || k.form == implied && !holds {
		r.forced = append(r.forced, setting{k.control, holds})
	}
}

// outcome returns whether q holds wherever sign·x passes limit, if that is independent of x.
func (r *ray) outcome(q equation) (limit int, holds, independent bool) {
	own := 0
	for i, t := range q.terms {
		if t.variable == r.x {
			own += r.sign * q.coefs[i]
			if max(own, -own) >= infinity {
				return 0, false, false
			}
		}
	}
	if own == 0 {
		return 0, false, false
	}
	direction := own / max(own, -own) // in which the sum leaves k behind
	slack := direction * q.k
	for i, t := range q.terms {
		if t.variable == r.x {
			continue
		}
		least := leastOf(direction*q.coefs[i], t)
		slack -= least
		if max(least, -least, slack, -slack) >= infinity {
			return 0, false, false
		}
	}
	return ir.FloorDiv(slack, direction*own), q.comparator == unequal || q.comparator == atMost && direction < 0, true
}

// A prober propagates the constraints that have no open term when it is first asked.
type prober struct {
	*program
	ctx      context.Context
	compiled *compiler        // nil until it is asked
	bounds   *presolve.Bounds // nil if the constraints have a fault, which is for the whole program to report
}

// refutes reports whether the settings are shown not to hold together. It unwinds to a [budget.Catch] if ctx ends.
func (p *prober) refutes(settings []setting) bool {
	if p.compiled == nil {
		p.load()
	}
	if p.bounds == nil {
		return false
	}
	var refs []ir.Ref
	for _, s := range settings {
		if s.control.variable != nil && !p.compiled.states[s.control.index].known {
			continue // nothing constrains it
		}
		r := unwrap.Bool(p.compiled.boolOf(s.control)).Ref
		if !s.value {
			r = r.Not()
		}
		refs = append(refs, r)
	}
	refuted, err := p.bounds.Refutes(p.ctx, refs...)
	if err != nil {
		budget.Abort(err)
	}
	return refuted
}

func (p *prober) load() {
	c, err := compile(p.ctx, &program{variables: p.variables, constraints: p.closedConstraints()})
	if _, spent := budget.Spent(err); spent {
		budget.Abort(err)
	}
	p.compiled = c
	if err != nil {
		return
	}
	for _, x := range p.variables {
		if x.boolean && c.states[x.index].known {
			c.boolOf(term{variable: x}) // the graph must not grow once it has bounds
		}
	}
	m, err := unwrap.Model(c.model)
	if err == nil {
		p.bounds, err = presolve.Propagate(p.ctx, m.Graph, m.Constraints, ir.False)
	}
	if err != nil {
		budget.Abort(err)
	}
	p.infeasible = p.infeasible || p.bounds.Infeasible()
}

func (p *program) closedConstraints() []constraint {
	return slices.DeleteFunc(slices.Clone(p.constraints), func(k constraint) bool { return k.isOpen() })
}

func (k *constraint) isOpen() bool {
	for t := range k.terms {
		if t.isOpen() {
			return true
		}
	}
	return false
}
