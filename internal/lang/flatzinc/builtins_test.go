package flatzinc

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/testutil/proptest"
	"github.com/decant/decant/internal/testutil/testsize"
)

// A sample is a random program over the integers v0 to v2 and the Booleans v3 to v5.
type sample struct {
	t           *rapid.T
	domains     [6][]int
	used        [6]bool
	open        bool // v0 is declared without bounds, and its domain is only a window
	constraints strings.Builder
	checks      []func(values []int) bool
}

const sampleInts = 3

// An operand is a variable's number, or -1 and a constant.
type operand struct{ variable, k int }

func newSample(t *rapid.T) *sample {
	s := &sample{t: t}
	for i := range s.domains {
		s.domains[i] = []int{0, 1}
		if i < sampleInts {
			s.domains[i] = s.set(-3, 4)
		}
	}
	return s
}

// set returns a few values, with holes half of the time.
func (s *sample) set(lo, hi int) []int {
	values := []int{lo + proptest.IntN(s.t, (hi-lo)/2+1)}
	for stride := proptest.Between(s.t, 1, 2); len(values) < 4 && values[len(values)-1] < hi && proptest.IntN(s.t, 8) > 0; {
		values = append(values, min(values[len(values)-1]+1+proptest.IntN(s.t, stride), hi))
	}
	return values
}

func (s *sample) operand(parameter byte) operand {
	switch isConstant := proptest.OneIn(s.t, 5); {
	case parameter == 'b' && isConstant:
		return operand{-1, proptest.IntN(s.t, 2)}
	case parameter == 'b':
		return operand{variable: sampleInts + proptest.IntN(s.t, len(s.domains)-sampleInts)}
	case parameter == 'k' || isConstant:
		return operand{-1, proptest.Between(s.t, -2, 3)}
	}
	return operand{variable: proptest.IntN(s.t, sampleInts)}
}

func (s *sample) operands(parameter byte, n int) []operand {
	list := make([]operand, n)
	for i := range list {
		list[i] = s.operand(parameter)
	}
	return list
}

func fixed(values ...int) []operand {
	return mapped(values, func(k int) operand { return operand{-1, k} })
}

func (s *sample) arguments(d definition) [][]operand {
	args, n := make([][]operand, len(d.signature)), proptest.IntN(s.t, 4)
	for i, parameter := range []byte(d.signature) {
		if i == 1 && slices.ContainsFunc([]string{"lex", "clause", "cardinality"}, func(kind string) bool { return strings.Contains(d.name, kind) }) {
			n = proptest.IntN(s.t, 4)
		}
		switch {
		case parameter == 's':
			args[i] = fixed(s.set(-2, 3)[proptest.IntN(s.t, 2):]...)
		case parameter >= 'a':
			args[i] = s.operands(parameter, 1)
		default:
			args[i] = s.operands(parameter|0x20, n)
		}
	}
	switch d.name {
	case "decant_table":
		rows := proptest.IntN(s.t, 12)
		args[1], args[2] = fixed(rows), s.operands('k', rows*n)
	case "decant_bin_packing", "decant_bin_loads":
		args[2] = mapped(args[2], func(size operand) operand { return operand{-1, max(size.k, -size.k)} })
		args[3] = s.operands('i', proptest.IntN(s.t, 4))
	case "decant_regular":
		args[1], args[2], args[3], args[4] = fixed(s.set(-2, 3)...), nil, fixed(proptest.Between(s.t, 1, 3)), fixed(s.set(1, 3)...)
		for range 3 * len(args[1]) {
			args[2] = append(args[2], fixed(proptest.IntN(s.t, 4))...)
		}
	}
	return args
}

func write(parameter byte, list []operand) string {
	text := strings.Join(mapped(list, func(o operand) string {
		switch {
		case o.variable >= 0:
			return fmt.Sprint("v", o.variable)
		case parameter|0x20 == 'b':
			return strconv.FormatBool(o.k == 1)
		}
		return strconv.Itoa(o.k)
	}), ",")
	switch {
	case parameter == 's':
		return "{" + text + "}"
	case parameter < 'a':
		return "[" + text + "]"
	}
	return text
}

// add calls d with the suffix "", "_reif" or "_imp".
func (s *sample) add(d definition, suffix string) {
	args, signature := s.arguments(d), d.signature
	if suffix != "" {
		args, signature = append(args, s.operands('b', 1)), signature+"b"
	}
	name, texts := d.name+suffix, make([]string, len(args))
	if builtins[d.name].operator && suffix == "_reif" && proptest.OneIn(s.t, 2) {
		name = d.name
	}
	for i, arg := range args {
		texts[i] = write(signature[i], arg)
		for _, o := range arg {
			if o.variable >= 0 {
				s.used[o.variable] = true
			}
		}
	}
	// The annotation is often a lie, which must change nothing.
	fmt.Fprintf(&s.constraints, "constraint %s(%s) :: defines_var(v%d);\n", name, strings.Join(texts, ", "), proptest.IntN(s.t, sampleInts+1))
	s.checks = append(s.checks, func(values []int) bool {
		a := mapped(args, func(list []operand) []int {
			return mapped(list, func(o operand) int {
				if o.variable < 0 {
					return o.k
				}
				return values[o.variable]
			})
		})
		holds := d.holds(a)
		if suffix == "" {
			return holds
		}
		control := a[len(a)-1][0] == 1
		return holds == control || holds && suffix == "_imp"
	})
}

func (s *sample) source() string {
	var text strings.Builder
	for i, domain := range s.domains {
		kind := write('s', fixed(domain...))
		switch {
		case !s.used[i]: // it would only multiply the solutions
			kind, s.domains[i] = "0..0", []int{0}
		case i >= sampleInts:
			kind = "bool"
		case i == 0 && s.open:
			kind = "int"
		}
		fmt.Fprintf(&text, "var %s: v%d :: output_var;\n", kind, i)
	}
	return text.String() + s.constraints.String() + "solve satisfy;\n"
}

func (s *sample) holds(values []int) bool {
	return every(len(s.checks), func(i int) bool { return s.checks[i](values) })
}

// compare checks that the printed solutions are distinct and right, and include every one in the domains.
func (s *sample) compare(out string) (solutions int) {
	t := s.t
	t.Helper()
	printed := make(map[[6]int]bool)
	blocks := strings.Split(strings.NewReplacer("true", "1", "false", "0").Replace(out), solutionMarker)
	for _, block := range blocks[:len(blocks)-1] {
		var values [6]int
		for i, line := range strings.SplitN(block, "\n", len(values)) {
			values[i], _ = strconv.Atoi(strings.Trim(line[len("v0 = "):], ";\n"))
		}
		declared := every(len(values), func(i int) bool { return i == 0 && s.open || slices.Contains(s.domains[i], values[i]) })
		if printed[values] || !declared || !s.holds(values[:]) {
			t.Fatalf("%v is repeated or no solution of\n%s", values, s.source())
		}
		printed[values] = true
	}
	if want := map[bool]string{true: completeMarker, false: unsatisfiableMarker}[len(printed) > 0]; blocks[len(blocks)-1] != want {
		t.Fatalf("the output ends in %q, not %q, for\n%s", blocks[len(blocks)-1], want, s.source())
	}
	for values := range s.solutions {
		if !printed[values] {
			t.Fatalf("%v is missing from the solutions of\n%s", values, s.source())
		}
	}
	return len(printed)
}

// solutions yields those within the domains, in the order of the domains.
func (s *sample) solutions(yield func([6]int) bool) {
	var values [6]int
	var assign func(i int) bool
	assign = func(i int) bool {
		if i == len(values) {
			return !s.holds(values[:]) || yield(values)
		}
		return every(len(s.domains[i]), func(j int) bool {
			values[i] = s.domains[i][j]
			return assign(i + 1)
		})
	}
	assign(0)
}

var suffixes = []string{"", "_reif", "_imp"}

func TestEveryBuiltinHasADefinition(t *testing.T) {
	names := mapped(definitions, func(d definition) string { return d.name })
	slices.Sort(names)
	if !slices.Equal(names, slices.Sorted(maps.Keys(builtins))) {
		t.Errorf("defined %v, but the builtins are %v", names, slices.Sorted(maps.Keys(builtins)))
	}
}

func TestBuiltinSolutionSets(t *testing.T) {
	testsize.Long(t)
	for _, d := range definitions {
		t.Run(d.name, func(t *testing.T) {
			proptest.Check(t, 55, func(t *rapid.T) {
				s := newSample(t)
				s.add(d, proptest.Pick(t, suffixes...))
				s.compare(mustRun(t, s.source(), Options{All: true}))
			})
			// Some builtins seldom hold by chance, so these samples are drawn until they do.
			proptest.Check(t, 5, func(t *rapid.T) {
				s := proptest.Until(t, func() (*sample, bool) {
					s := newSample(t)
					s.add(d, "")
					for range s.solutions {
						return s, true
					}
					return nil, false
				})
				s.compare(mustRun(t, s.source(), Options{All: true}))
			})
		})
	}
}

// Several constraints on few variables define them twice over, and in cycles.
func TestSubstitution(t *testing.T) {
	proptest.Check(t, 1000, func(t *rapid.T) {
		s := newSample(t)
		proptest.Repeat(t, 2, 4, func() {
			s.add(proptest.Pick(t, definitions...), proptest.Pick(t, suffixes...))
		})
		s.compare(mustRun(t, s.source(), Options{All: true}))
	})
}

func TestDerivedBoundsLoseNothing(t *testing.T) {
	derived := 0
	proptest.Check(t, 2500, func(t *rapid.T) {
		s := newSample(t)
		s.open, s.domains[0] = true, []int{-81, -27, -16, -12, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 27, 81, 256}
		proptest.Repeat(t, 1, 2, func() {
			s.add(proptest.Pick(t, definitions...), suffixes[proptest.IntN(t, 5)/4])
		})
		if isClosed(t, s.source()) && s.compare(mustRun(t, s.source(), Options{All: true})) > 0 {
			derived++
		}
	})
	if derived < testsize.Rounds(150) {
		t.Errorf("bounds were derived for only %d satisfiable samples", derived)
	}
}

// isClosed reports whether every bound is derived, with no guess.
func isClosed(t proptest.T, source string) bool {
	p, err := parse(t.Context(), source)
	if err == nil {
		err = p.deriveBounds(t.Context())
	}
	if err != nil {
		t.Fatalf("%v for\n%s", err, source)
	}
	return p.infeasible || len(p.openVariables()) == 0
}

// newCases returns a sample whose unbounded v0 is only compared, mostly under conditions. Beyond its window all is as at the ends.
func newCases(t *rapid.T) *sample {
	pick := func(s *sample, names ...string) definition {
		name := proptest.Pick(s.t, names...)
		return definitions[slices.IndexFunc(definitions, func(d definition) bool { return d.name == name })]
	}
	s := newSample(t)
	s.open, s.domains[0] = true, nil
	for value := -45; value <= 45; value++ {
		s.domains[0] = append(s.domains[0], value)
	}
	proptest.Repeat(t, 2, 4, func() {
		s.add(pick(s, "int_eq", "int_ne", "int_le", "int_lt", "int_lin_eq", "int_lin_ne", "int_lin_le", "set_in"), suffixes[1+proptest.IntN(t, 4)/3])
	})
	s.add(pick(s, "bool_clause", "bool_or", "bool_xor", "bool_le", "int_le"), "")
	return s
}

func TestBoundsFromCasesLoseNothing(t *testing.T) {
	testsize.Long(t)
	derived := 0
	proptest.Check(t, 1000, func(t *rapid.T) {
		s := newCases(t)
		if isClosed(t, s.source()) && s.compare(mustRun(t, s.source(), Options{All: true})) > 0 && s.used[0] {
			derived++
		}
	})
	if derived < testsize.Rounds(30) {
		t.Errorf("bounds were derived for only %d satisfiable samples", derived)
	}
}

func TestBoundsFromTheObjectiveKeepTheOptimum(t *testing.T) {
	derived := 0
	proptest.Check(t, 600, func(t *rapid.T) {
		s, sense := newCases(t), "minimize"
		if proptest.OneIn(t, 2) {
			sense = "maximize"
			slices.Reverse(s.domains[0])
		}
		source := strings.Replace(s.source(), "satisfy", sense+" v0", 1)
		if !isClosed(t, source) {
			return
		}
		out, err := run(t.Context(), source, Options{})
		want := unsatisfiableMarker
		for values := range s.solutions {
			want = fmt.Sprintf("v0 = %d;\n", values[0])
			derived++
			break
		}
		if !strings.HasPrefix(out, want) {
			t.Fatalf("got %q and the error %v, want %q, to %s v0 in\n%s", out, err, want, sense, s.source())
		}
	})
	if derived < testsize.Rounds(100) {
		t.Errorf("only %d optima were found", derived)
	}
}
