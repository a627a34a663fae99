package cli

import (
	"github.com/spf13/cobra"

	"github.com/decant/decant/internal/plan"
)

func (a *app) solveCommand() *cobra.Command {
	var flags askFlags
	var maxSteps count
	var all bool
	command := &cobra.Command{
		Use:   "solve PUZZLE",
		Short: "Find a shortest or a cheapest plan, or the solution of a puzzle with no moves",
		Long: `Find a shortest plan or, where moves have costs, a cheapest one; or prove that there is none.
--objective chooses otherwise, and "any" is quickest. For rain water, find how much is trapped.
For a script with no actions, find a best solution, or with --all every one.

PUZZLE is a file, or - for standard input. A water sort level may be plain text: a tube a line,
bottom first, with spaces between colours and - for an empty tube. A PDDL task is a domain and a problem,
in either order, or a problem whose domain lies beside it. A puzzle of your own is a script, FILE.star.`,
		Example: `  decant solve level.txt
  decant solve level.txt --pour single --html plan.html
  decant solve pack.jsonl --level 12 --timeout 30s --json
  decant solve --jugs 3,5 --target 4
  decant solve domain.pddl problem.pddl --objective any --plan-file plan.txt
  decant solve hanoi.star --set discs=4
  decant solve sudoku.star --all --json`,
		RunE: func(_ *cobra.Command, args []string) error {
			what := ""
			if maxSteps.value != nil {
				what = "--max-steps"
			}
			if all {
				return a.solveAll(&flags, args, what)
			}
			result, err := a.ask(&flags, args, what, plan.Question{Limit: maxSteps.value})
			if err != nil {
				return err
			}
			return exitOf(result.Status)
		},
	}
	a.addAskFlags(command, &flags)
	flags.run.registerAim(command)
	command.Flags().StringVar(&flags.html, "html", "", "write a page that steps through the plan to this `file`")
	command.Flags().StringVar(&flags.svg, "svg", "", "write a picture of the puzzle and the plan to this `file`")
	command.Flags().Var(&maxSteps, "max-steps", "ask only about plans of at most this many moves")
	command.Flags().BoolVar(&all, "all", false, "list every solution of a script with no actions")
	return command
}
