package watersort

import (
	"context"
	"math/bits"
	"slices"
)

// Limits on listing a colour's routes. Past them, the colour is stated step by step.
const (
	maxPlaces = 16
	maxWork   = 2_000_000 // routes made or compared
	maxRoutes = 1500

	alwaysListed = 4 // a colour of so few units stays within them
)

// A pour is a move between two places of one colour. Its places are its sites, then the tubes that it takes, in order.
type pour struct {
	from, to int
	partial  bool // it fills the target, and leaves some behind
	need     needs
}

// A needs is a set of places that must be open: a site is opened when the run above it goes, and a tube when it is taken.
// A colour takes its tubes in order, so a set that has one of them has the earlier ones.
type needs uint16

// A route is a way for one colour to move, were it alone. It records what each pour must wait for, which is
// the opening of its two places and the earlier pours that it does not commute with (see level.commute).
type route struct {
	amount [maxPlaces]uint8
	// What the pours into and out of each place need. Once a place is emptied, out is what that needs.
	in, out [maxPlaces]needs
	takes   int
	moves   int
	last    pour
	before  *route
	beaten  bool
}

// A router lists the routes of one colour. It knows nothing of the others.
type router struct {
	*level
	colour
	brim int // the capacity of every tube
	work int
}

// routes returns routes that sort c in at most limit moves, such that every other one is dominated by one of them.
// It returns false if they are too many to list.
func (l *level) routes(ctx context.Context, c colour, limit int) ([]*route, bool) {
	if len(c.sites) >= maxPlaces {
		return nil, false
	}
	rt, start := &router{level: l, colour: c, brim: l.capacity[0]}, new(route)
	for i, s := range c.sites {
		if start.amount[i] = uint8(s.amount); l.covered(s) {
			start.in[i], start.out[i] = 1<<i, 1<<i
		}
	}
	var finished []*route
	rivals := map[[maxPlaces]uint8][]*route{}
	for layer := []*route{start}; len(layer) > 0; {
		var next []*route
		for _, r := range layer {
			if r.beaten {
				continue
			}
			if rt.work >= rt.effort || len(finished) > maxRoutes || len(c.sites)+r.takes == maxPlaces || ctx.Err() != nil {
				return nil, false
			}
			if rt.sorted(r) && !rt.midway(r) {
				finished, _ = rt.admit(finished, r, true)
			}
			for longer := range rt.extensions(r, limit) {
				if rt.midway(longer) {
					rt.work++
					kept := *longer
					next = append(next, &kept)
					continue
				}
				key := rt.position(longer)
				if kept, admitted := rt.admit(rivals[key], longer, false); admitted {
					rivals[key], next = kept, append(next, kept[len(kept)-1])
				}
			}
		}
		layer = next
	}
	return finished, true
}

// admit adds a copy of r to routes that are no longer, unless one dominates it, and drops those that it dominates.
func (rt *router) admit(routes []*route, r *route, finished bool) ([]*route, bool) {
	rt.work += 1 + len(routes)
	if slices.ContainsFunc(routes, func(old *route) bool { return rt.dominates(old, r, finished) }) {
		return routes, false
	}
	routes = slices.DeleteFunc(routes, func(old *route) bool {
		old.beaten = rt.dominates(r, old, finished)
		return old.beaten
	})
	kept := *r
	return append(routes, &kept), true
}

// position returns the amounts at the sites, then those in the taken tubes that are not empty again.
func (rt *router) position(r *route) (key [maxPlaces]uint8) {
	n := copy(key[:], r.amount[:len(rt.sites)])
	for _, amount := range r.amount[n:] {
		if amount > 0 {
			key[n] = amount
			n++
		}
	}
	return key
}

// floor reports whether a place is at the bottom of a tube.
func (c colour) floor(place int) bool { return place >= len(c.sites) || c.sites[place].depth == 0 }

// room returns how much a place can hold, in tubes of the given capacity.
func (c colour) room(place, brim int) int {
	if place < len(c.sites) {
		return c.sites[place].room
	}
	return brim
}

func (rt *router) sorted(r *route) bool {
	tubes := 0
	for place, amount := range r.amount {
		if amount == 0 {
			continue
		}
		if tubes++; !rt.floor(place) || rt.goal == Full && int(amount) != rt.brim {
			return false
		}
	}
	return tubes <= rt.homes
}

// remaining is the colour's counting bound at the end of r.
func (rt *router) remaining(r *route) (moves int) {
	bottoms := make([]int, 0, maxPlaces)
	for place, amount := range r.amount[:len(rt.sites)+r.takes] {
		weight := rt.weight(int(amount))
		if moves += weight; rt.floor(place) {
			bottoms = append(bottoms, weight)
		}
	}
	return moves - sumOfLargest(bottoms, rt.homes)
}

// opening returns what a place needs before it is touched. It is false while the colour itself lies higher in that tube.
func (rt *router) opening(r *route, place int) (needs, bool) {
	if above := place + 1; above < len(rt.sites) && rt.sites[above].tube == rt.sites[place].tube {
		return r.out[above], r.amount[above] == 0
	}
	return 0, true
}

// extensions yields r with each pour more that can still end within limit. What it yields is reused.
func (rt *router) extensions(r *route, limit int) func(func(*route) bool) {
	return func(yield func(*route) bool) {
		var next route
		fresh := len(rt.sites) + r.takes
		for from, held := range r.amount[:fresh] {
			source, open := rt.opening(r, from)
			if held == 0 || !open || rt.midway(r) && from != r.last.from {
				continue
			}
			for to := range fresh + 1 {
				target, open := rt.opening(r, to)
				poured := rt.poured(int(held), rt.room(to, rt.brim)-int(r.amount[to]))
				renames := to == fresh && rt.floor(from) && poured == int(held) // and so changes nothing
				if to == from || !open || poured == 0 || to != fresh && r.amount[to] == 0 || renames {
					continue
				}
				if rt.pour == Single && (rt.midway(r) && to < r.last.to || to == fresh && rt.units <= rt.brim && rt.hasOpenTube(r, from)) {
					continue
				}
				next = *r
				next.before, next.moves = r, r.moves+1
				rt.apply(&next, pour{from, to, rt.pour == Partial && poured < int(held), source | target}, uint8(poured))
				if next.moves+rt.remaining(&next) <= limit && !yield(&next) {
					return
				}
			}
		}
	}
}

// poured returns how much of a run a move takes, or 0 if there is no such move.
func (l *level) poured(held, room int) int {
	switch {
	case l.pour == Single:
		return min(1, room)
	case l.pour == Whole && held > room:
		return 0
	}
	return min(held, room)
}

func (rt *router) apply(r *route, p pour, poured uint8) {
	if p.to == len(rt.sites)+r.takes {
		r.takes++
		r.out[p.to] = rt.taken(r.takes)
	}
	need := p.need | r.in[p.from] | r.out[p.to]
	if rt.pour != Single {
		need |= r.out[p.from]
	}
	if p.partial {
		need |= r.in[p.to]
	}
	r.last, r.last.need = p, need
	r.out[p.from] |= need
	r.in[p.to] |= need
	r.amount[p.from] -= poured
	r.amount[p.to] += poured
	if rt.pour != Single {
		r.in[p.from] |= need // whatever reads in also reads out, so this only makes more routes comparable
	}
}

// taken returns the need for the colour's first n tubes.
func (c colour) taken(n int) needs { return (1<<n - 1) << len(c.sites) }

// frees appends what r needs to empty each tube that it empties.
func (c colour) frees(list []needs, r *route) []needs {
	for place, amount := range r.amount[:len(c.sites)+r.takes] {
		if amount == 0 && c.floor(place) {
			list = append(list, r.out[place])
		}
	}
	return list
}

// dominates reports whether a can stand in for b in any plan. The other colours see only when a route clears its
// sites, and when it takes and frees tubes. So a will do if it is no longer, and can take its tubes at some of the
// moments when b does, such that it then clears each site and frees a tube whenever b does. A take that a goes without
// is as good as a tube freed at that moment.
//
// Unless they are finished, the two are at one position, and a must also be as ready for each further pour.
func (rt *router) dominates(a, b *route, finished bool) bool {
	if a.moves > b.moves || a.takes > b.takes {
		return false
	}
	sites := needs(1)<<len(rt.sites) - 1
	for i, s := range rt.sites {
		if s.depth > 0 && a.out[i]&^b.out[i]&sites != 0 {
			return false
		}
	}
	for used := uint(1)<<a.takes - 1; used < 1<<b.takes; used++ {
		if bits.OnesCount(used) == a.takes && rt.dominatesUsing(a, b, used, finished) {
			return true
		}
	}
	return false
}

// dominatesUsing is dominates, for a taking its tubes at those of b's takes that are in used.
func (rt *router) dominatesUsing(a, b *route, used uint, finished bool) bool {
	n := len(rt.sites)
	var moment [maxPlaces]needs // what a's first so many takes are to b
	offers, count := make([]needs, 0, 2*maxPlaces), 0
	for j := range b.takes {
		if used>>j&1 == 0 {
			offers = append(offers, rt.taken(j+1))
		} else {
			count++
			moment[count] = rt.taken(j + 1)
		}
	}
	translate := func(need needs) needs { return need&(1<<n-1) | moment[bits.Len16(uint16(need>>n))] }
	twin := 0 // the place of b that matches a's
	for place, amount := range a.amount[:n+a.takes] {
		switch {
		case amount == 0 && rt.floor(place):
			offers = append(offers, translate(a.out[place]))
		case amount == 0:
			if translate(a.out[place])&^b.out[place] != 0 {
				return false
			}
		case !finished:
			for b.amount[twin] == 0 {
				twin++
			}
			if translate(a.in[place])&^b.in[twin] != 0 || translate(a.out[place])&^b.out[twin] != 0 {
				return false
			}
			twin++
		}
	}
	return meets(offers, rt.frees(make([]needs, 0, maxPlaces), b), 0)
}

// meets reports whether each demand can have an offer of its own that needs no more. Those in spent are gone.
func meets(offers, demands []needs, spent uint) bool {
	if len(demands) == 0 {
		return true
	}
	for i, offer := range offers {
		if spent>>i&1 == 0 && offer&^demands[0] == 0 && meets(offers, demands[1:], spent|1<<i) {
			return true
		}
	}
	return false
}

// midway reports whether r has begun to empty a place unit by unit, and must go on with that.
func (rt *router) midway(r *route) bool {
	return rt.pour == Single && r.moves > 0 && r.amount[r.last.from] > 0
}

func (rt *router) hasOpenTube(r *route, from int) bool {
	for place, amount := range r.amount {
		if amount > 0 && rt.floor(place) && (place == from || place >= len(rt.sites) || int(amount) > rt.sites[place].amount || !rt.covered(rt.sites[place])) {
			return true
		}
	}
	return false
}
