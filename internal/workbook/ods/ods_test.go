package ods_test

import (
	"testing"

	rt "github.com/minc-etl/minc-etl/internal/workbook/internal/readtest"
	wt "github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
)

func content(styles, rows string) string {
	return `<o:document-content><o:automatic-styles>` + styles + `</o:automatic-styles><o:body><o:spreadsheet><table name="S">` +
		rows + `</table></o:spreadsheet></o:body></o:document-content>`
}

func withRows(rows string) []byte { return wt.ODSOf(content("", rows)) }

func row(cells string) string { return "<table-row>" + cells + "</table-row>" }

const (
	x = `<table-cell value-type="string"><p>x</p></table-cell>`

	masks = `<number-style name="cpf"><number decimal-places="0" min-integer-digits="11"><embedded-text position="2">-</embedded-text></number></number-style>` +
		`<number-style name="either"><number decimal-places="0" min-integer-digits="14"/><map condition="value()&lt;=99999999999" apply-style-name="cpf"/></number-style>` +
		`<number-style name="money"><number decimal-places="2" min-integer-digits="3"/></number-style>` +
		`<style name="a" family="table-cell" data-style-name="cpf"/><style name="child" family="table-cell" parent-style-name="a"/>` +
		`<style name="b" family="table-cell" data-style-name="either"/><style name="c" family="table-cell" data-style-name="money"/>` +
		`<style name="loop" family="table-cell" parent-style-name="loop"/>`
	masked = `<table-column/><table-column number-columns-repeated="9" default-cell-style-name="a"/><table-row>` +
		`<table-cell value="1" number-columns-repeated="2"/><table-cell style-name="child" value="2"/><table-cell style-name="b" value="3"/>` +
		`<table-cell style-name="b" value="123456000199"/><table-cell style-name="c" value="4"/><table-cell style-name="loop" value="5"/></table-row>`

	everyValue = `<table-row><table-cell value-type="currency" value="1500.5"><p>R$ 1.500,50</p></table-cell>` +
		`<table-cell formula="=1/0" value-type="float" value="0"><p>#DIV/0!</p></table-cell>` +
		`<table-cell formula="=0" value-type="float" value="0"><p>0</p></table-cell>` +
		`<table-cell value-type="string" string-value="held"><p>shown</p></table-cell>` +
		`<table-cell value-type="time" time-value="-P1DT0H1M30.5S"/><table-cell value-type="date" date-value="soon"><p>em breve</p></table-cell>` +
		`<table-cell><annotation><p>note</p></annotation><p>a<s c="2"/><span>b</span><tab/><a>c</a><line-break/>d</p><p/><p>e</p></table-cell></table-row>`
)

func TestTables(t *testing.T) {
	rt.Check(t, "ods",
		rt.Case("values", withRows(everyValue),
			"[S] A1=number:1500.5 B1=error:#DIV/0! C1=number:0 D1=held E1=duration:-PT86490.5S F1=em breve G1=a  b\tc\nd\n\ne"),
		rt.Case("a boolean from Excel", withRows(row(`<table-cell formula="of:=TRUE()" value-type="float" value="1"><p>VERDADEIRO</p></table-cell>`)),
			"[S] A1=bool:true"),
		rt.Case("masks", wt.ODSOf(content(masks, masked)),
			"[S] A1=number:1 B1=number:00000000001 C1=number:00000000002 D1=number:00000000003 E1=number:00123456000199 F1=number:4 G1=number:5"),
		rt.Case("repeats", withRows(`<table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"/>`+
			`<table-cell number-columns-repeated="2"><p>x</p></table-cell></table-row>`), "[S] C1=x D1=x C2=x D2=x"),
		rt.Case("groups and drawings", withRows(`<shapes><table>`+row(x)+`</table></shapes><table-header-rows>`+row(x)+
			`</table-header-rows><table-row-group><table-row-group>`+row(x)+`</table-row-group></table-row-group>`), "[S] A1=x A2=x"),
		rt.Case("a cache of another file", withRows(`</table><table name="'file:///a.ods'#S">`+row(x)), "[S]"),
		rt.Case("empty repeats are never expanded", withRows(row(x)+
			`<table-row number-rows-repeated="999999999999"><table-cell number-columns-spanned="2" number-columns-repeated="999999999999"/></table-row>`), "[S] A1=x"),
		rt.Case("a value after empty repeats", withRows(`<table-row number-rows-repeated="1048575"><table-cell number-columns-repeated="16384"/></table-row>`+
			row(`<table-cell number-columns-repeated="16383"/>`+x)), "[S] XFD1048576=x"),
	)
}

func TestRefusals(t *testing.T) {
	filled := func(rows, cols, text string) []byte {
		return withRows(`<table-row number-rows-repeated="` + rows + `"><table-cell number-columns-repeated="` + cols + `"><p>` + text + `</p></table-cell></table-row>`)
	}
	rt.Check(t, "ods",
		rt.Case("too many cells", filled("1048576", "16384", "x"), "limite: 50000000 cells"),
		rt.Case("too many columns", filled("1", "16385", "x"), "limite: 16384 columns"),
		rt.Case("too much text", filled("9999", "1", `<s c="999999"/>`), "limite: 2 GB of text"),
		rt.Case("a long row", filled("1", "99", `<s c="999999"/>`), "limite: a row is longer"),
		rt.Case("a long cell", filled("1", "1", `<s c="999999999"/>`), "limite: a cell is longer"),
		rt.Case("too many merges", withRows(`<table-row number-rows-repeated="9999"><table-cell number-rows-spanned="2" number-columns-repeated="999"/></table-row>`),
			"limite: 2000000 merged"),
		rt.Case("too many rows", withRows(`<table-row number-rows-repeated="999999999"/>`+row(x)), "limite: 16777216 rows"),
		rt.Case("broken XML", withRows(row(x)+"<table-row>"), "corrompido: broken XML"),
		rt.Case("no content", wt.Zip(wt.Part{Name: "mimetype"}, wt.Part{Name: "META-INF/manifest.xml", Content: "<m/>"}), "corrompido: content.xml"),
		rt.Case("a text document", wt.ODSOf(`<d><body><text><table/></text></body></d>`), "nao_planilha: not a spreadsheet"),
		rt.Case("encrypted", wt.Zip(wt.Part{Name: "content.xml", Content: "\x93\x11"},
			wt.Part{Name: "META-INF/manifest.xml", Content: "<m><file-entry><encryption-data/></file-entry></m>"}), "senha: password"),
	)
}

func FuzzODS(f *testing.F) {
	part := func(content string) wt.Part { return wt.Part{Name: "content.xml", Content: content} }
	rt.FuzzParts(f, []wt.Part{part(wt.ODSContent(rt.Sample[1:]...))}, part(content(masks, masked)), part(content("", everyValue)),
		part(content("", `<table-row number-rows-repeated="2"><table-cell number-rows-spanned="2" number-columns-spanned="2" date-value="2024-04-03" boolean-value="true"/></table-row>`)))
}
