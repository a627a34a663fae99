package cnf

import "github.com/decant/decant/internal/ir"

// copyOf returns the private copy of a node of the source graph.
func (e *Encoder) copyOf(r ir.Ref) ir.Ref {
	if r.ID() == 0 {
		return r
	}
	copied := *e.copies.At(r)
	if copied == 0 {
		e.poll()
		copied = e.copyNode(r) + 1
		*e.copies.At(r) = copied
	}
	return (copied - 1) ^ r&1
}

func (e *Encoder) copyNode(r ir.Ref) ir.Ref {
	if e.source.Op(r) == ir.OpVar {
		return e.copyVariable(r)
	}
	base := len(e.stack)
	for _, arg := range e.source.Args(r) {
		copied := e.copyOf(arg)
		e.stack = append(e.stack, copied)
	}
	args := e.stack[base:]
	e.stack = e.stack[:base]
	if e.source.Op(r) != ir.OpLinear || e.g.Err() != nil {
		return e.g.Rebuild(e.source, r, args)
	}
	if copied := e.g.Rebuild(e.source, r, args); e.g.TakeErr() == nil {
		return copied
	}
	// Substituting 1 - q for a variable can take a sum past the limit, so such terms get variables again.
	for i, arg := range args {
		if arg.Negated() {
			args[i] = e.g.NewBool("")
			e.pending = append(e.pending, definition{lit: yes, ref: e.g.Iff(args[i], arg)})
		}
	}
	return e.g.Rebuild(e.source, r, args)
}

// copyFacts returns the private copies of the conjuncts of constraints, less those that became substitutions.
func (e *Encoder) copyFacts(constraints []ir.Ref) []ir.Ref {
	conjuncts := e.conjuncts(e.source, constraints)
	kept := conjuncts[:0]
	for _, r := range conjuncts {
		if !e.substitute(r) {
			kept = append(kept, r)
		}
	}
	for i, r := range kept {
		kept[i] = e.copyOf(r)
	}
	return kept
}

// conjuncts returns refs with conjunctions replaced by their operands, at any depth.
func (e *Encoder) conjuncts(g *ir.Graph, refs []ir.Ref) []ir.Ref {
	all, seen := make([]ir.Ref, 0, len(refs)), map[ir.Ref]bool{}
	var split func(refs []ir.Ref)
	split = func(refs []ir.Ref) {
		for _, r := range refs {
			e.poll()
			if r.ID() == 0 || r.Negated() || g.Op(r) != ir.OpAnd {
				all = append(all, r)
			} else if !seen[r] {
				seen[r] = true
				split(g.Args(r))
			}
		}
	}
	split(refs)
	return all
}

// substitute reports whether the fact defines a Boolean variable not met so far, and if so replaces the variable by
// its definition. As the definition is copied first, it cannot depend on the variable.
func (e *Encoder) substitute(fact ir.Ref) bool {
	if fact.ID() == 0 || e.source.Op(fact) != ir.OpIff {
		return false
	}
	unmet := func(r ir.Ref) bool {
		return e.source.Op(r) == ir.OpVar && *e.copies.At(r) == 0 && *e.plain.At(r) == 0
	}
	args := e.source.Args(fact)
	for _, i := range [...]int{1, 0} {
		variable := args[i]
		if !unmet(variable) {
			continue
		}
		if _, hinted := e.source.Hint(e.source.K(variable)); hinted {
			continue
		}
		if meaning := e.copyOf(args[1-i]); unmet(variable) {
			*e.copies.At(variable) = (meaning ^ fact&1) + 1
			return true
		}
	}
	return false
}

// Values returns a value for each variable of the graph, given which literals hold in a solution of the clauses.
// A variable that no clause is about takes its hint, or else its least value.
func (e *Encoder) Values(holds func(Lit) bool) []int {
	if e.source == nil {
		return nil
	}
	private := make([]int, e.g.NumVars())
	for i := range private {
		private[i] = e.decode(i, holds)
	}
	values, evaluator := make([]int, e.source.NumVars()), ir.NewEvaluator(e.g, private)
	for i := range values {
		if l := *e.plain.At(e.source.Var(i)); l != 0 {
			values[i] = int(ir.Bool(holds(l)))
		} else if copied := *e.copies.At(e.source.Var(i)); copied != 0 {
			values[i] = evaluator.Value(copied - 1)
		} else {
			values[i] = freeValue(e.source, i)
		}
	}
	return values
}

func freeValue(g *ir.Graph, index int) int {
	if hint, hinted := g.Hint(index); hinted && g.CanBe(g.Var(index), hint) {
		return hint
	}
	lo, _ := g.Bounds(g.Var(index))
	return lo
}

func (e *Encoder) decode(index int, holds func(Lit) bool) int {
	r := e.g.Var(index)
	if !e.g.IsBool(r) {
		if v, ok := e.views[r]; ok && v.x.variable != nil {
			if v.x.tracked.Scale != 0 {
				return e.decodeTracked(v.x)
			}
			if value, encoded := v.x.decode(holds); encoded {
				return value
			}
		}
	} else if l := e.node(r).lit; l != 0 {
		return int(ir.Bool(holds(l)))
	}
	return freeValue(e.g, index)
}
