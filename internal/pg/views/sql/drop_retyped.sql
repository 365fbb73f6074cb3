DROP VIEW {{.View.Ident}};
{{range $table := .View.Sources}}{{range $.Columns}}
ALTER TABLE IF EXISTS {{copyOf $table}} DROP IF EXISTS {{quote .Name}};
{{end}}{{end}}
