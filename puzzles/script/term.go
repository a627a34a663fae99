package script

import (
	"errors"
	"fmt"
	"hash/maphash"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/decant/decant/model"
)

type kind uint8

const (
	integer kind = iota
	boolean
	other // one of several strings, lists or the like, or of values of different types
)

// A term is a value that depends on variables. The hooks give it its meaning. Should Starlark itself ask for its
// truth, its order or its hash, that is an error, so that a use which no hook covers is not misread.
type term struct {
	run   *run
	kind  kind
	x     model.Int // for an integer
	truth truth     // for a Boolean
	from  *choice   // if it was chosen by an index or a condition; always, for the kind other
	depth int
	isKey bool // it was made the key of a dict; see [run.key]
}

func isTerm(v value) bool {
	_, ok := v.(*term)
	return ok
}

func (t *term) Type() string { return "term" }
func (t *term) Freeze()      {}

func (t *term) String() string {
	switch t.kind {
	case integer:
		return t.x.String()
	case boolean:
		return t.truth.yes.String()
	}
	return "a value chosen by a term"
}

func (t *term) Truth() starlark.Bool {
	return t.run.plain(t, "this test").Truth()
}

// An identity is equal for terms that are the same expression.
type identity struct {
	x     model.Int
	truth truth
	from  *choice
}

func (t *term) identity() identity {
	if t.kind == other {
		return identity{from: t.from}
	}
	return identity{x: t.x, truth: t.truth}
}

// seed does not show in a script, since dicts keep the order of insertion.
var seed = maphash.MakeSeed()

func (t *term) Hash() (uint32, error) {
	if !t.isKey {
		return 0, errors.New(needsValue("a key of a dict or a set", t))
	}
	return uint32(maphash.Comparable(seed, t.identity())), nil
}

func (t *term) CompareSameType(op syntax.Token, y value, _ int) (bool, error) {
	if u := y.(*term); op == syntax.EQL && t.isKey && u.isKey {
		return t.identity() == u.identity(), nil
	}
	return false, errors.New(needsValue("this comparison", t))
}

// Iterate serves a row that a term has chosen, as in `r, c = cells[i]`.
func (t *term) Iterate() starlark.Iterator { return t.run.expand(t).Iterate() }

// use notes that the builtin's result is built on t.
func (r *run) use(t *term) *term {
	r.depth = max(r.depth, t.depth)
	return t
}

func (r *run) newTerm(t term) *term {
	if t.run, t.depth = r, r.depth+1; t.depth > maxTermDepth {
		r.fail("an expression is nested more than %d deep; put its parts in a list, and use sum, all or any", maxTermDepth)
	}
	r.work(16 * termBytes) // building it may have taken far more than it keeps
	return &t
}

func (r *run) bounds(x model.Int) (lo, hi int) {
	lo, hi, err := x.Bounds()
	r.check(err)
	return lo, hi
}

// fromNumber returns x as a plain integer if no variable went into it, and otherwise as a term.
func (r *run) fromNumber(x model.Int) value {
	if lo, _ := r.bounds(x); x == model.Const(lo) {
		return starlark.MakeInt(lo)
	}
	return r.newTerm(term{kind: integer, x: x})
}

// fromTruth is like fromNumber.
func (r *run) fromTruth(t truth) value {
	if t.isKnown() {
		return starlark.Bool(t == always)
	}
	r.bounds(t.yes.Int())
	r.bounds(t.no.Int())
	return r.newTerm(term{kind: boolean, truth: t})
}

func kindOf(v value) kind {
	switch v := v.(type) {
	case *term:
		return v.kind
	case starlark.Int:
		return integer
	case starlark.Bool:
		return boolean
	}
	return other
}

// number returns an integer, plain or not. The error for anything else says that what must be one.
func (r *run) number(v value, what string) model.Int {
	switch v := r.settle(v).(type) {
	case starlark.Int:
		return model.Const(r.plainInt(v, what))
	case *term:
		if v.kind == integer {
			return r.use(v).x
		}
	}
	if isNothing(v) {
		return undefined
	}
	r.fail("%s must be an integer, not %s%s", what, describe(v), towardsInteger(v))
	panic("unreachable")
}

// condition is like number, for a Boolean.
func (r *run) condition(v value, what string) truth {
	if kindOf(r.settle(v)) != boolean && !isNothing(v) {
		r.fail("%s must be a condition, not %s%s", what, describe(v), towardsCondition(v))
	}
	return r.truthOf(v)
}

// truthOf returns whether any value counts as true, as `if` would have it.
func (r *run) truthOf(v value) truth {
	v = r.settle(v)
	t, ok := v.(*term)
	if !ok {
		return known(bool(v.Truth()))
	}
	switch r.use(t); t.kind {
	case integer:
		return about(t.x.Ne(model.Const(0)), t.x)
	case boolean:
		return t.truth
	}
	return r.holdsFor(t, r.truthOf)
}

// plain returns v, which what needs to know in full.
func (r *run) plain(v value, what string) value {
	t := r.weigh(v).term
	switch {
	case t == nil:
		return v
	case r.state == nil:
		r.fail("%s", needsValue(what, t))
	}
	return r.read(v)
}

func (r *run) plainInt(v value, what string) int {
	if isTerm(v) {
		v = r.plain(v, what)
	}
	if kindOf(v) != integer {
		r.fail("%s must be an integer, not %s%s", what, describe(v), towardsInteger(v))
	}
	var n int
	if starlark.AsInt(v, &n) != nil {
		r.fail("%s is outside the supported range of ±2^61", what)
	}
	return n
}

// describe names the type of v in a message.
func describe(v value) string {
	switch kindOf(v) {
	case integer:
		return "an integer"
	case boolean:
		return "a Boolean"
	}
	switch v := v.(type) {
	case starlark.NoneType:
		return "None"
	case *term:
		var first string
		for _, option := range v.from.options {
			if option == nil {
				continue
			}
			if first == "" {
				if first = "a value"; !isTerm(option) || kindOf(option) != other {
					first = describe(option)
				}
			} else if (!isTerm(option) || kindOf(option) != other) && describe(option) != first {
				return fmt.Sprintf("sometimes %s and sometimes %s", first, describe(option))
			}
		}
		return first + " chosen by a term"
	case starlark.Callable:
		return "a function"
	}
	return "a " + v.Type()
}
