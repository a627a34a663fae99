package cli

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/spf13/cobra"

	"github.com/decant/decant/internal/work/budget"
)

// budgetFlags are --timeout and --max-memory.
type budgetFlags struct {
	timeout   duration
	maxMemory byteSize
}

func (f *budgetFlags) register(command *cobra.Command) {
	f.maxMemory = byteSize(budget.DefaultMemory)
	command.Flags().Var(&f.timeout, "timeout", "give up after this long, such as 30s or 5m")
	command.Flags().Var(&f.maxMemory, "max-memory", "give up rather than use more memory than this")
}

// runtimeAllowance is the memory that no budget counts.
const runtimeAllowance = 32 << 20

// within runs a command, from its reading on, in a context that ends at the timeout, on Ctrl-C, or when the process
// passes the memory budget.
func (a *app) within(f *budgetFlags, command func(context.Context) error) error {
	ctx, stop := f.start()
	defer stop()
	a.files.MaxMemory = int64(f.maxMemory)
	return withCause(ctx, command(ctx))
}

// leastReadingTime keeps a timeout that is meant for solving one level of many from cutting off a working pipe.
const leastReadingTime = 250 * time.Millisecond

// withinEach is [app.within] for a command whose timeout is for each level of a pack. The same time is allowed for
// each wait for input and, if one level is picked, for finding it.
func (a *app) withinEach(f *budgetFlags, picks bool, read, work func(context.Context) error) error {
	ctx, stop := interruptible()
	defer stop()
	defer f.paceCollector()()
	reading := budgetFlags{maxMemory: f.maxMemory}
	if a.files.MaxMemory = int64(f.maxMemory); f.timeout > 0 {
		a.files.Patience = max(time.Duration(f.timeout), leastReadingTime)
	}
	if picks {
		reading.timeout = duration(a.files.Patience)
	}
	readCtx, stopReading := reading.limit(ctx)
	_, err := await(readCtx, func() (struct{}, error) { return struct{}{}, read(readCtx) })
	err = withCause(readCtx, err)
	if stopReading(); err != nil {
		return err
	}
	return work(ctx)
}

// withCause makes the error of work that was cancelled name the budget that ran out.
func withCause(ctx context.Context, err error) error {
	if errors.Is(err, context.Canceled) {
		return errors.Join(context.Cause(ctx), err)
	}
	return err
}

// await returns soon after ctx ends, even if read is in a step that cannot be cut short. The command must then end.
func await[T any](ctx context.Context, read func() (T, error)) (T, error) {
	const grace = 50 * time.Millisecond // so that a small file is read under any timeout
	var value, none T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return value, err
	case <-time.After(grace):
		return none, ctx.Err()
	}
}

func (f *budgetFlags) start() (context.Context, context.CancelFunc) {
	ctx, stopSignals := interruptible()
	restore := f.paceCollector()
	ctx, stop := f.limit(ctx)
	return ctx, func() { stop(); restore(); stopSignals() }
}

// paceCollector has garbage collected before it takes the process past the memory budget. It also keeps a large heap
// from doubling between collections, which are cheap since clauses and states hold no pointers.
func (f *budgetFlags) paceCollector() (restore func()) {
	const large, growth = 128 << 20, 35
	previous := debug.SetMemoryLimit(int64(f.maxMemory) + runtimeAllowance)
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		if os.Getenv("GOGC") == "" && awaitHeap(ctx, large) {
			defer debug.SetGCPercent(debug.SetGCPercent(growth))
			<-ctx.Done()
		}
	}()
	return func() { stop(); debug.SetMemoryLimit(previous) }
}

// awaitHeap waits until the live heap passes so many bytes, and reports false if ctx ends first.
func awaitHeap(ctx context.Context, bytes int64) bool {
	live, ticker := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, time.NewTicker(20*time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
			if metrics.Read(live); live[0].Value.Uint64() > uint64(bytes) {
				return true
			}
		}
	}
}

// limit applies the budgets to one run, which may be one of many.
func (f *budgetFlags) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stopGuard := guardMemory(ctx, int64(f.maxMemory))
	if f.timeout == 0 {
		return ctx, stopGuard
	}
	ctx, stopTimer := context.WithTimeout(ctx, time.Duration(f.timeout))
	return ctx, func() { stopTimer(); stopGuard() }
}

// guardMemory is the last resort behind the engines' own accounting, which rests on estimates.
func guardMemory(parent context.Context, limit int64) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		if awaitHeap(ctx, limit+runtimeAllowance) {
			cancel(&budget.MemoryError{What: "the process", Limit: limit})
		}
	}()
	return ctx, func() {
		if cancel(nil); budget.Overdrawn(context.Cause(ctx)) {
			runtime.GC() // or the next run would be stopped for what this one held
		}
	}
}
