package simulator

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/minc-etl/minc-etl/schemas"
)

func (s *Server) listing(report any) []item {
	switch r := get(s.PortalURL, "/anexos/relatorio-gestao/", report); {
	case r.status != 200:
		return nil
	case r.body[0] == '{':
		return []item{decode[item](r)}
	default:
		return decode[[]item](r)
	}
}

func (s *Server) download(id string) ([]byte, error) {
	return base64.StdEncoding.DecodeString(decode[item](get(s.PortalURL, "/anexos/rg/", id)).text("arquivo"))
}

func TestListingsComeInEveryShape(t *testing.T) {
	s := start(t)
	var shapes, names []string
	for report := range s.Truth().Tables[schemas.Relatorio].Rows {
		r := get(s.PortalURL, "/anexos/relatorio-gestao/", report)
		shapes = append(shapes, map[int]string{204: "204", 404: "404", 200: (r.body + "  ")[:2]}[r.status])
		names = append(names, values(s.listing(report), "nome")...)
	}
	equal(t, "shapes", set(shapes), set([]string{"204", "404", "[]", "[{", `{"`}))
	equal(t, "attachments", len(names), Tiny().Attachments)
	for _, name := range hostileNames {
		equal(t, name, slices.Contains(names, name), true)
	}
}

// The truth's records are written beside the cells; here they are read back from the served bytes.
func TestDownloadsHoldTheTruthsRecords(t *testing.T) {
	s := start(t)
	var outcomes, origins []string
	for _, a := range s.Truth().Attachments {
		content := must(s.download(a.ID))
		equal(t, "MD5", md5Hex(content), a.MD5)
		outcomes = append(outcomes, a.Status+a.Reason)
		if a.Reason != "" {
			if _, err := excelize.OpenReader(bytes.NewReader(content)); err == nil {
				t.Errorf("%s opens, but is to be refused", a.Name)
			}
			continue
		}
		sheets := readSheets(content)
		for _, r := range a.Records {
			origins = append(origins, r.Origin)
			rows := sheets[r.Sheet]
			header := rows[slices.IndexFunc(rows, func(row []string) bool { return len(row) > 1 && row[1] != "" })]
			got := Row{}
			for i, value := range rows[r.Row-1] {
				if value != "" {
					got[columnName(header[i])] = value
				}
			}
			for _, column := range []string{"categoria_edital", "categoria_contemplado", "tipo_edital"} {
				for _, above := range rows[:r.Row] {
					if r.Columns[column] != "" && len(above) > 0 && above[0] != "" {
						got[column] = above[0]
					}
				}
			}
			equal(t, a.Name, got, r.Columns)
		}
	}
	equal(t, "outcomes", set(outcomes), set([]string{"extraido", "sem_tabela", "recusadocorrompido", "recusadonao_planilha"}))
	equal(t, "origins, with both editions of LPG's profiles", len(set(origins)), 18)
}

func readSheets(content []byte) map[string][][]string {
	if text, isCSV := strings.CutPrefix(string(content), "\uFEFF"); isCSV {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma = ';'
		return map[string][][]string{"Planilha1": must(r.ReadAll())}
	}
	f := must(excelize.OpenReader(bytes.NewReader(content)))
	defer f.Close()
	sheets := map[string][][]string{}
	for _, name := range f.GetSheetList() {
		sheets[name] = must(f.GetRows(name, excelize.Options{RawCellValue: true}))
	}
	return sheets
}

func TestPooledWorkbooksAreDistinctWithinAPlan(t *testing.T) {
	s := start(t, func(c *Config) { c.Reports, c.Workbooks, c.WorkbookPool, c.TemplateRows = 4, 14, 5, 0 })
	var files, inPlan []string
	for _, a := range s.Truth().Attachments {
		files, inPlan = append(files, a.MD5), append(inPlan, a.Plan+a.MD5)
	}
	equal(t, "distinct within a plan", len(set(inPlan)), 18)
	equal(t, "shared between plans", len(set(files)) < 18, true)
}
