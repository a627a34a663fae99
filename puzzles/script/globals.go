package script

import (
	"slices"

	"github.com/decant/decant/model"
)

// operands reads the arguments of a global constraint, and keeps every integer in them.
type operands struct {
	*run
	name string
	all  []model.Int
}

func (r *run) numbers(v value, what string) []model.Int {
	return mapOptions(r, r.items(v, what), undefined, func(item value) model.Int { return r.counted(item, "each of "+what) })
}

func (o *operands) list(v value, name string) []model.Int {
	xs := o.numbers(v, "the "+name+" of "+o.name)
	o.all = append(o.all, xs...)
	return xs
}

func (o *operands) one(v value, name string) model.Int {
	x := o.number(v, "the "+name+" of "+o.name)
	o.all = append(o.all, x)
	return x
}

func (o *operands) constants(v value, name string) []int {
	what := "the " + name + " of " + o.name
	return mapOptions(o.run, o.items(v, what), 0, func(item value) int {
		lo, _ := o.bounds(o.counted(o.plain(item, what), "each of "+what))
		return lo
	})
}

func (o *operands) rows(v value, name string, width int) [][]int {
	return mapOptions(o.run, o.items(v, "the "+name+" of "+o.name), nil, func(item value) []int {
		row := o.constants(item, "items in the "+name)
		if len(row) != width {
			o.fail("each of the %s of %s must have %d values, but %s has %d", name, o.name, width, brief(item), len(row))
		}
		return row
	})
}

// match fails unless two lists have one length.
func (o *operands) match(m int, first string, n int, second string) {
	if m != n {
		o.fail("%s has %d %s but %d %s", o.name, m, first, n, second)
	}
}

func (o *operands) tasks(startList, durationList value) []model.Task {
	starts, durations := o.list(startList, "starts"), o.list(durationList, "durations")
	o.match(len(starts), "starts", len(durations), "durations")
	tasks := make([]model.Task, len(starts))
	for i := range tasks {
		tasks[i] = model.Task{Start: starts[i], Duration: durations[i]}
	}
	return tasks
}

// global makes a builtin of a constraint. The arguments of build are those named, and nil for an optional one left out.
func (r *run) global(build func(o *operands, args []value) model.Bool, names ...string) func(call) value {
	return func(c call) value {
		if len(names) == 1 && len(c.args) > 1 {
			r.fail("%s takes one list; write %[1]s([a, b])", c.name)
		}
		args := make([]value, len(names))
		var pairs []any
		for i, name := range names {
			pairs = append(pairs, name, &args[i])
		}
		r.unpack(c, pairs...)
		o := &operands{run: r, name: c.name}
		p := build(o, args)
		return r.fromTruth(about(p, slices.Compact(o.all)...))
	}
}

func (r *run) globals() builtins {
	return builtins{
		"all_different": r.global(func(o *operands, args []value) model.Bool {
			return model.AllDifferent(o.list(args[0], "items")...)
		}, "items"),
		"table": r.global(func(o *operands, args []value) model.Bool {
			xs := o.list(args[0], "items")
			return model.Table(xs, o.rows(args[1], "rows", len(xs)))
		}, "items", "rows"),
		"regular": r.global(func(o *operands, args []value) model.Bool {
			xs := o.list(args[0], "items")
			automaton := model.Automaton{Start: r.plainInt(args[1], "the start of regular"), Accept: o.constants(args[2], "accepting states")}
			for _, t := range o.rows(args[3], "transitions", 3) {
				automaton.Transitions = append(automaton.Transitions, model.Transition{From: t[0], Symbol: t[1], To: t[2]})
			}
			return model.Regular(xs, automaton)
		}, "items", "start", "accept", "transitions"),
		"no_overlap": r.global(func(o *operands, args []value) model.Bool {
			return model.NoOverlap(o.tasks(args[0], args[1])...)
		}, "starts", "durations"),
		"cumulative": r.global(func(o *operands, args []value) model.Bool {
			tasks, demands := o.tasks(args[0], args[1]), o.list(args[2], "demands")
			o.match(len(tasks), "starts", len(demands), "demands")
			return model.Cumulative(tasks, demands, o.one(args[3], "capacity"))
		}, "starts", "durations", "demands", "capacity"),
		"circuit": r.global(func(o *operands, args []value) model.Bool {
			return model.Circuit(o.list(args[0], "successors")...)
		}, "next"),
		"inverse": r.global(func(o *operands, args []value) model.Bool {
			forward, backward := o.list(args[0], "items"), o.list(args[1], "items")
			o.match(len(forward), "items in one list", len(backward), "in the other")
			return model.Inverse(forward, backward)
		}, "forward", "backward"),
		"lex": r.global(func(o *operands, args []value) model.Bool {
			return model.Lex(o.list(args[0], "items"), o.list(args[1], "items"))
		}, "first", "second"),
		"lex_strict": r.global(func(o *operands, args []value) model.Bool {
			return model.LexStrict(o.list(args[0], "items"), o.list(args[1], "items"))
		}, "first", "second"),
		"global_cardinality": r.global(func(o *operands, args []value) model.Bool {
			xs, values, counts := o.list(args[0], "items"), o.constants(args[1], "values"), o.list(args[2], "counts")
			o.match(len(values), "values", len(counts), "counts")
			return model.GlobalCardinality(xs, values, counts)
		}, "items", "values", "counts"),
	}
}
