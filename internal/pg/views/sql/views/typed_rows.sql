-- The rows of a silver view: every column of a table, typed, with CPFs masked.
SELECT {{range .View.Columns}}
    {{- $name := quote .Name}}
    {{if eq .Name "beneficiarydocumentid"}}
        {{- /* The bank drops leading zeros, so length does not tell a CPF from a CNPJ. */ -}}
        {{fn "mask_document"}}({{$name}}, CASE beneficiarypersontype WHEN '1' THEN 'CPF' WHEN '2' THEN 'CNPJ' END)
    {{- else}}{{shown . $name}}{{end}} AS {{$name}},
{{- end}}
    {{range $i, $key := .Key}}{{if $i}}, {{end}}{{quote .InSource}} AS {{quote .Name}}{{end}}
FROM {{.Source.Ident}}
