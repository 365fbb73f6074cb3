package schemas

import (
	"fmt"
	"strings"
	"text/template"
)

// SQL fills a text/template with quoted names. {{.Plano}} is the qualified name
// of the table [Plano], and so for every table and [Contemplado]; {{.RiverJob}} is River's queue,
// {{.Ledger}} the migration ledger, and {{.SchemaTransferegov}},
// {{.SchemaBBAgil}} and {{.SchemaRelatorioGestao}} the schemas.
//
// It panics on an unknown name or a malformed template, so call it in a
// package-level variable, and never on text that came from outside.
func SQL(text string) string {
	names := map[string]string{
		"SchemaTransferegov":    Quote(SchemaTransferegov),
		"SchemaBBAgil":          Quote(SchemaBBAgil),
		"SchemaRelatorioGestao": Quote(SchemaRelatorioGestao),
		"RiverJob":              Quote(SchemaTransferegov) + "." + Quote(RiverJobTable),
		"Ledger":                Quote(SchemaTransferegov) + "." + Quote(LedgerTable),
	}
	for _, entry := range registry {
		names[entry.name] = entry.table.Ident()
	}
	names["Contemplado"] = Contemplado.Ident()
	var filled strings.Builder
	tmpl, err := template.New("sql").Option("missingkey=error").Parse(text)
	if err == nil {
		err = tmpl.Execute(&filled, names)
	}
	if err != nil {
		panic(fmt.Sprintf("schemas.SQL: %v, in:\n%s", err, text))
	}
	return filled.String()
}
