package statictest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/decant/decant/model"
)

const binCapacity = 100

// A packing asks for the fewest bins that hold all items.
type packing struct {
	sizes []int
	bins  int // enough: as many as it takes to pack the items in their order
}

func drawPacking(items int, random *rand.Rand) packing {
	p, room := packing{sizes: between(random, items, 10, 70)}, 0
	for _, size := range p.sizes {
		if size > room {
			p.bins, room = p.bins+1, binCapacity
		}
		room -= size
	}
	return p
}

func (p packing) byBooleans() *model.Model {
	m := model.New()
	used := m.Ints("used", p.bins, 0, 1)
	holds := make([][]model.Int, p.bins)
	for b := range holds {
		holds[b] = m.Ints(fmt.Sprint("holds", b), len(p.sizes), 0, 1)
		m.Add(model.WeightedSum(p.sizes, holds[b]).Le(used[b].Mul(model.Const(binCapacity))))
	}
	for i := range p.sizes {
		var places []model.Int
		for b := range holds {
			places = append(places, holds[b][i])
		}
		m.Add(model.Sum(places...).Eq(model.Const(1)))
	}
	m.Minimize(model.Sum(used...))
	return m
}

func (p packing) byGlobal() *model.Model {
	m := model.New()
	bin := m.Ints("bin", len(p.sizes), 0, p.bins-1)
	m.Add(model.BinPacking(bin, p.sizes, slices.Repeat(model.Consts(binCapacity), p.bins)))
	m.Minimize(model.Max(bin...).Add(model.Const(1)))
	return m
}

func (p packing) miniZinc() string {
	return fmt.Sprintf(`array[int] of int: size = %s;
set of int: Item = index_set(size);
set of int: Bin = 1..%d;
array[Bin] of var 0..1: used;
array[Bin, Item] of var 0..1: holds;
constraint forall(b in Bin)(sum(i in Item)(size[i] * holds[b, i]) <= %d * used[b]);
constraint forall(i in Item)(sum(b in Bin)(holds[b, i]) = 1);
solve minimize sum(used);
`, list(p.sizes), p.bins, binCapacity)
}
