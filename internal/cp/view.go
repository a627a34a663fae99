package cp

import "github.com/decant/decant/internal/ir"

// A Var is an integer variable or its negation. Only lower bounds are stored: an upper bound is one on the negation.
// Variable 0 is the constant 0.
type Var int32

// Neg returns -x.
func (x Var) Neg() Var { return x ^ 1 }

// View returns x as a view.
func (x Var) View() View { return View{x, 1, 0} }

// A Fact says that Var is at least Min. The zero Fact is true.
type Fact struct {
	Var Var
	Min int
}

// Not returns the opposite of f.
func (f Fact) Not() Fact { return Fact{f.Var.Neg(), 1 - f.Min} }

// A View (Schulte and Tack, 2005) is the integer Scale·Var + Offset. Scale is positive.
// Its values, and those of Scale·Var, lie within twice [ir.Limit].
type View struct {
	Var           Var
	Scale, Offset int
}

// Const returns the constant k.
func Const(k int) View { return View{0, 1, k} }

// Neg returns -v.
func (v View) Neg() View { return View{v.Var.Neg(), v.Scale, -v.Offset} }

// Plus returns v + k.
func (v View) Plus(k int) View { return View{v.Var, v.Scale, v.Offset + k} }

// Times returns factor·v.
func (v View) Times(factor int) View {
	switch {
	case factor == 0:
		return Const(0)
	case factor < 0:
		return v.Neg().Times(-factor)
	}
	return View{v.Var, v.Scale * factor, v.Offset * factor}
}

// IsConst reports whether v has no variable.
func (v View) IsConst() bool { return v.Var < 2 }

// AtLeast returns the fact v ≥ k.
func (v View) AtLeast(k int) Fact {
	if v.Scale == 1 {
		return Fact{v.Var, k - v.Offset}
	}
	return Fact{v.Var, ir.CeilDiv(k-v.Offset, v.Scale)}
}

// AtMost returns the fact v ≤ k.
func (v View) AtMost(k int) Fact { return v.Neg().AtLeast(-k) }

// leastFor returns the least lower bound on v that implies f, which is about its variable.
func (v View) leastFor(f Fact) int { return v.Scale*(f.Min-1) + v.Offset + 1 }
