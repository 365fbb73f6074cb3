-- Earlier passes count only if the source says that it has not reloaded since.
DELETE FROM {{.ControlePagina}}
WHERE entidade = $2 AND (id_execucao <> $1 OR passada NOT IN (
    SELECT passada FROM {{.ControlePagina}}
    WHERE id_execucao = $1 AND entidade = $2 AND pagina = 1 AND fonte_atualizada_em = $3 AND total_itens = $4))
