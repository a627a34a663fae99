package ir

import (
	"cmp"
	"slices"
)

// inlineTerms is the longest sum that is spliced into a sum over it. Without a limit, adding n terms
// one at a time would take quadratic time.
const inlineTerms = 8

type term struct {
	ref  Ref
	coef int
}

// A sum is a linear form being built in the graph's scratch space, so there is one at a time.
type sum struct {
	g        *Graph
	terms    []term
	k        int
	overflow bool
}

func (g *Graph) newSum(k int) sum {
	s := sum{g: g, terms: g.terms[:0]}
	s.addConst(saturate(k))
	return s
}

func (s *sum) checked(x int) int {
	if magnitude(x) > Limit {
		s.overflow = true
		return 0
	}
	return x
}

func (s *sum) addConst(k int) { s.k = s.checked(s.k + s.checked(k)) }

func (s *sum) add(coef int, r Ref) {
	g := s.g
	if value, fixed := g.Fixed(r); fixed {
		s.addConst(MulSaturating(coef, value))
		return
	}
	coef = s.checked(coef)
	switch {
	case r.Negated():
		s.addConst(coef)
		s.terms = append(s.terms, term{r.Node(), -coef})
	case g.Op(r) == OpLinear && len(g.Args(r)) <= inlineTerms:
		s.splice(coef, r)
	default:
		s.terms = append(s.terms, term{r, coef})
	}
}

func (s *sum) splice(coef int, linear Ref) {
	s.addConst(MulSaturating(coef, s.g.K(linear)))
	coefs := s.g.Data(linear)
	for i, arg := range s.g.Args(linear) {
		s.terms = append(s.terms, term{arg, s.checked(MulSaturating(coef, coefs[i]))})
	}
}

// merge sorts the terms, and adds up those on one node.
func (s *sum) merge() {
	slices.SortFunc(s.terms, func(a, b term) int { return cmp.Compare(a.ref, b.ref) })
	merged := s.terms[:0]
	for _, t := range s.terms {
		if last := len(merged) - 1; last >= 0 && merged[last].ref == t.ref {
			merged[last].coef = s.checked(merged[last].coef + t.coef)
		} else {
			merged = append(merged, t)
		}
	}
	s.terms = slices.DeleteFunc(merged, func(t term) bool { return t.coef == 0 })
	s.g.terms = s.terms
}

// flatten is merge, with every nested sum spliced in.
func (s *sum) flatten() {
	var nested []term // ascending; the latest goes first, so that a shared sum is spliced once
	for from := 0; ; {
		kept := s.terms[:from]
		for _, t := range s.terms[from:] {
			if s.g.Op(t.ref) != OpLinear {
				kept = append(kept, t)
				continue
			}
			i, found := slices.BinarySearchFunc(nested, t.ref, func(n term, r Ref) int { return cmp.Compare(n.ref, r) })
			if found {
				nested[i].coef = s.checked(nested[i].coef + t.coef)
			} else {
				nested = slices.Insert(nested, i, t)
			}
		}
		s.terms, from = kept, len(kept)
		if len(nested) == 0 {
			s.merge()
			return
		}
		latest := nested[len(nested)-1]
		nested = nested[:len(nested)-1]
		s.splice(latest.coef, latest.ref)
	}
}

// node interns a merged sum.
func (s *sum) node() Ref {
	g, n := s.g, node{op: OpLinear, k: s.k, lo: s.k, hi: s.k}
	reach := max(s.k, -s.k)
	args, coefs := make([]Ref, 0, inlineTerms), make([]int, 0, inlineTerms)
	args, coefs = slices.Grow(args, len(s.terms)), slices.Grow(coefs, len(s.terms))
	for _, t := range s.terms {
		part := g.interval(t.ref).Mul(Interval{t.coef, t.coef})
		reach = s.checked(reach + part.Abs().Hi)
		n.lo, n.hi = s.checked(n.lo+part.Lo), s.checked(n.hi+part.Hi)
		args, coefs = append(args, t.ref), append(coefs, t.coef)
	}
	switch {
	case s.overflow:
		return g.overflow()
	case len(args) == 0:
		return g.Const(s.k)
	case len(args) == 1 && coefs[0] == 1 && s.k == 0:
		return args[0]
	}
	return g.intern(n, args, coefs)
}

// Linear returns k + Σ coefs[i]·args[i]. Nil coefs are all 1.
func (g *Graph) Linear(coefs []int, args []Ref, k int) Ref {
	s := g.newSum(k)
	s.terms = slices.Grow(s.terms, len(args))
	for i, arg := range args {
		if coefs == nil {
			s.add(1, arg)
		} else {
			s.add(coefs[i], arg)
		}
	}
	s.merge()
	return s.node()
}

// Flatten returns r with no sum nested directly in another.
func (g *Graph) Flatten(r Ref) Ref {
	isSum := func(r Ref) bool { return g.Op(r) == OpLinear }
	if isSum(r) && !slices.ContainsFunc(g.Args(r), isSum) {
		return r
	}
	s := g.newSum(0)
	s.add(1, r)
	s.flatten()
	return s.node()
}

// Sum returns the sum of args.
func (g *Graph) Sum(args ...Ref) Ref { return g.Linear(nil, args, 0) }

// Sub returns a - b.
func (g *Graph) Sub(a, b Ref) Ref { return g.Linear([]int{1, -1}, []Ref{a, b}, 0) }

// Scale returns coef·a + k.
func (g *Graph) Scale(coef int, a Ref, k int) Ref { return g.Linear([]int{coef}, []Ref{a}, k) }

// Le returns a ≤ b.
func (g *Graph) Le(a, b Ref) Ref { return g.compare(OpLe, a, b, 0) }

// Lt returns a < b.
func (g *Graph) Lt(a, b Ref) Ref { return g.compare(OpLe, b, a, 0).Not() }

// Eq returns a = b.
func (g *Graph) Eq(a, b Ref) Ref {
	if g.IsBool(a) && g.IsBool(b) {
		return g.Iff(a, b)
	}
	return g.compare(OpEq, a, b, 0)
}

// LeConst returns a ≤ k.
func (g *Graph) LeConst(a Ref, k int) Ref { return g.compareConst(OpLe, a, saturate(k)) }

// GeConst returns a ≥ k.
func (g *Graph) GeConst(a Ref, k int) Ref { return g.compareConst(OpLe, a, saturate(k)-1).Not() }

// EqConst returns a = k.
func (g *Graph) EqConst(a Ref, k int) Ref { return g.compareConst(OpEq, a, saturate(k)) }

func (g *Graph) compareConst(op Op, a Ref, k int) Ref {
	if g.Op(a) == OpLinear {
		return g.compare(op, a, False, k)
	}
	return g.atom(op, a, k)
}

// compare returns a - b ≤ k or a - b = k, in the normal form that makes equivalent comparisons one node.
func (g *Graph) compare(op Op, a, b Ref, k int) Ref {
	s := g.newSum(0)
	s.add(1, a)
	s.add(-1, b)
	s.flatten()
	k, s.k = k-s.k, 0
	divisor := 0
	for _, t := range s.terms {
		divisor = GCD(divisor, t.coef)
	}
	switch {
	case s.overflow:
		return g.overflow()
	case divisor == 0:
		return g.atom(op, False, k)
	case op == OpEq && k%divisor != 0:
		return False
	}
	flip := s.terms[0].coef < 0
	if flip {
		divisor = -divisor
	}
	for i := range s.terms {
		s.terms[i].coef /= divisor
	}
	if flip && op == OpLe {
		return g.atom(op, s.node(), CeilDiv(k, divisor)-1).Not()
	}
	return g.atom(op, s.node(), FloorDiv(k, divisor))
}

// atom returns a ≤ k or a = k, for an a in normal form.
func (g *Graph) atom(op Op, a Ref, k int) Ref {
	lo, hi := g.Bounds(a)
	switch {
	case k < lo, op == OpEq && !g.CanBe(a, k):
		return False
	case lo == hi, op == OpLe && k >= hi:
		return True
	case g.IsBool(a) && k == 1:
		return a
	case g.IsBool(a):
		return a.Not()
	}
	if holey := g.holes(a); holey != nil {
		k, _ = holey.Floor(k)
	}
	return g.boolean(op, k, []Ref{a}, nil)
}
