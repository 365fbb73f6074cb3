-- +goose Up
-- The views now read typed copies, which have indexes of their own, so those on the tables' ids as numbers serve no query.
-- +goose StatementBegin
DO $$
DECLARE
    unused regclass;
BEGIN
    FOR unused IN
        SELECT DISTINCT index.oid FROM pg_depend JOIN pg_class AS index ON classid = 'pg_class'::regclass AND objid = index.oid
        WHERE refobjid = 'transferegov.minc_etl_bigint'::regproc AND relkind = 'i' AND relname ~ '_minc_etl_bigint_idx1?$'
            AND relnamespace::regnamespace::text IN ('transferegov', 'bbagil', 'relatorio_gestao') AND pg_has_role(relowner, 'USAGE')
    LOOP
        EXECUTE format('DROP INDEX %s', unused);
    END LOOP;
END
$$;
-- +goose StatementEnd
