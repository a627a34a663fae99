package cnf

import (
	"slices"

	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// A job that can be done in several ways is often stated as optional tasks, of which exactly one is present, and its
// duration as the sum of theirs. Term by term, that sum could be 0 until the way is chosen. So in a linear propagator
// such terms become one variable, which is at least the shortest duration that is left.

// alternatives are conditions of which exactly one holds.
type alternatives struct{ conditions []ir.Ref }

// findAlternatives notes the facts that say that exactly one of some optional tasks is present.
func (e *Encoder) findAlternatives(facts []ir.Ref) {
	if len(e.presences) == 0 {
		return
	}
	for _, fact := range facts {
		e.poll()
		if conditions := e.exactlyOne(fact); len(conditions) > 1 && e.presences[conditions[0].Node()] {
			group := &alternatives{conditions}
			for _, c := range conditions {
				e.alternatives[c.Node()] = group
			}
		}
	}
}

// exactlyOne returns the Booleans of which a fact says that exactly one holds, or nil.
func (e *Encoder) exactlyOne(fact ir.Ref) (conditions []ir.Ref) {
	if fact.Negated() || e.g.Op(fact) != ir.OpEq || e.g.Op(e.g.Args(fact)[0]) != ir.OpLinear {
		return nil
	}
	sum, k := e.g.Args(fact)[0], e.g.K(fact)
	lo, hi := e.g.Bounds(sum)
	if k != lo+1 && k != hi-1 {
		return nil
	}
	for i, arg := range e.g.Args(sum) {
		coef := e.g.Data(sum)[i]
		if least, most := e.g.Bounds(arg); most != least+1 || coef != 1 && coef != -1 {
			return nil
		}
		conditions = append(conditions, e.isHigh(arg)^ir.Bool(coef > 0 != (k == lo+1)))
	}
	return conditions
}

// isHigh returns whether an integer of two values has the greater.
func (e *Encoder) isHigh(r ir.Ref) ir.Ref {
	lo, _ := e.g.Bounds(r)
	return e.g.GeConst(r, lo+1)
}

// mergeAlternatives returns the terms of an OpLinear, with one for all that depend on the same alternatives.
func (e *Encoder) mergeAlternatives(linear ir.Ref, terms []cp.View) []cp.View {
	if len(e.alternatives) == 0 {
		return terms
	}
	var groups []*alternatives
	members := map[*alternatives][]int{}
	for i, arg := range e.g.Args(linear) {
		if e.g.Op(arg) == ir.OpLinear || e.g.Domain(arg).Size() != 2 {
			continue
		}
		if group := e.alternatives[e.isHigh(arg).Node()]; group != nil {
			if members[group] == nil {
				groups = append(groups, group)
			}
			members[group] = append(members[group], i)
		}
	}
	for _, group := range groups {
		if indexes := members[group]; len(indexes) > 1 && len(indexes) < len(terms) {
			for _, i := range indexes {
				terms[i] = cp.Const(0)
			}
			terms[indexes[0]] = e.chosenSum(linear, indexes, group)
		}
	}
	return terms
}

// chosenSum returns the sum of some terms of an OpLinear, each of which depends on one of the conditions of a group.
func (e *Encoder) chosenSum(linear ir.Ref, indexes []int, group *alternatives) cp.View {
	var args []ir.Ref
	var coefs []int
	sign := min(max(e.g.Data(linear)[indexes[0]], -1), 1)
	for _, i := range indexes {
		args, coefs = append(args, e.g.Args(linear)[i]), append(coefs, sign*e.g.Data(linear)[i])
	}
	sum := e.g.Linear(coefs, args, 0)
	if _, known := e.linearVars[sum]; !known {
		cases, others := make([]cp.Case, len(group.conditions)), 0
		for k, c := range group.conditions {
			cases[k] = cp.Case{When: e.fact(c), Value: cp.Const(0)}
		}
		for i, arg := range args {
			high := e.isHigh(arg)
			k := slices.IndexFunc(group.conditions, func(c ir.Ref) bool { return c.Node() == high.Node() })
			otherwise, chosen := e.g.Bounds(arg)
			if group.conditions[k] != high {
				otherwise, chosen = chosen, otherwise
			}
			others += coefs[i] * otherwise
			cases[k].Value.Offset += coefs[i] * (chosen - otherwise)
		}
		e.opts.Propagators.Element(e.linearVar(sum).View().Plus(-others), cases)
	}
	return e.linearVar(sum).View().Times(sign)
}
