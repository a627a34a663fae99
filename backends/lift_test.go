package backends_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/model"
)

// A scripted solver gives a set answer, whatever the clauses.
type scripted struct {
	status backends.Status
	core   func(assumptions []backends.Lit) []backends.Lit

	assumptions, hints []backends.Lit
	closed             int
}

func (s *scripted) Add([]backends.Lit)        {}
func (s *scripted) Value(l backends.Lit) bool { return slices.Contains(s.hints, l) }
func (s *scripted) Core() []backends.Lit      { return s.core(s.assumptions) }
func (s *scripted) Hint(l backends.Lit)       { s.hints = append(s.hints, l) }
func (s *scripted) Conflicts() int64          { return 7 }
func (s *scripted) Close() error              { s.closed++; return nil }

func (s *scripted) Solve(_ context.Context, assumptions []backends.Lit) (backends.Status, error) {
	s.assumptions = slices.Clone(assumptions)
	return s.status, nil
}

func (s *scripted) session(t *testing.T) backends.Session {
	t.Helper()
	open := func(context.Context, backends.Config) (backends.Solver, error) { return s, nil }
	session, err := backends.Lift("scripted", open).Open(t.Context(), backends.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestLiftPassesOnHintsAndCounts(t *testing.T) {
	m := model.New()
	p, q := m.Bool("p"), m.Bool("q")
	m.Hint(q.Int(), 1)
	session := (&scripted{status: backends.Satisfiable}).session(t)
	if err := session.Assert(t.Context(), p.Or(q)); err != nil {
		t.Fatal(err)
	}
	late := m.Int("late", 3, 5)
	answer, err := session.Check(t.Context())
	if s := answer.Solution; err != nil || answer.Backend != "scripted" || s.Bool(p) || !s.Bool(q) || s.Int(late) != 3 {
		t.Errorf("got %v from %q: p %t, q %t, late %d", err, answer.Backend, s.Bool(p), s.Bool(q), s.Int(late))
	}
	if got, want := session.Stats(), (backends.Stats{Variables: 3, Clauses: 2, Conflicts: 7}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestLiftTranslatesTheCore(t *testing.T) {
	m := model.New()
	p, q := m.Bool("p"), m.Bool("q")
	last := func(assumptions []backends.Lit) []backends.Lit { return assumptions[len(assumptions)-1:] }
	answer, err := (&scripted{status: backends.Unsatisfiable, core: last}).session(t).Check(t.Context(), q.Not(), p, q.Not())
	if err != nil || !slices.Equal(answer.Core, []model.Bool{q.Not()}) {
		t.Errorf("got %v, %v", answer.Core, err)
	}
}

func TestLiftRefusesBadAnswers(t *testing.T) {
	foreign := func([]backends.Lit) []backends.Lit { return []backends.Lit{99} }
	for name, solver := range map[string]*scripted{
		"unknown without an error": {status: backends.Unknown},
		"no status at all":         {status: 10},
		"a foreign core":           {status: backends.Unsatisfiable, core: foreign},
	} {
		if answer, err := solver.session(t).Check(t.Context(), model.New().Bool("p")); err == nil || answer.Status != backends.Unknown {
			t.Errorf("%s: got %v, %v", name, answer.Status, err)
		}
	}
}

func TestLiftAfterAnEndedContext(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	solver, p := &scripted{status: backends.Satisfiable}, model.New().Bool("p")
	session := solver.session(t)
	if _, err := session.Check(ended, p); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := session.Check(t.Context(), p); err != nil {
		t.Fatalf("after a cancelled Check: %v", err)
	}
	if err := session.Assert(ended, p); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := session.Check(t.Context()); err == nil {
		t.Error("a session that lacks a constraint gave an answer")
	}
	if err := errors.Join(session.Close(), session.Close()); err != nil || solver.closed != 1 {
		t.Errorf("closed %d times: %v", solver.closed, err)
	}
}
