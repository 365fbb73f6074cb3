-- A copy is changed in place, like any table on which others may have built.
CREATE TABLE IF NOT EXISTS {{.}} (
    {{- range .Key}}{{quote .Name}} text{{if ne .Name .InSource}} COLLATE "C"{{end}}, {{end}}PRIMARY KEY ({{template "column names" .Key}}));
ALTER TABLE {{.}} {{range $i, $column := .Columns}}{{if $i}}, {{end}}ADD IF NOT EXISTS {{quote .Name}} {{.Type}}{{end}};
COMMENT ON TABLE {{.}} IS 'Cópia tipada de {{.Source.Name}}, mantida por gatilhos. É interna: leia {{.View.Name}}, e não escreva nela.';

-- The planner inlines this. Its body keeps the source's columns from being dropped or retyped behind the triggers' back.
DROP FUNCTION IF EXISTS {{.Function "calcular"}};
CREATE FUNCTION {{.Function "calcular"}}() RETURNS TABLE ({{range $i, $column := .Columns}}{{if $i}}, {{end}}{{quote .Name}} {{.Type}}{{end}})
LANGUAGE sql STABLE BEGIN ATOMIC
SELECT {{template "column names" .Columns}} FROM (
{{.Query}}
) AS defined;
END;

-- It takes only the keys from a statement, and the rows from the table, so the order in which triggers fire is of no account.
-- Its plans are made once, perhaps while the tables are empty and any index looks as good as the key's: only that one can
-- give the ORDER BY. It runs as its owner, so that whoever may write the source needs no further grant.
CREATE OR REPLACE FUNCTION {{.Function "seguir"}}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
    {{- range $i, $key := .Key}}
    keys_{{$i}} text[];
    {{- end}}
BEGIN
    CASE TG_OP
    WHEN 'INSERT' THEN
        SELECT {{template "collect keys" .Key}} FROM new_rows;
    WHEN 'DELETE' THEN
        SELECT {{template "collect keys" .Key}} FROM old_rows;
    WHEN 'UPDATE' THEN
        SELECT {{template "collect keys" .Key}}
        FROM (SELECT {{template "source key" .Key}} FROM old_rows UNION SELECT {{template "source key" .Key}} FROM new_rows) AS either;
    ELSE
        TRUNCATE {{.}};
    END CASE;
    IF keys_0 IS NOT NULL THEN
        DELETE FROM {{.}} WHERE ctid = ANY(ARRAY(
            SELECT one.ctid FROM {{template "keys" .Key}},
                LATERAL (SELECT ctid FROM {{.}} AS copied WHERE {{template "same key" .Key}} OFFSET 0) AS one));
        INSERT INTO {{.}} ({{template "column names" .Columns}})
        SELECT one.* FROM {{template "keys" .Key}},
            LATERAL (SELECT * FROM {{.Function "calcular"}}() AS copied WHERE {{template "same key" .Key}}
                ORDER BY {{quote (index .Key 0).Name}} OFFSET 0) AS one;
    END IF;
    RETURN NULL;
END
$$;
REVOKE EXECUTE ON FUNCTION {{.Function "calcular"}}, {{.Function "seguir"}} FROM PUBLIC;
{{template "follow" .Follower}}

-- Not TRUNCATE, after which a reader with an older snapshot would see no rows.
DELETE FROM {{.}};
INSERT INTO {{.}} ({{template "column names" .Columns}}) SELECT * FROM {{.Function "calcular"}}();
{{range .Indexed}}
CREATE INDEX IF NOT EXISTS {{quote (printf "%s_%s" $.Name .)}} ON {{$}} ({{quote .}});
{{- end}}
ANALYZE {{.}};
