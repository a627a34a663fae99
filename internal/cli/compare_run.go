package cli

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/game/compare"
	"github.com/decant/decant/internal/plan"
	"github.com/decant/decant/internal/sys/atomicfile"
)

// A comparison is one run of the command.
type comparison struct {
	*app
	flags      *compareFlags
	contenders []contender
	lineup     lineup
	table      *compareTable // nil with --json or --csv
	status     *statusLine

	runs  []compare.Run
	exits []exitCode // of the puzzles so far
}

func (a *app) compare(f *compareFlags, args []string) error {
	contenders, err := f.contenders(a)
	if err != nil {
		return err
	}
	shard, err := parseShard(f.shard)
	if err != nil {
		return err
	}
	c := &comparison{app: a, flags: f, contenders: contenders, lineup: lineup{shard: shard}}
	return a.withinEach(&f.run.budgetFlags, f.input.level != "", func(ctx context.Context) error { return a.lineUp(ctx, f, args, &c.lineup) }, c.run)
}

func (c *comparison) run(ctx context.Context) error {
	if !c.json && !c.flags.csv {
		c.table = newCompareTable(c.stdout, c.lineup, c.contenders)
	}
	if err := c.runAll(ctx); err != nil {
		return err
	}
	return c.conclude()
}

// conclude prints what needs all the runs, and returns the exit code.
func (c *comparison) conclude() (err error) {
	f := c.flags
	if c.table != nil {
		err = c.table.summarise(c.runs, c.contenders)
	} else if f.csv {
		err = compare.WriteCSV(c.stdout, c.runs)
	}
	if f.svg != "" {
		err = cmp.Or(err, c.unwritten(atomicfile.Write(f.svg, func(w io.Writer) error { return compare.WriteCactus(w, c.runs) })))
	}
	if err != nil {
		return err
	}
	for _, code := range []exitCode{exitNo, exitFailed, exitBadInput, exitGaveUp} {
		if slices.Contains(c.exits, code) {
			return code
		}
	}
	return nil
}

func (c *comparison) runAll(ctx context.Context) error {
	const bytesPerRun = 500
	ctx, c.status = c.watch(ctx, "comparing")
	defer c.status.stop()
	for number, level := range c.lineup.levels(ctx, c.lineup.shard) {
		c.status.set("comparing: puzzle %d of %d", len(c.exits)+1, c.lineup.size)
		runs := c.runLevel(ctx, level)
		c.exits = append(c.exits, compareExit(runs))
		for _, run := range runs {
			var err error
			run.Number, run.Puzzles = number, c.lineup.all
			if c.json {
				c.status.aside(func() { err = c.printJSON(run) })
			}
			if err != nil {
				return err
			}
			run.Lighten() // or it would count against the budget of later runs
			c.runs = append(c.runs, run)
		}
		if c.table != nil && c.table.err != nil {
			return c.table.err
		}
		if err := c.files.Fits("keeping the results", int64(len(c.runs))*bytesPerRun); err != nil && len(c.exits) < c.lineup.size {
			c.status.aside(func() { c.note("gave up: %v", err) })
			break
		}
		if ctx.Err() != nil {
			break
		}
	}
	if ctx.Err() != nil || len(c.exits) < c.lineup.size {
		c.exits = append(c.exits, exitGaveUp)
	}
	return nil
}

func (c *comparison) runLevel(ctx context.Context, level game.Level) (runs []compare.Run) {
	name := level.Name
	add := func(run compare.Run) {
		runs = append(runs, run)
		c.status.aside(func() {
			if c.table != nil {
				c.table.row(run)
			}
			switch {
			case run.IsInvalid():
				c.note("%s", run.Reason)
			case run.Failed():
				c.note("%s: %s: %s", name, run.Contender, run.Reason)
			}
		})
	}
	c.status.aside(func() { c.noteLevel(name, level.Notes) })
	if err := c.flags.fault(level); err != nil {
		add(compare.Run{Name: name, Result: game.Fault(game.Invalid(err))})
		return runs
	}
	for _, contender := range contendersFor(level.Puzzle, c.contenders) {
		if ctx.Err() == nil {
			add(c.runOne(ctx, level, contender))
		}
	}
	if disagreement := compare.Disagreement(runs, level.Expect); disagreement != "" {
		for i := range runs {
			runs[i].Disagreement = disagreement
		}
		if c.table == nil {
			c.status.aside(func() { c.note("disagreement on %s: %s", name, disagreement) })
		}
	}
	return runs
}

// contendersFor leaves out the searches where sat would only answer again in their place.
func contendersFor(p game.Puzzle, all []contender) []contender {
	if game.Searches(p) {
		return all
	}
	if solvers := slices.DeleteFunc(slices.Clone(all), func(c contender) bool { return isSearch(c.options.Engine) }); len(solvers) > 0 {
		return solvers
	}
	return all[:1]
}

func (c *comparison) runOne(ctx context.Context, level game.Level, who contender) compare.Run {
	run := compare.Run{Name: level.Name, Contender: who.name, Variant: level.Puzzle.Describe().Variant}
	external := who.options.Backend != nil && who.name != "sat/builtin"
	usage := compare.Measure(external, func() {
		ctx, stop := c.flags.run.limit(ctx)
		defer stop()
		run.Result = game.Solve(ctx, level.Puzzle, plan.Question{Objective: who.options.Aim.For(level.Puzzle), Limit: c.flags.maxSteps.value}, who.options)
	})
	// Leaving out a solver that was never seen would flatter it.
	if !external || usage.Children > 0 || run.Backend == "presolve" {
		run.Memory = new(usage.Heap + usage.Children)
	}
	return run
}

// compareExit returns the exit code that the runs on one puzzle call for.
func compareExit(runs []compare.Run) exitCode {
	code := exitGaveUp
	for _, run := range runs {
		switch {
		case run.Disagreement != "":
			return exitNo
		case run.Failed():
			return exitFailed
		case run.IsInvalid():
			return exitBadInput
		case run.Status != plan.Unknown:
			code = exitYes
		}
	}
	return code
}
