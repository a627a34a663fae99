package encode_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/decant/decant/encode"
	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/model"
)

func ExampleDIMACS() {
	m := model.New()
	rain, level := m.Bool("rain"), m.Int("level", 0, 3)
	m.Add(rain.Implies(level.Ge(model.Const(2))))
	if err := encode.DIMACS(context.Background(), os.Stdout, m); err != nil {
		log.Fatal(err)
	}
	// Output:
	// c "rain" is 2
	// c "level" reaches 0:1 1:3 2:4 3:5
	// p cnf 5 4
	// 1 0
	// -4 3 0
	// -5 4 0
	// -2 4 0
}

// solveDIMACS returns the values that the comments give to the variables, or nil if there is no solution.
func solveDIMACS(t *testing.T, m *model.Model) map[string]int {
	t.Helper()
	var text strings.Builder
	if err := encode.DIMACS(t.Context(), &text, m); err != nil {
		t.Fatal(err)
	}
	number := func(s string) int {
		n, err := strconv.Atoi(s)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	comments, rest, _ := strings.Cut("\n"+text.String(), "\np cnf ")
	header, body, _ := strings.Cut(rest, "\n")
	solver := cdcl.New(cdcl.Options{})
	for line := range strings.Lines(body) {
		var clause []int32
		for _, field := range strings.Fields(line) {
			clause = append(clause, int32(number(field)))
		}
		solver.Add(clause[:len(clause)-1])
	}
	if stats, counts := solver.Stats(), strings.Fields(header); number(counts[0]) < int(stats.Variables) || number(counts[1]) != int(stats.Clauses) {
		t.Fatalf("the header %q does not fit %+v", header, stats)
	}
	if status, _ := solver.Solve(t.Context(), nil); status != cdcl.Sat {
		return nil
	}
	values := map[string]int{}
	for _, line := range strings.Split(comments, "\n")[1:] {
		var name, how string
		if _, err := fmt.Sscanf(line, "c %q %s", &name, &how); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		fields := strings.Fields(line[strings.LastIndex(line, how)+len(how):])
		values[name] = 0
		first := 0 // of a sum's two parts
		for i, field := range fields {
			value, lit, paired := strings.Cut(field, ":")
			switch {
			case field == "+":
				first = values[name]
			case paired && solver.Value(int32(number(lit))):
				values[name] = first + number(value)
			case paired || !solver.Value(int32(number(field))):
			case how == "bits" && i == len(fields)-1:
				values[name] -= 1 << i
			default:
				values[name] += 1 << i
			}
		}
	}
	return values
}

func TestDIMACSCommentsSpellTheSolution(t *testing.T) {
	const awkward = "a\n1 0\x1b[0m\"é"
	m := model.New()
	p, q := m.Bool(awkward), m.Bool("q")
	colour, level, wide := m.IntOf("colour", 2, 4, 8), m.Int("level", -5, 30), m.Int("wide", -1<<40, 1<<40)
	m.Add(p.Or(q), q.Not(), colour.Ne(model.Const(2)), colour.Ne(model.Const(8)), level.Gt(model.Const(16)), level.Lt(model.Const(18)))
	m.AddNamed("named", wide.Eq(model.Const(-1<<35)))
	m.Minimize(level)
	want := map[string]int{awkward: 1, "q": 0, "colour": 4, "level": 17, "wide": -1 << 35}
	if got := solveDIMACS(t, m); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
	m.Add(level.Lt(colour))
	if got := solveDIMACS(t, m); got != nil {
		t.Errorf("got %v, want no solution", got)
	}
}

func TestDIMACSCommentsSpellASchedule(t *testing.T) {
	m := model.New()
	starts := m.Ints("start", 6, -7, 993)
	for i, later := range starts {
		for j, earlier := range starts[:i] {
			m.Add(earlier.Add(model.Const(200 * (i - j))).Le(later))
		}
	}
	values := solveDIMACS(t, m)
	for i := range starts {
		if got := values[fmt.Sprintf("start[%d]", i)]; got != 200*i-7 {
			t.Errorf("start %d is %d", i, got)
		}
	}
}

func TestDIMACSOfConstants(t *testing.T) {
	m := model.New()
	if solveDIMACS(t, m) == nil {
		t.Error("the empty model has no solution")
	}
	if m.Add(model.False()); solveDIMACS(t, m) != nil {
		t.Error("false has a solution")
	}
}

func TestDIMACSWritesNothingOnFailure(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	var text strings.Builder
	if err := encode.DIMACS(ended, &text, model.New()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	mixed := model.New()
	mixed.Add(model.New().Bool("foreign"))
	if encode.DIMACS(t.Context(), &text, mixed) == nil || encode.DIMACS(t.Context(), &text, nil) == nil || text.Len() > 0 {
		t.Errorf("a faulty model was accepted, or %q was written", text.String())
	}
}
