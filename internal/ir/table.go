package ir

// A Table holds a value for each node of a graph, which may go on growing. All are zero at first.
// Like the graph, it takes memory a page at a time. The zero Table is ready to use.
type Table[T any] struct{ pages [][]T }

// At returns the entry of r's node. The pointer lasts until the next call for a later node.
func (t *Table[T]) At(r Ref) *T {
	if entry := t.stored(r); entry != nil {
		return entry
	}
	t.reach(r.ID()>>pageBits, r.ID()&(pageSize-1))
	return t.stored(r)
}

// stored returns the entry of r's node, or nil if it has none yet. Unlike At, it is small enough to be inlined.
func (t *Table[T]) stored(r Ref) *T {
	page, i := uint(r)>>(pageBits+1), uint(r)>>1&(pageSize-1)
	if page < uint(len(t.pages)) && i < uint(len(t.pages[page])) {
		return &t.pages[page][i]
	}
	return nil
}

func (t *Table[T]) reach(page, i int) {
	for page >= len(t.pages) {
		t.pages = append(t.pages, nil)
	}
	size := pageSize
	if page == 0 {
		size = min(2*i+16, pageSize)
	}
	longer := make([]T, size)
	copy(longer, t.pages[page])
	t.pages[page] = longer
}
