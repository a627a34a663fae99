package backendtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/decant/decant/backends"
	"github.com/decant/decant/model"
)

const (
	yes = backends.Satisfiable
	no  = backends.Unsatisfiable
)

func sessionCases() []testCase {
	return []testCase{
		{"constants", constants},
		{"incremental", incremental},
		{"assumptions", assumptions},
		{"domains", domains},
		{"names", names},
		{"random", func(t *trial) { randomClauses(t, 1, 30) }},
		{"parallel", parallel},
		{"cancellation", cancellation},
		{"foreign-term", foreignTerm},
		{"failed-term", failedTerm},
		{"wide-sums", wideSums},
		{"wide-division", wideDivision},
		{"wide-product", wideProduct},
	}
}

func constants(t *trial) {
	if t.backend.Name() == "" {
		t.failf("the backend has no name")
	}
	t.expect("nothing asserted", yes)
	t.assert()
	t.assert(model.True())
	t.expect("true assumed", yes, model.True())
	if answer := t.expect("false assumed", no, model.True(), model.False()); indexOf(answer.Core, model.False()) < 0 {
		t.failf("false assumed: the core leaves it out")
	}
	t.expect("false no longer assumed", yes)
	t.assert(model.False())
	t.expect("false asserted", no)
	t.expect("false asserted, true assumed", no, model.True())
}

// incremental enumerates, while the model grows, and then looks again at the solutions it was given.
func incremental(t *trial) {
	x := t.Int("x", -2, 2)
	t.assert(x.Ne(model.Const(0)))
	var solutions []model.Solution
	var values []int
	for range 4 {
		solution := t.expect("a value is left", yes).Solution
		solutions, values = append(solutions, solution), append(values, solution.Int(x))
		later := t.Int("later", -5, 5)
		t.assert(later.Eq(x.Add(model.Const(1))), later.Ne(model.Const(solution.Int(x)+1)))
	}
	t.expect("no value is left", no)
	t.assert(t.Bool("p").Or(t.Bool("q")))
	t.expect("a constraint more, after none was left", no)
	for i, solution := range solutions {
		if solution.Int(x) != values[i] {
			t.failf("a later check changed solution %d", i)
		}
	}
}

func assumptions(t *trial) {
	x, y, p := t.Int("x", 0, 9), t.Int("y", 0, 9), t.Bool("p")
	t.assert(x.Add(y).Le(model.Const(10)))
	bigX, bigY := x.Ge(model.Const(6)), y.Ge(model.Const(6))
	t.expect("one assumption", yes, bigX)
	t.expect("the other, as the first has lapsed", yes, bigY, bigY)
	core := t.expect("both", no, p, bigX, bigY).Core
	if indexOf(core, bigX) < 0 || indexOf(core, bigY) < 0 {
		t.failf("the core leaves out an assumption that is needed")
	}
	core = t.expect("an assumption and its negation", no, p, bigX, p.Not()).Core
	if indexOf(core, p) < 0 || indexOf(core, p.Not()) < 0 {
		t.failf("the core leaves out an assumption or its negation")
	}
	t.expect("negated assumptions", yes, bigX.Not(), p.Not())
	t.assert(bigX)
	t.expect("a former assumption, asserted", no, bigY)
}

func domains(t *trial) {
	values := []int{-7, -1, 0, 4, 1000}
	x, unused := t.IntOf("x", values...), t.IntOf("unused", 3, 8)
	t.assert(x.Ne(model.Const(4)))
	solution := t.expect("the greatest value", yes, x.Gt(model.Const(0))).Solution
	if got := solution.Int(x); got != 1000 {
		t.failf("x is %d, want 1000", got)
	}
	if got := solution.Int(unused); got != 3 && got != 8 {
		t.failf("a variable in no constraint is %d, outside its domain", got)
	}
	y := t.Int("y", -10, 1010)
	t.assert(y.Eq(x))
	t.expect("a value in a hole", no, y.In(values...).Not())
}

// names checks that a name is only a label.
func names(t *trial) {
	var xs []model.Int
	for i, name := range []string{"", "x", "x", "true", "t1", "a|b\\", `")`, "\n(assert false)", "\r(assert false)", "0\n0", "é\x00"} {
		xs = append(xs, t.Int(name, 0, 20))
		if i > 0 {
			t.assert(xs[i-1].Lt(xs[i]))
		}
	}
	t.expect("awkward names", yes)
}

// randomClauses interleaves clauses and checks, and compares verdicts and cores with brute force.
func randomClauses(t *trial, seed uint64, rounds int) {
	const n = 8
	random := rand.New(rand.NewPCG(seed, 0))
	var variables []model.Bool
	for range n {
		variables = append(variables, t.Bool(""))
	}
	type test = func(bits int) bool
	draw := func(count int) (terms []model.Bool, fails []test) {
		for range count {
			v, sign := random.IntN(n), random.IntN(2)
			terms = append(terms, []model.Bool{variables[v].Not(), variables[v]}[sign])
			fails = append(fails, func(bits int) bool { return bits>>v&1 != sign })
		}
		return terms, fails
	}
	alive := make([]int, 1<<n)
	for bits := range alive {
		alive[bits] = bits
	}
	verdict := func(fails []test) backends.Status {
		for _, bits := range alive {
			if !slices.ContainsFunc(fails, func(fail test) bool { return fail(bits) }) {
				return yes
			}
		}
		return no
	}
	for round := range rounds {
		clause, fails := draw(3)
		t.assert(model.Or(clause...))
		alive = slices.DeleteFunc(alive, func(bits int) bool { return fails[0](bits) && fails[1](bits) && fails[2](bits) })

		assumed, assumedFails := draw(random.IntN(5))
		answer := t.expect(fmt.Sprint("round ", round), verdict(assumedFails), assumed...)
		if t.err == nil && answer.Status == no {
			var coreFails []test
			for _, blamed := range answer.Core {
				coreFails = append(coreFails, assumedFails[indexOf(assumed, blamed)])
			}
			if verdict(coreFails) != no {
				t.failf("round %d: the core is satisfiable", round)
			}
		}
	}
}

func parallel(t *trial) {
	failures := make([]error, 3)
	var group sync.WaitGroup
	for i := range failures {
		c := testCase{run: func(t *trial) { randomClauses(t, uint64(2+i), 6) }}
		group.Go(func() { failures[i] = c.try(t.ctx, t.backend, t.patience) })
	}
	group.Wait()
	t.err = errors.Join(failures...)
}

// cancellation stops checks of the pigeonhole formula, which clause learning cannot refute in a lifetime.
// It first stops a satisfiable check, to catch a backend that says no when it is stopped.
func cancellation(t *trial) {
	const holes = 16
	hard, other := t.Bool("hard"), t.Bool("other")
	var tenants [holes][]model.Bool
	var constraints []model.Bool
	for range holes + 1 {
		homes := []model.Bool{hard.Not()}
		for hole := range holes {
			lives := t.Bool("")
			for _, tenant := range tenants[hole] {
				constraints = append(constraints, lives.And(tenant).Not())
			}
			homes, tenants[hole] = append(homes, lives), append(tenants[hole], lives)
		}
		constraints = append(constraints, model.Or(homes...))
	}
	t.assert(constraints...)
	t.interrupt(0, yes, other)
	t.interrupt(60*time.Millisecond, no, hard, other.Not())
	t.expect("after a cancelled check", yes, hard.Not(), other)
	t.expect("what was asserted before a cancelled check", no, tenants[0][0], tenants[0][1])
}

// interrupt makes a check whose context soon ends. A backend that is quick enough may still answer it.
func (t *trial) interrupt(timeout time.Duration, truth backends.Status, assumptions ...model.Bool) {
	if t.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	var answer backends.Answer
	done, session := make(chan error, 1), t.session
	go func() {
		var err error
		answer, err = session.Check(ctx, assumptions...)
		done <- err
	}()
	select {
	case <-time.After(timeout + t.patience):
		t.session = nil
		t.failf("Check was still running %v after its context ended", t.patience)
	case err := <-done:
		switch {
		case err == nil && answer.Status == truth:
		case !errors.Is(err, context.DeadlineExceeded):
			t.failf("a cancelled Check must return the context's error; got %v and the error %v", answer.Status, err)
		case answer.Status != backends.Unknown:
			t.failf("a cancelled Check returned %v with its error", answer.Status)
		}
	}
}

// refuses fails unless Assert, or else the Check after it, returns an error.
func (t *trial) refuses(what string, constraint model.Bool) {
	if t.err != nil || t.session.Assert(t.ctx, constraint) != nil {
		return
	}
	if answer, err := t.session.Check(t.ctx); err == nil {
		t.failf("%s: got %v, want an error", what, answer.Status)
	}
}

func foreignTerm(t *trial) {
	t.assert(t.Bool("p"))
	t.refuses("a term of another model", model.New().Bool("q").Not())
}

func failedTerm(t *trial) {
	t.refuses("a term that overflows", t.Int("x", 0, 9).Mul(model.Const(math.MaxInt/2)).Gt(model.Const(1)))
}

// wide is 2^33+1 where an int can hold that.
const wide = 1<<(13+20*(math.MaxInt>>62)) + 1

func (t *trial) expectValue(what string, x model.Int, want int) {
	if got := t.expect(what, yes).Solution.Int(x); got != want {
		t.failf("%s: got %d, want %d", what, got, want)
	}
	t.expect(what+", another value", no, x.Ne(model.Const(want)))
}

func wideSums(t *trial) {
	x, y := t.Int("x", -8*wide, 8*wide), t.Int("y", -8*wide, 8*wide)
	t.assert(x.Add(y).Eq(model.Const(3-4*wide)), y.Ge(model.Const(wide)), y.Lt(model.Const(wide+1)))
	t.expectValue("a difference", x, 3-5*wide)
}

func wideDivision(t *trial) {
	x, d := t.Int("x", -8*wide, 8*wide), model.Const(-7)
	t.assert(x.Div(d).Eq(model.Const(wide)), x.Mod(d).Eq(model.Const(-5)))
	t.expectValue("a dividend", x, -7*wide-5)
}

func wideProduct(t *trial) {
	const a, b = -(wide >> 13) - 3, wide>>13 - 5
	x, y, z := t.Int("x", 2*a, -2*a), t.Int("y", -2*b, 2*b), t.Int("z", 4*a*b, -4*a*b)
	t.assert(z.Eq(x.Mul(y)), x.Eq(model.Const(a)), y.Eq(model.Const(b)))
	t.expectValue("a product", z, a*b)
}
