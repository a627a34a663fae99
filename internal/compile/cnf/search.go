package cnf

import (
	"context"
	"slices"

	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// Follow hands a suggested search to a solver that has propagators. It is best called after the constraints are asserted,
// so that it can use the literals that they have.
func (e *Encoder) Follow(ctx context.Context, g *ir.Graph, search ir.Search) error {
	if !e.isLazy() {
		return nil
	}
	return e.run(ctx, g, func() {
		phases := make([]cp.Phase, len(search.Phases))
		for i, b := range search.Phases {
			phases[i] = cp.Phase{Pick: b.Pick, Try: b.Try}
			for _, r := range b.Vars {
				e.poll()
				r = e.copyOf(r)
				if v := e.view(r); v.x.size > 1 {
					phases[i].Choices = append(phases[i].Choices, e.choiceOf(v, int(e.node(r).uses)))
				}
			}
		}
		e.opts.Propagators.Follow(phases, search.Leads)
	})
}

func (e *Encoder) choiceOf(v view, degree int) cp.Choice {
	c, x := cp.Choice{Degree: degree}, v.x
	switch {
	case x.kind == kindBoolean:
		l := e.exact(x.ref)
		c.Options = []cp.Option{{Value: v.offset, Lit: -l}, {Value: v.scale + v.offset, Lit: l}}
	case x.kind == kindVariable && (x.direct.dense != nil || len(x.values) > 1):
		for value := range x.values.Values() {
			c.Options = append(c.Options, cp.Option{Value: v.scale*value + v.offset, Lit: x.direct.get(x, value).lit})
		}
	}
	if v.scale < 0 {
		slices.Reverse(c.Options)
	}
	if x.kind != kindBoolean && (x.kind != kindVariable || !x.variable.oneHot || x.variable.thresholds != nil) {
		c.View = e.bounded(v)
	}
	return c
}
