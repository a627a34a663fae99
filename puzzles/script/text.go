package script

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// whole returns an item or a slice, and warns if it cuts a letter: strings are indexed by bytes, so "█."[0] != "█".
func (r *run) whole(v value) value {
	if text, ok := v.(starlark.String); ok && !utf8.ValidString(string(text)) {
		r.warn("this takes only a part of a letter, since a string is indexed by bytes; index list(text.codepoints())")
	}
	return v
}

// item returns the item at a position that is in range.
func (r *run) item(items starlark.Indexable, i int) value {
	if _, isText := items.(starlark.String); isText {
		return r.whole(items.Index(i))
	}
	return items.Index(i)
}

// Attr gives a string that a term has chosen the methods of strings, as in level[r][c].isupper().
func (t *term) Attr(name string) (value, error) {
	if method, err := starlark.String("").Attr(name); method == nil || t.kind != other {
		return nil, err
	}
	return t.run.builtin(name, func(c call) value { return t.run.textMethod(t, c) }), nil
}

func (t *term) AttrNames() []string { return nil }

func (r *run) textMethod(receiver value, c call) value {
	receiver = r.settle(receiver)
	if t, ok := asChoice(receiver); ok {
		return r.distribute(t, func(option value) value { return r.textMethod(option, c) })
	}
	text, ok := receiver.(starlark.String)
	if !ok {
		r.fail("%s is called on %s%s", c.name, describe(receiver), noMethods)
	}
	return r.must(starlark.Call(r.thread, r.method(r.must(text.Attr(c.name))), c.args, c.kwargs))
}

// conversion matches what follows a % in a format: flags, a width, and a letter or another %.
var conversion = regexp.MustCompile(`%([-0]*)([1-9]\d*)?(.?)`)

// padded gives format % operand without the widths that Starlark lacks: each such conversion is made here, and becomes %s.
func (r *run) padded(format starlark.String, operand value) (value, value) {
	args, isTuple := operand.(starlark.Tuple)
	if !isTuple {
		args = starlark.Tuple{operand}
	}
	r.reserve(2, sizeOf(format)+sizeOf(args))
	args, next, changed := slices.Clone(args), 0, false
	plain := conversion.ReplaceAllStringFunc(string(format), func(spec string) string {
		r.work(entryBytes)
		parts := conversion.FindStringSubmatch(spec)
		flags, digits, letter := parts[1], parts[2], parts[3]
		if letter == "%" {
			return spec
		}
		if next++; digits == "" {
			return spec
		}
		if changed = true; next <= len(args) { // or else Starlark says that one is missing
			text, _ := starlark.AsString(r.binary(syntax.PERCENT, starlark.String("%"+letter), starlark.Tuple{args[next-1]}))
			args[next-1] = r.pad(text, flags, digits, !strings.ContainsAny(letter, "src"))
		}
		return "%s"
	})
	if !changed {
		return format, operand
	}
	return starlark.String(plain), args
}

func (r *run) pad(text, flags, digits string, isNumber bool) starlark.String {
	width, err := strconv.Atoi(digits)
	if err != nil {
		width = math.MaxInt
	}
	room := max(width-utf8.RuneCountInString(text), 0)
	r.reserve(room, 2)
	switch {
	case strings.Contains(flags, "-"):
		text += strings.Repeat(" ", room)
	case strings.Contains(flags, "0") && isNumber:
		magnitude := strings.TrimPrefix(text, "-")
		text = text[:len(text)-len(magnitude)] + strings.Repeat("0", room) + magnitude
	default:
		text = strings.Repeat(" ", room) + text
	}
	return starlark.String(text)
}
