package ir

// Rebuild builds in g the node r of graph from, which is no variable, with args for its operands.
// It ignores a negation of r.
func (g *Graph) Rebuild(from *Graph, r Ref, args []Ref) Ref {
	switch op, k := from.Op(r), from.K(r); op {
	case OpConst:
		if from.IsBool(r) {
			return False
		}
		return g.Const(k)
	case OpLinear:
		return g.Linear(from.Data(r), args, k)
	case OpMul:
		return g.Mul(args[0], args[1])
	case OpDiv:
		return g.Div(args[0], args[1])
	case OpMod:
		return g.Mod(args[0], args[1])
	case OpAbs:
		return g.Abs(args[0])
	case OpMin:
		return g.Min(args...)
	case OpMax:
		return g.Max(args...)
	case OpIf:
		return g.If(args[0], args[1], args[2])
	case OpElement:
		return g.Element(args[0], args[1:])
	case OpAnd:
		return g.And(args...)
	case OpIff:
		return g.Iff(args[0], args[1])
	case OpLe:
		return g.LeConst(args[0], k)
	case OpEq:
		return g.EqConst(args[0], k)
	case OpIn:
		return g.In(args[0], from.Set(r))
	default:
		return g.global(op, k, args, from.Data(r))
	}
}

// A Copier copies expressions from one graph to another, or within one, replacing their variables.
type Copier struct {
	from, to *Graph
	replace  func(index int) Ref
	copies   Table[Ref] // plus 1; 0 is not copied yet
	stack    []Ref
}

// NewCopier returns a copier that calls replace once for each variable that it meets.
// A Boolean variable must be replaced by a Boolean.
func NewCopier(from, to *Graph, replace func(index int) Ref) *Copier {
	return &Copier{from: from, to: to, replace: replace}
}

// Copy returns the copy of r.
func (c *Copier) Copy(r Ref) Ref {
	copied := *c.copies.At(r)
	if copied == 0 {
		copied = c.copyNode(r) + 1
		*c.copies.At(r) = copied
	}
	return (copied - 1) ^ r&1
}

func (c *Copier) copyNode(r Ref) Ref {
	if c.from.Op(r) == OpVar {
		return c.replace(c.from.K(r))
	}
	base := len(c.stack)
	for _, arg := range c.from.Args(r) {
		copied := c.Copy(arg)
		c.stack = append(c.stack, copied)
	}
	copied := c.to.Rebuild(c.from, r, c.stack[base:])
	c.stack = c.stack[:base]
	return copied
}
