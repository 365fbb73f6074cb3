INSERT INTO {{.Ocorrencia}} (id_execucao, nivel, etapa, item, mensagem)
SELECT id_execucao, 'erro', etapa, 'queue',
       format('%s jobs were cancelled or deleted in the queue before they were done; run the stage again',
              tarefas - concluidas - falhas)
FROM {{.ExecucaoEtapa}}
WHERE id_execucao = $1 AND tarefas > concluidas + falhas
ON CONFLICT DO NOTHING
