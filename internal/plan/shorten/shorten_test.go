package shorten

import (
	"context"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/tasktest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/work"
)

// stroll draws a plan that wanders before it makes for a goal. It is nil if there is none.
func stroll(t *rapid.T, g *tasktest.Graph) (plan []int) {
	distances, at := g.Distances(false), 0
	for left := proptest.IntN(t, 40); distances[at] != tasktest.Dead && (left > 0 || !g.Goal[at]); left-- {
		edges := slices.DeleteFunc(slices.Clone(g.Edges[at]), func(e tasktest.Edge) bool {
			return distances[e.To] == tasktest.Dead || left <= 0 && distances[e.To] >= distances[at]
		})
		if len(edges) == 0 {
			break
		}
		e := proptest.Pick(t, edges...)
		plan, at = append(plan, e.Action), e.To
	}
	return plan
}

// reachesGoal takes those of some moves that it can.
func reachesGoal(g *tasktest.Graph, moves []int) bool {
	at := 0
	for _, action := range moves {
		if i := slices.IndexFunc(g.Edges[at], func(e tasktest.Edge) bool { return e.Action == action }); i >= 0 {
			at = g.Edges[at][i].To
		}
	}
	return g.Goal[at]
}

func TestNoNeedlessMoveIsLeft(t *testing.T) {
	testsize.Long(t)
	t.Parallel()
	proptest.Check(t, 400, func(t *rapid.T) {
		system := tasktest.Random(t)
		g := tasktest.Explore(system)
		long := stroll(t, g)
		if long == nil {
			return
		}
		given := slices.Clone(long)
		short := Plan(t.Context(), system, given)
		if _, err := system.Replay(short); err != nil || !slices.Equal(given, long) {
			t.Fatalf("%v became %v, and was left as %v: %v", long, short, given, err)
		}
		rest := long
		for i, action := range short {
			j := slices.Index(rest, action)
			if j < 0 || reachesGoal(g, slices.Delete(slices.Clone(short), i, i+1)) {
				t.Fatalf("%v became %v, in which move %d is new or needless", long, short, i)
			}
			rest = rest[j+1:]
		}
	})
}

// grayCode visits every state of so many switches, and ends with all of them on.
func grayCode(n int) (system *ir.System, plan []int) {
	for i := 1; i < 1<<n; i++ {
		bit := 0
		for i>>bit&1 == 0 {
			bit++
		}
		plan = append(plan, bit)
	}
	for bit := range n - 1 {
		plan = append(plan, bit)
	}
	return tasktest.Open(tasktest.Switches(n)), plan
}

func TestLongPlanWithoutLoops(t *testing.T) {
	t.Parallel()
	system, plan := grayCode(14)
	if short := Plan(t.Context(), system, plan); len(short) != 14 {
		t.Errorf("%d of %d moves are left", len(short), len(plan))
	}
}

func TestInterruptionLeavesAPlan(t *testing.T) {
	t.Parallel()
	system, plan := grayCode(14)
	partly := false
	for delay := time.Duration(0); delay < 40*time.Millisecond; delay += 13 * time.Millisecond {
		long, short := slices.Concat(slices.Repeat([]int{0, 0}, int(delay/time.Microsecond)*2), plan), []int(nil)
		work.Interleave(t.Context(),
			work.Task{Run: func(ctx context.Context) bool { short = Plan(ctx, system, long); return true }},
			work.Task{Run: func(context.Context) bool { return true }})
		if _, err := system.Replay(short); err != nil {
			t.Fatal(err)
		}
		partly = partly || len(short) > 14
	}
	if !partly {
		t.Error("it was never cut short")
	}
}
