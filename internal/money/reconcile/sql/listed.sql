SELECT hash_registro AS hash, plano_escrito AS plano, coalesce(id_anexo::text, '') AS anexo, coalesce(linha_fisica::text, '') AS linha,
    coalesce(nome_escrito, '') AS name, coalesce(documento_inteiro, '') AS document, coalesce(round(valor, 2)::text, '') AS amount
FROM contemplado WHERE plano_escrito = ANY($1)
