package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/decant/decant/internal/game"
	"github.com/decant/decant/internal/game/render"
	"github.com/decant/decant/internal/plan"
)

// solveAll prints every solution of a script with no actions. Unless what is "", it names a flag that is about plans.
func (a *app) solveAll(f *askFlags, args []string, what string) error {
	if picture := cmp.Or(ifGiven("--html", f.html), ifGiven("--svg", f.svg)); picture != "" {
		return fmt.Errorf("%s draws one solution, so it does not go with --all", picture)
	}
	return a.within(&f.run.budgetFlags, func(ctx context.Context) error {
		level, err := a.loadLevel(ctx, &f.input, args)
		if err != nil {
			return err
		}
		p, declared := level.Puzzle.(game.Declared)
		if !declared {
			return fmt.Errorf("--all lists the solutions of a script with no actions, so it does not apply to %s", level.Puzzle.Describe().Kind)
		}
		if what = cmp.Or(what, f.aboutPlans()); what != "" {
			return game.NoPlan(p, what)
		}
		options, err := f.run.optionsFor(a, p)
		if err != nil {
			return err
		}
		return a.listSolutions(ctx, level, p, options)
	})
}

// listSolutions prints each solution as it is found. A list that was cut short counts as giving up.
func (a *app) listSolutions(ctx context.Context, level game.Level, p game.Declared, o game.Options) (err error) {
	began, terminal := time.Now(), render.NewTerminal(a.stdout)
	if !a.json {
		if err := terminal.Board(a.stdout, level, nil); err != nil {
			return err
		}
	}
	ctx, status := a.watch(ctx, "solving")
	var last game.Result
	var undrawn error
	found := 0
	for last = range game.Solutions(ctx, p, o) {
		last.Seconds = game.SecondsSince(began)
		if last.Solution == nil {
			break
		}
		found++
		status.set("solving: %s so far", render.Count(found, "solution"))
		status.aside(func() {
			if a.json {
				err = a.printJSON(last)
			} else if err = terminal.Solution(a.stdout, found, last.Solution); game.IsUndrawn(err) {
				undrawn, err = cmp.Or(undrawn, err), nil
			}
		})
		if err != nil {
			break
		}
	}
	status.stop()
	last.Seconds = game.SecondsSince(began)
	switch {
	case err != nil:
	case last.Err != nil:
		err = errorOf(last)
	case !a.json:
		err = terminal.Tally(a.stdout, found, last)
	case last.Status != plan.Solved:
		err = a.printJSON(last)
	}
	return cmp.Or[error](err, a.unwritten(undrawn), exitOf(last.Status))
}
