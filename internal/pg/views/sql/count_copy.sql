SELECT '{{.Source}}' AS name, (SELECT count(*) FROM {{.Source.Ident}}) AS stored, (SELECT count(*) FROM {{.}}) AS copied
WHERE {{fn "is_followed"}}('{{.Source.Ident}}')
