-- PostgreSQL lets a replacement only add columns at the end, so the stored ones
-- keep their places, and one that is no longer declared stays as NULL.
CREATE OR REPLACE VIEW {{.View.Ident}} AS
SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{if .Retired}}NULL::{{.Type}} AS {{end}}{{quote .Name}}{{end}}
FROM (
{{.Query}}
) AS defined
