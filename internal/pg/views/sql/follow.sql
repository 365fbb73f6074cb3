{{define "follow" -}}
CREATE OR REPLACE TRIGGER seguir_insert AFTER INSERT ON {{.Table}} REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION {{.Function}}();
CREATE OR REPLACE TRIGGER seguir_update AFTER UPDATE ON {{.Table}} REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION {{.Function}}();
CREATE OR REPLACE TRIGGER seguir_delete AFTER DELETE ON {{.Table}} REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION {{.Function}}();
CREATE OR REPLACE TRIGGER seguir_truncate AFTER TRUNCATE ON {{.Table}} EXECUTE FUNCTION {{.Function}}();
-- Also under session_replication_role, with which people get round foreign keys.
ALTER TABLE {{.Table}} ENABLE ALWAYS TRIGGER seguir_insert, ENABLE ALWAYS TRIGGER seguir_update,
    ENABLE ALWAYS TRIGGER seguir_delete, ENABLE ALWAYS TRIGGER seguir_truncate;
{{- end}}

{{/* Whether a table, given by its oid, has the triggers and the function by which its copy is kept. */}}
{{define "followed"}}(
    SELECT count(*) = 4 FROM pg_catalog.pg_class AS t
    JOIN pg_catalog.pg_trigger ON tgrelid = t.oid AND starts_with(tgname, 'seguir_') AND tgenabled = 'A'
    JOIN pg_catalog.pg_proc ON proname = ('calcular_' || t.relname)::name AND pronamespace = t.relnamespace
    WHERE t.oid = {{.}})
{{- end}}

{{/* A condition for a view's query, which fails it unless all of the view's tables are followed. */}}
{{define "guard"}}{{range $i, $table := followed .}}{{if $i}} AND {{end}}{{fn "is_followed"}}('{{$table.Ident}}'){{end}}{{end}}
