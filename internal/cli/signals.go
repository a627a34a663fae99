package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoTime is how long a further signal counts as the same request. Launchers such as timeout and sudo
// send one to the process, and it gets another as a member of their group.
const echoTime = 500 * time.Millisecond

// exitClosedPipe is what a shell reports of a program that SIGPIPE has killed.
const exitClosedPipe exitCode = 128 + exitCode(syscall.SIGPIPE)

// interruptible returns a context that ends on Ctrl-C or a request to terminate. A second Ctrl-C kills.
// Meanwhile a closed standard output is an error and does not kill, so that temporary files are removed.
func interruptible() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	unheeded := make(chan os.Signal, 1)
	signal.Notify(unheeded, syscall.SIGPIPE)
	ctx, restore := signal.NotifyContext(context.Background(), signals...)
	unhook := context.AfterFunc(ctx, func() { time.AfterFunc(echoTime, restore) })
	return ctx, func() {
		signal.Stop(unheeded)
		if unhook() {
			restore()
		}
	}
}

// readerLeft reports whether err comes from writing to a standard output that nobody reads, as after "| head".
func readerLeft(err error) bool {
	write, isWrite := errors.AsType[*fs.PathError](err)
	return isWrite && write.Path == os.Stdout.Name() && errors.Is(write, syscall.EPIPE)
}
