-- The views' rules have changed, or triggers were off for a while. Either way, what was worked out from the tables is worked out again.
UPDATE {{.Resumo}} SET regras = '';
INSERT INTO {{.EntradaAlterada}} SELECT WHERE EXISTS (SELECT FROM {{.ControleConciliacao}})
