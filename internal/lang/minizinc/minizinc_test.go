package minizinc_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/decant/decant/internal/cli"
	"github.com/decant/decant/internal/lang/minizinc"
	"github.com/decant/decant/internal/testutil/tooltest"
)

// TestMain lets MiniZinc run the test binary as the decant command.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "minizinc" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// A driver is the real minizinc, with decant registered.
type driver struct {
	*testing.T
	program, dir string
}

func install(t *testing.T) driver {
	t.Helper()
	d := driver{t, tooltest.Require(t, "minizinc"), filepath.Join(t.TempDir(), "R&D solvers")}
	var out strings.Builder
	if code := cli.Main([]string{"minizinc", "install", "--dir", d.dir}, nil, &out, &out); code != 0 {
		t.Fatalf("install exited %d: %s", code, &out)
	}
	return d
}

func (d driver) try(source string, args ...string) (string, error) {
	command := exec.CommandContext(d.Context(), d.program, append([]string{"--solver", "decant"}, args...)...)
	if source != "" {
		command.Args, command.Stdin = append(command.Args, "--input-from-stdin"), strings.NewReader(source)
	}
	command.Env = append(os.Environ(), "MZN_SOLVER_PATH="+d.dir, "GORACE=atexit_sleep_ms=0")
	out, err := command.CombinedOutput()
	return strings.ReplaceAll(string(out), "\r", ""), err
}

func (d driver) flatten(source string) string {
	d.Helper()
	return run(d.T, d, source, "--compile", "--output-fzn-to-stdout", "--no-output-ozn")
}

// A release is a version of MiniZinc that has decant for its solver.
type release interface {
	flatten(source string) string
	try(source string, flags ...string) (string, error)
}

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Run("installed", func(t *testing.T) { test(t, install(t)) })
	t.Run("newest", func(t *testing.T) { test(t, startWorker(t)) })
}

func run(t *testing.T, r release, source string, flags ...string) string {
	t.Helper()
	out, err := r.try(source, flags...)
	if err != nil {
		t.Fatalf("minizinc %v: %v\n%s", flags, err, out)
	}
	return out
}

const (
	solution = "----------\n"
	complete = "==========\n"
)

// Each global is compared with a definition in plain MiniZinc over all values of x, which counts from 2:
// it must imply the definition, differ from it nowhere when reified, and have as many solutions.
var globals = []struct{ native, call, definition string }{
	{"all_different", "all_different(x)", "forall (i, j in 2..5 where i < j) (x[i] != x[j])"},
	{"table", "table([x[2], x[3], x[4]], [| 1, 2, 3 | 1, 2, 5 | 4, 4, 4 |])", "x[2] = 1 /\\ x[3] = 2 /\\ x[4] in {3, 5} \\/ forall (i in 2..4) (x[i] = 4)"},
	{"table", "table([x[2] > 2, x[3] > 2], [| true, false | false, true |])", "x[2] > 2 xor x[3] > 2"},
	{"regular", "regular(x, 2, 3, [| 1, 2, 0 | 2, 1, 0 |], 1, {2})", "max(x) <= 2 /\\ sum(x) mod 2 = 1"},
	{"regular", "regular(x, 2, 3..4, array2d(1..2, 3..4, [2, 1, 1, 2]), 1, {2})", "min(x) >= 3 /\\ max(x) <= 4 /\\ sum(x) mod 2 = 1"},
	{"no_overlap", "disjunctive([x[2], x[3]], [x[4] - 1, 2])", "x[4] = 1 \\/ x[2] + x[4] - 1 <= x[3] \\/ x[3] + 2 <= x[2]"},
	{"no_overlap", "disjunctive_strict([x[2], x[3]], [x[4] - 1, 2])", "x[2] + x[4] - 1 <= x[3] \\/ x[3] + 2 <= x[2]"},
	{"no_overlap", "disjunctive([x[2], x[3]], [x[4] - 2, 2])", "x[4] >= 2 /\\ (x[4] = 2 \\/ x[2] + x[4] - 2 <= x[3] \\/ x[3] + 2 <= x[2])"},
	{"cumulative", "cumulative([x[2], x[3], x[4]], [2, 2, 2], [1, 1, 2], x[5])", "forall (t in 1..6) (sum (i in 2..4) ((i div 2) * (t - x[i] in 0..1)) <= x[5])"},
	{"no_overlap_opt", "disjunctive([if x[5] > 2 then x[2] else <> endif, x[3], <>], [x[4] - 1, 2, 9])", "x[5] <= 2 \\/ x[4] = 1 \\/ x[2] + x[4] - 1 <= x[3] \\/ x[3] + 2 <= x[2]"},
	{"no_overlap_opt", "disjunctive_strict([if x[5] > 2 then x[2] else <> endif, x[3], <>], [x[4] - 2, 2, 0])", "x[4] >= 2 /\\ (x[5] <= 2 \\/ x[2] + x[4] - 2 <= x[3] \\/ x[3] + 2 <= x[2])"},
	{"cumulative_opt", "cumulative([if x[4] > 2 then x[2] else <> endif, x[3]], [2, 2], [3, 1], x[5] - 1)", "forall (t in 1..6) (3 * (x[4] > 2 /\\ t - x[2] in 0..1) + (t - x[3] in 0..1) < x[5])"},
	{"no_overlap_2d", "diffn([x[2], 2, 0], [x[3], 2, 0], [x[4] - 1, 2, 1], [x[5] - 2, 2, 1])", "x[2] + x[4] <= 3 \\/ x[2] >= 4 \\/ x[3] + x[5] <= 4 \\/ x[3] >= 4"},
	{"no_overlap_2d", "diffn([x[2], 2], [x[3], 2], [x[4] - 1, 2], [x[5], 2])", "x[2] + x[4] <= 3 \\/ x[2] >= 4 \\/ x[3] + x[5] <= 2 \\/ x[3] >= 4"},
	{"no_overlap_2d", "diffn_nonstrict([x[2], 2], [x[3], 2], [x[4] - 1, 2], [x[5], 2])", "x[4] = 1 \\/ x[2] + x[4] <= 3 \\/ x[2] >= 4 \\/ x[3] + x[5] <= 2 \\/ x[3] >= 4"},
	{"no_overlap_2d", "diffn_nonstrict([x[2], 1], [x[3], 1], [x[4] - 2, 4], [x[5], 2])", "x[4] = 2 \\/ x[2] + x[4] <= 3 \\/ x[2] >= 5 \\/ x[3] >= 3"},
	{"bin_packing", "bin_packing(3, array1d(x), [0, 1, 2, 3])", "x[5] != x[3] /\\ x[5] != x[4]"},
	{"bin_packing", "bin_packing_capa(array1d(2..3, [1, 5]), [x[2], x[3]], [1, 2])", "x[2] in 2..3 /\\ x[3] = 3"},
	{"bin_loads", "bin_packing_load(array1d(2..3, [x[4] - 1, x[5]]), [x[2], x[3]], [1, 2])", "x[2] in 2..3 /\\ x[3] in 2..3 /\\ x[5] = x[2] + 2 * x[3] - 6 /\\ x[4] + x[5] = 4"},
	{"subcircuit", "subcircuit(x)", "min(x) >= 2 /\\ forall (i, j in 2..5 where i < j) (x[i] != x[j]) /\\ exists (i in 2..5) (x[i] = i \\/ x[x[i]] != i)"},
	{"count_distinct", "nvalue(x[5], [x[2], x[3], 1000 * x[4] - 999])", "x[5] = 1 + (x[2] != x[3]) + (x[4] > 1 \\/ min(x[2], x[3]) > 1)"},
	{"all_different_except", "alldifferent_except_0([x[2] - 1, x[3] - 1, x[4] - 1])", "forall (i, j in 2..4 where i < j) (x[i] != x[j] \\/ x[i] = 1)"},
	{"all_different_except", "alldifferent_except(x, {2, 4})", "forall (i, j in 2..5 where i < j) (x[i] != x[j] \\/ x[i] in {2, 4})"},
	{"all_different_except", "alldifferent_except(x, 4..1000000000)", "forall (i, j in 2..5 where i < j) (x[i] != x[j] \\/ x[i] >= 4)"},
	{"circuit", "circuit(x)", "min(x) >= 2 /\\ x[2] != 2 /\\ x[x[2]] != 2 /\\ x[x[x[x[2]]]] = 2"},
	{"inverse", "inverse(array1d(1..2, [x[2], x[3]]), array1d(4..5, [x[4], x[5]]))", "array1d(x) = [4, 5, 1, 2] \\/ array1d(x) = [5, 4, 2, 1]"},
	{"lex_less", "lex_less([x[2], x[3]], [x[4], x[5]])", "9 * x[2] + x[3] < 9 * x[4] + x[5]"},
	{"lex_lesseq", "lex_lesseq([x[2], x[3]], [x[4], x[5]])", "9 * x[2] + x[3] <= 9 * x[4] + x[5]"},
	{"lex_less", "lex_less([x[2] > 2, x[3] > 2], [x[4] > 2, x[5] > 2])", "2 * (x[2] > 2) + (x[3] > 2) < 2 * (x[4] > 2) + (x[5] > 2)"},
	{"lex_lesseq", "lex_lesseq([x[2] > 2, x[3] > 2], [x[4] > 2, x[5] > 2])", "2 * (x[2] > 2) + (x[3] > 2) <= 2 * (x[4] > 2) + (x[5] > 2)"},
	{"cardinality", "global_cardinality(x, [1, 3], [x[2], 1])", "sum (v in x) (v = 1) = x[2] /\\ sum (v in x) (v = 3) = 1"},
	{"cardinality_between", "global_cardinality(x, [1, 3], [1, 0], [2, 1])", "sum (v in x) (v = 1) in 1..2 /\\ sum (v in x) (v = 3) <= 1"},
}

// One model holds all globals, because MiniZinc takes long to start. Its x must tell each from its definition.
func TestGlobalsMeanWhatTheyShould(t *testing.T) { eachRelease(t, globalsMeanWhatTheyShould) }

func globalsMeanWhatTheyShould(t *testing.T, d release) {
	var differences []string
	for _, g := range globals {
		differences = append(differences, fmt.Sprintf("((%s) xor (%s))", g.call, g.definition))
	}
	source := fmt.Sprintf(`include "globals.mzn"; array [2..5] of var 1..5: x; array [int] of var bool: wrong = [%s];
		output ["\([i | i in index_set(wrong) where fix(wrong[i])])\n"];`, strings.Join(differences, ",\n"))
	flat := d.flatten(source)
	for _, g := range globals {
		if !strings.Contains(flat, "constraint decant_"+g.native+"_reif(") {
			t.Errorf("%s was decomposed when reified", g.call)
		}
	}
	if out := run(t, d, source+"constraint exists(wrong);"); out != "=====UNSATISFIABLE=====\n" {
		t.Errorf("these globals, counting from 1, differ from their definitions: %s", out)
	}
}

func TestGlobalsArriveWhole(t *testing.T) { eachRelease(t, globalsArriveWhole) }

func globalsArriveWhole(t *testing.T, d release) {
	source := `include "globals.mzn";`
	var broken []string
	for i, g := range globals {
		own := strings.NewReplacer("x[", fmt.Sprintf("x%d[", i), "(x,", fmt.Sprintf("(x%d,", i), "(x)", fmt.Sprintf("(x%d)", i), "in x)", fmt.Sprintf("in x%d)", i))
		source += fmt.Sprintf("array [2..5] of var 1..5: x%d; constraint %s;\n", i, own.Replace(g.call))
		broken = append(broken, "not ("+own.Replace(g.definition)+")")
	}
	flat := d.flatten(source)
	if got := strings.Count(flat, "constraint decant_"); got != len(globals) {
		t.Errorf("%d of %d globals arrived whole:\n%s", got, len(globals), flat)
	}
	if out := run(t, d, source); !strings.HasSuffix(out, solution) {
		t.Errorf("no solution: %s", out)
	}
	if out := run(t, d, source+"constraint "+strings.Join(broken, " \\/ ")+";"); out != "=====UNSATISFIABLE=====\n" {
		t.Errorf("a solution breaks a definition: %s", out)
	}
}

func TestLanguage(t *testing.T) {
	eachRelease(t, func(t *testing.T, d release) {
		for _, test := range []struct {
			source    string
			solutions int
			holds     string
		}{
			{`include "globals.mzn"; array [1..3] of var 1..3: x; constraint all_different(x);`, 6, "[3, 1, 2]"},
			{`include "regular.mzn"; var 1..3: x; constraint regular([x], 1, 3, [| 0, 1, 0 |], 1, {1});`, 1, "x = 2;"},
			{"var set of 1..4: s; var set of 1..4: u; var 0..9: n; constraint card(s) = 2 /\\ s subset u /\\ 4 in u diff s /\\ n = sum (i in 1..4) (i * (i in s));", 6, "n = 5;"},
			// Here the standard library is stricter than package model.
			{`include "globals.mzn"; var 1..2: x; var 1..2: y; var 0..2: a; var 0..2: b;
				constraint global_cardinality([x, y], [1, 1], [a, b]) /\ not circuit([x]);`, 3, "a = 0;"},
			{"var opt 1..2: x; var int: y; constraint y = if absent(x) then 7 else 3 * deopt(x) endif;", 3, "y = 7;"},
		} {
			out := run(t, d, test.source, "-a")
			if strings.Count(out, solution) != test.solutions || !strings.Contains(out, test.holds) || !strings.HasSuffix(out, complete) {
				t.Errorf("%s: want %d solutions and %q, got\n%s", test.source, test.solutions, test.holds, out)
			}
		}
	})
}

func TestModels(t *testing.T) {
	d := install(t)
	faults := filepath.Join("..", "..", "..", "testdata", "faults")
	for _, test := range []struct {
		source    string
		args      []string
		solutions int
		holds     []string
	}{
		{"", []string{"-f", "-r", "7", "-p", "2", filepath.Join("testdata", "jobshop.mzn")}, 1, []string{"makespan = 11\n" + solution + complete}},
		{"", []string{"-s", "--backend", "builtin", "--max-memory", "1GiB", filepath.Join(faults, "alldiff_wide.mzn")}, 1, []string{complete, "objective=3\n"}},
		{"", []string{"-a", filepath.Join(faults, "element_reified.mzn")}, 5, []string{
			complete, "i = 0;\nb = false", "i = 1;\nb = true", "i = 2;\nb = false", "i = 3;\nb = true", "i = 4;\nb = false",
		}},
		{"", []string{"--solver-time-limit", "200", filepath.Join(faults, "cancel_pigeons.mzn")}, 0, []string{"=====UN"}},
		{"var 1..9: x;", []string{"-n", "3"}, 3, nil},
		// MiniZinc 2.6.4 would lose this implication as a bool_clause_reif.
		{"var bool: p; var bool: q; constraint not (not (true xor p) -> ((q -> p) xor false));", nil, 0, []string{"=====UNSATISFIABLE"}},
		{`include "nvalue.mzn"; array [1..4] of var 0..100000: x; constraint nvalue(3, x); output ["\(card({fix(v) | v in x})) values"];`, nil, 1, []string{"3 values"}},
		{`array [1..1000] of var 0..9: x; constraint sum (i in 1..1000) ((i * 37 mod 100 + 1) * x[i]) = 227251;
			output ["\(sum (i in 1..1000) ((i * 37 mod 100 + 1) * fix(x[i])))"];`, nil, 1, []string{"227251"}},
		{`var 0..50: late; var 0..50: cost; constraint 2 * late + cost >= 40;
			solve :: int_search([late, cost], input_order, indomain_min) satisfy;`, nil, 1, []string{"late = 0;\ncost = 40;"}},
	} {
		out := run(t, d, test.source, test.args...)
		lacks := func(text string) bool { return !strings.Contains(out, text) }
		if strings.Count(out, solution) != test.solutions || slices.ContainsFunc(test.holds, lacks) {
			t.Errorf("%s %v: want %d solutions and %q, got\n%s", test.source, test.args, test.solutions, test.holds, out)
		}
	}
}

func TestUnboundedIntegersAndFloatCoefficients(t *testing.T) {
	d := install(t)
	for name, want := range map[string]string{
		"unbounded-equations": "hens = 18;\ngoats = 12;\n" + solution,
		"unbounded-cost":      "vans = 1;\ntrucks = 6;\n" + solution + complete,
		"unbounded-schedule":  "finish = 10;\n" + solution + complete,
		"unbounded-chain":     solution,
		"float-objective":     "3 4\n" + solution + complete,
		"float-coefficient":   "a = 6;\n",
		"precedence-cycle":    "=====UNSATISFIABLE=====\n",
	} {
		if out := run(t, d, "", filepath.Join("testdata", name+".mzn")); !strings.Contains(out, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", name, out, want)
		}
	}
}

// Each float expression is compared with the same in integers, for all values.
func TestFloatsAreExact(t *testing.T) {
	const source = `var 0..9: a; var 1..9: b; var 1..3: i; array [1..3] of float: w = [0.1, 0.25, 1/3];
		constraint (0.1*a + 0.2*a <= 0.9 xor a <= 3) \/ (a/3 >= 1.0 xor a >= 3) \/ (a/b < 0.7 xor 10*a < 7*b)
			\/ (w[i]*a = 1.0 xor [6, 15, 20][i]*a = 60) \/ (abs(0.5*a - b) < 2.2 xor abs(a - 2*b) <= 4)
			\/ (max(0.3*a, 0.7*b) != 2.1 xor max(3*a, 7*b) != 21) \/ (min([0.1*a, 0.2*b, w[i]]) > 0.2 xor (a > 2 /\ b > 1 /\ i > 1))
			\/ ((if i = 1 then 1.5 elseif i = 2 then 0.7*a else 0.1*b endif) <= 0.7 xor [false, a <= 1, b <= 7][i]);`
	eachRelease(t, func(t *testing.T, d release) {
		if out := run(t, d, source); out != "=====UNSATISFIABLE=====\n" {
			t.Errorf("they differ at\n%s", out)
		}
	})
}

func TestTimeLimitKeepsTheBest(t *testing.T) {
	d := install(t)
	for limit := 200; ; limit *= 4 { // a slow machine may find nothing in time
		out := run(t, d, "", "--solver-time-limit", fmt.Sprint(limit), filepath.Join("..", "..", "..", "testdata", "faults", "timeout_keeps_best.mzn"))
		if strings.Contains(out, "UNKNOWN") && limit < 10_000 {
			continue
		}
		if strings.Count(out, solution) != 1 || strings.Contains(out, complete) && !strings.Contains(out, "top = 16;") {
			t.Errorf("got\n%s", out)
		}
		return
	}
}

func TestRefusalsNameWhatTheUserWrote(t *testing.T) {
	eachRelease(t, func(t *testing.T, d release) {
		for source, want := range map[string]string{
			"var 0.0..1.0: f; solve maximize f;":                        "f is a float variable",
			"array [1..2] of var 0.0..1.0: f;":                          "f[1] is a float variable",
			"var 0..9: a; var 0.0..1.0: f; solve maximize a + 2.5 * f;": " f is a float variable",
		} {
			if out, err := d.try(source); err == nil || !strings.Contains(out, want) {
				t.Errorf("%s: got the error %v and\n%s", source, err, out)
			}
		}
	})
}

func TestInstallReplacesAnEarlierOne(t *testing.T) {
	dir := t.TempDir()
	stale := filepath.Join(dir, "decant-mznlib", "fzn_stale.mzn")
	if _, err := minizinc.Install(dir, []string{"old"}, "1.0.0"); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(stale, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	path, err := minizinc.Install(dir, []string{"new"}, "1.1.0")
	if err != nil {
		t.Fatal(err)
	}
	config, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(dir)
	if _, err := os.Stat(stale); err == nil || len(entries) != 2 || !strings.Contains(string(config), `"executable": "new"`) {
		t.Errorf("left %v and the configuration %s", entries, config)
	}
}
