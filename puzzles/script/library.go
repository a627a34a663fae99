package script

// Starlark's own functions and methods compare terms as if they were unequal to everything, and allocate without
// asking. Each is therefore called through a guard. One that is not known here to leave its arguments unread
// gets only plain ones, so a function that a later Starlark adds cannot misread a term.

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

func (r *run) library() builtins {
	library := builtins{}
	for name, v := range starlark.Universe {
		if f, ok := v.(*starlark.Builtin); ok {
			library[name] = func(c call) value { return r.callFunction(f, c) }
		}
	}
	return library
}

func (r *run) native(f *starlark.Builtin, c call) value {
	return r.must(f.CallInternal(r.thread, c.args, c.kwargs))
}

// plainArgs makes sure that the arguments at the given positions, or else all, are plain. It returns their weight.
func (r *run) plainArgs(c call, positions ...int) (bytes int) {
	for i, arg := range c.args {
		if len(positions) == 0 || slices.Contains(positions, i) {
			c.args[i] = r.plain(arg, c.name)
			bytes += r.weigh(c.args[i]).bytes
		}
	}
	for _, pair := range c.kwargs {
		pair[1] = r.plain(pair[1], c.name)
		bytes += r.weigh(pair[1]).bytes
	}
	return bytes
}

func (r *run) callFunction(f *starlark.Builtin, c call) value {
	switch c.name {
	case "list", "tuple", "reversed", "enumerate":
		if r.plainArgs(c, 1); len(c.args) > 0 {
			r.reserve(r.length(c.args[0]), 4*itemBytes)
		}
	case "zip":
		rows := 0
		for i, arg := range c.args {
			if c.args[i] = r.slice(arg); i == 0 || r.length(c.args[i]) < rows {
				rows = r.length(c.args[i])
			}
		}
		r.reserve(rows, itemBytes*(3+len(c.args)))
	case "print", "fail":
		if r.state != nil {
			r.plainArgs(c)
		}
		r.reserve(escaped, r.weigh(c.args).bytes)
		r.reserve(len(c.args), r.plainArgs(call{c.name, nil, c.kwargs}))
	case "getattr":
		r.plainArgs(c, 1)
		if len(c.args) > 0 && isTerm(c.args[0]) {
			r.plainArgs(c, 0)
		}
		return r.method(r.native(f, c))
	case "bool", "dir", "hasattr":
		if slices.ContainsFunc(c.args, isTerm) {
			r.plainArgs(c)
		}
	case "set":
		if r.plainArgs(c); len(c.args) == 1 && len(c.kwargs) == 0 {
			return r.newSet(c.args[0])
		}
	case "bytes":
		if r.plainArgs(c); len(c.args) > 0 {
			r.reserve(r.length(c.args[0]), escaped)
		}
	default:
		r.reserve(escaped, r.plainArgs(c))
	}
	return r.created(r.native(f, c))
}

func (r *run) newSet(v value) value {
	r.reserve(r.length(v), entryBytes)
	set := new(starlark.Set)
	for _, item := range r.items(v, "the argument of set") {
		r.work(entryBytes)
		r.check(set.Insert(item))
	}
	return r.created(set)
}

// method guards v if it is a method of a string, a list, a dict or a set.
func (r *run) method(v value) value {
	f, ok := v.(*starlark.Builtin)
	if !ok || f.Receiver() == nil {
		return v
	}
	return r.builtin(f.Name(), func(c call) value {
		switch receiver := f.Receiver().(type) {
		case *starlark.List:
			return r.listMethod(receiver, f, c)
		case *starlark.Dict:
			return r.dictMethod(receiver, f, c)
		case *starlark.Set:
			return r.setMethod(receiver, f, c)
		case starlark.String:
			r.reserveText(string(receiver), c, r.plainArgs(c))
		default:
			r.plainArgs(c)
		}
		return r.created(r.native(f, c))
	})
}

func (r *run) callMethod(receiver value, name string, args ...value) {
	r.must(starlark.Call(r.thread, r.method(r.must(receiver.(starlark.HasAttrs).Attr(name))), args, nil))
}

func (r *run) listMethod(list *starlark.List, f *starlark.Builtin, c call) value {
	if c.name != "index" {
		r.changing(list)
	}
	switch c.name {
	case "clear":
	case "append":
		r.grow(list.Len(), 1, 2*itemBytes)
	case "extend":
		for _, arg := range c.args {
			r.grow(list.Len(), r.length(arg), 2*itemBytes)
		}
	case "insert":
		r.grow(list.Len(), 1, 2*itemBytes)
		fallthrough
	case "pop":
		if r.plainArgs(c, 0); len(c.args) > 0 {
			r.work(sizeOf(list))
		}
	default:
		r.plainArgs(c)
		if read := r.plain(list, c.name); read != value(list) { // in show
			if c.name != "index" {
				r.fail("%s cannot change a list of terms; use value(items), which is a copy", c.name)
			}
			f = f.BindReceiver(read)
		}
	}
	return r.native(f, c)
}

func (r *run) dictMethod(dict *starlark.Dict, f *starlark.Builtin, c call) value {
	switch c.name {
	case "items", "keys", "values":
		r.reserve(dict.Len(), 4*itemBytes)
		return r.created(r.native(f, c))
	case "update":
		r.update(dict, c)
		return starlark.None
	case "clear", "popitem":
	case "get":
		r.plainKeys(dict, c.name)
		var key, fallback value = nil, starlark.None
		r.check(starlark.UnpackPositionalArgs(c.name, c.args, c.kwargs, 1, &key, &fallback))
		if !r.isOpen(key) {
			key = r.plain(key, lookUp)
		}
		return r.get(dict, key, fallback)
	case "setdefault":
		r.grow(dict.Len(), 1, entryBytes)
		fallthrough
	default:
		r.plainKeys(dict, c.name)
		if len(c.args) > 0 {
			c.args[0] = r.plain(c.args[0], c.name)
		}
	}
	r.changing(dict)
	return r.native(f, c)
}

// update stores the entries of a dict or a list of pairs, and then the named arguments.
func (r *run) update(dict *starlark.Dict, c call) {
	r.changing(dict)
	if len(c.args) > 1 {
		r.fail("%s takes one dict or list of pairs, not %d arguments", c.name, len(c.args))
	}
	var pairs []starlark.Tuple
	for _, arg := range c.args {
		r.reserve(r.length(arg), entryBytes)
		if from, ok := arg.(*starlark.Dict); ok {
			pairs = from.Items()
			continue
		}
		for _, item := range r.items(arg, "the argument of "+c.name) {
			pair := r.items(item, "each item for "+c.name)
			if len(pair) != 2 {
				r.fail("each item for %s must be a key and a value, not %d values", c.name, len(pair))
			}
			pairs = append(pairs, pair)
		}
	}
	for _, pair := range append(pairs, c.kwargs...) {
		r.work(entryBytes)
		r.store(dict, pair[0], pair[1])
	}
}

func (r *run) setMethod(set *starlark.Set, f *starlark.Builtin, c call) value {
	r.plainArgs(c)
	switch c.name {
	case "add":
		r.grow(set.Len(), 1, entryBytes)
		fallthrough
	case "clear", "discard", "pop", "remove":
		r.changing(set)
		return r.native(f, c)
	case "update":
		r.changing(set)
	default:
		r.reserve(set.Len(), entryBytes)
	}
	for _, arg := range c.args {
		r.grow(set.Len(), r.length(arg), entryBytes)
	}
	return r.created(r.native(f, c))
}

// reserveText makes room for the result of a method of s, whose arguments weigh so many bytes.
func (r *run) reserveText(s string, c call, bytes int) {
	r.work(len(s))
	switch c.name {
	case "join":
		if len(c.args) > 0 {
			r.reserve(r.length(c.args[0]), len(s)+1)
		}
		r.reserve(2, bytes)
	case "replace":
		if len(c.args) > 1 {
			old, _ := starlark.AsString(c.args[0])
			r.reserve(strings.Count(s, old), sizeOf(c.args[1]))
		}
		r.reserve(1, len(s))
	case "format":
		r.reserve(strings.Count(s, "{"), escaped*bytes)
	case "split", "rsplit", "splitlines":
		r.reserve(len(s), 3*itemBytes)
	case "capitalize", "lower", "title", "upper":
		r.reserve(len(s), 3)
	}
}
