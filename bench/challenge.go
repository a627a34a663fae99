//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const tooMuchMemory = 600e6

// A challengeInstance is a model of the MiniZinc Challenge with its data.
type challengeInstance struct {
	name  string // YEAR-PROBLEM-DATA
	files []string
	goal  goal
}

// cpuLimit returns the limit that -cpu sets, or else a part's own.
func cpuLimit(usual time.Duration) time.Duration {
	if *cpuSeconds < 0 {
		return usual
	}
	return time.Duration(*cpuSeconds) * time.Second
}

// challengeInstances reads the instances of -list that -instances picks.
func challengeInstances() ([]challengeInstance, error) {
	picked, err := regexp.Compile(*instances)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(*challengeList)
	if err != nil {
		return nil, err
	}
	var list []challengeInstance
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		if len(fields) < 3 || !slices.Contains([]string{"minimize", "maximize", "satisfy"}, fields[2]) {
			return nil, fmt.Errorf("%s: %q is not a model, its data and its goal", *challengeList, line)
		}
		instance := challengeInstance{goal: goal(fields[2])}
		for _, file := range slices.DeleteFunc(fields[:2], func(file string) bool { return file == "-" }) {
			instance.name = strings.ReplaceAll(path.Dir(fields[0]), "/", "-") + "-" + strings.TrimSuffix(path.Base(file), path.Ext(file))
			instance.files = append(instance.files, filepath.Join(*challenge, file))
		}
		if picked.MatchString(instance.name) {
			list = append(list, instance)
		}
	}
	return list, nil
}

func (b bench) challenge() error {
	list, err := challengeInstances()
	if err != nil {
		return err
	}
	field, err := b.flatSolvers("decant", "Chuffed", "CP-SAT")
	if err != nil {
		return err
	}
	if len(list) == 0 || len(field) == 0 {
		return errors.New("the patterns leave no instance, or no solver that MiniZinc knows")
	}
	var names []string
	for _, s := range field {
		names = append(names, s.name)
	}
	printHeading(names)
	rows := make([][]claim, len(list))
	faults := inParallel(len(list), func(i int) error {
		instance, line := list[i], "| "+list[i].name+" |"
		var faults []error
		for _, s := range field {
			flags := []string{"-f"}
			if s.name == "CP-SAT" {
				flags = append(flags, "-p", "1")
			}
			c, err := s.solve(instance.name, instance.files, instance.goal, cpuLimit(10*time.Second), flags...)
			if err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", s.name, err))
				c = claim{failure: "not measured"}
			}
			rows[i], line = append(rows[i], c), line+instance.goal.cells(c)
		}
		fmt.Println(line)
		if err := errors.Join(append(faults, instance.goal.contradictions(names, rows[i]))...); err != nil {
			return fmt.Errorf("%s: %w", instance.name, err)
		}
		return nil
	})
	printStandings(names, list, rows)
	return faults
}

func printHeading(solvers []string) {
	fmt.Printf("| Instance | %s | CPU | Peak |\n|---|%s\n", strings.Join(solvers, " | CPU | Peak | "), strings.Repeat("---|", 3*len(solvers)))
}

func printStandings(solvers []string, list []challengeInstance, rows [][]claim) {
	count := func(holds func(g goal, row []claim) bool) (n int) {
		for i, row := range rows {
			if holds(list[i].goal, row) {
				n++
			}
		}
		return n
	}
	fmt.Printf("\n| Solver | Finished, of %d | Behind a peer | Over %.0f MB | Failed |\n|---|---|---|---|---|\n", len(list), tooMuchMemory/1e6)
	for s, name := range solvers {
		fmt.Printf("| %s | %d | %d | %d | %d |\n", name,
			count(func(_ goal, row []claim) bool { return row[s].finished }),
			count(func(g goal, row []claim) bool {
				return slices.ContainsFunc(row, func(peer claim) bool { return g.behind(row[s], peer) })
			}),
			count(func(_ goal, row []claim) bool { return row[s].memory > tooMuchMemory }),
			count(func(_ goal, row []claim) bool { return row[s].failure != "" }))
	}
	fmt.Printf("| Any of them | %d | | | |\n", count(func(_ goal, row []claim) bool {
		return slices.ContainsFunc(row, func(c claim) bool { return c.finished })
	}))
}
