-- Follows current.sql. The registrations of the plans that owe no call, and have no account that a run would warn of.
SELECT id_plano_acao AS plano, id_plano_acao_dado_bancario AS cadastro
FROM current JOIN {{.Conta}} USING (id_plano_acao) WHERE consultas_devidas = 0 AND inutilizaveis = 0
