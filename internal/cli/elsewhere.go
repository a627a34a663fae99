package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A language is a kind of file that only some commands take.
type language struct {
	what, command string // FILE stands for the path
	extensions    []string
}

var (
	pddlFiles     = language{"PDDL", "decant solve DOMAIN.pddl PROBLEM.pddl", []string{".pddl"}}
	scriptFiles   = language{"a script", "decant solve FILE", []string{".star"}}
	dimacsFiles   = language{"a DIMACS formula", "decant sat FILE", []string{".cnf", ".dimacs"}}
	flatZincFiles = language{"FlatZinc", "decant minizinc solve FILE", []string{".fzn"}}
	miniZincFiles = language{"MiniZinc", "decant minizinc install, and then: minizinc --solver decant FILE", []string{".mzn", ".dzn"}}
)

// refuse points the first file that is named like one of those languages to the command that takes it.
func refuse(paths []string, languages ...language) error {
	for _, path := range paths {
		name := strings.ToLower(path)
		for _, packed := range []string{".gz", ".bz2", ".xz"} {
			name = strings.TrimSuffix(name, packed)
		}
		for _, l := range languages {
			if slices.Contains(l.extensions, filepath.Ext(name)) {
				return fmt.Errorf("%s is %s, which this command does not take; run: %s", path, l.what, strings.Replace(l.command, "FILE", path, 1))
			}
		}
	}
	return nil
}
