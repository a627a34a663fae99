package flatzinc

import (
	"slices"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/model"
)

// globals returns the constraints that the solver library declares in decant.mzn.
func globals() map[string]*builtin {
	return map[string]*builtin{
		"decant_all_different": {signature: "I", relation: func(c call) model.Bool { return model.AllDifferent(c.ints(0)...) }},
		"decant_table":         {signature: "IkK", check: checkTable, relation: table, bound: boundTable},
		"decant_regular": {
			signature: "IsKks", check: checkRegular, relation: regular,
			bound: func(b *bounder, args []value) { b.withinSet(args[0].terms, args[1].set) },
		},
		"decant_no_overlap": {
			signature: "II", check: sameLength(0, 1),
			relation: func(c call) model.Bool { return model.NoOverlap(tasks(c)...) },
		},
		"decant_cumulative": {
			signature: "IIIi", check: sameLength(0, 1, 2),
			relation: func(c call) model.Bool { return model.Cumulative(tasks(c), c.ints(2), c.int(3)) },
		},
		"decant_no_overlap_opt": {
			signature: "IIB", check: sameLength(0, 1, 2),
			relation: func(c call) model.Bool { return model.NoOverlap(optionalTasks(c)...) },
		},
		"decant_cumulative_opt": {
			signature: "IIBIi", check: sameLength(0, 1, 2, 3),
			relation: func(c call) model.Bool { return model.Cumulative(optionalTasks(c), c.ints(3), c.int(4)) },
		},
		"decant_no_overlap_2d":        {signature: "IIII", check: sameLength(0, 1, 2, 3), relation: noOverlap2D},
		"decant_bin_packing":          packing(model.BinPacking, false),
		"decant_bin_loads":            packing(model.BinLoads, true),
		"decant_all_different_except": {signature: "Is", relation: allDifferentExcept},
		"decant_count_distinct": {
			signature: "iI", function: func(c call) model.Int { return model.CountDistinct(c.ints(1)...) },
			bound: func(b *bounder, args []value) { b.within(args[0].terms, 0, len(args[1].terms)) },
		},
		"decant_subcircuit": {
			signature: "Ik", bound: boundIndexes,
			relation: func(c call) model.Bool { return model.Subcircuit(c.indexes(0, c.constant(1))...) },
		},
		"decant_circuit": {
			signature: "Ik", bound: boundIndexes,
			relation: func(c call) model.Bool { return model.Circuit(c.indexes(0, c.constant(1))...) },
		},
		"decant_inverse":    {signature: "IkIk", relation: inverse, bound: boundIndexes},
		"decant_lex_less":   {signature: "II", relation: func(c call) model.Bool { return model.LexStrict(c.ints(0), c.ints(1)) }},
		"decant_lex_lesseq": {signature: "II", relation: func(c call) model.Bool { return model.Lex(c.ints(0), c.ints(1)) }},
		"decant_cardinality": {
			signature: "IKI", check: sameLength(1, 2),
			relation: func(c call) model.Bool { return model.GlobalCardinality(c.ints(0), c.constants(1), c.ints(2)) },
			bound:    func(b *bounder, args []value) { b.within(args[2].terms, 0, len(args[0].terms)) },
		},
		"decant_cardinality_between": {signature: "IKKK", check: sameLength(1, 2, 3), relation: cardinalityBetween},
	}
}

// The arguments of a table are its columns, the number of rows, and the cells row by row.
func checkTable(args []value) string {
	if rows := args[1].terms[0].k; rows < 0 || ir.MulSaturating(rows, len(args[0].terms)) != len(args[2].terms) {
		return "its cells do not fill its rows and columns"
	}
	return ""
}

func table(c call) model.Bool {
	if xs := c.ints(0); len(xs) > 0 {
		return model.Table(xs, slices.Collect(slices.Chunk(c.constants(2), len(xs))))
	}
	return c.int(1).Gt(model.Const(0))
}

func boundTable(b *bounder, args []value) {
	columns := args[0].terms
	for i := range columns {
		lo, hi := infinity, -infinity
		for cell := i; cell < len(args[2].terms); cell += len(columns) {
			lo, hi = min(lo, args[2].terms[cell].k), max(hi, args[2].terms[cell].k)
		}
		b.within(columns[i:i+1], lo, hi)
	}
}

// The arguments of a regular are the word, the symbols, the next state for each state from 1 on and each symbol,
// the first state and the accepting ones. State 0 rejects.
func checkRegular(args []value) string {
	if symbols := args[1].set.Size(); symbols == 0 || len(args[2].terms)%symbols != 0 {
		return "it needs a transition for each state and symbol"
	}
	return ""
}

func regular(c call) model.Bool {
	targets, symbols := c.constants(2), c.args[1].set
	states := ir.Range(1, len(targets)/symbols.Size())
	a := model.Automaton{Start: c.constant(3), Accept: slices.Collect(c.args[4].set.Intersect(states).Values())}
	for from := range states.Values() {
		for symbol := range symbols.Values() {
			if targets[0] != 0 {
				a.Transitions = append(a.Transitions, model.Transition{From: from, Symbol: symbol, To: targets[0]})
			}
			targets = targets[1:]
		}
	}
	return model.Regular(c.ints(0), a)
}

func tasks(c call) []model.Task {
	durations := c.ints(1)
	all := make([]model.Task, len(durations))
	for i, start := range c.ints(0) {
		all[i] = model.Task{Start: start, Duration: durations[i]}
	}
	return all
}

func optionalTasks(c call) []model.Task {
	all := tasks(c)
	for i, present := range c.bools(2) {
		all[i] = all[i].OnlyIf(present)
	}
	return all
}

func noOverlap2D(c call) model.Bool {
	ys, widths, heights := c.ints(1), c.ints(2), c.ints(3)
	all := make([]model.Rectangle, len(ys))
	for i, x := range c.ints(0) {
		all[i] = model.Rectangle{X: x, Y: ys[i], Width: widths[i], Height: heights[i]}
	}
	return model.NoOverlap2D(all...)
}

// The arguments of a packing are the bin of each item, the value that stands for the first bin,
// the size of each item, and the capacity or, if exact, the load of each bin.
func packing(global func(bins []model.Int, sizes []int, limits []model.Int) model.Bool, exact bool) *builtin {
	return &builtin{
		signature: "IkKI",
		check: func(args []value) string {
			if slices.ContainsFunc(args[2].terms, func(size term) bool { return size.k < 0 }) {
				return "a size is negative"
			}
			return sameLength(0, 2)(args)
		},
		relation: func(c call) model.Bool { return global(c.indexes(0, c.constant(1)), c.constants(2), c.ints(3)) },
		bound: func(b *bounder, args []value) {
			first, most := args[1].terms[0].k, infinity
			if exact {
				most = 0
				for _, size := range args[2].terms {
					most = min(most+size.k, infinity)
				}
			}
			b.within(args[0].terms, first, first+len(args[3].terms)-1)
			b.within(args[3].terms, 0, most)
		},
	}
}

func allDifferentExcept(c call) model.Bool {
	const mostListed = 1 << 10
	xs, except := c.ints(0), c.args[1].set
	if len(except) == 1 && except.Size() > mostListed { // one value stands for the whole range
		first := model.Const(except.Min())
		xs = mapped(xs, func(x model.Int) model.Int { return model.If(member(x, except), first, x) })
		return model.AllDifferentExcept(xs, except.Min())
	}
	return model.AllDifferentExcept(xs, slices.Collect(except.Values())...)
}

// The arguments of an inverse or a circuit come in pairs: indexes, and the value from which they count.
func inverse(c call) model.Bool {
	if len(c.args[0].terms) != len(c.args[2].terms) {
		return model.False()
	}
	return model.Inverse(c.indexes(0, c.constant(1)), c.indexes(2, c.constant(3)))
}

func boundIndexes(b *bounder, args []value) {
	for pair := range slices.Chunk(args, 2) {
		first := pair[1].terms[0].k
		b.within(pair[0].terms, first, first+len(pair[0].terms)-1)
	}
}

func cardinalityBetween(c call) model.Bool {
	xs, least, most := c.ints(0), c.constants(2), c.constants(3)
	var limits []model.Bool
	for i, value := range c.ints(1) {
		limits = append(limits, between(model.Count(mapped(xs, value.Eq)...), least[i], most[i]))
	}
	return model.And(limits...)
}
