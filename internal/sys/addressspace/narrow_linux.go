package addressspace

import (
	"io"
	"log"
	"math"
	"syscall"
)

func narrow() (restore func()) {
	const reservation, unlimited = 1 << 32, math.MaxUint64
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur == unlimited {
		return func() {}
	}
	// A soft limit may be lowered, and raised back as far as the hard one, so neither call can fail.
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: min(limit.Cur, reservation), Max: limit.Max})
	output := log.Writer()
	log.SetOutput(io.Discard)
	return func() {
		log.SetOutput(output)
		_ = syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
	}
}
