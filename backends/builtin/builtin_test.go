package builtin_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/backends/backendtest"
	"github.com/decant/decant/backends/builtin"
	"github.com/decant/decant/model"
)

type threaded struct{ backends.Backend }

func (b threaded) Open(ctx context.Context, config backends.Config) (backends.Session, error) {
	config.Threads = 3
	return b.Backend.Open(ctx, config)
}

// Package backendtest tries one thread itself.
func TestThreadsConform(t *testing.T) { backendtest.Run(t, threaded{builtin.New()}) }

func ExampleNew() {
	ctx := context.Background()
	session, err := builtin.New().Open(ctx, backends.Config{})
	if err != nil {
		panic(err)
	}
	defer session.Close()

	m := model.New()
	rain, wet := m.Bool("rain"), m.Bool("wet")
	if err := session.Assert(ctx, rain.Not().Or(wet)); err != nil {
		panic(err)
	}
	answer, err := session.Check(ctx, rain, wet.Not())
	if err != nil {
		panic(err)
	}
	fmt.Println(answer.Status, "because of", len(answer.Core), "assumptions")
	// Output: unsatisfiable because of 2 assumptions
}
