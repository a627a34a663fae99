package flatzinc

import (
	"context"
	"math/bits"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// A bounder derives bounds, by interval propagation, for the open variables: the integers that lack one.
// It only removes values that no solution has. A bound of ±infinity is no bound, and every rule must keep it so.
//
// A job is done again only when a bound that it reads has become finite, and small jobs go first, so that a long
// sum waits for the end of a chain. That keeps the time about linear in the program.
type bounder struct {
	*program
	ctx      context.Context
	meter    *work.Meter
	watchers [][]int // by variable index: the constraints on it, if it began open
	open     []int   // by constraint index: how many of its terms are open
	closed   int     // how many bounds have become finite

	jobs   []job // one for each constraint, and then one to probe each variable
	agenda [bits.UintSize + 1][]int
	prober *prober // nil until probing begins
}

type job struct {
	size   int // the terms that it reads
	queued bool
}

func isFinite(x ir.Interval) bool { return -infinity < x.Lo && x.Hi < infinity }

func (t term) isOpen() bool { return t.variable != nil && !isFinite(t.bounds()) }

// maxRounds limits how often the rules that look at the whole program get to see each other's results.
const maxRounds = 4

// deriveBounds closes the variables that it can. The encoder tightens their bounds further.
// It keeps every solution, except that a bound on the objective may leave out some that are not optimal.
func (p *program) deriveBounds(ctx context.Context) (err error) {
	defer budget.Catch(&err)
	for round := 0; round < maxRounds && len(p.openVariables()) > 0; round++ {
		b := p.newBounder(ctx)
		b.propagate()
		b.probeAll()
		b.dominate()
		b.eliminate()
		if b.closed == 0 || p.infeasible {
			break
		}
	}
	return ctx.Err()
}

// openVariables returns the open variables that are constrained, printed or optimised.
func (p *program) openVariables() []*variable {
	open := slices.DeleteFunc(slices.Clone(p.variables), func(x *variable) bool { return !term{variable: x}.isOpen() })
	if len(open) == 0 {
		return nil
	}
	used := make([]bool, len(p.variables))
	use := func(t term) {
		if t.variable != nil {
			used[t.index] = true
		}
	}
	use(p.objective)
	for t := range p.printedTerms {
		use(t)
	}
	for i := range p.constraints {
		for t := range p.constraints[i].terms {
			use(t)
		}
	}
	return slices.DeleteFunc(open, func(x *variable) bool { return !used[x.index] })
}

// newBounder returns a bounder with every constraint on an open variable on its agenda.
// It and its methods unwind to a [budget.Catch] if ctx ends.
func (p *program) newBounder(ctx context.Context) *bounder {
	b := &bounder{
		program: p, ctx: ctx, meter: work.Of(ctx), watchers: make([][]int, len(p.variables)),
		open: make([]int, len(p.constraints)), jobs: make([]job, len(p.constraints)+len(p.variables)),
	}
	for i := range p.constraints {
		for t := range p.constraints[i].terms {
			b.meter.Step()
			b.jobs[i].size++
			if t.isOpen() {
				b.open[i]++
				b.watchers[t.index] = append(b.watchers[t.index], i)
			}
		}
		if b.open[i] > 0 {
			b.enqueue(i)
		}
	}
	for index, watchers := range b.watchers {
		for _, i := range watchers {
			if p.constraints[i].form != plain {
				b.jobs[len(p.constraints)+index].size += b.jobs[i].size
			}
		}
	}
	return b
}

func (b *bounder) enqueue(i int) {
	if j := &b.jobs[i]; !j.queued && j.size > 0 {
		class := bits.Len(uint(j.size))
		b.agenda[class], j.queued = append(b.agenda[class], i), true
	}
}

// propagate does the jobs on the agenda, and those that follow from them.
func (b *bounder) propagate() {
	for !b.infeasible {
		class := slices.IndexFunc(b.agenda[:], func(jobs []int) bool { return len(jobs) > 0 })
		if class < 0 {
			return
		}
		i := b.agenda[class][0]
		b.agenda[class], b.jobs[i].queued = b.agenda[class][1:], false
		b.meter.Tick(time.Duration(b.jobs[i].size) * work.Node)
		if i >= len(b.constraints) {
			b.probe(b.variables[i-len(b.constraints)])
			continue
		}
		switch k := &b.constraints[i]; {
		case k.form == plain && k.bound != nil:
			k.bound(b, k.args)
		case k.form != plain && b.prober != nil:
			for t := range k.terms {
				if t.isOpen() {
					b.enqueue(len(b.constraints) + t.index)
				}
			}
		}
	}
}

// within confines terms to lo..hi. An end beyond the supported range says nothing.
func (b *bounder) within(terms []term, lo, hi int) {
	if lo <= -infinity || lo >= infinity {
		lo = -infinity
	}
	if hi <= -infinity || hi >= infinity {
		hi = infinity
	}
	for _, t := range terms {
		if t.variable != nil && (b.watchers[t.index] != nil || t.isOpen()) {
			b.narrow(t.variable, lo, hi)
		}
	}
}

func (b *bounder) narrow(x *variable, lo, hi int) {
	t := term{variable: x}
	old := t.bounds()
	b.restrict(t, ir.Range(lo, hi))
	if now := t.bounds(); old.Lo == -infinity && now.Lo > -infinity || old.Hi == infinity && now.Hi < infinity {
		b.closed++
		for _, i := range b.watchers[x.index] {
			b.open[i] -= int(ir.Bool(isFinite(now)))
			b.enqueue(i)
		}
	}
}

// confine requires sign·x ≤ most.
func (b *bounder) confine(x *variable, sign, most int) {
	if sign > 0 {
		b.within([]term{{variable: x}}, -infinity, most)
	} else {
		b.within([]term{{variable: x}}, -most, infinity)
	}
}

func (b *bounder) withinSet(terms []term, set ir.Domain) {
	if len(set) == 0 {
		b.within(terms, 1, 0)
	} else {
		b.within(terms, set.Min(), set.Max())
	}
}

func (b *bounder) equation(e equation) {
	if e.comparator != unequal {
		b.atMost(e, 1)
	}
	if e.comparator == equal {
		b.atMost(e, -1)
	}
}

// atMost takes sign·sum ≤ sign·k. A term is bounded above if all others are bounded below.
func (b *bounder) atMost(e equation, sign int) {
	least := make([]int, len(e.terms))
	slack, open := sign*e.k, -1
	for i, t := range e.terms {
		least[i] = leastOf(sign*e.coefs[i], t)
		if max(least[i], -least[i]) == infinity {
			if open >= 0 {
				return
			}
			open, least[i] = i, 0
		}
		slack -= least[i]
		if max(slack, -slack) >= infinity {
			return
		}
	}
	for i := range e.terms {
		switch coef := sign * e.coefs[i]; {
		case open >= 0 && open != i:
		case coef > 0:
			b.within(e.terms[i:i+1], -infinity, ir.FloorDiv(slack+least[i], coef))
		case coef < 0:
			b.within(e.terms[i:i+1], ir.CeilDiv(slack+least[i], coef), infinity)
		}
	}
}

// leastOf returns the least value of coef·t.
func leastOf(coef int, t term) int {
	if coef < 0 {
		return ir.MulSaturating(coef, t.bounds().Hi)
	}
	return ir.MulSaturating(coef, t.bounds().Lo)
}

func scalarBounds(v value) ir.Interval { return v.terms[0].bounds() }

func (b *bounder) magnitudeAtMost(v value, most int) { b.within(v.terms, -most, most) }

func (b *bounder) product(args []value) {
	x, y, z := scalarBounds(args[0]), scalarBounds(args[1]), scalarBounds(args[2])
	product := x.Mul(y)
	square := args[0].terms[0] == args[1].terms[0]
	if square {
		product = x.Abs().Mul(x.Abs())
	}
	b.within(args[2].terms, product.Lo, product.Hi)
	for i, other := range []ir.Interval{y, x} {
		if square || other.Abs().Lo > 0 || z.Abs().Lo > 0 {
			b.magnitudeAtMost(args[i], z.Abs().Hi)
		}
	}
}

func (b *bounder) quotient(args []value) {
	b.magnitudeAtMost(args[2], scalarBounds(args[0]).Abs().Hi)
	b.magnitudeAtMost(args[0], ir.MulSaturating(scalarBounds(args[1]).Abs().Hi, scalarBounds(args[2]).Abs().Hi+1))
}

func (b *bounder) remainder(args []value) {
	b.magnitudeAtMost(args[2], min(scalarBounds(args[0]).Abs().Hi, scalarBounds(args[1]).Abs().Hi))
}

func (b *bounder) absolute(args []value) {
	b.within(args[1].terms, 0, scalarBounds(args[0]).Abs().Hi)
	b.magnitudeAtMost(args[0], scalarBounds(args[1]).Hi)
}

func (b *bounder) power(args []value) {
	exponent := scalarBounds(args[1])
	b.magnitudeAtMost(args[2], raise(max(scalarBounds(args[0]).Abs().Hi, 1), max(exponent.Hi, 0)))
	if scalarBounds(args[0]).Lo >= 0 || exponent.Lo == exponent.Hi && exponent.Lo%2 == 0 {
		b.within(args[2].terms, 0, infinity)
	}
	if base, largest := scalarBounds(args[0]).Abs().Lo, scalarBounds(args[2]).Abs().Hi; base > 1 && largest < infinity {
		b.within(args[1].terms, -infinity, bits.Len(uint(largest)))
	}
	if exponent.Lo > 0 {
		b.magnitudeAtMost(args[0], scalarBounds(args[2]).Abs().Hi)
	}
}

// oneOf confines result to the hull of items, and so leaves it no value if there are none.
func (b *bounder) oneOf(result value, items []term) {
	hull := ir.Interval{Lo: 1, Hi: 0}
	for i, item := range items {
		if i == 0 {
			hull = item.bounds()
		}
		hull = hull.Hull(item.bounds())
	}
	b.within(result.terms, hull.Lo, hull.Hi)
}

func (b *bounder) element(args []value) {
	b.within(args[0].terms, 1, len(args[1].terms))
	b.oneOf(args[2], args[1].terms)
}

// extremum bounds a maximum if sign is 1, and a minimum if it is -1.
func (b *bounder) extremum(sign int, result value, items []term) {
	b.oneOf(result, items)
	for _, item := range items {
		b.atMost(equation{coefs: []int{1, -1}, terms: []term{item, result.terms[0]}}, sign)
	}
}

func boundPair(sign int) func(*bounder, []value) {
	return func(b *bounder, args []value) { b.extremum(sign, args[2], slices.Concat(args[0].terms, args[1].terms)) }
}

func boundArray(sign int) func(*bounder, []value) {
	return func(b *bounder, args []value) { b.extremum(sign, args[0], args[1].terms) }
}
