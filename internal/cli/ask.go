package cli

import (
	"github.com/spf13/cobra"

	"github.com/decant/decant/internal/engine"
	"github.com/decant/decant/internal/puzzle"
	"github.com/decant/decant/internal/render"
)

// askFlags are the flags of the commands that put one question to one puzzle.
type askFlags struct {
	input    inputFlags
	run      runFlags
	allMoves bool
}

func (a *app) addAskFlags(command *cobra.Command, f *askFlags) {
	f.input.register(command)
	f.run.register(command)
	a.addJSONFlag(command)
	command.Flags().BoolVar(&f.allMoves, "all-moves", false, "list every move, however long the plan")
}

// ask answers a question and prints the result.
func (a *app) ask(f *askFlags, p puzzle.Puzzle, q engine.Question) (puzzle.Result, error) {
	options, err := f.run.options()
	if err != nil {
		return puzzle.Result{}, err
	}
	ctx, stop := f.run.start()
	defer stop()
	result, err := a.answer(ctx, p, q, options)
	if err != nil {
		return result, err
	}
	if a.json {
		return result, a.printJSON(result)
	}
	terminal := render.NewTerminal(a.stdout)
	terminal.AllMoves = f.allMoves
	if err := terminal.Board(a.stdout, p); err != nil {
		return result, err
	}
	return result, terminal.Result(a.stdout, p, result)
}
