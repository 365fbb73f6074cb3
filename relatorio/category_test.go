package relatorio

import "testing"

func TestCategories(t *testing.T) {
	const (
		category = "categoria_contemplado"
		table    = "\ncabecalho: " + contempladosHeader + "\nrecord: " + ana
		fromA    = "cabecalho: Nome do edital|Breve descrição do edital|Valor total do edital"
	)
	checkRows(t, []rowCase{
		{"the last text above the header", emptyList, "titulo: Crato\ntitulo: Ano de 2024\ncategoria: Dança" + table, category, "Dança"},
		{"not the first row", emptyList, "titulo: Dança" + table, category, "NULL"},
		{"not a title after blank rows", emptyList, "\n\ntitulo: Pagamentos de 2024" + table, category, "NULL"},
		{"not guidance", emptyList, "titulo: Crato\ntitulo: Pagamentos\ninstrucao: Preencha uma linha por item." + table, category, "NULL"},
		{"not the title under a letterhead", emptyList, "titulo: Crato\ntitulo: LEI PAULO GUSTAVO - RELATÓRIO FINAL" + table, category, "NULL"},
		{"a title's words, after the guidance", emptyList, "titulo: LEI PAULO GUSTAVO\ninstrucao: Preencha uma linha por item.\ncategoria: Lei Paulo Gustavo - Audiovisual" + table,
			category, "Lei Paulo Gustavo - Audiovisual"},
		{"over guidance", emptyList, "titulo: LPG\ncategoria: Art. 8º - Demais áreas\ninstrucao: Preencha uma linha por item." + table, category, "Art. 8º - Demais áreas"},
		{"with its budget", emptyList, "titulo: LPG\ncategoria: Art. 6º|||||#9000" + table + "\ncategoria: Art. 8º|||||#5000" + table, category, "Art. 6º; Art. 8º"},
		{"empty blocks", contemplados, "categoria: Dança\ncabecalho: " + contempladosHeader + "\ncategoria: Circo\ncategoria: Teatro" + table + "\ncategoria: Art. 8º",
			category, "Audiovisual; Audiovisual; Teatro"},
		{"under the header", emptyList, "cabecalho: " + contempladosHeader + "\ncategoria: Dança\nrecord: " + ana, category, "Dança"},
		{"beside the records", contemplados, "record: Dança" + caio + "\nrecord: " + ana + "\nrecord: Circo^1" + bento + "\nrecord: " + caio,
			category, "Audiovisual; Audiovisual; Dança; Dança; Circo; Circo"},
		{"beside the records, it is no value", contemplados, "record: Dança" + caio, "coluna_a", "NULL; NULL; NULL"},
		{"beside the header", emptyList, "cabecalho: Dança^2" + contempladosHeader + "\nrecord: " + ana + "\nrecord: " + bento + "\ncabecalho: Circo" + contempladosHeader + "\nrecord: " + caio,
			category, "Dança; Dança; Circo"},
		{"beside the first header only", emptyList, "cabecalho: Dança" + contempladosHeader + "\nrecord: " + ana, category, "Dança"},
		{"not a line of the letterhead", emptyList, "titulo: LPG\ntitulo: Município: Crato" + table, category, "NULL"},
		{"a labelled column A is a value", emptyList, "cabecalho: Categoria" + contempladosHeader + "\nrecord: Dança" + ana, "categoria", "Dança"},
		{"the table moved right", emptyList, "titulo: |LPG\ncategoria: |Dança\ncabecalho: |" + contempladosHeader + "\nrecord: |" + ana + "\ncategoria: |Circo\nrecord: |" + caio,
			category, "Dança; Circo"},
		{"merged across the table", contemplados, "categoria: |Suplentes>\nrecord: " + caio, category, "Audiovisual; Audiovisual; Suplentes"},
		{"a title repeated on each page", contemplados, "titulo: LEI PAULO GUSTAVO" + table, category, "Audiovisual; Audiovisual; Audiovisual"},
		{"with words that signatures have", contemplados, "categoria: Gestor cultural" + table, category, "Audiovisual; Audiovisual; Gestor cultural"},
		{"a table that starts in column A", kindOfSheet{LPG, "Lista dos Editais", "titulo: LPG\ncategoria: Dança\n" + fromA}, `
			record: Edital 1|Apoio|#10
			record: Edital 2
			categoria: Circo
			record: Edital 3|Apoio|#10`, "categoria_edital", "Dança; Dança; Circo"},
	})
}
