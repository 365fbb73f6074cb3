package relatorio

import (
	"strings"
	"testing"
)

func TestTotalsInEverySpellingAndColumn(t *testing.T) {
	for _, label := range []string{
		"TOTAL DE RECURSOS APLICADOS:", "Total", "total:", "TOTAIS", "Subtotal", "Sub-total", "SUB TOTAL", "Valor total", "Valor Total (R$)",
		"Total geral", "Soma", "Somatório", "Total pago", "Total do edital 01/2023", "Total Art. 6º", "Total - Inciso II", "Valor total dos recursos",
		"Montante", "Valor global", "Total de contemplados", "Subtotal Música", "Total Audiovisual", "Total investido em cultura:", "T O T A L",
		"Recursos aplicados", "TOTAL >>>", "Valor pago total", "Total repassado aos agentes culturais",
	} {
		for col := range 7 {
			for _, sum := range []string{"#3500.5", "R$ 3.500,50", "#9999"} {
				if cells := make([]string, 7); col != 5 {
					cells[col], cells[5] = label, sum
					t.Run(strings.Join(cells, "|"), func(t *testing.T) { contemplados.judged(t, "total: "+strings.Join(cells, "|")) })
				}
			}
		}
	}
}

func TestTotals(t *testing.T) {
	checkRows(t, []rowCase{
		{name: "unlabelled", sheet: contemplados, rows: "total: |||||#3500.5"},
		{name: "unlabelled, as text, after a blank", sheet: contemplados, rows: "\n\ntotal: |||||3.500,50"},
		{name: "unlabelled, with its count", sheet: contemplados, rows: "total: ||#2|||#3500.5"},
		{name: "unlabelled, with a currency sign", sheet: contemplados, rows: "total: ||||R$|#3500.5"},
		{name: "unlabelled, in the wrong column", sheet: contemplados, rows: "total: ||||||#3500.5"},
		{name: "an amount that is no sum", sheet: contemplados, rows: "record: |||||#3000"},
		{name: "a date beside the sum", sheet: contemplados, rows: "record: |||||#3500.5|2024-04-03"},
		{name: "a name beside the sum", sheet: contemplados, rows: "record: ||Caio Luz|||#3500.5"},
		{name: "block and sheet sums", sheet: contemplados, rows: `
			total: |||||#3500.5
			categoria: Dança
			record: ` + caio + `
			total: |||||#700
			total: |||||#4200.5`},
		{name: "a SUM that skips money typed as text", sheet: contemplados, rows: `
			record: |Edital 2|Caio Luz|333.444.555-66|Forró|R$ 700,00
			total: |||||#3500.5`},
		{name: "a sum above its block", sheet: contemplados, rows: `
			categoria: Dança
			total: |||||#1700
			record: ` + ana + `
			record: ` + caio},
		{name: "the label above the sum", sheet: contemplados, rows: "total: |||||Total\ntotal: |||||#9999"},
		{name: "label and sum in one cell", sheet: contemplados, rows: "total: ||Total: R$ 3.500,50"},
		{name: "a label with no sum", sheet: contemplados, rows: "total: ||Total|||#0"},
		{name: "of one record, where names go", sheet: contemplados, rows: "categoria: Art. 8º\nrecord: " + caio + "\ntotal: ||Total Música|||#700"},
		{name: "with its edital", sheet: contemplados, rows: "total: |Edital 1|||Subtotal|#3500.5"},
		{name: "in every cell", sheet: contemplados, rows: "total: TOTAL|TOTAL|TOTAL|TOTAL|TOTAL|#9"},
		{name: "with its other cells struck out", sheet: contemplados, rows: "total: |Total|x|x|x|#3500.5|x\ntotal: |TOTAL|N/A|N/A|Não se aplica|#9999"},
		{name: "balances in more words", sheet: contemplados, rows: "total: ||Saldo a devolver à União|||#300\ntotal: ||Rendimentos da aplicação financeira|||#30"},
		{name: "with counts", sheet: contemplados, rows: "total: |Total|2 contemplados||2 projetos|#3500.5"},
		{name: "with the sum in words", sheet: contemplados, rows: "total: |Total||||#3500.5|três mil e quinhentos reais"},
		{name: "Excel's own subtotal", sheet: contemplados, rows: "total: |Edital 1 Total||||#3500.5"},
		{name: "balances", sheet: contemplados, rows: `
			total: ||Total|||#3500.5
			total: ||Rendimentos|||#12.3
			total: ||Saldo remanescente|||#500
			total: ||Valor devolvido|||#500`},
		{name: "a summary by category", sheet: contemplados, rows: `
			total: ||Total|||#3500.5

			rodape: ||Resumo
			total: ||Audiovisual|||#3500.5`},
		{name: "a count under a profile", sheet: pessoas, rows: "record: " + dora + "\ntotal: Total de pessoas|#1"},
		{name: "no known header", sheet: unknown, rows: `
			cabecalho: Despesa|Fornecedor|Quantia
			record: Som|Loja A|#100
			record: Luz|Loja B|#250
			total: ||#350
			total: Total||#350`},
	})
}

func TestNamesThatLookLikeTotalsAreRecords(t *testing.T) {
	checkRows(t, []rowCase{
		{name: "companies and projects", sheet: contemplados, rows: `
			record: |Edital 2|TOTAL PRODUÇÕES LTDA|11.222.333/0001-44|Palco|#3500.5
			record: ||TOTAL PRODUÇÕES LTDA|||#7001
			record: ||Total Eventos|||#300
			record: ||Total|11.222.333/0001-44||#300
			record: |Edital 2|Total Arte||Palco|#300
			record: |Edital 2|Caio Luz||Total|#300
			record: ||Caio Luz||Total Eclipse|#300
			record: ||Caio Luz||Soma|#300
			record: ||Caio Luz||Valor total da vida|#300
			record: ||Arte Total|||#300
			record: ||Soma Cultural|||#300
			record: ||Totalmente Demais|||#300
			record: ||Total Som ME`},
		{name: "editais", sheet: editais, rows: `
			record: |Cultura Total|Apoio a circos|#3000
			record: |Soma de Talentos|Apoio a corais|#500
			record: |Total de Ouro|Prêmio a mestres|#500
			record: |Edital 3|Valor total dividido entre dez projetos|#500
			record: |Edital 4|Total|#500
			total: |TOTAL||#8000`},
		{name: "beside an edital's number", sheet: acoes, rows: "record: |036/2024|Total Eclipse|#300\nrecord: |037/2024|Total|#5\nrecord: |#38||#605"},
		{name: "a supplier", sheet: unknown, rows: "cabecalho: Despesa|Fornecedor|Valor\nrecord: Som|Loja|#5\nrecord: Luz|Total|#7"},
		{name: "categories", sheet: acoes, rows: "total: Total|||#300\ncategoria: Rendimentos\nrecord: |036/2024|Feira|#5\ncategoria: Total Cultura\nrecord: |037/2024|Feira|#6",
			column: "tipo_edital", want: "NULL; NULL; Rendimentos; Total Cultura"},
		{name: "an equal instalment of a merged person", sheet: contemplados, rows: `
			categoria: Dança
			record: |Edital 2^1|Caio Luz^1|333.444.555-66^1|Forró^1|#700
			record: |||||#700`, column: "nome do(a) contemplado(a)", want: "Ana Lima; Bento Reis; Caio Luz; Caio Luz"},
	})
}

func TestStatedTotalIsComparableWithTheRecords(t *testing.T) {
	const dance = "\ncategoria: Dança\nrecord: " + caio
	for _, c := range []struct{ name, rows, stated, records string }{
		{"none", "", "", ""},
		{"right", "total: ||Total|||#3500.5", "3500.5", "3500.5"},
		{"wrong", "total: ||Total|||R$ 3.600,00", "3600", "3500.5"},
		{"in the label", "total: Total: R$ 3.600,00", "3600", "3500.5"},
		{"a count is no money", "total: ||Total de contemplados|||#2", "", ""},
		{"a balance is no total", "total: ||Saldo|||#20", "", ""},
		{"grand over blocks", "total: ||Subtotal|||#3500.5" + dance + "\ntotal: ||Subtotal|||#700\ntotal: ||Total|||#4200.5", "4200.5", "4200.5"},
		{"wrong grand over blocks", "total: ||Subtotal|||#3500.5" + dance + "\ntotal: ||Subtotal|||#700\ntotal: ||Total|||#5000", "5000", "4200.5"},
		{"blocks only", "total: ||Total|||#3500.5" + dance + "\ntotal: ||Total|||#700", "4200.5", "4200.5"},
		{"a wrong block", "total: ||Total|||#3500.5" + dance + "\ntotal: ||Total|||#800", "4300.5", "4200.5"},
		{"the last block has none", "total: ||Subtotal|||#3500.5" + dance, "3500.5", "3500.5"},
		{"the first block has none", dance + "\ntotal: ||Subtotal|||#700", "700", "700"},
		{"a grand total of one block", dance + "\ntotal: ||Total geral|||#700", "700", "4200.5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if a := contemplados.judged(t, c.rows); a.StatedTotal != c.stated || a.RecordsTotal != c.records {
				t.Errorf("states %q over records of %q, want %q and %q", a.StatedTotal, a.RecordsTotal, c.stated, c.records)
			}
		})
	}
}
