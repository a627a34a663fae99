package script

import "github.com/decant/decant/model"

// A truth is a condition in Kleene's three-valued logic. It is neither true nor false where plain values would fail,
// as on an index that is out of range. So `not a == b` and `a != b` are the same, which in package model they are not.
type truth struct{ yes, no model.Bool }

var (
	always  = total(model.True())
	never   = total(model.False())
	neither = truth{}

	undefined = model.Min()
)

func total(p model.Bool) truth { return truth{p, p.Not()} }

func known(b bool) truth {
	if b {
		return always
	}
	return never
}

// about returns p as a statement about operands, for a p that is false where one of them is undefined.
func about(p model.Bool, operands ...model.Int) truth {
	no := []model.Bool{p.Not()}
	for _, x := range operands {
		if lo, _, _ := x.Bounds(); x != model.Const(lo) {
			no = append(no, defined(x))
		}
	}
	return truth{p, model.And(no...)}
}

func defined(x model.Int) model.Bool { return x.Eq(x) }

func (t truth) not() truth    { return truth{t.no, t.yes} }
func (t truth) isTotal() bool { return t.no == t.yes.Not() }
func (t truth) isKnown() bool { return t == always || t == never }

// number returns 1 where t is true, and 0 where it is false.
func (t truth) number() model.Int {
	if t.isTotal() {
		return t.yes.Int()
	}
	return model.If(t.yes.Or(t.no), t.yes.Int(), undefined)
}

func conjoin(parts ...truth) truth {
	var yes, no []model.Bool
	for _, part := range parts {
		if part == never {
			return never
		}
		if part != always {
			yes, no = append(yes, part.yes), append(no, part.no)
		}
	}
	if len(yes) == 0 {
		return always
	}
	return truth{model.And(yes...), model.Or(no...)}
}

func disjoin(parts ...truth) truth {
	negated := make([]truth, len(parts))
	for i, part := range parts {
		negated[i] = part.not()
	}
	return conjoin(negated...).not()
}
