// From a ray in floating point to whole numbers. Most rays are whole once they are scaled. Any other is a vertex, up to
// rounding: the columns that it meets with equality determine it, and exact elimination finds it again.

package weight

import (
	"iter"
	"maps"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/decant/decant/internal/work"
)

// candidates yields whole multipliers of the rows that are nearly in proportion to a ray. None is negative.
func (e *equation) candidates(ray []float64) iter.Seq[[]big.Int] {
	return func(yield func([]big.Int) bool) {
		for _, noise := range []float64{1e-9, 1e-14, 0} { // as a part of the largest multiplier
			floor, least := float64(noise*slices.Max(ray)), math.Inf(1)
			scaled := make([]float64, len(ray))
			for _, y := range ray {
				if y > floor {
					least = min(least, y)
				}
			}
			for i, y := range ray {
				if y > floor && y/least < math.MaxFloat64 {
					scaled[i] = y / least
				}
			}
			rounded := make([]big.Int, len(ray))
			for i, y := range scaled {
				big.NewFloat(math.Round(y)).Int(&rounded[i])
			}
			if !yield(rounded) || !yield(whole(e.vertex(scaled), e.meter)) {
				return
			}
		}
	}
}

// A sum has the nonzero coefficient of each of some rows.
type sum map[int32]*big.Rat

const ratTime = 400 * time.Nanosecond

// vertex returns multipliers that are 0 where those of the ray are, and give 0 for each column for which it nearly does.
// Where that leaves a choice, they are the ray's.
func (e *equation) vertex(ray []float64) []big.Rat {
	const tolerance = 1e-7
	var order []int32
	defined, rank := map[int32]sum{}, map[int32]int{} // a definition has only rows that were defined later, or never
	for j := range e.Columns() {
		total, size, s := 0.0, 0.0, sum{}
		for _, t := range e.Column(j) {
			total, size = total+float64(t.Value*ray[t.Index]), size+ray[t.Index]
		}
		if e.meter.Tick(termTime); math.Abs(total) > tolerance*size {
			continue
		}
		for _, t := range e.Column(j) {
			if ray[t.Index] > 0 {
				s[t.Index] = big.NewRat(int64(t.Value), 1)
			}
		}
		for len(s) > 0 {
			e.meter.Tick(time.Duration(len(s)) * termTime)
			earliest, largest := int32(-1), int32(-1)
			for row := range s {
				if r, is := rank[row]; is && (earliest < 0 || r < rank[earliest]) {
					earliest = row
				}
				if largest < 0 || ray[row] > ray[largest] || ray[row] == ray[largest] && row < largest {
					largest = row
				}
			}
			if earliest >= 0 {
				e.substitute(s, earliest, defined[earliest])
				continue
			}
			pivot := new(big.Rat).Neg(s[largest])
			delete(s, largest)
			for _, c := range s {
				c.Quo(c, pivot)
			}
			e.charge(2 * len(s))
			defined[largest], rank[largest], order = s, len(order), append(order, largest)
			break
		}
	}
	exact := make([]big.Rat, len(ray))
	for row, y := range ray {
		if defined[int32(row)] == nil {
			exact[row].SetFloat64(y)
		}
	}
	for _, row := range slices.Backward(order) {
		for _, other := range slices.Sorted(maps.Keys(defined[row])) {
			e.meter.Tick(ratTime)
			exact[row].Add(&exact[row], new(big.Rat).Mul(defined[row][other], &exact[other]))
		}
	}
	return exact
}

func (e *equation) substitute(s sum, row int32, definition sum) {
	factor := s[row]
	delete(s, row)
	e.meter.Tick(time.Duration(len(definition)*(1+factor.Denom().BitLen()/64)) * ratTime)
	for other, c := range definition {
		product := new(big.Rat).Mul(c, factor)
		if s[other] != nil {
			product.Add(product, s[other])
		}
		if s[other] = product; product.Sign() == 0 {
			delete(s, other)
		}
	}
}

// whole returns the least whole multiple of some numbers, with 0 for any that is negative.
func whole(numbers []big.Rat, meter *work.Meter) []big.Int {
	scale, divisor, result := big.NewRat(1, 1), new(big.Int), make([]big.Int, len(numbers))
	var x big.Rat
	for i := range numbers {
		meter.Tick(time.Duration(1+scale.Num().BitLen()/64) * ratTime)
		scale.Mul(scale, new(big.Rat).SetInt(x.Mul(&numbers[i], scale).Denom()))
	}
	for i := range numbers {
		if numbers[i].Sign() > 0 {
			meter.Tick(time.Duration(1+scale.Num().BitLen()/64) * ratTime)
			divisor.GCD(nil, nil, divisor, result[i].Set(x.Mul(&numbers[i], scale).Num()))
		}
	}
	for i := range result {
		if result[i].Sign() > 0 {
			result[i].Quo(&result[i], divisor)
		}
	}
	return result
}
