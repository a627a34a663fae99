package flatzinc

import "github.com/decant/decant/internal/ir"

const maxNesting = 64

func (v value) length() int {
	if v.compound != nil {
		return len(v.items)
	}
	return len(v.terms)
}

func (p *parser) scalar(k kind, t term) value {
	if len(p.scalars) == 0 {
		p.scalars = make([]term, 256)
	}
	terms := p.scalars[:1:1]
	terms[0], p.scalars = t, p.scalars[1:]
	return value{kind: k, terms: terms}
}

func (p *parser) annotations() []value {
	var all []value
	for p.accept("::") {
		all = append(all, p.expression(true))
	}
	return all
}

// elements calls read for each element of a list, and passes over the mark that closes it.
func (p *parser) elements(closing string, read func()) {
	for p.kind != tokenEnd && p.text != closing {
		read()
		if !p.accept(",") {
			break
		}
	}
	p.expect(closing)
}

func (p *parser) list(closing string, inAnnotation bool) []value {
	values := make([]value, 0, 4)
	p.elements(closing, func() { values = append(values, p.expression(inAnnotation)) })
	return values
}

// expression reads a value. Within an annotation, a name that is not declared is another annotation.
func (p *parser) expression(inAnnotation bool) value {
	p.depth++
	if p.depth > maxNesting {
		p.fail("expressions are nested more than %d deep", maxNesting)
	}
	defer func() { p.depth-- }()
	p.pace()
	switch {
	case p.kind == tokenInt:
		k := p.integer()
		if p.accept("..") {
			return value{kind: kindSet, compound: &compound{set: ir.Range(k, p.integer())}}
		}
		return p.scalar(kindInt, term{k: k})
	case p.kind == tokenFloat:
		v := p.scalar(kindFloat, p.floatLiteral())
		if p.accept("..") {
			return value{kind: kindFloatSet, compound: &compound{items: []value{v, p.scalar(kindFloat, p.floatLiteral())}}}
		}
		return v
	case p.kind == tokenString:
		p.next()
		return value{kind: kindAnnotation, compound: &compound{}}
	case p.accept("true"):
		return p.scalar(kindBool, term{k: 1})
	case p.accept("false"):
		return p.scalar(kindBool, term{k: 0})
	case p.kind == tokenName:
		return p.named(inAnnotation)
	case p.accept("{"):
		return p.set()
	case p.accept("["):
		return p.array(inAnnotation)
	}
	p.unexpected("a value")
	return value{}
}

func (p *parser) named(inAnnotation bool) value {
	name, line := p.text, p.line
	p.next()
	if inAnnotation && p.accept("(") {
		return value{kind: kindAnnotation, compound: &compound{name: name, items: p.list(")", true)}}
	}
	v, declared := p.names[name]
	switch {
	case inAnnotation && (!declared || p.depth == 1):
		return value{kind: kindAnnotation, compound: &compound{name: name}}
	case !declared:
		p.stop(errorAt(line, "%s is not declared", name))
	case p.accept("["):
		i := p.integer() - 1
		p.expect("]")
		switch {
		case !v.array || i < 0 || i >= v.length():
			p.fail("%s has no element %d", name, i+1)
		case v.compound != nil:
			return v.items[i]
		default:
			return p.scalar(v.kind, v.terms[i])
		}
	}
	return v
}

func (p *parser) set() value {
	var members []int
	k := kindSet
	p.elements("}", func() {
		p.pace()
		if p.kind == tokenFloat {
			p.next()
			k = kindFloatSet
		} else {
			members = append(members, p.integer())
		}
	})
	return value{kind: k, compound: &compound{set: ir.DomainOf(members...)}}
}

func (p *parser) array(inAnnotation bool) value {
	v := value{array: true}
	var items []value
	p.elements("]", func() {
		element := p.expression(inAnnotation)
		if element.array || v.kind != kindNone && v.kind != element.kind {
			v.kind = kindAnnotation
		} else {
			v.kind = element.kind
		}
		if element.isScalar() {
			v.terms = append(v.terms, element.terms[0])
		} else {
			items = append(items, element)
		}
	})
	if v.kind >= kindSet {
		v.terms, v.compound = nil, &compound{items: items}
	}
	return v
}
