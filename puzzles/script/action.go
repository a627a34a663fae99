package script

import (
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/decant/decant/model"
)

func (r *run) declareAction(c call) value {
	var when, set, cost value = starlark.True, new(starlark.Dict), nil
	r.unpack(call{c.name, nil, c.kwargs}, "when?", &when, "set?", &set, "cost??", &cost)
	system, move := r.system(c), r.move(c.args)
	changes, ok := set.(*starlark.Dict)
	if !ok {
		r.fail("set must be a dict such as {x: x + 1}, not %s; a condition goes in a value, as in {x: 1 if c else x}", describe(set))
	}
	guard := []model.Bool{r.condition(when, "when").yes}
	var effects []model.Effect
	for key, item := range changes.Entries() {
		before := len(effects)
		guard = append(guard, r.assign(&effects, key, item, model.True()))
		if len(effects) == before && !isNothing(key) {
			r.fail("a key of set must be a state variable, not %s", brief(key))
		}
	}
	if cost != nil {
		effects = append(effects, model.Cost(r.plainInt(cost, "cost")))
	}
	system.Action(move, model.And(guard...), effects...)
	r.script.moves = append(r.script.moves, move)
	return starlark.None
}

// assign adds the effects by which key takes the value of item where a condition holds.
// It returns where key is a state variable: an index may be out of range, or pick a plain item such as a wall.
func (r *run) assign(effects *[]model.Effect, key, item value, where model.Bool) model.Bool {
	r.work(termBytes)
	t, ok := key.(*term)
	if !ok {
		return model.False()
	}
	if t.from != nil {
		var cases []model.Bool
		complete := t.from.isTotal(len(t.from.options))
		for i, option := range t.from.options {
			picks := t.from.picks(i)
			valid := r.assign(effects, option, item, where.And(picks))
			cases, complete = append(cases, picks.And(valid)), complete && valid == model.True()
		}
		if complete {
			return model.True()
		}
		return model.Or(cases...)
	}
	variable := t.x
	if t.kind == boolean {
		variable = t.truth.yes.Int()
	}
	if !r.isState[variable] {
		r.fail("a key of set must be a state variable, not %s", brief(t))
	}
	var effect model.Effect
	if t.kind == boolean {
		effect = variable.Set(r.condition(item, "the new value of "+t.String()).number())
	} else {
		effect = variable.Set(r.number(item, "the new value of "+t.String()))
	}
	*effects = append(*effects, effect.When(where))
	return model.True()
}

func (r *run) move(args starlark.Tuple) Move {
	if len(args) == 0 {
		r.fail(`action needs a name, as in action("fill", set = {x: 3})`)
	}
	name := r.text(args[0], "the name of an action")
	r.reserve(2*escaped, r.weigh(args).bytes)
	move := Move{name, encodeArgs(r.moveArgs(args[1:]))}
	text := move.String()
	if place, taken := r.actions[text]; taken {
		r.fail(`there is already an action %s, from %s; add arguments that tell them apart, as in action("move", i, j, ...)`,
			brief(starlark.String(text)), place)
	}
	r.actions[text] = r.here()
	return move
}

func (r *run) moveArgs(values []value) []any {
	args := make([]any, len(values))
	for i, v := range values {
		switch v := v.(type) {
		case starlark.NoneType:
		case starlark.Bool:
			args[i] = bool(v)
		case starlark.Int:
			args[i] = r.plainInt(v, "an argument of an action")
		case starlark.String:
			if args[i] = string(v); !utf8.ValidString(string(v)) {
				r.fail("the argument %s is only a part of a letter; split text with codepoints(), not elems()", brief(v))
			}
		case *starlark.List, starlark.Tuple:
			args[i] = r.moveArgs(r.items(v, ""))
		case *term, *starlark.Dict:
			r.fail("the arguments of an action only name the move, so they must be plain values, not %s; "+
				"write when = before a condition, and set = before the changes", brief(v))
		default:
			r.fail("an argument of an action must be an integer, a string, a Boolean, None or a list of those, not %s", describe(v))
		}
	}
	return args
}
