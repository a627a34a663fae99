package watersort

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/decant/decant/model"
)

// tabulate states a colour as a choice among its routes. Least is its counting bound.
func tabulate(s *schedule, c colour, routes []*route, least int) part {
	chosen := newChoice(s.m, len(routes))
	frees, takes, mostFrees, longest := make([][]needs, len(routes)), 0, 0, 0
	for i, r := range routes {
		frees[i] = c.frees(nil, r)
		slices.SortFunc(frees[i], func(a, b needs) int {
			return cmp.Or(bits.OnesCount16(uint16(a))-bits.OnesCount16(uint16(b)), cmp.Compare(a, b))
		})
		takes, mostFrees, longest = max(takes, r.takes), max(mostFrees, len(frees[i])), max(longest, r.moves)
	}
	var opened []*event // for each place
	for _, at := range c.sites {
		opened = append(opened, s.opened(at))
	}
	var taken *event
	for j := range takes {
		taken = s.take(chosen.has(func(i int) bool { return routes[i].takes > j }), taken)
		opened = append(opened, taken)
	}
	// Many routes share what one event needs. A variable for each such way gives the solver less to tell apart.
	wait := func(e *event, need func(route int) needs) {
		way, ways := chosen.group(need)
		for place, earlier := range opened {
			if earlier != nil {
				s.order(way.has(func(i int) bool { return ways[i]>>place&1 != 0 }), earlier, e)
			}
		}
	}
	for place, at := range c.sites {
		if at.depth > 0 {
			wait(s.cleared[at.tube][at.depth], func(i int) needs { return routes[i].out[place] &^ (1 << place) })
		}
	}
	for j := range mostFrees {
		wait(s.free(chosen.has(func(i int) bool { return len(frees[i]) > j })), func(i int) needs {
			if j < len(frees[i]) {
				return frees[i][j]
			}
			return 0
		})
	}
	var wasted []model.Bool
	for moves := least; moves < longest; moves++ {
		wasted = append(wasted, chosen.has(func(i int) bool { return routes[i].moves > moves }))
	}
	return part{model.Count(wasted...), func(solution model.Solution, ranks []int) []timedPour {
		return routes[slices.IndexFunc(chosen.options, solution.Bool)].timed(opened, ranks)
	}}
}

// timed returns the pours of a route, each just after the last event that it waits for.
func (r *route) timed(opened []*event, ranks []int) []timedPour {
	pours := make([]timedPour, r.moves)
	for ; r.moves > 0; r = r.before {
		p := &pours[r.moves-1]
		p.from, p.to, p.waits = r.last.from, r.last.to, true
		for place, e := range opened {
			if r.last.need>>place&1 != 0 {
				p.rank = max(p.rank, ranks[e.id])
			}
		}
	}
	return pours
}

// A choice is among numbered options. Several may be chosen, but only if they agree on all that is asked of them.
type choice struct {
	m        *model.Model
	options  []model.Bool
	features map[string]model.Bool // by the set of options that have them
}

func newChoice(m *model.Model, options int) choice {
	c := choice{m, make([]model.Bool, options), map[string]model.Bool{}}
	for i := range c.options {
		c.options[i] = m.Bool("")
	}
	m.Add(model.Or(c.options...))
	return c
}

// has returns whether the option chosen is one that passes test.
func (c choice) has(test func(option int) bool) model.Bool {
	key := make([]byte, len(c.options))
	var with, without []model.Bool
	for i, option := range c.options {
		if test(i) {
			key[i], with = 1, append(with, option)
		} else {
			without = append(without, option)
		}
	}
	switch known, ok := c.features[string(key)]; {
	case ok:
		return known
	case len(with) == 0:
		return model.False()
	case len(without) == 0:
		return model.True()
	}
	feature := c.m.Bool("")
	c.features[string(key)] = feature
	c.tie(feature, with)
	c.tie(feature.Not(), without)
	return feature
}

// tie requires that p holds just where one of options is chosen.
func (c choice) tie(p model.Bool, options []model.Bool) {
	for _, option := range options {
		c.m.Add(option.Implies(p))
	}
	c.m.Add(model.Or(append(options, p.Not())...))
}

// group returns the choice among the values that the options have, and those values.
func (c choice) group(value func(option int) needs) (choice, []needs) {
	var values []needs
	members := map[needs][]model.Bool{}
	for i, option := range c.options {
		v := value(i)
		if members[v] == nil {
			values = append(values, v)
		}
		members[v] = append(members[v], option)
	}
	groups := newChoice(c.m, len(values))
	for i, v := range values {
		c.tie(groups.options[i], members[v])
	}
	return groups, values
}
