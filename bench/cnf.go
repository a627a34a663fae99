//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// A solver is a command that takes a CNF file as its last argument, and exits with 10 or 20.
type solver struct {
	name    string
	command []string
}

// solvers returns decant and those of its peers that are installed.
func (b bench) solvers() []solver {
	return slices.DeleteFunc([]solver{
		{"`decant sat`", []string{b.path("decant"), "sat"}},
		{"CaDiCaL", []string{"cadical", "-q"}},
		{"MiniSat", []string{"minisat", "-verb=0"}},
		{"gini", []string{"gini", "-satcomp", "-timeout", "1000h"}},
	}, func(s solver) bool { _, err := exec.LookPath(s.command[0]); return err != nil })
}

// race runs each solver on a file, and returns the exit code that those who finished agree on, or 0.
func race(t *table, file string, solvers []solver) (verdict int, err error) {
	for _, s := range solvers {
		p, err := run(nil, append(slices.Clip(s.command), file)...)
		if err != nil {
			return 0, err
		}
		if t.add(s.name, p.usage); p.finished == 0 {
			continue
		}
		if p.exit != 10 && p.exit != 20 || verdict != 0 && p.exit != verdict {
			return 0, fmt.Errorf("%s: %s exits with %d, those before it with %d: %s", file, s.name, p.exit, verdict, p.stderr)
		}
		verdict = p.exit
	}
	return verdict, nil
}

// raceText is race on a formula whose verdict is known.
func (b bench) raceText(t *table, cnf []byte, satisfiable bool, solvers []solver) error {
	file := b.path("formula.cnf")
	if err := os.WriteFile(file, cnf, 0o600); err != nil {
		return err
	}
	verdict, err := race(t, file, solvers)
	if verdict != 0 && (verdict == 10) != satisfiable {
		return fmt.Errorf("the solvers exit with %d, which is wrong", verdict)
	}
	return err
}

// exported races the solvers on decant's own formulas for the game-size levels.
func (b bench) exported() error {
	levels, err := load("testdata/game-size.jsonl")
	if err != nil {
		return err
	}
	var t table
	defer t.print()
	return b.eachHorizon(levels, func(file, k string, satisfiable bool) error {
		cnf, err := output(b.path("decant"), "export", file, "--steps", k, "--format", "dimacs")
		if err != nil {
			return err
		}
		return b.raceText(&t, cnf, satisfiable, b.solvers())
	})
}

func (b bench) satlib() error {
	files, err := filepath.Glob(filepath.Join(*satlib, "*.cnf"))
	if err != nil || files == nil {
		return fmt.Errorf("%s holds no .cnf files", *satlib)
	}
	var t table
	defer t.print()
	for _, file := range files {
		cnf, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		cnf, _, _ = bytes.Cut(cnf, []byte("\n%")) // a trailer that not every solver reads
		plain := b.path(filepath.Base(file))
		if err := os.WriteFile(plain, append(cnf, '\n'), 0o600); err != nil {
			return err
		}
		if _, err := race(&t, plain, b.solvers()); err != nil {
			return err
		}
	}
	return nil
}
