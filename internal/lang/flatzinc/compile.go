package flatzinc

import (
	"context"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
)

// maxSubstitutions bounds a chain of definitions, and so the depth of every recursion over the expression.
const maxSubstitutions = 2000

// A compiler builds the model. Flattening gave a name to every subexpression; where a constraint defines
// a variable, the compiler puts the expression back, so that the encoder shares it and sees its polarity.
type compiler struct {
	*program
	model  *model.Model
	states []state // by variable index
	posted []bool  // by constraint index
	depth  int
	err    error
}

type state struct {
	definition int  // the index of the constraint that defines it, or -1
	uses       int  // in constraints
	sums       int  // the uses in linear constraints
	distinct   bool // it is an operand of an all_different
	visiting   bool
	known      bool
	value      model.Int
}

func compile(ctx context.Context, p *program) (_ *compiler, err error) {
	defer budget.Catch(&err)
	c := &compiler{program: p, model: model.New(), states: make([]state, len(p.variables)), posted: make([]bool, len(p.constraints))}
	meter := work.Of(ctx)
	c.findDefinitions(meter.Step)
	// The declared variables come first, and in their order, since a solver begins by branching in that order.
	for _, x := range p.variables {
		meter.Step()
		if s := c.states[x.index]; s.definition < 0 && s.uses > 0 {
			c.intOf(term{variable: x})
		}
	}
	for i := range p.constraints {
		meter.Tick(time.Microsecond)
		if x := p.constraints[i].defines; x != nil && c.states[x.index].definition == i {
			c.intOf(term{variable: x})
		}
		c.post(i)
	}
	for _, out := range p.outputs {
		mapped(out.value.terms, c.intOf)
	}
	switch p.sense {
	case ir.Minimize:
		c.model.Minimize(c.intOf(p.objective))
	case ir.Maximize:
		c.model.Maximize(c.intOf(p.objective))
	}
	c.blame(p.solveLine, "the objective")
	c.advise(p.search)
	return c, c.err
}

// blame gives a line to the model's first error.
func (c *compiler) blame(line int, what string) {
	if err := c.model.Err(); err != nil && c.err == nil {
		c.err = c.overflow(line, what) // resolve has ruled out every other misuse
	}
}

func (p *program) overflow(line int, what string) error {
	if len(p.floatVariables) > 0 {
		return errorAt(line, "%s: %v; %s", what, ir.ErrOverflow, fewerDigits)
	}
	return errorAt(line, "%s: %v", what, ir.ErrOverflow)
}

func (c *compiler) findDefinitions(poll func()) {
	for i := range c.states {
		c.states[i].definition = -1
	}
	for i := range c.constraints {
		poll()
		k := &c.constraints[i]
		for _, arg := range k.args {
			for _, t := range arg.terms {
				if t.variable != nil {
					c.states[t.index].uses++
					c.states[t.index].sums += int(ir.Bool(k.linear != nil))
					c.states[t.index].distinct = c.states[t.index].distinct || k.name == "decant_all_different"
				}
			}
		}
		switch {
		case k.form == reified:
			k.defines = k.control.variable
		case k.form == plain && k.function != nil:
			k.defines = k.args[k.result].terms[0].variable
		case k.form == plain && k.linear != nil && k.linear(k.args).defines(k.defines):
		default:
			k.defines = nil
		}
		if k.defines != nil && c.states[k.defines.index].definition < 0 {
			c.states[k.defines.index].definition = i
		}
	}
}

func (c *compiler) post(i int) {
	if c.posted[i] {
		return
	}
	c.posted[i] = true
	k := &c.constraints[i]
	holds := c.holds(k)
	switch k.form {
	case reified:
		holds = c.boolOf(k.control).Iff(holds)
	case implied:
		holds = c.boolOf(k.control).Implies(holds)
	}
	c.model.Add(holds)
	c.blame(k.line, k.name)
}

func (c *compiler) holds(k *constraint) model.Bool {
	arguments := call{c, k.args}
	if k.function != nil {
		return k.function(arguments).Eq(arguments.int(k.result))
	}
	return k.relation(arguments)
}

func (c *compiler) boolOf(t term) model.Bool {
	x := c.intOf(t)
	if e := unwrap.Int(x); e.Graph != nil && e.Graph.IsBool(e.Ref) {
		return model.Bool(ir.Seal(ir.BoolExpr{Graph: e.Graph, Ref: e.Ref}))
	}
	return x.Eq(model.Const(1))
}

// intOf returns the expression for t, and builds it at the first call.
func (c *compiler) intOf(t term) model.Int {
	if t.variable == nil {
		return model.Const(t.k)
	}
	s := &c.states[t.index]
	if !s.known && !s.visiting && s.definition >= 0 && !c.posted[s.definition] && c.depth < maxSubstitutions {
		s.visiting = true
		c.depth++
		value, ok := c.substitute(t.variable, &c.constraints[s.definition])
		c.depth--
		if ok && !s.known { // known by now if it is defined in terms of itself
			s.value, s.known, c.posted[s.definition] = value, true, true
			c.model.Add(member(value, t.domain))
			c.blame(t.line, t.name)
		}
	}
	if !s.known {
		s.value, s.known = c.declare(t.variable), true
	}
	return s.value
}

func (c *compiler) declare(x *variable) model.Int {
	switch lo, hi := x.domain.Min(), x.domain.Max(); {
	case lo == hi:
		return model.Const(lo)
	case x.boolean:
		return c.model.Bool(x.name).Int()
	case !isFinite(ir.Interval{Lo: lo, Hi: hi}):
		if c.err == nil {
			c.err = c.overflow(x.line, x.name)
		}
		return model.Const(0)
	case len(x.domain) == 1:
		return c.model.Int(x.name, lo, hi)
	default:
		return c.model.IntOf(x.name, slices.Collect(x.domain.Values())...)
	}
}
