package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
)

// schemaProject is a migrated database and, in the working folder, a dbt project
// whose sources link one table to the generated architecture workbook.
type schemaProject struct {
	*testing.T
	url string
}

func newSchemaProject(t *testing.T) schemaProject {
	p := schemaProject{t, pgtest.MigratedURL(t)}
	t.Chdir(t.TempDir())
	p.expect(exitDone, "docs --xlsx models/arquitetura.xlsx")
	p.write("models/sources.yml", `version: 2
sources:
  - name: relatorio_gestao
    tables:
      - name: planilha_dados_lpg
        meta: {arch_url: arquitetura.xlsx}
  - name: bbagil
    tables:
      - name: fato_bbagil
`)
	p.expect(exitDone, "dbt models/sources.yml")
	return p
}

func (p schemaProject) expect(status int, args string, says ...string) string {
	p.Helper()
	return expectExit(p.T, status, append(strings.Fields("schema "+args), "--database-url", p.url), says...)
}

func (p schemaProject) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p schemaProject) write(file, content string) {
	p.Helper()
	p.must(os.WriteFile(file, []byte(content), 0o640))
}

func (p schemaProject) read(file string) string {
	p.Helper()
	content, err := os.ReadFile(file)
	p.must(err)
	return string(content)
}

func (p schemaProject) asAdmin(sql string) {
	p.Helper()
	_, err := pgtest.Connect(p.T, pgtest.Admin(p.T, p.url)).Exec(p.Context(), sql)
	p.must(err)
}

func (p schemaProject) editSheet(cells map[string]string) {
	p.Helper()
	book, err := excelize.OpenFile("models/arquitetura.xlsx")
	p.must(err)
	defer book.Close()
	for cell, text := range cells {
		p.must(book.SetCellStr("planilha_dados_lpg", cell, text))
	}
	p.must(book.Save())
}

// comments returns the comments in the database, by table and column.
func (p schemaProject) comments() map[string]string {
	p.Helper()
	var comments map[string]string
	p.must(pgtest.Connect(p.T, p.url).QueryRow(p.Context(), `
		SELECT coalesce(json_object_agg(concat_ws('.', relname, attname), description), '{}')
		FROM pg_description JOIN pg_class c ON c.oid = objoid AND classoid = 'pg_class'::regclass
		LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid WHERE relname !~ '^minc_etl_'`).Scan(&comments))
	return comments
}

func TestSchemaCheck(t *testing.T) {
	p := newSchemaProject(t)
	p.expect(exitDone, "check --dbt models", "No drift, 1 warning", "bbagil.fato_bbagil", fmt.Sprint(19+len(runs.Complementos.Tables())+len(runs.Conciliacao.Tables()), " dbt sources and 1 sheet"))
	p.expect(exitUsage, "check --dbt modelos", "--dbt", "modelos")
	p.expect(exitUsage, "check --dbt "+t.TempDir(), "declares no source")

	p.asAdmin(`ALTER TABLE relatorio_gestao.planilha_dados_lpg RENAME cidade TO municipio`)
	var report struct {
		Failed   bool
		Findings []struct {
			Column       string
			In           map[string]bool
			LikelyRename string `json:"likely_rename"`
		}
	}
	p.must(json.Unmarshal([]byte(p.expect(exitFailed, "check --dbt models/sources.yml --json")), &report))
	if f := report.Findings[0]; !report.Failed || f.Column != "cidade" || f.LikelyRename != "municipio" ||
		f.In["database"] || !f.In["schemas"] || !f.In["dbt"] || !f.In["sheet"] {
		t.Errorf("report = %+v", report)
	}

	p.must(os.Remove("models/arquitetura.xlsx"))
	p.expect(exitFailed, "check --dbt models", "the sheet is gone", "renamed to municipio?")

	p.url = pgtest.Empty(t)
	p.expect(exitFailed, "check", "the table is not in the database", "minc-etl migrate")
}

func TestSchemaPublish(t *testing.T) {
	p := newSchemaProject(t)
	const typed = "D'Ávila disse: \"100%\" \\n $$ ;\n-- segunda linha"
	p.asAdmin(`ALTER TABLE relatorio_gestao.planilha_dados_lpg ADD "tem ""mei""?" text, ADD bairro text;
		COMMENT ON COLUMN relatorio_gestao.planilha_dados_lpg.bairro IS 'Escrito à mão.'`)
	p.editSheet(map[string]string{"C2": typed, "C3": "", "A90": `Tem "MEI"?`, "C90": "Se é microempreendedor.", "A91": "sumiu"})
	wantUntouched := func() {
		t.Helper()
		if comments := p.comments(); len(comments) != 1 {
			t.Fatalf("%d comments; want only the one written by hand", len(comments))
		}
	}

	p.expect(exitFailed, "publish --dbt models", "sumiu", "nothing was published")
	p.editSheet(map[string]string{"A91": ""})
	p.expect(exitDone, "publish --dbt models --dry-run", `COMMENT ON TABLE "bbagil"."extrato_bbagil" IS`, "nothing was written")
	wantUntouched()

	// One of the last tables refuses, after most comments were set.
	p.asAdmin("ALTER TABLE relatorio_gestao.linha_descartada OWNER TO CURRENT_USER")
	p.expect(exitFailed, "publish --dbt models", "nothing was published", "table's owner")
	wantUntouched()

	p.url = pgtest.Admin(t, p.url)
	p.expect(exitDone, "publish --dbt models", "Descriptions published")
	comments := p.comments()
	for name, want := range map[string]string{
		"planilha_dados_lpg.hash_registro": typed,
		"planilha_dados_lpg.id_anexo":      "Anexo de que o registro foi lido.",
		`planilha_dados_lpg.tem "mei"?`:    "Se é microempreendedor.",
		"planilha_dados_lpg.bairro":        "Escrito à mão.",
		"plano_acao_meta_minc":             "Metas em que cada plano de ação reparte o seu valor, uma por linha.",
	} {
		if comments[name] != want {
			t.Errorf("comment on %s = %q; want %q", name, comments[name], want)
		}
	}
	p.expect(exitDone, "publish --dbt models", "already has every description")
}

func TestSchemaDbt(t *testing.T) {
	p := schemaProject{T: t}
	t.Chdir(t.TempDir())
	p.expect(exitFailed, "dbt new/sources.yml --check", "Would add bbagil.extrato_bbagil")
	if _, err := os.Stat("new"); err == nil {
		t.Error("--check wrote something")
	}
	p.expect(exitDone, "dbt new/sources.yml", "Added bbagil.extrato_bbagil")
	p.expect(exitDone, "dbt new/sources.yml --check", "up to date")

	const broken = "sources:\n  - name: a\n   tables: [\n"
	p.write("broken.yml", broken)
	if p.expect(exitFailed, "dbt broken.yml", "broken.yml does not parse", "line"); p.read("broken.yml") != broken {
		t.Error("a file that does not parse was changed")
	}

	p.write("real.yml", "# nosso\n")
	p.must(os.Chmod("real.yml", 0o640))
	p.must(os.Symlink("real.yml", "link.yml"))
	p.expect(exitDone, "dbt link.yml")
	if info, err := os.Stat("real.yml"); err != nil || info.Mode().Perm() != 0o640 || !strings.HasPrefix(p.read("real.yml"), "# nosso\nversion: 2\nsources:") {
		t.Errorf("the linked file: %v, %v", info, err)
	}
}

func TestSchemaDocs(t *testing.T) {
	p := schemaProject{T: t}
	t.Chdir(t.TempDir())
	p.expect(exitDone, "docs", "Wrote docs/dictionary.md")
	if page := p.expect(exitDone, "docs -o -", "## bbagil.extrato_bbagil"); page != p.read(filepath.Join("docs", "dictionary.md")) {
		t.Error("the file and standard output differ")
	}
	p.expect(exitUsage, "docs --xlsx arquitetura.csv", ".xlsx")
	p.expect(exitDone, "docs --xlsx models/arquitetura.xlsx")
	p.expect(exitDone, "docs --xlsx models/arquitetura.xlsx")
	p.editSheet(map[string]string{"C2": "Texto de uma analista."})
	p.expect(exitUsage, "docs --xlsx models/arquitetura.xlsx", "--force")
	p.expect(exitDone, "docs --xlsx models/arquitetura.xlsx --force")
}
