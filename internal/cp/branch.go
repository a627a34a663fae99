package cp

// Decisions on integers. They come once every SAT variable is assigned, and fix what the constraints have left open.

type branching struct {
	candidates [boolean][]candidate // by role
	cursors    [boolean]int         // the candidates before it are fixed
	last       Var                  // the variable of the last decision
	brancher   Brancher
	guide      Brancher
	dispatcher dispatcher
	solution   []int // by Var
}

type candidate struct {
	x      Var
	misses int32 // how often a value of it was refuted at once, since the last solution
}

// patience is how many values of a variable are tried one by one, before its domain is halved instead.
const patience = 4

// A Brancher makes decisions ahead of the solver's own.
type Brancher interface {
	// Branch returns a fact that neither holds nor fails, or false to leave the decision to the solver.
	// It returns the zero Fact if it has called [Engine.Restart] instead.
	Branch(e *Engine) (Fact, bool)
}

// SetBrancher has b asked for each decision, unless it is nil.
func (e *Engine) SetBrancher(b Brancher) { e.brancher = b }

// SetGuide has b asked for each decision that the brancher leaves.
func (e *Engine) SetGuide(b Brancher) { e.guide = b }

func (e *Engine) decide(allAssigned bool) bool {
	for _, b := range [...]Brancher{e.brancher, e.guide} {
		if b == nil {
			continue
		}
		if f, ok := b.Branch(e); ok {
			if f != (Fact{}) {
				e.assume(f)
			}
			return true
		}
	}
	if d := &e.dispatcher; allAssigned || e.host.Conflicts() < d.leadsUntil {
		if f, ok := d.next(e); ok {
			e.assume(f)
			return true
		}
	}
	if !allAssigned {
		return false
	}
	for role, candidates := range e.candidates {
		for cursor := &e.cursors[role]; *cursor < len(candidates); *cursor++ {
			if c := &candidates[*cursor]; e.mins[c.x] != -e.mins[c.x.Neg()] {
				e.assume(e.choose(c))
				return true
			}
		}
		e.Tick(len(candidates))
	}
	e.solution = append(e.solution[:0], e.mins...)
	for _, candidates := range e.candidates {
		for i := range candidates {
			candidates[i].misses = 0
		}
	}
	e.last, e.dispatcher.leadsUntil = 0, 0
	return false
}

// inSolution returns 1 if f held in the last solution, -1 if it did not, and 0 if there is none with its variable.
func (e *Engine) inSolution(f Fact) int8 {
	switch {
	case int(f.Var) >= len(e.solution):
		return 0
	case e.solution[f.Var] >= f.Min:
		return 1
	}
	return -1
}

// choose returns a bound that moves a variable towards its preferred value.
func (e *Engine) choose(c *candidate) Fact {
	x := c.x
	if x == e.last {
		c.misses = min(c.misses+1, patience)
	}
	e.last = x
	if e.vars[x].preferred >= -e.mins[x.Neg()] {
		x = x.Neg()
	}
	lo, hi, want := e.mins[x], -e.mins[x.Neg()], e.vars[x].preferred
	switch {
	case want > lo:
		return Fact{x, want}
	case c.misses < patience:
		return Fact{x.Neg(), -lo}
	}
	return Fact{x.Neg(), -(lo + (hi-lo)/2)}
}

// assume decides f, which neither holds nor fails.
func (e *Engine) assume(f Fact) {
	f = e.strongest(f)
	first := e.firstOpen(f.Var)
	if t := e.thresholdFor(f, first); t != nil {
		e.host.Decide(t.lit)
		return
	}
	l := e.host.DecideTransient()
	e.noteTransient(l)
	e.raise(f, l, first, cause{by: nobody}, nil) // at a fixpoint the thresholds within the bounds are open, so it cannot fail
}
