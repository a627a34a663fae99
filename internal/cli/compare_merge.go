package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/decant/decant/internal/game/compare"
	"github.com/decant/decant/internal/sys/infile"
)

// merge is compare --merge: it reports on runs that were made elsewhere.
func (a *app) merge(f *compareFlags, flags *pflag.FlagSet, paths []string) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"merge", "csv", "svg", "timeout", "max-memory", "cpuprofile"}, flag.Name) {
			err = fmt.Errorf("--merge solves nothing and prints a table or CSV, so it takes no --%s", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return errors.New("give --merge the files that compare --json has written")
	}
	var merged compare.Merge
	err = a.within(&f.run.budgetFlags, func(ctx context.Context) error {
		for _, path := range paths {
			text, err := a.files.Read(ctx, path)
			if err != nil {
				return err
			}
			if err := merged.Add(ctx, text); err != nil {
				return fmt.Errorf("%s: %w", infile.Name(path), err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	c := &comparison{app: a, flags: f}
	for _, runs := range merged.Puzzles() {
		c.lineup.count(runs[0].Name)
		c.runs, c.exits = append(c.runs, runs...), append(c.exits, compareExit(runs))
	}
	if c.runs == nil {
		return errors.New("the files hold no runs")
	}
	if count, first := merged.Missing(); count > 0 {
		a.note("there is no run on %d of the %d puzzles, from puzzle %d on; is a shard missing?", count, c.runs[0].Puzzles, first)
		c.exits = append(c.exits, exitGaveUp)
	}
	for _, run := range c.runs {
		if run.Contender != "" {
			c.contenders = addContender(c.contenders, contender{name: run.Contender})
		}
	}
	if !f.csv {
		c.lineup.costs = c.runs[0].Costs
		c.table = newCompareTable(a.stdout, c.lineup, c.contenders)
		for _, run := range c.runs {
			c.table.row(run)
		}
	}
	return c.conclude()
}
