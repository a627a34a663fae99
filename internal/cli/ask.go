package cli

import (
	"cmp"
	"errors"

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

	certificate certificateFlag
	pictures    pictureFlags // registered by solve alone
}

func (a *app) addAskFlags(command *cobra.Command, f *askFlags) {
	f.input.register(command)
	f.run.register(command)
	f.certificate.register(command)
	a.addJSONFlag(command)
	command.Flags().BoolVar(&f.allMoves, "all-moves", false, "list every move, however long the plan")
}

// ask answers a question and prints the result.
func (a *app) ask(f *askFlags, p puzzle.Puzzle, q engine.Question) (puzzle.Result, error) {
	options, err := f.run.options()
	if err == nil {
		err = f.certificate.probe(p)
	}
	if err != nil {
		return puzzle.Result{}, err
	}
	ctx, stop := f.run.start()
	defer stop()
	result, err := a.answer(ctx, p, q, options)
	if err != nil {
		return result, err
	}
	late := a.certify(ctx, f.certificate, p, q, options, &result)
	if late != nil && !errors.Is(late, exitGaveUp) {
		return result, late
	}
	if err := f.pictures.write(p, result); err != nil {
		return result, err
	}
	if a.json {
		return result, cmp.Or(a.printJSON(result), late)
	}
	terminal := render.NewTerminal(a.stdout)
	terminal.AllMoves = f.allMoves
	if err := terminal.Board(a.stdout, p); err != nil {
		return result, err
	}
	return result, cmp.Or(terminal.Result(a.stdout, p, result), late)
}
