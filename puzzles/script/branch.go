package script

// Where a term decides an and, an or or a conditional expression, both sides are evaluated. That means what it would
// on plain values only if neither side has an effect, so there nothing may be declared, and nothing older may be changed.

import (
	"go.starlark.net/starlark"

	"github.com/decant/decant/model"
)

// A test is the condition of an expression whose branches are being evaluated.
type test struct {
	truth   truth
	depth   int
	guard   int            // the index of the innermost test that is a term, this one included, or -1
	created map[value]bool // for such a test, the lists, dicts and sets made since it began
}

func (r *run) beginTest(v value) value {
	t := test{truth: r.truthOf(v), depth: r.depth, guard: -1}
	if !t.truth.isKnown() {
		t.guard = len(r.tests)
	} else if len(r.tests) > 0 {
		t.guard = r.tests[len(r.tests)-1].guard
	}
	r.tests = append(r.tests, t)
	return v
}

// enterBranch reports whether the branch for an outcome of the test must be evaluated.
func (r *run) enterBranch(outcome bool) value {
	return starlark.Bool(r.tests[len(r.tests)-1].truth != known(!outcome))
}

func (r *run) endTest() truth {
	t := r.tests[len(r.tests)-1]
	r.tests, r.depth = r.tests[:len(r.tests)-1], max(r.depth, t.depth)
	return t.truth
}

// guard returns the innermost test that is a term, or nil.
func (r *run) guard() *test {
	if n := len(r.tests); n > 0 && r.tests[n-1].guard >= 0 {
		return &r.tests[r.tests[n-1].guard]
	}
	return nil
}

func isMutable(v value) bool {
	switch v.(type) {
	case *starlark.List, *starlark.Dict, *starlark.Set:
		return true
	}
	return false
}

// created must be given each list, dict and set that is new.
func (r *run) created(v value) value {
	r.work(sizeOf(v))
	if dict, ok := v.(*starlark.Dict); ok {
		for key := range dict.Entries() {
			r.admitKey(dict, key)
		}
	}
	if guard := r.guard(); guard != nil && isMutable(v) {
		if guard.created == nil {
			guard.created = map[value]bool{}
		}
		guard.created[v] = true
	}
	return v
}

// changing must come before a change to a list, a dict or a set.
func (r *run) changing(v value) {
	if guard := r.guard(); guard != nil && isMutable(v) && !guard.created[v] {
		r.fail("this changes %s in a branch that a term decides, and both branches of such an and, or or if are run; "+
			"make the change outside it", describe(v))
	}
}

func (r *run) choose(test truth, then, otherwise value) value {
	switch test {
	case always:
		return then
	case never:
		return otherwise
	}
	return r.pick(selector{test: test}, []value{then, otherwise})
}

func (r *run) and(test truth, x, y value) value {
	if !test.isKnown() && areConditions(x, y) {
		return r.fromTruth(conjoin(test, r.truthOf(y)))
	}
	return r.choose(test, y, x)
}

func (r *run) or(test truth, x, y value) value {
	if !test.isKnown() && areConditions(x, y) {
		return r.fromTruth(disjoin(test, r.truthOf(y)))
	}
	return r.choose(test, x, y)
}

func areConditions(x, y value) bool {
	return (kindOf(x) == boolean || isNothing(x)) && (kindOf(y) == boolean || isNothing(y))
}

// decide returns the truth of a condition that must be plain. One like x == None will do, though x may have no value.
func (r *run) decide(v value, complaint string) value {
	t, ok := v.(*term)
	switch {
	case !ok:
		return v.Truth()
	case t.kind == boolean && t.truth.yes == model.False() && r.denials[t.truth.no]:
		return starlark.False
	case t.kind == boolean && t.truth.no == model.False() && r.denials[t.truth.yes]:
		return starlark.True
	}
	r.fail("%s", complaint)
	panic("unreachable")
}
