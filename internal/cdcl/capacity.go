package cdcl

import (
	"context"
	"math"
	"slices"
	"unsafe"
)

// Reserve grows the large tables that Add will soon fill. Add would do so itself, but it cannot be interrupted,
// and copying them takes long. If ctx ends, it leaves the rest as they are.
func (s *Solver) Reserve(ctx context.Context) {
	s.ctx, s.stopped = ctx, nil
	s.arena, s.pending, s.vars = reserved(s, s.arena), reserved(s, s.pending), reserved(s, s.vars)
	s.ctx = nil
}

// reserveForSearch grows the large tables that search fills, before they are full, in steps that can be interrupted.
func (s *Solver) reserveForSearch() {
	s.arena = reserved(s, s.arena)
	s.extensionClauses = reserved(s, s.extensionClauses)
	s.watches.pool = reserved(s, s.watches.pool)
}

func reserved[T any](s *Solver, table []T) []T {
	const step = 1 << 18
	if len(table) < step || cap(table)-len(table) > step/4 || s.stopped != nil {
		return table
	}
	more := len(table) / 2
	s.stopped = s.checkMemory(int64(unsafe.Sizeof(table[0])) * int64(more))
	if s.stopped != nil {
		return table
	}
	grown := make([]T, 0, len(table)+more)
	for chunk := range slices.Chunk(table, step) {
		s.poll()
		if s.stopped != nil {
			return table
		}
		grown = append(grown, chunk...)
	}
	return grown
}

// reserveClause grows the arena for a clause from the caller, or sets s.broken.
func (s *Solver) reserveClause(size int) bool {
	words := s.idWords + headerWords + size
	if len(s.arena)+words <= min(cap(s.arena), maxArena) {
		return true
	}
	more := max(words, min(len(s.arena), 1<<22), len(s.arena)/4, 1<<8)
	s.broken = s.checkMemory(4 * int64(more))
	if s.broken == nil && more > maxArena-len(s.arena) {
		s.broken = errAddressSpace(4 * (int64(len(s.arena)) + int64(more)))
	}
	if s.broken == nil {
		s.arena = append(make([]lit, 0, len(s.arena)+more), s.arena...)
	}
	return s.broken == nil
}

// importLiterals checks literals from the caller and creates their variables, or sets s.broken.
func (s *Solver) importLiterals(lits []int32) bool {
	var largest int32
	for _, x := range lits {
		if x == 0 || x == math.MinInt32 {
			s.broken = errLiteral
		}
		largest = max(largest, x, -x)
	}
	if s.broken == nil && int(largest) >= len(s.vars) {
		more := bytesPerVariable * (int64(largest) + 1 - int64(len(s.vars)))
		s.broken = s.checkMemory(more)
		if s.broken == nil && largest > maxVariable {
			s.broken = errAddressSpace(more)
		}
		if s.broken == nil {
			s.growTables(int(largest) + 1)
		}
	}
	return s.broken == nil
}

// growTables makes the tables that Add and Hint need cover n variables. activateVariables grows the rest.
func (s *Solver) growTables(n int) {
	s.vars = extend(s.vars, n)
	s.marked = extend(s.marked, 2*n)
	s.preferred = extend(s.preferred, n)
	s.saved = extend(s.saved, n)
	s.target = extend(s.target, n)
	s.frozen = extend(s.frozen, n)
	if s.theory != nil {
		s.origins, s.explainedAt = extend(s.origins, n), extend(s.explainedAt, n)
	}
}

// activateVariables readies the variables mentioned since the last Solve for search.
func (s *Solver) activateVariables() {
	first, n := max(1, len(s.links)), len(s.vars)
	if len(s.links) == n {
		return
	}
	s.growSearchTables(n)
	s.addToOrder(first, n)
}

func (s *Solver) growSearchTables(n int) {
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
	s.links, s.stamps = extend(s.links, n), extend(s.stamps, n)
	s.scores, s.places = extend(s.scores, n), extend(s.places, n)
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
