package invariant

import (
	"context"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// conjuncts returns Booleans, none of them a conjunction, that all hold if r does.
func conjuncts(g *ir.Graph, r ir.Ref) (parts []ir.Ref) {
	seen := map[ir.Ref]bool{}
	for waiting := []ir.Ref{r}; len(waiting) > 0; waiting = waiting[1:] {
		switch r := waiting[0]; {
		case seen[r]:
		case g.Op(r) == ir.OpAnd && !r.Negated():
			waiting = append(waiting, g.Args(r)...)
		default:
			parts = append(parts, r)
		}
		seen[waiting[0]] = true
	}
	return parts
}

// impliedBounds returns an expression, and bounds that it is within if the Boolean r holds.
func impliedBounds(g *ir.Graph, r ir.Ref) (ir.Ref, ir.Interval) {
	op, k := g.Op(r), g.K(r)
	if op != ir.OpLe && (op != ir.OpEq || r.Negated()) {
		truth := int(ir.Bool(!r.Negated()))
		return r.Node(), ir.Interval{Lo: truth, Hi: truth}
	}
	expr := g.Args(r)[0]
	lo, hi := g.Bounds(expr)
	switch {
	case op == ir.OpEq:
		lo, hi = k, k
	case r.Negated():
		lo = k + 1
	default:
		hi = k
	}
	return expr, ir.Interval{Lo: lo, Hi: hi}
}

// A box narrows the ranges of some variables.
type box map[int]ir.Interval

func boxOf(g *ir.Graph, conjuncts []ir.Ref) box {
	b := box{}
	for _, r := range conjuncts {
		if expr, want := impliedBounds(g, r); g.Op(expr) == ir.OpVar && !expr.Negated() {
			old := b.of(g, g.K(expr))
			b[g.K(expr)] = ir.Interval{Lo: max(old.Lo, want.Lo), Hi: min(old.Hi, want.Hi)}
		}
	}
	return b
}

func (b box) of(g *ir.Graph, v int) ir.Interval {
	if narrowed, ok := b[v]; ok {
		return narrowed
	}
	lo, hi := g.Bounds(g.Var(v))
	return ir.Interval{Lo: lo, Hi: hi}
}

// A Clash is why one way of meeting the goal is ruled out. If Sum is nil, the strides keep Expr out of Want.
type Clash struct {
	Sum  *Sum
	Expr ir.Ref
	Want ir.Interval
}

// Excludes reports whether no state that keeps the invariant meets the goal. It may fail to see that none does,
// as it does if ctx ends. The invariant must have passed [Invariant.Check].
func (inv Invariant) Excludes(ctx context.Context, s *ir.System) (clashes []Clash, excluded bool) {
	defer budget.Catch(new(error))
	e := exclusion{analysis{s: s, strides: inv.Strides, forms: map[ir.Ref]form{}, meter: work.Of(ctx)}, inv.Sums, map[ir.Ref]bool{}, nil}
	excluded = e.excludes(ctx, s.Goal)
	return e.clashes, excluded
}

type exclusion struct {
	analysis
	sums     []Sum
	excluded map[ir.Ref]bool
	clashes  []Clash
}

func (e *exclusion) excludes(ctx context.Context, r ir.Ref) bool {
	excluded, known := e.excluded[r]
	if !known {
		before := len(e.clashes)
		excluded = r == ir.False || e.excludesAll(ctx, conjuncts(e.s.Graph, r))
		e.excluded[r] = excluded
		if !excluded {
			e.clashes = e.clashes[:before]
		}
	}
	return excluded
}

// excludesAll reports whether the parts cannot all hold.
func (e *exclusion) excludesAll(ctx context.Context, parts []ir.Ref) bool {
	g := e.s.Graph
	clash := func(c Clash) bool {
		e.clashes = append(e.clashes, c)
		return true
	}
	b := boxOf(g, parts)
	for _, v := range slices.Sorted(maps.Keys(b)) {
		if misses(big.NewInt(int64(e.s.Start[v])), e.strides[v], b[v]) {
			return clash(Clash{Expr: g.Var(v), Want: b[v]})
		}
	}
	for _, part := range parts {
		expr, want := impliedBounds(g, part)
		if f := e.form(expr); misses(big.NewInt(int64(f.k)), f.stride(), want) {
			return clash(Clash{Expr: expr, Want: want})
		}
		possible := func(negation ir.Ref) bool { return !e.excludes(ctx, negation.Not()) }
		before := len(e.clashes)
		if g.Op(part) == ir.OpAnd && !slices.ContainsFunc(g.Args(part), possible) {
			return true
		}
		e.clashes = e.clashes[:before]
	}
	for i, sum := range e.sums {
		if work.Poll(ctx, time.Duration(len(sum.Coefs))*work.Node) != nil {
			return false
		}
		if e.missesBox(sum, b) || slices.ContainsFunc(parts, func(part ir.Ref) bool { return e.missesBounds(sum, part) }) {
			return clash(Clash{Sum: &e.sums[i]})
		}
	}
	return false
}

// misses reports whether no multiple of stride takes k into want.
func misses(k *big.Int, stride int, want ir.Interval) bool {
	above := new(big.Int).Sub(k, big.NewInt(int64(want.Lo)))
	if stride != 0 {
		above.Mod(above, big.NewInt(int64(stride)))
	}
	return above.Sign() < 0 || above.Cmp(big.NewInt(int64(want.Hi-want.Lo))) > 0
}

// missesBox reports whether no state of the box keeps the sum, going by remainders and by bounds.
func (e *exclusion) missesBox(sum Sum, b box) bool {
	pinned, least, most, step := new(big.Int), new(big.Int), new(big.Int), big.NewInt(int64(sum.Modulus))
	for v, coef := range sum.Coefs {
		within := b.of(e.s.Graph, v)
		low, high := product(coef, within.Lo-e.s.Start[v]), product(coef, within.Hi-e.s.Start[v])
		if within.Lo == within.Hi {
			pinned.Add(pinned, low)
		} else {
			step.GCD(nil, nil, step, product(coef, e.strides[v]))
		}
		if coef < 0 {
			low, high = high, low
		}
		least.Add(least, low)
		most.Add(most, high)
	}
	if step.Sign() != 0 {
		pinned.Rem(pinned, step)
	}
	return pinned.Sign() != 0 || sum.Modulus == 0 && (least.Sign() > 0 || most.Sign() < 0)
}

// missesBounds reports whether part asks this very sum for a value that it never has.
func (e *exclusion) missesBounds(sum Sum, part ir.Ref) bool {
	g := e.s.Graph
	expr, want := impliedBounds(g, part)
	if g.Op(expr) != ir.OpLinear || g.K(expr) != 0 {
		return false
	}
	coefs := make([]int, len(sum.Coefs))
	for i, arg := range g.Args(expr) {
		if g.Op(arg) != ir.OpVar {
			return false
		}
		coefs[g.K(arg)] = g.Data(expr)[i]
	}
	return slices.Equal(coefs, sum.Coefs) && misses(sum.Of(e.s.Start), sum.Modulus, want)
}
