package cnf

import (
	"fmt"
	"testing"

	"github.com/decant/decant/internal/ir"
)

func TestEveryComparisonOfDigits(t *testing.T) {
	for radix := 2; radix <= 4; radix++ {
		enc := encoding{"digits", func(l *limits) { l.radix, l.byDigits = radix, true }, false}
		for _, sign := range []int{-1, 1} {
			for k := -16; k <= 16; k++ {
				g := ir.NewGraph()
				x, y := g.NewInt("x", ir.Range(-3, 6)), g.NewInt("y", ir.Range(1, 7))
				sum := g.Linear([]int{1, sign}, []ir.Ref{x, y}, 0)
				h, label := newHarness(t, g, enc), fmt.Sprint("radix ", radix)
				for _, r := range []ir.Ref{g.LeConst(sum, k), g.GeConst(sum, k), g.EqConst(sum, k)} {
					h.expect(label, nil, r)
				}
				if h.encoder.radix != radix {
					t.Fatalf("the radix is %d, want %d", h.encoder.radix, radix)
				}
			}
		}
	}
}

func TestStartTimesGetDigits(t *testing.T) {
	const tasks, horizon = 10, 5000
	g := ir.NewGraph()
	var starts, durations []ir.Ref
	for i := range tasks {
		starts, durations = append(starts, g.NewInt("", ir.Range(0, horizon))), append(durations, g.Const(50+i))
	}
	_, clauses := mustAssert(t, New(discard{}, Options{}), g, g.NoOverlap(starts, durations))
	if each := clauses / (tasks * (tasks - 1)); each > horizon/8 {
		t.Errorf("a precedence takes %d clauses", each)
	}
}
