// Package enumerate lists the solutions of a static model, with nothing but checks of a backend and the evaluator.
//
// From each solution of the backend, one variable slides up and down for as long as the constraints hold. That row of
// solutions is ruled out by a blocking clause. Left to pile up, those would make the time quadratic. So once they
// outweigh the formula, the space is split at their median in dictionary order, and each half is searched on a fresh
// formula, with only the clauses of its own rows. A split costs about as much as the checks since the last one did,
// so the time is linear in the solutions.
//
// A suggested search that leads does so until the first split. Nothing slides until then, so the solutions come in its order.
package enumerate

import (
	"context"
	"slices"

	"github.com/decant/decant/internal/compile/session"
	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/work"
	"github.com/decant/decant/internal/work/budget"
)

const (
	// leastRows is the fewest blocking clauses that repay a fresh formula.
	leastRows = 256
	// conflictsPerRow is how many conflicts put a split off by one row. A split drops what they have taught.
	conflictsPerRow = 4
	// memoryShare is the part of the memory budget for the rows of the regions that wait.
	memoryShare = 4
)

// A key is the values of the projection in a solution.
type key = []int

// A row is the keys that equal first but for their last value, which goes up to last.
type row struct {
	first key
	last  int
}

// A region is the solutions whose keys begin with more than above, and with at most upTo. A nil end is no limit.
type region struct {
	above, upTo key
	known       []row // all that was reported of it; no two overlap
}

type enumeration struct {
	*session.Problem
	projection []ir.IntExpr // not empty
	slides     bool         // the last of projection is a variable
	found      func(values []int) (goOn bool)
	checked    func()
	isDue      func(rows, terms, size, conflicts int) bool // whether to split

	waiting []region
	rows    int // that they know
}

// Solutions tells found of a solution of p, which is not loaded yet, for each way of giving values to projection,
// until there is none left or found has had enough. An expression counts as 0 where it is undefined.
// After each check it calls checked.
func Solutions(ctx context.Context, p *session.Problem, projection []ir.IntExpr, found func(values []int) (goOn bool), checked func()) error {
	e := enumeration{Problem: p, found: found, checked: checked, isDue: outweigh}
	return e.run(ctx, projection)
}

func outweigh(rows, terms, size, conflicts int) bool {
	return rows >= max(leastRows, size/terms)+conflicts/conflictsPerRow
}

func (e *enumeration) run(ctx context.Context, projection []ir.IntExpr) error {
	e.project(projection)
	for e.waiting = []region{{}}; len(e.waiting) > 0; {
		last := len(e.waiting) - 1
		r := e.waiting[last]
		e.waiting, e.rows = slices.Delete(e.waiting, last, last+1), e.rows-len(r.known)
		if goOn, err := e.search(ctx, r); !goOn || err != nil {
			return err
		}
	}
	return nil
}

// project puts the variable with the widest range last, to slide.
func (e *enumeration) project(projection []ir.IntExpr) {
	widest, most := -1, 1
	for i, x := range projection {
		if e.Source.Op(x.Ref) != ir.OpVar || x.Ref.Negated() || x.Undefined != ir.False {
			continue
		}
		lo, hi := e.Source.Bounds(x.Ref)
		if e.Bounds != nil {
			narrowed := e.Bounds.OfVar(e.Source.K(x.Ref))
			lo, hi = narrowed.Lo, narrowed.Hi
		}
		if hi-lo >= most {
			widest, most = i, hi-lo
		}
	}
	switch e.slides = widest >= 0; {
	case e.slides:
		e.projection = slices.Concat(projection[:widest], projection[widest+1:], projection[widest:widest+1])
	case len(projection) == 0:
		e.projection = []ir.IntExpr{{}}
	default:
		e.projection = projection
	}
}

// search reports the solutions of r until there are no more, or it is split.
func (e *enumeration) search(ctx context.Context, r region) (goOn bool, err error) {
	defer budget.Catch(&err)
	defer e.Close()
	terms, err := e.load(ctx, r)
	if err != nil {
		return false, err
	}
	size, poll := max(int(e.Stats().Clauses), e.Source.Len()), work.Of(ctx).Step
	for blocked := 0; ; {
		clauses := make([]ir.Ref, len(r.known)-blocked)
		for i, known := range r.known[blocked:] {
			clauses[i] = known.excluded(e.Graph, terms, poll)
		}
		if blocked = len(r.known); len(clauses) > 0 {
			if err := e.Assert(ctx, clauses...); err != nil {
				return false, err
			}
		}
		v, err := e.Solve(ctx)
		if e.checked(); err != nil || !v.Satisfiable {
			return true, err
		}
		found, goOn, err := e.report(ctx, r, v.Values, poll)
		if !goOn || err != nil {
			return false, err
		}
		r.known = append(r.known, found)
		if len(r.known) > 1 && e.isDue(len(r.known), len(terms), size, int(e.Stats().Conflicts)) {
			return true, e.split(r)
		}
	}
}

// load hands the backend the problem within the ends of r, and returns the projection in the session's graph.
func (e *enumeration) load(ctx context.Context, r region) ([]ir.Ref, error) {
	if err := e.Load(ctx); err != nil {
		return nil, err
	}
	var parts []ir.Ref
	for _, x := range e.projection {
		parts = append(parts, x.Undefined, x.Ref)
	}
	parts, err := e.Bring(ctx, parts...)
	if err != nil {
		return nil, err
	}
	g, terms, inside := e.Graph, make([]ir.Ref, len(e.projection)), ir.True
	err = work.Interruptibly(ctx, g, func() {
		for i := range terms {
			terms[i] = g.If(parts[2*i], ir.False, parts[2*i+1])
		}
		if inside = atMost(g, terms, r.upTo); r.above != nil {
			inside = g.And(inside, atMost(g, terms, r.above).Not())
		}
	})
	if err != nil || inside == ir.True {
		return terms, err
	}
	return terms, e.Assert(ctx, inside)
}

// key returns that of the solution that the evaluator is on.
func (e *enumeration) key(poll func()) key {
	k := make(key, len(e.projection))
	for i, x := range e.projection {
		if poll(); !e.Evaluator.Holds(x.Undefined) {
			k[i] = e.Evaluator.Value(x.Ref)
		}
	}
	return k
}

// report tells of values, a new solution in r that the evaluator is on, and of those that it slides to.
func (e *enumeration) report(ctx context.Context, r region, values []int, poll func()) (found row, goOn bool, err error) {
	k, last := e.key(poll), len(e.projection)-1
	found = row{k, k[last]}
	if goOn = e.found(values); !goOn || !e.slides || e.Search.Leads {
		return found, goOn, nil
	}
	variable := e.projection[last].Ref
	domain, free, start := e.Source.Domain(variable), r.gapAround(k), k[last]
	for _, way := range [...]struct {
		step  int
		next  func(int) (int, bool)
		reach *int
	}{{1, domain.Ceil, &found.last}, {-1, domain.Floor, &k[last]}} {
		for at, ok := way.next(start + way.step); ok && free.Lo <= at && at <= free.Hi; at, ok = way.next(at + way.step) {
			if err := work.Poll(ctx, work.Node); err != nil {
				return found, false, err
			}
			moved := slices.Clone(values)
			moved[e.Source.K(variable)] = at
			holds, err := e.Holds(ctx, moved)
			if err != nil {
				return found, false, err
			}
			if !holds || !slices.Equal(e.key(poll)[:last], k[:last]) {
				break
			}
			if *way.reach = at; !e.found(moved) {
				return found, false, nil
			}
		}
	}
	return found, true, nil
}

// gapAround returns the last values with which k, a new key of r, stays in r and out of its known rows.
func (r region) gapAround(k key) ir.Interval {
	gap, last := ir.Interval{Lo: -ir.Limit, Hi: ir.Limit}, len(k)-1
	inLine := func(other key) bool { return len(other) == len(k) && slices.Equal(other[:last], k[:last]) }
	if inLine(r.above) {
		gap.Lo = r.above[last] + 1
	}
	if inLine(r.upTo) {
		gap.Hi = r.upTo[last]
	}
	for _, known := range r.known {
		switch {
		case !inLine(known.first):
		case known.last < k[last]:
			gap.Lo = max(gap.Lo, known.last+1)
		default:
			gap.Hi = min(gap.Hi, known.first[last]-1)
		}
	}
	return gap
}

// split has the halves of r wait. It must know two rows.
func (e *enumeration) split(r region) error {
	e.Search.Leads = false
	slices.SortFunc(r.known, func(a, b row) int { return slices.Compare(a.first, b.first) })
	half, shared := len(r.known)/2, 0
	below := r.known[half-1]
	middle := append(slices.Clone(below.first[:len(below.first)-1]), below.last)
	for middle[shared] == r.known[half].first[shared] {
		shared++
	}
	middle = middle[:shared+1]
	e.waiting = append(e.waiting, region{middle, r.upTo, slices.Clone(r.known[half:])}, region{r.above, middle, r.known[:half:half]})
	e.rows += len(r.known)
	const bytesPerRow, bytesPerValue = 32, 8
	if limit := e.Run.Config.MaxMemory; int64(e.rows)*int64(bytesPerRow+bytesPerValue*len(e.projection)) > limit/memoryShare {
		return &budget.MemoryError{What: "the list of solutions", Limit: limit}
	}
	return nil
}

// atMost returns whether terms begin with at most end, in dictionary order.
func atMost(g *ir.Graph, terms []ir.Ref, end key) ir.Ref {
	rest := ir.True
	for i, value := range slices.Backward(end) {
		rest = g.And(g.LeConst(terms[i], value), g.Or(g.LeConst(terms[i], value-1), rest))
	}
	return rest
}

// excluded returns the blocking clause of r.
func (r row) excluded(g *ir.Graph, terms []ir.Ref, poll func()) ir.Ref {
	cases, last := make([]ir.Ref, len(terms), len(terms)+1), len(terms)-1
	for i, term := range terms {
		poll()
		cases[i] = g.EqConst(term, r.first[i]).Not()
	}
	if r.last > r.first[last] {
		cases = append(cases[:last], g.LeConst(terms[last], r.first[last]-1), g.GeConst(terms[last], r.last+1))
	}
	return g.Or(cases...)
}
