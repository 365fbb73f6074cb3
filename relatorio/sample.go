package relatorio

import (
	"context"
	"slices"
)

// sample is some of a table's rows: the first ones, and others spread evenly over the rest.
type sample struct {
	rows []Row
	// seen counts the rows offered. Past the first ones, one in every stride is kept.
	seen, stride int
}

const (
	firstSampled = 100
	mostSampled  = 300
	// sampleBytes bounds a sheet's samples together. Past it, a table keeps only its first few rows.
	sampleBytes   = 8 << 20
	alwaysSampled = 5
)

// offer returns the bytes that it kept.
func (s *sample) offer(row Row, roomLeft bool) (size int) {
	s.seen++
	s.stride = max(s.stride, 1)
	if s.seen > firstSampled && s.seen%s.stride != 0 || !roomLeft && s.seen > alwaysSampled {
		return 0
	}
	row = row.detached()
	size = row.size()
	if s.rows = append(s.rows, row); len(s.rows) < mostSampled {
		return size
	}
	kept := firstSampled
	for i := firstSampled; i < len(s.rows); i++ {
		if i%2 == 0 {
			size -= s.rows[i].size()
		} else {
			s.rows[kept], kept = s.rows[i], kept+1
		}
	}
	s.rows, s.stride = s.rows[:kept], 2*s.stride
	return size
}

// sampleTables gives each table of the outline a sample of its rows.
func (a *Aba) sampleTables(ctx context.Context, o *outline) error {
	current, ahead, room := o.tables[0], o.headings, sampleBytes
	err := a.sheet.each(ctx, func(index int, row Row) bool {
		if len(ahead) > 0 && index >= ahead[0].first {
			if current = ahead[0].table; index == ahead[0].last {
				ahead = ahead[1:]
			}
		} else if holdsTwoValues(row.Cells) || len(row.Cells) == 1 && o.mayBeRecord(current.header, row.Cells[0]) {
			size := current.sample.offer(row, room > 0)
			if room -= size; room <= 0 {
				a.budget.spend(size)
			}
		}
		return a.budget.err() == nil
	})
	if err != nil {
		return err
	}
	return a.budget.err()
}

// mayBeRecord reports a cell, alone in its row, that says something of its column: a list may have only names.
func (o *outline) mayBeRecord(h *header, cell Cell) bool {
	return isText(cell) && (h.width == 1 || len(o.headings) == 0 || h.at(cell.Col).listed == lpgNameColumn)
}

// records leaves out the rows that are plainly none: totals, guidance, and the narrow lines of a letterhead.
func (s *sample) records() []Row {
	rows := slices.DeleteFunc(slices.Clone(s.rows), func(row Row) bool {
		first := text{Cell: row.Cells[0], words: phraseOf(row.Cells[0].Text), field: unlabelled}
		return !slices.ContainsFunc(row.Cells, func(c Cell) bool { return isDocument(c.Text) }) && (totalLabelOf(first) == sureLabel || isGuidance(row.Cells))
	})
	if len(rows) == 0 {
		return nil
	}
	widths := make([]int, len(rows))
	for i, row := range rows {
		widths[i] = len(row.Cells)
	}
	slices.Sort(widths)
	usual := widths[len(widths)*3/4]
	return slices.DeleteFunc(rows, func(row Row) bool { return 2*len(row.Cells) <= usual })
}
