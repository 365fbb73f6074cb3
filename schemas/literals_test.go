package schemas_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/schemas"
)

// nameFinder finds a schema's or table's name spelt out in a piece of text.
// Some names are also plain words (a stage, a service, a settings section), so
// those count only where SQL would use them.
func nameFinder() *regexp.Regexp {
	distinctive := []string{schemas.SchemaRelatorioGestao, schemas.RiverJobTable, schemas.LedgerTable}
	plain := schemas.Schemas()
	for _, table := range schemas.All() {
		if strings.Contains(table.Name, "_") {
			distinctive = append(distinctive, table.Name)
		} else {
			plain = append(plain, table.Name)
		}
	}
	anyOf := func(names []string) string { return "(?:" + strings.Join(names, "|") + `)\b` }
	return regexp.MustCompile(strings.Join([]string{
		`\b` + anyOf(distinctive),
		`\b` + anyOf(schemas.Schemas()) + `"?\."?` + anyOf(plain),
		`\b(?:FROM|JOIN|INTO|UPDATE|TABLE|VIEW|SCHEMA|FUNCTION)\s+"?` + anyOf(plain),
		`(?i)\b(?:from|join|into|update|table|view|function)\s+"?` + anyOf(schemas.Schemas()) + `"?\."?\w+_tipado`,
		`(?i)\b(?:nspname|schemaname|table_schema|relname|tablename|table_name)\s*(?:=|in\s*\()\s*'` + anyOf(plain),
	}, "|"))
}

func TestNameFinder(t *testing.T) {
	finder := nameFinder()
	for text, want := range map[string]bool{
		"plano_acao_minc":                            true,
		"relatorio_gestao":                           true,
		`select 1 from "transferegov"."execucao"`:    true,
		"SELECT 1 FROM execucao":                     true,
		"CREATE VIEW bbagil.nova AS":                 true,
		"WHERE nspname = 'bbagil'":                   true,
		"transferegov.api_url":                       false,
		"bbagil":                                     false,
		"read from bbagil.url":                       false,
		"SELECT id_execucao FROM {{.Ocorrencia}}":    false,
		"id_relatorio_gestao, data_relatorio_gestao": false,
	} {
		if got := finder.MatchString(text); got != want {
			t.Errorf("%q: found = %t", text, got)
		}
	}
}

func TestNoTableNameIsALiteralElsewhere(t *testing.T) {
	finder, module := nameFinder(), os.DirFS("..")
	err := fs.WalkDir(module, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (strings.HasPrefix(entry.Name(), ".") ||
			slices.Contains([]string{"schemas", "migrations"}, file) || entry.Name() == "testdata"):
			return fs.SkipDir
		case entry.IsDir(), strings.HasSuffix(file, "_test.go"), path.Ext(file) != ".go" && path.Ext(file) != ".sql":
			return nil
		}
		content, err := fs.ReadFile(module, file)
		if err != nil {
			return err
		}
		for _, text := range literals(t, file, content) {
			if name := finder.FindString(text); name != "" {
				t.Errorf("%s spells out %q; take the name from package schemas", file, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

var sqlComment = regexp.MustCompile(`(?m)--.*$`)

// literals returns a Go file's strings, or a SQL file without its comments.
func literals(t *testing.T, file string, content []byte) []string {
	t.Helper()
	if path.Ext(file) == ".sql" {
		return []string{sqlComment.ReplaceAllString(string(content), "")}
	}
	tree, err := parser.ParseFile(token.NewFileSet(), file, content, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for node := range ast.Preorder(tree) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // the parser has accepted it
			texts = append(texts, text)
		}
	}
	return texts
}
