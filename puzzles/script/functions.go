package script

import (
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/decant/decant/model"
)

// functions returns the builtins that work on terms and plain values alike.
func (r *run) functions() builtins {
	functions := builtins{
		"sum": r.sum, "count": r.count, "min": r.extremum, "max": r.extremum, "abs": r.abs, "pow": r.pow, "int": r.int,
		"all":     func(c call) value { return r.fromTruth(conjoin(r.truths(c)...)) },
		"any":     func(c call) value { return r.fromTruth(disjoin(r.truths(c)...)) },
		"implies": r.implies, "element": r.element, "sorted": r.sorted,
		"len":  func(c call) value { return r.len(r.only(c)) },
		"type": func(c call) value { return r.typeOf(r.only(c)) },
		"dict": func(c call) value {
			dict := new(starlark.Dict)
			r.created(dict)
			r.update(dict, c)
			return dict
		},
	}
	for _, name := range []string{"sum", "count", "min", "max", "all", "any", "element"} {
		functions[name] = r.overChoice(functions[name])
	}
	return functions
}

// overChoice lets f take a list that a term has chosen, even from lists of different lengths.
func (r *run) overChoice(f func(call) value) func(call) value {
	return func(c call) value {
		if len(c.args) == 0 {
			return f(c)
		}
		t, ok := asChoice(c.args[0])
		if !ok || len(c.args) > 1 && (c.name == "min" || c.name == "max") || len(c.kwargs) > 0 {
			return f(c)
		}
		return r.distribute(t, func(option value) value {
			return r.overChoice(f)(call{c.name, append(starlark.Tuple{option}, c.args[1:]...), nil})
		})
	}
}

func (r *run) original(c call) value {
	return r.native(starlark.Universe[c.name].(*starlark.Builtin), c)
}

func (r *run) only(c call) (v value) {
	if len(c.args) > 1 && slices.Contains([]string{"all", "any", "count_distinct"}, c.name) {
		r.fail("%s takes one list; write %[1]s([a, b])", c.name)
	}
	r.check(starlark.UnpackPositionalArgs(c.name, c.args, c.kwargs, 1, &v))
	return v
}

// items returns a new slice of the items of v.
func (r *run) items(v value, what string) []value {
	iterable, ok := v.(starlark.Iterable)
	if !ok || kindOf(v) != other {
		advice := ""
		if _, isText := v.(starlark.String); isText {
			advice = letters
		}
		r.fail("%s must be a list, not %s%s", what, describe(v), advice)
	}
	n := r.length(v)
	r.reserve(n, 2*itemBytes)
	items := make([]value, 0, n)
	for item := range starlark.Elements(iterable) {
		r.work(itemBytes)
		items = append(items, item)
	}
	return items
}

func (r *run) truths(c call) []truth {
	return mapOptions(r, r.items(r.only(c), "the argument of "+c.name), neither, func(item value) truth {
		if _, isChoice := asChoice(item); !isTerm(item) && r.weigh(item).term != nil || isChoice && holdsSequence(item) {
			r.fail("an item for %s is %s, which would count as true whatever is in it; "+
				"make one flat list, as in [c for row in rows for c in row]", c.name, describe(item))
		}
		return r.truthOf(item)
	})
}

func holdsSequence(v value) bool {
	if t, ok := asChoice(v); ok {
		return slices.ContainsFunc(t.from.options, isSequence)
	}
	return false
}

// counted returns an integer as it is, and a Boolean as 0 or 1.
func (r *run) counted(v value, what string) model.Int {
	if kindOf(v) == boolean {
		return r.truthOf(v).number()
	}
	return r.number(v, what)
}

func (r *run) sum(c call) value {
	var list, result value = nil, starlark.MakeInt(0)
	r.unpack(c, "items", &list, "start?", &result)
	var terms []model.Int
	for _, item := range r.items(list, "the argument of sum") {
		switch item := r.settle(item).(type) {
		case *term:
			r.reserve(1, termBytes)
			terms = append(terms, r.counted(item, "an item for sum"))
		case starlark.Bool:
			result = r.binary(syntax.PLUS, result, r.fromNumber(r.counted(item, "")))
		default:
			result = r.binary(syntax.PLUS, result, item)
		}
	}
	if len(terms) == 0 {
		return result
	}
	return r.fromNumber(model.Sum(append(terms, r.number(result, "the rest of the sum"))...))
}

func (r *run) count(c call) value {
	var list, wanted value
	r.unpack(c, "items", &list, "value?", &wanted)
	return r.fromNumber(model.Count(mapOptions(r, r.items(list, "the argument of count"), model.False(), func(item value) model.Bool {
		if wanted != nil {
			return r.compare(syntax.EQL, item, wanted, 0).yes
		}
		return r.condition(item, "an item for count").yes
	})...))
}

// keys returns what the key function gives for each item, or the items if there is none.
func (r *run) keys(items []value, key value) []value {
	if key == nil {
		return items
	}
	return mapOptions(r, items, nil, func(item value) value { return r.must(starlark.Call(r.thread, key, starlark.Tuple{item}, nil)) })
}

func (r *run) extremum(c call) value {
	var key value
	r.unpack(call{c.name, nil, c.kwargs}, "key??", &key)
	items := []value(c.args)
	if len(items) == 1 {
		items = r.items(items[0], "the one argument of "+c.name)
	}
	if len(items) == 0 {
		r.fail("%s needs at least one item", c.name)
	}
	better, extremum := syntax.LT, model.Min
	if c.name == "max" {
		better, extremum = syntax.GT, model.Max
	}
	if key == nil && slices.ContainsFunc(items, isTerm) && !slices.ContainsFunc(items, func(v value) bool { return kindOf(v) != integer }) {
		return r.fromNumber(extremum(r.numbers(starlark.Tuple(items), "the items")...))
	}
	keys := r.keys(items, key)
	best, bestKey := items[0], keys[0]
	for i := 1; i < len(items); i++ {
		wins := r.compare(better, keys[i], bestKey, 0)
		best, bestKey = r.choose(wins, items[i], best), r.choose(wins, keys[i], bestKey)
	}
	return best
}

func (r *run) sorted(c call) value {
	var list, key value
	var reverse bool
	r.unpack(c, "iterable", &list, "key??", &key, "reverse?", &reverse)
	items := r.items(list, "the argument of sorted")
	r.reserve(len(items), 4*itemBytes)
	pairs := make([][2]value, len(items))
	for i, k := range r.keys(items, key) {
		pairs[i] = [2]value{r.plain(k, "sorted"), items[i]}
	}
	slices.SortStableFunc(pairs, func(a, b [2]value) int {
		if reverse {
			a, b = b, a
		}
		if r.compare(syntax.LT, a[0], b[0], 0) == always {
			return -1
		}
		if r.compare(syntax.LT, b[0], a[0], 0) == always {
			return 1
		}
		return 0
	})
	for i, pair := range pairs {
		items[i] = pair[1]
	}
	return r.created(starlark.NewList(items))
}

func (r *run) abs(c call) value {
	if v := r.only(c); isTerm(v) {
		return r.fromNumber(r.number(v, "the argument of abs").Abs())
	}
	return r.original(c)
}

func (r *run) pow(c call) value {
	var base, exponent value
	r.unpack(c, "base", &base, "exp", &exponent)
	n := r.plainInt(exponent, "the exponent")
	if n < 0 {
		r.fail("the exponent cannot be negative")
	}
	r.limitBits(n)
	if k, ok := base.(starlark.Int); ok {
		r.limitBits(n * (k.BigInt().BitLen() - 1))
		return starlark.MakeBigInt(new(big.Int).Exp(k.BigInt(), big.NewInt(int64(n)), nil))
	}
	x, power := r.number(base, "the base"), model.Const(1)
	for range n {
		power = power.Mul(x)
	}
	r.depth += n
	return r.fromNumber(power)
}

func (r *run) int(c call) value {
	if len(c.args) == 1 && len(c.kwargs) == 0 && isTerm(c.args[0]) {
		if t, ok := asChoice(c.args[0]); ok {
			return r.distribute(t, func(option value) value { return r.int(call{c.name, starlark.Tuple{option}, nil}) })
		}
		return r.fromNumber(r.counted(c.args[0], ""))
	}
	r.limitBits(r.plainArgs(c))
	return r.original(c)
}

func (r *run) implies(c call) value {
	var a, b value
	r.unpack(c, "condition", &a, "consequence", &b)
	return r.fromTruth(disjoin(r.condition(a, "the first argument of implies").not(), r.condition(b, "the second argument of implies")))
}

// element is items[index], except that a negative index is out of range.
func (r *run) element(c call) value {
	var list, index value
	r.unpack(c, "items", &list, "index", &index)
	items, ok := r.slice(list).(starlark.Indexable)
	if !ok {
		r.fail("the first argument of element must be a list, not %s", describe(list))
	}
	if index = r.settle(index); isTerm(index) {
		return r.at(items, r.number(index, "an index"), false)
	}
	if i := r.plainInt(index, "an index"); i < 0 {
		r.fail("the index %d is out of range, since element does not count from the end", i)
	}
	return r.index(items, index)
}

func (r *run) len(v value) value {
	if t, ok := asChoice(v); ok {
		return r.distribute(t, r.len)
	}
	if dict, ok := v.(*starlark.Dict); ok && dict.Len() > 1 {
		r.plainKeys(dict, "len")
	}
	n := starlark.Len(v)
	if n < 0 {
		r.fail("%s has no length", describe(v))
	}
	return starlark.MakeInt(n)
}

func (r *run) typeOf(v value) value {
	if t, ok := asChoice(v); ok {
		return r.distribute(t, r.typeOf)
	}
	switch kindOf(v) {
	case integer:
		return starlark.String("int")
	case boolean:
		return starlark.String("bool")
	}
	return starlark.String(v.Type())
}
