// Package check verifies certificates. Neither it nor anything that it imports solves or searches,
// and it takes nothing from a certificate on trust: rules and formulas are rebuilt from the subject.
// The format is described in docs/certificate-format.md.
package check

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/decant/decant/internal/check/input"
	"github.com/decant/decant/internal/check/reference"
	"github.com/decant/decant/internal/check/rules"
	"github.com/decant/decant/internal/work"
)

var (
	errNoCertificate = errors.New("the file is not a decant certificate")
	// ErrOtherPuzzle rejects a certificate whose content is not the subject's.
	ErrOtherPuzzle = errors.New("the certificate is for another puzzle, or for other rules")
)

// A Report says what was checked.
type Report struct {
	Header          // zero if it could not be read
	Trusts []string // what the claim rests on besides the checker; nil unless it was accepted
}

// A ReadError is a failure of the reader that a certificate came from.
type ReadError struct{ error }

func (e *ReadError) Unwrap() error { return e.error }

// A source marks the errors of a reader, and ends with its context even if all it reads inflates to nothing.
type source struct {
	ctx context.Context
	io.Reader
}

func (s source) Read(p []byte) (int, error) {
	if err := work.Poll(s.ctx, 0); err != nil {
		return 0, err
	}
	n, err := s.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = &ReadError{err}
	}
	return n, err
}

// Verify returns no error if the certificate's claim holds for the subject. An error that is not the context's, a
// budget.MemoryError or a [*ReadError] says why the certificate is rejected. A maxMemory of 0 is the default budget.
func Verify(ctx context.Context, subject rules.Subject, certificate io.Reader, maxMemory int64) (Report, error) {
	return VerifyChosen(ctx, always(subject), certificate, maxMemory)
}

// A Choice returns the subject that a claim is to be checked against.
type Choice func(Claim) (rules.Subject, error)

func always(subject rules.Subject) Choice {
	return func(Claim) (rules.Subject, error) { return subject, nil }
}

// VerifyChosen is [Verify] where the subject depends on the claim. It also fails with the error of choose.
func VerifyChosen(ctx context.Context, choose Choice, certificate io.Reader, maxMemory int64) (Report, error) {
	text, err := gzip.NewReader(source{ctx, certificate})
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errNoCertificate
	}
	if err != nil {
		return Report{}, err
	}
	report, err := verifyText(ctx, choose, text, maxMemory)
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) {
		err = fmt.Errorf("the file is damaged: %w", err)
	}
	return report, err
}

// VerifyText is [Verify] for a certificate that is already uncompressed.
func VerifyText(ctx context.Context, subject rules.Subject, text io.Reader, maxMemory int64) (Report, error) {
	return verifyText(ctx, always(subject), text, maxMemory)
}

func verifyText(ctx context.Context, choose Choice, text io.Reader, maxMemory int64) (Report, error) {
	memory := input.NewMemory(maxMemory)
	r := input.NewReader(ctx, text, memory)
	header, err := readHeader(r)
	if err != nil {
		return Report{}, err
	}
	subject, err := choose(header.Claim)
	if err != nil {
		return Report{Header: header}, err
	}
	v := verifier{Header: header, subject: subject, in: r, memory: memory}
	if err := v.verify(ctx); err != nil {
		return Report{Header: header}, err
	}
	return Report{header, v.trusts}, nil
}

type verifier struct {
	Header
	subject rules.Subject
	in      *input.Reader
	memory  *input.Memory
	trusts  []string

	divert func(reference.Formula, io.Reader) error // if set, it gets an LRAT proof in place of the checker
}

func (v *verifier) trust(what string) { v.trusts = append(v.trusts, what) }

func (v *verifier) verify(ctx context.Context) error {
	if v.lemmas {
		return v.version2(ctx)
	}
	if v.Puzzle != v.subject.Kind() || v.Content != v.subject.Content() {
		return ErrOtherPuzzle
	}
	v.trust(trustedRules[v.Puzzle])
	if v.HasPlan() {
		if err := v.plan(); err != nil {
			return err
		}
	}
	if err := v.evidence(ctx); err != nil {
		return err
	}
	if v.in.More() { // this also makes gzip compare its checksum
		if _, err := v.in.Text(); err != nil {
			return err
		}
		return v.in.Errorf("the file goes on after the evidence")
	}
	return nil
}

func (v *verifier) plan() error {
	state, play := v.subject.Replay()
	for i := range v.Steps {
		move, err := v.in.Numbers()
		if err != nil {
			return err
		}
		if !play(move) {
			return v.in.Errorf("move %d of the plan is illegal", i+1)
		}
	}
	if !v.subject.Goal(state) {
		return errors.New("the plan does not reach the goal")
	}
	return nil
}

func (v *verifier) evidence(ctx context.Context) error {
	level, isSort := v.subject.(*rules.Sort)
	symbolic, isSymbolic := v.subject.(rules.Symbolic)
	steps, exact := v.Refuted()
	bounded := v.Status != Unsolvable && steps >= 0
	trustSort := func(lemmas ...string) {
		if isSort {
			v.trusts = append(v.trusts, lemmas...)
		}
	}
	switch kind := v.Evidence; {
	case kind == PlanAlone && steps < 0:
		return nil
	case kind == Invariant && isSymbolic:
		return v.invariant(ctx, symbolic.Symbolic())
	case kind == IC3 && isSymbolic:
		return v.inductive(ctx, symbolic.Symbolic())
	case kind == Horizon && isSymbolic && bounded:
		return v.refutation(ctx, reference.Horizon(symbolic.Symbolic(), steps, exact))
	case kind == States:
		trustSort(trustSymmetry)
		return v.closed(ctx, v.subject, unlimited)
	case kind == Depths && bounded:
		trustSort(trustSymmetry, trustCounting)
		return v.closed(ctx, v.subject, steps)
	case kind == Layers && exact:
		trustSort(trustSymmetry, trustCounting)
		return v.closed(ctx, rules.Timed(v.subject, steps), unlimited)
	case kind == BorderStates && isSort:
		v.trust(trustBorders)
		return v.closed(ctx, level.Borders(), unlimited)
	case kind == BorderHorizon && isSort:
		v.trust(trustBorders)
		return v.refutation(ctx, reference.BorderOrder(level.Borders()))
	case kind == CountingBound && isSort && bounded:
		v.trust(trustCounting)
		if bound := level.Bound(level.Start()); bound <= steps {
			return fmt.Errorf("the counting bound is only %d", bound)
		}
		return nil
	}
	return fmt.Errorf("evidence of the kind %.40q cannot show this claim for this puzzle", v.Evidence)
}

var trustedRules = map[string]string{
	"watersort": "the checker's own rules of water sort",
	"jugs":      "the checker's own rules of jugs",
	"system":    "the system's start, actions, forbidden states and goal, as package model defines them",
}

const (
	trustSymmetry = "that tubes of one capacity are interchangeable"
	trustCounting = "the counting bound: it is 0 in a goal, and no move lowers it by more than 1"
	trustBorders  = "the border lemma (Ito et al., 2022): a plan removes the colour borders in an order that the free space allows"
	trustSymbolic = "the checker's symbolic evaluation of each action's effects"
	trustEncoding = "the reference encoding to clauses, version 1"
)
