-- The statements that give this role the schemas ($1), the tables and views ($2), and the
-- product's plumbing. The former owner is often dbt's role too, so it keeps CREATE, to build
-- its models, and SELECT, since a view reads with its owner's rights.
SELECT statement FROM (
    SELECT 0 AS step, CASE
        WHEN n.oid IS NULL THEN format('CREATE SCHEMA %I AUTHORIZATION %I;', name, current_user)
        ELSE format('ALTER SCHEMA %1$I OWNER TO %2$I; GRANT USAGE, CREATE ON SCHEMA %1$I TO %3$s;', name, current_user, nspowner::regrole) END
    FROM unnest($1::text[]) name LEFT JOIN pg_namespace n ON nspname = name
    WHERE NOT coalesce(has_schema_privilege(n.oid, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE'),
                       has_database_privilege(current_database(), 'CREATE'))
    UNION ALL
    SELECT step, statement
    FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace,
    LATERAL (VALUES
        (1, format('ALTER TABLE %I.%I OWNER TO %I;', nspname, relname, current_user)),
        (2, format('GRANT SELECT ON %I.%I TO %s;', nspname, relname, relowner::regrole))) remedy (step, statement)
    WHERE (nspname || '.' || relname = ANY($2) OR nspname = ANY($1) AND relkind = 'r' AND (relname ~ '^minc_etl_' OR n.oid = to_regnamespace('{{.SchemaTransferegov}}') AND relname ~ '^river_'))
      AND NOT pg_has_role(relowner, 'USAGE')
    UNION ALL
    -- A trigger's function runs as its owner, which must not stay an administrator.
    SELECT 3, format('ALTER FUNCTION %I.%I(%s) OWNER TO %I;', nspname, proname, pg_get_function_identity_arguments(p.oid), current_user)
    FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
    WHERE nspname = ANY($1) AND NOT pg_has_role(proowner, 'USAGE') AND (
        n.oid = to_regnamespace('{{.SchemaTransferegov}}') AND proname ~ '^(minc_etl|river)_'
        OR nspname || '.' || substring(proname FROM '^calcular_(.*)') = ANY($2)
        OR p.oid IN (SELECT tgfoid FROM pg_trigger WHERE tgname ~ '^(seguir|anotar|vencer|descartar)_(.*_)?(insert|update|delete|truncate)$'))
) remedy (step, statement)
ORDER BY step, statement
