package ir

// A Table holds a value for each node of a graph, which may go on growing. All are zero at first.
// Like the graph, it takes memory a page at a time. The zero Table is ready to use.
type Table[T any] struct{ pages [][]T }

// At returns the entry of r's node. The pointer lasts until the next call.
func (t *Table[T]) At(r Ref) *T {
	page, i := int(r>>(pageBits+1)), r.ID()&(pageSize-1)
	if page >= len(t.pages) || i >= len(t.pages[page]) {
		t.reach(page, i)
	}
	return &t.pages[page][i]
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
