package cnf

import (
	"slices"

	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// A relationKey tells the rows of tables apart. A graph keeps equal rows in one place.
type relationKey struct {
	cells       *int
	rows, width int
}

// splitTable leaves a large OpTable to a propagator. Its decision diagram would prune more, but take a few clauses for each cell.
func (e *Encoder) splitTable(r ir.Ref) (split, bool) {
	columns, cells := e.g.Args(r), e.g.Data(r)
	// The propagator waits until some column leaves few rows, which one with few values never does.
	selective := func(column ir.Ref) bool { return e.sizeOf(column) > e.g.K(r)/1024 }
	if len(cells) <= e.limits.cells || !slices.ContainsFunc(columns, selective) {
		return split{}, false
	}
	return split{residual: ir.True, operands: columns, post: func() {
		key := relationKey{&cells[0], e.g.K(r), len(columns)}
		if e.relations[key] == nil {
			e.check(4 * int64(len(cells)))
			e.relations[key] = cp.NewRelation(cells, len(columns), e.poll)
		}
		views := make([]cp.View, len(columns))
		for i, column := range columns {
			views[i] = e.boundedRef(column)
		}
		e.opts.Propagators.Table(views, e.relations[key])
	}}, true
}
