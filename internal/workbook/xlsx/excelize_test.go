package xlsx_test

import (
	"bytes"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/minc-etl/minc-etl/internal/workbook"
	rt "github.com/minc-etl/minc-etl/internal/workbook/internal/readtest"
	wt "github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadsWhatExcelizeWrites(t *testing.T) {
	file := excelize.NewFile()
	mask, err := file.NewStyle(&excelize.Style{CustomNumFmt: new(`000\.000\.000\-00`)})
	must(t, err)
	hours, err := file.NewStyle(&excelize.Style{NumFmt: 46})
	must(t, err)
	must(t, file.SetSheetRow("Sheet1", "B2", &[]any{
		" a\tb <&> ", 1500.75, 12345678000199, 1234567890, true, time.Date(2024, 4, 3, 14, 30, 0, 0, time.UTC), 1.5,
	}))
	must(t, file.SetCellStyle("Sheet1", "E2", "E2", mask))
	must(t, file.SetCellStyle("Sheet1", "H2", "H2", hours))
	must(t, file.SetCellRichText("Sheet1", "A4", []excelize.RichTextRun{{Text: "rich ", Font: &excelize.Font{Bold: true}}, {Text: "text"}}))
	must(t, file.MergeCell("Sheet1", "A4", "B6"))
	must(t, file.SetRowVisible("Sheet1", 2, false))
	must(t, file.ProtectSheet("Sheet1", &excelize.SheetProtectionOptions{Password: "secret"}))
	_, err = file.NewSheet("Oculta")
	must(t, err)
	must(t, file.SetSheetVisible("Oculta", false))
	stream, err := file.NewStreamWriter("Oculta")
	must(t, err)
	must(t, stream.SetRow("A1", []any{"inline", -0.1}))
	must(t, stream.Flush())
	data, err := file.WriteToBuffer()
	must(t, err)
	encrypted, err := excelize.Encrypt(data.Bytes(), &excelize.Options{Password: "secret"})
	must(t, err)

	rt.Check(t, "xlsx",
		rt.Case("open", data.Bytes(), "[Sheet1] B2= a\tb <&>  C2=number:1500.75 D2=number:12345678000199 E2=number:01234567890 F2=bool:true "+
			"G2=datetime:2024-04-03T14:30:00 H2=duration:PT129600S A4=rich text A4:B6 [Oculta] A1=inline B1=number:-0.1"),
		rt.Case("encrypted", encrypted, "senha: password"))
}

func TestAgreesWithExcelizeOnTheBenchmarkWorkbook(t *testing.T) {
	const records = 300
	var data bytes.Buffer
	must(t, wt.Large(&data, records))
	_, ours, err := rt.Read(t, data.Bytes())
	must(t, err)
	file, err := excelize.OpenReader(&data)
	must(t, err)
	theirs, err := file.GetRows("Lista dos Contemplados", excelize.Options{RawCellValue: true})
	must(t, err)
	if len(theirs) != records+3 || len(ours[0].Rows) != len(theirs) {
		t.Fatalf("we read %d rows and excelize %d, of %d", len(ours[0].Rows), len(theirs), records+3)
	}
	for i, want := range theirs {
		got := make([]string, len(want))
		for _, cell := range ours[0].Rows[i] {
			switch got[cell.Col-1] = cell.Text; cell.Kind {
			case workbook.Number:
				got[cell.Col-1] = strconv.FormatFloat(cell.Number, 'f', -1, 64)
			case workbook.Date:
				got[cell.Col-1] = cell.ISO()
				serial, _ := strconv.ParseFloat(want[cell.Col-1], 64)
				date, err := excelize.ExcelDateToTime(serial, false)
				must(t, err)
				want[cell.Col-1] = date.Format(time.DateOnly)
			default:
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("row %d:\nours     %q\nexcelize %q", i+1, got, want)
		}
	}
}
