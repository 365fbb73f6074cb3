{{define "column names"}}{{range $i, $column := .}}{{if $i}}, {{end}}{{quote .Name}}{{end}}{{end}}

{{/* These take a copy's key, whose values the trigger holds in the arrays keys_0, keys_1 and so on. */}}
{{define "source key"}}{{range $i, $key := .}}{{if $i}}, {{end}}{{quote .InSource}}{{end}}{{end}}
{{define "arrays"}}{{range $i, $key := .}}{{if $i}}, {{end}}keys_{{$i}}{{end}}{{end}}
{{define "collect keys"}}{{range $i, $key := .}}{{if $i}}, {{end}}array_agg({{quote .InSource}}){{end}} INTO {{template "arrays" .}}{{end}}
{{define "keys"}}unnest({{template "arrays" .}}) AS changed ({{template "column names" .}}){{end}}
{{/* With a plain = on the first column, the planner would drop an ORDER BY on it. */}}
{{define "same key"}}{{range $i, $key := .}}
    {{- if $i}} AND copied.{{quote .Name}} = changed.{{quote .Name}}{{else}}copied.{{quote .Name}} = ANY(ARRAY[changed.{{quote .Name}}]){{end}}
{{- end}}{{end}}
