package cnf

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// The operands may be constants, repeated, or out of range.
func TestToursWithAPropagator(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		g, r := undecided(t, proptest.Pick(t, ir.OpCircuit, ir.OpSubcircuit, ir.OpRoutes))
		h := newHarness(t, g, encoding{"tours", func(l *limits) { l.tourRatio = 0 }, true})
		h.assertAndExpect("with a propagator", r)
		if !r.Negated() && !h.encoder.opts.Propagators.InUse() {
			t.Fatal("it was decomposed")
		}
	})
}
