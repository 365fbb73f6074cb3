package relatorio

import (
	"context"
	"slices"
	"strings"
)

// Sheet is a worksheet to be read.
type Sheet struct {
	Name string
	// Rows streams the rows that hold anything, in order, until yield returns
	// false. It is called several times and must give the same rows each time.
	// It may reuse a row's Cells.
	Rows func(yield func(Row) bool) error
	// Member is the path of the sheet's file inside a .zip, or "".
	Member string
}

// memberMark stands between a member and its sheet, as in a formula.
const memberMark = "!"

// Row is a row of a worksheet. One that held only errors or untouched
// drop-down lists has no cells.
type Row struct {
	// Number is the row number that a person sees.
	Number int
	// Cells are in ascending order of column.
	Cells []Cell
	// Unread has the columns that are NULL for holding an error, or a formula saved without its value.
	Unread []int
}

// Cell is a cell that is not NULL.
type Cell struct {
	// Col counts from 1.
	Col int
	// Text is what is stored: trimmed, in NFC, and never empty.
	Text string
	// Down is the count of rows below that the cell is merged over.
	Down int
	// Right is the count of columns that the cell is merged over on its right, if known.
	Right int
	// Across is set when the cell is merged with its neighbour on the right.
	Across bool
	// Struck is set when the cell is struck through.
	Struck bool
	// Numeric is set when the workbook holds a number, so that Text is a plain decimal.
	Numeric bool
}

// Letter returns the column as a person sees it: A, B, AA.
func (c Cell) Letter() string {
	letters := ""
	for col := c.Col; col > 0; col = (col - 1) / 26 {
		letters = string(rune('A'+(col-1)%26)) + letters
	}
	return letters
}

func (r Row) clone() Row { return Row{r.Number, slices.Clone(r.Cells), slices.Clone(r.Unread)} }

// detached is a clone with texts of its own. Those of a sheet are slices, which keep other rows in memory.
func (r Row) detached() Row {
	r = r.clone()
	length := 0
	for i := range r.Cells {
		length += len(r.Cells[i].Text)
	}
	var texts strings.Builder
	texts.Grow(length)
	for i := range r.Cells {
		start := texts.Len()
		texts.WriteString(r.Cells[i].Text)
		r.Cells[i].Text = texts.String()[start:]
	}
	return r
}

// searchCol returns the place of the first cell in or past a column, and whether it is in it.
func searchCol(cells []Cell, col int) (int, bool) {
	if len(cells) > 0 {
		// Most rows have no gaps.
		if i := col - cells[0].Col; i >= 0 && i < len(cells) && cells[i].Col == col {
			return i, true
		}
	}
	return slices.BinarySearchFunc(cells, col, func(c Cell, col int) int { return c.Col - col })
}

func cellAt(cells []Cell, col int) (Cell, bool) {
	if i, found := searchCol(cells, col); found {
		return cells[i], true
	}
	return Cell{}, false
}

func sortByCol(cells []Cell) {
	slices.SortStableFunc(cells, func(a, b Cell) int { return a.Col - b.Col })
}

func (r Row) isUnread(col int) bool { return slices.Contains(r.Unread, col) }

// size is about the bytes that a copy of the row takes.
func (r Row) size() (bytes int) {
	const cellBytes = 64
	for _, cell := range r.Cells {
		bytes += cellBytes + len(cell.Text)
	}
	return bytes
}

// each streams the rows with their index, and stops early when ctx ends.
func (s Sheet) each(ctx context.Context, yield func(index int, row Row) bool) error {
	const checkEvery = 256
	index := -1
	err := s.Rows(func(row Row) bool {
		index++
		return (index%checkEvery != 0 || ctx.Err() == nil) && yield(index, row)
	})
	if err != nil {
		return err
	}
	return ctx.Err()
}
