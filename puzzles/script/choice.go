package script

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/decant/decant/model"
)

// A choice is one of several values, picked by an index or a condition that is a term.
// Among integers, or among Booleans, it becomes one expression. Otherwise operators are applied to each option,
// until they give those: grid[r][c] == "#" is a choice among rows, then among letters, and then among Booleans.
type choice struct {
	selector
	options []value // nil where plain values would fail
}

// A selector picks the option at an index, or else the first of two where a test is true and the second where it is false.
type selector struct {
	index   model.Int
	test    truth
	byIndex bool
}

// picks returns where option i is the one picked.
func (s selector) picks(i int) model.Bool {
	switch {
	case s.byIndex:
		return s.index.Eq(model.Const(i))
	case i == 0:
		return s.test.yes
	}
	return s.test.no
}

// isTotal reports whether one of n options is sure to be picked.
func (s selector) isTotal(n int) bool {
	if !s.byIndex {
		return s.test.isTotal()
	}
	lo, hi, _ := s.index.Bounds()
	sure, _, _ := defined(s.index).Int().Bounds()
	return lo >= 0 && hi < n && sure == 1
}

// isNothing reports whether v is a choice with no option, such as an item at an index that is never in range.
func isNothing(v value) bool {
	t, ok := v.(*term)
	return ok && t.kind == other && len(t.from.options) == 0
}

// pick returns the option that s selects.
func (r *run) pick(s selector, options []value) value {
	r.reserve(len(options), termBytes)
	var kinds [other + 1]int
	for i, option := range options {
		if t, ok := option.(*term); ok && isNothing(r.use(t)) {
			options[i] = nil
		} else if option != nil {
			kinds[kindOf(option)]++
		}
	}
	t := term{kind: other, from: &choice{s, options}}
	switch n := kinds[integer] + kinds[boolean] + kinds[other]; n {
	case 0:
		t.from.options = nil
	case kinds[integer]:
		t.kind, t.x = integer, s.number(mapOptions(r, options, undefined, func(v value) model.Int { return r.number(v, "an item") }))
		r.bounds(t.x)
	case kinds[boolean]:
		t.kind, t.truth = boolean, s.truth(mapOptions(r, options, neither, r.truthOf))
	}
	return r.newTerm(t)
}

func (s selector) number(options []model.Int) model.Int {
	switch {
	case s.byIndex:
		return model.Element(options, s.index)
	case s.test.isTotal():
		return model.If(s.test.yes, options[0], options[1])
	}
	return model.If(s.test.yes, options[0], model.If(s.test.no, options[1], undefined))
}

func (s selector) truth(options []truth) truth {
	where := func(side func(truth) model.Bool) model.Bool {
		var cases []model.Bool
		var indices []int
		for i, option := range options {
			if p := side(option); p == model.True() && s.byIndex {
				indices = append(indices, i)
			} else if p != model.False() {
				cases = append(cases, s.picks(i).And(p))
			}
		}
		if s.byIndex {
			cases = append(cases, s.index.In(indices...))
		}
		return model.Or(cases...)
	}
	yes := where(func(t truth) model.Bool { return t.yes })
	if s.isTotal(len(options)) && !slices.ContainsFunc(options, func(t truth) bool { return !t.isTotal() }) {
		return total(yes)
	}
	return truth{yes, where(func(t truth) model.Bool { return t.no })}
}

// mapOptions applies f to each option, and gives missing for one that is nil.
func mapOptions[T any](r *run, options []value, missing T, f func(value) T) []T {
	r.reserve(len(options), termBytes)
	results := make([]T, len(options))
	before, deepest := r.depth, r.depth
	for i, option := range options {
		if results[i] = missing; option != nil {
			r.work(termBytes)
			r.depth = before // the results lie side by side, not within each other
			results[i] = f(option)
			deepest = max(deepest, r.depth)
		}
	}
	r.depth = deepest
	return results
}

// asChoice returns v if operators must be applied to each of its options.
func asChoice(v value) (*term, bool) {
	t, ok := v.(*term)
	return t, ok && t.kind == other
}

// distribute returns f of the option that t has picked.
func (r *run) distribute(t *term, f func(value) value) value {
	return r.pick(r.use(t).from.selector, mapOptions(r, t.from.options, nil, f))
}

// holdsFor is like distribute, for a condition.
func (r *run) holdsFor(t *term, f func(value) truth) truth {
	if isNothing(t) {
		return neither
	}
	return r.use(t).from.truth(mapOptions(r, t.from.options, neither, f))
}

// at returns items[index], where an index from -len to -1 counts from the end if wrap is set.
func (r *run) at(items starlark.Indexable, index model.Int, wrap bool) value {
	n, least := items.Len(), 0
	if wrap {
		least = -n
	}
	lo, hi := r.bounds(index)
	lo, hi = max(lo, least), min(hi, n-1)
	r.reserve(hi-lo+1, termBytes)
	var options []value
	for i := lo; i <= hi; i++ {
		if i < 0 {
			options = append(options, r.item(items, i+n))
		} else {
			options = append(options, r.item(items, i))
		}
	}
	return r.pick(selector{index: index.Sub(model.Const(lo)), byIndex: true}, options)
}

// expand turns a choice among sequences of one length into a sequence of choices.
func (r *run) expand(t *term) starlark.Iterable {
	if r.state != nil {
		sequence, ok := r.settle(t).(starlark.Iterable)
		if !ok {
			r.fail("%s is not a list, so it has no items", describe(r.settle(t)))
		}
		return sequence
	}
	if t.kind != other || isNothing(t) {
		r.fail("%s is not a list, so it has no items", describe(t))
	}
	rows := mapOptions(r, r.use(t).from.options, nil, func(option value) starlark.Indexable {
		if inner, ok := asChoice(option); ok {
			option = r.expand(inner)
		}
		if !isSequence(option) {
			r.fail("%s is not a list, so it has no items", describe(t))
		}
		return option.(starlark.Indexable)
	})
	first := rows[slices.IndexFunc(rows, func(row starlark.Indexable) bool { return row != nil })]
	r.reserve(first.Len(), termBytes)
	items, depth := make(starlark.Tuple, first.Len()), r.depth
	for _, row := range rows {
		if row != nil && (row.Len() != first.Len() || row.Type() != first.Type()) {
			r.fail("a term chooses among sequences of different lengths or types, so their items cannot be listed; make them alike")
		}
	}
	for i := range items {
		column := make([]value, len(rows))
		for j, row := range rows {
			if row != nil {
				column[j] = row.Index(i)
			}
		}
		r.depth = depth
		items[i] = r.pick(t.from.selector, column)
	}
	if _, ok := first.(starlark.Tuple); ok {
		return items
	}
	return starlark.NewList(items)
}

func isSequence(v value) bool {
	switch v.(type) {
	case *starlark.List, starlark.Tuple:
		return true
	}
	return false
}

func isRange(v value) bool { return v.Type() == "range" }
