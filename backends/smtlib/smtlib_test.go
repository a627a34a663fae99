package smtlib_test

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/backends/backendtest"
	"github.com/decant/decant/backends/smtlib"
	"github.com/decant/decant/encode"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/modeltest"
	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/testutil/tooltest"
	"github.com/decant/decant/internal/unwrap"
	"github.com/decant/decant/model"
)

func eachSolver(t *testing.T, test func(*testing.T, backends.Backend)) {
	for _, backend := range []backends.Backend{smtlib.Z3(), smtlib.CVC5()} {
		t.Run(backend.Name(), func(t *testing.T) {
			tooltest.Require(t, backend.Name())
			test(t, backend)
		})
	}
}

func open(t proptest.T, backend backends.Backend) backends.Session {
	t.Helper()
	session, err := backend.Open(t.Context(), backends.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func TestConformance(t *testing.T) { eachSolver(t, backendtest.Run) }

// compareWithBruteForce enumerates a random constraint and its negation in one session.
func compareWithBruteForce(t *rapid.T, backend backends.Backend, op ir.Op) {
	gen := modeltest.New(t, modeltest.Options{Globals: true})
	g, r := gen.Graph, gen.Apply(op, 2)
	if !g.IsBool(r) {
		r = gen.Compare(r, 1)
	}
	session := open(t, backend)
	defer session.Close()
	for _, condition := range []ir.Ref{r, r.Not()} {
		var got [][]int
		for {
			answer, err := session.Check(t.Context(), unwrap.Terms(g, condition)...)
			if err != nil {
				t.Fatalf("%v\n%s", err, modeltest.Format(g, condition))
			}
			if answer.Status == backends.Unsatisfiable {
				break
			}
			got = append(got, unwrap.Values(answer.Solution))
			if err := session.Assert(t.Context(), unwrap.Terms(g, modeltest.Exclude(g, got[len(got)-1]))...); err != nil {
				t.Fatal(err)
			}
		}
		slices.SortFunc(got, slices.Compare)
		if want := modeltest.Solutions(g, condition); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v\n%s", got, want, modeltest.Format(g, condition))
		}
	}
}

func TestWholeSolutionSets(t *testing.T) {
	testsize.Long(t)
	tooltest.Require(t, "z3")
	for _, op := range slices.Concat(modeltest.IntOps, modeltest.BoolOps, modeltest.GlobalOps) {
		t.Run(modeltest.OpName(op), func(t *testing.T) {
			proptest.Check(t, 1, func(t *rapid.T) { compareWithBruteForce(t, smtlib.Z3(), op) })
		})
	}
}

func FuzzWholeSolutionSets(f *testing.F) {
	ops := slices.Concat(modeltest.IntOps, modeltest.BoolOps, modeltest.GlobalOps)
	f.Add(bytes.Repeat([]byte{0, 1, 1, 0, 1, 0, 0}, 1<<13))
	f.Fuzz(func(t *testing.T, draws []byte) {
		eachSolver(t, func(t *testing.T, backend backends.Backend) {
			rapid.MakeFuzz(func(t *rapid.T) { compareWithBruteForce(t, backend, proptest.Pick(t, ops...)) })(t, draws)
		})
	})
}

func TestWideProductArrivesLate(t *testing.T) {
	eachSolver(t, func(t *testing.T, backend backends.Backend) {
		m, c, session := model.New(), model.Const, open(t, backend)
		x, y := m.Int("x", -1e6, 1e6), m.Int("y", -1e6, 1e6)
		for _, constraint := range []model.Bool{y.Eq(c(-9000)), x.Div(y).Eq(c(7)).And(x.Mod(y).Eq(c(-5)))} {
			if err := session.Assert(t.Context(), constraint); err != nil {
				t.Fatal(err)
			}
			answer, err := session.Check(t.Context())
			if err != nil || answer.Solution.Int(y) != -9000 || !answer.Solution.Bool(constraint) {
				t.Fatalf("got %v, %v", answer.Status, err)
			}
		}
	})
}

func TestExportedScript(t *testing.T) {
	for _, args := range [][]string{{"z3", "-in"}, {"cvc5", "--lang=smt2", "--strict-parsing"}} {
		for bound, want := range []string{"unsat", "sat"} {
			t.Run(fmt.Sprint(args[0], "-", want), func(t *testing.T) {
				m := model.New()
				x, y := m.Int("x\n(assert false)", -9, 9), m.Int("|", -3, -1)
				m.Add(x.Div(y).Eq(model.Const(-2)), x.Mod(y).Eq(model.Const(2)))
				m.AddNamed("bound", x.Le(model.Const(7+bound)))
				m.Maximize(model.Max(x, y.Abs(), x.Mul(y)))
				var script bytes.Buffer
				if err := encode.SMTLIB(t.Context(), &script, m); err != nil {
					t.Fatal(err)
				}
				solver := exec.Command(tooltest.Require(t, args[0]), args[1:]...)
				solver.Stdin = &script
				if got, err := solver.CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != want {
					t.Errorf("got %q, %v; want %s", got, err, want)
				}
			})
		}
	}
}

func TestMissingProgram(t *testing.T) {
	if _, err := smtlib.New("decant-no-such-solver").Open(t.Context(), backends.Config{}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
