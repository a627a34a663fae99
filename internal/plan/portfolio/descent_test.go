package portfolio

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/plan/analysis"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/tasktest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/model"
)

func TestDescentAloneFindsTheLeastCost(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		system := tasktest.Random(t)
		optimum, solvable := tasktest.Optimum(system, true)
		if !solvable {
			return
		}
		q, want := plan.Question{}, plan.Optimal
		if limit := optimum + proptest.Between(t, -1, 2); limit >= 0 && proptest.OneIn(t, 2) {
			if q.Limit = &limit; limit < optimum {
				want = plan.NoneWithin
			}
		}
		o := plan.Options[int]{Settings: session.Settings{}.WithDefaults(), Measure: system.Cost}
		r, err := plan.Solve(t.Context(), q, o, descent(analysis.New(system, analysis.Options{Costs: true})))
		if err == nil && r.Found() {
			_, err = system.Replay(r.Moves)
		}
		if err != nil || r.Status != want || r.Found() && system.Cost(r.Moves) != optimum {
			t.Fatalf("got %+v, %v; want %v, as the optimum is %d", r, err, want, optimum)
		}
	})
}

// The dials turn for free, in more ways than deepening could exhaust, and the prices do not see the wide variable.
func TestSATEndsAmongFreeMoves(t *testing.T) {
	testsize.Long(t)
	const far = 1 << 20
	s := model.NewSystem[string]()
	at, c := s.Int("at", 0, 2*far, 0), model.Const
	var dials []model.Int
	for i := range 3 {
		dials = append(dials, s.Int(fmt.Sprint("dial ", i), 0, 9, 0))
	}
	for i, dial := range dials {
		s.Action(fmt.Sprint("turn ", i), model.True(), dial.Set(dial.Add(dials[(i+1)%3]).Add(c(1)).Mod(c(10))), model.Cost(0))
	}
	s.Action("go", dials[0].Ne(dials[1]), at.Set(at.Add(c(far))))
	s.Goal(at.Eq(c(2 * far)))
	r, err := Solve(t.Context(), tasktest.Open(s), plan.Question{Objective: plan.Cheapest}, Options{Engine: plan.SAT})
	if err != nil || r.Status != plan.Optimal || r.Cost != 2 {
		t.Errorf("got %+v, %v", r, err)
	}
}
