package cnf

import (
	"github.com/decant/decant/internal/compile/decompose"
	"github.com/decant/decant/internal/cp"
	"github.com/decant/decant/internal/ir"
)

// Circuit, Subcircuit and Routes as degree constraints and a propagator. Clauses against subtours are cubic in a dense
// graph, and loads take a clause for each arc and value. Where they are few they stay, since the solver learns
// more from their variables than from paths.

func (e *Encoder) splitTour(r ir.Ref) (split, bool) {
	if decompose.FewTourClauses(e.g, r, e.limits.tourRatio, e.poll) {
		return split{}, false
	}
	degrees, n := decompose.Degrees(e.g, r, e.poll)
	s := split{residual: degrees}
	for _, a := range n.Arcs {
		s.operands = append(s.operands, a.Taken)
	}
	s.post = func() {
		network := cp.Network{Vertices: len(e.g.Args(r)), Demands: n.Demands, Capacity: n.Capacity}
		if n.Demands != nil {
			network.Vertices = len(n.Demands)
		}
		for _, a := range n.Arcs {
			e.poll()
			network.Arcs = append(network.Arcs, cp.Arc{From: int32(a.From), To: int32(a.To), Taken: e.fact(a.Taken)})
		}
		e.opts.Propagators.Circuit(network)
	}
	return s, true
}
