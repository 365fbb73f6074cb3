package relatorio

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzRead holds what must be true of any workbook: every row is accounted for
// once, no value of a record is lost, and the database can take names and keys.
func FuzzRead(f *testing.F) {
	f.Add(true, "Lista dos Contemplados", strings.Join([]string{
		"LPG", "Preencha tudo.", "Dança", contempladosHeader, ana, "Circo^2" + bento, "||Caio^1|||R$ 1.500,00", "|||||#7", "||Total|||#9",
		"Art. 8º|||||#5", "CNPJ|Valor pago|xmin", "11.222.333/0001-44|1,5 mil|x", "", "Crato, 2 de maio de 2024", "_______", "Prefeita",
	}, "\n"))
	f.Add(true, "2.1. PF (2)", "Nº|"+pessoaHeader+"\n|Informe o nome|Ex.: 1\n#1|"+dora+"\n#2|~|#0\nObs:|x")
	f.Add(false, "Informações", "Campo|Resposta\nUF:|CE\nTelefone\nValor|#1.5^1\nfim")
	f.Add(false, "Planilha1", "Nome^1|Dados>||Valor pago ao contemplado ou contratado^1\n|CPF|CNPJ\n|||#3\nAna|***.222.333-**||#1\nBia|||#2")
	f.Add(false, "Ações Gerais", "Som|#1\nLuz|#2\n|#3")

	plainDecimal := regexp.MustCompile(`^(-?(0|[1-9]\d*)(\.\d*[1-9])?)?$`)
	f.Fuzz(func(t *testing.T, lpg bool, name, rows string) {
		if !utf8.ValidString(name+rows) || strings.ContainsRune(rows, 0) {
			t.Skip("cells arrive as valid text")
		}
		politica := map[bool]Politica{true: LPG, false: PNAB}[lpg]
		sheet := sheetOf(name, rows)
		source := map[int][]Cell{}
		if err := sheet.Rows(func(row Row) bool { source[row.Number] = row.clone().Cells; return true }); err != nil {
			t.Fatal(err)
		}
		abas := read(t, politica, sheet, sheet)
		a := abas[0]
		if abas[1].Loaded > 0 {
			t.Error("a sheet's copy is loaded")
		}
		for i, column := range a.Columns {
			if column == "" || len(column) > maxNameBytes || !utf8.ValidString(column) || reserved[column] || slices.Contains(a.Columns[:i], column) {
				t.Errorf("bad column name %q in %q", column, a.Columns)
			}
		}
		if !plainDecimal.MatchString(a.StatedTotal) || !plainDecimal.MatchString(a.RecordsTotal) || (a.StatedTotal == "") != (a.RecordsTotal == "") {
			t.Errorf("totals %q and %q", a.StatedTotal, a.RecordsTotal)
		}

		seen, keys := map[int]bool{}, map[[2]int]bool{}
		records := recordsOf(t, a)
		for _, r := range records {
			seen[r.LinhaFisica], keys[[2]int{r.IndiceSubtabela, r.LinhaOrigem}] = true, true
			if !plainDecimal.MatchString(r.ValorNumerico) || r.IndiceSubtabela >= a.subtables {
				t.Errorf("row %d has valor_numerico %q in sub-table %d of %d", r.LinhaFisica, r.ValorNumerico, r.IndiceSubtabela, a.subtables)
			}
			stored := map[string]bool{}
			for _, value := range r.values {
				stored[value] = true
			}
			for _, cell := range source[r.LinhaFisica] {
				if !stored[cell.Text] && a.form == nil {
					t.Errorf("row %d lost its cell %s", r.LinhaFisica, cell.Letter())
				}
			}
		}
		for row, err := range a.Descartes() {
			if err != nil || seen[row.LinhaFisica] || !slices.Equal(row.Cells, source[row.LinhaFisica]) {
				t.Fatalf("set-aside row %+v, error %v", row, err)
			}
			seen[row.LinhaFisica] = true
		}
		if len(keys) != a.Loaded || len(records) != a.Loaded || a.Read != len(source) || len(seen)+a.SetAside[Modelo]+a.SetAside[SemRota] != a.Read {
			t.Errorf("%d rows, %d keys and %d streamed, against %+v", len(source), len(keys), len(seen), a)
		}
	})
}
