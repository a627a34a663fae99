//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// A downward is a configuration of Fast Downward, or of its extension Scorpion.
type downward struct {
	search      string
	conditional string // the search for tasks with conditional effects, on which the first would abort
	h2          bool   // Scorpion's preprocessor runs first
	// Translating is slow, being in Python, and is not counted unless this is set.
	countTranslation bool
}

// Scorpion's configurations are those that its README recommends, with the time limits cut down. The README also sets
// create_complete_transition_system, which Scorpion now refuses, as it decides that for itself.
var (
	lmcut           = downward{search: "astar(lmcut())"}
	scorpionOptimal = downward{
		h2: true,
		search: "astar(scp_online([projections(sys_scp(max_time=1, max_time_per_restart=0.2)), cartesian(max_time=0.4)]," +
			" saturator=perimstar, max_time=0.5, interval=10K, orders=greedy_orders())," +
			" pruning=limited_pruning(pruning=atom_centric_stubborn_sets(), min_required_pruning_ratio=0.2))",
		conditional: "astar(scp_online([projections(sys_scp(max_time=1, max_time_per_restart=0.2, max_pdb_size=2M, max_collection_size=20M," +
			" pattern_type=interesting_non_negative))]," +
			" saturator=perimstar, max_time=0.5, max_size=1M, interval=10K, orders=greedy_orders()))",
	}
	lama  = downward{search: landmarksAndFF + "lazy_greedy([hff,hlm], preferred=[hff,hlm], cost_type=one, reopen_closed=false)))"}
	nolan = downward{h2: true, search: landmarksAndFF + "lazy(alt([single(hff), single(hff, pref_only=true), single(hlm, pref_only=true)," +
		" tiebreaking([novelty(width=2, evals=[hlm]), hlm, g()])], boost=1000), preferred=[hff,hlm], cost_type=one, reopen_closed=false)))"}
)

const (
	landmarksAndFF = "let(hlm, landmark_sum(lm_factory=lm_reasonable_orders_hps(lm_rhw()), transform=adapt_costs(one), pref=false)," +
		" let(hff, ff(transform=adapt_costs(one)), "
	translationLimit = 30 * time.Second
)

var (
	planCost = regexp.MustCompile(`Plan cost: (\d+)`)
	noPlan   = regexp.MustCompile(`Task is provably unsolvable|Completely explored state space`)
)

func ifDownward(planners ...planner) []planner {
	return ifInstalled(filepath.Join(*scorpion, "downward"), planners...)
}

// ifScorpion tells Scorpion from Fast Downward by its preprocessor.
func ifScorpion(planners ...planner) []planner {
	return ifInstalled(filepath.Join(*scorpion, "preprocess-h2"), ifDownward(planners...)...)
}

func (d downward) run(t *task, objective string) (a attempt, err error) {
	sas, err := t.translate(d.countTranslation, objective == "cost")
	if sas == "" {
		return attempt{failure: "not translated"}, err
	}
	if d.countTranslation {
		a.usage = t.translation.usage
	}
	// step runs a program on the task for what is left of the limit, and reports whether it ended by itself.
	var p process
	step := func(program string, args ...string) bool {
		var in *os.File
		if in, err = os.Open(sas); err != nil {
			return false
		}
		defer in.Close()
		p, err = runWithin(t.limit-a.cpu, in, append([]string{filepath.Join(*scorpion, program)}, args...)...)
		a.usage = a.plus(p.usage)
		return err == nil && p.finished
	}
	if d.h2 {
		if !step("preprocess-h2", "--h2-time-limit", "1", "--outfile", t.file("h2")) {
			return a, err
		}
		if p.exit == 0 { // as in Scorpion's driver, a task that it cannot preprocess is searched as it is
			sas = t.file("h2")
		}
	}
	search, err := d.searchFor(sas)
	if err != nil || !step("downward", "--search", search, "--internal-plan-file", t.file("peer")) {
		return a, err
	}
	switch match := planCost.FindSubmatch(p.stdout); {
	case match != nil && goalOf(objective) == "minimize":
		a.answered = true
		a.least, _ = strconv.Atoi(string(match[1])) // the pattern allows only digits
	case match != nil:
		a.answered = true
	case noPlan.Match(p.stdout):
		a.answered, a.unsolvable = true, true
	default:
		a.failure = "exit " + strconv.Itoa(p.exit)
	}
	return a, nil
}

// searchFor picks the search that supports a translated task.
func (d downward) searchFor(sas string) (string, error) {
	if d.conditional == "" {
		return d.search, nil
	}
	in, err := os.Open(sas)
	if err != nil {
		return "", err
	}
	defer in.Close()
	lines := bufio.NewScanner(in)
	for inOperator := false; lines.Scan(); {
		switch line := lines.Bytes(); {
		case string(line) == "begin_operator":
			inOperator = lines.Scan() // skips the name
		case string(line) == "end_operator":
			inOperator = false
		case inOperator && len(bytes.Fields(line)) > 4: // an effect is four numbers, and two more for each condition
			return d.conditional, nil
		}
	}
	return d.search, lines.Err()
}

// translate returns the path of the task in Fast Downward's format, or "" if the translator did not finish.
func (t *task) translate(counted, costs bool) (string, error) {
	if t.translation == nil {
		limit := translationLimit
		if counted {
			limit = t.limit
		}
		p, err := runWithin(limit, nil, "env", "PYTHONPATH="+*scorpion, "python3", "-m", "translate", t.domain, t.problem, "--sas-file", t.file("sas"))
		if err != nil {
			return "", err
		}
		if t.translation = &p; p.finished && p.exit != 0 {
			return "", errors.New("the translator failed: " + string(p.stderr))
		}
	}
	switch {
	case !t.translation.finished || t.translation.exit != 0:
		return "", nil
	case costs:
		return t.file("sas"), nil
	}
	if _, err := os.Stat(t.file("unit")); err == nil { // an earlier planner needed it
		return t.file("unit"), nil
	}
	return t.file("unit"), withUnitCosts(t.file("sas"), t.file("unit"))
}

// withUnitCosts copies a translated task with its metric turned off.
func withUnitCosts(from, to string) error {
	inMetric := false
	return copyLines(from, to, func(line []byte) ([]byte, bool) {
		if inMetric {
			line = []byte("0")
		}
		inMetric = string(line) == "begin_metric"
		return line, true
	})
}
