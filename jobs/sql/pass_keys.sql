SELECT count(DISTINCT chave COLLATE "C")
FROM {{.ControlePagina}}, unnest(chaves) chave WHERE id_execucao = $1 AND entidade = $2
