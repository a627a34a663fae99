package flatzinc

import (
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/unwrap"
)

// The selections by their names. One that is not here, such as another solver's own, counts as the first.
var (
	varOrders = map[string]ir.VarOrder{
		"input_order": ir.InputOrder, "first_fail": ir.FirstFail, "anti_first_fail": ir.AntiFirstFail,
		"smallest": ir.Smallest, "largest": ir.Largest, "occurrence": ir.Occurrence, "most_constrained": ir.MostConstrained,
		"max_regret": ir.MaxRegret, "dom_w_deg": ir.DomWDeg, "impact": ir.Impact,
	}
	valueOrders = map[string]ir.ValueOrder{
		"indomain": ir.TryMin, "indomain_min": ir.TryMin, "indomain_max": ir.TryMax, "indomain_middle": ir.TryMiddle,
		"indomain_median": ir.TryMedian, "indomain_random": ir.TryRandom, "indomain_split": ir.TryLowerHalf,
		"indomain_reverse_split": ir.TryUpperHalf, "indomain_split_random": ir.TryRandomHalf, "indomain_interval": ir.TryFirstInterval,
		"outdomain_min": ir.AvoidMin, "outdomain_max": ir.AvoidMax, "outdomain_median": ir.AvoidMedian, "outdomain_random": ir.AvoidRandom,
	}
)

// advise passes on the annotations of the solve item, in their order: warm starts as hints, and searches as branchings.
// A set_search arrives as a seq_search of a bool_search for each set.
func (c *compiler) advise(annotations []value) {
	for _, a := range annotations {
		switch {
		case a.annotated("warm_start", 2) && a.items[0].kind != kindFloat && a.items[1].kind != kindFloat:
			xs, values := a.items[0].terms, a.items[1].terms
			for i := range min(len(xs), len(values)) {
				c.suggest(xs[i], values[i].k)
			}
		case a.isSearch("int_search"), a.isSearch("bool_search"):
			c.branch(a.items[0].terms, a.items[1].label(), a.items[2].label())
		case a.kind == kindAnnotation:
			c.advise(a.items)
		}
	}
}

// isSearch allows for the last argument, which can only say "complete", to be left out.
func (v value) isSearch(name string) bool { return v.annotated(name, 4) || v.annotated(name, 3) }

// label returns the name of an annotation, and "" for any other value.
func (v value) label() string {
	if v.compound == nil {
		return ""
	}
	return v.name
}

func (c *compiler) branch(terms []term, pick, try string) {
	b := ir.Branching{Pick: varOrders[pick], Try: valueOrders[try]}
	for _, t := range terms {
		if t.variable == nil {
			continue
		}
		// A variable that nothing uses has no expression, and so no graph.
		if e := unwrap.Int(c.states[t.index].value); e.Graph != nil && e.Graph.Op(e.Ref) != ir.OpConst {
			b.Vars = append(b.Vars, e.Ref)
		}
	}
	if len(b.Vars) > 0 {
		unwrap.AddBranching(c.model, b, !c.freeSearch)
	}
}

// suggest gives t a hint, unless it has one.
func (c *compiler) suggest(t term, k int) {
	if t.variable == nil || !t.domain.Contains(k) {
		return
	}
	x := c.states[t.index].value
	if e := unwrap.Int(x); e.Graph != nil && e.Graph.Op(e.Ref) == ir.OpVar {
		if _, hinted := e.Graph.Hint(e.Graph.K(e.Ref)); !hinted {
			c.model.Hint(x, k)
		}
	}
}
