package model

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/decant/decant/internal/ir"
)

// A Model is a static problem: variables, constraints, and perhaps an objective.
// The zero Model is empty and ready to use. A Model must not be copied.
type Model ir.Opaque[ir.Model]

// New returns an empty model.
func New() *Model { return new(Model) }

func (m *Model) open() *ir.Model {
	inner := (*ir.Opaque[ir.Model])(m).Open()
	if inner.Graph == nil || inner.Self != nil && inner.Self != inner {
		*inner = ir.Model{Graph: ir.NewGraph(), Self: inner, Err: m.Err()}
	}
	return inner
}

// A copy shares its lists with the original, so that adding to one would overwrite what was added to the other.
var errCopied = errors.New("a Model or System was copied by value")

// Err returns the first misuse of m, or nil.
func (m *Model) Err() error {
	inner := (*ir.Opaque[ir.Model])(m).Open()
	if inner.Self != nil && inner.Self != inner {
		return errCopied
	}
	return inner.Err
}

// keepFirst stores err, with the place where it arose, unless there is an earlier one.
func keepFirst(first *error, err error, place string, args ...any) {
	if err != nil && *first == nil {
		*first = fmt.Errorf("%s%s: %w", callSite(), fmt.Sprintf(place, args...), err)
	}
}

// callSite returns "file:line: " for the call into this package. The error is read long after that call.
func callSite() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	own, more := frames.Next()
	for more {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, strings.TrimSuffix(own.Function, "callSite")) {
			return fmt.Sprintf("%s:%d: ", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}

// Int adds a variable that ranges from lo to hi, both included. If lo > hi, the model has no solution.
// The name appears only in messages and exported formulas, and may be empty.
func (m *Model) Int(name string, lo, hi int) Int { return m.newInt(name, ir.Range(lo, hi)) }

// IntOf adds a variable that takes one of values.
func (m *Model) IntOf(name string, values ...int) Int { return m.newInt(name, ir.DomainOf(values...)) }

// Ints adds n variables that range from lo to hi, named name[0], name[1] and so on.
func (m *Model) Ints(name string, n, lo, hi int) []Int {
	if n < 0 {
		keepFirst(&m.open().Err, fmt.Errorf("there cannot be %d", n), "variables %q", name)
	}
	var xs []Int
	for i := range n {
		xs = append(xs, m.Int(fmt.Sprintf("%s[%d]", name, i), lo, hi))
	}
	return xs
}

func (m *Model) newInt(name string, domain ir.Domain) Int {
	inner := m.open()
	if len(domain) == 0 {
		m.Add(False())
		domain = ir.Range(0, 0)
	}
	x := intOf(inner.Graph, inner.Graph.NewInt(name, domain))
	if err := inner.Graph.TakeErr(); err != nil {
		keepFirst(&inner.Err, err, "variable %q", name)
	}
	return x
}

// Bool adds a Boolean variable.
func (m *Model) Bool(name string) Bool {
	g := m.open().Graph
	return boolOf(g, g.NewBool(name))
}

// Add requires all of constraints to hold.
func (m *Model) Add(constraints ...Bool) {
	inner := m.open()
	b := builder{Graph: inner.Graph}
	for _, constraint := range constraints {
		if r := b.bool(constraint); r != ir.True {
			inner.Constraints = append(inner.Constraints, r)
		}
	}
	keepFirst(&inner.Err, b.finish(), "a constraint")
}

// AddNamed is like Add, but gives the constraints a name under which an explanation can blame them.
// Constraints that share a name are blamed together.
func (m *Model) AddNamed(name string, constraints ...Bool) {
	inner := m.open()
	b := builder{Graph: inner.Graph}
	inner.Named = append(inner.Named, ir.Named{Name: name, Constraint: b.And(b.bools(constraints)...)})
	keepFirst(&inner.Err, b.finish(), "constraint %q", name)
}

// Minimize makes the least value of objective the best. A model has one objective at most.
func (m *Model) Minimize(objective Int) { m.optimize(ir.Minimize, objective) }

// Maximize makes the greatest value of objective the best. A model has one objective at most.
func (m *Model) Maximize(objective Int) { m.optimize(ir.Maximize, objective) }

func (m *Model) optimize(sense ir.Sense, objective Int) {
	inner := m.open()
	b := builder{Graph: inner.Graph}
	if inner.Sense != ir.Satisfy {
		b.err = errors.New("the model already has one")
	}
	inner.Sense, inner.Objective = sense, b.Flatten(b.int(objective))
	keepFirst(&inner.Err, b.finish(), "the objective")
	m.Add(boolOf(inner.Graph, b.undefined.Not()))
}

// Hint suggests a value to try first for a variable. It never changes which solutions there are.
// For a Boolean variable p, pass p.Int().
func (m *Model) Hint(variable Int, value int) {
	inner := m.open()
	b := builder{Graph: inner.Graph}
	r := b.int(variable)
	if b.Op(r) == ir.OpVar {
		b.SetHint(b.K(r), value^int(r&1))
	} else if b.err == nil {
		b.err = errNotVariable
	}
	keepFirst(&inner.Err, b.finish(), "a hint")
}

var errNotVariable = errors.New("the expression is not a variable")
