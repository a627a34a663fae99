package lp

import (
	"iter"
	"math/bits"
)

// tiny is the size below which an entry of a vector is taken for a rounding error.
const tiny = 1e-13

type bitset []uint64

func (b bitset) add(i int32)    { b[i>>6] |= 1 << (i & 63) }
func (b bitset) remove(i int32) { b[i>>6] &^= 1 << (i & 63) }

// all yields the members in ascending order. The one that was yielded may be removed.
func (b bitset) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for w, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(w<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// A vector is dense, and marks the entries that may not be 0, so that a sparse one is visited in order and quickly.
type vector struct {
	at     []float64
	marked bitset
}

func (v *vector) resize(n int) {
	if len(v.at) != n {
		v.at, v.marked = append(v.at[:0], make([]float64, n)...), append(v.marked[:0], make(bitset, (n+63)/64)...)
	}
}

func (v *vector) add(i int32, x float64) {
	v.at[i] += x
	v.marked.add(i)
}

// addTimes adds x times the terms.
func (v *vector) addTimes(x float64, terms []Term) {
	at, marked := v.at, v.marked
	for _, t := range terms {
		at[t.Index] += mul(x, t.Value)
		marked.add(t.Index)
	}
}

func (v *vector) clear() {
	for i := range v.marked.all() {
		v.at[i] = 0
	}
	clear(v.marked)
}

// A packed matrix holds its lines one after another.
type packed struct {
	ends  []int32 // of each line, after a leading 0
	terms []Term
}

func (m *packed) reset()              { m.ends, m.terms = append(m.ends[:0], 0), m.terms[:0] }
func (m *packed) endLine()            { m.ends = append(m.ends, int32(len(m.terms))) }
func (m *packed) line(k int32) []Term { return m.terms[m.ends[k]:m.ends[k+1]] }

// transpose makes m the transpose of a square matrix.
func (m *packed) transpose(of *packed) {
	m.ends = append(m.ends[:0], make([]int32, len(of.ends)+1)...)
	m.terms = append(m.terms[:0], of.terms...)
	for _, t := range of.terms {
		m.ends[t.Index+2]++
	}
	for k := 1; k < len(m.ends); k++ {
		m.ends[k] += m.ends[k-1]
	}
	for k := range int32(len(of.ends) - 1) {
		for _, t := range of.line(k) {
			m.terms[m.ends[t.Index+1]] = Term{k, t.Value}
			m.ends[t.Index+1]++
		}
	}
	m.ends = m.ends[:len(of.ends)]
}
