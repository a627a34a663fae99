package presolve

import "github.com/decant/decant/internal/ir"

// Guess returns the assignment that gives each variable its hint, if that is within bounds, or else its lower bound.
func (b *Bounds) Guess() []int {
	values := make([]int, b.g.NumVars())
	for i := range values {
		v := b.g.Var(i)
		x := b.Of(v)
		if hint, hinted := b.g.Hint(i); hinted && x.Lo <= hint && hint <= x.Hi && b.g.CanBe(v, hint) {
			values[i] = hint
		} else {
			values[i] = x.Lo
		}
	}
	return values
}

// Narrowed returns a new graph with the same variables, in the same order, over their narrowed domains,
// and a function that brings expressions into it.
func (b *Bounds) Narrowed() (*ir.Graph, func(ir.Ref) ir.Ref) {
	narrower := func(index int) bool {
		lo, hi := b.g.Bounds(b.g.Var(index))
		return b.Of(b.g.Var(index)) != ir.Interval{Lo: lo, Hi: hi}
	}
	changed := false
	for i := range b.g.NumVars() {
		changed = changed || narrower(i)
	}
	if !changed {
		return b.g.Clone(), func(r ir.Ref) ir.Ref { return r }
	}
	g := ir.NewGraph()
	for i := range b.g.NumVars() {
		if !narrower(i) {
			g.NewLike(b.g, i)
			continue
		}
		x := b.Of(b.g.Var(i))
		g.NewInt(b.g.Name(i), b.g.Domain(b.g.Var(i)).Intersect(ir.Range(x.Lo, x.Hi)))
		if hint, hinted := b.g.Hint(i); hinted {
			g.SetHint(i, hint)
		}
	}
	return g, ir.NewCopier(b.g, g, func(index int) ir.Ref {
		if v := b.g.Var(index); b.g.IsBool(v) && narrower(index) {
			return ir.Bool(b.isTrue(v))
		}
		return g.Var(index)
	}).Copy
}
