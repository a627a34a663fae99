package decompose

import "github.com/decant/decant/internal/ir"

// Decomposition in reverse. Many models state a machine as "x + a ≤ y or y + b ≤ x" for each two of its tasks.
// Those disjunctions are the edges of a graph, and a greedy clique cover of it gives the machines back.

// A Job starts at Start, and takes a Duration of at least 1.
type Job struct {
	Start    ir.Ref
	Duration int
}

// A Disjunction is a fact that keeps two jobs apart.
type Disjunction struct {
	Fact ir.Ref
	Jobs [2]Job
	// Leads holds, for each job, the atom that says that it ends before the other starts.
	Leads [2]ir.Ref
	// Covered says that both jobs are on one of the machines.
	Covered bool
}

// A Machine is jobs of which no two can overlap.
type Machine []Job

// NoOverlap returns the constraint for m.
func (m Machine) NoOverlap(g *ir.Graph) ir.Ref {
	starts, durations := make([]ir.Ref, len(m)), make([]ir.Ref, len(m))
	for i, job := range m {
		starts[i], durations[i] = job.Start, g.Const(job.Duration)
	}
	return g.NoOverlap(starts, durations)
}

// precedence reads r as before + gap ≤ after, for a positive gap.
func precedence(g *ir.Graph, r ir.Ref) (before, after ir.Ref, gap int, ok bool) {
	if g.Op(r) != ir.OpLe {
		return 0, 0, 0, false
	}
	sum := g.Args(r)[0]
	if coefs := g.Data(sum); g.Op(sum) != ir.OpLinear || len(coefs) != 2 || coefs[0] != 1 || coefs[1] != -1 {
		return 0, 0, 0, false
	}
	before, after, gap = g.Args(sum)[0], g.Args(sum)[1], g.K(sum)-g.K(r)
	if r.Negated() {
		before, after, gap = after, before, 1-gap
	}
	lo, hi := g.Bounds(before)
	return before, after, gap, gap > 0 && max(hi, -lo)+gap < ir.Limit
}

// Disjunctions returns those among facts. It adds no nodes, and calls poll for each fact.
func Disjunctions(g *ir.Graph, facts []ir.Ref, poll func()) (all []Disjunction) {
	for _, fact := range facts {
		poll()
		if args := g.Args(fact); g.Op(fact) == ir.OpAnd && fact.Negated() && len(args) == 2 {
			leads := [...]ir.Ref{args[0].Not(), args[1].Not()}
			x, y, a, forward := precedence(g, leads[0])
			v, w, b, backward := precedence(g, leads[1])
			if forward && backward && v == y && w == x {
				all = append(all, Disjunction{Fact: fact, Jobs: [...]Job{{x, a}, {y, b}}, Leads: leads})
			}
		}
	}
	return all
}

const (
	// fewestJobs is the smallest machine that says more than its pairs.
	fewestJobs = 4
	// mostMisses is how often a job is tried in vain as the seed of a machine.
	mostMisses = 2
)

// Machines returns some that facts imply, and marks the disjunctions that they cover. Those must be among the facts.
// It adds no nodes, and calls poll between small pieces of the work.
func Machines(g *ir.Graph, facts []ir.Ref, disjunctions []Disjunction, poll func()) (machines []Machine) {
	if len(disjunctions) == 0 {
		return nil
	}
	c := conflicts{g: g, poll: poll, edges: map[[2]Job]*Disjunction{}, neighbours: map[Job][]Job{}, gaps: map[[2]ir.Ref]int{}}
	for _, fact := range facts {
		poll()
		if before, after, gap, ok := precedence(g, fact); ok {
			c.gaps[[2]ir.Ref{before, after}] = max(gap, c.gaps[[2]ir.Ref{before, after}])
		}
	}
	for i, d := range disjunctions {
		poll()
		for _, edge := range [...][2]Job{d.Jobs, {d.Jobs[1], d.Jobs[0]}} {
			c.edges[edge], c.neighbours[edge[0]] = &disjunctions[i], append(c.neighbours[edge[0]], edge[1])
		}
	}
	misses := map[Job]int{}
	for i := range disjunctions {
		d := &disjunctions[i]
		if d.Covered || misses[d.Jobs[0]] == mostMisses {
			continue
		}
		// A machine that mostly repeats others is not worth its propagators.
		m, fresh := c.clique(d)
		if len(m) < fewestJobs || 4*len(fresh) < len(m)*(len(m)-1) {
			misses[d.Jobs[0]]++
			continue
		}
		for _, d := range fresh {
			d.Covered = true
		}
		machines = append(machines, m)
	}
	return machines
}

// conflicts is the graph of the jobs that cannot overlap.
type conflicts struct {
	g          *ir.Graph
	poll       func()
	edges      map[[2]Job]*Disjunction
	neighbours map[Job][]Job
	gaps       map[[2]ir.Ref]int // the least distance from one start to another
}

// clique grows a machine from the jobs of seed, and returns the disjunctions that no other covers.
func (c *conflicts) clique(seed *Disjunction) (m Machine, fresh []*Disjunction) {
	m, fresh = Machine{seed.Jobs[0], seed.Jobs[1]}, []*Disjunction{seed}
	tried := map[Job]bool{m[0]: true, m[1]: true}
	for i := 0; i < len(m); i++ {
		for _, job := range c.neighbours[m[i]] {
			if c.poll(); tried[job] {
				continue
			}
			tried[job] = true
			if more, ok := c.join(m, job, fresh); ok {
				m, fresh = append(m, job), more
			}
		}
	}
	return m, fresh
}

// join reports whether a job is apart from all of m, and appends the uncovered disjunctions that say so.
func (c *conflicts) join(m Machine, job Job, fresh []*Disjunction) ([]*Disjunction, bool) {
	for _, other := range m {
		c.poll()
		switch d := c.edges[[2]Job{job, other}]; {
		case d == nil && !c.precedes(job, other) && !c.precedes(other, job):
			return nil, false
		case d != nil && !d.Covered:
			fresh = append(fresh, d)
		}
	}
	return fresh, true
}

// precedes reports whether a is sure to end before b starts. Bounds turn a disjunction into that, or into nothing at all.
func (c *conflicts) precedes(a, b Job) bool {
	_, latest := c.g.Bounds(a.Start)
	earliest, _ := c.g.Bounds(b.Start)
	return latest+a.Duration <= earliest || c.gaps[[2]ir.Ref{a.Start, b.Start}] >= a.Duration
}
