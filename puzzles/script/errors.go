package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/decant/decant/internal/spell"
)

// A failure is an error at a place in a script.
type failure struct {
	place string
	cause error
	calls []string // that led there, the innermost first
}

func (f *failure) Unwrap() error { return f.cause }

func (f *failure) Error() string {
	return strings.Join(append([]string{f.place + ": " + f.cause.Error()}, f.calls...), "\n  ")
}

// frames returns the script's own frames, the innermost first. A builtin has no line.
func frames(stack starlark.CallStack) starlark.CallStack {
	stack = slices.DeleteFunc(slices.Clone(stack), func(frame starlark.CallFrame) bool { return frame.Pos.Line == 0 })
	slices.Reverse(stack)
	return stack
}

func (r *run) place(stack starlark.CallStack) string {
	if own := frames(stack); len(own) > 0 {
		return own[0].Pos.String()
	}
	if r.state != nil {
		return r.showPlace
	}
	return r.name
}

func (r *run) located(stack starlark.CallStack, cause error) error {
	const shown = 8
	f, own := &failure{place: r.place(stack), cause: cause}, frames(stack)
	for i := 1; i < len(own); i++ {
		if i < shown || i == len(own)-1 {
			f.calls = append(f.calls, fmt.Sprintf("in %s, called at %s", own[i-1].Name, own[i].Pos))
		} else if i == shown {
			f.calls = append(f.calls, fmt.Sprintf("and %d more calls", len(own)-1-shown))
		}
	}
	return f
}

// explain gives a place, and advice, to an error from Starlark or from package model.
func (r *run) explain(err error) error {
	if err == nil {
		return nil
	}
	stack := r.thread.CallStack()
	if fault, ok := errors.AsType[*starlark.EvalError](err); ok {
		stack = fault.CallStack
	}
	message := clip(err.Error())
	for _, slip := range slips {
		if slip.message.MatchString(message) {
			message += slip.advice
			break
		}
	}
	return r.located(stack, errors.New(message))
}

const (
	letters   = "; for the letters of a string, write text.codepoints()"
	noMethods = "; a term has no methods, unless it chooses among strings, so use operators and builtins on it"
)

// slips adds advice to Starlark's own messages.
var slips = []struct {
	message *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`^fail: `), ""},
	{regexp.MustCompile(`string value is not iterable|got string, want iterable|not iterable: string|got string in sequence`), letters},
	{regexp.MustCompile(`^(list|tuple) has no \.count`), "; write count(items, value)"},
	{regexp.MustCompile(`^list has no \.sort`), "; write items = sorted(items)"},
	{regexp.MustCompile(`^list has no \.reverse`), "; write items = reversed(items)"},
	{regexp.MustCompile(`^(list|dict|set) has no \.copy`), "; write list(items), dict(items) or set(items)"},
	{regexp.MustCompile(`^string has no \.(ljust|rjust|center|zfill)|unknown conversion %[-\d.]|format spec features`), `; pad with "%3d" % n, "%03d" % n or "%-8s" % text`},
	{regexp.MustCompile(`^enumerate: unexpected keyword`), "; write enumerate(items, 1)"},
	{regexp.MustCompile(`^term has no \.`), noMethods},
	{regexp.MustCompile(`got term|term value`), "; a term has no value until the puzzle is solved"},
	{regexp.MustCompile(`unknown binary op: (bool [-+*] |\w+ [-+*] bool)`), "; write int(condition) for 0 or 1"},
	{regexp.MustCompile(`unknown binary op: bool [&|^] bool`), "; write and, or or !="},
	{regexp.MustCompile(`unknown binary op: (string \+ int|int \+ string)`), "; write str(n) to join a number to a string"},
	{regexp.MustCompile(`got float, want int`), "; / gives a float, and // an integer"},
	{regexp.MustCompile(`unhashable type: list`), "; use a tuple"},
	{regexp.MustCompile(`^duplicate key`), "; a dict has each key once, and an action sets each variable once"},
	{regexp.MustCompile(`^(state|flag): missing argument for start`), "; say what it is before the first move"},
	{regexp.MustCompile(`^(goal|forbid): got \d+ arguments`), "; join conditions with and or or"},
}

const (
	termInIf = "an if statement runs once, before any variable has a value, so its condition cannot be a term; " +
		"write a if condition else b, or implies(condition, consequence), or put the condition in an action's when"
	termInWhile = "a while loop runs once, before any variable has a value, so its condition cannot be a term; " +
		"loop over a fixed range, and write a if condition else b in it"
	termInFilter = "a comprehension is built before any variable has a value, so its filter cannot be a term; " +
		"write sum([x if condition else 0 for ...]), all([implies(condition, c) for ...]) or count([condition for ...])"

	lookUp = "a look-up"
)

// instead says what to write in place of something that needs a term's value.
var instead = map[string]string{
	"bool":     "write x != 0, or use the condition as it is",
	"sorted":   "use min and max, or require an order, as in a <= b",
	"index":    "write a condition such as items[i] == x, where i may be a variable",
	"remove":   "remove an item by its position, with pop",
	"range":    "loop over every value that it may have, and use a condition such as i < x",
	"a slice":  "loop over every position, and use a condition such as i < x",
	"set":      "keep terms in a list; all_different(items) says that no two are equal",
	"cost":     `make one action for each cost c, as in action("step", c, when = price == c, cost = c)`,
	"a format": "to draw a state, use show",
	"str":      "to draw a state, use show",
	"format":   "to draw a state, use show",
	"join":     "to draw a state, use show",
	lookUp:     "keep the items in a list, or in a dict with plain keys",
}

func needsValue(what string, t *term) string {
	advice, ok := instead[what]
	if !ok {
		advice = "use a plain value here"
	}
	return fmt.Sprintf("%s needs the value of %s, but a term has none until the puzzle is solved; %s", what, brief(t), advice)
}

func towardsInteger(v value) string {
	switch v.(type) {
	case starlark.Float:
		return "; / gives a float, and // an integer; for a fraction, scale both sides, as in 10 * x <= 9 * y"
	case starlark.String:
		return `; write int(text) for digits, or number the choices, as in names.index("red")`
	}
	if kindOf(v) == boolean {
		return "; write int(condition) for 0 or 1"
	}
	return ""
}

func towardsCondition(v value) string {
	switch {
	case isSequence(v):
		return "; write all([...]) or any([...])"
	case v == starlark.None:
		return "; does a function lack a return?"
	case holdsSequence(v):
		return "; write all([...]) or any([...]) for the list"
	case kindOf(v) == integer && !isTerm(v):
		return "; write True or False, or compare a number, as in x != 0"
	case isTerm(v):
		return "; compare a number, as in x != 0"
	}
	return ""
}

func towardsComparable(a, b value) string {
	switch {
	case isSequence(a) && isSequence(b), isRange(a), isRange(b):
		return ", which are never equal; write list(...) around each"
	case isSequence(a) || isSequence(b):
		return "; to compare each item, write all([x == y for x in items])"
	case kindOf(a) == integer:
		return towardsInteger(b)
	case kindOf(b) == integer:
		return towardsInteger(a)
	}
	return ""
}

func suggestKey(dict *starlark.Dict, key value) string {
	word, ok := key.(starlark.String)
	if !ok || dict.Len() > 1000 {
		return ""
	}
	var known []string
	for key := range dict.Entries() {
		if text, ok := key.(starlark.String); ok {
			known = append(known, string(text))
		}
	}
	return spell.Suggest(string(word), known)
}

// brief shows a term, or a value that has been weighed, in a message.
func brief(v value) string { return clipTo(v.String(), 60) }

func clip(text string) string { return clipTo(text, 1000) }

func clipTo(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}
