-- The beneficiaries of both policies: the rows of contemplado_rows.sql, and what depends on other rows.
-- The view leaves out the columns that are not declared, which are for these joins and for the reconciliation.
WITH listed AS (
{{- range $i, $table := .Sources}}{{if $i}}
    UNION ALL{{end}}
    SELECT {{template "column names" (copyOf $table).Columns}} FROM {{copyOf $table}}
    WHERE (anexo_escrito IN ({{template "repeated_files.sql" $table.Ident}})) IS NOT TRUE
{{- end}}
), doubted AS (
    SELECT id_anexo, unnest(subtabelas) AS indice_subtabela, array_to_string(alertas, ',') AS alertas, id_anexo_vigente
    FROM {{table "ControleLista"}} JOIN {{table "ControleAba"}} USING (id_anexo, indice_aba)
    WHERE alertas <> '{}'
), plano AS (
    SELECT id_plano_acao, {{fn "uf"}}(cod_ibge_uf, uf_ente_recebedor_plano_acao) AS uf FROM {{table "Plano"}}
)
SELECT listed.*, plano.uf, doubted.alertas
FROM listed
LEFT JOIN plano ON plano.id_plano_acao = listed.plano_escrito
LEFT JOIN doubted ON doubted.id_anexo = listed.anexo_escrito AND doubted.indice_subtabela = listed.indice_subtabela
-- Left out: a list whose plan has another edition of it, and an adopted row whose file has been read since.
WHERE doubted.id_anexo_vigente IS NULL AND NOT EXISTS (
    -- The inner test is made once. Without it, an empty table is opened again for every row.
    SELECT FROM (SELECT * FROM {{table "LinhaSubstituida"}} WHERE EXISTS (SELECT FROM {{table "LinhaSubstituida"}})) AS replaced
    WHERE replaced.hash_registro = listed.hash_registro AND replaced.id_anexo IS DISTINCT FROM listed.anexo_escrito)
    AND {{template "guard" .}}
