package relatorio

import "testing"

func TestFooters(t *testing.T) {
	checkRows(t, []rowCase{
		{name: "place, date and signature", sheet: contemplados, rows: `

			rodape: ||Crato/CE, 20 de dezembro de 2024.

			rodape: ||______________________
			rodape: ||Eva Sales
			rodape: ||444.555.666-77
			rodape: ||Secretária Municipal de Cultura`},
		{name: "in column A, with no blank row", sheet: contemplados, rows: `
			rodape: Crato, 20/12/2024
			rodape: Eva Sales
			rodape: Prefeita`, column: "categoria_contemplado", want: "Audiovisual; Audiovisual"},
		{name: "a name over an office", sheet: contemplados, rows: "rodape: ||Eva Sales\nrodape: ||Gestora do fundo"},
		{name: "a name over the line", sheet: contemplados, rows: "\n\nrodape: ||Eva Sales\nrodape: ||__________"},
		{name: "name and office in one cell", sheet: contemplados, rows: "rodape: ||Eva Sales - Secretária de Cultura"},
		{name: "name and office side by side", sheet: contemplados, rows: "\n\nrodape: ||Eva Sales||Secretária de Cultura"},
		{name: "two signers", sheet: contemplados, rows: `

			rodape: ||__________||__________
			rodape: ||Eva Sales||Ivo Melo
			rodape: ||CPF: 444.555.666-77||CPF: 555.666.777-88
			rodape: ||Prefeita||Contador`},
		{name: "a signer with a CPF", sheet: contemplados, rows: "rodape: ||Assinatura\nrodape: ||Eva Sales|444.555.666-77"},
		{name: "a signer with a CPF and an office", sheet: contemplados, rows: "rodape: ||__________\nrodape: ||Eva Sales|444.555.666-77|Secretária de Cultura"},
		{name: "a label, a signer and a CPF", sheet: contemplados, rows: "\n\nrodape: |Responsável pelo preenchimento|Eva Sales|444.555.666-77"},
		{name: "an office in brackets", sheet: contemplados, rows: "\n\nrodape: ||Eva Sales (Secretária de Cultura)"},
		{name: "a footnote with money", sheet: contemplados, rows: "rodape: |* Devolvido ao Tesouro||||#300"},
		{name: "a signer over a CPF, with no line", sheet: contemplados, rows: "\n\nrodape: ||Eva Sales\nrodape: ||444.555.666-77\nrodape: ||Prefeita"},
		{name: "signers across the whole table", sheet: acoes, rows: `

			rodape: |______|______|______
			rodape: |Eva Sales|Ivo Melo|Rui Sá
			rodape: |Prefeita|Contador|Secretário`},
		{name: "labels with no colon", sheet: contemplados, rows: "rodape: |Obs.|Houve devolução|||#300\n\nrodape: |Elaborado por|Eva Sales||Data|2024-12-20"},
		{name: "labelled answers", sheet: contemplados, rows: `

			rodape: |Responsável:|Eva Sales
			rodape: |CPF:|444.555.666-77
			rodape: |Data:|2024-12-20
			rodape: |Nome:|Eva Sales|CPF:|444.555.666-77`},
		{name: "notes", sheet: contemplados, rows: `
			rodape: |Obs.: dois contemplados desistiram
			rodape: * Valores brutos
			rodape: ||Fonte: Secretaria de Cultura
			rodape: |Observação|O saldo foi devolvido
			rodape: |Obs: devolvido||||#150`},
		{name: "a plain sentence", sheet: contemplados, rows: "rodape: |Os pagamentos foram feitos em duas parcelas."},
		{name: "a sentence among records", sheet: contemplados, rows: "rodape: |Os pagamentos abaixo foram feitos em 2025.\nrecord: " + caio},
		{name: "words out of place", sheet: contemplados, rows: "rodape: |||||Brutos"},
		{name: "a remark with no full stop", sheet: contemplados, rows: "rodape: |Dados sujeitos a revisão"},
		{name: "a sentence with money", sheet: contemplados, rows: "rodape: |O valor total de R$ 1.500,00 foi devolvido ao Tesouro Nacional."},
		{name: "anything after the total", sheet: contemplados, rows: "total: ||Total|||#3500.5\nrodape: ||Eva Sales"},
		{name: "a lone date", sheet: contemplados, rows: "\n\nrodape: ||||2024-12-20"},
		{name: "a note between blocks", sheet: contemplados, rows: `
			rodape: Obs.: o edital 2 foi cancelado
			record: ` + caio, column: "categoria_contemplado", want: "Audiovisual; Audiovisual; Audiovisual"},
		{name: "a signature between blocks", sheet: contemplados, rows: `
			rodape: ___________
			rodape: Eva Sales
			rodape: Secretária de Cultura

			categoria: Dança
			cabecalho: ` + contempladosHeader + `
			record: ` + caio, column: "categoria_contemplado", want: "Audiovisual; Audiovisual; Dança"},
		{name: "a block with nobody", sheet: contemplados, rows: `
			categoria: Dança
			rodape: |Não houve contemplados
			categoria: Circo
			rodape: |Não se aplica|Não se aplica|Não se aplica|Não se aplica|Não se aplica
			categoria: Teatro
			rodape: |N/A|N/A|N/A|N/A|N/A`},
		{name: "under a profile", sheet: pessoas, rows: `
			record: ` + dora + `
			modelo: ~
			rodape: Crato, 1º de março de 2025
			rodape: Eva Sales`},
	})
}

func TestSparseRecordsAreLoaded(t *testing.T) {
	checkRows(t, []rowCase{
		{name: "among the others", sheet: contemplados, rows: `
			record: ||Caio Luz
			record: |||333.444.555-66
			record: ||Caio Luz||Nota Musical
			record: ||||Fonte Nova
			record: ||Diretor de Cena
			record: ` + caio},
		{name: "last", sheet: contemplados, rows: "record: ||Caio Luz|||#700\nrecord: ||Eva Sales|||#0\nrecord: ||Ivo Melo"},
		{name: "last, after a blank row", sheet: contemplados, rows: "\n\nrecord: ||Caio Luz\n\nrecord: ||Eva Sales|444.555.666-77"},
		{name: "before a signature", sheet: contemplados, rows: "record: ||Caio Luz\n\nrodape: ||__________\nrodape: ||Eva Sales"},
		{name: "before a signer who is named", sheet: contemplados, rows: "record: ||Caio Luz\nrodape: ||Responsável: Eva Sales"},
		{name: "as narrow as a signer", sheet: contemplados, rows: "\n\nrecord: |Edital 2|Caio Luz|333.444.555-66\n\nrecord: ||Eva Sales|444.555.666-77|Diretora de Cena"},
		{name: "apart from a signature", sheet: contemplados, rows: "rodape: ||__________\n\nrecord: |Edital 2|Caio Luz|333.444.555-66\nrecord: |Edital 2|Eva Sales|444.555.666-77"},
		{name: "starred", sheet: contemplados, rows: "record: ||*** da Luz|||#700\nrecord: |*Edital de música||||#50"},
		{name: "named after a day", sheet: editais, rows: "record: |Mostra de 20 de maio de 2024|Apoio a bandas"},
		{name: "a signature's word between records", sheet: unknown, rows: `
			cabecalho: Despesa|Fornecedor|Valor
			record: Som|Loja A|#5
			record: Assinatura de software|Loja B
			record: Luz|Loja C|#7`},
		{name: "before a total", sheet: contemplados, rows: "record: ||Caio Luz\ntotal: ||Total|||#3500.5"},
		{name: "after a total", sheet: contemplados, rows: "total: ||Total|||#3500.5\nrecord: ||Caio Luz|||#700"},
		{name: "after a signature", sheet: contemplados, rows: "rodape: ||__________\nrecord: " + caio},
		{name: "after a note", sheet: contemplados, rows: "rodape: |Obs.: suplentes abaixo\nrecord: ||Caio Luz|333.444.555-66"},
		{name: "a whole last block", sheet: contemplados, rows: "categoria: Dança\nrecord: ||Caio Luz\nrecord: ||Eva Sales",
			column: "categoria_contemplado", want: "Audiovisual; Audiovisual; Dança; Dança"},
		{name: "with words that footers have", sheet: contemplados, rows: `
			record: ||Secretaria de Samba|11.222.333/0001-44
			record: ||Nenhum de Nós|||#300
			record: |Edital 2|Caio Luz||Assinatura do Tempo|a pagar`},
		{name: "an edital with only a name", sheet: editais, rows: "record: |Edital nº 3, de 20 de maio de 2024"},
		{name: "in a profile", sheet: pessoas, rows: "record: Eva Sales\nrecord: " + dora + "\nrecord: Ivo Melo||Homem\nrecord: Rui Sá"},
		{name: "a table of offices", sheet: unknown, rows: `
			cabecalho: Cargo|Nome|Lotação
			record: Secretária de Cultura|Eva Sales|Sede
			record: Contador|Ivo Melo|Sede`},
	})
}
