// Package invariant checks linear and modular invariants of a system symbolically,
// in time that does not depend on how wide its variables are.
package invariant

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

// An Invariant says what no action changes. Each part speaks of differences from the start, so it holds there.
// Only 0 is a multiple of 0.
type Invariant struct {
	Strides []int // each variable changes only by multiples of its stride
	Sums    []Sum
}

// A Sum says that the variables, weighted by Coefs, add up to a total that changes only by multiples of Modulus.
type Sum struct {
	Coefs   []int
	Modulus int
}

// Trivial returns the invariant that says nothing.
func Trivial(s *ir.System) Invariant {
	return Invariant{Strides: slices.Repeat([]int{1}, len(s.Start))}
}

// Of returns the weighted sum of values.
func (sum Sum) Of(values []int) *big.Int {
	total := new(big.Int)
	for v, coef := range sum.Coefs {
		total.Add(total, product(coef, values[v]))
	}
	return total
}

func product(a, b int) *big.Int { return new(big.Int).Mul(big.NewInt(int64(a)), big.NewInt(int64(b))) }

func divides(modulus int, x *big.Int) bool {
	return x.Sign() == 0 || modulus != 0 && new(big.Int).Rem(x, big.NewInt(int64(modulus))).Sign() == 0
}

func multiple(x, modulus int) bool { return x == 0 || modulus != 0 && x%modulus == 0 }

// Check returns nil if every action of s keeps the invariant.
func (inv Invariant) Check(ctx context.Context, s *ir.System) (err error) {
	defer budget.Catch(&err)
	if err := inv.validate(len(s.Start)); err != nil {
		return err
	}
	for i, action := range s.Actions {
		changes := Changes(s, inv.Strides, action, work.Of(ctx))
		for _, change := range changes {
			if slices.ContainsFunc(change, func(d Delta) bool { return !multiple(d.By, inv.Strides[d.Var]) }) {
				return fmt.Errorf("action %d can change a variable by other than its stride", i+1)
			}
		}
		for j, sum := range inv.Sums {
			if err := work.Poll(ctx, time.Duration(len(changes))*100*time.Nanosecond); err != nil {
				return err
			}
			if !sum.keptBy(changes) {
				return fmt.Errorf("action %d can break sum %d of the invariant", i+1, j+1)
			}
		}
		if err := work.Poll(ctx, 5*time.Microsecond); err != nil {
			return err
		}
	}
	return nil
}

func (sum Sum) keptBy(changes []Change) bool {
	for _, change := range changes {
		total := new(big.Int)
		for _, d := range change {
			if coef := sum.Coefs[d.Var]; coef != 0 {
				total.Add(total, product(coef, d.By))
			}
		}
		if !divides(sum.Modulus, total) {
			return false
		}
	}
	return true
}

func (inv Invariant) validate(variables int) error {
	badModulus := func(m int) bool { return m < 0 || m > 2*ir.Limit }
	badCoef := func(c int) bool { return c < -ir.Limit || c > ir.Limit }
	badSum := func(sum Sum) bool {
		return len(sum.Coefs) != variables || badModulus(sum.Modulus) || slices.ContainsFunc(sum.Coefs, badCoef)
	}
	if len(inv.Strides) != variables || slices.ContainsFunc(inv.Strides, badModulus) || slices.ContainsFunc(inv.Sums, badSum) {
		return errors.New("the invariant does not fit the variables")
	}
	return nil
}
