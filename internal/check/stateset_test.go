package check

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/decant/decant/internal/check/input"
	"github.com/decant/decant/internal/ir"
)

// For each width of cell, and wherever it falls in a batch, one state that is missing, too deep or doubled is noticed.
func TestStateSet(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for width := 1; width <= 62; width++ {
		lo := -1 << (width - 1)
		ranges := slices.Repeat([]ir.Interval{{Lo: lo, Hi: -lo - 1}}, 40+width)
		set, states := newStateSet(ranges, input.NewMemory(0)), make([][]int, 2+5*width)
		for i := range states {
			for range ranges {
				states[i] = append(states[i], lo+random.IntN(1<<width))
			}
			if err := set.add(t.Context(), states[i], []int{i}); err != nil {
				t.Fatal(err)
			}
		}
		if err := set.index(t.Context()); err != nil {
			t.Fatal(err)
		}
		odd, got := random.IntN(len(states)), make([]int, len(ranges))
		for _, fault := range []string{"none", "missing", "too deep"} {
			listed := audit{set: set}
			for i, state := range states {
				if set.unpack(i, got); !slices.Equal(got, state) {
					t.Fatalf("width %d: %v came back as %v", width, state, got)
				}
				d := demand{from: i, depth: i}
				if i == odd && fault == "missing" {
					got[random.IntN(len(got))] ^= -1
				} else if i == odd && fault == "too deep" {
					d.depth--
				}
				listed.demand(got, d)
			}
			if met := listed.settle(); met != (fault == "none") || !met && listed.unmet.from != odd {
				t.Fatalf("width %d, state %d, fault %s: unmet is %v", width, odd, fault, listed.unmet)
			}
		}
		err := set.add(t.Context(), states[odd], []int{0})
		if err == nil {
			err = set.index(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), "listed twice") {
			t.Fatalf("width %d: %v", width, err)
		}
	}
}
