{{define "follow" -}}
CREATE OR REPLACE TRIGGER seguir_insert AFTER INSERT ON {{.Table}} REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION {{.Function}}();
CREATE OR REPLACE TRIGGER seguir_update AFTER UPDATE ON {{.Table}} REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION {{.Function}}();
CREATE OR REPLACE TRIGGER seguir_delete AFTER DELETE ON {{.Table}} REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION {{.Function}}();
CREATE OR REPLACE TRIGGER seguir_truncate AFTER TRUNCATE ON {{.Table}} EXECUTE FUNCTION {{.Function}}();
-- Also under session_replication_role, with which people get round foreign keys.
ALTER TABLE {{.Table}} ENABLE ALWAYS TRIGGER seguir_insert, ENABLE ALWAYS TRIGGER seguir_update,
    ENABLE ALWAYS TRIGGER seguir_delete, ENABLE ALWAYS TRIGGER seguir_truncate;
{{- end}}

{{define "followed"}}(SELECT count(*) FROM pg_catalog.pg_trigger WHERE tgrelid = {{.}} AND starts_with(tgname, 'seguir_') AND tgenabled = 'A') = 4{{end}}
