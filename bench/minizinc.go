//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	objectiveLine = regexp.MustCompile(`(?m)^_objective = (-?\d+);\n`)
	maximizes     = regexp.MustCompile(`(?m)^[^%\n]*\bmaximize\b`)
)

// An answer is what one solver made of a MiniZinc instance.
type answer struct {
	usage
	verdict   string
	solution  string // the last one, as data
	objective *int
}

func (a answer) String() string {
	if a.objective != nil {
		return fmt.Sprintf("%s, %d | %.1f s", a.verdict, *a.objective, a.wall.Seconds())
	}
	return fmt.Sprintf("%s | %.1f s", a.verdict, a.wall.Seconds())
}

func ask(files []string, solver ...string) (answer, error) {
	p, err := run(nil, slices.Concat([]string{"minizinc", "-t", "10000", "--output-mode", "dzn", "--output-objective", "--solver"}, solver, files)...)
	a, out := answer{usage: p.usage}, string(p.stdout)
	solutions := strings.Split(out, "----------\n")
	if len(solutions) > 1 {
		last := solutions[len(solutions)-2]
		a.solution = objectiveLine.ReplaceAllString(last, "")
		if match := objectiveLine.FindStringSubmatch(last); match != nil {
			value, _ := strconv.Atoi(match[1]) // the pattern allows only digits
			a.objective = &value
		}
	}
	switch {
	case p.exit != 0 || strings.Contains(out, "=====ERROR"):
		a.verdict, a.finished = "error", 0
	case strings.Contains(out, "=====UNSATISFIABLE"):
		a.verdict = "unsatisfiable"
	case len(solutions) == 1:
		a.verdict, a.finished = "nothing", 0
	case a.objective == nil:
		a.verdict = "solved"
	case strings.Contains(out, "=========="):
		a.verdict = "optimal"
	default:
		a.verdict, a.finished = "not proved", 0
	}
	return a, err
}

// askGecode falls back on the standard library where Gecode's own fails.
func askGecode(files ...string) (answer, error) {
	a, err := ask(files, "gecode")
	if err == nil && a.verdict == "error" {
		return ask(files, "gecode", "-G", "std")
	}
	return a, err
}

// register adds the decant that was just built to the solvers that MiniZinc knows, ahead of any other.
func (b bench) register() error {
	if _, err := output(b.path("decant"), "minizinc", "install", "--dir", b.path("solvers")); err != nil {
		return err
	}
	return os.Setenv("MZN_SOLVER_PATH", strings.TrimSuffix(b.path("solvers")+":"+os.Getenv("MZN_SOLVER_PATH"), ":"))
}

func (b bench) miniZinc() error {
	list, err := os.ReadFile("testdata/minizinc.tsv")
	if err != nil {
		return err
	}
	if err := b.register(); err != nil {
		return err
	}
	var t table
	fmt.Println("| Instance | decant | Time | Gecode | Time |\n|---|---|---|---|---|")
	for _, line := range strings.Split(strings.TrimSpace(string(list)), "\n")[1:] {
		var files []string
		for _, name := range strings.Split(line, "\t")[:2] {
			if name != "-" {
				files = append(files, filepath.Join(*miniZinc, name))
			}
		}
		ours, err := ask(files, "decant")
		if err != nil {
			return err
		}
		theirs, err := askGecode(files...)
		if err == nil {
			err = b.crossCheck(files, ours, theirs)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", files[0], err)
		}
		fmt.Printf("| %s | %v | %v |\n", filepath.Base(filepath.Dir(files[0])), ours, theirs)
		t.add("decant", ours.usage)
		t.add("Gecode", theirs.usage)
	}
	fmt.Println()
	t.print()
	return nil
}

// crossCheck has Gecode confirm our solution, and holds our proofs against Gecode's solutions.
func (b bench) crossCheck(files []string, ours, theirs answer) error {
	text, err := os.ReadFile(files[0])
	if err != nil {
		return err
	}
	if ours.verdict == "optimal" && theirs.objective != nil && *theirs.objective != *ours.objective && (*theirs.objective > *ours.objective) == maximizes.Match(text) ||
		ours.verdict == "unsatisfiable" && theirs.solution != "" {
		return fmt.Errorf("decant says %v, but Gecode says %v", ours, theirs)
	}
	if ours.solution == "" {
		return nil
	}
	if err := os.WriteFile(b.path("solution.dzn"), []byte(ours.solution), 0o600); err != nil {
		return err
	}
	check, err := askGecode(append(slices.Clip(files), b.path("solution.dzn"))...)
	if err == nil && (check.finished == 0 || check.verdict == "unsatisfiable" || ours.objective != nil && *check.objective != *ours.objective) {
		return fmt.Errorf("given decant's solution as data, Gecode says %v", check)
	}
	return err
}
