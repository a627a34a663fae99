package cp

import (
	"math"
	"math/rand/v2"

	"github.com/decant/decant/internal/cdcl"
	"github.com/decant/decant/internal/ir"
)

// A programmed search, as MiniZinc's annotations state it. It takes turns with the solver's own, on the same clauses.
// Its share of the work falls while it finds no better solution.

// A Phase is an [ir.Branching] over the solver's own variables.
type Phase struct {
	Choices []Choice
	Pick    ir.VarOrder
	Try     ir.ValueOrder
}

// A Choice is an integer to be decided. It has a view, or options, or both. Without a view, the clauses must
// rule out the other options by unit propagation once one is taken.
type Choice struct {
	View    View     // unless its scale is 0
	Options []Option // every value, ascending
	Degree  int      // the number of its constraints
}

// An Option is a value, and the literal for taking it. That may be 0 where the choice has a view.
type Option struct {
	Value int
	Lit   int32
}

// Follow has the first thread take turns with a programmed search. If that leads, it has the first turn, and a long one.
func (s *Solver) Follow(phases []Phase, leads bool) {
	s.Post(func(*Engine) {})
	e := s.engines[0]
	e.search = &search{phases: phases, length: firstTurn, random: rand.New(rand.NewPCG(1, 0)), leads: leads}
	for _, p := range phases {
		for _, c := range p.Choices {
			e.Grow(64 + 16*len(c.Options))
			for _, o := range c.Options {
				if o.Lit != 0 {
					e.host.Freeze(o.Lit)
				}
			}
		}
	}
	e.OnBacktrack(e.search)
}

const (
	firstTurn   = 2 << 20 // in ticks
	leadingTurn = 32 * firstTurn
	leastShare  = 4 // the programmed search gets at least one part in 2 to this power
)

type search struct {
	phases []Phase
	random *rand.Rand
	leads  bool

	active      bool
	ends        int64 // the tick at which the turn ends
	length      int64 // of the next free turn
	halvings    int   // of the next programmed one
	phase, open int   // the choices before this one are fixed
	aimed       *Choice
	aim         int // the value that aimed is being fixed to, by two bounds
}

func (s *search) Undo(int) { s.phase, s.open, s.aimed = 0, 0, nil }

// solved notes that the current turn has found a solution.
func (s *search) solved() {
	if s.active {
		s.halvings = -1
	}
}

// step makes a decision or begins another turn, and reports whether it did either.
func (s *search) step(e *Engine) bool {
	if now := e.host.Ticks(); now >= s.ends {
		switch s.active = s.leads || !s.active && s.ends > 0; {
		case s.leads:
			s.ends, s.leads = now+leadingTurn, false
		case s.active:
			s.ends = now + s.length>>max(s.halvings, 0)
			s.halvings = min(max(s.halvings, 0)+1, leastShare)
			if e.solution == nil { // its author meant it to find one, so it keeps a third of the work until then
				s.halvings = min(s.halvings, 1)
			}
		default:
			s.ends = now + s.length
			s.length += s.length / 8
		}
		e.host.Restart()
		return true
	}
	if !s.active {
		return false
	}
	if c := s.aimed; c != nil && e.Max(c.View) > s.aim && e.Min(c.View) <= s.aim {
		e.assume(c.View.AtMost(s.aim))
		return true
	}
	for ; s.phase < len(s.phases); s.phase, s.open = s.phase+1, 0 {
		if c := s.pick(e, &s.phases[s.phase]); c != nil {
			s.try(e, c, s.phases[s.phase].Try)
			return true
		}
	}
	return false
}

// A remainder describes the values that a choice has left.
type remainder struct{ least, second, most, count int }

func (e *Engine) allows(c *Choice, o Option) bool {
	if o.Lit != 0 && e.host.Value(cdcl.LitOf(o.Lit)) < 0 {
		return false
	}
	return c.View.Scale == 0 || e.Min(c.View) <= o.Value && o.Value <= e.Max(c.View)
}

func (e *Engine) remainder(c *Choice) (r remainder) {
	if c.View.Scale != 0 {
		lo, hi := e.Min(c.View), e.Max(c.View)
		if r = (remainder{lo, lo + c.View.Scale, hi, (hi-lo)/c.View.Scale + 1}); lo == hi || c.Options == nil {
			return r
		}
	}
	e.Tick(len(c.Options))
	r.count = 0
	for _, o := range c.Options {
		if !e.allows(c, o) {
			continue
		}
		switch r.count++; r.count {
		case 1:
			r.least = o.Value
		case 2:
			r.second = o.Value
		}
		r.most = o.Value
	}
	return r
}

// pick returns the choice to branch on, or nil if all of the phase are fixed.
func (s *search) pick(e *Engine, p *Phase) (best *Choice) {
	var bestRank [2]float64
	for i := s.open; i < len(p.Choices); i++ {
		c := &p.Choices[i]
		r := e.remainder(c)
		e.Tick(0)
		switch {
		case r.count < 2:
			if i == s.open {
				s.open++
			}
		case p.Pick == ir.InputOrder:
			return c
		default:
			if k := rank(p.Pick, c, r); best == nil || k[0] < bestRank[0] || k[0] == bestRank[0] && k[1] < bestRank[1] {
				best, bestRank = c, k
			}
		}
	}
	return best
}

// rank is least for the choice that an order picks. Those that learn from conflicts go by the degree here,
// and leave the learning to the turns of the solver's own search.
func rank(order ir.VarOrder, c *Choice, r remainder) [2]float64 {
	switch count, degree := float64(r.count), float64(c.Degree); order {
	case ir.FirstFail:
		return [...]float64{count, 0}
	case ir.AntiFirstFail:
		return [...]float64{-count, 0}
	case ir.Smallest:
		return [...]float64{float64(r.least), 0}
	case ir.Largest:
		return [...]float64{-float64(r.most), 0}
	case ir.Occurrence:
		return [...]float64{-degree, 0}
	case ir.MostConstrained:
		return [...]float64{count, -degree}
	case ir.MaxRegret:
		return [...]float64{float64(r.least - r.second), 0}
	default:
		return [...]float64{count / math.Max(degree, 1), 0}
	}
}

// nth returns the value that c has left after n smaller ones.
func (e *Engine) nth(c *Choice, n int) int {
	for _, o := range c.Options {
		if e.allows(c, o) {
			if n--; n < 0 {
				return o.Value
			}
		}
	}
	return e.Min(c.View) + n*c.View.Scale
}

func (s *search) try(e *Engine, c *Choice, order ir.ValueOrder) {
	r := e.remainder(c)
	mean := r.least + (r.most-r.least)/2
	if order == ir.TryRandomHalf {
		order = ir.TryLowerHalf + ir.ValueOrder(s.random.IntN(2))
	}
	switch order {
	case ir.TryMin, ir.TryFirstInterval:
		s.take(e, c, r.least)
	case ir.TryMax:
		s.take(e, c, r.most)
	case ir.TryMiddle:
		s.take(e, c, e.nearest(c, mean))
	case ir.TryMedian:
		s.take(e, c, e.nth(c, (r.count-1)/2))
	case ir.TryRandom:
		s.take(e, c, e.nth(c, s.random.IntN(r.count)))
	case ir.TryLowerHalf:
		s.bound(e, c, c.View, mean, r.least)
	case ir.TryUpperHalf:
		s.bound(e, c, c.View.Neg(), -mean-1, r.most)
	case ir.AvoidMin:
		e.avoid(c, r.least)
	case ir.AvoidMax:
		e.avoid(c, r.most)
	case ir.AvoidMedian:
		e.avoid(c, e.nth(c, (r.count-1)/2))
	default:
		e.avoid(c, e.nth(c, s.random.IntN(r.count)))
	}
}

// nearest returns the value left that is nearest to a target within the bounds.
func (e *Engine) nearest(c *Choice, target int) int {
	best, distance := target, math.MaxInt
	for _, o := range c.Options {
		if d := max(o.Value-target, target-o.Value); d < distance && e.allows(c, o) {
			best, distance = o.Value, d
		}
	}
	return best
}

// bound decides v ≤ most. A choice without a view takes the value at that end instead.
func (s *search) bound(e *Engine, c *Choice, v View, most, end int) {
	if v.Scale == 0 {
		s.take(e, c, end)
	} else {
		e.assume(v.AtMost(most))
	}
}

// literalFor returns the literal for a value that c has left, or 0 if it has none that is open.
func (e *Engine) literalFor(c *Choice, value int) cdcl.Lit {
	for _, o := range c.Options {
		if l := cdcl.LitOf(o.Lit); o.Value == value && o.Lit != 0 && e.host.Value(l) == 0 {
			return l
		}
	}
	return 0
}

func (s *search) take(e *Engine, c *Choice, value int) {
	s.aimed = nil
	switch l := e.literalFor(c, value); {
	case l != 0:
		e.host.Decide(l)
	case value <= e.Min(c.View):
		e.assume(c.View.AtMost(value))
	default:
		s.aimed, s.aim = c, value
		e.assume(c.View.AtLeast(value))
	}
}

// avoid decides against a value. With no literal for it, that is a bound on one side.
func (e *Engine) avoid(c *Choice, value int) {
	switch l := e.literalFor(c, value); {
	case l != 0:
		e.host.Decide(l ^ 1)
	case value <= e.Min(c.View):
		e.assume(c.View.AtLeast(value + 1))
	default:
		e.assume(c.View.AtMost(value - 1))
	}
}
