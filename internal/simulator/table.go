package simulator

import (
	"slices"
	"strconv"
)

// table is the rows behind an endpoint, by position, with the changes made to them.
type table struct {
	key     string
	firstID int              // a row's key is firstID plus its position...
	keyAt   func(int) string // ...unless this is set
	size    func() int
	write   func(*rowWriter, int)

	parent   string // the field that names the parent, if the rows have one
	parentAt func(int) int
	children map[int][]int32

	removed []int // sorted
	edits   map[int][]field
	reshape []field // edits to every row
	given   bool    // the rows came from ServeRows, not from the world
}

func (t *table) index() {
	t.edits, t.children = map[int][]field{}, map[int][]int32{}
	for i := 0; t.parentAt != nil && i < t.size(); i++ {
		t.adopt(t.parentAt(i), i)
	}
}

func (t *table) adopt(parent, i int) { t.children[parent] = append(t.children[parent], int32(i)) }

func (t *table) keyOf(i int) string {
	if t.keyAt != nil {
		return t.keyAt(i)
	}
	return strconv.Itoa(t.firstID + i)
}

// find returns the position of a row, removed or not.
func (t *table) find(key string) (int, bool) {
	if t.keyAt == nil {
		i := atoi(key) - t.firstID
		return i, i >= 0 && i < t.size()
	}
	for i := range t.size() {
		if t.keyAt(i) == key {
			return i, true
		}
	}
	return 0, false
}

func (t *table) live(i int) bool {
	_, gone := slices.BinarySearch(t.removed, i)
	return !gone
}

func (t *table) setLive(i int, live bool) {
	switch at, gone := slices.BinarySearch(t.removed, i); {
	case gone && live:
		t.removed = slices.Delete(t.removed, at, at+1)
	case !gone && !live:
		t.removed = slices.Insert(t.removed, at, i)
	}
}

// selection is some of a table's live rows: at gives the position of the kth.
type selection struct {
	n  int
	at func(k int) int
}

func selectionOf(rows []int) selection {
	return selection{len(rows), func(k int) int { return rows[k] }}
}

func (t *table) all() selection {
	return selection{t.size() - len(t.removed), func(k int) int {
		for _, gone := range t.removed {
			if gone <= k {
				k++
			}
		}
		return k
	}}
}

func (t *table) childrenOf(parents ...int) []int {
	var rows []int
	for _, parent := range parents {
		rows = slices.Grow(rows, len(t.children[parent]))
		for _, i := range t.children[parent] {
			if t.live(int(i)) {
				rows = append(rows, int(i))
			}
		}
	}
	return rows
}

// row returns a row as the source shows it now.
func (t *table) row(i int) object {
	o := objectOf(func(w *rowWriter) { t.write(w, i) })
	for _, f := range slices.Concat(t.reshape, t.edits[i]) {
		o = o.with(f)
	}
	return o
}

func (t *table) appendRow(w *rowWriter, i int) {
	if len(t.reshape) > 0 || len(t.edits[i]) > 0 {
		w.buf = t.row(i).appendTo(w.buf)
		return
	}
	w.open()
	t.write(w, i)
	w.close()
}

// edit changes one field, and moves the row when that field names its parent.
func (t *table) edit(i int, f field) {
	if f.name == t.parent {
		from := atoi(t.row(i).text(t.parent))
		t.children[from] = slices.DeleteFunc(t.children[from], func(j int32) bool { return int(j) == i })
		t.adopt(atoi(object{f}.text(f.name)), i)
	}
	t.edits[i] = append(t.edits[i], f)
}
