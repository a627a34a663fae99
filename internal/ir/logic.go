package ir

import "slices"

// Bool returns True or False.
func Bool(value bool) Ref {
	if value {
		return True
	}
	return False
}

func (g *Graph) boolean(op Op, k int, args []Ref, data []int) Ref {
	return g.intern(node{op: op, boolean: true, k: k, hi: 1}, args, data)
}

// And returns the conjunction of args.
func (g *Graph) And(args ...Ref) Ref { return g.conjoin(args, 0) }

// Or returns the disjunction of args.
func (g *Graph) Or(args ...Ref) Ref { return g.conjoin(args, 1).Not() }

// Implies returns a → b.
func (g *Graph) Implies(a, b Ref) Ref { return g.Or(a.Not(), b) }

// conjoin returns the conjunction of args, each negated if flip is 1.
func (g *Graph) conjoin(args []Ref, flip Ref) Ref {
	kept := make([]Ref, 0, 16)
	for _, arg := range args {
		arg ^= flip
		switch arg {
		case False:
			return False
		case True:
		default:
			kept = append(kept, arg)
		}
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	switch len(kept) {
	case 0:
		return True
	case 1:
		return kept[0]
	}
	for i := 1; i < len(kept); i++ {
		if kept[i] == kept[i-1].Not() {
			return False
		}
	}
	return g.boolean(OpAnd, 0, kept, nil)
}

// Iff returns a ↔ b.
func (g *Graph) Iff(a, b Ref) Ref {
	flip := (a ^ b) & 1
	a, b = min(a, b).Node(), max(a, b).Node()
	switch a {
	case b:
		return True ^ flip
	case False:
		return b.Not() ^ flip
	}
	return g.boolean(OpIff, 0, []Ref{a, b}, nil) ^ flip
}

func (g *Graph) ifBool(cond, then, otherwise Ref) Ref {
	switch {
	case then == True:
		return g.Or(cond, otherwise)
	case otherwise == True:
		return g.Implies(cond, then)
	}
	return g.Or(g.And(cond, then), g.And(cond.Not(), otherwise))
}

// In returns whether a lies in set.
func (g *Graph) In(a Ref, set Domain) Ref {
	domain := g.Domain(a)
	set = set.Intersect(domain)
	switch {
	case len(set) == 0:
		return False
	case slices.Equal(set, domain):
		return True
	case set.Min() == set.Max():
		return g.EqConst(a, set.Min())
	case slices.Equal(set, domain.Intersect(Range(set.Min(), set.Max()))):
		return g.And(g.GeConst(a, set.Min()), g.LeConst(a, set.Max()))
	}
	return g.boolean(OpIn, 0, []Ref{a}, endsOf(set))
}

func endsOf(set Domain) []int {
	ends := make([]int, 0, 2*len(set))
	for _, part := range set {
		ends = append(ends, part.Lo, part.Hi)
	}
	return ends
}

// Set returns the set of an OpIn or OpAllDifferentExcept.
func (g *Graph) Set(r Ref) Domain {
	var set Domain
	for part := range slices.Chunk(g.Data(r), 2) {
		set = append(set, Interval{part[0], part[1]})
	}
	return set
}
