//go:build unix

package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decant/decant/internal/testutil/testsize"
	"github.com/decant/decant/internal/testutil/tooltest"
)

func TestBackendsFindKnownOptima(t *testing.T) {
	testsize.Long(t)
	for backend, program := range map[string]string{
		"z3": "z3", "cvc5": "cvc5", "cadical": "cadical", "minisat": "minisat", "cryptominisat": "cryptominisat5",
		"dimacs:cadical {}": "cadical",
	} {
		t.Run(backend, func(t *testing.T) {
			tooltest.Require(t, program)
			for question, want := range map[string]string{
				"../../testdata/level7.json":                                 `"length":16`,
				"../../testdata/rules.jsonl --level one-above-the-bound":     `"length":16`,
				"--jugs 3,5 --target 4":                                      `"length":6`,
				"../../testdata/rainwater.jsonl --level map-1 --no-presolve": `"water":4`,
			} {
				code, out, _ := runApart(append([]string{"solve", "--json", "--backend", backend}, strings.Fields(question)...)...)
				if code != 0 || !strings.Contains(out, want) || !strings.Contains(out, `"optimal"`) || !strings.Contains(out, `"backend":"`+backend+`"`) {
					t.Errorf("%s: exit %d: %s", question, code, out)
				}
			}
		})
	}
}

func TestMisbehavingBackendGivesNoAnswer(t *testing.T) {
	tooltest.Require(t, "sh")
	for _, test := range []struct {
		name, backend, timeout string
		code                   int
		want                   string
	}{
		{"crash", `dimacs:sh -c 'echo dying >&2; kill -KILL $$' {}`, "0", 4, "dying"},
		{"wrong model", `dimacs:sh -c 'echo s SATISFIABLE; echo v 0' {}`, "0", 4, "part of a model"},
		{"deaf", `dimacs:sh -c 'echo s UNSATISFIABLE; exit 20'`, "0", 4, "without reading"},
		{"deaf to SMT", `smtlib:sh -c 'echo unsat'`, "0", 4, "unsat"},
		{"hang", `dimacs:sh -c 'sleep 600' {}`, "200ms", 3, "timeout"},
		// It writes more than a pipe holds, so some has been read when the signal comes.
		{"Ctrl-C", `dimacs:sh -c 'yes c busy | head -n 40000; kill -INT $PPID; sleep 600' {}`, "0", 3, "interrupted; the last words"},
		{"SIGTERM", `smtlib:sh -c 'kill -TERM $PPID; sleep 600'`, "0", 3, "interrupted"},
		{"missing", "dimacs:decant-no-such-solver", "0", 2, "no program"},
	} {
		t.Run(test.name, func(t *testing.T) {
			folder := t.TempDir()
			t.Setenv("TMPDIR", folder)
			code, out, _ := runApart("check", "--jugs=3,5", "--target=4", "--steps=6", "--json", "--timeout", test.timeout, "--backend", test.backend)
			var result struct{ Reason string }
			if err := json.Unmarshal([]byte(out), &result); err != nil || code != test.code || !strings.Contains(result.Reason, test.want) {
				t.Errorf("exit %d: %s\nwant exit %d and %q", code, out, test.code, test.want)
			}
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestBackendsCommand(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	if err := os.WriteFile(filepath.Join(folder, "kissat"), []byte("#!/bin/sh\necho 4.0.1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	code, out, _ := runApart("backends")
	for _, want := range []string{"builtin sat usable", "z3 smt missing - to get it: apt install z3", "kissat sat broken 4.0.1 kissat: exited"} {
		if code != 0 || !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("exit %d, and no %q in:\n%s", code, want, out)
		}
	}
	var list struct{ Backends []map[string]string }
	_, out, _ = runApart("backends", "--json")
	if err := json.Unmarshal([]byte(out), &list); err != nil || len(list.Backends) != 8 || list.Backends[1]["status"] != "missing" {
		t.Errorf("got %s, %v", out, err)
	}
}
