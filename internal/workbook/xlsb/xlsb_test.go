package xlsb_test

import (
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/internal/workbook"
	rt "github.com/minc-etl/minc-etl/internal/workbook/internal/readtest"
	wt "github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
)

const sheetPart = "xl/worksheets/sheet1.bin"

var base = wt.XLSBParts(wt.Sheet{Name: "S", Rows: [][]workbook.Cell{{wt.Text("a"), wt.Date(2024, 4, 3)}}})

func sheet(records ...string) wt.Part {
	const row3, end = "\x00\x04\x02\x00\x00\x00", "\x82\x01\x00"
	return wt.Part{Name: sheetPart, Content: row3 + strings.Join(records, "") + end}
}

// cell has the style 0.
func cell(kind uint64, col byte, value string) string {
	return wt.XLSBRecord(kind, string([]byte{col, 0, 0, 0, 0, 0, 0, 0})+value)
}

const (
	text    = "\x02\x00\x00\x00o\x00\xe1\x00" // oá
	formula = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
)

var everyRecord = sheet(
	cell(1, 0, ""), cell(2, 1, "\xe7\xff\xff\xff"), cell(2, 2, "\x00\x00\xf8\x3f"), cell(6, 3, text), cell(62, 4, "\x00"+text),
	cell(8, 5, text+formula), cell(9, 6, "\x00\x00\x00\x00\x00\x00\x04\x40"+formula), cell(10, 7, "\x01"+formula), cell(11, 8, "\x07"+formula),
	wt.XLSBRecord(12, "\x00\x00\x00\x00"), wt.XLSBRecord(13, "\x01\x00\x00\x00\x26\xc5\x02\x00"), wt.XLSBRecord(18, "\x00\x00\x00\x00\x00\x00\x00\x00"),
	wt.XLSBRecord(1025, "unknown"),
)

func TestRecords(t *testing.T) {
	rt.Check(t, "xlsb",
		rt.Case("every record", rt.WithParts(base, everyRecord),
			"[S] B3=number:-0.07 C3=number:1.5 D3=oá E3=oá F3=oá G3=number:2.5 H3=bool:true I3=error:#DIV/0! K3=date:2024-04-03 L3=a"),
		rt.Case("string index past the end", rt.WithParts(base, sheet(cell(7, 0, "\x01\x00\x00\x00"))), "corrompido: shared string"),
		rt.Case("a short record", rt.WithParts(base, sheet(cell(5, 0, "\x01"))), "corrompido: shorter"),
		rt.Case("a string longer than its record", rt.WithParts(base, sheet(cell(6, 0, "\xff\xff\xff\x7f"))), "corrompido: shorter"),
		rt.Case("no end", rt.WithParts(base, wt.Part{Name: sheetPart, Content: "\x00\x04\x02\x00\x00\x00"}), "corrompido: cut short"),
		rt.Case("a huge record", rt.WithParts(base, sheet("\x06\xff\xff\xff\x7f")), "limite: record"),
	)
}

func FuzzXLSB(f *testing.F) { rt.FuzzParts(f, wt.XLSBParts(rt.Sample[0])[1:], everyRecord) }
