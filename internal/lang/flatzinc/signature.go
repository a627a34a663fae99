package flatzinc

import (
	"slices"
	"strings"

	"github.com/decant/decant/model"
)

// A builtin is a relation, or a function whose value one of its arguments must equal.
// Each can also be called with the suffix _reif or _imp and one more argument.
type builtin struct {
	// signature has a letter for each argument: i is an integer, b a Boolean, k a constant integer, s
	// a constant set, f a float and c a constant float. A capital is an array of these.
	signature  string
	relation   func(call) model.Bool
	function   func(call) model.Int
	result     int                    // the argument that a function gives
	operator   bool                   // it is reified by one more argument alone, as in bool_and(a, b, r)
	check      func([]value) string   // nil, or what is wrong with arguments that fit the signature
	linear     func([]value) equation // nil unless it is one
	bound      func(*bounder, []value)
	*floatRule // nil but for a builtin over floats, which has it in place of relation or function
}

var parameterNames = map[byte]string{
	'i': "an integer", 'I': "an array of integers",
	'b': "a Boolean", 'B': "an array of Booleans",
	'k': "a constant integer", 'K': "an array of constant integers",
	's': "a constant set",
	'f': "a float", 'F': "an array of floats",
	'c': "a constant float", 'C': "an array of constant floats",
}

func (v value) fits(parameter byte) bool {
	if isArray := parameter < 'a'; v.array != isArray {
		return false
	}
	letter, want := parameter|0x20, kindInt
	switch letter {
	case 's':
		return v.kind == kindSet
	case 'b':
		want = kindBool
	case 'f', 'c':
		want = kindFloat
	}
	return (v.kind == want || v.kind == kindNone) && (letter != 'k' && letter != 'c' || v.isConstant())
}

func (v value) isConstant() bool {
	return !slices.ContainsFunc(v.terms, func(t term) bool { return t.variable != nil })
}

// split returns the name of the builtin that a constraint calls, and the form that the name asks for.
func split(name string) (string, form) {
	if base, found := strings.CutSuffix(name, "_reif"); found {
		return base, reified
	}
	if base, found := strings.CutSuffix(name, "_imp"); found {
		return base, implied
	}
	return name, plain
}

// resolve finds the builtin that c names, and checks the arguments, so that no later pass has to.
func (c *constraint) resolve(among map[string]*builtin) error {
	c.base, c.form = split(c.name)
	c.builtin = among[c.base]
	switch base := c.base; {
	case c.builtin != nil:
	case strings.HasPrefix(base, "set_"), strings.Contains(base, "_set_"):
		return errorAt(c.line, "%s is a set constraint: %s", c.name, noSets)
	default:
		return errorAt(c.line, "unknown constraint %s; was the model compiled for another solver?", c.name)
	}
	if c.operator && c.form == plain && len(c.args) > len(c.signature) {
		c.form = reified
	}
	signature := c.signature
	if c.form != plain {
		signature += "b"
	}
	if len(c.args) != len(signature) {
		return errorAt(c.line, "%s takes %d arguments, not %d", c.name, len(signature), len(c.args))
	}
	for i, arg := range c.args {
		if !arg.fits(signature[i]) {
			return errorAt(c.line, "argument %d of %s must be %s", i+1, c.name, parameterNames[signature[i]])
		}
	}
	if last := len(c.args) - 1; c.form != plain {
		c.args, c.control = c.args[:last], c.args[last].terms[0]
		if c.control == (term{k: 1}) {
			c.form = plain
		}
	}
	if c.check != nil {
		if fault := c.check(c.args); fault != "" {
			return errorAt(c.line, "%s: %s", c.name, fault)
		}
	}
	return nil
}

// sameLength returns a check that the arrays at the given places are equally long.
func sameLength(places ...int) func([]value) string {
	return func(args []value) string {
		for _, i := range places {
			if len(args[i].terms) != len(args[places[0]].terms) {
				return "its arrays differ in length"
			}
		}
		return ""
	}
}

// A call gives a builtin its arguments as expressions of the model.
type call struct {
	*compiler
	args []value
}

func (c call) int(i int) model.Int   { return c.intOf(c.args[i].terms[0]) }
func (c call) bool(i int) model.Bool { return c.boolOf(c.args[i].terms[0]) }
func (c call) constant(i int) int    { return c.args[i].terms[0].k }

func (c call) ints(i int) []model.Int   { return mapped(c.args[i].terms, c.intOf) }
func (c call) bools(i int) []model.Bool { return mapped(c.args[i].terms, c.boolOf) }
func (c call) constants(i int) []int    { return constants(c.args[i]) }

// indexes returns an array of integers that count from first, counting from 0.
func (c call) indexes(i, first int) []model.Int {
	return mapped(c.ints(i), func(x model.Int) model.Int { return x.Sub(model.Const(first)) })
}

func constants(v value) []int { return mapped(v.terms, func(t term) int { return t.k }) }

func mapped[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = convert(x)
	}
	return to
}
