package cdcl

import "slices"

// Two decision heuristics. VSIDS (Moskewicz et al., 2001) takes the variable with the highest decaying score, from
// a heap. VMTF, variable move-to-front (Ryan, 2004; Biere and Fröhlich, 2015), takes the one bumped last, from a queue.
// Both cover every variable, but only the one in use tracks which variables are unassigned.

type order struct {
	useVSIDS bool

	// VMTF
	links  []link
	stamps []uint64 // by variable; they rise towards the newest
	newest variable
	cursor variable // every newer variable is assigned
	clock  uint64

	// VSIDS
	scores    []float64
	heap      []variable // holds at least the unassigned variables
	places    []int32    // by variable: 1 + its index in the heap, or 0
	increment float64
}

type link struct{ older, newer variable }

// addToOrder adds the variables from first to below n, to be tried before all others, lowest first.
func (s *Solver) addToOrder(first, n int) {
	fresh := make([]variable, n-first)
	for i := range fresh {
		fresh[i] = variable(n - 1 - i)
	}
	if s.opts.Seed != 0 {
		s.random.Shuffle(len(fresh), func(i, j int) { fresh[i], fresh[j] = fresh[j], fresh[i] })
	}
	for _, v := range fresh {
		s.enqueue(v)
		s.scores[v] = 1 - 1/float64(s.clock)
		if s.useVSIDS {
			s.insert(v)
		}
	}
	s.cursor = s.newest
}

func (o *order) enqueue(v variable) {
	o.links[v] = link{older: o.newest}
	o.links[o.newest].newer = v
	o.newest = v
	o.clock++
	o.stamps[v] = o.clock
}

func (o *order) dequeue(v variable) {
	l := o.links[v]
	o.links[l.older].newer, o.links[l.newer].older = l.newer, l.older
	if o.newest == v {
		o.newest = l.older
	}
	if o.cursor == v {
		o.cursor = l.older
	}
}

// release makes the variables of literals that were unassigned available again.
func (o *order) release(lits []lit) {
	if o.useVSIDS {
		for _, l := range lits {
			if v := l.variable(); o.places[v] == 0 {
				o.insert(v)
			}
		}
		return
	}
	cursor, stamp := o.cursor, o.stamps[o.cursor]
	for _, l := range lits {
		if v := l.variable(); o.stamps[v] > stamp {
			cursor, stamp = v, o.stamps[v]
		}
	}
	o.cursor = cursor
}

// nextVariable returns the first unassigned variable in the order, or 0 if there is none.
func (s *Solver) nextVariable() variable {
	if !s.useVSIDS {
		v := s.cursor
		for v != 0 && s.values[v.lit()] != 0 {
			v = s.links[v].older
		}
		s.cursor = v
		return v
	}
	for len(s.heap) > 0 {
		if v := s.heap[0]; s.values[v.lit()] == 0 {
			return v
		}
		s.pop()
	}
	return 0
}

func (o *order) precedes(u, v variable) bool {
	if o.useVSIDS {
		return o.scores[u] > o.scores[v]
	}
	return o.stamps[u] > o.stamps[v]
}

// setOrder chooses between VSIDS and VMTF, on the root level.
func (s *Solver) setOrder(useVSIDS bool) {
	if useVSIDS == s.useVSIDS {
		return
	}
	s.useVSIDS, s.cursor = useVSIDS, s.newest
	s.heap = s.heap[:0]
	clear(s.places)
	for v := s.newest; useVSIDS && v != 0; v = s.links[v].older {
		if s.values[v.lit()] == 0 {
			s.insert(v)
		}
	}
}

// bumpAnalyzed brings forward the variables of the last conflict, which are all still assigned.
func (s *Solver) bumpAnalyzed() {
	a := &s.scratch
	if s.useVSIDS {
		// A conflict that gives a short clause says more about its variables.
		reward := s.increment / float64(4+len(a.clause))
		for _, v := range a.analyzed {
			s.scores[v] += reward
			if place := s.places[v]; place != 0 {
				s.siftUp(v, int(place-1))
			}
		}
		s.increment /= s.tune.decay
		if s.increment > 1e150 {
			for v := range s.scores {
				s.scores[v] /= s.increment
			}
			s.increment = 1
		}
		return
	}
	if s.clock+uint64(len(a.analyzed)) >= 1<<32 {
		s.restamp()
	}
	keys := a.keys[:0]
	for _, v := range a.analyzed {
		keys = append(keys, s.stamps[v]<<32|uint64(v))
	}
	keys, a.spare = sortByStamp(keys, a.spare)
	for _, key := range keys {
		s.dequeue(variable(key))
		s.enqueue(variable(key))
	}
	a.keys = keys
}

// sortByStamp sorts keys by their high halves. It returns them, and the other of the two buffers.
func sortByStamp(keys, spare []uint64) (sorted, other []uint64) {
	if len(keys) < 48 {
		slices.Sort(keys)
		return keys, spare
	}
	low, high := slices.Min(keys)>>32, slices.Max(keys)>>32
	spare = slices.Grow(spare[:0], len(keys))[:len(keys)]
	for shift := 0; (high-low)>>shift > 0; shift += 8 {
		var starts [256]int32
		for _, key := range keys {
			starts[byte((key>>32-low)>>shift)]++
		}
		var sum int32
		for digit, count := range starts {
			starts[digit], sum = sum, sum+count
		}
		for _, key := range keys {
			start := &starts[byte((key>>32-low)>>shift)]
			spare[*start] = key
			*start++
		}
		keys, spare = spare, keys
	}
	return keys, spare
}

// restamp renumbers the queue, so that a stamp and a variable keep fitting in one sort key.
func (o *order) restamp() {
	o.clock = uint64(len(o.links))
	for v, stamp := o.newest, o.clock; v != 0; v, stamp = o.links[v].older, stamp-1 {
		o.stamps[v] = stamp
	}
}

func (o *order) insert(v variable) {
	o.heap = append(o.heap, v)
	o.siftUp(v, len(o.heap)-1)
}

func (o *order) siftUp(v variable, i int) {
	heap, score := o.heap, o.scores[v]
	for i > 0 {
		parent := heap[(i-1)/2]
		if o.scores[parent] >= score {
			break
		}
		heap[i], o.places[parent] = parent, int32(i+1)
		i = (i - 1) / 2
	}
	heap[i], o.places[v] = v, int32(i+1)
}

func (o *order) pop() {
	last := len(o.heap) - 1
	o.places[o.heap[0]] = 0
	v, heap, scores := o.heap[last], o.heap[:last], o.scores
	o.heap = heap
	if last == 0 {
		return
	}
	i, score := 0, scores[v]
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && scores[heap[child+1]] > scores[heap[child]] {
			child++
		}
		if scores[heap[child]] <= score {
			break
		}
		heap[i], o.places[heap[child]] = heap[child], int32(i+1)
		i = child
	}
	heap[i], o.places[v] = v, int32(i+1)
}
