package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/decant/decant/internal/atomicfile"
	"github.com/decant/decant/internal/puzzle"
	"github.com/decant/decant/internal/render"
)

// pictureFlags name the files that show a result.
type pictureFlags struct{ html, svg string }

func (f *pictureFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.html, "html", "", "write a page that steps through the plan to this `file`")
	command.Flags().StringVar(&f.svg, "svg", "", "write a picture of the puzzle and the plan to this `file`")
}

// probe finds out before the work whether the files can be written, and without harm to the puzzle's own.
func (f *pictureFlags) probe(command *cobra.Command, inputs []string) error {
	if f.html != "" && filepath.Clean(f.html) == filepath.Clean(f.svg) {
		return errors.New("--html and --svg name the same file")
	}
	for _, flag := range []string{"html", "svg"} {
		if !command.Flags().Changed(flag) {
			continue
		}
		path := command.Flags().Lookup(flag).Value.String()
		if path == "-" {
			return fmt.Errorf("--%s takes the name of a file, not -", flag)
		}
		for _, input := range inputs {
			if isSameFile(path, input) {
				return fmt.Errorf("--%s would overwrite the puzzle %s", flag, input)
			}
		}
		if err := atomicfile.Probe(path); err != nil {
			return err
		}
	}
	return nil
}

func (f *pictureFlags) write(p puzzle.Puzzle, r puzzle.Result) error {
	save := func(path string, draw func(io.Writer, puzzle.Puzzle, puzzle.Result) error) error {
		if path == "" {
			return nil
		}
		return atomicfile.Write(path, func(w io.Writer) error { return draw(w, p, r) })
	}
	return errors.Join(save(f.html, render.HTML), save(f.svg, render.SVG))
}
