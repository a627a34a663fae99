// Package flatzinc reads FlatZinc, states it as a model, and answers in the form that MiniZinc expects.
//
// It is a row of passes: parse resolves names and checks each constraint against its builtin's signature,
// scaleFloats restates floats as integers,
// deriveBounds gives the unbounded integers the bounds that the constraints imply, and compile builds the model.
// Where a bound is still missing, that is done for one guessed box after another.
package flatzinc

import (
	"fmt"

	"github.com/decant/decant/internal/ir"
)

// An Error is a fault in the input, or a feature that decant lacks.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// infinity is the bound of a variable that has none.
const infinity = ir.Limit + 1

// A program is a parsed file.
type program struct {
	variables   []*variable
	constraints []constraint
	outputs     []output
	sense       ir.Sense
	objective   term
	search      []value // the annotations of the solve item
	freeSearch  bool    // their searches need not have the first turn
	solveLine   int
	floats
	infeasible bool // a declaration alone rules out every solution
}

type variable struct {
	name    string
	line    int
	index   int
	boolean bool
	// The variable stands for its value divided by this. It is 1 but for a float, and 0 for one that is not scaled yet.
	denominator int
	domain      ir.Domain
}

// A term is a variable or, if that is nil, the constant k. False and true are 0 and 1, and a float is its index in literals.
type term struct {
	*variable
	k int
}

func (t term) bounds() ir.Interval {
	if t.variable == nil {
		return ir.Interval{Lo: t.k, Hi: t.k}
	}
	return ir.Interval{Lo: t.domain.Min(), Hi: t.domain.Max()}
}

func (p *program) newVariable(name string, line int) *variable {
	x := &variable{name: name, line: line, index: len(p.variables), denominator: 1, domain: ir.Range(-infinity, infinity)}
	p.variables = append(p.variables, x)
	return x
}

// restrict removes from t the values outside allowed. Domains never become empty: the program becomes infeasible.
func (p *program) restrict(t term, allowed ir.Domain) {
	if t.variable == nil {
		p.infeasible = p.infeasible || !allowed.Contains(t.k)
	} else if left := t.domain.Intersect(allowed); len(left) > 0 {
		t.domain = left
	} else {
		p.infeasible = true
	}
}

type kind uint8

const (
	kindNone kind = iota // of an empty array
	kindInt
	kindBool
	kindFloat
	kindSet
	kindFloatSet
	kindAnnotation // also a string, and an array of mixed kinds
)

// A value is an expression with its names resolved.
type value struct {
	kind  kind
	array bool
	terms []term // numbers or Booleans; one if it is no array
	*compound
}

// A compound holds what the rarer kinds of value need.
type compound struct {
	set   ir.Domain
	name  string  // of an annotation
	items []value // an annotation's arguments, an array's elements where they are not terms, or the ends of a range of floats
}

// annotated reports whether v is the annotation with this name and number of arguments.
func (v value) annotated(name string, arity int) bool {
	return v.kind == kindAnnotation && !v.array && v.name == name && len(v.items) == arity
}

func (v value) isScalar() bool { return !v.array && len(v.terms) == 1 }

// A form says how a constraint's last argument relates to its builtin.
type form uint8

const (
	plain   form = iota
	reified      // it is true exactly if the builtin holds
	implied      // half reification: the builtin holds if it is true
)

type constraint struct {
	*builtin
	name    string
	base    string // the builtin's name
	line    int
	form    form
	args    []value // without control
	control term
	defines *variable // as its annotation claims
}

// terms yields the terms of k's arguments.
func (k *constraint) terms(yield func(term) bool) {
	for _, arg := range k.args {
		for _, t := range arg.terms {
			if !yield(t) {
				return
			}
		}
	}
}

func (p *program) printedTerms(yield func(term) bool) {
	for _, out := range p.outputs {
		for _, t := range out.value.terms {
			if !yield(t) {
				return
			}
		}
	}
}

// An output is a variable or array to print.
type output struct {
	name       string
	value      value
	dimensions []ir.Interval
}
