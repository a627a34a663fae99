// Package certify makes certificates. It finds the evidence for a claim afresh, on the checker's own rules and
// reference encodings, so that a certificate does not depend on the engine that answered or on how that is tuned.
package certify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/decant/decant/internal/budget"
	"github.com/decant/decant/internal/check"
	"github.com/decant/decant/internal/check/invariant"
	"github.com/decant/decant/internal/check/rules"
	"github.com/decant/decant/internal/prove"
	"github.com/decant/decant/internal/turns"
)

// A Request asks for a certificate.
type Request struct {
	Subject   rules.Subject
	Claim     check.Claim
	Plan      [][]int        // if the claim has one: its moves, as [rules.Subject.Replay] takes them
	PreferSAT bool           // give LRAT proofs a head start over sets of states, and not the other way round
	Only      check.Evidence // if set, no other kind will do
	MaxMemory int64          // 0 means the default
}

// A Certificate is a whole file that the checker has accepted.
type Certificate struct {
	Evidence check.Evidence
	Bytes    []byte
}

var (
	// errTooWeak ends a method that cannot show the claim, which may be true all the same.
	errTooWeak = errors.New("no kind of evidence that was tried can show it")
	errFalse   = errors.New("there is a plan that it denies")
)

const (
	headStart  = 500 * time.Millisecond
	solverPoll = 500 * time.Microsecond
	searchPoll = 2 * time.Microsecond
)

// A method writes one kind of evidence.
type method struct {
	evidence check.Evidence
	write    func(context.Context, *writer) error
	poll     time.Duration // 0 if it is quick, and needs no race
}

type maker struct {
	Request
	invariant invariant.Invariant // of a symbolic subject
}

// Make finds evidence, by whichever kind gets there first, and checks it. The outcome does not depend on the clock.
// An error that is no spent budget means that the claim is false, or that something is broken.
func Make(ctx context.Context, r Request) (Certificate, error) {
	r.MaxMemory = cmp.Or(r.MaxMemory, budget.DefaultMemory)
	m := &maker{Request: r}
	methods, err := m.methods(ctx)
	if err != nil {
		return Certificate{}, err
	}
	methods = slices.DeleteFunc(methods, func(way method) bool { return r.Only != "" && way.evidence != r.Only })
	certificate, err := m.race(ctx, methods)
	if err == nil {
		_, err = check.Verify(ctx, r.Subject, bytes.NewReader(certificate.Bytes), r.MaxMemory)
	}
	if _, spent := budget.Spent(err); err != nil && !spent {
		err = fmt.Errorf("the claim that %v failed its check: %w", r.Claim, err)
	}
	if err != nil {
		return Certificate{}, err
	}
	return certificate, nil
}

// methods lists the kinds of evidence that might show the claim, the quick ones first.
func (m *maker) methods(ctx context.Context) (methods []method, err error) {
	steps, exact := m.Claim.Refuted()
	bounded, planless := m.Claim.Status != check.Unsolvable, !m.Claim.HasPlan()
	offer := func(applies bool, evidence check.Evidence, poll time.Duration, write func(context.Context, *writer) error) {
		if applies {
			methods = append(methods, method{evidence, write, poll})
		}
	}
	nothing := func(context.Context, *writer) error { return nil }
	offer(steps < 0, check.PlanAlone, 0, nothing)
	switch subject := m.Subject.(type) {
	case *rules.Sort:
		offer(bounded && subject.Bound(subject.Start()) > steps, check.CountingBound, 0, nothing)
		offer(planless, check.BorderStates, searchPoll, relaxed(m.closedSet(subject.Borders(), nil)))
		offer(planless, check.BorderHorizon, solverPoll, relaxed(m.borderOrder(subject.Borders())))
	case rules.Symbolic:
		s := subject.Symbolic()
		if planless {
			found, err := prove.Guess(ctx, s)
			if err != nil {
				return nil, err
			}
			m.invariant = found.Invariant
			offer(found.Reason != "", check.Invariant, 0, m.writeInvariant)
		}
		offer(bounded, check.Horizon, solverPoll, m.horizon(s))
		if bounded {
			offer(planless, check.IC3, solverPoll, relaxed(m.inductive(s)))
		} else {
			offer(true, check.IC3, solverPoll, m.inductive(s))
		}
	}
	// The rules have scratch memory, and only one of these is offered.
	offer(!bounded, check.States, 4*searchPoll, m.closedSet(m.Subject, nil))
	offer(bounded && !exact, check.Depths, 4*searchPoll, m.closedSet(m.Subject, &steps))
	offer(exact, check.Layers, 4*searchPoll, m.closedSet(rules.Timed(m.Subject, steps), nil))
	return methods, nil
}

// relaxed marks a method that tries to show more than is claimed.
func relaxed(write func(context.Context, *writer) error) func(context.Context, *writer) error {
	return func(ctx context.Context, w *writer) error {
		err := write(ctx, w)
		if errors.Is(err, errFalse) {
			return errTooWeak
		}
		return err
	}
}

func (m *maker) race(ctx context.Context, methods []method) (certificate Certificate, err error) {
	err = errTooWeak
	settled := false
	var tasks []turns.Task
	for _, way := range methods {
		task := turns.Task{Poll: way.poll, Run: func(ctx context.Context) bool {
			file, failure := m.attempt(ctx, way)
			if !settled && !errors.Is(failure, errTooWeak) {
				_, overdrawn := errors.AsType[*budget.MemoryError](failure)
				certificate, err, settled = Certificate{way.evidence, file}, failure, !overdrawn
			}
			return settled
		}}
		if way.poll != 0 && (way.poll == solverPoll) != m.PreferSAT {
			task.Delay = headStart
			if !m.PreferSAT {
				task.Yield = 8
			}
		}
		tasks = append(tasks, task)
	}
	if len(tasks) > 0 {
		slices.SortStableFunc(tasks, func(a, b turns.Task) int { return cmp.Compare(a.Delay, b.Delay) })
		turns.Race(ctx, tasks...)
	}
	if !settled {
		err = cmp.Or(ctx.Err(), err)
	}
	return certificate, err
}

func (m *maker) attempt(ctx context.Context, way method) ([]byte, error) {
	w := newWriter(m.MaxMemory / 4)
	w.header(check.Header{Puzzle: m.Subject.Kind(), Content: m.Subject.Content(), Claim: m.Claim, Evidence: way.evidence})
	for _, move := range m.Plan {
		w.line(move...)
	}
	if err := way.write(ctx, w); err != nil {
		return nil, err
	}
	return w.finish()
}
