package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/decant/decant/internal/atomicfile"
	"github.com/decant/decant/internal/budget"
	"github.com/decant/decant/internal/certify"
	"github.com/decant/decant/internal/check"
	"github.com/decant/decant/internal/check/subject"
	"github.com/decant/decant/internal/engine"
	"github.com/decant/decant/internal/puzzle"
)

// certificateFlag is --certificate, on the commands that write one. Its path is nil until it is given.
type certificateFlag struct{ path *string }

func (f *certificateFlag) register(command *cobra.Command) {
	command.Flags().Func("certificate", "write the evidence for the answer to this `file`", func(path string) error {
		if path == "-" {
			return errors.New("give a file; standard output has the result")
		}
		f.path = &path
		return nil
	})
}

// probe finds, before any work, what would keep a certificate from being written.
func (f *certificateFlag) probe(p puzzle.Puzzle) error {
	switch {
	case f.path == nil:
		return nil
	case p.Rain != nil:
		return errNoPlan("--certificate")
	}
	return atomicfile.Probe(*f.path)
}

// certify writes the certificate that was asked for, and names it in the result.
// If a budget runs out the answer still stands, so it says that, and its error is exitGaveUp.
func (a *app) certify(ctx context.Context, f certificateFlag, p puzzle.Puzzle, q engine.Question, o engine.Options, result *puzzle.Result) error {
	if f.path == nil {
		return nil
	}
	if result.Status == puzzle.Unknown {
		a.note("no certificate was written, as there is no answer")
		return nil
	}
	request := certify.Request{
		Subject: subject.Of(p), Claim: check.Claim{Status: check.Status(result.Status)},
		PreferSAT: o.Engine == engine.SAT, MaxMemory: o.MaxMemory,
	}
	if result.HasPlan() {
		request.Claim.Steps, request.Plan = len(result.Moves), subject.Plan(result.Moves)
	} else if result.Status != puzzle.Unsolvable {
		request.Claim.Steps = *q.Steps
	}
	status := a.startStatus("writing the certificate")
	certificate, err := certify.Make(ctx, request)
	status.stop()
	if reason, spent := budget.SpentIn(ctx, err); spent {
		a.note("no certificate was written: %s", reason)
		return exitGaveUp
	}
	if err != nil {
		return failure{err}
	}
	result.Certificate, result.Evidence = *f.path, string(certificate.Evidence)
	return atomicfile.Write(*f.path, func(w io.Writer) error {
		_, err := w.Write(certificate.Bytes)
		return err
	})
}
