package backends_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/backends/backendtest"
	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/model"
)

// A puppet is a backend, and its only session, that does as a test says.
type puppet struct {
	name               string
	openErr, assertErr error
	check              func(context.Context) (backends.Status, error)
	config             backends.Config
	running, closed    atomic.Int32
}

func (p *puppet) Name() string { return p.name }

func (p *puppet) Open(_ context.Context, config backends.Config) (backends.Session, error) {
	p.config = config
	return p, p.openErr
}

func (p *puppet) Assert(context.Context, ...model.Bool) error { return p.assertErr }

func (p *puppet) Check(ctx context.Context, _ ...model.Bool) (backends.Answer, error) {
	p.running.Add(1)
	defer p.running.Add(-1)
	status, err := p.check(ctx)
	return backends.Answer{Status: status, Backend: p.name}, err
}

func (p *puppet) Stats() backends.Stats { return backends.Stats{Conflicts: 1} }

func (p *puppet) Close() error {
	p.closed.Add(1)
	return nil
}

func saying(status backends.Status, err error) func(context.Context) (backends.Status, error) {
	return func(context.Context) (backends.Status, error) { return status, err }
}

func stalling(ctx context.Context) (backends.Status, error) {
	<-ctx.Done()
	return backends.Unknown, ctx.Err()
}

func startRace(t *testing.T, racers ...backends.Backend) backends.Session {
	t.Helper()
	session, err := backends.Race(racers...).Open(t.Context(), backends.Config{MaxMemory: 600, Seed: 7})
	if err == nil {
		err = session.Assert(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestRaceConforms(t *testing.T) { backendtest.Run(t, backends.Race(builtin.New(), builtin.New())) }

func TestRaceLoserStopsAndRacesAgain(t *testing.T) {
	hare, tortoise := &puppet{name: "hare", check: saying(backends.Satisfiable, nil)}, &puppet{name: "tortoise", check: stalling}
	session := startRace(t, hare, tortoise)
	for _, winner := range []string{"hare", "tortoise"} {
		answer, err := session.Check(t.Context())
		if err != nil || answer.Backend != winner || hare.running.Load()+tortoise.running.Load() != 0 {
			t.Errorf("got %+v, %v; want %s to win and both to have stopped", answer, err, winner)
		}
		hare.check, tortoise.check = tortoise.check, hare.check
	}
	if want := (backends.Config{MaxMemory: 300, Seed: 8}); tortoise.config != want {
		t.Errorf("the second racer got %+v, want %+v", tortoise.config, want)
	}
}

func TestRaceOutlivesFailures(t *testing.T) {
	fault := errors.New("broken")
	racers := []*puppet{
		{name: "open", openErr: fault},
		{name: "assert", assertErr: fault},
		{name: "check", check: saying(backends.Unsatisfiable, fault)},
		{name: "mute", check: saying(backends.Unknown, nil)},
		{name: "sound", check: saying(backends.Satisfiable, nil)},
	}
	session := startRace(t, racers[0], racers[1], racers[2], racers[3], racers[4])
	if answer, err := session.Check(t.Context()); err != nil || answer.Backend != "sound" {
		t.Errorf("got %+v, %v", answer, err)
	}
	racers[4].check = saying(backends.Unknown, errors.New("worn out"))
	if answer, err := session.Check(t.Context()); answer.Status != backends.Unknown || !errors.Is(err, fault) || !strings.Contains(err.Error(), "worn out") {
		t.Errorf("with none left, got %+v, %v", answer, err)
	}
	if err := session.Close(); err != nil || session.Stats().Conflicts != 4 {
		t.Errorf("got %+v, %v", session.Stats(), err)
	}
	for i, racer := range racers {
		if got := int(racer.closed.Load()); got != min(i, 1) {
			t.Errorf("%s was closed %d times", racer.name, got)
		}
	}
}

func TestRaceReportsDisagreement(t *testing.T) {
	session := startRace(t, &puppet{name: "a", check: saying(backends.Satisfiable, nil)}, &puppet{name: "b", check: saying(backends.Unsatisfiable, nil)})
	if answer, err := session.Check(t.Context()); answer.Status != backends.Unknown || err == nil || !strings.Contains(err.Error(), "b says unsatisfiable") {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestRaceOfNone(t *testing.T) {
	if _, err := backends.Race().Open(t.Context(), backends.Config{}); err == nil {
		t.Error("opened")
	}
}
