package script

// Starlark counts its steps but not its memory, and one step can allocate, or run, without bound. So each such step
// goes through a builtin that first says what it will take, and the heap is measured whenever enough has been taken.

import (
	"context"
	"math"
	"runtime"
	"runtime/metrics"

	"go.starlark.net/starlark"

	"github.com/decant/decant/model"
)

// These limits keep recursion, here and in the solvers, within Go's stack, and arithmetic short.
const (
	maxCalls     = 10_000  // nested calls
	maxNesting   = 200     // lists within lists, where one is compared, hashed or printed
	maxTermDepth = 100_000 // operators within operators
	maxIntBits   = 1 << 16
)

// Rough sizes, in bytes.
const (
	itemBytes  = 16  // of a list
	entryBytes = 128 // of a dict or a set
	termBytes  = 256
)

type meter struct {
	ctx      context.Context
	baseline int64           // the least that the heap has held since the run began
	credit   int64           // the bytes that may be taken or read before the next poll
	building []comprehension // those that are being evaluated
}

type comprehension struct {
	items int     // so far
	keys  []value // of a dict, those that are terms, each as often as it came
}

func heapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// grown returns by how many bytes the heap has grown. Garbage from before the run stops counting once it is collected.
func (m *meter) grown() float64 {
	heap := heapBytes()
	m.baseline = min(m.baseline, heap)
	return float64(heap - m.baseline)
}

func (r *run) poll() { r.pollFor(0) }

// pollFor ends the run if its context has ended, or if need more bytes would not fit.
func (r *run) pollFor(need float64) {
	const stepsPerPoll, bytesPerPoll = 2048, 256 << 10
	r.credit = bytesPerPoll
	r.thread.SetMaxExecutionSteps(r.thread.Steps + stepsPerPoll)
	if err := r.ctx.Err(); err != nil {
		r.fail("%w", err)
	}
	if r.thread.CallStackDepth() > maxCalls {
		r.fail("calls are nested more than %d deep; does a function call itself without end?", maxCalls)
	}
	limit := float64(r.options.MaxMemory)
	if r.grown()+need <= limit {
		return
	}
	if need <= limit {
		runtime.GC()
	}
	// Without some room to spare, every poll would collect.
	if need > limit || r.grown()+need > limit*0.9 {
		r.fail("%w", model.ErrMemory)
	}
}

// work counts bytes that are read, or that have been taken already.
func (r *run) work(bytes int) {
	if r.credit -= int64(bytes); r.credit < 0 {
		r.poll()
	}
}

// reserve must come before n things of a size are allocated.
func (r *run) reserve(n, size int) {
	if need := float64(n) * float64(size); need > float64(r.credit) {
		r.pollFor(need)
	} else if need > 0 {
		r.credit -= int64(need)
	}
}

// grow must come before a list, a dict or a set of n items gets more. Starlark moves one that is full to a larger table
// in a single step, so there must be room for that table beside the old one.
func (r *run) grow(n, more, size int) {
	const interval = 1024
	if more >= interval-n%interval {
		r.reserve(n+min(more, math.MaxInt-n), size)
	} else {
		r.work(more * size)
	}
}

// comprehend counts an item of the innermost comprehension.
func (r *run) comprehend(size int) value {
	n := &r.building[len(r.building)-1].items
	r.grow(*n, 1, size)
	*n++
	return starlark.True
}

// length returns the number of items or bytes in v, and 0 if it has none.
func (r *run) length(v value) int {
	n := starlark.Len(v)
	if iterable, ok := v.(starlark.Iterable); ok && n < 0 && !isTerm(v) {
		n = 0
		for range starlark.Elements(iterable) {
			n++
			r.work(itemBytes)
		}
	}
	return max(n, 0)
}

// A weight describes a value as a tree, in which a part that is shared counts each time.
type weight struct {
	bytes int
	term  *term // the first one in it
}

// weigh ends the run unless v is small and shallow enough for Starlark to hash, compare or print in one step.
func (r *run) weigh(v value) weight {
	var w weight
	r.addWeight(&w, v, 0)
	return w
}

func (r *run) addWeight(w *weight, v value, nesting int) {
	r.nest(nesting)
	bytes := itemBytes
	switch v := v.(type) {
	case *term:
		if bytes = termBytes; w.term == nil {
			w.term = v
		}
	case starlark.String, starlark.Bytes:
		bytes += starlark.Len(v)
	case starlark.Int:
		bytes += bitLen(v) / 3
	case *starlark.Dict:
		for key, item := range v.Entries() {
			r.addWeight(w, key, nesting+1)
			r.addWeight(w, item, nesting+1)
		}
	case starlark.Tuple, *starlark.List, *starlark.Set:
		for item := range starlark.Elements(v.(starlark.Iterable)) {
			r.addWeight(w, item, nesting+1)
		}
	case starlark.Iterable:
		if !isRange(v) { // a view of a string, which prints the string
			bytes += 4 * r.length(v)
		}
	}
	if w.bytes += bytes; int64(w.bytes) > r.options.MaxMemory {
		r.fail("%w", model.ErrMemory)
	}
	r.work(bytes)
}

func (r *run) nest(nesting int) {
	if nesting > maxNesting {
		r.fail("a value is nested more than %d deep; does a list hold itself?", maxNesting)
	}
}

func bitLen(n starlark.Int) int {
	if _, small := n.Int64(); small {
		return 64
	}
	return n.BigInt().BitLen()
}

func (r *run) limitBits(bits int) {
	if bits > maxIntBits {
		r.fail("an integer would have more than %d bits: %w", maxIntBits, model.ErrMemory)
	}
}
