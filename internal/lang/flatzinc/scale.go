package flatzinc

import (
	"context"
	"math/big"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// A float that the integers determine is, in every solution, a multiple of one fraction. A scaler finds its denominator,
// and the variable stands for the numerator from then on. So no solution is lost or gained, and nothing is rounded.
// A float variable for which it finds none is refused.
type scaler struct {
	*program
	meter    *work.Meter
	prober   prober
	watchers map[*variable][]int // the float constraints on a variable
	unscaled []int               // by float constraint: how many of its variables have no denominator yet
	ready    []int               // those for which that is 1
	bounds   map[*variable][]floatBound
	cases    map[*variable]*cases
	changed  []*variable // those with a new case
}

// cases are the conditional equations for a variable, as from an if-then-else.
type cases struct {
	denominator *big.Int  // it serves them all
	none        []setting // what holds if none does
	changed     bool
}

const fractionTime = 500 * time.Nanosecond

// scaleFloats restates all that p says about floats over integers.
func (p *program) scaleFloats(ctx context.Context) (err error) {
	if len(p.literals)+len(p.floatVariables)+len(p.floatConstraints) == 0 {
		return nil
	}
	defer budget.Catch(&err)
	s := &scaler{
		program: p, meter: work.Of(ctx), prober: prober{program: p, ctx: ctx}, unscaled: make([]int, len(p.floatConstraints)),
		watchers: make(map[*variable][]int), bounds: make(map[*variable][]floatBound), cases: make(map[*variable]*cases),
	}
	s.findDenominators()
	if p.infeasible {
		return nil
	}
	s.refuseUnscaled()
	for i := range p.floatConstraints {
		if k := &p.floatConstraints[i]; k.sum != nil {
			s.restateSum(k, k.sum(s, k.args))
		} else {
			k.restate(s, k)
		}
	}
	if t := p.objective; p.floatObjective && t.variable == nil {
		x, value := p.newVariable("the objective", p.solveLine), p.literals[t.k]
		x.denominator, p.objective = s.fit(x.line, x.name, value.Denom()), term{variable: x}
		x.domain = ir.DomainOf(s.fit(x.line, x.name, value.Num()))
	}
	s.applyLongBounds(ctx)
	return nil
}

func (s *scaler) findDenominators() {
	for _, b := range s.floatBounds {
		s.meter.Step()
		if b.variable != nil {
			s.bounds[b.variable] = append(s.bounds[b.variable], b)
		} else if value, end := s.literals[b.k], s.literals[b.literal]; value.Cmp(end.Rat) == b.sign {
			s.infeasible = s.infeasible || !value.long && !end.long || !isNear(value.Rat, end.Rat, shortError)
		}
	}
	for i := range s.floatConstraints {
		for t := range s.floatConstraints[i].terms {
			s.meter.Step()
			if list := s.watchers[t.variable]; isUnscaled(t) && (list == nil || list[len(list)-1] != i) {
				s.watchers[t.variable] = append(list, i)
				s.unscaled[i]++
			}
		}
		if s.unscaled[i] == 1 {
			s.ready = append(s.ready, i)
		}
	}
	for _, x := range s.floatVariables {
		if b := s.bounds[x]; len(b) >= 2 && s.literals[b[0].literal].Cmp(s.literals[b[1].literal].Rat) == 0 {
			s.setDenominator(x, s.literals[b[0].literal].Denom())
		}
	}
	for len(s.ready)+len(s.changed) > 0 {
		if len(s.ready) > 0 {
			i := s.ready[0]
			s.ready = s.ready[1:]
			s.define(&s.floatConstraints[i])
			continue
		}
		x := s.changed[0]
		s.changed, s.cases[x].changed = s.changed[1:], false
		if x.denominator == 0 && s.prober.refutes(s.cases[x].none) {
			s.setDenominator(x, s.cases[x].denominator)
		}
	}
}

func isUnscaled(t term) bool { return t.variable != nil && t.denominator == 0 }

// define looks whether k determines the one variable of its own that may still lack a denominator.
func (s *scaler) define(k *constraint) {
	switch {
	case k.builtin == nil:
	case k.sum != nil:
		s.defineBySum(k, k.sum(s, k.args))
	case k.form == plain:
		result, uses := k.args[k.result].terms[0], 0
		for t := range k.terms {
			uses += int(ir.Bool(t == result))
		}
		if isUnscaled(result) && uses == 1 {
			if denominator := k.denominator(s, k.args); denominator != nil {
				s.setDenominator(result.variable, denominator)
			}
		}
	}
}

func (s *scaler) defineBySum(k *constraint, sum floatSum) {
	at := slices.IndexFunc(sum.xs, func(x *variable) bool { return x.denominator == 0 })
	if at < 0 || sum.comparator == atMost || sum.comparator == unequal && k.form != reified {
		return
	}
	x, denominator := sum.xs[at], new(big.Rat).Quo(sum.k, sum.coefs[at]).Denom()
	for i, y := range sum.xs {
		if y != x {
			step := new(big.Rat).Mul(sum.coefs[at], ratOf(y.denominator))
			denominator = s.lcm(denominator, step.Quo(sum.coefs[i], step).Denom())
		}
	}
	if k.form == plain {
		k.defines = x
		s.setDenominator(x, denominator)
		return
	}
	c := s.cases[x]
	if c == nil {
		c = &cases{denominator: denominator}
		s.cases[x] = c
	}
	c.denominator, c.none = s.lcm(c.denominator, denominator), append(c.none, setting{k.control, sum.comparator == unequal})
	if !c.changed {
		s.changed, c.changed = append(s.changed, x), true
	}
}

func (s *scaler) setDenominator(x *variable, denominator *big.Int) {
	x.denominator = s.fit(x.line, x.name, denominator)
	for _, b := range s.bounds[x] {
		if !s.literals[b.literal].long {
			s.apply(b)
		}
	}
	for _, i := range s.watchers[x] {
		if s.unscaled[i]--; s.unscaled[i] == 1 {
			s.ready = append(s.ready, i)
		}
	}
}

// scaled returns the bound on b.sign times the numerator.
func (s *scaler) scaled(b floatBound) *big.Rat {
	return new(big.Rat).Mul(s.literals[b.literal].Rat, ratOf(b.sign*b.denominator))
}

func (s *scaler) apply(b floatBound) {
	const vast = 53 // a bound with more bits than a double's mantissa is meant as none
	s.meter.Tick(fractionTime)
	most := floor(s.scaled(b))
	if _, ok := supported(most); ok || most.Sign() < 0 || floor(s.literals[b.literal].Rat).BitLen() <= vast {
		s.restrict(b.term, beyond(-b.sign, b.sign*s.fit(b.line, b.name, most)))
	}
}

// applyLongBounds applies the bounds that may have been rounded. MiniZinc works out bounds for what it introduces, in
// doubles, and one that came out a hair too tight would cut off the extreme value. So a bound that is within such an
// error of the exact one is left out. Any other is the user's.
func (s *scaler) applyLongBounds(ctx context.Context) {
	const relativeError = 1e-10
	long := slices.DeleteFunc(slices.Clone(s.floatBounds), func(b floatBound) bool { return b.variable == nil || !s.literals[b.literal].long })
	if len(long) == 0 {
		return
	}
	bounder := s.newBounder(ctx)
	bounder.propagate()
	bounder.probeAll()
	for _, b := range long {
		x := b.bounds()
		exact := max(b.sign*x.Lo, b.sign*x.Hi)
		if exact == infinity || !isNegligible(new(big.Rat).Sub(ratOf(exact), s.scaled(b)), ratOf(magnitude(b.term)), relativeError) {
			s.apply(b)
		}
	}
}

// refuseUnscaled blames a variable that nothing defines, since that is the user's own, or else a function.
func (s *scaler) refuseUnscaled() {
	defined := make(map[*variable]bool)
	for _, k := range s.floatConstraints {
		defined[k.defines] = true
		if last := len(k.args) - 1; (k.builtin == nil || k.sum == nil) && last >= 0 && k.args[last].isScalar() {
			defined[k.args[last].terms[0].variable] = true
		}
	}
	refuse := func(x *variable) { budget.Abort(errorAt(x.line, "%s is a float variable: %s", x.name, noFloats)) }
	for _, x := range s.floatVariables {
		if x.denominator == 0 && !defined[x] {
			refuse(x)
		}
	}
	for i := range s.floatConstraints {
		if k := &s.floatConstraints[i]; k.builtin == nil || k.sum == nil && s.unscaled[i] == 1 && isUnscaled(k.args[k.result].terms[0]) {
			s.refuse(k)
		}
	}
	for _, x := range s.floatVariables {
		if x.denominator == 0 {
			refuse(x)
		}
	}
}

func (s *scaler) refuse(k *constraint) {
	budget.Abort(errorAt(k.line, "the result of %s is a float variable: %s", k.name, noFloats))
}

// fit returns k, or unwinds with an error if it is outside the supported range.
func (s *scaler) fit(line int, what string, k *big.Int) int {
	value, ok := supported(k)
	if !ok {
		budget.Abort(errorAt(line, "%s: %v; %s", what, ir.ErrOverflow, fewerDigits))
	}
	return value
}

// lcm returns the least common multiple of a, which is positive, and b, which is not 0.
// Once a is far too large to fit, it returns a.
func (s *scaler) lcm(a, b *big.Int) *big.Int {
	s.meter.Tick(fractionTime)
	if a.BitLen() > maxMultipleBits {
		return a
	}
	multiple := new(big.Int).GCD(nil, nil, a, b)
	return multiple.Abs(multiple.Mul(a, multiple.Quo(b, multiple)))
}

const maxMultipleBits = 1 << 12

func (s *scaler) denominatorOf(t term) *big.Int {
	if t.variable == nil {
		return s.literals[t.k].Denom()
	}
	return bigOf(t.denominator)
}

// numerator returns a term for the float t times a multiple of its denominator.
func (s *scaler) numerator(k *constraint, t term, over *big.Int) term {
	factor := s.fit(k.line, k.name, over) / s.fit(k.line, k.name, s.denominatorOf(t))
	switch {
	case t.variable == nil:
		return term{k: s.fit(k.line, k.name, new(big.Int).Mul(s.literals[t.k].Num(), bigOf(factor)))}
	case factor == 1:
		return t
	}
	multiple := s.newVariable(t.name, t.line)
	s.emitSum(constraint{name: k.name, line: k.line, defines: multiple}, equation{coefs: []int{factor, -1}, terms: []term{t, {variable: multiple}}})
	return term{variable: multiple}
}

func (s *scaler) restateSum(k *constraint, sum floatSum) {
	// Each coefficient of a numerator is a multiple of unit, and the multiples are coprime.
	coefs, top, bottom := make([]*big.Rat, len(sum.xs)), new(big.Int), bigOf(1)
	for i, x := range sum.xs {
		coefs[i] = new(big.Rat).Quo(sum.coefs[i], ratOf(x.denominator))
		top, bottom = top.GCD(nil, nil, top, coefs[i].Num()), s.lcm(bottom, coefs[i].Denom())
	}
	if bottom.BitLen() > maxMultipleBits {
		s.fit(k.line, k.name, bottom)
	}
	unit := ratOf(1)
	if len(coefs) > 0 {
		unit.SetFrac(top, bottom)
	}
	e, total := equation{comparator: sum.comparator}, new(big.Rat).Quo(sum.k, unit)
	switch {
	case sum.comparator != atMost && !total.IsInt():
		e.k, coefs = 1, nil // it is as far from being equal as 0 and 1
	case sum.strict:
		e.k = s.fit(k.line, k.name, new(big.Int).Sub(ceil(total), bigOf(1)))
	default:
		e.k = s.fit(k.line, k.name, floor(total))
	}
	for i, coef := range coefs {
		e.coefs, e.terms = append(e.coefs, s.fit(k.line, k.name, coef.Quo(coef, unit).Num())), append(e.terms, term{variable: sum.xs[i]})
	}
	s.emitSum(*k, e)
}

func (s *scaler) emitSum(like constraint, e equation) {
	coefs := value{kind: kindInt, array: true, terms: mapped(e.coefs, func(coef int) term { return term{k: coef} })}
	base := [...]string{equal: "int_lin_eq", unequal: "int_lin_ne", atMost: "int_lin_le"}[e.comparator]
	s.emit(like, base, coefs, value{kind: kindInt, array: true, terms: e.terms}, integer(term{k: e.k}))
}

// emit adds a constraint over integers, with the name, line, form and control of another.
func (s *scaler) emit(like constraint, base string, args ...value) {
	like.base, like.builtin, like.args = base, builtins[base], args
	s.constraints = append(s.constraints, like)
}
