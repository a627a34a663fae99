package ir

import "slices"

// globalHolds defines the global constraint r, given the values of its operands. It may reorder them.
func (g *Graph) globalHolds(r Ref, values []int) bool {
	k, data := g.K(r), g.Data(r)
	switch g.Op(r) {
	case OpAllDifferent:
		slices.Sort(values)
		return len(slices.Compact(values)) == len(values)
	case OpTable:
		for i, cells := 0, g.Data(r); i < k; i++ {
			if slices.Equal(cells[i*len(values):][:len(values)], values) {
				return true
			}
		}
		return false
	case OpRegular:
		return g.Automaton(r).accepts(values)
	case OpCumulative, OpNoOverlap:
		return fits(splitTasks(values, k))
	case OpCircuit:
		return isCircuit(values)
	case OpInverse:
		return areInverse(values[:k], values[k:])
	case OpLex:
		return slices.Compare(values[:k], values[k:]) <= -data[0]
	case OpCardinality:
		occurs := make(map[int]int)
		for _, value := range values[:k] {
			occurs[value]++
		}
		return slices.EqualFunc(data, values[k:], func(value, count int) bool { return occurs[value] == count })
	case OpSubcircuit:
		return isSubcircuit(values)
	case OpRoutes:
		return g.Network(r).isRouted(values)
	case OpBinPacking:
		return g.Packing(r).isPacked(values[:k], values[k:])
	case OpNoOverlap2D:
		return areApart(quarters(values))
	case OpAllDifferentExcept:
		values = slices.DeleteFunc(values, g.Set(r).Contains)
		slices.Sort(values)
		return len(slices.Compact(values)) == len(values)
	}
	panic("ir: not a global constraint")
}

func (a Automaton) accepts(word []int) bool {
	state := a.Start
	for _, symbol := range word {
		i := slices.IndexFunc(a.Transitions, func(t Transition) bool { return t.From == state && t.Symbol == symbol })
		if i < 0 {
			return false
		}
		state = a.Transitions[i].To
	}
	return slices.Contains(a.Accept, state)
}

func negative(x int) bool { return x < 0 }

func fits(starts, durations, demands []int, capacity int) bool {
	if capacity < 0 || slices.ContainsFunc(durations, negative) || slices.ContainsFunc(demands, negative) {
		return false
	}
	for _, moment := range starts { // the load only rises when a task starts
		free := capacity
		for i, start := range starts {
			if start <= moment && moment < start+durations[i] {
				free -= demands[i]
				if free < 0 {
					return false
				}
			}
		}
	}
	return true
}

func isCircuit(next []int) bool {
	at := 0
	for step := range next {
		at = next[at]
		if at < 0 || at >= len(next) || (at == 0) != (step == len(next)-1) {
			return false
		}
	}
	return true
}

func areInverse(forward, backward []int) bool {
	for i, j := range forward {
		if j < 0 || j >= len(backward) || backward[j] != i {
			return false
		}
	}
	return true
}

func isSubcircuit(next []int) bool {
	start, length := 0, 0
	for i, j := range next {
		if i != j {
			start, length = i, length+1
		}
	}
	at := start
	for step := range length {
		at = next[at]
		if at < 0 || at >= len(next) || (at == start) != (step == length-1) {
			return false
		}
	}
	return true
}

// isRouted takes a value for each arc.
func (n Network) isRouted(taken []int) bool {
	vertices := len(n.Demands)
	in, out, next := make([]int, vertices), make([]int, vertices), make([]int, vertices)
	var firsts []int
	served := 1 // the depot
	for i, a := range n.Arcs {
		if taken[i] == 0 {
			continue
		}
		in[a.To]++
		out[a.From]++
		next[a.From] = a.To
		switch a.From {
		case 0:
			firsts = append(firsts, a.To)
		case a.To:
			served++
		}
	}
	for v := 1; v < vertices; v++ {
		if in[v] != 1 || out[v] != 1 {
			return false
		}
	}
	for _, first := range firsts {
		load := 0
		for at := first; at != 0; at = next[at] { // it ends, as no vertex is entered twice
			load, served = load+n.Demands[at], served+1
		}
		if first == 0 || load > n.Capacity {
			return false
		}
	}
	return served >= vertices
}

func (p Packing) isPacked(bins, limits []int) bool {
	loads := make([]int, len(limits))
	for i, bin := range bins {
		if bin < 0 || bin >= len(loads) {
			return false
		}
		loads[bin] += p.Sizes[i]
	}
	return slices.EqualFunc(loads, limits, func(load, limit int) bool { return load == limit || load < limit && !p.Exact })
}

func areApart(xs, ys, widths, heights []int) bool {
	if slices.ContainsFunc(widths, negative) || slices.ContainsFunc(heights, negative) {
		return false
	}
	meet := func(starts, lengths []int, i, j int) bool {
		return max(starts[i], starts[j]) < min(starts[i]+lengths[i], starts[j]+lengths[j])
	}
	for i := range xs {
		for j := range i {
			if meet(xs, widths, i, j) && meet(ys, heights, i, j) {
				return false
			}
		}
	}
	return true
}
