package cnf

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/decant/decant/internal/ir"
	"github.com/decant/decant/internal/testutil/proptest"
)

// A drafter draws the parts of tasks, of which only so many vary.
type drafter struct {
	t     *rapid.T
	g     *ir.Graph
	spare int
}

func (d *drafter) start() ir.Ref {
	from := proptest.Between(d.t, -1, 1)
	x := d.g.NewInt("", ir.Range(from, from+proptest.Between(d.t, 1, 3)))
	if proptest.OneIn(d.t, 8) {
		return d.g.Scale(proptest.Pick(d.t, -1, 2), x, 1)
	}
	return x
}

// size draws a duration or a demand, in any of the forms that say that a task is optional.
func (d *drafter) size(most int) ir.Ref {
	g, k := d.g, proptest.Between(d.t, 1, most)
	if d.spare == 0 || !proptest.OneIn(d.t, 3) {
		return g.Const(k)
	}
	d.spare--
	switch proptest.IntN(d.t, 7) {
	case 0:
		return g.NewInt("", ir.DomainOf(0, k))
	case 1:
		return g.NewInt("", ir.Range(k-2, k))
	case 2:
		return g.If(g.NewBool(""), g.NewInt("", ir.Range(k-2, k)), g.Const(0))
	case 3:
		return g.Mul(g.NewInt("", ir.Range(0, 1)), g.NewInt("", ir.Range(k, k+1)))
	case 4:
		return g.Element(g.NewInt("", ir.Range(0, 2)), []ir.Ref{g.Const(0), g.Const(k), g.Const(0)})
	case 5:
		mode := g.NewInt("", ir.Range(0, 2))
		return g.If(g.EqConst(mode, proptest.IntN(d.t, 3)), g.Element(mode, []ir.Ref{g.Const(k), g.Const(3), g.Const(1)}), g.Const(0))
	}
	return g.Scale(k, g.NewBool(""), 0)
}

func three(draw func() ir.Ref) []ir.Ref { return []ir.Ref{draw(), draw(), draw()} }

// lazyHarness draws an encoding that has propagators for every resource.
func lazyHarness(t *rapid.T, g *ir.Graph) *harness {
	h := newHarness(t, g, proptest.Pick(t, slices.DeleteFunc(slices.Clone(encodings), func(e encoding) bool { return !e.lazy })...))
	h.encoder.limits.moments, h.encoder.limits.ordered = 0, proptest.Pick(t, mostOrdered, mostOrdered, 0)
	h.encoder.limits.optional = proptest.Pick(t, 100, 25)
	return h
}

func expectLazily(t *rapid.T, g *ir.Graph, constraints ...ir.Ref) {
	h := lazyHarness(t, g)
	h.assert(constraints...)
	h.expect("lazy", constraints)
}

func TestResources(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		g := ir.NewGraph()
		d := &drafter{t, g, 2}
		starts, durations := three(d.start), three(func() ir.Ref { return d.size(3) })
		if proptest.OneIn(t, 8) {
			starts[2] = starts[0]
		}
		expectLazily(t, g, proptest.List(t, 1, 2, func() ir.Ref {
			if proptest.OneIn(t, 3) {
				return g.NoOverlap(starts, durations)
			}
			return g.Cumulative(starts, durations, three(func() ir.Ref { return d.size(2) }), g.Sum(d.size(2), g.Const(1)))
		})...)
	})
}

func TestRectangles(t *testing.T) {
	proptest.Check(t, 25, func(t *rapid.T) {
		g := ir.NewGraph()
		d := &drafter{t, g, 1}
		corner := func() ir.Ref { return g.NewInt("", ir.Range(0, proptest.Between(t, 0, 2))) }
		side := func() ir.Ref { return d.size(2) }
		expectLazily(t, g, g.NoOverlap2D(three(corner), three(corner), three(side), three(side)))
	})
}

// Three operations run on either of two machines, and the first comes before the last.
func TestAlternatives(t *testing.T) {
	proptest.Check(t, 30, func(t *rapid.T) {
		g := ir.NewGraph()
		d := &drafter{t, g, 0}
		starts, ends := three(d.start), make([]ir.Ref, 3)
		var constraints []ir.Ref
		var durations [2][]ir.Ref
		for i, start := range starts {
			var chosen []ir.Ref
			ends[i] = start
			for machine := range durations {
				on := g.NewBool("") ^ ir.Bool(proptest.OneIn(t, 4))
				duration := g.If(on, d.size(3), g.Const(0))
				chosen, durations[machine], ends[i] = append(chosen, on), append(durations[machine], duration), g.Sum(ends[i], duration)
			}
			constraints = append(constraints, g.EqConst(g.Sum(chosen...), 1))
		}
		constraints = append(constraints, g.NoOverlap(starts, durations[0]), g.NoOverlap(starts, durations[1]),
			g.Le(ends[0], starts[2]), g.LeConst(g.Max(ends...), proptest.Between(t, 3, 6)))
		expectLazily(t, g, constraints...)
	})
}

// Four jobs are kept apart pair by pair. Some pairs are left out, ordered, or given other gaps, so not every set is a machine.
func TestDisjunctions(t *testing.T) {
	proptest.Check(t, 40, func(t *rapid.T) {
		g := ir.NewGraph()
		var starts, durations, constraints, atoms []ir.Ref
		for i := range 4 {
			from := proptest.IntN(t, 3)
			starts, durations = append(starts, g.NewInt("", ir.Range(from, from+4))), append(durations, g.Const(proptest.Between(t, 1, 2)))
			for j := range i {
				first, second := g.Le(g.Sum(starts[i], durations[i]), starts[j]), g.Le(g.Sum(starts[j], durations[j]), starts[i])
				switch atoms = append(atoms, first, second); proptest.IntN(t, 16) {
				case 0:
				case 1:
					constraints = append(constraints, second)
				case 2:
					constraints = append(constraints, g.Lt(starts[j], starts[i]))
				case 3:
					constraints = append(constraints, g.Or(first, g.Le(g.Sum(starts[j], g.Const(proptest.IntN(t, 4))), starts[i])))
				default:
					constraints = append(constraints, g.Or(first, second))
				}
			}
		}
		if proptest.OneIn(t, 3) {
			constraints = append(constraints, g.Cumulative(starts[:3], durations[:3], three(func() ir.Ref { return g.Const(proptest.Between(t, 1, 2)) }), g.Const(2)))
		}
		h := lazyHarness(t, g)
		constraints = append(constraints, g.Or(proptest.Pick(t, atoms...), proptest.Pick(t, atoms...).Not()))
		h.assert(constraints...)
		h.expect("disjunctions", constraints, proptest.Pick(t, atoms...)^ir.Bool(proptest.OneIn(t, 2)))
	})
}
