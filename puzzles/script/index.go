package script

// A dict has either plain keys or terms as keys, never both. One with terms lists the effects of an action, and its
// keys stand for variables, not for their values. So whatever would compare those values is an error.

import (
	"cmp"

	"go.starlark.net/starlark"
)

// subscript is index, for one that the script wrote.
func (r *run) subscript(container, key value) value {
	item := r.index(container, key)
	if isNothing(item) && !isNothing(container) && !isNothing(key) {
		fault := "the index is out of range"
		if _, ok := container.(*starlark.Dict); ok {
			fault = "the dict lacks the key"
		}
		r.warn(fault + " whatever the variables are")
	}
	return item
}

// index returns container[key].
func (r *run) index(container, key value) value {
	if t, ok := asChoice(container); ok {
		return r.distribute(t, func(option value) value {
			if items, ok := option.(starlark.Indexable); ok && !isTerm(key) && kindOf(key) == integer {
				if i := r.plainInt(key, "an index"); i < -items.Len() || i >= items.Len() {
					return nil
				}
			}
			return r.index(option, key)
		})
	}
	switch container := container.(type) {
	case *starlark.Dict:
		return r.lookUp(container, key)
	case starlark.Indexable:
		if isTerm(key) {
			return r.at(container, r.number(key, "an index"), true)
		}
		return r.item(container, r.position(container, key))
	}
	r.fail("%s has no items to index", describe(container))
	panic("unreachable")
}

// position returns a plain index as one from 0.
func (r *run) position(items starlark.Indexable, key value) int {
	i, n := r.plainInt(key, "an index"), items.Len()
	if i < -n || i >= n {
		r.fail("the index %d is out of range for %s of length %d", i, describe(items), n)
	}
	if i < 0 {
		return i + n
	}
	return i
}

func (r *run) lookUp(dict *starlark.Dict, key value) value {
	if t, ok := asChoice(key); ok && firstTermKey(dict) == nil {
		return r.distribute(t, func(option value) value {
			if !r.isOpen(option) && r.contains(dict, option) == never {
				r.fail("the dict has no key %s, which a term may choose%s", brief(option),
					cmp.Or(suggestKey(dict, option), "; add it, or write .get(key, default)"))
			}
			return r.lookUp(dict, option)
		})
	}
	if firstTermKey(dict) == nil && r.isOpen(key) {
		if dict.Len() == 0 {
			r.fail("the dict is empty, so it has no key %s", brief(key))
		}
		return r.search(dict, key)
	}
	if !isTerm(key) || firstTermKey(dict) == nil {
		r.plainKeys(dict, lookUp)
		key = r.plain(key, lookUp)
	}
	item, found, err := dict.Get(r.key(key))
	if r.check(err); !found {
		r.fail("the dict has no key %s%s", brief(r.plain(key, lookUp)), suggestKey(dict, key))
	}
	return item
}

// key returns v as the key of a dict. Only here does a term become hashable.
func (r *run) key(v value) value {
	t, ok := v.(*term)
	if !ok {
		return r.plain(v, "a key that is a tuple")
	}
	key := *t
	key.isKey = true
	r.hasChosenKey = r.hasChosenKey || t.from != nil
	return &key
}

// firstTermKey returns nil for a dict with plain keys.
func firstTermKey(dict *starlark.Dict) *term {
	for key := range dict.Entries() {
		t, _ := key.(*term)
		return t
	}
	return nil
}

func (r *run) plainKeys(dict *starlark.Dict, what string) {
	if t := firstTermKey(dict); t != nil {
		r.fail("%s needs the values of the dict's keys, but they are terms, such as %s; "+
			"terms are keys only for the set of an action, so keep other pairs in a list", what, brief(t))
	}
}

func (r *run) admitKey(dict *starlark.Dict, key value) {
	if dict.Len() > 0 && isTerm(key) != (firstTermKey(dict) != nil) {
		r.fail("a dict cannot have both terms and plain values as keys; each key in the set of an action must be a state variable")
	}
}

// store does container[key] = item.
func (r *run) store(container, key, item value) {
	r.changing(container)
	switch container := container.(type) {
	case *starlark.Dict:
		key = r.key(r.settle(key))
		r.admitKey(container, key)
		r.grow(container.Len(), 1, entryBytes)
		if isTerm(key) {
			r.supersede(container, key)
		}
		r.check(container.SetKey(key, item))
	case *starlark.List:
		if isTerm(r.settle(key)) {
			r.fail("an assignment happens once, as the script runs, so its index cannot be a term; " +
				"to have an action change that item, write set = {items[i]: value}")
		}
		r.check(container.SetIndex(r.position(container, key), item))
	default:
		r.fail("the items of %s cannot be assigned to", describe(container))
	}
}

// supersede must come before a term is stored as a key. Starlark leaves a key that is stored again in its place, but of
// two keys that are one variable the later must win. So this removes the key if a later one may be that variable.
func (r *run) supersede(dict *starlark.Dict, key value) {
	_, found, err := dict.Get(key)
	if r.check(err); !found || !r.hasChosenKey {
		return
	}
	own, others := map[identity]bool{}, map[identity]bool{}
	r.addCandidates(own, key)
	passed := false
	for other := range dict.Entries() {
		if r.work(itemBytes); passed {
			r.addCandidates(others, other)
		}
		passed = passed || other.(*term).identity() == key.(*term).identity()
	}
	for candidate := range own {
		if others[candidate] {
			_, _, err := dict.Delete(key)
			r.check(err)
			return
		}
	}
}

// addCandidates adds the terms that v may turn out to be, and the choices on the way to them.
func (r *run) addCandidates(candidates map[identity]bool, v value) {
	r.work(entryBytes)
	t, ok := v.(*term)
	if !ok {
		return
	}
	if t.from == nil {
		candidates[t.identity()] = true
	} else if id := (identity{from: t.from}); !candidates[id] {
		candidates[id] = true
		for _, option := range t.from.options {
			r.addCandidates(candidates, option)
		}
	}
}

// nextKey is key, for the innermost comprehension.
func (r *run) nextKey(v value) value {
	key := r.key(v)
	if c := &r.building[len(r.building)-1]; isTerm(key) {
		r.grow(len(c.keys), 1, 2*itemBytes)
		c.keys = append(c.keys, key)
	}
	return key
}

// endComprehension builds a dict again if a term came twice as its key, so that [run.supersede] has its say.
func (r *run) endComprehension(result value) value {
	keys := r.building[len(r.building)-1].keys
	r.building = r.building[:len(r.building)-1]
	dict, ok := r.created(result).(*starlark.Dict)
	if !ok || len(keys) <= dict.Len() {
		return result
	}
	ordered := r.created(new(starlark.Dict))
	for _, key := range keys {
		r.store(ordered, key, r.lookUp(dict, key))
	}
	return ordered
}

// A target stands for a container on the left of an assignment. After fetch, it has the key and the old item too.
type target struct {
	starlark.NoneType
	run                 *run
	container, key, old value
}

func (r *run) fetch(container, key value) value {
	return &target{run: r, container: container, key: key, old: r.index(container, key)}
}

func (t *target) Get(key value) (value, bool, error) { return t.run.index(t.container, key), true, nil }

func (t *target) SetKey(key, item value) error {
	t.run.store(t.container, key, item)
	return nil
}

// slice returns what Starlark should take a slice of.
func (r *run) slice(v value) value {
	if t, ok := v.(*term); ok {
		return r.expand(t)
	}
	return v
}
