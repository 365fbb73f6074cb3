-- What each row of a list says by itself. Where a table has several columns for one
-- thing, the first with a value wins: the role, and then what Airflow loaded. Beside a CNPJ,
-- a CPF is the representative's. OFFSET 0 keeps the document from being worked out once for each use.
SELECT said.politica,
    {{fn "bigint"}}(id_plano_acao) AS id_plano_acao,
    cod_ibge,
    {{fn "mask_text"}}(said.edital, false) AS edital,
    {{fn "mask_text"}}(said.nome, true) AS nome,
    CASE length(said.documento) WHEN 11 THEN 'CPF' WHEN 14 THEN 'CNPJ' END AS tipo_documento,
    {{fn "documento_publico"}}(said.documento) AS documento,
    CASE WHEN said.documento IS NOT NULL THEN {{fn "documento_valido"}}(said.documento)
         -- Digits that make no document are an invalid one, unless they came masked.
         WHEN said.documento_escrito ~ '[0-9]' AND said.documento_escrito !~* '[*#•]|xx' THEN false
    END AS documento_valido,
    {{fn "amount"}}(valor_numerico) AS valor,
    {{fn "mask_text"}}(said.categoria, false) AS categoria,
    {{fn "mask_text"}}(said.projeto, false) AS projeto,
    {{fn "bigint"}}(id_programa) AS id_programa,
    {{fn "bigint"}}(id_relatorio_gestao) AS id_relatorio_gestao,
    {{fn "bigint"}}(id_anexo) AS id_anexo,
    {{fn "mask_text"}}(nome_arquivo_origem, false) AS nome_arquivo_origem,
    url_origem,
    {{fn "mask_text"}}(aba_origem, false) AS aba_origem,
    tabela_origem,
    {{fn "integer"}}(linha_fisica) AS linha_fisica,
    hash_registro,
    {{fn "timestamptz"}}(dt_ingest) AS dt_ingest,
    {{fn "id_pessoa"}}(said.documento, said.chave) AS id_pessoa,
    coalesce(id_plano_acao, '') AS plano_escrito, id_anexo AS anexo_escrito, indice_subtabela,
    said.nome AS nome_escrito, said.documento AS documento_inteiro
FROM {{.Source.Ident}}, LATERAL (
{{- if eq .Source.Ident (table "PlanilhaContempladosLPG")}}
    SELECT text 'LPG' AS politica,
        "nome do edital" AS edital,
        coalesce(nome_contemplado, "nome do(a) contemplado(a)") AS nome,
        categoria_contemplado AS categoria,
        "nome do projeto" AS projeto,
        coalesce(
            {{fn "documento"}}(documento_contemplado, NULL),
            {{fn "documento"}}("cpf ou cnpj", NULL),
            {{fn "documento"}}(cnpj, 'CNPJ')) AS documento,
        concat("cpf ou cnpj", cnpj, documento_contemplado) AS documento_escrito,
{{- else}}
    SELECT text 'PNAB' AS politica,
        coalesce("nome do edital", "número e título do edital") AS edital,
        nome_contemplado AS nome,
        tipo_edital AS categoria,
        "nome da atividade" AS projeto,
        coalesce(
            {{fn "documento"}}(documento_contemplado, NULL),
            {{fn "documento"}}("cpf ou cnpj", NULL),
            {{fn "documento"}}("cpf/ cnpj", NULL),
            {{fn "documento"}}(cnpj, 'CNPJ'),
            {{fn "documento"}}(cpf, 'CPF'),
            {{fn "documento"}}("cpf (anonimizado)", 'CPF')) AS documento,
        concat("cpf ou cnpj", "cpf/ cnpj", cnpj, cpf, "cpf (anonimizado)", documento_contemplado) AS documento_escrito,
{{- end}}
        (SELECT decode(chave, 'hex') FROM {{table "ChavePessoa"}}) AS chave
    OFFSET 0) AS said
