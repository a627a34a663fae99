//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// Fast Downward's configurations. Scorpion's is the one that it recommends, with its time limits cut down.
const (
	blindSearch    = "astar(blind())"
	lmcutSearch    = "astar(lmcut())"
	scorpionSearch = "astar(scp_online([projections(sys_scp(max_time=1, max_time_per_restart=0.2)), cartesian(max_time=0.4)]," +
		" saturator=perimstar, max_time=0.5, interval=10K, orders=greedy_orders())," +
		" pruning=limited_pruning(pruning=atom_centric_stubborn_sets(), min_required_pruning_ratio=0.2))"
	lamaSearch = "let(hlm, landmark_sum(lm_factory=lm_reasonable_orders_hps(lm_rhw()), transform=adapt_costs(one), pref=false)," +
		" let(hff, ff(transform=adapt_costs(one)), lazy_greedy([hff,hlm], preferred=[hff,hlm], cost_type=one, reopen_closed=false)))"
)

var (
	planCost = regexp.MustCompile(`Plan cost: (\d+)`)
	noPlan   = regexp.MustCompile(`Task is provably unsolvable|Completely explored state space`)
)

// A task is a PDDL problem, with a folder for the files that are made of it.
type task struct {
	bench
	name, domain, problem string
	scratch               string
	limit                 time.Duration // of processor time, for each planner
	shortest              int           // 0 if it is not known
	translation           *process
}

func (t *task) file(name string) string { return filepath.Join(t.scratch, name) }

// An attempt is what a planner made of a task.
type attempt struct {
	cpu                             time.Duration
	answered, unsolvable, certified bool
	least                           int // the length or the cost, if it was proved least
}

// A planner answers one question: its objective is length, cost or any.
type planner struct {
	objective, name string
	run             func(t *task, objective string) (attempt, error)
}

func (p planner) String() string { return p.objective + " " + p.name }

func decant(engine string) func(*task, string) (attempt, error) {
	return func(t *task, objective string) (attempt, error) {
		a, err := t.ask(t.limit, "solve", "--engine", engine, "--objective", objective, "--plan-file", t.file("plan"))
		if err == nil && a.answered && !a.unsolvable {
			err = t.validate()
		}
		return a, err
	}
}

// ask runs one of decant's commands on the task.
func (t *task) ask(limit time.Duration, command string, flags ...string) (attempt, error) {
	p, err := runWithin(limit, nil, append([]string{t.path("decant"), command, t.domain, t.problem, "--json"}, flags...)...)
	a := attempt{cpu: p.cpu}
	if err != nil || p.finished == 0 {
		return a, err
	}
	var result struct {
		Status, Certificate string
		Moves               []json.RawMessage
		Cost                *int
	}
	if err := json.Unmarshal(p.stdout, &result); err != nil {
		return a, fmt.Errorf("exit %d: %w: %s", p.exit, err, p.stderr)
	}
	a.unsolvable, a.certified = result.Status == "unsolvable", result.Certificate != ""
	a.answered = a.unsolvable || result.Status == "optimal" || result.Status == "solved" && p.exit != 3
	if result.Status == "optimal" {
		a.least = len(result.Moves)
		if result.Cost != nil && slices.Contains(flags, "cost") {
			a.least = *result.Cost
		}
	}
	return a, nil
}

// validate has VAL check decant's plan, if VAL is on the path.
func (t *task) validate() error {
	if !onPath("Validate") {
		return nil
	}
	p, err := run(nil, "Validate", t.domain, t.problem, t.file("plan"))
	if err == nil && !bytes.Contains(p.stdout, []byte("Plan valid")) {
		err = fmt.Errorf("VAL does not accept the plan: %s%s", p.stdout, p.stderr)
	}
	return err
}

// verify checks the certificate that was just written.
func (t *task) verify() error {
	p, err := runWithin(limit, nil, t.path("decant"), "verify", t.domain, t.problem, "--certificate", t.file("certificate"))
	if err == nil && p.exit != 0 {
		err = fmt.Errorf("verify: exit %d: %s%s", p.exit, p.stdout, p.stderr)
	}
	return err
}

// translate returns the task in Fast Downward's format, or nil if the translator did not finish within the limit.
func (t *task) translate(limit time.Duration) ([]byte, error) {
	if t.translation == nil {
		p, err := runWithin(limit, nil, "env", "PYTHONPATH="+*scorpion, "python3", "-m", "translate", t.domain, t.problem, "--sas-file", t.file("sas"))
		if err != nil {
			return nil, err
		}
		t.translation = &p
	}
	if t.translation.finished == 0 || t.translation.exit != 0 {
		return nil, nil
	}
	return os.ReadFile(t.file("sas"))
}

// downward is Fast Downward with its translation not counted, and with Scorpion's h² preprocessor, counted, if h2 is set.
func downward(search string, h2 bool) func(*task, string) (attempt, error) {
	return func(t *task, objective string) (attempt, error) {
		sas, err := t.translate(limit / 2)
		if sas == nil {
			return attempt{cpu: t.limit}, err
		}
		if objective == "length" {
			sas = bytes.Replace(sas, []byte("begin_metric\n1\n"), []byte("begin_metric\n0\n"), 1)
		}
		var spent time.Duration
		if h2 {
			p, err := runWithin(t.limit, sas, filepath.Join(*scorpion, "preprocess-h2"), "--h2-time-limit", "1", "--outfile", t.file("h2"))
			if err != nil || p.finished == 0 || p.exit != 0 {
				return attempt{cpu: p.cpu}, err
			}
			if sas, err = os.ReadFile(t.file("h2")); err != nil {
				return attempt{}, err
			}
			spent = p.cpu
		}
		a, err := t.search(sas, search, spent)
		if objective == "any" {
			a.least = 0
		}
		return a, err
	}
}

// search runs Fast Downward's search for what is left of the limit.
func (t *task) search(sas []byte, search string, spent time.Duration) (attempt, error) {
	p, err := runWithin(t.limit-spent, sas, filepath.Join(*scorpion, "downward"), "--search", search, "--internal-plan-file", t.file("peer"))
	a := attempt{cpu: spent + p.cpu}
	if err != nil || p.finished == 0 {
		return a, err
	}
	if match := planCost.FindSubmatch(p.stdout); match != nil {
		a.answered = true
		a.least, _ = strconv.Atoi(string(match[1])) // the pattern allows only digits
	} else if noPlan.Match(p.stdout) {
		a.answered, a.unsolvable = true, true
	}
	return a, nil
}

func madagascar(t *task, _ string) (attempt, error) {
	p, err := runWithin(t.limit, nil, "MpC", t.domain, t.problem)
	return attempt{cpu: p.cpu, answered: p.finished == 1 && bytes.Contains(p.stdout, []byte("PLAN FOUND"))}, err
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
