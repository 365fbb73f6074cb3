-- An account keeps the registration that its checkpoints have. With none, a run could
-- choose another, and load its history a second time beside these rows.
INSERT INTO {{.ControleExtrato}} (id_plano_acao, id_plano_acao_dado_bancario, periodo_inicial, periodo_final, status, mensagem_erro)
SELECT DISTINCT ON (1, 2) id_plano_acao, id_plano_acao_dado_bancario, periodo_inicial, periodo_final, 'erro', 'adopted from Airflow with no checkpoint'
FROM {{.Extrato}} e
WHERE periodo_inicial ~ '^[0-9]{4}-[0-9]{2}-01$' AND periodo_final IS NOT NULL AND NOT EXISTS (
    SELECT FROM {{.ControleExtrato}} c WHERE c.id_plano_acao = e.id_plano_acao AND c.id_plano_acao_dado_bancario = e.id_plano_acao_dado_bancario)
ORDER BY 1, 2, 3 DESC
