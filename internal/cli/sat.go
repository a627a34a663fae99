package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/internal/atomicfile"
	"github.com/decant/decant/internal/budget"
	"github.com/decant/decant/internal/catalog"
	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/cnffile"
	"github.com/decant/decant/internal/cnfsolve"
)

// The exit codes of the SAT competition.
const (
	exitUnknown       exitCode = 0
	exitSatisfiable   exitCode = 10
	exitUnsatisfiable exitCode = 20
)

type satFlags struct {
	budgetFlags
	backend, proof string
	threads        count
	all, mus       bool
}

func (a *app) satCommand() *cobra.Command {
	var f satFlags
	command := &cobra.Command{
		Use:   "sat FILE.cnf",
		Short: "Solve a DIMACS CNF formula",
		Long: `Solve a DIMACS CNF formula, plain or compressed with gzip; - is standard input.

The output and exit codes are those of the SAT competition: 10 satisfiable, 20 unsatisfiable, 0 gave up.
Bad input is 2, and a failed backend 4.`,
		Example: `  decant sat formula.cnf.gz --timeout 5m
  decant sat formula.cnf --proof formula.lrat
  decant sat formula.cnf --mus
  xzcat formula.cnf.xz | decant sat - --backend builtin,cadical`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.check(args); err != nil {
				return usageError(command, err)
			}
			return a.sat(&f, args[0])
		},
	}
	f.register(command)
	command.Flags().StringVar(&f.backend, "backend", "builtin", "the `solver`, or several to race (see \"decant backends\")")
	command.Flags().Var(&f.threads, "threads", "how many cores the builtin solver uses (default 1, which is deterministic)")
	command.Flags().BoolVar(&f.all, "all", false, "print every model, and count them")
	command.Flags().BoolVar(&f.mus, "mus", false, "if unsatisfiable, print the numbers of a minimal set of clauses that conflict")
	command.Flags().StringVar(&f.proof, "proof", "", "if unsatisfiable, write an LRAT proof to this `file`")
	return command
}

func (f *satFlags) check(args []string) error {
	threads, proving := f.threads.or(1), f.proof != ""
	switch {
	case len(args) != 1:
		return errors.New("give one formula: a file, or - for standard input")
	case threads < 1 || threads > maxThreads:
		return fmt.Errorf("--threads must be from 1 to %d", maxThreads)
	case f.all && f.mus || proving && (f.all || f.mus):
		return errors.New("give only one of --all, --mus and --proof")
	case proving && (f.backend != "builtin" || threads > 1):
		return errors.New("only the builtin backend writes proofs, and on one thread")
	}
	return nil
}

// A satRun is one formula on its way to an answer.
type satRun struct {
	*satFlags
	out     *satOutput
	formula *cnffile.Formula
	memory  int64 // what the formula leaves for the solver
}

func (a *app) sat(f *satFlags, path string) error {
	backend, err := catalog.Parse(f.backend)
	if err == nil {
		err = a.probeOutputs([]string{path}, outputFile{"--proof", f.proof})
	}
	if err != nil {
		return err
	}
	ctx, stop := f.start()
	defer stop()
	r := satRun{satFlags: f, out: newSATOutput(a.stdout)}
	if r.formula, err = a.readFormula(ctx, path, int64(f.maxMemory)); err == nil {
		err = r.answer(ctx, backend)
	}
	if reason, spent := budget.SpentIn(ctx, err); spent {
		r.out.gaveUp(reason)
		err = exitUnknown
	}
	if flushErr := r.out.Flush(); flushErr != nil {
		return flushErr
	}
	return err
}

// readFormula returns when ctx ends, even if a pipe or terminal keeps it waiting.
func (a *app) readFormula(ctx context.Context, path string, maxMemory int64) (*cnffile.Formula, error) {
	var formula *cnffile.Formula
	read := func() (err error) {
		name, input := "standard input", a.stdin
		if path != "-" {
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			name, input = path, file
		}
		if formula, err = cnffile.Read(ctx, input, maxMemory); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}
	done := make(chan error, 1)
	go func() { done <- read() }()
	select {
	case err := <-done:
		return formula, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// answer prints the answer and returns its exit code, or an error.
func (r *satRun) answer(ctx context.Context, backend backends.Backend) error {
	if r.formula.Sparse() {
		if r.all {
			return fmt.Errorf("--all: most of the %d declared variables are in no clause, and each doubles the models", r.formula.Variables)
		}
		r.out.names = r.formula.Compact()
	}
	r.memory = max(1, int64(r.maxMemory)-r.formula.Bytes())
	switch {
	case r.proof != "":
		return r.prove(ctx)
	case r.backend == "builtin":
		return r.ask(ctx, cdcl.NewPortfolio(r.threads.or(1), cdcl.Options{MaxMemory: r.memory}))
	}
	session, err := backend.Open(ctx, backends.Config{MaxMemory: r.memory, Threads: r.threads.or(1)})
	if err != nil {
		return failure{err}
	}
	defer session.Close()
	return r.ask(ctx, cnfsolve.OverSession(session))
}

func (r *satRun) ask(ctx context.Context, solver cnfsolve.Solver) error {
	if r.mus {
		subset, model, err := cnfsolve.MUS(ctx, solver, r.formula)
		switch {
		case err != nil:
			return failure{err}
		case model != nil:
			r.out.model(model)
		default:
			r.out.subset(subset)
		}
		return r.out.finish()
	}
	err := cnfsolve.Models(ctx, solver, r.formula, func(model cnfsolve.Model) bool {
		r.out.model(model)
		return r.all && r.out.Flush() == nil
	})
	if err != nil {
		return failure{err}
	}
	code := r.out.finish()
	if r.all {
		r.out.comment("models: %d", r.out.models)
	}
	return code
}

// prove says "unsatisfiable" only once the proof is in place. Any other outcome leaves the file alone.
func (r *satRun) prove(ctx context.Context) error {
	err := atomicfile.Write(r.proof, func(w io.Writer) error {
		solver := cdcl.New(cdcl.Options{Proof: w, ProofNames: r.out.names, MaxMemory: r.memory})
		err := cnfsolve.Models(ctx, solver, r.formula, func(model cnfsolve.Model) bool {
			r.out.model(model)
			return false
		})
		switch {
		case errors.Is(err, cdcl.ErrProofWrite):
			return fmt.Errorf("%s: %w", r.proof, err)
		case err != nil:
			return failure{err}
		case r.out.models > 0:
			return exitSatisfiable
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.out.finish()
}
