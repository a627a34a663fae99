package check

import (
	"bytes"
	"context"
	"hash/maphash"
	"math"
	"math/bits"

	"github.com/decant/decant/internal/budget"
	"github.com/decant/decant/internal/check/input"
	"github.com/decant/decant/internal/ir"
)

// A stateSet numbers states from 0 in the order of adding. It compares whole states, never just their hashes.
type stateSet struct {
	ranges    []ir.Interval
	cellBytes int
	memory    *input.Memory
	seed      maphash.Seed

	count  int
	rows   []byte   // the states, each as long as key
	depths []int    // empty if the states have none
	slots  []uint32 // open addressing: a state's number plus 1, or 0; at most half are in use
	key    []byte
}

func newStateSet(ranges []ir.Interval, memory *input.Memory) *stateSet {
	s := &stateSet{ranges: ranges, cellBytes: 1, memory: memory, seed: maphash.MakeSeed(), slots: make([]uint32, 16)}
	for _, r := range ranges {
		s.cellBytes = max(s.cellBytes, (bits.Len(uint(r.Hi-r.Lo))+7)/8)
	}
	s.key = make([]byte, len(ranges)*s.cellBytes)
	return s
}

// pack writes the lowest byte of every cell, then the next byte of every cell, and so on.
func (s *stateSet) pack(state []int) []byte {
	ranges := s.ranges[:len(state)]
	for b := range s.cellBytes {
		plane := s.key[b*len(state):][:len(state)]
		for i, value := range state {
			plane[i] = byte((value - ranges[i].Lo) >> (8 * b & 63))
		}
	}
	return s.key
}

func (s *stateSet) unpack(number int, state []int) {
	for i := range state {
		state[i] = s.ranges[i].Lo
	}
	for b := range s.cellBytes {
		for i, part := range s.row(number)[b*len(state):][:len(state)] {
			state[i] += int(part) << (8 * b & 63)
		}
	}
}

func (s *stateSet) row(number int) []byte { return s.rows[number*len(s.key):][:len(s.key)] }

func (s *stateSet) depth(number int) int {
	if len(s.depths) == 0 {
		return 0
	}
	return s.depths[number]
}

// slot returns the slot that holds a packed state, or the free one where it belongs.
func (s *stateSet) slot(key []byte) *uint32 {
	for i := maphash.Bytes(s.seed, key); ; i++ {
		if slot := &s.slots[i&uint64(len(s.slots)-1)]; *slot == 0 || bytes.Equal(s.row(int(*slot)-1), key) {
			return slot
		}
	}
}

// find returns the number of a state, or -1.
func (s *stateSet) find(state []int) int { return int(*s.slot(s.pack(state))) - 1 }

// add adds a state, with its depth if it has one, and reports whether it is new.
func (s *stateSet) add(ctx context.Context, state, depth []int) (added bool, err error) {
	slot := s.slot(s.pack(state))
	if *slot != 0 {
		return false, nil
	}
	if s.rows, err = input.Grow(s.memory, s.rows, len(s.key), 1); err != nil {
		return false, err
	}
	if s.depths, err = input.Grow(s.memory, s.depths, len(depth), 8); err != nil {
		return false, err
	}
	s.count++
	*slot, s.rows, s.depths = uint32(s.count), append(s.rows, s.key...), append(s.depths, depth...)
	if 2*s.count > len(s.slots) {
		return true, s.grow(ctx)
	}
	return true, nil
}

func (s *stateSet) grow(ctx context.Context) error {
	if s.count > math.MaxInt32/4 {
		return &budget.MemoryError{What: "the set of states", Limit: int64(len(s.rows))}
	}
	if err := s.memory.Charge(4 * 4 * int64(len(s.slots))); err != nil {
		return err
	}
	s.slots = make([]uint32, 4*len(s.slots))
	for number := range s.count {
		if err := ctx.Err(); err != nil {
			return err
		}
		*s.slot(s.row(number)) = uint32(number + 1)
	}
	return nil
}
