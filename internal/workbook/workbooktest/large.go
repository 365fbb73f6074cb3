package workbooktest

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
)

// LargeColumns is the width of the records in Large.
const LargeColumns = 25

// The styles of Large, by their place in largeCodes.
const (
	_ = iota
	moneyStyle
	dateStyle
	postcodeStyle
)

var largeCodes = []string{"General", `"R$"\ #,##0.00`, "dd/mm/yyyy", `00000\-000`}

// largeColumn makes values in one of three ways.
type largeColumn struct {
	header  string
	unique  func(r *rand.Rand, record int) string
	choices []string
	number  func(r *rand.Rand, record int) float64
	style   int
}

func oneOf(r *rand.Rand, choices []string) string { return choices[r.IntN(len(choices))] }

func between(low, high int, unit float64) func(*rand.Rand, int) float64 {
	return func(r *rand.Rand, _ int) float64 { return float64(low+r.IntN(high-low+1)) / unit }
}

func numbered(format string, count int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i+1)
	}
	return texts
}

func largeLayout() [LargeColumns]largeColumn {
	given := strings.Fields("Ana João Maria José Antônio Francisca Luís Conceição Sebastião Márcia Otávio Inês Paulo Lúcia Caio Helena")
	family := strings.Fields("Silva Santos Araújo Gonçalves Souza Brandão Lima Conceição Pereira Magalhães Rocha Simões Alves Teixeira Nóbrega Dias")
	themes := strings.Fields("Cirandas Memórias Vozes Tambores Retratos Caminhos Saberes Histórias")
	yesNo := []string{"Sim", "Não"}
	return [...]largeColumn{
		{header: "Nome do edital", choices: numbered("Edital %02d/2023 - Fomento à cultura", 40)},
		{header: "Nome do(a) contemplado(a)", unique: func(r *rand.Rand, _ int) string {
			return oneOf(r, given) + " " + oneOf(r, given) + " " + oneOf(r, family) + " de " + oneOf(r, family) + " " + oneOf(r, family)
		}},
		{header: "CPF ou CNPJ", unique: func(r *rand.Rand, _ int) string {
			return fmt.Sprintf("%03d.%03d.%03d-%02d", r.IntN(1000), r.IntN(1000), r.IntN(1000), r.IntN(100))
		}},
		{header: "Nome do projeto", unique: func(r *rand.Rand, record int) string {
			return oneOf(r, themes) + " do Sertão, edição " + strconv.Itoa(record)
		}},
		{header: "Valor pago", number: between(100_000, 5_000_000, 100), style: moneyStyle},
		{header: "Link da publicação do resultado do edital", unique: func(_ *rand.Rand, record int) string {
			return "https://diario.example/edicao/" + strconv.Itoa(record)
		}},
		{header: "Inscrição", number: func(_ *rand.Rand, record int) float64 { return float64(record) }},
		{header: "E-mail", unique: func(_ *rand.Rand, record int) string { return "agente" + strconv.Itoa(record) + "@cultura.example" }},
		{header: "Endereço", unique: func(r *rand.Rand, _ int) string {
			return "Rua " + oneOf(r, given) + " " + oneOf(r, family) + ", " + strconv.Itoa(r.IntN(9000))
		}},
		{header: "CEP", number: between(1_000_000, 99_999_999, 1), style: postcodeStyle},
		{header: "Cidade", choices: numbered("Município %d", 600)},
		{header: "UF", choices: strings.Fields("AC AL AM BA CE DF GO MA MG PA PB PE PR RJ RS SP")},
		{header: "Segmento", choices: strings.Fields("Audiovisual Música Teatro Dança Artesanato Literatura Circo Patrimônio")},
		{header: "Modalidade", choices: []string{"Fomento", "Prêmio", "Bolsa"}},
		{header: "Gênero", choices: []string{"Mulher", "Homem", "Não binário", "Não informado"}},
		{header: "Cota", choices: yesNo},
		{header: "Zona rural", choices: yesNo},
		{header: "Situação", choices: []string{"Concluído", "Em execução", "Em análise"}},
		{header: "Data de inscrição", number: between(45108, 45199, 1), style: dateStyle},
		{header: "Data do resultado", number: between(45200, 45290, 1), style: dateStyle},
		{header: "Data do pagamento", number: between(45291, 45650, 1), style: dateStyle},
		{header: "Nota", number: between(500, 1000, 10)},
		{header: "Parcelas", number: between(1, 4, 1)},
		{header: "Público estimado", number: between(20, 900, 1)},
		{header: "Equipe", number: between(1, 30, 1)},
	}
}

// Large streams the .xlsx of the benchmarks: an LPG `Lista dos Contemplados` with
// a title on row 1, a category on row 2, the header on row 3, and then so many
// records, in columns B to Z. Six columns hold a new shared string in every
// record, nine repeat a few, seven are numbers and three dates. The same count
// always gives the same values.
func Large(w io.Writer, records int) error {
	// A zip takes one part at a time, so the values are made once for each.
	nowhere := bufio.NewWriter(io.Discard)
	return streamXLSX(w,
		func(sheet *bufio.Writer) { writeLarge(sheet, nowhere, records) },
		func(shared *bufio.Writer) { writeLarge(nowhere, shared, records) })
}

// EmptyRows streams an .xlsx with a header and then so many rows of 25 styled,
// empty cells.
func EmptyRows(w io.Writer, rows int) error {
	var cells strings.Builder
	for col := range LargeColumns {
		fmt.Fprintf(&cells, `<c r="%c#" s="1"/>`, 'A'+col)
	}
	return repeatRow(w, rows, cells.String())
}

// FarCells streams an .xlsx with a header and then so many rows that hold a text
// in column A and a number in column XFD.
func FarCells(w io.Writer, rows int) error {
	return repeatRow(w, rows, `<c r="A#" t="inlineStr"><is><t>Edital #</t></is></c><c r="XFD#"><v>#</v></c>`)
}

// repeatRow writes cells on every row, with its number for each #.
func repeatRow(w io.Writer, rows int, cells string) error {
	return streamXLSX(w, func(sheet *bufio.Writer) {
		put(sheet, xmlHeader, "<worksheet", mainNamespace, `><sheetData><row r="1"><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`)
		for row := 2; row <= rows+1; row++ {
			put(sheet, strings.ReplaceAll(`<row r="#">`+cells+"</row>", "#", strconv.Itoa(row)))
		}
		put(sheet, "</sheetData></worksheet>")
	}, func(shared *bufio.Writer) {
		put(shared, xmlHeader, "<sst", mainNamespace, "><si><t>Nome do edital</t></si><si><t>Nome do(a) contemplado(a)</t></si></sst>")
	})
}

func streamXLSX(w io.Writer, sheet, shared func(*bufio.Writer)) error {
	archive := zip.NewWriter(w)
	write := func(name string, content func(*bufio.Writer)) error {
		part, err := archive.Create(name)
		if err != nil {
			return err
		}
		buffered := bufio.NewWriterSize(part, 64<<10)
		content(buffered)
		return buffered.Flush()
	}
	for _, part := range xlsxFrame([]Sheet{{Name: "Lista dos Contemplados"}}, largeCodes) {
		if err := write(part.Name, func(out *bufio.Writer) { put(out, part.Content) }); err != nil {
			return err
		}
	}
	return errors.Join(write("xl/worksheets/sheet1.xml", sheet), write("xl/sharedStrings.xml", shared), archive.Close())
}

// put leaves a write error in the writer, for Flush to report.
func put(out *bufio.Writer, pieces ...string) {
	for _, piece := range pieces {
		_, _ = out.WriteString(piece)
	}
}

func writeLarge(sheet, shared *bufio.Writer, records int) {
	count, repeated, row := 0, map[string]string{}, ""
	add := func(text string) string {
		put(shared, "<si><t>", text, "</t></si>")
		count++
		return strconv.Itoa(count - 1)
	}
	intern := func(text string) string {
		if repeated[text] == "" {
			repeated[text] = add(text)
		}
		return repeated[text]
	}
	cell := func(col int, attributes, value string) {
		put(sheet, `<c r="`, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[col:col+1], row, attributes, value, "</v></c>")
	}
	const asString = `" t="s"><v>`
	put(shared, xmlHeader, "<sst", mainNamespace, ">")
	put(sheet, xmlHeader, "<worksheet", mainNamespace, `><dimension ref="A1:Z`, strconv.Itoa(records+3), `"/><sheetData>`)
	layout, random := largeLayout(), rand.New(rand.NewPCG(1, 2))
	top := []string{"LEI PAULO GUSTAVO - RELATÓRIO FINAL DE GESTÃO", "Art. 6º, I - Apoio a produções audiovisuais"}
	for number := 1; number <= records+3; number++ {
		row = strconv.Itoa(number)
		put(sheet, `<row r="`, row, `" spans="1:26">`)
		for i, column := range layout {
			switch {
			case number <= len(top):
				if i == 0 {
					cell(0, asString, intern(top[number-1]))
				}
			case number == 3:
				cell(i+1, asString, intern(column.header))
			case column.unique != nil:
				cell(i+1, asString, add(column.unique(random, number-3)))
			case column.choices != nil:
				cell(i+1, asString, intern(oneOf(random, column.choices)))
			default:
				cell(i+1, `" s="`+strconv.Itoa(column.style)+`"><v>`, decimal(column.number(random, number-3)))
			}
		}
		put(sheet, "</row>")
	}
	put(sheet, "</sheetData></worksheet>")
	put(shared, "</sst>")
}
