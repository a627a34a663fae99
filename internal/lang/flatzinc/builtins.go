package flatzinc

import (
	"maps"
	"math/bits"
	"slices"
	"sort"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/model"
)

// builtins is filled once, in init because the builtins call the compiler that looks them up.
var builtins map[string]*builtin

func init() {
	builtins = map[string]*builtin{
		"int_eq": comparison(equal, 0),
		"int_ne": comparison(unequal, 0),
		"int_le": comparison(atMost, 0),
		"int_lt": comparison(atMost, -1),

		"int_lin_eq":  weightedSum("KIi", equal),
		"int_lin_ne":  weightedSum("KIi", unequal),
		"int_lin_le":  weightedSum("KIi", atMost),
		"bool_lin_eq": weightedSum("KBi", equal),
		"bool_lin_ne": weightedSum("KBi", unequal),
		"bool_lin_le": weightedSum("KBi", atMost),
		"int_plus": linear("iii", nil, func(args []value) equation {
			return equation{coefs: []int{1, 1, -1}, terms: slices.Concat(args[0].terms, args[1].terms, args[2].terms)}
		}),

		"int_times": arithmetic(model.Int.Mul, (*bounder).product),
		"int_div":   arithmetic(model.Int.Div, (*bounder).quotient),
		"int_mod":   arithmetic(model.Int.Mod, (*bounder).remainder),
		"int_min":   arithmetic(func(x, y model.Int) model.Int { return model.Min(x, y) }, boundPair(-1)),
		"int_max":   arithmetic(func(x, y model.Int) model.Int { return model.Max(x, y) }, boundPair(1)),
		"int_abs":   {signature: "ii", result: 1, function: func(c call) model.Int { return c.int(0).Abs() }, bound: (*bounder).absolute},

		"int_pow":       {signature: "iii", relation: power, bound: (*bounder).power},
		"int_pow_fixed": {signature: "iki", relation: power, bound: (*bounder).power},

		"array_int_minimum": {signature: "iI", function: func(c call) model.Int { return model.Min(c.ints(1)...) }, bound: boundArray(-1)},
		"array_int_maximum": {signature: "iI", function: func(c call) model.Int { return model.Max(c.ints(1)...) }, bound: boundArray(1)},

		"array_int_element":      element("iKi"),
		"array_var_int_element":  element("iIi"),
		"array_bool_element":     element("iBb"),
		"array_var_bool_element": element("iBb"),

		"set_in": {
			signature: "is",
			relation:  func(c call) model.Bool { return member(c.int(0), c.args[1].set) },
			bound:     func(b *bounder, args []value) { b.withinSet(args[0].terms, args[1].set) },
		},

		"bool2int": {
			signature: "bi", result: 1,
			function: func(c call) model.Int { return c.int(0) },
			bound:    func(b *bounder, args []value) { b.within(args[1].terms, 0, 1) },
		},
		"bool_eq":  {signature: "bb", result: 1, function: func(c call) model.Int { return c.int(0) }},
		"bool_not": {signature: "bb", result: 1, function: func(c call) model.Int { return c.bool(0).Not().Int() }},
		"bool_ne":  connective(model.Bool.Xor, false),
		"bool_le":  connective(model.Bool.Implies, false),
		"bool_lt":  connective(func(p, q model.Bool) model.Bool { return p.Not().And(q) }, false),
		"bool_and": connective(model.Bool.And, true),
		"bool_or":  connective(model.Bool.Or, true),
		"bool_xor": connective(model.Bool.Xor, true),

		"array_bool_and": {signature: "B", operator: true, relation: func(c call) model.Bool { return model.And(c.bools(0)...) }},
		"array_bool_or":  {signature: "B", operator: true, relation: func(c call) model.Bool { return model.Or(c.bools(0)...) }},
		"array_bool_xor": {signature: "B", operator: true, relation: func(c call) model.Bool { return odd(c.bools(0)) }},
		"bool_clause": {signature: "BB", relation: func(c call) model.Bool {
			return model.Or(append(c.bools(0), mapped(c.bools(1), model.Bool.Not)...)...)
		}},
	}
	builtins["decant_clause"] = builtins["bool_clause"] // the solver library says why it has two names
	maps.Copy(builtins, globals())
}

type comparator uint8

const (
	equal comparator = iota
	unequal
	atMost
)

// An equation compares Σ coefs[i]·terms[i] with k.
type equation struct {
	coefs      []int
	terms      []term
	comparator comparator
	k          int
}

// defines reports whether e is an equality with x in it.
func (e equation) defines(x *variable) bool {
	return x != nil && e.comparator == equal && slices.Contains(e.terms, term{variable: x})
}

func linear(signature string, check func([]value) string, read func([]value) equation) *builtin {
	return &builtin{
		signature: signature, check: check, linear: read,
		bound: func(b *bounder, args []value) { b.equation(read(args)) },
		relation: func(c call) model.Bool {
			e := read(c.args)
			sum, k := model.WeightedSum(e.coefs, mapped(e.terms, c.intOf)), model.Const(e.k)
			switch e.comparator {
			case equal:
				return sum.Eq(k)
			case unequal:
				return sum.Ne(k)
			default:
				return sum.Le(k)
			}
		},
	}
}

func comparison(op comparator, k int) *builtin {
	coefs := []int{1, -1}
	return linear("ii", nil, func(args []value) equation {
		return equation{coefs, []term{args[0].terms[0], args[1].terms[0]}, op, k}
	})
}

func weightedSum(signature string, op comparator) *builtin {
	return linear(signature, sameLength(0, 1), func(args []value) equation {
		if total := args[2].terms[0]; total.variable == nil {
			return equation{constants(args[0]), args[1].terms, op, total.k}
		}
		return equation{append(constants(args[0]), -1), slices.Concat(args[1].terms, args[2].terms), op, 0}
	})
}

func arithmetic(op func(x, y model.Int) model.Int, bound func(*bounder, []value)) *builtin {
	return &builtin{signature: "iii", result: 2, bound: bound, function: func(c call) model.Int { return op(c.int(0), c.int(1)) }}
}

func element(signature string) *builtin {
	return &builtin{signature: signature, result: 2, bound: (*bounder).element, function: func(c call) model.Int {
		return model.Element(c.ints(1), c.indexes(0, 1)[0])
	}}
}

func connective(op func(p, q model.Bool) model.Bool, operator bool) *builtin {
	return &builtin{signature: "bb", operator: operator, relation: func(c call) model.Bool { return op(c.bool(0), c.bool(1)) }}
}

func odd(ps []model.Bool) model.Bool {
	switch len(ps) {
	case 0:
		return model.False()
	case 1:
		return ps[0]
	}
	return odd(ps[:len(ps)/2]).Xor(odd(ps[len(ps)/2:]))
}

func between(x model.Int, lo, hi int) model.Bool {
	return x.Ge(model.Const(lo)).And(x.Le(model.Const(hi)))
}

// member takes a set as the file wrote it: one range, however wide, or a list of its values.
func member(x model.Int, set ir.Domain) model.Bool {
	if len(set) == 1 {
		return between(x, set.Min(), set.Max())
	}
	return x.In(slices.Collect(set.Values())...)
}

// power is z = x^y, which for a negative y means 1 div x^-y. It builds no product that z could not hold,
// so wide domains for x and y do not overflow.
func power(c call) model.Bool {
	x, y, z := c.int(0), c.int(1), c.int(2)
	zero, one := model.Const(0), model.Const(1)
	largest, exponents := max(boundsOf(z).Abs().Hi, 1), boundsOf(y)
	last := bits.Len(uint(largest)) // past this exponent, only -1, 0 and 1 have powers that fit
	cases := []model.Bool{y.Eq(zero).Implies(z.Eq(one))}
	for e := max(exponents.Lo, 1); e <= min(exponents.Hi, last); e++ {
		root := sort.Search(infinity, func(base int) bool { return raise(base, e) > largest }) - 1
		base, product := model.Max(model.Const(-root), model.Min(x, model.Const(root))), one
		for bit := bits.Len(uint(e)) - 1; bit >= 0; bit-- {
			product = product.Mul(product)
			if e>>bit&1 == 1 {
				product = product.Mul(base)
			}
		}
		cases = append(cases, y.Eq(model.Const(e)).Implies(between(x, -root, root).And(z.Eq(product))))
	}
	unit := between(x, -1, 1).And(z.Eq(model.If(y.Mod(model.Const(2)).Eq(zero), x.Abs(), x)))
	return model.And(append(cases,
		y.Gt(model.Const(last)).Implies(unit),
		y.Lt(zero).Implies(x.Ne(zero).And(unit.Or(between(x, -1, 1).Not().And(z.Eq(zero))))),
	)...)
}

// raise returns base^exponent for operands that are not negative, and infinity if that is too large.
func raise(base, exponent int) int {
	product := 1
	for range min(exponent, bits.UintSize) {
		product = ir.MulSaturating(product, base)
	}
	return product
}
