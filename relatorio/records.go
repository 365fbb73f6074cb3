package relatorio

import (
	"context"
	"slices"
)

// block is a run of records under one header and one category.
type block struct {
	// start is the index of its first record among the sheet's rows.
	start    int
	header   *header
	category string
	// categoryCol is the column whose text is a category and not a value, or 0.
	categoryCol int
}

// eachRecordRow streams the rows that are records, with the cells merged down
// into them and without the category beside them. The cells are in no order.
func (a *Aba) eachRecordRow(ctx context.Context, yield func(b *block, number int, cells []Cell) bool) error {
	var (
		merged  []span
		cells   []Cell
		current int
	)
	return a.sheet.each(ctx, func(index int, row Row) bool {
		kind := a.kinds[index]
		if kind == headerRow {
			merged = merged[:0]
		}
		if kind != recordRow {
			return true
		}
		for current+1 < len(a.blocks) && a.blocks[current+1].start <= index {
			current++
		}
		b, own := &a.blocks[current], row.Cells
		if a.form != nil {
			own = a.form
		} else if own[0].Col == b.categoryCol && isText(own[0]) {
			own = own[1:]
		}
		if len(merged) > 0 {
			merged = slices.DeleteFunc(merged, func(s span) bool { return s.lastRow < row.Number })
		}
		all := own
		if len(merged) > 0 {
			cells = cells[:0]
			for _, s := range merged {
				cells = append(cells, s.cell)
			}
			// The row's own cells come last, and so win over a merge that covers them.
			cells = append(cells, own...)
			all = cells
		}
		for i := range own {
			if cell := &own[i]; cell.Down > 0 && !countsOnce(b.header.at(cell.Col), *cell) {
				merged = append(merged, span{*cell, row.Number + cell.Down})
			}
		}
		return yield(b, row.Number, all)
	})
}

// span is a cell that is merged down into the records below it.
type span struct {
	cell    Cell
	lastRow int
}

// countsOnce reports a merged cell that stays on its first row, because repeating it could multiply money.
func countsOnce(f *field, cell Cell) bool {
	return f.isValor() || f.listed == "" && (cell.Numeric || isMoney(cell))
}

func (a *Aba) eachRecord(ctx context.Context, yield func(*Record) bool) error {
	record := Record{IndiceSubtabela: a.firstSubtable, Values: make([]Value, len(a.Columns))}
	var last *block
	return a.eachRecordRow(ctx, func(b *block, number int, cells []Cell) bool {
		if last != nil && b != last && a.origin.subtablePerBlock() {
			record.IndiceSubtabela++
			record.LinhaOrigem = 0
		}
		last = b
		record.LinhaOrigem++
		record.LinhaFisica = number
		record.ValorNumerico = b.header.amountPaid(cells)

		clear(record.Values)
		for _, column := range a.documents {
			record.Values[column].Valid = true
		}
		if b.category != "" {
			record.Values[a.categoryColumn] = Value{b.category, true}
		}
		for i := range cells {
			record.Values[b.header.at(cells[i].Col).column] = Value{cells[i].Text, true}
		}
		record.Nome = firstValue(b.header.party.names, record.Values)
		record.Documento = firstValue(b.header.party.documents, record.Values)
		return yield(&record)
	})
}

func (h *header) amountPaid(cells []Cell) string {
	for _, f := range h.paid {
		for i := range cells {
			if cells[i].Col != f.col {
				continue
			}
			if amount := amountOf(cells[i]); amount != "" {
				return amount
			}
		}
	}
	return ""
}
