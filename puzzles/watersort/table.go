package watersort

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/decant/decant/model"
)

// A table states a colour as a choice among its routes.
type table struct {
	m        *model.Model
	routes   []*route
	chosen   []model.Bool
	features map[string]model.Bool // by the set of routes that have them
}

// tabulate states a colour by its routes, of which least is the counting bound.
func tabulate(s *schedule, c colour, routes []*route, least int) part {
	t := table{m: s.m, routes: routes, features: map[string]model.Bool{}}
	frees, takes, mostFrees, longest := make([][]needs, len(routes)), 0, 0, 0
	for i, r := range routes {
		t.chosen, frees[i] = append(t.chosen, s.m.Bool("")), c.frees(nil, r)
		slices.SortFunc(frees[i], func(a, b needs) int {
			return cmp.Or(bits.OnesCount16(uint16(a))-bits.OnesCount16(uint16(b)), cmp.Compare(a, b))
		})
		takes, mostFrees, longest = max(takes, r.takes), max(mostFrees, len(frees[i])), max(longest, r.moves)
	}
	s.m.Add(model.Or(t.chosen...))

	var opened []*event // for each place
	for _, at := range c.sites {
		opened = append(opened, s.opened(at))
	}
	var previous *event
	for j := range takes {
		previous = s.take(t.feature(func(i int) bool { return routes[i].takes > j }), previous)
		opened = append(opened, previous)
	}
	wait := func(e *event, need func(route int) needs) {
		for place, earlier := range opened {
			if earlier != nil {
				s.order(t.feature(func(i int) bool { return need(i)>>place&1 != 0 }), earlier, e)
			}
		}
	}
	for place, at := range c.sites {
		if at.depth > 0 {
			wait(s.cleared[at.tube][at.depth], func(i int) needs { return routes[i].out[place] &^ (1 << place) })
		}
	}
	for j := range mostFrees {
		wait(s.free(t.feature(func(i int) bool { return len(frees[i]) > j })), func(i int) needs {
			if j < len(frees[i]) {
				return frees[i][j]
			}
			return 0
		})
	}
	var wasted []model.Bool
	for moves := least; moves < longest; moves++ {
		wasted = append(wasted, t.feature(func(i int) bool { return routes[i].moves > moves }))
	}
	return part{model.Count(wasted...), func(solution model.Solution, ranks []int) []timedPour {
		return timed(routes[slices.IndexFunc(t.chosen, solution.Bool)], opened, ranks)
	}}
}

// feature returns whether the chosen route is one for which has is true. Several routes may be chosen,
// but only if they agree on every feature.
func (t table) feature(has func(route int) bool) model.Bool {
	key := make([]byte, len(t.routes))
	var with, without []model.Bool
	for i, chosen := range t.chosen {
		if has(i) {
			key[i], with = 1, append(with, chosen)
		} else {
			without = append(without, chosen)
		}
	}
	switch known, ok := t.features[string(key)]; {
	case ok:
		return known
	case len(with) == 0:
		return model.False()
	case len(without) == 0:
		return model.True()
	}
	feature := t.m.Bool("")
	t.features[string(key)] = feature
	for _, chosen := range with {
		t.m.Add(chosen.Implies(feature))
	}
	for _, chosen := range without {
		t.m.Add(chosen.Implies(feature.Not()))
	}
	t.m.Add(model.Or(append(with, feature.Not())...), model.Or(append(without, feature)...))
	return feature
}

// timed returns the pours of a route, each just after the last event that it waits for.
func timed(r *route, opened []*event, ranks []int) []timedPour {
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
