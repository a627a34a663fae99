package flatzinc

import (
	"slices"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/model"
)

// substitute returns the expression that k gives x, unless x is better off as a variable.
func (c *compiler) substitute(x *variable, k *constraint) (value model.Int, ok bool) {
	switch {
	case k.form == reified:
		value, ok = c.holds(k).Int(), true
	case k.function != nil:
		value = k.function(call{c, k.args})
		// A variable keeps a domain that is narrower than the expression's, for the sake of its other uses.
		ok = x.boolean || c.states[x.index].uses == 1 || covers(x.domain, boundsOf(value)) || isView(value) || isSparse(value)
	default:
		var solved bool
		value, solved = c.solveFor(x, k.linear(k.args))
		if !solved {
			return value, false
		}
		// A sum that is used twice would be added up twice.
		s, uses := c.states[x.index], 2
		if x == c.objective.variable {
			uses = 1
		}
		ok = isView(value) || s.uses == s.sums && s.uses <= uses || s.distinct && c.isOfTwoFree(k.linear(k.args))
	}
	e := unwrap.Int(value)
	return value, ok && e.Err == nil && e.Undefined == ir.False
}

// isOfTwoFree reports whether an equation defines a variable by two that have no definition. To keep such
// differences distinct takes only half of their definitions, and sums of them may cancel out.
func (c *compiler) isOfTwoFree(e equation) bool {
	free := 0
	for _, t := range e.terms {
		free += int(ir.Bool(t.variable != nil && c.states[t.index].definition < 0))
	}
	return len(e.terms) == 3 && free == 2
}

// solveFor rearranges an equation in which x has the coefficient 1 or -1.
func (c *compiler) solveFor(x *variable, e equation) (value model.Int, ok bool) {
	var coefs []int
	var others []term
	own := 0
	for i, t := range e.terms {
		switch {
		case t.variable != x:
			coefs, others = append(coefs, e.coefs[i]), append(others, t)
		case own != 0:
			return value, false
		default:
			own = e.coefs[i]
		}
	}
	if own != 1 && own != -1 {
		return value, false
	}
	coefs = mapped(append(coefs, -e.k), func(coef int) int { return -own * coef })
	return model.WeightedSum(coefs, mapped(append(others, term{k: 1}), c.intOf)), true
}

func covers(domain ir.Domain, x ir.Interval) bool {
	return slices.ContainsFunc(domain, func(part ir.Interval) bool { return part.Lo <= x.Lo && x.Hi <= part.Hi })
}

func boundsOf(x model.Int) ir.Interval {
	e := unwrap.Int(x)
	if e.Graph == nil {
		return ir.Interval{Lo: e.K, Hi: e.K}
	}
	lo, hi := e.Graph.Bounds(e.Ref)
	return ir.Interval{Lo: lo, Hi: hi}
}

// isSparse reports whether x picks among constants that are few for their range, most of which a variable would go through in vain.
func isSparse(x model.Int) bool {
	e := unwrap.Int(x)
	if e.Graph == nil || e.Graph.Op(e.Ref) != ir.OpElement {
		return false
	}
	items, bounds := e.Graph.Args(e.Ref)[1:], boundsOf(x)
	return len(items) < (bounds.Hi-bounds.Lo)/4 && !slices.ContainsFunc(items, func(item ir.Ref) bool {
		_, fixed := e.Graph.Fixed(item)
		return !fixed
	})
}

// isView reports whether x needs no literals of its own: it is a constant, a Boolean, a variable,
// or one expression shifted or mirrored.
func isView(x model.Int) bool {
	e := unwrap.Int(x)
	if e.Graph == nil {
		return true
	}
	switch g := e.Graph; g.Op(e.Ref) {
	case ir.OpConst, ir.OpVar:
		return true
	case ir.OpLinear:
		coefs := g.Data(e.Ref)
		return len(coefs) == 1 && max(coefs[0], -coefs[0]) == 1
	default:
		return g.IsBool(e.Ref)
	}
}
