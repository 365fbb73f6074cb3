SELECT name,
       by_operator OR pausado_ate IS NOT NULL,
       CASE WHEN by_operator THEN nullif(pausado_operador_ate, $2) ELSE pausado_ate END,
       CASE WHEN by_operator THEN 'paused by an operator' ELSE coalesce(motivo, '') END
FROM unnest($1::text[]) WITH ORDINALITY AS known (name, position)
LEFT JOIN {{.Servico}} ON nome = name,
LATERAL (SELECT coalesce(pausado_operador_ate > now(), false) AS by_operator) operator
ORDER BY position
