package flatzinc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
	"github.com/decant/decant/solve"
)

// Options are the standard flags of a FlatZinc solver.
type Options struct {
	All          bool      // print every solution or, with an objective, every improvement
	Intermediate bool      // print every improvement
	Limit        int       // if positive: like All, but stop after this many
	FreeSearch   bool      // search annotations need not have the first turn
	Statistics   bool      // end with statistics
	Log          io.Writer // if not nil, for progress
	Solve        []solve.Option
}

// ErrWrite is wrapped, with its cause, by an error from writing the answer.
var ErrWrite = errors.New("cannot write the answer")

type runner struct {
	Options
	out      io.Writer
	compiler *compiler // nil until the model is built

	started, compiled time.Time
	solutions         int
	best              model.Solution
	held              bool // best is not printed yet
	progress          solve.Progress
	reported          bool // progress is set
	gaveUp            string
}

// Run solves a FlatZinc model, and writes each solution and the verdict to out with one call each.
// When a budget runs out it writes the best that it has, and gaveUp names the budget.
// A fault in the source is an [*Error], and a failure of out wraps [ErrWrite].
func Run(ctx context.Context, source string, out io.Writer, options Options) (gaveUp string, err error) {
	r := runner{Options: options, out: out, started: time.Now()}
	complete, err := r.run(ctx, source)
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Message = inUsersTerms(ctx, source, fault.Message)
	}
	var text []byte
	if r.held {
		text = r.compiler.appendSolution(text, r.best)
	}
	if reason, spent := budget.SpentIn(ctx, err); spent {
		r.gaveUp, err = reason, nil
	}
	switch {
	case err != nil:
		text = append(text, errorMarker...)
	case complete && r.solutions > 0:
		text = append(text, completeMarker...)
	case complete:
		text = append(text, unsatisfiableMarker...)
	case r.solutions == 0:
		text = append(text, unknownMarker...)
	}
	if r.Statistics {
		text = r.appendStatistics(text, complete)
	}
	return r.gaveUp, cmp.Or(err, r.write(text))
}

func (r *runner) write(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if _, err := r.out.Write(text); err != nil {
		return fmt.Errorf("%w: %w", ErrWrite, err)
	}
	return nil
}

func (r *runner) logf(format string, args ...any) {
	if r.Log != nil {
		fmt.Fprintf(r.Log, "%% %.2fs: %s\n", time.Since(r.started).Seconds(), fmt.Sprintf(format, args...))
	}
}

// run reports whether the search was complete: there is no further, or no better, solution.
func (r *runner) run(ctx context.Context, source string) (complete bool, err error) {
	p, err := parse(ctx, source)
	if err != nil {
		return false, err
	}
	p.freeSearch = r.FreeSearch
	r.logf("read %d variables and %d constraints", len(p.variables), len(p.constraints))
	if err := p.deriveBounds(ctx); err != nil || p.infeasible {
		return err == nil, err
	}
	c, err := compile(ctx, p)
	if err != nil {
		return false, err
	}
	r.compiler, r.compiled = c, time.Now()
	r.logf("built the model")
	options := append(slices.Clip(r.Solve), solve.WithProgress(r.advance))
	several := r.All || r.Limit > 0
	switch {
	case p.sense != ir.Satisfy:
		return r.follow(solve.Improving(ctx, c.model, options...), several || r.Intermediate)
	case several:
		return r.follow(solve.All(ctx, c.model, c.printed(), options...), true)
	}
	result, err := solve.Satisfy(ctx, c.model, options...)
	r.progress.Stats = result.Stats
	if result.Found() {
		r.solutions, r.best, r.held = 1, result.Solution, true
	} else if result.Status == solve.Unknown {
		r.gaveUp = result.Reason
	}
	return err == nil && result.Status == solve.Unsolvable, err
}

func (r *runner) advance(progress solve.Progress) {
	if r.compiler.sense != ir.Satisfy && (!r.reported || progress.Bound != r.progress.Bound) {
		r.logf("bound %d", progress.Bound)
	}
	r.progress, r.reported = progress, true
}

func (r *runner) objective() int { return r.best.Int(r.compiler.intOf(r.compiler.objective)) }

func (r *runner) follow(solutions iter.Seq2[model.Solution, error], printEach bool) (complete bool, err error) {
	var text []byte
	for solution, err := range solutions {
		if err != nil {
			return false, err
		}
		r.solutions++
		r.best, r.held = solution, !printEach
		if r.compiler.sense != ir.Satisfy {
			r.logf("objective %d", r.objective())
		}
		if printEach {
			text = r.compiler.appendSolution(text[:0], solution)
			if err := r.write(text); err != nil {
				return false, err
			}
		}
		if r.solutions == r.Limit {
			return false, nil
		}
	}
	return true, nil
}

func (r *runner) appendStatistics(text []byte, complete bool) []byte {
	add := func(name string, value any) { text = fmt.Appendf(text, "%%%%%%mzn-stat: %s=%v\n", name, value) }
	seconds := func(from, to time.Time) string { return fmt.Sprintf("%.3f", to.Sub(from).Seconds()) }
	if r.compiler == nil {
		r.compiled = time.Now()
	}
	add("initTime", seconds(r.started, r.compiled))
	add("solveTime", seconds(r.compiled, time.Now()))
	add("nSolutions", r.solutions)
	if r.solutions > 0 && r.compiler.sense != ir.Satisfy {
		add("objective", r.objective())
		if complete {
			add("objectiveBound", r.objective())
		} else if r.reported {
			add("objectiveBound", r.progress.Bound)
		}
	}
	add("boolVariables", r.progress.Stats.Variables)
	add("clauses", r.progress.Stats.Clauses)
	add("failures", r.progress.Stats.Conflicts)
	return append(text, "%%%mzn-stat-end\n"...)
}
