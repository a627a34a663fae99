package flatzinc

import (
	"context"
	"slices"
	"strings"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
)

const noSets = "compile the model with `minizinc --solver decant`, which turns set variables into Booleans"

type parser struct {
	scanner
	program
	ctx     context.Context
	names   map[string]value
	depth   int
	parsed  int            // expressions, to pace the checks of ctx
	known   map[string]int // the index of each float literal
	scalars []term         // the block from which one-term slices are cut
}

func parse(ctx context.Context, source string) (*program, error) {
	p := parser{scanner: scanner{rest: strings.TrimPrefix(source, "\uFEFF"), line: 1}, ctx: ctx, names: make(map[string]value), known: make(map[string]int)}
	for p.next(); p.kind != tokenEnd && p.solveLine == 0; p.expect(";") {
		p.pace()
		switch line := p.line; {
		case p.accept("predicate"):
			for p.kind != tokenEnd && p.text != ";" {
				p.next()
			}
		case p.accept("constraint"):
			p.constraint(line)
		case p.accept("solve"):
			p.solve(line)
		default:
			p.declaration(line)
		}
	}
	if p.solveLine == 0 {
		p.unexpected("a solve item")
	} else if p.kind != tokenEnd {
		p.unexpected("nothing after the solve item")
	}
	result := p.program
	if p.err != nil {
		return &result, p.err
	}
	return &result, result.scaleFloats(ctx)
}

func (p *parser) pace() {
	p.parsed++
	if p.parsed%4096 == 1 && work.Poll(p.ctx, 4096*work.Node) != nil {
		p.stop(p.ctx.Err())
	}
}

// A declaredType is what stands before the colon of a declaration.
type declaredType struct {
	kind     kind
	array    bool
	length   int
	variable bool
	domain   ir.Domain // of an integer or Boolean
	ends     []value   // of a float, if it has a range
}

func (p *parser) declaredType() declaredType {
	var t declaredType
	t.array = p.accept("array")
	if t.array {
		p.expect("[")
		first := p.integer()
		p.expect("..")
		t.length = max(p.integer(), 0)
		if first != 1 {
			p.fail("an array's indexes must start at 1")
		}
		p.expect("]")
		p.expect("of")
	}
	t.variable = p.accept("var")
	isSet := p.accept("set")
	if isSet {
		p.expect("of")
	}
	switch {
	case p.accept("bool"):
		t.kind, t.domain = kindBool, ir.Range(0, 1)
	case p.accept("int"):
		t.kind, t.domain = kindInt, ir.Range(-infinity, infinity)
	case p.accept("float"):
		t.kind = kindFloat
	case p.kind == tokenInt, p.kind == tokenFloat, p.text == "{":
		switch domain := p.expression(false); domain.kind {
		case kindSet:
			t.kind, t.domain = kindInt, domain.set
		case kindFloatSet:
			t.kind, t.ends = kindFloat, domain.items
			if domain.items == nil && t.variable {
				t.kind = kindFloatSet // like one of those, it is refused
			}
		default:
			p.unexpected(`".."`)
		}
	default:
		p.unexpected("a declaration, constraint or solve item")
	}
	if isSet && t.kind == kindFloat {
		t.kind = kindFloatSet
	} else if isSet && t.kind != kindFloatSet {
		t.kind = kindSet
	}
	return t
}

func (p *parser) declaration(line int) {
	t := p.declaredType()
	p.expect(":")
	name := p.name()
	annotations := p.annotations()
	var v value
	_, taken := p.names[name]
	switch {
	case taken:
		p.fail("%s is declared twice", name)
	case t.kind == kindFloatSet && t.variable:
		p.fail("%s is a float variable: %s", name, noFloats)
	case p.accept("="):
		v = p.assigned(name, t)
	case t.array || !t.variable:
		p.unexpected("a value for " + name)
	case t.kind == kindSet:
		p.fail("%s is a set variable: %s", name, noSets)
	default:
		x := p.newVariable(name, line)
		x.boolean, v = t.kind == kindBool, p.scalar(t.kind, term{variable: x})
		if t.kind == kindFloat {
			x.denominator, p.floatVariables = 0, append(p.floatVariables, x)
		}
		p.confineTo(t, v.terms[0])
	}
	p.names[name] = v
	for _, a := range annotations {
		if p.err == nil && (a.annotated("output_var", 0) || a.annotated("output_array", 1)) {
			p.output(name, v, a.items)
		}
	}
}

func (p *parser) confineTo(t declaredType, x term) {
	if t.kind != kindFloat {
		p.restrict(x, t.domain)
	}
	for i, end := range t.ends {
		p.floatBounds = append(p.floatBounds, floatBound{x, 2*i - 1, end.terms[0].k, p.line})
	}
}

func (p *parser) assigned(name string, t declaredType) value {
	v := p.expression(false)
	if t.kind == kindFloat {
		v = p.asFloat(v)
	}
	if v.array != t.array || v.kind != t.kind && v.kind != kindNone && (t.kind != kindFloatSet || v.kind != kindSet) {
		p.fail("the value of %s is not of its declared type", name)
	} else if v.array && v.length() != t.length {
		p.fail("%s is declared with %d elements, but has %d", name, t.length, v.length())
	}
	for _, element := range v.terms {
		p.confineTo(t, element)
	}
	if p.err == nil && v.kind == kindSet {
		for _, s := range append([]value{v}, v.items...) {
			p.infeasible = p.infeasible || !slices.Equal(s.set.Intersect(t.domain), s.set)
		}
	}
	return v
}

func (p *parser) output(name string, v value, arguments []value) {
	out, size := output{name: name, value: v}, 1
	if len(arguments) > 0 && arguments[0].array && arguments[0].kind == kindSet {
		for _, indexes := range arguments[0].items {
			dimension := ir.Interval{Lo: 1, Hi: 0}
			if len(indexes.set) > 0 {
				dimension = indexes.set[0]
			}
			out.dimensions = append(out.dimensions, dimension)
			size = ir.MulSaturating(size, dimension.Hi-dimension.Lo+1)
		}
	}
	switch {
	case v.kind == kindFloatSet:
		p.fail("%s is a set of floats, which decant cannot print", name)
	case v.array != (len(out.dimensions) > 0), v.array && size != v.length():
		p.fail("the output annotation of %s does not fit its shape", name)
	}
	p.outputs = append(p.outputs, out)
}

func (p *parser) constraint(line int) {
	c := constraint{name: p.name(), line: line}
	p.expect("(")
	c.args = p.list(")", false)
	for _, a := range p.annotations() {
		if a.annotated("defines_var", 1) && a.items[0].isScalar() {
			c.defines = a.items[0].terms[0].variable
		}
	}
	if p.err != nil {
		return
	}
	if isFloatName(c.name) {
		p.floatConstraint(c)
		return
	}
	if err := c.resolve(builtins); err != nil {
		p.stop(err)
	}
	p.constraints = append(p.constraints, c)
}

func (p *parser) solve(line int) {
	p.solveLine, p.search = line, p.annotations()
	switch {
	case p.accept("satisfy"):
		return
	case p.accept("minimize"):
		p.sense = ir.Minimize
	case p.accept("maximize"):
		p.sense = ir.Maximize
	default:
		p.unexpected("satisfy, minimize or maximize")
	}
	objective := p.expression(false)
	if !objective.isScalar() {
		p.fail("the objective is not a number")
		return
	}
	p.objective, p.floatObjective = objective.terms[0], objective.kind == kindFloat
}
