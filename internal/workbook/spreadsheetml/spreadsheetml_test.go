package spreadsheetml_test

import (
	"testing"

	"golang.org/x/text/encoding/unicode"

	rt "github.com/minc-etl/minc-etl/internal/workbook/internal/readtest"
	wt "github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
)

func book(rows string) string {
	return `<Workbook><Styles><Style ss:ID="cep"><NumberFormat ss:Format="00000\-000"/></Style><Style ss:ID="child" ss:Parent="cep"/>` +
		`<Style ss:ID="date"><NumberFormat ss:Format="Short Date"/></Style><Style ss:ID="fixed"><NumberFormat ss:Format="Fixed"/></Style>` +
		`<Style ss:ID="hours"><NumberFormat ss:Format="[h]:mm:ss"/></Style></Styles>` +
		`<Worksheet ss:Name="S"><Table ss:ExpandedRowCount="1">` + rows + `</Table></Worksheet></Workbook>`
}

func cell(attributes, kind, value string) string {
	return `<Cell ` + attributes + `><Data ss:Type="` + kind + `">` + value + `</Data></Cell>`
}

var (
	accented = book(`<Row>` + cell("", "String", "ação") + `</Row>`)
	styled   = book(`<Column ss:Index="2" ss:Span="1" ss:StyleID="cep"/><Row>` + cell("", "Number", "1") + cell("", "Number", "2") +
		cell(`ss:StyleID="fixed"`, "Number", "3") + cell(`ss:StyleID="child"`, "Number", "4") + cell(`ss:StyleID="date"`, "Number", "45385") +
		cell(`ss:StyleID="hours"`, "DateTime", "1900-01-01T12:00:00.000") + cell("", "Number", "1,5") + `</Row>`)
)

func TestWorkbooks(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + accented)
	if err != nil {
		t.Fatal(err)
	}
	x := cell("", "String", "x")
	rt.Check(t, "spreadsheetml",
		rt.Case("styles", styled, "[S] A1=number:1 B1=number:00000002 C1=number:3 D1=number:00000004 E1=date:2024-04-03 F1=duration:PT129600S G1=1,5"),
		rt.Case("positions", book(`<Row ss:Index="2" ss:Span="1"/><Row><Cell ss:Index="2" ss:MergeAcross="1" ss:MergeDown="2"/>`+x+`</Row>`), "[S] D4=x B4:C6"),
		rt.Case("rich text and a comment", book(`<Row><Cell><ss:Data ss:Type="String"><B>a</B>&#10;b</ss:Data><Comment><Data>note</Data></Comment></Cell></Row>`), "[S] A1=a\nb"),
		rt.Case("a mark and blank lines first", "\ufeff\r\n<?xml version='1.0'?><!-- export -->"+accented, "[S] A1=ação"),
		rt.Case("UTF-16", wide, "[S] A1=ação"),
		rt.Case("Latin-1", `<?xml version="1.0" encoding="ISO-8859-1"?>`+rt.Replace(t, accented, "çã", "\xe7\xe3"), "[S] A1=ação"),
		rt.Case("broken XML", book(`<Row>`+x), "corrompido: broken XML"),
	)
}

func FuzzSpreadsheetML(f *testing.F) { rt.FuzzFile(f, wt.SpreadsheetML(rt.Sample...), []byte(styled)) }
