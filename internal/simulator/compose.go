package simulator

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/minc-etl/minc-etl/schemas"
)

var (
	titles = map[*policy]string{lpg: "LEI PAULO GUSTAVO - RELATÓRIO FINAL DE GESTÃO", pnab1: "POLÍTICA NACIONAL ALDIR BLANC"}

	categories = map[*policy][]string{
		lpg:   {"Art. 6º, I - Apoio a produções audiovisuais", "Art. 6º, II - Apoio a salas de cinema", "Art. 8º - Demais áreas da cultura"},
		pnab1: {"Fomento Cultural", "Obras, Reformas e Aquisição de Bens", "Subsídio a Espaços Culturais"},
	}
)

// composer writes a file's cells and, beside each record, what must be loaded from it.
type composer struct {
	spec   fileSpec
	d      dice
	cast   *cast
	policy *policy
	file   *File
	csv    bool

	subtable, line int
}

func (f *File) compose(spec fileSpec, cast *cast) (err error) {
	layout := layouts[spec.kind]
	if spec.kind == PDFNamedXLSX {
		f.Content, f.Refusal = fmt.Appendf(slices.Clone(pdfFile.Content), "%% %d\n", spec.serial), pdfFile.Refusal
		return nil
	}
	c := composer{
		spec: spec, d: newDice(spec.seed, topicWorkbook, spec.serial), cast: cast, policy: layout.policy, file: f,
		csv: layout.forms[0].name == csvSheet, subtable: -1,
	}
	if spec.kind == LPGDados && spec.serial%2 == 1 {
		layout.forms = lpgDadosAudiovisual
	}
	var sheets []*sheet
	for _, form := range layout.forms {
		sheets = append(sheets, c.sheet(form))
	}
	f.Policy = layout.policy.sheets
	if c.csv {
		f.Content, err = writeCSV(sheets[0])
		return err
	}
	f.Content, err = writeXLSX(sheets)
	if spec.kind == TruncatedXLSX {
		f.Content, f.Refusal, f.Records, f.paid = f.Content[:len(f.Content)/2], "corrompido", nil, 0
	}
	return err
}

func (c *composer) sheet(f form) *sheet {
	s, n := &sheet{name: f.name}, 1
	if f.fraction > 0 {
		n = max(2, c.spec.records/f.fraction)
	}
	c.subtable, c.line = c.subtable+1, 0
	switch f.shape {
	case listShape:
		c.list(s, f, n)
	case profileShape:
		c.profile(s, f, n)
	case plainShape:
		s.add(headers(f)...)
		for range n {
			c.record(s, f, nil, Row{})
		}
	}
	return s
}

// list writes up to three blocks under categories. LPG's lists end with one total; PNAB's have one a block.
func (c *composer) list(s *sheet, f form, n int) {
	s.add(text(titles[c.policy]))
	s.add(text("Preencha uma linha para cada item. Não altere as colunas."))
	blocks, total := min(3, 1+n/5), int64(0)
	for b, category := range categories[c.policy][:blocks] {
		if b > 0 && c.policy == pnab1 {
			c.subtable, c.line, total = c.subtable+1, 0, 0
		}
		s.add()
		s.add(text(category))
		s.add(append([]cell{{}}, headers(f)...)...)
		for range share(n, blocks, b) {
			total += c.record(s, f, []cell{{}}, Row{f.category: category})
		}
		if c.policy == pnab1 || b == blocks-1 {
			amountAt := slices.IndexFunc(s.rows[len(s.rows)-1], func(c cell) bool { return c.numeric })
			s.add(append(make([]cell, amountAt-1), text("TOTAL DE RECURSOS APLICADOS:"), amount(total))...)
		}
	}
}

// profile writes a title, the header, guidance and records. A pre-formatted sheet numbers its rows.
func (c *composer) profile(s *sheet, f form, n int) {
	head, guidance := headers(f), make([]cell, len(f.columns))
	untouched := make([]cell, len(f.columns))
	for i, col := range f.columns {
		if guidance[i] = text(col.guidance); col.guidance == chooseGuidance && i < 5 {
			untouched[i] = text("Selecione")
		}
	}
	numbered := c.spec.templateRows > 0 && slices.Contains(untouched, text("Selecione"))
	if numbered {
		head, guidance = append([]cell{text("Nº")}, head...), append([]cell{{}}, guidance...)
		s.formatted = len(head)
	}
	s.add(text(titles[c.policy]))
	s.add(head...)
	s.add(guidance...)
	for i := 1; i <= n; i++ {
		if numbered {
			c.record(s, f, []cell{amount(int64(i) * 100)}, Row{"nº": strconv.Itoa(i)})
		} else {
			c.record(s, f, nil, Row{})
		}
	}
	for i := n + 1; numbered && i <= n+c.spec.templateRows; i++ {
		s.add(append([]cell{amount(int64(i) * 100)}, untouched...)...)
	}
}

// record adds a row that starts with cells, completes columns with its values, and returns its amount.
func (c *composer) record(s *sheet, f form, cells []cell, columns Row) (cents int64) {
	d := &c.d
	who := subject{d, c.cast.person(d), c.cast.company(d), c.cast.anyone(d), cityName(d), pick(d, states).uf}
	for _, col := range f.columns {
		value := col.value(&who)
		cells, cents = append(cells, value), cents+value.cents
		if c.csv {
			value.text = value.csv()
		}
		columns[columnName(col.header)] = value.text
	}
	s.add(cells...)
	c.line++
	r := Record{Table: f.table, Origin: f.origin, Sheet: f.name, Subtable: c.subtable, Line: c.line, Row: len(s.rows), Columns: columns}
	if f.table == schemas.PlanilhaContempladosLPG || f.table == schemas.PlanilhaContempladosPNAB {
		r.Amount = decimal(cents)
		c.file.paid += cents
	}
	c.file.Records = append(c.file.Records, r)
	return cents
}

func headers(f form) []cell {
	cells := make([]cell, len(f.columns))
	for i, col := range f.columns {
		cells[i] = text(col.header)
	}
	return cells
}

// columnName is a header in lower case, cut at PostgreSQL's 63 bytes.
func columnName(header string) string {
	name := strings.ToLower(header)
	return strings.ToValidUTF8(name[:min(len(name), 63)], "")
}
