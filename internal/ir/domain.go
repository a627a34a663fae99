package ir

import (
	"iter"
	"slices"
	"sort"
)

// An Interval is the integers from Lo to Hi, both included.
type Interval struct{ Lo, Hi int }

// A Domain is a set of integers: ascending intervals with a gap between each two.
type Domain []Interval

// Range returns the integers from lo to hi.
func Range(lo, hi int) Domain {
	if lo > hi {
		return nil
	}
	return Domain{{lo, hi}}
}

// DomainOf returns the set of the given values.
func DomainOf(values ...int) Domain {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	var d Domain
	for _, value := range slices.Compact(sorted) {
		if last := len(d) - 1; last >= 0 && d[last].Hi+1 == value {
			d[last].Hi = value
		} else {
			d = append(d, Interval{value, value})
		}
	}
	return d
}

// Min returns the least value of a domain that is not empty.
func (d Domain) Min() int { return d[0].Lo }

// Max returns the greatest value of a domain that is not empty.
func (d Domain) Max() int { return d[len(d)-1].Hi }

// Size returns the number of values of a domain within [Limit].
func (d Domain) Size() int {
	size := 0
	for _, part := range d {
		size += part.Hi - part.Lo + 1
	}
	return size
}

// Values yields the values in ascending order.
func (d Domain) Values() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, part := range d {
			for value := part.Lo; value <= part.Hi; value++ {
				if !yield(value) {
					return
				}
			}
		}
	}
}

// Contains reports whether value is in d.
func (d Domain) Contains(value int) bool {
	above, ok := d.Ceil(value)
	return ok && above == value
}

// Ceil returns the least value of d that is at least bound.
func (d Domain) Ceil(bound int) (value int, ok bool) {
	i := sort.Search(len(d), func(i int) bool { return d[i].Hi >= bound })
	if i == len(d) {
		return 0, false
	}
	return max(bound, d[i].Lo), true
}

// Floor returns the greatest value of d that is at most bound.
func (d Domain) Floor(bound int) (value int, ok bool) {
	i := sort.Search(len(d), func(i int) bool { return d[i].Lo > bound })
	if i == 0 {
		return 0, false
	}
	return min(bound, d[i-1].Hi), true
}

// Intersect returns the values that are in both d and other.
func (d Domain) Intersect(other Domain) Domain {
	var both Domain
	for len(d) > 0 && len(other) > 0 {
		if lo, hi := max(d[0].Lo, other[0].Lo), min(d[0].Hi, other[0].Hi); lo <= hi {
			both = append(both, Interval{lo, hi})
		}
		if d[0].Hi < other[0].Hi {
			d = d[1:]
		} else {
			other = other[1:]
		}
	}
	return both
}
