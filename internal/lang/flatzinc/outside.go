package flatzinc

import (
	"context"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

// Two proofs that no solution outside a box counts: a small-model bound, and an unsatisfiable relaxation.

// nothingOutside reports whether p is shown to have no solution that is new, given that b has been exhausted.
// With an objective, p holds only the solutions that are better than the best.
func (r *runner) nothingOutside(ctx context.Context, p *program, b box) (bool, error) {
	if p.hasSmallModelIn(b, len(r.seen) > 0) {
		return true, nil
	}
	defer p.keepDomains()()
	a, err := p.clamp(ctx, b)
	if overflows(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	for solution, err := range solve.All(ctx, a.model, a.printed(), r.Solve...) {
		if overflows(err) {
			return false, nil
		}
		if err != nil || !r.seen[string(a.appendSolution(nil, solution))] {
			return false, err
		}
		for t := range p.printedTerms {
			if solution.Bool(a.isFar(t, -1).Or(a.isFar(t, 1))) {
				return false, nil
			}
		}
	}
	return true, nil
}

// hasSmallModelIn reports whether b has a solution for each of p's: if alike, one that is printed the same.
// Going to a small model keeps the values of the closed variables, and only those.
func (p *program) hasSmallModelIn(b box, alike bool) bool {
	for t := range p.printedTerms {
		if alike && t.isOpen() {
			return false
		}
	}
	for _, g := range b.guesses { // a variable may have been closed since
		if x := (term{variable: g.x}).bounds(); isFinite(x) && max(g.sign*x.Lo, g.sign*x.Hi) > g.most {
			return false
		}
	}
	s := p.survey()
	return s.differences && s.radius() <= b.radius
}

// A survey describes the constraints on the open variables.
//
// Suppose that each depends only on the order of their magnitudes, their signs, and which sums or differences of two
// equal or pass some constant up to reach. Sort the magnitudes in a solution, from 0, and shrink each gap that is wider
// than reach+1 to that. It stays a solution, so there is a small model: one within radius (as in Pnueli et al., 2002).
type survey struct {
	open        int
	reach       int
	differences bool // the supposition holds
	slack       bool // but for a variable that is only a name for such a sum or difference
	products    bool
}

func (s survey) radius() int {
	radius := ir.MulSaturating(s.open, s.reach+1)
	if s.slack {
		return ir.MulSaturating(3, radius)
	}
	return radius
}

// ordering has the builtins that depend only on such comparisons, with the arguments that may then be open.
var ordering = map[string][]int{
	"int_min": {0, 1, 2}, "int_max": {0, 1, 2}, "int_abs": {0, 1}, "array_int_minimum": {0, 1}, "array_int_maximum": {0, 1},
	"array_int_element": {2}, "array_var_int_element": {1, 2}, "set_in": {0},
	"decant_all_different": {0}, "decant_table": {0}, "decant_lex_less": {0, 1}, "decant_lex_lesseq": {0, 1},
	"decant_no_overlap": {0}, "decant_cumulative": {0}, "decant_cardinality": {0}, "decant_cardinality_between": {0},
}

var multiplying = []string{"int_times", "int_div", "int_mod", "int_pow", "int_pow_fixed"}

// magnitude returns the greatest magnitude of t's finite bounds.
func magnitude(t term) (most int) {
	for _, end := range []int{t.bounds().Lo, t.bounds().Hi} {
		if end = max(end, -end); end < infinity {
			most = max(most, end)
		}
	}
	return most
}

func (p *program) survey() survey {
	open := p.openVariables()
	s := survey{open: len(open), differences: true}
	for _, x := range open {
		s.reach = max(s.reach, magnitude(term{variable: x}))
	}
	uses := make([]int, len(p.variables))
	for i := range p.constraints {
		for t := range p.constraints[i].terms {
			if t.isOpen() {
				uses[t.index]++
			}
		}
	}
	for i := range p.constraints {
		switch k := &p.constraints[i]; {
		case !k.isOpen():
		case k.linear != nil:
			s.addSum(k, uses)
		default:
			s.addOther(k)
		}
	}
	return s
}

func (s *survey) addSum(k *constraint, uses []int) {
	q := k.linear(k.args)
	reach, slack := max(q.k, -q.k), -1
	var coefs []int // the magnitudes of those of the open terms
	for i, t := range q.terms {
		coef := max(q.coefs[i], -q.coefs[i])
		switch {
		case !t.isOpen():
		case slack < 0 && coef == 1 && uses[t.index] == 1 && k.form == plain && q.comparator == equal:
			slack = i // the equation then only keeps the rest within its bounds
		default:
			coefs = append(coefs, coef)
			continue
		}
		reach = min(reach+ir.MulSaturating(coef, magnitude(t)), infinity)
	}
	s.reach, s.slack = max(s.reach, reach), s.slack || slack >= 0
	if len(coefs) > 2 || len(coefs) == 2 && coefs[0] != coefs[1] || slack >= 0 && len(coefs) > 0 && coefs[0] > 1 {
		s.differences = false
	}
}

func (s *survey) addOther(k *constraint) {
	s.products = s.products || slices.Contains(multiplying, k.base)
	for i, arg := range k.args {
		if arg.kind == kindSet && len(arg.set) > 0 {
			s.reach = max(s.reach, -arg.set.Min(), arg.set.Max())
		}
		for _, t := range arg.terms {
			s.reach = max(s.reach, magnitude(t))
			s.differences = s.differences && (!t.isOpen() || slices.Contains(ordering[k.base], i))
		}
	}
}

// An abstraction is a finite model with a solution for each solution of a program outside a box. Each open variable is
// clamped: on a side where it has no bound, its last value stands for all that are that far out or further.
type abstraction struct {
	*compiler
	unclamped []ir.Interval // by variable index
}

// clamp narrows the domains of p to those of the abstraction.
func (p *program) clamp(ctx context.Context, b box) (_ *abstraction, err error) {
	defer budget.Catch(&err)
	a := &abstraction{unclamped: mapped(p.variables, func(x *variable) ir.Interval { return term{variable: x}.bounds() })}
	open, closed := p.openVariables(), p.closedConstraints()
	relaxed := slices.DeleteFunc(slices.Clone(p.constraints), func(k constraint) bool { return !k.isOpen() })
	// Wherever a variable is clamped, the abstraction is sound. It tells the most just past a guess.
	edges := make(map[guess]int)
	for _, g := range b.guesses {
		edges[guess{x: g.x, sign: g.sign}] = g.most
	}
	for _, x := range open {
		for _, sign := range []int{-1, 1} {
			if lo, hi := sign*x.domain.Min(), sign*x.domain.Max(); max(lo, hi) == infinity {
				edge := max(min(lo, hi), b.radius, edges[guess{x: x, sign: sign}]) + 1
				p.restrict(term{variable: x}, beyond(-sign, sign*min(edge, infinity)))
			}
		}
	}
	a.compiler, err = compile(ctx, &program{variables: p.variables, constraints: closed, outputs: p.outputs, floats: p.floats})
	if err != nil {
		return nil, err
	}
	meter := work.Of(ctx)
	for i := range relaxed {
		meter.Tick(time.Microsecond)
		a.relax(&relaxed[i])
	}
	a.model.Add(model.Or(mapped(b.guesses, func(g guess) model.Bool {
		return a.intOf(term{variable: g.x}).Mul(model.Const(g.sign)).Gt(model.Const(g.most))
	})...))
	a.blame(p.solveLine, "the abstraction")
	return a, a.err
}

// isFar returns whether t stands for values without end in the direction of sign.
func (a *abstraction) isFar(t term, sign int) model.Bool {
	switch {
	case t.variable == nil:
	case sign < 0 && a.unclamped[t.index].Lo == -infinity:
		return a.intOf(t).Le(model.Const(t.domain.Min()))
	case sign > 0 && a.unclamped[t.index].Hi == infinity:
		return a.intOf(t).Ge(model.Const(t.domain.Max()))
	}
	return model.False()
}

func (a *abstraction) relax(k *constraint) {
	mayHold, mayFail := a.outcomes(k)
	if k.form == plain {
		a.model.Add(mayHold)
		return
	}
	a.model.Add(a.boolOf(k.control).Implies(mayHold))
	if k.form == reified {
		a.model.Add(a.boolOf(k.control).Or(mayFail))
	}
}

// outcomes returns whether the builtin of k may hold, and may fail, for the values that its terms stand for.
func (a *abstraction) outcomes(k *constraint) (mayHold, mayFail model.Bool) {
	if k.linear == nil {
		var far []model.Bool
		for t := range k.terms {
			far = append(far, a.isFar(t, -1), a.isFar(t, 1))
		}
		holds, anything := a.holds(k), model.Or(far...)
		return holds.Or(anything), holds.Not().Or(anything)
	}
	q := k.linear(k.args)
	var falls, rises []model.Bool
	for i, t := range q.terms {
		falls, rises = append(falls, a.isFar(t, -q.coefs[i])), append(rises, a.isFar(t, q.coefs[i]))
	}
	sum, total := model.WeightedSum(q.coefs, mapped(q.terms, a.intOf)), model.Const(q.k)
	less, more := model.Or(falls...), model.Or(rises...)
	mayHold, mayFail = sum.Le(total).Or(less), sum.Gt(total).Or(more)
	if q.comparator != atMost {
		mayHold, mayFail = mayHold.And(sum.Ge(total).Or(more)), mayFail.Or(sum.Lt(total).Or(less))
	}
	if q.comparator == unequal {
		return mayFail, mayHold
	}
	return mayHold, mayFail
}
