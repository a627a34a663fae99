package flatzinc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/model"
)

func run(ctx context.Context, source string, options Options) (string, error) {
	var out strings.Builder
	_, err := Run(ctx, source, &out, options)
	return out.String(), err
}

func mustRun(t proptest.T, source string, options Options) string {
	t.Helper()
	out, err := run(t.Context(), source, options)
	if err != nil {
		t.Fatalf("%v for\n%s", err, source)
	}
	return out
}

const (
	satisfy = "\nsolve satisfy;"
	proved  = solutionMarker + completeMarker
)

var answers = []struct {
	name, source string
	options      Options
	want         string
}{
	{"one solution is not complete", "var 2..2: x :: output_var;" + satisfy, Options{}, "x = 2;\n" + solutionMarker},
	{"hidden variables make no further solutions", "var 1..3: x; var 1..3: y; constraint int_lt(x, y);" + satisfy, Options{All: true}, proved},
	{"only the optimum is printed", "var 1..9: x :: output_var; constraint int_ne(x, 9); solve maximize x;", Options{}, "x = 8;\n" + proved},
	{"Boolean objective", "var bool: p :: output_var; solve maximize p;", Options{}, "p = true;\n" + proved},
	{"alias narrows", "var 1..9: x; var 9..12: y :: output_var = x;" + satisfy, Options{All: true}, "y = 9;\n" + proved},
	{"value outside its domain", "var 1..2: x = 3;" + satisfy, Options{}, unsatisfiableMarker},
	{"array narrows", "var 1..2: x; array [1..1] of var 3..4: a = [x];" + satisfy, Options{}, unsatisfiableMarker},
	{"unused and unbounded", "var int: x;" + satisfy, Options{}, solutionMarker},
	{
		"arrays", `var 1..1: x; array [1..2] of var int: a :: output_array([0..0, -1..0]) = [x, -4];
		array [1..0] of var bool: e :: output_array([1..0]) = [];
		array [1..3] of var set of int: s :: output_array([1..3]) = [{}, 1..2, {5, 3}];` + satisfy, Options{},
		"a = array2d(0..0, -1..0, [1, -4]);\ne = array1d(1..0, []);\ns = array1d(1..3, [{}, 1..2, {3,5}]);\n" + solutionMarker,
	},
	{
		"syntax", "\uFEFF% a comment\r\npredicate p(array [int] of var int: a, var 1..2: b);\r\n" + `float: f = 1.5e-3;
		array [1..3] of int: k = [0x1F, -0o17, 010]; var int: x :: output_var :: mzn_path("a;\"b");
		constraint int_lin_eq([1, -1, -1, -1], [x, k[1], k[2], k[3]], 0) :: domain;
		solve :: seq_search([int_search([x], input_order, indomain_min, complete), warm_start([x], [26])])
		:: restart_geometric(1.5, 100) satisfy; % end`, Options{}, "x = 26;\n" + solutionMarker,
	},
	{
		"bounds along a chain", `var int: z :: output_var; var int: y; var int: x;
		constraint int_times(y, y, z); constraint int_plus(x, 2, y); constraint int_abs(x, 5); solve maximize z;`,
		Options{}, "z = 49;\n" + proved,
	},
	{
		"bounds from cases, one after another", `var int: y :: output_var; var int: x; var bool: b; var bool: p; var bool: q; var bool: r; var bool: s;
		constraint int_eq_reif(x, -7, p); constraint set_in_reif(x, {30, 90}, q); constraint bool_clause([p], [b]); constraint bool_clause([q, b], []);
		constraint int_lin_eq_imp([1, -2], [y, x], 1, r); constraint int_eq_reif(y, x, s); constraint bool_or(r, s); solve maximize y;`,
		Options{}, "y = 181;\n" + proved,
	},
	{
		"a bound from the objective", `var 0..9: start; var int: end :: output_var; constraint int_lin_le([1, -1], [start, end], -4);
		constraint int_le(9, start); constraint int_ne(end, 13); solve minimize end;`, Options{}, "end = 14;\n" + proved,
	},
	{
		"a Golomb ruler", `var 1..9: x :: output_var; var 1..9: y :: output_var; var 1..9: d;
		constraint decant_all_different([x, y, d]); constraint int_lt(x, d);
		constraint int_lin_eq([1, -1, -1], [y, x, d], 0) :: defines_var(d); solve minimize y;`, Options{}, "x = 1;\ny = 3;\n" + proved,
	},
	{
		"a power whose domains alone would overflow", `var 2..1000: x :: output_var; var 4..1000: y :: output_var;
		constraint int_pow(x, y, 243);` + satisfy, Options{All: true}, "x = 3;\ny = 5;\n" + proved,
	},
}

func TestAnswers(t *testing.T) {
	for _, test := range answers {
		if got := mustRun(t, test.source, test.options); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

var faults = []struct{ source, want string }{
	{"", "line 1: expected a solve item, but the file ends"},
	{"var 1..2: x\nsolve satisfy;", `line 2: expected ";", but found "solve"`},
	{"solve satisfy;\nsolve satisfy;", "line 2: expected nothing after the solve item"},
	{"var 1..2: x;\nvar bool: x;", "line 2: x is declared twice"},
	{"\nconstraint int_le(x,\n1);", "line 2: x is not declared"},
	{"constraint int_le(1);", "int_le takes 2 arguments, not 1"},
	{"constraint int_le_reif(1, 2, 3);", "argument 3 of int_le_reif must be a Boolean"},
	{"var 1..2: x; constraint int_lin_le([x], [x], 1);", "argument 1 of int_lin_le must be an array of constant integers"},
	{"constraint int_lin_le([1, 2], [1], 1);", "int_lin_le: its arrays differ in length"},
	{"constraint array_bool_or([true, 1], true);", "argument 1 of array_bool_or must be an array of Booleans"},
	{"constraint gecode_magic(1);", "unknown constraint gecode_magic"},
	{"\n\nvar 0.0..1.0: f;" + satisfy, "line 3: f is a float variable"},
	{"var {0.5, 1.5}: f;", "f is a float variable"},
	{"var float: sum; var float: f; constraint float_plus(f, 1.0, sum) :: defines_var(sum);" + satisfy, "f is a float variable"},
	{"var bool: p; var float: f; constraint float_eq_reif(f, 0.5, p);" + satisfy, "f is a float variable"},
	{"var float: f; constraint float_times(f, f, 2.0);" + satisfy, "f is a float variable"},
	{"var float: f;\nconstraint float_sqrt(2.0, f);" + satisfy, "line 2: the result of float_sqrt is a float variable"},
	{"var float: f; constraint float_pow(2.0, 0.5, f);" + satisfy, "the result of float_pow is a float variable"},
	{"var float: f; constraint float_eq(f, 1e-30);" + satisfy, "f: integer overflow"},
	{"var 0..9: x; constraint float_le(x, 1.0);", "argument 1 of float_le must be a float"},
	{"float: f = 1e-99999999;", "is not a number"},
	{"solve minimize {1};", "the objective is not a number"},
	{"var set of 1..3: s;", "s is a set variable"},
	{"array [1..2] of int: a = [1];", "a is declared with 2 elements, but has 1"},
	{"array [1..1] of int: a = [1]; int: b = a[2];", "a has no element 2"},
	{"array [1..1] of var int: a :: output_array([1..2]) = [1];", "does not fit its shape"},
	{"bool: b = 1;", "the value of b is not of its declared type"},
	{"int: k = 99999999999999999999;", "outside the supported range"},
	{"int: k = 12abc;", "is not a number"},
	{"solve :: a(\"b) satisfy;", "a string is not closed"},
	{"solve :: a(" + strings.Repeat("[", 100), "nested more than 64 deep"},
	{"\x1b", `unexpected character "\x1b"`},
	{"var 1..9999999999: x;\nvar 0..1: y; constraint int_lin_le([9999999999, 1], [x, y], 0);" + satisfy, "line 2: int_lin_le: integer overflow"},
}

func TestFaults(t *testing.T) {
	for _, test := range faults {
		out, err := run(t.Context(), test.source, Options{})
		if _, located := errors.AsType[*Error](err); !located || !strings.Contains(err.Error(), test.want) || out != errorMarker {
			t.Errorf("%q: printed %q with the error %v, want %q", test.source, out, err, test.want)
		}
	}
}

// TestReportedFaults holds the FlatZinc rows of EXPECTED.tsv. The MiniZinc rows are held in package minizinc.
func TestReportedFaults(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "testdata", "faults")
	expected, err := os.ReadFile(filepath.Join(dir, "EXPECTED.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	details := map[string][]string{
		"div_mod_signs.fzn":      {"a=-7;b=-2;q=3;r=-1;", "a=-7;b=2;q=-3;r=-1;", "a=7;b=-2;q=-3;r=1;", "a=7;b=2;q=3;r=1;"},
		"empty_arrays.fzn":       {"a=true;o=false;"},
		"constant_reified.fzn":   {"x=0;b=true;", "x=1;b=true;", "x=2;b=true;"},
		"pow_negative.fzn":       {"x=-1;y=-1;z=-1;", "x=1;y=-1;z=1;", "x=2;y=-1;z=0;", "x=0;y=0;z=1;"},
		"constant_objective.fzn": {"objective=12"},
	}
	for line := range strings.Lines(string(expected)) {
		row := strings.Split(line, "\t")
		if !strings.HasSuffix(row[0], ".fzn") {
			continue
		}
		source, err := os.ReadFile(filepath.Join(dir, row[0]))
		if err != nil {
			t.Fatal(err)
		}
		out, err := run(t.Context(), string(source), Options{All: true, Statistics: true})
		if row[0] == "overflow64.fzn" && err != nil && strings.Contains(err.Error(), "supported range") {
			continue
		}
		verdict := map[string]string{"SAT": proved, "OPTIMAL": proved, "UNSAT": unsatisfiableMarker}[row[1]]
		if err != nil || !strings.Contains(out, verdict) || fmt.Sprint(strings.Count(out, solutionMarker)) != row[2] {
			t.Errorf("%s: got %q and the error %v, want %s with %s solutions", row[0], out, err, row[1], row[2])
		}
		for _, detail := range details[row[0]] {
			if !strings.Contains(strings.NewReplacer(" ", "", "\n", "").Replace(out), detail) {
				t.Errorf("%s: %q lacks %s", row[0], out, detail)
			}
		}
	}
}

func TestLimit(t *testing.T) {
	out := mustRun(t, "var 1..5: x :: output_var;"+satisfy, Options{Limit: 2})
	if strings.Count(out, solutionMarker) != 2 || strings.Contains(out, completeMarker) {
		t.Errorf("got %q, want two solutions and no claim that they are all", out)
	}
}

// pigeons has solutions at once, but its optimum takes a pigeonhole proof.
func pigeons() string {
	const n = 20
	var source strings.Builder
	fmt.Fprintf(&source, "var 1..%d: top :: output_var;\n", n+5)
	for i := range n {
		fmt.Fprintf(&source, "var 1..%d: x%d;\nconstraint int_le(x%[2]d, top);\n", n+5, i)
		for j := range i {
			fmt.Fprintf(&source, "constraint int_ne(x%d, x%d);\n", i, j)
		}
	}
	return source.String() + "solve minimize top;"
}

// A tripwire cancels when it is shown a text.
type tripwire struct {
	text   string
	cancel context.CancelFunc
}

func (w tripwire) Write(text []byte) (int, error) {
	if strings.Contains(string(text), w.text) {
		w.cancel()
	}
	return len(text), nil
}

func TestStopping(t *testing.T) {
	for logged, want := range map[string]string{"read": unknownMarker, "built": unknownMarker, "objective": ";\n" + solutionMarker} {
		ctx, cancel := context.WithCancel(t.Context())
		var out strings.Builder
		gaveUp, err := Run(ctx, pigeons(), &out, Options{Log: tripwire{logged, cancel}})
		cancel()
		if err != nil || gaveUp != "interrupted" || !strings.HasSuffix(out.String(), want) {
			t.Errorf("stopped at %q: printed %q, gave up with %q, error %v", logged, &out, gaveUp, err)
		}
	}
}

func TestStatisticsCountTheWorkThatWasCutShort(t *testing.T) {
	out := mustRun(t, pigeons(), Options{Limit: 1, Statistics: true})
	if !strings.Contains(out, " clauses=") || strings.Contains(out, " clauses=0\n") {
		t.Errorf("got %s", out)
	}
}

func FuzzCompile(f *testing.F) {
	for _, test := range answers {
		f.Add(test.source)
	}
	for _, test := range floatAnswers {
		f.Add(floatPrelude + test.source)
	}
	for _, test := range faults {
		f.Add(test.source)
	}
	for i, d := range definitions {
		f.Add(rapid.Custom(func(t *rapid.T) string {
			s := newSample(t)
			s.add(d, suffixes[i%3])
			return s.source()
		}).Example(i))
	}
	f.Fuzz(func(t *testing.T, source string) {
		p, err := parse(t.Context(), source)
		if err == nil {
			err = p.deriveBounds(t.Context())
		}
		if err == nil && p.infeasible {
			return
		}
		if err == nil {
			var c *compiler
			c, err = compile(t.Context(), p)
			if err == nil {
				c.appendSolution(nil, model.Solution{})
				return
			}
		}
		if fault, located := errors.AsType[*Error](err); !located || fault.Line < 1 || fault.Line > strings.Count(source, "\n")+1 {
			t.Errorf("%v names no line of the source", err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	source := pigeons()
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		if _, err := parse(b.Context(), source); err != nil {
			b.Fatal(err)
		}
	}
}

func TestHolesInWideDomainsTakeNoClauses(t *testing.T) {
	evens := make([]string, 30_000)
	for i := range evens {
		evens[i] = fmt.Sprint(2 * i)
	}
	source := fmt.Sprintf(`var {%s}: x :: output_var; var {%[1]s}: y :: output_var; constraint int_ne(x, y);
		solve :: int_search([x, y], input_order, indomain_max, complete) satisfy;`, strings.Join(evens, ","))
	out := mustRun(t, source, Options{Statistics: true})
	_, stat, _ := strings.Cut(out, "clauses=")
	var clauses int
	if _, err := fmt.Sscan(stat, &clauses); err != nil || clauses > 100 || !strings.HasPrefix(out, "x = 59998;\ny = 59996;\n") {
		t.Errorf("got %q", out)
	}
}
