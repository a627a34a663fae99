package decompose

import "github.com/decant/decant/internal/ir"

// Cases returns the items that an OpIf or an OpElement can pick, and when it does. It calls poll for each item of an element.
func Cases(g *ir.Graph, r ir.Ref, poll func()) (conditions, items []ir.Ref) {
	index, all := g.Args(r)[0], g.Args(r)[1:]
	if g.Op(r) == ir.OpIf {
		return []ir.Ref{index, index.Not()}, all
	}
	lo, hi := g.Bounds(index)
	for i, item := range all {
		poll()
		var condition ir.Ref
		switch {
		case i == 0 && lo < 0:
			condition = g.LeConst(index, i)
		case i == len(all)-1 && hi > i:
			condition = g.GeConst(index, i)
		default:
			condition = g.EqConst(index, i)
		}
		if condition != ir.False {
			conditions, items = append(conditions, condition), append(items, item)
		}
	}
	return conditions, items
}
