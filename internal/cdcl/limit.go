package cdcl

import (
	"math"
	"slices"

	"github.com/decant/decant/internal/budget"
)

const (
	bytesPerVariable = 128 // over all tables indexed by variable or literal
	bytesPerClause   = 28  // its place in a list, and two watches with room to grow
	maxVariable      = 1<<30 - 1
	maxArena         = binaryFlag - 1
)

// interrupted reports whether the running Solve must give up. Every long loop asks it.
func (s *Solver) interrupted() bool {
	if s.ticks >= s.nextPoll {
		s.poll()
	}
	return s.stopped != nil
}

func (s *Solver) poll() {
	s.nextPoll = s.ticks + s.tune.poll
	if s.broken == nil && s.proof != nil {
		s.broken = s.proof.err
	}
	if s.stopped == nil {
		s.stopped = s.broken
	}
	if s.stopped == nil {
		s.stopped = s.ctx.Err()
	}
	if s.stopped == nil {
		s.stopped = s.afford(0)
	}
}

// afford returns an error if so many more bytes would pass the memory budget.
func (s *Solver) afford(more int64) error {
	watches := max(8*int64(cap(s.watches.pool)), bytesPerClause*int64(len(s.clauses)+len(s.pending)))
	need := more + watches + 4*int64(cap(s.arena)+cap(s.retiredClauses)) + bytesPerVariable*int64(len(s.vars))
	if s.opts.MaxMemory > 0 && need > s.opts.MaxMemory {
		return &budget.MemoryError{What: "the SAT solver", Need: need, Limit: s.opts.MaxMemory}
	}
	if len(s.arena) > maxArena/8*7 || len(s.watches.pool) > maxArena/2 {
		return errAddressSpace(need)
	}
	return nil
}

// makeRoom grows the large tables before they are full, in steps that can be interrupted.
func (s *Solver) makeRoom() {
	s.arena = roomier(s, s.arena, 4)
	s.retiredClauses = roomier(s, s.retiredClauses, 4)
	s.watches.pool = roomier(s, s.watches.pool, 8)
}

func roomier[T any](s *Solver, table []T, entryBytes int64) []T {
	const step = 1 << 18
	if len(table) < step || cap(table)-len(table) > step/4 || s.stopped != nil {
		return table
	}
	more := len(table) / 2
	if s.stopped = s.afford(entryBytes * int64(more)); s.stopped != nil {
		return table
	}
	grown := make([]T, 0, len(table)+more)
	for chunk := range slices.Chunk(table, step) {
		if s.poll(); s.stopped != nil {
			return table
		}
		grown = append(grown, chunk...)
	}
	return grown
}

// errAddressSpace reports tables too long for 32-bit references, whatever the budget.
func errAddressSpace(need int64) error {
	return &budget.MemoryError{What: "the SAT solver", Need: need, Limit: 4 * maxArena / 8 * 7}
}

// reserve makes room in the arena for a clause from the caller, or breaks the solver.
func (s *Solver) reserve(size int) bool {
	words := s.idWords + headerWords + size
	if len(s.arena)+words <= cap(s.arena) {
		return true
	}
	more := max(words, min(len(s.arena), 1<<22), len(s.arena)/4, 1<<8)
	if s.broken = s.afford(4 * int64(more)); s.broken == nil && more > maxArena-len(s.arena) {
		s.broken = errAddressSpace(4 * (int64(len(s.arena)) + int64(more)))
	}
	if s.broken == nil {
		s.arena = append(make([]lit, 0, len(s.arena)+more), s.arena...)
	}
	return s.broken == nil
}

// admit checks literals from the caller and creates their variables, or breaks the solver.
func (s *Solver) admit(lits []int32) bool {
	var largest int32
	for _, x := range lits {
		if x == 0 || x == math.MinInt32 {
			s.broken = errLiteral
		}
		largest = max(largest, x, -x)
	}
	if s.broken == nil && int(largest) >= len(s.vars) {
		more := bytesPerVariable * (int64(largest) + 1 - int64(len(s.vars)))
		if s.broken = s.afford(more); s.broken == nil && largest > maxVariable {
			s.broken = errAddressSpace(more)
		}
		if s.broken == nil {
			s.growTables(int(largest) + 1)
		}
	}
	return s.broken == nil
}

// growTables makes the tables that Add and Hint need cover n variables. See also introduce.
func (s *Solver) growTables(n int) {
	s.vars = extend(s.vars, n)
	s.marked = extend(s.marked, 2*n)
	s.preferred = extend(s.preferred, n)
	s.saved = extend(s.saved, n)
	s.target = extend(s.target, n)
	s.frozen = extend(s.frozen, n)
}

// introduce readies the variables mentioned since the last Solve for search.
func (s *Solver) introduce() {
	first, n := max(1, len(s.links)), len(s.vars)
	if len(s.links) == n {
		return
	}
	s.values = extend(s.values, 2*n)
	s.watches.lists = extend(s.watches.lists, 2*n)
	s.trail = slices.Grow(s.trail, n-len(s.trail))
	s.best = extend(s.best, n)
	s.tried = extend(s.tried, n)
	s.scratch.flags = extend(s.scratch.flags, n)
	if s.proof != nil {
		s.proof.units = extend(s.proof.units, n)
		s.proof.visited = extend(s.proof.visited, n)
	}
	s.enlist(first, n)
}

// extend lengthens a table to at least n zero-filled entries.
func extend[T any](table []T, n int) []T {
	if n <= len(table) {
		return table
	}
	if n > cap(table) {
		table = slices.Grow(table, max(n, len(table)*3/2)-len(table))
	}
	clear(table[len(table):n])
	return table[:n]
}
