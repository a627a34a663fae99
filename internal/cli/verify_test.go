package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/decant/decant/internal/check/lrat"
)

const storedV1 = "../../testdata/stored/v1/"

// runForJSON runs a command with --json, and returns the object that it printed.
func runForJSON(t *testing.T, stdin string, args ...string) (exitCode, map[string]any) {
	t.Helper()
	var out, errs bytes.Buffer
	code := exitCode(Main(append(args, "--json"), strings.NewReader(stdin), &out, &errs))
	var object map[string]any
	if err := json.Unmarshal(out.Bytes(), &object); err != nil {
		t.Fatalf("%v: %v\n%s%s", args, err, &out, &errs)
	}
	return code, object
}

func TestStoredFilesKeepOpening(t *testing.T) {
	files, _ := os.ReadDir(storedV1)
	evidence, plans := map[any]bool{}, 0
	for _, file := range files {
		parts := strings.Split(file.Name(), ".")
		puzzle := storedV1 + parts[0] + ".json"
		if _, err := os.Stat(puzzle); err != nil {
			puzzle = storedV1 + parts[0] + ".txt"
		}
		switch path := storedV1 + file.Name(); {
		case len(parts) == 4:
			code, v := runForJSON(t, "", "verify", puzzle, "--certificate", path)
			if evidence[v["evidence"]] = true; code != exitYes || v["valid"] != true || v["proves"] != parts[1] || v["evidence"] != parts[2] {
				t.Errorf("%s: exit %d, %v", path, code, v)
			}
		case len(parts) == 3:
			code, v := runForJSON(t, "", "verify", puzzle, "--plan", path)
			if plans++; code != exitYes || v["valid"] != true {
				t.Errorf("%s: exit %d, %v", path, code, v)
			}
		case path == puzzle:
			if code, result := runForJSON(t, "", "solve", puzzle, "--engine", "astar"); code > exitNo {
				t.Errorf("%s: exit %d, %v", path, code, result)
			}
		}
	}
	if len(evidence) != 10 || plans != 4 {
		t.Errorf("%d plans, and the evidence %v", plans, evidence)
	}
}

func TestCertificatesRoundTrip(t *testing.T) {
	for _, c := range []struct {
		puzzle, command string
		code            exitCode
		evidence, claim string
	}{
		{"even.json", "prove", exitYes, "invariant", "there is no plan of any length"},
		{"ones.json", "prove --engine sat", exitYes, "ic3", "there is no plan of any length"},
		{"ones.json", "solve --engine bfs", exitNo, "states", "there is no plan of any length"},
		{"stuck.json", "prove --engine sat", exitYes, "border-horizon", "there is no plan of any length"},
		{"stuck.json", "solve", exitNo, "border-states", "there is no plan of any length"},
		{"jugs.json", "solve --engine sat", exitYes, "horizon", "there is a plan of 6 moves, and none is shorter"},
		{"jugs.json", "solve --max-steps 1", exitNo, "depths", "there is no plan of at most 1 move"},
		{"jugs.json", "check --steps 5 --exact", exitNo, "layers", "there is no plan of exactly 5 moves"},
		{"jugs.json", "check --steps 6", exitYes, "plan", "there is a plan of 6 moves"},
		{"jugs.json", "prove --engine bfs", exitNo, "plan", "there is a plan of 6 moves"},
		{"level200.json", "solve --engine astar", exitYes, "counting-bound", "there is a plan of 40 moves, and none is shorter"},
		{"game.json", "check --steps 37 --engine dfs", exitNo, "depths", "there is no plan of at most 37 moves"},
	} {
		file := filepath.Join(t.TempDir(), "evidence")
		code, result := runForJSON(t, "", append(strings.Fields(c.command), storedV1+c.puzzle, "--certificate", file)...)
		if code != c.code || result["evidence"] != c.evidence || result["certificate"] != file {
			t.Errorf("%s %s: exit %d, %v", c.command, c.puzzle, code, result)
		}
		code, v := runForJSON(t, "", "verify", storedV1+c.puzzle, "--certificate", file)
		if trusts, _ := v["trusts"].([]any); code != exitYes || v["claim"] != c.claim || len(trusts) == 0 {
			t.Errorf("%s %s: exit %d, %v", c.command, c.puzzle, code, v)
		}
	}
}

func TestVerifyExitCodes(t *testing.T) {
	const certificate = "--certificate @stuck.unsolvable.border-horizon.cert"
	const rewritten = `{"name": "x", "tubes": [[1,2,2], [1,3,2], [1,3,3], []], "capacities": [3,3,3,3], "pour": "partial", "puzzle": "watersort"}`
	for _, c := range []struct {
		args, stdin string
		code        exitCode
		reason      string
	}{
		{"- " + certificate, rewritten, exitYes, "LRAT"},
		{"@level.json " + certificate, "", exitNo, "another puzzle"},
		{"- --pour single " + certificate, "c a a\nc b a\nc b b\n-\n", exitNo, "other rules"},
		{"@stuck.json --certificate @stuck.json", "", exitNo, "not a decant certificate"},
		{"@stuck.json --certificate -", "", exitNo, "not a decant certificate"},
		{"@stuck.json --certificate @missing", "", exitBadInput, "cannot read"},
		{"@stuck.json --certificate @system", "", exitBadInput, "cannot read"},
		{"@stuck.json --max-memory 1KiB " + certificate, "", exitGaveUp, "memory"},
		{"@basin.json " + certificate, "", exitBadInput, "rain water"},
		{"@stuck.json", "", exitBadInput, "either"},
		{"@stuck.json --plan @easy.plan.txt " + certificate, "", exitBadInput, "either"},
		{"- --plan -", "", exitBadInput, "standard input"},
		{"@easy.txt --plan -", "1->3, 2->3", exitNo, `move 2 (2->3) is illegal: tube 2 shows "red", but tube 3 shows "blue"`},
		{"@easy.txt --plan -", "1->3", exitNo, "the goal is not reached"},
		{"@easy.txt --plan -", "1->", exitBadInput, ""},
	} {
		args := strings.Fields("verify " + strings.ReplaceAll(c.args, "@", storedV1))
		code, v := runForJSON(t, c.stdin, args...)
		if reason, _ := v["reason"].(string); code != c.code || !strings.Contains(reason, c.reason) || (v["valid"] == true) != (code == exitYes) {
			t.Errorf("%s: exit %d, %v", c.args, code, v)
		}
	}
}

// The exported pair stands alone: the proof refutes the formula as it is read back from its file.
func TestExportLRAT(t *testing.T) {
	prefix := filepath.Join(t.TempDir(), "out")
	code, v := runForJSON(t, "", "verify", storedV1+"jugs.json", "--certificate", storedV1+"jugs.none-within.depths.cert", "--export-lrat", prefix)
	if left, _ := filepath.Glob(prefix + "*"); code != exitBadInput || len(left) > 0 {
		t.Errorf("with no LRAT: exit %d, %v, %v", code, v, left)
	}
	if code, v = runForJSON(t, "", "verify", storedV1+"jugs.json", "--certificate", storedV1+"jugs.optimal.horizon.cert", "--export-lrat", prefix); code != exitYes {
		t.Fatalf("exit %d, %v", code, v)
	}
	formula, _ := os.ReadFile(prefix + ".cnf")
	proof, _ := os.ReadFile(prefix + ".lrat")
	header, body, _ := strings.Cut(string(formula), "\n")
	var clauses [][]int32
	variables := 0
	for line := range strings.Lines(body) {
		var clause []int32
		for _, word := range strings.Fields(line) {
			lit, _ := strconv.Atoi(word)
			clause, variables = append(clause, int32(lit)), max(variables, lit, -lit)
		}
		clauses = append(clauses, clause[:len(clause)-1])
	}
	if err := lrat.Check(t.Context(), clauses, bytes.NewReader(proof), 0); err != nil || header != fmt.Sprint("p cnf ", variables, " ", len(clauses)) {
		t.Errorf("%s: %v", header, err)
	}
}

func TestCertificateIsWholeOrAbsent(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "evidence")
	// The search knows that like jugs are interchangeable, and the checker's rules do not, so only the answer fits.
	const manyAlike = `{"puzzle": "jugs", "capacities": [3,3,3,3,3,3,3,3,3,3,3,3,17], "goal": {"total": 53}}`
	code, result := runForJSON(t, manyAlike, "solve", "-", "--engine", "bfs", "--max-memory", "4MiB", "--certificate", file)
	if code != exitGaveUp || result["status"] != "optimal" || result["certificate"] != nil {
		t.Errorf("exit %d, %v", code, result)
	}
	for _, args := range [][]string{
		{"solve", storedV1 + "basin.json", "--certificate", file},
		{"prove", storedV1 + "basin.json"},
		{"prove", storedV1 + "even.json", "--certificate", filepath.Join(dir, "missing", "evidence")},
		{"prove", storedV1 + "even.json", "--certificate", "-"},
	} {
		if code, result := runForJSON(t, "", args...); code != exitBadInput {
			t.Errorf("%v: exit %d, %v", args, code, result)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
