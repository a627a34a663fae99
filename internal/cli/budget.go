package cli

import (
	"context"
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/decant/decant/internal/budget"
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

// start returns a context that ends at the timeout, on Ctrl-C, or when the process passes the memory budget.
// Call it after reading standard input, which Ctrl-C would no longer interrupt.
func (f *budgetFlags) start() (context.Context, context.CancelFunc) {
	ctx, stopSignals := interruptible()
	restore := f.paceCollector()
	ctx, stop := f.limit(ctx)
	return ctx, func() { stop(); restore(); stopSignals() }
}

// paceCollector has garbage collected before it takes the process past the memory budget.
func (f *budgetFlags) paceCollector() (restore func()) {
	previous := debug.SetMemoryLimit(int64(f.maxMemory) + runtimeAllowance)
	return func() { debug.SetMemoryLimit(previous) }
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
		live, ticker := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, time.NewTicker(20*time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if metrics.Read(live); live[0].Value.Uint64() > uint64(limit+runtimeAllowance) {
					cancel(&budget.MemoryError{What: "the process", Limit: limit})
				}
			}
		}
	}()
	return ctx, func() {
		if cancel(nil); budget.Overdrawn(context.Cause(ctx)) {
			runtime.GC() // or the next run would be stopped for what this one held
		}
	}
}

// A duration is a flag's length of time. A bare number is seconds, and 0 is no limit.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil && strings.Trim(text, "0123456789.") == "" {
		parsed, err = time.ParseDuration(text + "s")
	}
	if err != nil || parsed < 0 {
		return errors.New("give a length of time, such as 500ms, 30s or 5m")
	}
	*d = duration(parsed)
	return nil
}

// A byteSize is a flag's amount of memory. KB, MB and so on are powers of 1000; KiB and K of 1024.
type byteSize int64

func (b *byteSize) Type() string   { return "size" }
func (b *byteSize) String() string { return strings.ReplaceAll(budget.Bytes(int64(*b)), " ", "") }

func (b *byteSize) Set(text string) error {
	units := map[string]float64{"": 1, "b": 1}
	for i, prefix := range []string{"k", "m", "g", "t"} {
		binary := math.Pow(1024, float64(i+1))
		units[prefix], units[prefix+"ib"], units[prefix+"b"] = binary, binary, math.Pow(1000, float64(i+1))
	}
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	bytes := number * units[strings.ToLower(strings.TrimSpace(unit))]
	if err != nil || bytes < 1 || bytes > 1<<60 {
		return errors.New("give an amount of memory, such as 512MiB or 4GiB")
	}
	*b = byteSize(bytes)
	return nil
}
