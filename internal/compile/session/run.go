// Package session hands expression graphs to a backend, and checks what comes back.
// A [Run] is the sessions behind one answer, a [Session] takes the terms of one graph, and a [Problem] is a static model
// that is presolved before it is loaded into one.
package session

import (
	"cmp"
	"context"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
	"github.com/decant/decant/model"
)

// Presolved stands for the backend's name where none had to run.
const Presolved = "presolve"

// Settings say how formulas are decided. They are a [backends.Backend] whose sessions may be given a work meter.
type Settings struct {
	Backend    backends.Backend
	Config     backends.Config
	NoPresolve bool
	// Propagators lets the builtin backend use them. The planner's formulas are tuned for clauses alone.
	Propagators bool
}

// WithDefaults fills in the builtin backend and the default memory budget, where none is set.
func (s Settings) WithDefaults() Settings {
	if s.Backend == nil {
		s.Backend = builtin.New()
	}
	if s.Config.MaxMemory <= 0 {
		s.Config.MaxMemory = budget.DefaultMemory
	}
	return s
}

// CountsWork reports whether the backend tells the work meter of all that it does.
func (s Settings) CountsWork() bool {
	counter, ok := s.Backend.(interface{ CountsWork(backends.Config) bool })
	return ok && counter.CountsWork(s.Config)
}

// Scheduler goes by counted work, which is deterministic, where the backend lets it, and otherwise by the clock.
func (s Settings) Scheduler() work.Scheduler {
	if s.CountsWork() {
		return work.Interleave
	}
	return work.Race
}

// Name implements [backends.Backend].
func (s Settings) Name() string { return s.Backend.Name() }

// Open implements [backends.Backend].
func (s Settings) Open(ctx context.Context, config backends.Config) (backends.Session, error) {
	s.Config = config
	if !s.CountsWork() {
		ctx = work.Foreign(ctx, work.Interval)
	}
	inner, err := s.Backend.Open(ctx, config)
	if lazy, ok := inner.(interface{ KeepEager() }); ok && !s.Propagators {
		lazy.KeepEager()
	}
	if s.CountsWork() {
		return inner, err
	}
	return foreign{inner}, err
}

// A foreign session is kept from the work meter, since it may use several goroutines.
type foreign struct{ backends.Session }

func (f foreign) Assert(ctx context.Context, constraints ...model.Bool) error {
	return f.Session.Assert(work.Foreign(ctx, work.Interval), constraints...)
}

func (f foreign) Check(ctx context.Context, assumptions ...model.Bool) (backends.Answer, error) {
	return f.Session.Check(work.Foreign(ctx, work.Interval), assumptions...)
}

// Stats measure the work behind an answer. What was not counted is 0.
type Stats struct {
	Variables int64 // of the largest formula
	Clauses   int64 // of the largest formula
	Conflicts int64
	States    int64 // stored by searches
	// CutShort lists the parts of the analysis that stopped early, with commas between them.
	CutShort string
}

// Plus returns the stats of two pieces of work together.
func (s Stats) Plus(t Stats) Stats {
	return Stats{max(s.Variables, t.Variables), max(s.Clauses, t.Clauses), s.Conflicts + t.Conflicts, s.States + t.States, cmp.Or(s.CutShort, t.CutShort)}
}

func statsOf(s backends.Stats) Stats {
	return Stats{Variables: s.Variables, Clauses: s.Clauses, Conflicts: s.Conflicts}
}

// A Run is any number of sessions that work towards one answer. It is used by one goroutine at a time.
type Run struct {
	Settings
	Answered string // the backend behind the latest verdict

	closed Stats // of the sessions that have ended
	open   []*Session
}

// NewRun returns a run that has done no work yet.
func NewRun(s Settings) *Run { return &Run{Settings: s, Answered: Presolved} }

// Count adds work that was done outside the run's open sessions.
func (r *Run) Count(more backends.Stats) { r.closed = r.closed.Plus(statsOf(more)) }

// Stats returns the totals so far.
func (r *Run) Stats() Stats {
	total := r.closed
	for _, s := range r.open {
		total = total.Plus(s.Stats())
	}
	return total
}

// Stats returns the totals of a session that is open.
func (s *Session) Stats() Stats { return statsOf(s.inner.Stats()) }
