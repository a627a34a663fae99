//go:build linux

// Bench measures decant beside its peers in one run, and prints the tables of docs/performance.md.
// Run it from the root of the repository, on a quiet machine. Every answer is checked, and a wrong one ends the run.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	only     = flag.String("only", "", "run only these `parts`, with commas between: game,cnf,satlib,rain,hard,pack,minizinc,challenge,static,planning,unsolvable")
	satlib   = flag.String("satlib", "", "a `folder` of CNF files, for the part satlib")
	pack     = flag.String("pack", "", "a JSON Lines `file` of levels with expected answers, for the part pack")
	miniZinc = flag.String("minizinc", "", "a `checkout` of the MiniZinc benchmarks, for the part minizinc")

	challenge     = flag.String("challenge", "", "a `checkout` of MiniZinc/mzn-challenge, for the part challenge")
	challengeList = flag.String("list", "testdata/challenge.tsv", "the `list` of instances for the part challenge")
	flatCache     = flag.String("flat", "", "a `folder` in which the part challenge keeps FlatZinc from run to run")
	solvers       = flag.String("solvers", "", "in challenge and static, run only those of decant, Chuffed and CP-SAT that match this `pattern`")
	instances     = flag.String("instances", "", "in challenge and static, run only the instances whose names match this `pattern`")
	cpuSeconds    = flag.Int("cpu", -1, "`seconds` of processor time for each solver, in place of 10 in challenge and 15 in static; 0 only flattens")
	seeds         = flag.Int("seeds", 3, "how many instances of each family the part static draws")

	planning   = flag.String("planning", "", "a `checkout` of aibasel/downward-benchmarks, for the part planning")
	taskList   = flag.String("tasks", "testdata/planning.tsv", "the `list` of tasks for the part planning")
	unsolvable = flag.String("unsolvable", "", "the `folder` domains/FINAL of AI-Planning/unsolve-ipc-2016, for the part unsolvable")
	scorpion   = flag.String("scorpion", "", "the `folder` builds/release/bin of Scorpion, to measure it and Fast Downward too")
	planners   = flag.String("planners", "", "run only the planners whose objective and name match this `pattern`")
	jobs       = flag.Int("jobs", 1, "how many planning tasks, or instances of challenge and static, to run at once")
)

// A bench is one run, with a folder for the programs that it builds and the files that it writes.
type bench struct{ dir string }

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := runParts(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func runParts() error {
	dir, err := os.MkdirTemp("", "decant-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if out, err := exec.Command("go", "build", "-o", dir, "./cmd/...").CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, out)
	}
	b, ran := bench{dir}, false
	for _, part := range []struct {
		name     string
		hasInput bool
		run      func() error
	}{
		{"game", true, b.game}, {"cnf", true, b.exported}, {"satlib", *satlib != "", b.satlib}, {"rain", true, b.rain},
		{"hard", true, b.hard}, {"pack", *pack != "", b.pack}, {"minizinc", *miniZinc != "", b.miniZinc},
		{"challenge", *challenge != "", b.challenge}, {"static", true, b.static},
		{"planning", *planning != "", b.planning}, {"unsolvable", *unsolvable != "", b.unsolvable},
	} {
		if part.hasInput && (*only == "" || slices.Contains(strings.Split(*only, ","), part.name)) {
			ran = true
			fmt.Printf("\n## %s\n\n", part.name)
			if err := part.run(); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	if !ran {
		return fmt.Errorf("-only %s names no part that has its input", *only)
	}
	return nil
}
