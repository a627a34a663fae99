package statictest

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/testutil/tooltest"
	"github.com/decant/decant/solve"
)

func TestTwinsHaveTheSameOptimum(t *testing.T) {
	testsize.Long(t)
	miniZinc := tooltest.Require(t, "minizinc")
	optima := map[string]string{} // by twin, which the families of a problem share
	for _, f := range Families {
		instance := f.Draw(min(7, f.Size/3), 1) // a shop of 7 has two jobs
		if optima[instance.MiniZinc] == "" {
			gecode := exec.CommandContext(t.Context(), miniZinc, "--solver", "gecode", "--output-mode", "dzn", "--output-objective", "-")
			gecode.Stdin = strings.NewReader(instance.MiniZinc)
			out, err := gecode.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s", f.Name, err, out)
			}
			optima[instance.MiniZinc] = string(out)
		}
		result, err := solve.Optimize(t.Context(), instance.State())
		want := fmt.Sprintf("_objective = %d;\n----------\n==========\n", result.Objective)
		if out := optima[instance.MiniZinc]; err != nil || result.Status != solve.Optimal || !strings.Contains(out, want) {
			t.Errorf("%s: %v at %d, error %v, but Gecode says:\n%s", f.Name, result.Status, result.Objective, err, out)
		}
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]Instance{
		"knapsack": Families[0].Draw(50, 1), "knapsack:2": Families[0].Draw(50, 2), "knapsack:3:9": Families[0].Draw(9, 3),
	} {
		if got, err := Named(name); err != nil || got.MiniZinc != want.MiniZinc {
			t.Errorf("%s: error %v, and\n%s", name, err, got.MiniZinc)
		}
	}
	for _, name := range []string{"", "sack", "tour:x", "tour:1:1", "tour:1:-4", "tour:1:5:1"} {
		if _, err := Named(name); err == nil {
			t.Errorf("%q is accepted", name)
		}
	}
}
