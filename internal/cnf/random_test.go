package cnf

import (
	"fmt"
	"slices"
	"testing"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/modeltest"
)

// uses are the ways in which a Boolean can reach the encoder. Variable 0 is a Boolean.
var uses = []struct {
	name  string
	check func(h *harness, label string, r ir.Ref)
}{
	{"asserted", func(h *harness, label string, r ir.Ref) { h.assertAndExpect(label, r) }},
	{"negated", func(h *harness, label string, r ir.Ref) { h.assertAndExpect(label, r.Not()) }},
	{"guarded", func(h *harness, label string, r ir.Ref) {
		h.assertAndExpect(label, h.g.Implies(h.g.Var(0), r))
	}},
	{"reified", func(h *harness, label string, r ir.Ref) { h.assertAndExpect(label, h.g.Iff(h.g.Var(0), r)) }},
	{"assumed both ways", func(h *harness, label string, r ir.Ref) {
		h.expect(label, nil, r)
		h.expect(label, nil, r.Not())
	}},
}

func (h *harness) assertAndExpect(label string, r ir.Ref) {
	h.Helper()
	h.assert(r)
	h.expect(label, []ir.Ref{r})
}

// undecided returns the first Boolean from next that is true for some assignments and false for others.
func undecided(seed *uint64, next func(*modeltest.Generator) ir.Ref) (*ir.Graph, ir.Ref) {
	for wide := *seed%3 == 0; ; {
		*seed++
		gen := modeltest.New(*seed, modeltest.Options{Wide: wide})
		if r := next(gen); modeltest.Solutions(gen.Graph, r) != nil && modeltest.Solutions(gen.Graph, r.Not()) != nil {
			return gen.Graph, r
		}
	}
}

func TestOperators(t *testing.T) {
	for _, op := range slices.Concat(modeltest.IntOps, modeltest.BoolOps, modeltest.GlobalOps) {
		t.Run(modeltest.OpName(op), func(t *testing.T) {
			seed, rounds := uint64(op)<<32, 8
			if op.IsGlobal() {
				rounds = 1
			}
			for range rounds * *effort {
				for _, use := range uses {
					g, r := undecided(&seed, func(gen *modeltest.Generator) ir.Ref {
						switch r := gen.Apply(op, 0); {
						case gen.Graph.Op(r) != op:
							return ir.False
						case op < ir.OpAnd:
							return gen.Compare(r, 0)
						default:
							return r
						}
					})
					for _, enc := range encodings {
						use.check(newHarness(t, g, enc), fmt.Sprintf("seed %d, %s, %s", seed, enc.name, use.name), r)
					}
				}
			}
		})
	}
}

func TestNestedExpressionsInBatches(t *testing.T) {
	for seed := range uint64(300 * *effort) {
		enc := encodings[seed%uint64(len(encodings))]
		gen := modeltest.New(seed, modeltest.Options{Wide: seed%4 == 1, Globals: seed%4 == 0})
		h, label := newHarness(t, gen.Graph, enc), fmt.Sprintf("seed %d, %s", seed, enc.name)
		var asserted []ir.Ref
		for range 3 {
			batch := []ir.Ref{gen.Graph.Or(gen.Bool(3), gen.Bool(2)), gen.Graph.Iff(gen.Bool(0), gen.Bool(2))}
			if seed%2 == 0 {
				batch = []ir.Ref{gen.Bool(3)}
			}
			h.assert(batch...)
			asserted = append(asserted, batch...)
			h.expect(label, asserted, gen.Bool(3))
		}
		h.expect(label, asserted)
	}
}
