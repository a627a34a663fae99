package cp

import "slices"

// Circuits and routes, by the rules check, prevent and reach (Francis and Stuckey, 2014). The arcs taken are joined
// into paths, and a path may not close too soon, nor join another if their demands pass the capacity.
//
// The arcs that are recorded are taken, and no two of them leave or enter one vertex.

// A Network is a graph in which the caller must ensure that each vertex is entered once and left once.
// A loop skips its vertex. The other arcs taken make one cycle at most.
//
// With demands, vertex 0 is instead a depot, which has any number of arcs taken, and no loop. Each cycle that is no loop
// passes through it, and one with several other vertices has demands that sum to at most Capacity.
type Network struct {
	Vertices int
	Arcs     []Arc // no two have the same ends
	Demands  []int // nil, or one for each vertex; none is negative, and their sum is within the range of integers
	Capacity int
}

// An Arc is taken where a fact holds.
type Arc struct {
	From, To int32
	Taken    Fact
}

const noArc = -1

// Circuit requires the arcs taken to be as n says. It keeps the slices.
func (s *Solver) Circuit(n Network) {
	out, skipped := make([][]int32, n.Vertices), slices.Repeat([]Fact{Fact{}.Not()}, n.Vertices)
	var in [][]int32
	total := 0
	for _, demand := range n.Demands {
		total += demand
	}
	if total > n.Capacity {
		in = make([][]int32, n.Vertices)
	}
	for i, a := range n.Arcs {
		switch {
		case a.From == a.To:
			skipped[a.From] = a.Taken
		case n.Demands == nil || a.To != 0:
			if out[a.From] = append(out[a.From], int32(i)); in != nil && a.From != 0 {
				in[a.To] = append(in[a.To], int32(i))
			}
		}
	}
	s.Post(func(e *Engine) {
		c := &circuit{
			Network: n, out: out, in: in, skipped: skipped, marked: make([]bool, n.Vertices),
			leaving: slices.Repeat([]int32{noArc}, n.Vertices), entering: slices.Repeat([]int32{noArc}, n.Vertices),
		}
		c.reach = e.Add(&reach{circuit: c}, Costly)
		for v, arcs := range out {
			if v == 0 && n.Demands != nil {
				continue
			}
			id := e.Add(departure{c, int32(v)}, Cheap)
			for _, i := range arcs {
				e.Watch(id, n.Arcs[i].Taken.Var)
			}
		}
		e.OnBacktrack(c)
		e.Grow(40*len(n.Arcs) + 100*n.Vertices)
	})
}

type circuit struct {
	Network
	out     [][]int32 // by vertex: its arcs, but for loops and those to a depot
	in      [][]int32 // likewise, but for those from the depot; nil unless the capacity can bind
	skipped []Fact    // by vertex
	reach   ID

	leaving, entering []int32 // by vertex: the arc recorded, or noArc. None touches a depot
	records           []record
	islands           []island

	marked []bool // scratch, by vertex
	path   []int32
	facts  []Fact
}

type record struct {
	arc   int32
	level int
}

// An island is a set of vertices that no arc can leave, as its reason says. All outside it are skipped.
type island struct {
	reason []Fact
	level  int
}

// Undo forgets what was recorded above a level.
func (c *circuit) Undo(level int) {
	for n := len(c.records); n > 0 && c.records[n-1].level > level; n-- {
		a := c.Arcs[c.records[n-1].arc]
		c.leaving[a.From], c.entering[a.To], c.records = noArc, noArc, c.records[:n-1]
	}
	for n := len(c.islands); n > 0 && c.islands[n-1].level > level; n-- {
		c.islands = c.islands[:n-1]
	}
}

// Explain takes a hint that is the index of an island, or the complement of that of an arc which would overload a path.
func (c *circuit) Explain(e *Engine, _ Fact, hint int32, into []Fact) []Fact {
	if hint >= 0 {
		return append(into, c.islands[hint].reason...)
	}
	// The path grows at the end with the greater demand, so that it is short. If arcs that were recorded since
	// make the ends meet, it holds a cycle, which is no better.
	first, last := c.Arcs[^hint].From, c.Arcs[^hint].To
	held := func(i int32) bool { return i != noArc && e.HeldThen(c.Arcs[i].Taken) }
	for load := c.Demands[first] + c.Demands[last]; load <= c.Capacity; {
		before, after := c.entering[first], c.leaving[last]
		if held(before) && (!held(after) || c.Demands[c.Arcs[before].From] > c.Demands[c.Arcs[after].To]) {
			first, into = c.Arcs[before].From, append(into, c.Arcs[before].Taken)
			load += c.Demands[first]
		} else {
			last, into = c.Arcs[after].To, append(into, c.Arcs[after].Taken)
			load += c.Demands[last]
		}
	}
	return into
}

// A departure records the arc that leaves a vertex, and looks at the path that this makes.
type departure struct {
	*circuit
	from int32
}

func (d departure) Propagate(e *Engine) bool {
	c := d.circuit
	if c.leaving[d.from] != noArc {
		return true
	}
	e.Tick(len(c.out[d.from]))
	at := slices.IndexFunc(c.out[d.from], func(i int32) bool { return e.Holds(c.Arcs[i].Taken) })
	if at < 0 {
		return e.Level() > 0 || c.extend(e, d.from)
	}
	i := c.out[d.from][at]
	a := c.Arcs[i]
	if other := c.entering[a.To]; other != noArc {
		return e.Fail(a.Taken, c.Arcs[other].Taken)
	}
	c.follow(a.To)
	closes := c.path[len(c.path)-1] == a.From
	if closes && c.Demands != nil {
		return e.Fail(append(c.facts, a.Taken)...)
	}
	c.leaving[a.From], c.entering[a.To], c.records = i, i, append(c.records, record{i, e.Level()})
	if closes {
		return c.confine(e, a.From, a.Taken)
	}
	e.Wake(c.reach)
	return c.extend(e, a.From)
}

// follow lists the vertices and the arcs of the path from one that no arc is recorded to enter.
func (c *circuit) follow(first int32) {
	c.path, c.facts = append(c.path[:0], first), c.facts[:0]
	for i := c.leaving[first]; i != noArc; i = c.leaving[c.Arcs[i].To] {
		c.path, c.facts = append(c.path, c.Arcs[i].To), append(c.facts, c.Arcs[i].Taken)
	}
}

// extend rules out the arcs by which the path through v, which is no cycle, may not go on.
func (c *circuit) extend(e *Engine, v int32) bool {
	for c.entering[v] != noArc {
		v = c.Arcs[c.entering[v]].From
	}
	c.follow(v)
	first, last := v, c.path[len(c.path)-1]
	e.Tick(3*len(c.path) + len(c.out[last]))
	if at := slices.IndexFunc(c.out[last], func(i int32) bool { return c.Arcs[i].To == first }); at >= 0 {
		if closing := c.Arcs[c.out[last][at]].Taken; !e.Fails(closing) {
			if visited, ok := c.witness(e); ok && !e.Infer(closing.Not(), append(c.facts, visited)...) {
				return false
			}
		}
	}
	return c.in == nil || c.weigh(e, first, last)
}

// witness returns a fact by which some vertex outside the path must be visited.
func (c *circuit) witness(e *Engine) (visited Fact, ok bool) {
	if c.Demands != nil {
		return Fact{}, true
	}
	clear(c.marked)
	for _, v := range c.path {
		c.marked[v] = true
	}
	for v, skipped := range c.skipped {
		if !c.marked[v] && e.Fails(skipped) {
			e.Tick(v)
			return skipped.Not(), true
		}
	}
	e.Tick(c.Vertices)
	return Fact{}, false
}

// weigh keeps the path within the capacity, and from joining one that would take it past that.
func (c *circuit) weigh(e *Engine, first, last int32) bool {
	room := c.Capacity
	for _, v := range c.path {
		room -= c.Demands[v]
	}
	if room < 0 && len(c.path) > 1 {
		return e.Fail(c.facts...)
	}
	steps := 0
	for _, i := range c.out[last] {
		v := c.Arcs[i].To
		if v == first || c.entering[v] != noArc || e.Fails(c.Arcs[i].Taken) {
			continue
		}
		load := c.Demands[v]
		for ; c.leaving[v] != noArc; steps++ {
			v = c.Arcs[c.leaving[v]].To
			load += c.Demands[v]
		}
		if load > room && !e.InferLazily(c.Arcs[i].Taken.Not(), ^i) {
			return false
		}
	}
	for _, i := range c.in[first] {
		v := c.Arcs[i].From
		if v == last || c.leaving[v] != noArc || e.Fails(c.Arcs[i].Taken) {
			continue
		}
		load := c.Demands[v]
		for ; c.entering[v] != noArc; steps++ {
			v = c.Arcs[c.entering[v]].From
			load += c.Demands[v]
		}
		if load > room && !e.InferLazily(c.Arcs[i].Taken.Not(), ^i) {
			return false
		}
	}
	e.Tick(2 * (steps + len(c.out[last]) + len(c.in[first])))
	return true
}

// A reach finds the vertices that can no longer be reached. It only prunes, so it runs less often while it finds none.
type reach struct {
	*circuit
	wait, interval int
}

const longestWait = 32

func (r *reach) Propagate(e *Engine) bool {
	if r.wait--; r.wait > 0 {
		return true
	}
	root, visited := 0, Fact{}
	if r.Demands == nil {
		if root = slices.IndexFunc(r.skipped, e.Fails); root < 0 {
			return true
		}
		visited = r.skipped[root].Not()
	}
	before := len(r.islands)
	ok := r.confine(e, int32(root), visited)
	if r.interval = min(r.interval+1, longestWait); len(r.islands) > before {
		r.interval = 0
	}
	r.wait = r.interval
	return ok
}

// longestCut is the most arcs that a reason rules out for the sake of being general.
const longestCut = 400

// confine skips the vertices that cannot be reached from a root, which is visited where a fact holds.
func (c *circuit) confine(e *Engine, root int32, visited Fact) bool {
	clear(c.marked)
	c.marked[root], c.path = true, append(c.path[:0], root)
	steps := 0
	for at := 0; at < len(c.path) && len(c.path) < c.Vertices; at++ {
		v := c.path[at]
		arcs := c.out[v]
		if c.leaving[v] != noArc {
			arcs = c.leaving[v : v+1]
		}
		for _, i := range arcs {
			if a := &c.Arcs[i]; !c.marked[a.To] && !e.Fails(a.Taken) {
				c.marked[a.To], c.path = true, append(c.path, a.To)
			}
		}
		steps += 2 + len(arcs)
	}
	e.Tick(steps + c.Vertices)
	hint := int32(len(c.islands))
	for v, skipped := range c.skipped {
		if c.marked[v] || e.Holds(skipped) {
			continue
		}
		if int(hint) == len(c.islands) {
			c.islands = append(c.islands, island{c.enclosure(e, []Fact{visited}), e.Level()})
		}
		if !e.InferLazily(skipped, hint) {
			return false
		}
	}
	return true
}

// enclosure appends why no arc leaves the marked vertices, which the path lists. That the arcs across are ruled out
// holds however the set is toured, so it is a better reason than the arcs taken, unless it is too long.
func (c *circuit) enclosure(e *Engine, into []Fact) []Fact {
	for _, v := range c.path {
		before, open := len(into), false
		for _, i := range c.out[v] {
			if a := &c.Arcs[i]; !c.marked[a.To] {
				into, open = append(into, a.Taken.Not()), open || !e.Fails(a.Taken)
			}
		}
		if e.Tick(len(c.out[v])); c.leaving[v] != noArc && (open || (len(into)-before)*len(c.path) > longestCut) {
			into = append(into[:before], c.Arcs[c.leaving[v]].Taken)
		}
	}
	return into
}
