package reference

import (
	"fmt"

	"github.com/decant/decant/internal/ir"
)

// A frame is one state of a system, with the expressions over it that were encoded so far.
type frame struct {
	*circuit
	g     *ir.Graph
	state []word
	words map[ir.Ref]word
}

func (c *circuit) frame(g *ir.Graph, state []word) *frame {
	return &frame{c, g, state, map[ir.Ref]word{}}
}

// anyFrame returns a state that is free but for the ranges of its variables.
func (c *circuit) anyFrame(s *ir.System) *frame {
	state := make([]word, len(s.Start))
	for v := range state {
		lo, hi := s.Graph.Bounds(s.Graph.Var(v))
		state[v] = wordOf(widthOf(lo, hi), func(int) lit { return c.fresh() }).narrowed(lo, hi)
		c.clause(c.within(state[v], lo, hi))
	}
	return c.frame(s.Graph, state)
}

func (f *frame) holds(r ir.Ref) lit { return f.word(r)[0] }

func (f *frame) word(r ir.Ref) word {
	if r.Negated() {
		return boolean(-f.holds(r.Node()))
	}
	if f.err != nil {
		return number(0)
	}
	w, known := f.words[r]
	if !known {
		args := make([]word, len(f.g.Args(r)))
		for i, arg := range f.g.Args(r) {
			args[i] = f.word(arg)
		}
		w = f.compute(r, args).narrowed(f.g.Bounds(r))
		f.words[r] = w
	}
	return w
}

func (f *frame) compute(r ir.Ref, args []word) word {
	k, width := f.g.K(r), widthOf(f.g.Bounds(r))
	switch op := f.g.Op(r); op {
	case ir.OpConst:
		return number(k)
	case ir.OpVar:
		return f.state[k]
	case ir.OpLinear:
		total := number(k)
		for i, coef := range f.g.Data(r) {
			total = f.plus(total, f.times(number(coef), args[i], width), no, width)
		}
		return total
	case ir.OpMul:
		return f.times(args[0], args[1], width)
	case ir.OpDiv:
		quotient, _ := f.divide(args[0], args[1])
		return quotient
	case ir.OpMod:
		_, remainder := f.divide(args[0], args[1])
		return remainder
	case ir.OpAbs:
		return f.negateIf(args[0].sign(), args[0])
	case ir.OpMin, ir.OpMax:
		best := args[0]
		for _, arg := range args[1:] {
			best = f.pick(f.xor(constant(op == ir.OpMax), f.atMost(arg, best)), arg, best)
		}
		return best
	case ir.OpIf:
		return f.pick(args[0][0], args[1], args[2])
	case ir.OpElement:
		return f.element(args[0], args[1:])
	}
	return boolean(f.test(r, args))
}

func (f *frame) test(r ir.Ref, args []word) lit {
	k, data := f.g.K(r), f.g.Data(r)
	switch f.g.Op(r) {
	case ir.OpAnd:
		return f.all(len(args), func(i int) lit { return args[i][0] })
	case ir.OpIff:
		return -f.xor(args[0][0], args[1][0])
	case ir.OpLe:
		return f.atMost(args[0], number(k))
	case ir.OpEq:
		return f.equal(args[0], number(k))
	case ir.OpIn:
		return f.some(len(data)/2, func(i int) lit { return f.within(args[0], data[2*i], data[2*i+1]) })
	case ir.OpAllDifferent:
		return f.all(len(args), func(i int) lit {
			return f.all(i, func(j int) lit { return -f.equal(args[i], args[j]) })
		})
	case ir.OpTable:
		return f.some(k, func(row int) lit {
			return f.all(len(args), func(i int) lit { return f.equal(args[i], number(data[row*len(args)+i])) })
		})
	case ir.OpRegular:
		return f.accepts(f.g.Automaton(r), args)
	case ir.OpCumulative, ir.OpNoOverlap:
		return f.fits(args[:k], args[k:2*k], args[2*k:3*k], args[3*k])
	case ir.OpCircuit:
		return f.isCircuit(args)
	case ir.OpInverse:
		return f.all(k, func(i int) lit {
			return f.and(f.within(args[i], 0, k-1), f.equal(f.element(args[i], args[k:]), number(i)))
		})
	case ir.OpLex:
		return f.precedes(args[:k], args[k:], data[0] != 0)
	case ir.OpCardinality:
		return f.all(len(data), func(i int) lit { return f.equal(f.count(args[:k], data[i]), args[k+i]) })
	case ir.OpSubcircuit:
		return f.isSubcircuit(args)
	case ir.OpRoutes:
		return f.isRouted(f.g.Network(r), args)
	case ir.OpBinPacking:
		return f.isPacked(args[:k], data[:k], args[k:], data[k] != 0)
	case ir.OpNoOverlap2D:
		return f.areApart(args[:k], args[k:2*k], args[2*k:3*k], args[3*k:])
	case ir.OpAllDifferentExcept:
		return f.all(len(args), func(i int) lit {
			excepted := f.some(len(data)/2, func(j int) lit { return f.within(args[i], data[2*j], data[2*j+1]) })
			return f.or(excepted, f.all(i, func(j int) lit { return -f.equal(args[i], args[j]) }))
		})
	}
	f.err = fmt.Errorf("operator %d has no reference encoding", f.g.Op(r))
	return no
}

func (c *circuit) all(n int, part func(i int) lit) lit {
	return -c.some(n, func(i int) lit { return -part(i) })
}

func (c *circuit) some(n int, part func(i int) lit) lit {
	var parts []lit
	for i := 0; i < n && c.err == nil; i++ {
		parts = append(parts, part(i))
	}
	return c.or(parts...)
}
