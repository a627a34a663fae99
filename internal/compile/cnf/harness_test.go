package cnf

import (
	"slices"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
)

type encoding struct {
	name   string
	adjust func(*limits)
	lazy   bool
}

var encodings = []encoding{
	{"default", func(*limits) {}, false},
	{"direct", func(l *limits) { l.oneHot, l.shortTable, l.byValue = 64, 0, true }, false},
	{"order", func(l *limits) { l.oneHot, l.direct, l.pairwise, l.shortTable, l.sumRatio = 0, 0, 0, 0, 1000 }, false},
	{"binary", func(l *limits) { l.unary, l.few, l.sumRatio = 0, 0, 0 }, false},
	{"digits", func(l *limits) { l.radix, l.byDigits = 2, true }, false},
	{"mixed", func(l *limits) { l.oneHot, l.added, l.unary, l.few, l.sumRatio = 3, 2, 4, 2, 0 }, false},
	{"lazy", func(l *limits) { l.unary, l.few, l.sumRatio, l.moments, l.tourRatio, l.cells = 0, 0, 0, 0, 0, 0 }, true},
	{"partly lazy", func(l *limits) { l.oneHot, l.added, l.unary, l.few, l.sumRatio, l.shortTable = 3, 2, 4, 2, 0, 0 }, true},
}

// A harness is an encoder in front of a solver.
type harness struct {
	proptest.T
	g       *ir.Graph
	solver  *cdcl.Portfolio
	encoder *Encoder
}

func newHarness(t proptest.T, g *ir.Graph, enc encoding) *harness {
	solver := cdcl.NewPortfolio(1, cdcl.Options{})
	opts := Options{Hint: solver.Hint}
	if enc.lazy {
		opts.Propagators = cp.New(solver)
	}
	h := &harness{t, g, solver, New(solver, opts)}
	enc.adjust(&h.encoder.limits)
	return h
}

func (h *harness) assert(constraints ...ir.Ref) {
	h.Helper()
	if err := h.encoder.Assert(h.Context(), h.g, constraints); err != nil {
		h.Fatalf("%v\n%s", err, modeltest.Format(h.g, constraints...))
	}
}

// solve returns a solution, or nil.
func (h *harness) solve(assumptions ...ir.Ref) []int {
	h.Helper()
	lits, err := h.encoder.Literals(h.Context(), h.g, assumptions)
	if err != nil {
		h.Fatalf("%v\n%s", err, modeltest.Format(h.g, assumptions...))
	}
	status, err := h.solver.Solve(h.Context(), lits)
	if err != nil {
		h.Fatal(err)
	}
	if status == cdcl.Unsat {
		return nil
	}
	return h.encoder.Values(h.solver.Value)
}

// all returns every solution under the assumptions, sorted. It rules them out only under those assumptions.
func (h *harness) all(assumptions ...ir.Ref) [][]int {
	h.Helper()
	var found [][]int
	for assumptions = slices.Clone(assumptions); ; {
		values := h.solve(assumptions...)
		if values == nil {
			slices.SortFunc(found, slices.Compare)
			return found
		}
		if slices.ContainsFunc(found, func(old []int) bool { return slices.Equal(old, values) }) {
			h.Fatalf("%v was found twice", values)
		}
		found, assumptions = append(found, values), append(assumptions, modeltest.Exclude(h.g, values))
	}
}

// expect compares all solutions under the assumptions with brute force.
func (h *harness) expect(label string, asserted []ir.Ref, assumptions ...ir.Ref) {
	h.Helper()
	all := slices.Concat(asserted, assumptions)
	if got, want := h.all(assumptions...), modeltest.Solutions(h.g, all...); !slices.EqualFunc(got, want, slices.Equal) {
		h.Fatalf("%s:\n%s\n got %v\nwant %v", label, modeltest.Format(h.g, all...), got, want)
	}
}
