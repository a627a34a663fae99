package cnf

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
)

// followed returns a random constraint that a lazy encoder has asserted, with the search that phases makes for it.
func followed(t *rapid.T, phases func(*modeltest.Generator) []ir.Branching) (*harness, ir.Ref) {
	gen := modeltest.New(t, modeltest.Options{})
	r := gen.Graph.Or(gen.Bool(2), gen.Bool(2))
	enc := proptest.Pick(t, encodings...)
	enc.lazy = true
	h := newHarness(t, gen.Graph, enc)
	h.assert(r)
	if err := h.encoder.Follow(t.Context(), h.g, ir.Search{Phases: phases(gen), Leads: true}); err != nil {
		t.Fatal(err)
	}
	return h, r
}

func TestSearchFindsItsFirstSolutionFirst(t *testing.T) {
	signs := map[ir.ValueOrder]int{ir.TryMin: 1, ir.TryLowerHalf: 1, ir.AvoidMax: 1, ir.TryMax: -1, ir.TryUpperHalf: -1, ir.AvoidMin: -1}
	proptest.Check(t, 200, func(t *rapid.T) {
		var phases []ir.Branching
		h, r := followed(t, func(gen *modeltest.Generator) []ir.Branching {
			phases = proptest.List(t, 1, 4, func() ir.Branching {
				try := proptest.Pick(t, ir.TryMin, ir.TryLowerHalf, ir.AvoidMax, ir.TryMax, ir.TryUpperHalf, ir.AvoidMin)
				return ir.Branching{Vars: []ir.Ref{gen.Int(proptest.IntN(t, 2))}, Try: try}
			})
			return phases
		})
		rank := func(values []int) (ranks []int) {
			for _, b := range phases {
				ranks = append(ranks, signs[b.Try]*ir.NewEvaluator(h.g, values).Value(b.Vars[0]))
			}
			return ranks
		}
		got := h.solve()
		for _, other := range modeltest.Solutions(h.g, r) {
			if got == nil || slices.Compare(rank(other), rank(got)) < 0 {
				t.Fatalf("%s\nunder %v: got %v before %v", modeltest.Format(h.g, r), phases, got, other)
			}
		}
	})
}

func TestSearchKeepsEverySolution(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		h, r := followed(t, func(gen *modeltest.Generator) []ir.Branching {
			return []ir.Branching{{
				Vars: []ir.Ref{gen.Int(0), gen.Int(1), gen.Bool(1), gen.Int(0)},
				Pick: ir.VarOrder(proptest.IntN(t, int(ir.Impact)+1)), Try: ir.ValueOrder(proptest.IntN(t, int(ir.AvoidRandom)+1)),
			}}
		})
		h.expect("followed", []ir.Ref{r})
	})
}
