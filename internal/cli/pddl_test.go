package cli

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/puzzles/pddl"
	"github.com/decant/decant/solve"
)

// runJSON runs a command with --json, and returns its exit code and its keys.
func runJSON(t *testing.T, args ...string) (exitCode, map[string]any) {
	t.Helper()
	var out, errs strings.Builder
	code := Main(append(args, "--json"), nil, &out, &errs)
	var keys map[string]any
	if err := json.Unmarshal([]byte(out.String()), &keys); err != nil {
		t.Fatalf("%v: %v\n%s%s", args, err, &out, &errs)
	}
	return exitCode(code), keys
}

func TestPDDLExpectedAnswers(t *testing.T) {
	testsize.Long(t)
	const samples = "../../testdata/pddl"
	table, err := os.ReadFile(samples + "/EXPECTED.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		name, status, best := fields[0], fields[1], map[string]string{"length": fields[2], "cost": fields[3]}
		t.Run(name, func(t *testing.T) {
			task := []string{filepath.Join(samples, name, "domain.pddl"), filepath.Join(samples, name, "problem.pddl")}
			want := func(code exitCode, key, value string, args ...string) map[string]any {
				t.Helper()
				got, keys := runJSON(t, append(args, task...)...)
				if got != code || fmt.Sprint(keys[key]) != value {
					t.Errorf("%v: exit %d with %v, want %d with %s %s", args, got, keys, code, key, value)
				}
				return keys
			}
			file := filepath.Join(t.TempDir(), "out")
			for _, engine := range []string{"--engine=sat", "--engine=astar", "--engine=auto"} {
				for objective, limit := range map[string]string{"length": "--steps", "cost": "--max-cost"} {
					solve := []string{"solve", engine, "--objective", objective}
					switch status {
					case "error":
						reason := fmt.Sprint(want(exitBadInput, "status", "invalid", solve...)["reason"])
						if !regexp.MustCompile(`(domain|problem)\.pddl:\d+: `).MatchString(reason) {
							t.Errorf("%q names no place", reason)
						}
					case "unsolvable":
						want(exitNo, "status", "unsolvable", append(solve, "--certificate", file)...)
						want(exitYes, "proves", "unsolvable", "verify", "--certificate", file)
						want(exitNo, "status", "none-within", "check", engine, limit, "9")
					default:
						if keys := want(exitYes, objective, best[objective], append(solve, "--plan-file", file, "--certificate", file+".cert")...); keys["status"] != "optimal" {
							t.Errorf("%v: %v", solve, keys)
						}
						want(exitYes, "valid", "true", "verify", "--plan", file)
						keys := want(exitYes, "proves", "optimal", "verify", "--certificate", file+".cert")
						if cost, steps := keys["cost"], keys["steps"]; (cost == nil) == (steps == nil) || fmt.Sprint(cmp.Or(cost, steps)) != best[objective] || cost != nil && objective != "cost" {
							t.Errorf("%v: %v", solve, keys)
						}
						want(exitYes, "status", "solved", "check", engine, limit, best[objective])
						if n, _ := strconv.Atoi(best[objective]); n > 0 {
							want(exitNo, "status", "none-within", "check", engine, limit, strconv.Itoa(n-1))
						}
					}
				}
				if status == "solvable" {
					want(exitYes, "status", "solved", "solve", engine, "--objective=any")
				}
			}
		})
	}
}

func TestAHintThatMeetsItsBoundSaysSo(t *testing.T) {
	for want, r := range map[string]game.Result{
		"no plan is shorter":       {Result: plan.Result[game.Move]{LowerBound: 2}},
		"a shorter plan may exist": {Result: plan.Result[game.Move]{LowerBound: 1}},
		"no plan is cheaper":       {Result: plan.Result[game.Move]{LowerBound: 1, Cost: 5, CostBound: 5}, Costs: true},
		"a cheaper plan may exist": {Result: plan.Result[game.Move]{LowerBound: 2, Cost: 5, CostBound: 4}, Costs: true},
	} {
		r.Status, r.Moves, r.Question.Objective = plan.Solved, make([]game.Move, 2), plan.Any
		if got := toGo(r); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Walking on the grid is free, so most walks begin some cheapest plan.
func TestHintsLeadToTheGoalWhereMovesAreFree(t *testing.T) {
	testsize.Long(t)
	const (
		domain = `(define (domain grid) (:predicates (at ?a) (next ?a ?b) (got ?a)) (:functions (total-cost))
(:action go :parameters (?a ?b) :precondition (and (at ?a) (or (next ?a ?b) (next ?b ?a))) :effect (and (not (at ?a)) (at ?b)))
(:action jump :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b) (increase (total-cost) 1)))
(:action take :parameters (?a) :precondition (at ?a) :effect (and (got ?a) (increase (total-cost) %d))))`
		problem = `(define (problem corners) (:domain grid) (:objects %s) (:init (at c11) %s)
(:goal (and (got c00) (got c33))) (:metric minimize (total-cost)))`
		fewest = 2 + 1 + 6 + 1
	)
	var cells, edges string
	for i := range 4 {
		for j := range 4 {
			if cells += fmt.Sprintf(" c%d%d", i, j); j > 0 {
				edges += fmt.Sprintf("(next c%d%d c%[1]d%[3]d) (next c%[2]d%[1]d c%[3]d%[1]d)", i, j, j-1)
			}
		}
	}
	for _, c := range []struct {
		engine string
		price  int
	}{{"auto", 1}, {"astar", 1}, {"astar", 1_000_000_000}, {"sat", 1}, {"bfs", 1}} {
		folder := t.TempDir()
		for name, text := range map[string]string{"domain.pddl": fmt.Sprintf(domain, c.price), "p.pddl": fmt.Sprintf(problem, cells, edges)} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		args, played := []string{"hint", folder, "--engine", c.engine}, ""
		for made := 0; ; made++ {
			_, keys := runJSON(t, args...)
			next, goesOn := keys["next"].(map[string]any)
			if keys["status"] != "optimal" || made == 0 && keys["cost"] != float64(2*c.price) || goesOn != (made < fewest) {
				t.Fatalf("%v, after %s: %v", c, played, keys)
			}
			if !goesOn {
				break
			}
			played += fmt.Sprintf("(%s %s)", next["action"], strings.Trim(fmt.Sprint(next["args"]), "[]"))
			args = append(args[:4], "--played", played)
		}
	}
}

// The claim chooses the grounding. Were the two read apart, a proof about the pruned task could pass for the whole.
func TestAnExactLengthIsNeverCheckedOnThePrunedTask(t *testing.T) {
	const (
		domain = `(define (domain idle) (:predicates (done) (hummed))
(:action finish :precondition (not (done)) :effect (done)) (:action hum :effect (hummed)))`
		problem = `(define (problem once) (:domain idle) (:goal (done)))`
	)
	task, err := pddl.Parse(t.Context(), pddl.Source{Data: []byte(domain)}, pddl.Source{Data: []byte(problem)}, pddl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pruned, err := task.Ground(t.Context(), pddl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var certificate, nothing bytes.Buffer
	if _, err := solve.Certify(t.Context(), &certificate, pruned, solve.Plan[pddl.Move]{Outcome: solve.Outcome{Status: solve.NoneExactly}, Steps: 2}); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := errors.Join(
		os.WriteFile(filepath.Join(folder, "domain.pddl"), []byte(domain), 0o600),
		os.WriteFile(filepath.Join(folder, "p.pddl"), []byte(problem), 0o600),
		gzip.NewWriter(&nothing).Close(),
	); err != nil {
		t.Fatal(err)
	}
	for _, padding := range []int{0, 2 << 20} {
		file := strings.Repeat(nothing.String(), padding/nothing.Len()) + certificate.String()
		if code, v := runForJSON(t, file, "verify", folder, "--certificate", "-"); code != exitNo || !strings.Contains(fmt.Sprint(v["reason"]), "another puzzle") {
			t.Errorf("after %d bytes that inflate to nothing: exit %d, %v", padding, code, v)
		}
	}
}

// A failure here means that certificates which users have stored no longer verify, most likely because a task is read or
// grounded to another system. Undo the change, or make it a new version.
func TestStoredCertificatesOfPDDLTasks(t *testing.T) {
	const stored = "../../testdata/stored/pddl/"
	claims := map[string]string{
		"harbour/deliver.none-exactly.layers":                      "there is no plan of exactly 3 moves",
		"harbour/deliver.none-within-cost.bounded-states":          "there is no plan of cost at most 10",
		"harbour/deliver.optimal-cost-within-steps.bounded-states": "among the plans of at most 7 moves there is one of cost 33, and none is cheaper",
		"harbour/deliver.optimal-cost.bounded-states":              "there is a plan of cost 21, and none is cheaper",
		"harbour/deliver.optimal.bounded-states":                   "there is a plan of 6 moves, and none is shorter",
		"harbour/deliver.solved.plan":                              "there is a plan of 6 moves",
		"harbour/stranded.none-exactly.layers":                     "there is no plan of exactly 3 moves",
		"harbour/stranded.unsolvable.lemmas":                       "there is no plan of any length",
		"harbour/wrecked.unsolvable.invariant":                     "there is no plan of any length",
		"lamps/done.optimal.plan":                                  "there is a plan of 0 moves, and none is shorter",
		"lamps/ends.none-exactly.layers":                           "there is no plan of exactly 1 move",
		"lamps/ends.optimal.bounded-states":                        "there is a plan of 2 moves, and none is shorter",
		"lamps/ends.solved.plan":                                   "there is a plan of 3 moves",
		"lamps/never.unsolvable.invariant":                         "there is no plan of any length",
		"lamps/odd.unsolvable.invariant":                           "there is no plan of any length",
		"manor/unwired.none-exactly.horizon":                       "there is no plan of exactly 2 moves",
		"manor/unwired.unsolvable.lemmas":                          "there is no plan of any length",
		"manor/vault.none-exactly.layers":                          "there is no plan of exactly 4 moves",
		"manor/vault.optimal.bounded-states":                       "there is a plan of 12 moves, and none is shorter",
		"manor/vault.solved.plan":                                  "there is a plan of 12 moves",
		"relay/lap.optimal-cost.bounded-states":                    "there is a plan of cost 14, and none is cheaper",
		"relay/lap.solved.plan":                                    "there is a plan of 8 moves",
	}
	if files, _ := filepath.Glob(stored + "*/*.cert"); len(files) != len(claims) {
		t.Errorf("there are %d files for %d claims", len(files), len(claims))
	}
	for name, claim := range claims {
		parts := strings.Split(name, ".")
		code, v := runJSON(t, "verify", stored+parts[0]+".pddl", "--certificate", stored+name+".cert")
		if code != exitYes || v["claim"] != claim || v["evidence"] != parts[2] {
			t.Errorf("%s: exit %d, %v", name, code, v)
		}
	}
}
