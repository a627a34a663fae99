package script

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/decant/decant/model"
)

// compare returns a op b, looking inside lists, tuples and dicts.
func (r *run) compare(op syntax.Token, a, b value, nesting int) truth {
	if op == syntax.NEQ {
		return r.compare(syntax.EQL, a, b, nesting).not()
	}
	r.nest(nesting)
	r.work(itemBytes)
	a, b = r.settle(a), r.settle(b)
	if t, ok := asChoice(a); ok {
		return r.compareOptions(t, func(option value) truth { return r.compare(op, option, b, nesting) })
	}
	if t, ok := asChoice(b); ok {
		return r.compareOptions(t, func(option value) truth { return r.compare(op, a, option, nesting) })
	}
	r.likeness.note(a, b)
	aDict, aIsDict := a.(*starlark.Dict)
	bDict, bIsDict := b.(*starlark.Dict)
	switch {
	case (isTerm(a) || isTerm(b)) && kindOf(a) == kindOf(b):
		return r.compareTerms(op, a, b)
	case isSequence(a) && a.Type() == b.Type():
		return r.compareSequences(op, a.(starlark.Indexable), b.(starlark.Indexable), nesting+1)
	case aIsDict && bIsDict && op == syntax.EQL:
		return r.equalDicts(aDict, bDict, nesting+1)
	case op == syntax.EQL && a == starlark.None:
		return r.isNone(b)
	case op == syntax.EQL && b == starlark.None:
		return r.isNone(a)
	}
	// Starlark would call these unequal, whatever the variables are. That is never what was meant.
	if (r.weigh(a).term != nil || r.weigh(b).term != nil) && r.state == nil {
		r.refuse(a, b)
	}
	holds, err := starlark.CompareDepth(op, a, b, maxNesting)
	r.check(err)
	return known(holds)
}

func (r *run) refuse(a, b value) {
	r.fail("this compares %s with %s%s", describe(a), describe(b), towardsComparable(a, b))
}

// A likeness sums up the types that have met while the options of a choice were compared.
type likeness struct {
	alike bool  // some pair had one type
	a, b  value // a pair that had not
}

func (l *likeness) note(a, b value) {
	switch {
	case l == nil || a == starlark.None || b == starlark.None:
	case a.Type() == b.Type() || isNumeric(a) && isNumeric(b) || kindOf(a) == boolean && kindOf(b) == boolean:
		l.alike = true
	case l.a == nil:
		l.a, l.b = a, b
	}
}

func isNumeric(v value) bool {
	_, isFloat := v.(starlark.Float)
	return isFloat || kindOf(v) == integer
}

// compareOptions is holdsFor, for a comparison. The options may differ in type, but it is an error if none has the
// type of what it is compared with, as in "123"[i] == 2.
func (r *run) compareOptions(t *term, f func(value) truth) truth {
	if r.likeness != nil {
		return r.holdsFor(t, f)
	}
	var l likeness
	r.likeness = &l
	result := r.holdsFor(t, f)
	if r.likeness = nil; !l.alike && l.a != nil {
		r.refuse(l.a, l.b)
	}
	return result
}

func (r *run) isNone(v value) truth {
	if v == starlark.None {
		return always
	}
	return r.denied(v)
}

// denied returns a comparison that is false whatever the value of v is, and so is neither where v has none.
func (r *run) denied(v value) truth {
	t, ok := v.(*term)
	if !ok || t.kind == boolean && t.truth.isTotal() {
		return never
	}
	hasValue := defined(r.counted(t, "what is compared"))
	if sure, _ := r.bounds(hasValue.Int()); sure == 1 {
		return never
	}
	r.denials[hasValue] = true
	return truth{model.False(), hasValue}
}

var relations = map[syntax.Token]func(x, y model.Int) model.Bool{
	syntax.EQL: model.Int.Eq, syntax.LT: model.Int.Lt, syntax.LE: model.Int.Le, syntax.GT: model.Int.Gt, syntax.GE: model.Int.Ge,
}

func (r *run) compareTerms(op syntax.Token, a, b value) truth {
	r.work(termBytes)
	var x, y model.Int
	if kindOf(a) == integer {
		x, y = r.number(a, "a number that is compared"), r.number(b, "a number that is compared")
		return about(relations[op](x, y), x, y)
	}
	p, q := r.truthOf(a), r.truthOf(b)
	if op == syntax.EQL && p.isTotal() && q.isTotal() {
		return total(p.yes.Iff(q.yes))
	}
	x, y = p.number(), q.number()
	return about(relations[op](x, y), x, y)
}

// compareSequences orders by the first items that differ, and then by length.
func (r *run) compareSequences(op syntax.Token, a, b starlark.Indexable, nesting int) truth {
	if op == syntax.EQL && a.Len() != b.Len() {
		return never
	}
	var equal []truth // of each pair that may or may not be equal
	var places []int
	holds, _ := starlark.Compare(op, starlark.MakeInt(a.Len()), starlark.MakeInt(b.Len()))
	result := known(holds)
	for i := range min(a.Len(), b.Len()) {
		same := r.compare(syntax.EQL, a.Index(i), b.Index(i), nesting)
		if same == never {
			if op == syntax.EQL {
				return never
			}
			result = r.compare(op, a.Index(i), b.Index(i), nesting)
			break
		}
		if same != always {
			equal, places = append(equal, same), append(places, i)
		}
	}
	if op == syntax.EQL {
		return conjoin(equal...)
	}
	for k, i := range slices.Backward(places) {
		result = selector{test: equal[k]}.truth([]truth{result, r.compare(op, a.Index(i), b.Index(i), nesting)})
	}
	r.depth += len(places)
	return result
}

func (r *run) equalDicts(a, b *starlark.Dict, nesting int) truth {
	if a.Len() == 0 || b.Len() == 0 {
		return known(a.Len() == b.Len())
	}
	r.plainKeys(a, "comparing dicts")
	r.plainKeys(b, "comparing dicts")
	if a.Len() != b.Len() {
		return never
	}
	var equal []truth
	for key, x := range a.Entries() {
		y, found, err := b.Get(key)
		if r.check(err); !found {
			return never
		}
		equal = append(equal, r.compare(syntax.EQL, x, y, nesting))
	}
	return conjoin(equal...)
}

// contains returns `item in container`.
func (r *run) contains(container, item value) truth {
	if t, ok := asChoice(container); ok {
		return r.compareOptions(t, func(option value) truth { return r.contains(option, item) })
	}
	if t, ok := asChoice(item); ok {
		return r.compareOptions(t, func(option value) truth { return r.contains(container, option) })
	}
	switch {
	case isSequence(container):
		return r.among(container.(starlark.Indexable), item)
	case isRange(container) && isTerm(item):
		return r.inRange(container.(starlark.Indexable), item)
	case isTerm(container):
		r.fail("in needs a list on its right, not %s", describe(container))
	}
	if dict, ok := container.(*starlark.Dict); ok {
		r.plainKeys(dict, lookUp)
	}
	switch keys := container.(type) {
	case starlark.String:
		r.work(sizeOf(container))
		r.likeness.note(item, container)
	case *starlark.Dict, *starlark.Set:
		if r.isOpen(item) {
			return r.among(starlark.Tuple(r.items(keys, "")), item)
		}
		for key := range starlark.Elements(keys.(starlark.Iterable)) {
			if r.likeness.note(item, key); r.likeness == nil || r.likeness.alike {
				break
			}
			r.work(itemBytes)
		}
	}
	return r.truthOf(r.must(starlark.Binary(syntax.IN, r.plain(item, lookUp), container)))
}

func (r *run) among(items starlark.Indexable, item value) truth {
	if items.Len() == 0 {
		return r.denied(item)
	}
	var cases []truth
	var numbers []int
	for i := range items.Len() {
		if n, ok := items.Index(i).(starlark.Int); ok && isTerm(item) && kindOf(item) == integer {
			r.work(itemBytes)
			r.likeness.note(n, item)
			numbers = append(numbers, r.plainInt(n, "a number that is compared"))
			continue
		}
		switch same := r.compare(syntax.EQL, items.Index(i), item, 0); same {
		case always:
			return always
		case never:
		default:
			cases = append(cases, same)
		}
	}
	if len(numbers) > 0 {
		x := r.number(item, "")
		cases = append(cases, about(x.In(numbers...), x))
	}
	return disjoin(cases...)
}

func (r *run) inRange(items starlark.Indexable, item value) truth {
	x, n := r.number(item, "what is looked for in a range"), items.Len()
	if n == 0 {
		return r.denied(item)
	}
	first, last := r.plainInt(items.Index(0), "a range"), r.plainInt(items.Index(n-1), "a range")
	lo, hi := model.Const(min(first, last)), model.Const(max(first, last))
	within := x.Ge(lo).And(x.Le(hi))
	if n > 1 {
		step := hi.Sub(lo).Div(model.Const(n - 1))
		within = within.And(x.Sub(lo).Mod(step).Eq(model.Const(0)))
	}
	return about(within, x)
}
