//go:build linux

package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (b bench) planning() error {
	list, err := os.ReadFile(*taskList)
	if err != nil {
		return err
	}
	var tasks []*task
	for _, line := range strings.Split(strings.TrimSpace(string(list)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		if len(fields) != 3 {
			return fmt.Errorf("%s: %q is not a domain, a problem and the fewest moves", *taskList, line)
		}
		shortest, _ := strconv.Atoi(fields[2]) // "-" if it is not known
		tasks = append(tasks, &task{
			bench: b, name: fields[1], limit: 5 * time.Second, shortest: shortest,
			domain: filepath.Join(*planning, fields[0]), problem: filepath.Join(*planning, fields[1]),
		})
	}
	field := []planner{
		{"length", "auto", decant("auto")}, {"length", "astar", decant("astar")}, {"length", "sat", decant("sat")},
		{"cost", "auto", decant("auto")}, {"cost", "sat", decant("sat")},
		{"any", "auto", decant("auto")}, {"any", "sat", decant("sat")},
	}
	if *scorpion != "" {
		field = append(field, planner{"length", "Scorpion", downward(scorpionSearch, true)}, planner{"length", "LM-cut", downward(lmcutSearch, false)},
			planner{"cost", "Scorpion", downward(scorpionSearch, true)}, planner{"any", "LAMA", downward(lamaSearch, false)})
	}
	if onPath("MpC") {
		field = append(field, planner{"any", "MpC", madagascar})
	}
	field, attempts, err := compete(tasks, field)
	if err != nil {
		return err
	}
	fmt.Printf("| Objective | Planner | Answered, of %d | Within 1 s | Total |\n|---|---|---|---|---|\n", len(tasks))
	for i, p := range field {
		answered, quick, total := 0, 0, time.Duration(0)
		for _, row := range attempts {
			total += row[i].cpu
			if row[i].answered {
				answered++
				if row[i].cpu <= time.Second {
					quick++
				}
			}
		}
		fmt.Printf("| %s | %s | %d | %d | %.0f s |\n", p.objective, p.name, answered, quick, total.Seconds())
	}
	return nil
}

// compete runs the planners that -planners picks on every task, and returns them with their attempts by task.
func compete(tasks []*task, field []planner) ([]planner, [][]attempt, error) {
	picked, err := regexp.Compile(*planners)
	if err != nil {
		return nil, nil, err
	}
	field = slices.DeleteFunc(field, func(p planner) bool { return !picked.MatchString(p.String()) })
	slices.SortStableFunc(field, func(p, q planner) int { return strings.Compare(q.objective, p.objective) })
	attempts := make([][]attempt, len(tasks))
	err = inParallel(len(tasks), func(i int) (err error) {
		if attempts[i], err = tasks[i].meet(field); err != nil {
			return fmt.Errorf("%s: %w", tasks[i].name, err)
		}
		return nil
	})
	return field, attempts, err
}

// meet runs each planner on the task, and holds their answers against each other.
func (t *task) meet(field []planner) (row []attempt, err error) {
	if t.scratch, err = os.MkdirTemp(t.dir, "task"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(t.scratch)
	least, line := map[string]int{"length": t.shortest}, t.name
	var faults []error
	for _, p := range field {
		a, err := p.run(t, p.objective)
		if err != nil {
			faults = append(faults, fmt.Errorf("%v: %w", p, err))
		}
		if known := least[p.objective]; known == 0 {
			least[p.objective] = a.least
		} else if a.least != 0 && a.least != known || a.unsolvable {
			faults = append(faults, fmt.Errorf("%v: %+v, but the optimum is %d", p, a, known))
		}
		if slices.ContainsFunc(row, func(other attempt) bool { return a.answered && other.answered && a.unsolvable != other.unsolvable }) {
			faults = append(faults, fmt.Errorf("%v differs from the others on whether there is a plan", p))
		}
		row = append(row, a)
		if a.answered {
			line += fmt.Sprintf("\t%v %.2f", p, a.cpu.Seconds())
		} else {
			line += fmt.Sprintf("\t%v -", p)
		}
	}
	log.Print(line)
	return row, errors.Join(faults...)
}
