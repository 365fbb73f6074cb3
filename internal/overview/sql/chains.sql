SELECT chain.cadeia, first_asked, last_good, coalesce(last.id, 0), coalesce(last.status, ''),
       (SELECT count(*) FROM {{.Verificacao}} WHERE id_execucao = last.id AND status <> 'ok')
FROM (
    SELECT cadeia, min(criada_em) AS first_asked, max(id) FILTER (WHERE terminada_em IS NOT NULL) AS last_id,
           max(terminada_em) FILTER (WHERE status IN ('ok', 'aviso') AND etapa = cadeia AND escopo - 'force' = '{}') AS last_good
    FROM {{.Execucao}} GROUP BY cadeia
) chain
LEFT JOIN {{.Execucao}} last ON last.id = last_id
ORDER BY 1
