package script

// A dict with plain keys may be read with a key that is, or holds, a term. The keys form a trie, with a level for each
// part of a tuple, and each term picks a branch. So board[r, c] builds what board[r][c] would on a list of rows.

import (
	"maps"
	"slices"

	"go.starlark.net/starlark"

	"github.com/decant/decant/model"
)

// An entry is an item of a dict, with the parts of its key that have not been matched yet.
type entry struct {
	parts starlark.Tuple
	item  value
}

func (e entry) rest() entry { return entry{e.parts[1:], e.item} }

// isOpen reports whether v is, or holds, a term whose value is not known.
func (r *run) isOpen(v value) bool { return r.state == nil && r.weigh(v).term != nil }

// search returns the item of an open key, which has no value where the dict lacks the key.
func (r *run) search(dict *starlark.Dict, key value) value {
	r.reserve(dict.Len(), entryBytes)
	var entries []entry
	for k, item := range dict.Entries() {
		entries = append(entries, entry{starlark.Tuple{k}, item})
	}
	if item := r.match(starlark.Tuple{key}, entries); item != nil {
		return item
	}
	return r.pick(selector{}, nil)
}

// match returns the item of the entry that has these parts, or nil if none can.
func (r *run) match(parts starlark.Tuple, entries []entry) value {
	if len(entries) == 0 {
		return nil
	}
	if len(parts) == 0 {
		return entries[0].item
	}
	r.reserve(len(entries), entryBytes+sizeOf(parts))
	first, rest := parts[0], parts[1:]
	if t, ok := asChoice(first); ok {
		return r.distribute(t, func(option value) value { return r.match(slices.Concat(starlark.Tuple{option}, rest), entries) })
	}
	if isTerm(first) {
		return r.matchTerm(first, rest, entries)
	}
	var kept []entry
	if !r.isOpen(first) {
		for _, e := range entries {
			r.weigh(e.parts[0])
			same, err := starlark.EqualDepth(first, e.parts[0], maxNesting)
			if r.check(err); same {
				kept = append(kept, e.rest())
			}
		}
		return r.match(rest, kept)
	}
	inner, isTuple := first.(starlark.Tuple)
	for _, e := range entries {
		if k, ok := e.parts[0].(starlark.Tuple); !ok || !isTuple {
			r.refuseUnlessNone(first, e.parts[0])
		} else if len(k) == len(inner) {
			r.reserve(1, sizeOf(k))
			kept = append(kept, entry{slices.Concat(k, e.parts[1:]), e.item})
		}
	}
	return r.match(slices.Concat(inner, rest), kept)
}

// matchTerm is match, where the first part is an integer or a Boolean term.
func (r *run) matchTerm(first value, rest starlark.Tuple, entries []entry) value {
	x := r.counted(first, "a key")
	lo, hi := r.bounds(x)
	branches := map[int][]entry{}
	for _, e := range entries {
		if kindOf(e.parts[0]) != kindOf(first) {
			r.refuseUnlessNone(first, e.parts[0])
		} else if n, _ := r.bounds(r.counted(e.parts[0], "a key")); lo <= n && n <= hi {
			branches[n] = append(branches[n], e.rest())
		}
	}
	if len(branches) == 0 {
		return nil
	}
	index, keys := r.indexOf(x, slices.Sorted(maps.Keys(branches)))
	return r.pick(selector{index: index, byIndex: true}, mapOptions(r, keys, nil, func(key value) value {
		return r.match(rest, branches[r.plainInt(key, "a key")])
	}))
}

// indexOf returns a list that has the sorted numbers, and perhaps gaps, and the index of x in it.
func (r *run) indexOf(x model.Int, numbers []int) (index model.Int, list []value) {
	const spread = 8 // places in the list for each number, at most
	r.reserve(len(numbers), 2*termBytes+spread*itemBytes)
	lo, hi := numbers[0], numbers[len(numbers)-1]
	if hi-lo < spread*len(numbers) {
		list = make([]value, hi-lo+1)
		for _, n := range numbers {
			list[n-lo] = starlark.MakeInt(n)
		}
		return x.Sub(model.Const(lo)), list
	}
	var passed []model.Bool
	for _, n := range numbers {
		list, passed = append(list, starlark.MakeInt(n)), append(passed, x.Gt(model.Const(n)))
	}
	return model.If(x.In(numbers...), model.Count(passed...), undefined), list
}

func (r *run) refuseUnlessNone(part, key value) {
	if key != starlark.None {
		r.refuse(part, key)
	}
}

// get is the method of a dict with plain keys, for a key that may be open.
func (r *run) get(dict *starlark.Dict, key, fallback value) value {
	if t, ok := asChoice(key); ok {
		return r.distribute(t, func(option value) value { return r.get(dict, option, fallback) })
	}
	if r.isOpen(key) {
		return r.choose(r.contains(dict, key), r.search(dict, key), fallback)
	}
	item, found, err := dict.Get(key)
	if r.check(err); !found {
		return fallback
	}
	return item
}
