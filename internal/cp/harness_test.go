package cp

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// A trial is a few small variables, on which a test posts constraints and compares them with brute force.
type trial struct {
	*Solver
	t       *rapid.T
	sat     *cdcl.Portfolio
	domains []ir.Domain // of the variables from 1 on
	used    int32       // SAT variables
}

func newTrial(t *rapid.T) *trial {
	sat := cdcl.NewPortfolio(1, cdcl.Options{})
	tr := &trial{Solver: New(sat), t: t, sat: sat}
	tr.Post(func(*Engine) {})
	return tr
}

func (tr *trial) fresh() int32 {
	tr.used = max(tr.used, tr.Variables()) + 1
	tr.Claim(tr.used)
	return tr.used
}

// literal returns a new threshold for f.
func (tr *trial) literal(f Fact) int32 {
	l, domain := tr.fresh(), ir.Range(0, 0)
	if f.Var > 1 {
		domain = tr.domains[f.Var/2-1]
	}
	at := func(value int) bool { return (1-2*int(f.Var&1))*value >= f.Min }
	switch lo, hi := at(domain.Min()), at(domain.Max()); {
	case lo != hi:
		tr.Attach(l, f)
	case lo:
		tr.sat.Add([]int32{l})
	default:
		tr.sat.Add([]int32{-l})
	}
	return l
}

// variable adds one within lo and hi, which may have holes and a few thresholds.
func (tr *trial) variable(lo, hi int) View {
	lo = proptest.Between(tr.t, lo, (lo+hi)/2)
	domain := ir.Range(lo, proptest.Between(tr.t, (lo+hi)/2, hi))
	if proptest.OneIn(tr.t, 4) {
		domain = ir.DomainOf(append(proptest.Subset(tr.t, slices.Collect(domain.Values())), lo)...)
	}
	x := tr.NewInt(domain, Decision).View()
	tr.domains = append(tr.domains, domain)
	proptest.Repeat(tr.t, 0, 2, func() { tr.literal(x.AtLeast(proptest.Between(tr.t, lo, hi))) })
	return x
}

// boolean adds a Boolean variable, and returns it or its negation.
func (tr *trial) boolean() View {
	tr.domains = append(tr.domains, ir.Range(0, 1))
	return tr.Bool(tr.fresh() * proptest.Pick[int32](tr.t, 1, -1))
}

// view returns a multiple of one of views, shifted a little.
func (tr *trial) view(views ...View) View {
	return proptest.Pick(tr.t, views...).Times(proptest.Pick(tr.t, 1, 1, 1, -1, -1, 2, -3, 0)).Plus(proptest.Between(tr.t, -1, 1))
}

// A point has a value for each variable, from the constant 0 on.
type point []int

func (p point) value(v View) int  { return v.Scale*(1-2*int(v.Var&1))*p[v.Var/2] + v.Offset }
func (p point) holds(f Fact) bool { return p.value(f.Var.View()) >= f.Min }
func (p point) all(fs []Fact) bool {
	return !slices.ContainsFunc(fs, func(f Fact) bool { return !p.holds(f) })
}

func (tr *trial) solutions(holds func(point) bool) (all []point) {
	var extend func(p point)
	extend = func(p point) {
		if len(p) > len(tr.domains) {
			if holds(p) {
				all = append(all, slices.Clone(p))
			}
			return
		}
		for value := range tr.domains[len(p)-1].Values() {
			extend(append(p, value))
		}
	}
	extend(point{0})
	return all
}

// A scatterer decides random bounds, so that propagators meet all kinds of states.
type scatterer struct{ *rand.Rand }

func (s scatterer) Branch(e *Engine) (Fact, bool) {
	x := Var(s.IntN(len(e.vars))).View()
	if lo, hi := e.Min(x), e.Max(x); lo < hi {
		return x.AtLeast(lo + 1 + s.IntN(hi-lo)), true
	}
	return Fact{}, false
}

// expect checks that the solver finds just the points at which holds is true, and that none of them refutes any explanation.
func (tr *trial) expect(holds func(point) bool) { tr.expectPoints(tr.solutions(holds)) }

// expectPoints is expect for points that are sorted.
func (tr *trial) expectPoints(want []point) {
	e := tr.engines[0]
	e.SetBrancher(scatterer{proptest.Bulk(tr.t)})
	e.audit = func(because []Fact, f Fact) {
		for _, p := range want {
			// An explanation leaves out what holds on the root level, where the solutions found so far are ruled out.
			atRoot := true
			for x := range Var(2 * len(p)) {
				atRoot = atRoot && p.holds(Fact{x, e.vars[x].root})
			}
			if atRoot && p.all(because) && !p.holds(f) {
				tr.t.Fatalf("%v does not imply %v: see %v in %v", because, f, p, tr.domains)
			}
		}
	}
	for range 10 { // before the thresholds of blocking clauses stand in for transient ones
		tr.solve()
	}
	var got []point
	for p := tr.solve(); p != nil && len(got) <= len(want); p = tr.solve() {
		var other []int32
		for i, value := range p {
			x := Var(2 * i).View()
			other = append(other, tr.literal(x.AtMost(value-1)), tr.literal(x.AtLeast(value+1)))
		}
		tr.sat.Add(other)
		got = append(got, p)
	}
	slices.SortFunc(got, slices.Compare)
	if fmt.Sprint(got) != fmt.Sprint(want) {
		tr.t.Fatalf("over %v\n got %v\nwant %v", tr.domains, got, want)
	}
}

func (tr *trial) solve() point {
	tr.engines[0].host.Restart()
	status, err := tr.sat.Solve(tr.t.Context(), nil)
	if err != nil {
		tr.t.Fatal(err)
	}
	if status == cdcl.Unsat {
		return nil
	}
	p := make(point, 1+len(tr.domains))
	for i := range p {
		p[i] = tr.Value(Var(2 * i))
	}
	return p
}
