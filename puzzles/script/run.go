package script

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/decant/decant/internal/spell"
	"github.com/decant/decant/model"
)

type value = starlark.Value

// A run is the state behind a script's builtins. Its methods fail by unwinding to [run.within].
type run struct {
	name    string
	options Options
	script  *Script
	declarations
	warned  map[string]bool
	denials map[model.Bool]bool // where the results of [run.denied] are false

	thread *starlark.Thread
	meter
	tests []test          // the and, or and conditional expressions that are being evaluated
	depth int             // of the deepest term that the innermost builtin has read
	state *model.Solution // in show, where each term has a value

	likeness     *likeness // while a choice is compared
	hasChosenKey bool      // a term has chosen the key of some dict, so two keys may be one variable
}

func newRun(name string, options Options) *run {
	r := &run{name: name, options: options, declarations: newDeclarations(), warned: map[string]bool{}, denials: map[model.Bool]bool{}}
	r.script = &Script{run: r}
	return r
}

type abort struct{ err error }

// within calls f with a new thread and fresh budgets.
func (r *run) within(ctx context.Context, f func() error) (err error) {
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case abort:
			err = stopped.err
		default:
			panic(stopped)
		}
	}()
	r.thread = &starlark.Thread{
		Print:      func(_ *starlark.Thread, text string) { r.print(text) },
		OnMaxSteps: func(*starlark.Thread) { r.poll() },
	}
	r.tests, r.likeness, r.meter = nil, nil, meter{ctx: ctx, baseline: heapBytes()}
	r.poll()
	return r.explain(f())
}

// fail ends the run with an error at the place that the script has reached.
func (r *run) fail(format string, args ...any) {
	panic(abort{r.located(r.thread.CallStack(), fmt.Errorf(format, args...))})
}

func (r *run) check(err error) {
	if err != nil {
		panic(abort{r.explain(err)})
	}
}

func (r *run) must(v value, err error) value {
	r.check(err)
	return v
}

func (r *run) print(text string) {
	if r.options.Print != nil {
		r.options.Print(r.place(r.thread.CallStack()) + ": " + text)
	}
}

// warn prints a warning, but only once for each place.
func (r *run) warn(text string) {
	if place := r.here(); !r.warned[place] {
		r.warned[place] = true
		r.print("warning: " + text)
	}
}

// A call holds what a builtin was given.
type call struct {
	name   string
	args   starlark.Tuple
	kwargs []starlark.Tuple
}

func (r *run) unpack(c call, pairs ...any) {
	for _, pair := range c.kwargs {
		var known []string
		for i := 0; i < len(pairs); i += 2 {
			known = append(known, strings.TrimRight(pairs[i].(string), "?"))
		}
		if name, _ := starlark.AsString(pair[0]); !slices.Contains(known, name) {
			advice := "; it has " + strings.Join(known, ", ")
			if len(c.args) == 0 && slices.Contains(known, "condition") {
				advice = "; to compare, write =="
			}
			r.fail("%s has no argument %s%s", c.name, brief(pair[0]), cmp.Or(spell.Suggest(name, known), advice))
		}
	}
	r.check(starlark.UnpackArgs(c.name, c.args, c.kwargs, pairs...))
}

type builtins map[string]func(call) value

func (r *run) builtin(name string, f func(call) value) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (value, error) {
		outer := r.depth
		r.depth = 0
		if r.state != nil {
			r.settleArgs(call{name, args, kwargs})
		}
		result := f(call{name, args, kwargs})
		r.depth = outer
		return result, nil
	})
}

// predeclared returns every name that a script can use. Each function of Starlark's own is replaced or guarded.
func (r *run) predeclared() starlark.StringDict {
	all := builtins{}
	for _, group := range []builtins{r.library(), r.functions(), r.globals(), r.declarers(), r.hooks()} {
		maps.Copy(all, group)
	}
	names := starlark.StringDict{}
	for name, f := range all {
		names[name] = r.builtin(name, f)
	}
	return names
}

// hooks returns the builtins that the rewritten syntax tree calls.
func (r *run) hooks() builtins {
	hooks := builtins{
		hookTest:    func(c call) value { return r.beginTest(c.args[0]) },
		hookThen:    func(call) value { return r.enterBranch(true) },
		hookElse:    func(call) value { return r.enterBranch(false) },
		hookChoose:  func(c call) value { return r.choose(r.endTest(), c.args[1], c.args[2]) },
		hookAnd:     func(c call) value { return r.and(r.endTest(), c.args[0], c.args[1]) },
		hookOr:      func(c call) value { return r.or(r.endTest(), c.args[0], c.args[1]) },
		hookIf:      func(c call) value { return r.decide(c.args[0], termInIf) },
		hookWhile:   func(c call) value { return r.decide(c.args[0], termInWhile) },
		hookFilter:  func(c call) value { return r.decide(c.args[0], termInFilter) },
		hookIndex:   func(c call) value { return r.subscript(c.args[0], c.args[1]) },
		hookSlice:   func(c call) value { return r.slice(c.args[0]) },
		hookBound:   func(c call) value { return r.plain(c.args[0], "a slice") },
		hookTarget:  func(c call) value { return &target{run: r, container: c.args[0]} },
		hookFetch:   func(c call) value { return r.fetch(c.args[0], c.args[1]) },
		hookKey:     func(c call) value { return r.key(c.args[0]) },
		hookNew:     func(c call) value { return r.whole(r.created(c.args[0])) },
		hookBegin:   func(call) value { r.building = append(r.building, comprehension{}); return starlark.None },
		hookItem:    func(call) value { return r.comprehend(2 * itemBytes) },
		hookEntry:   func(call) value { return r.comprehend(entryBytes) },
		hookEnd:     func(c call) value { return r.endComprehension(c.args[1]) },
		hookNextKey: func(c call) value { return r.nextKey(c.args[0]) },
		hookDrop:    func(c call) value { return r.drop(c.args[0]) },
		hookMethod:  func(c call) value { return r.method(c.args[0]) },
		hookSpread:  func(c call) value { r.reserve(r.length(c.args[0]), 2*itemBytes); return c.args[0] },
	}
	for _, op := range []syntax.Token{syntax.MINUS, syntax.PLUS, syntax.TILDE, syntax.NOT} {
		hooks[unaryHook(op)] = func(c call) value { return r.unary(op, c.args[0]) }
	}
	for _, op := range []syntax.Token{syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE} {
		hooks[binaryHook(op)] = func(c call) value { return r.fromTruth(r.compare(op, c.args[0], c.args[1], 0)) }
	}
	hooks[binaryHook(syntax.IN)] = func(c call) value { return r.fromTruth(r.contains(c.args[1], c.args[0])) }
	hooks[binaryHook(syntax.NOT_IN)] = func(c call) value { return r.fromTruth(r.contains(c.args[1], c.args[0]).not()) }
	for assignment, op := range augmented {
		hooks[binaryHook(op)] = func(c call) value { return r.binary(op, c.args[0], c.args[1]) }
		hooks[binaryHook(assignment)] = func(c call) value { return r.augment(op, c.args[0], c.args[1]) }
	}
	return hooks
}
