package cli

import (
	"context"
	"io"

	"github.com/decant/decant/internal/atomicfile"
	"github.com/decant/decant/internal/budget"
	"github.com/decant/decant/internal/certify"
	"github.com/decant/decant/internal/check"
	"github.com/decant/decant/internal/check/subject"
	"github.com/decant/decant/internal/engine"
	"github.com/decant/decant/internal/puzzle"
)

// certify writes the certificate that was asked for, and names it in the result.
// If a budget runs out or the file cannot be written, the answer still stands: it says so, and its error is an [exitCode].
func (a *app) certify(ctx context.Context, path string, p puzzle.Puzzle, q engine.Question, o engine.Options, result *puzzle.Result) error {
	if path == "" {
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
	err = atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(certificate.Bytes)
		return err
	})
	if err == nil {
		result.Certificate, result.Evidence = path, string(certificate.Evidence)
	}
	return a.unwritten(err)
}
