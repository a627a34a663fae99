package script

import (
	"math"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/decant/decant/model"
)

func (r *run) unary(op syntax.Token, v value) value {
	if op == syntax.NOT {
		return r.fromTruth(r.truthOf(v).not())
	}
	if !isTerm(v) {
		return r.must(starlark.Unary(op, v))
	}
	if op == syntax.TILDE && kindOf(v) == boolean {
		r.fail("~ is not for conditions; write not")
	}
	x := r.number(v, "the operand of "+op.String())
	switch op {
	case syntax.MINUS:
		x = x.Neg()
	case syntax.TILDE:
		x = model.Const(-1).Sub(x)
	}
	return r.fromNumber(x)
}

// binary applies an arithmetic operator, or one that joins, repeats or formats.
func (r *run) binary(op syntax.Token, a, b value) value {
	if t, ok := asChoice(a); ok {
		return r.distribute(t, func(option value) value { return r.binary(op, option, b) })
	}
	if format, isFormat := a.(starlark.String); isFormat && op == syntax.PERCENT {
		a, b = r.padded(format, r.plain(b, "a format"))
	}
	if t, ok := asChoice(b); ok {
		return r.distribute(t, func(option value) value { return r.binary(op, a, option) })
	}
	if dict, ok := a.(*starlark.Dict); ok && op == syntax.PIPE && b.Type() == a.Type() && firstTermKey(dict) != nil {
		union := r.created(new(starlark.Dict))
		r.callMethod(union, "update", a)
		r.callMethod(union, "update", b)
		return union
	}
	if !isTerm(a) && !isTerm(b) {
		r.reserveFor(op, a, b)
		return r.created(r.must(starlark.Binary(op, a, b)))
	}
	switch op {
	case syntax.SLASH:
		r.fail("/ gives a fraction, and terms are integers; write //")
	case syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX, syntax.LTLT, syntax.GTGT:
		r.fail("%s does not work on terms; for conditions write and, or and !=, and for bits *, // and %%", op)
	case syntax.STAR:
		if starlark.Len(a) >= 0 || starlark.Len(b) >= 0 {
			r.plain(starlark.Tuple{a, b}, "repeating with *")
		}
	}
	what := "an operand of " + op.String()
	x, y := r.number(a, what), r.number(b, what)
	switch op {
	case syntax.PLUS:
		return r.fromNumber(x.Add(y))
	case syntax.MINUS:
		return r.fromNumber(x.Sub(y))
	case syntax.STAR:
		return r.fromNumber(x.Mul(y))
	}
	if y == model.Const(0) {
		r.fail("division by zero")
	}
	// Package model truncates. That is one too high where the remainder and the divisor differ in sign.
	zero, remainder := model.Const(0), x.Mod(y)
	tooHigh := model.Or(remainder.Lt(zero).And(y.Gt(zero)), remainder.Gt(zero).And(y.Lt(zero)))
	if op == syntax.PERCENT {
		return r.fromNumber(remainder.Add(model.If(tooHigh, y, zero)))
	}
	return r.fromNumber(x.Div(y).Sub(tooHigh.Int()))
}

// reserveFor makes room for the result of an operator on plain values.
func (r *run) reserveFor(op syntax.Token, a, b value) {
	m, aIsInt := a.(starlark.Int)
	n, bIsInt := b.(starlark.Int)
	format, isFormat := a.(starlark.String)
	switch {
	case aIsInt && bIsInt:
		bits := max(bitLen(m), bitLen(n))
		if op == syntax.STAR {
			bits = bitLen(m) + bitLen(n)
		}
		r.limitBits(bits)
		r.work(bits / 8)
	case op == syntax.STAR && aIsInt:
		r.reserve(sizeOf(b), clamp(m))
	case op == syntax.STAR && bIsInt:
		r.reserve(sizeOf(a), clamp(n))
	case op == syntax.PERCENT && isFormat:
		uses := 1 + strings.Count(string(format), "%(")
		r.reserve(uses, escaped*r.weigh(b).bytes+len(format)/uses)
	default:
		r.reserve(1, sizeOf(a)+sizeOf(b))
	}
}

// escaped is how many times longer a string can be when it is printed in quotes.
const escaped = 4

// sizeOf returns the bytes that a copy of v takes, which shares its items.
func sizeOf(v value) int {
	switch v.(type) {
	case starlark.String, starlark.Bytes:
		return starlark.Len(v)
	case *starlark.List, starlark.Tuple:
		return itemBytes * starlark.Len(v)
	case *starlark.Dict, *starlark.Set:
		return entryBytes * starlark.Len(v)
	}
	return 0
}

// clamp returns n as a count.
func clamp(n starlark.Int) int {
	var count int
	if starlark.AsInt(n, &count) != nil && n.Sign() > 0 {
		return math.MaxInt
	}
	return max(count, 0)
}

// augment returns the result of a op= b, which changes a list or a dict in place. If a was fetched, it stores the result.
func (r *run) augment(op syntax.Token, a, b value) value {
	if t, ok := a.(*target); ok {
		r.store(t.container, t.key, r.augment(op, r.settle(t.old), b))
		return starlark.None
	}
	_, isList := a.(*starlark.List)
	_, isIterable := b.(starlark.Iterable)
	_, isDict := a.(*starlark.Dict)
	_, withDict := b.(*starlark.Dict)
	switch t, isChoice := asChoice(a); {
	case op == syntax.PLUS && isList && isIterable:
		r.callMethod(a, "extend", b)
	case op == syntax.PIPE && isDict && (withDict || isTerm(b)):
		r.callMethod(a, "update", b)
	case isChoice:
		return r.distribute(t, func(option value) value {
			if isMutable(option) {
				r.fail("%s= would change %s that a term has chosen; write a = a %s b", op, describe(option), op)
			}
			return r.augment(op, option, b)
		})
	default:
		return r.binary(op, a, b)
	}
	return a
}
