package script

import "github.com/decant/decant/model"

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

// conditions reads a list of Booleans.
func (o *operands) conditions(v value, name string) []model.Bool {
	what := "the " + name + " of " + o.name
	return mapOptions(o.run, o.items(v, what), model.False(), func(item value) model.Bool { return o.condition(item, "each of "+what).yes })
}

// tasks reads tasks, which are all present if present is nil.
func (o *operands) tasks(startList, durationList, present value) []model.Task {
	starts, durations := o.list(startList, "starts"), o.list(durationList, "durations")
	o.match(len(starts), "starts", len(durations), "durations")
	tasks := make([]model.Task, len(starts))
	for i := range tasks {
		tasks[i] = model.Task{Start: starts[i], Duration: durations[i]}
	}
	if present != nil {
		conditions := o.conditions(present, "present")
		o.match(len(starts), "starts", len(conditions), "conditions in present")
		for i, p := range conditions {
			tasks[i] = tasks[i].OnlyIf(p)
		}
	}
	return tasks
}

func noOverlap2D(o *operands, args []value) model.Bool {
	xs, ys, widths, heights := o.list(args[0], "xs"), o.list(args[1], "ys"), o.list(args[2], "widths"), o.list(args[3], "heights")
	o.match(len(xs), "xs", len(ys), "ys")
	o.match(len(xs), "xs", len(widths), "widths")
	o.match(len(xs), "xs", len(heights), "heights")
	rectangles := make([]model.Rectangle, len(xs))
	for i := range rectangles {
		rectangles[i] = model.Rectangle{X: xs[i], Y: ys[i], Width: widths[i], Height: heights[i]}
	}
	return model.NoOverlap2D(rectangles...)
}

func packing(pack func([]model.Int, []int, []model.Int) model.Bool, limits string) func(*operands, []value) model.Bool {
	return func(o *operands, args []value) model.Bool {
		bins, sizes := o.list(args[0], "bins"), o.constants(args[1], "sizes")
		o.match(len(bins), "bins", len(sizes), "sizes")
		return pack(bins, sizes, o.list(args[2], limits))
	}
}

func routes(o *operands, args []value) model.Bool {
	arcs := mapOptions(o.run, o.items(args[0], "the arcs of routes"), nil, func(row value) []model.Bool { return o.conditions(row, "arcs in a row") })
	if (args[1] == nil) != (args[2] == nil) {
		o.fail("routes needs both demands and a capacity, or neither")
	}
	if args[1] == nil {
		return model.Routes(arcs, nil, 0)
	}
	return model.Routes(arcs, o.constants(args[1], "demands"), o.plainInt(args[2], "the capacity of routes"))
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
		return r.fromTruth(about(p, o.all...))
	}
}

func (r *run) globals() builtins {
	return builtins{
		"all_different": r.global(func(o *operands, args []value) model.Bool {
			return model.AllDifferent(o.list(args[0], "items")...)
		}, "items"),
		"all_different_except": r.global(func(o *operands, args []value) model.Bool {
			return model.AllDifferentExcept(o.list(args[0], "items"), o.constants(args[1], "values")...)
		}, "items", "values"),
		"count_distinct": func(c call) value {
			return r.fromNumber(model.CountDistinct(r.numbers(r.only(c), "the items of count_distinct")...))
		},
		"no_overlap_2d": r.global(noOverlap2D, "xs", "ys", "widths", "heights"),
		"bin_packing":   r.global(packing(model.BinPacking, "capacities"), "bins", "sizes", "capacities"),
		"bin_loads":     r.global(packing(model.BinLoads, "loads"), "bins", "sizes", "loads"),
		"routes":        r.global(routes, "arcs", "demands??", "capacity??"),
		"subcircuit": r.global(func(o *operands, args []value) model.Bool {
			return model.Subcircuit(o.list(args[0], "successors")...)
		}, "next"),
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
			return model.NoOverlap(o.tasks(args[0], args[1], args[2])...)
		}, "starts", "durations", "present??"),
		"cumulative": r.global(func(o *operands, args []value) model.Bool {
			tasks, demands := o.tasks(args[0], args[1], args[4]), o.list(args[2], "demands")
			o.match(len(tasks), "starts", len(demands), "demands")
			return model.Cumulative(tasks, demands, o.one(args[3], "capacity"))
		}, "starts", "durations", "demands", "capacity", "present??"),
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
