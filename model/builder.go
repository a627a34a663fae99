package model

import (
	"cmp"
	"errors"

	"github.com/decant/decant/internal/ir"
)

var errForeign = errors.New("an expression uses a variable of another model")

func (x Int) expr() ir.IntExpr   { return *(*ir.Opaque[ir.IntExpr])(&x).Open() }
func (b Bool) expr() ir.BoolExpr { return *(*ir.Opaque[ir.BoolExpr])(&b).Open() }

func intOf(g *ir.Graph, r ir.Ref) Int   { return Int(ir.Seal(ir.IntExpr{Graph: g, Ref: r})) }
func boolOf(g *ir.Graph, r ir.Ref) Bool { return Bool(ir.Seal(ir.BoolExpr{Graph: g, Ref: r})) }

func failedInt(err error) Int   { return Int(ir.Seal(ir.IntExpr{Err: err})) }
func failedBool(err error) Bool { return Bool(ir.Seal(ir.BoolExpr{Err: err})) }

// A builder makes one expression. It brings the operands into one graph,
// and gathers their errors and the condition under which one of them is undefined.
type builder struct {
	*ir.Graph
	scratch   bool // no operand has a variable, so the result is a constant and the graph is dropped
	undefined ir.Ref
	err       error
}

// over returns a builder on the graph of the first operand that has one.
func over(bools []Bool, ints ...[]Int) builder {
	for _, b := range bools {
		if g := b.expr().Graph; g != nil {
			return builder{Graph: g}
		}
	}
	for _, list := range ints {
		for _, x := range list {
			if g := x.expr().Graph; g != nil {
				return builder{Graph: g}
			}
		}
	}
	return builder{Graph: ir.NewGraph(), scratch: true}
}

func overInts(operands ...Int) builder { return over(nil, operands) }

// admit reports whether an operand can be used.
func (b *builder) admit(g *ir.Graph, err error) bool {
	if err == nil && g != nil && g != b.Graph {
		err = errForeign
	}
	if b.err == nil {
		b.err = err
	}
	return err == nil
}

// partial opens an operand that may be undefined without making the result so.
func (b *builder) partial(x Int) (value, undefined ir.Ref) {
	switch e := x.expr(); {
	case !b.admit(e.Graph, e.Err):
		return ir.False, ir.False
	case e.Graph == nil:
		return b.Const(e.K), e.Undefined
	default:
		return e.Ref, e.Undefined
	}
}

func (b *builder) int(x Int) ir.Ref {
	value, undefined := b.partial(x)
	b.undefinedIf(undefined)
	return value
}

func (b *builder) undefinedIf(cond ir.Ref) {
	if cond != ir.False {
		b.undefined = b.Or(b.undefined, cond)
	}
}

func (b *builder) bool(x Bool) ir.Ref {
	if e := x.expr(); b.admit(e.Graph, e.Err) {
		return e.Ref
	}
	return ir.False
}

func (b *builder) ints(xs []Int) []ir.Ref {
	refs := make([]ir.Ref, len(xs))
	for i, x := range xs {
		refs[i] = b.int(x)
	}
	return refs
}

func (b *builder) bools(xs []Bool) []ir.Ref {
	refs := make([]ir.Ref, len(xs))
	for i, x := range xs {
		refs[i] = b.bool(x)
	}
	return refs
}

// finish returns the first error. It leaves the graph clean, as the failed expression may never be used.
func (b *builder) finish() error { return cmp.Or(b.err, b.TakeErr()) }

func (b *builder) makeInt(r ir.Ref) Int {
	if err := b.finish(); err != nil {
		return failedInt(err)
	}
	if b.scratch {
		value, _ := b.Fixed(r)
		return Int(ir.Seal(ir.IntExpr{K: value, Undefined: b.undefined}))
	}
	return Int(ir.Seal(ir.IntExpr{Graph: b.Graph, Ref: r, Undefined: b.undefined}))
}

func (b *builder) makeBool(r ir.Ref) Bool {
	if b.undefined != ir.False {
		r = b.And(r, b.undefined.Not())
	}
	if err := b.finish(); err != nil {
		return failedBool(err)
	}
	if b.scratch {
		return boolOf(nil, r)
	}
	return boolOf(b.Graph, r)
}
