WITH trouble AS (
    SELECT etapa, bool_or(nivel = 'erro') AS failed
    FROM {{.Ocorrencia}} WHERE id_execucao = $1 GROUP BY etapa
), marked AS (
    UPDATE {{.LineageAudit}} SET status = CASE WHEN failed THEN 'error' ELSE 'warning' END
    FROM trouble WHERE id_execucao = $1 AND asset_name = trouble.etapa
)
UPDATE {{.Execucao}} SET terminada_em = clock_timestamp(), status = CASE
    WHEN EXISTS (SELECT FROM trouble WHERE failed) THEN 'erro'
    WHEN EXISTS (SELECT FROM trouble)
      OR EXISTS (SELECT FROM {{.Verificacao}} WHERE id_execucao = $1 AND status <> 'ok') THEN 'aviso'
    ELSE 'ok' END
WHERE id = $1
RETURNING status
