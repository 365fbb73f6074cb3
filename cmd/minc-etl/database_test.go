package main

import (
	"os"
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/schemas"
)

// models are built as dbt builds them, with a table whose name needs quoting.
const models = `
	DROP TABLE IF EXISTS bbagil.silver_extrato, transferegov."Silver planos" CASCADE;
	CREATE OR REPLACE VIEW transferegov.bronze_programa AS SELECT * FROM transferegov.programa_minc;
	CREATE TABLE bbagil.silver_extrato AS SELECT * FROM bbagil.extrato_bbagil;
	CREATE TABLE transferegov."Silver planos" (n serial PRIMARY KEY);
	CREATE MATERIALIZED VIEW transferegov.silver_total AS SELECT count(*) FROM transferegov."Silver planos", relatorio_gestao.contemplado;
	SELECT count(*) FROM transferegov.bronze_programa`

func TestTheManualsGrantsAndBackupWorkBesideDbtsModels(t *testing.T) {
	m := newMinistry(t, "")
	install, operations := readPage(t, "docs/install.md"), readPage(t, "docs/operations.md")
	m.as("", install.block(t, "sql", "CREATE ROLE minc_etl"))
	doctor := []string{"doctor", "--dbt-role", "dbt" + m.suffix}
	expectExit(t, exitFailed, doctor, "GRANT CREATE ON SCHEMA bbagil TO dbt", "ALTER DEFAULT PRIVILEGES")
	m.as("", install.block(t, "sql", "TO dbt"))
	expectExit(t, exitDone, doctor, "may build models")

	expectExit(t, exitDone, []string{"migrate"})
	m.as("dbt", models)
	m.as("", "CREATE TABLE transferegov.territorio_fcu_setores (setor text); ALTER TABLE transferegov.territorio_fcu_setores OWNER TO airflow")
	if left := m.as("", "SELECT count(*) FROM pg_proc WHERE prosecdef AND pg_get_userbyid(proowner) = current_user"); left != "0" {
		t.Errorf("%s functions still run as the administrator", left)
	}
	m.as("minc_etl", "DROP VIEW transferegov.plano_acao_minc_tipado CASCADE") // so that the views are made again under dbt's
	sources := "sources: [{name: transferegov, tables: [{name: bronze_programa, columns: [{name: retirada}]}, {name: territorio_fcu_setores}]}]"
	if err := os.WriteFile("sources.yml", []byte(sources), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"migrate", "run programas --programa 46", "schema check --dbt sources.yml", "schema publish", "export --dir parquet", "purge"} {
		expectExit(t, exitDone, strings.Fields(command))
	}
	if programs := m.as("dbt", models); programs != "1" {
		t.Errorf("dbt sees %s programs", programs)
	}

	if output, err := m.shell(`pg_dump "$DATABASE_URL" -n transferegov -f plain.sql`); err == nil || !strings.Contains(output, "permission denied") {
		t.Errorf("a plain dump should stop at dbt's tables: %v: %s", err, output)
	}
	m.mustShell(operations.block(t, "sh", "pg_dump") + operations.block(t, "sh", "pg_restore"))
	var digests []string
	for _, table := range schemas.Described() {
		digests = append(digests, "(SELECT count(*) || ' ' || coalesce(md5(string_agg(r::text, '' ORDER BY r::text)), '') FROM "+table.Ident()+" r)")
	}
	everything := "SELECT concat_ws(', ', " + strings.Join(digests, ", ") + ")"
	if restored, original := m.execute(m.url("minc_etl", "minc_novo"), everything), m.as("minc_etl", everything); restored != original {
		t.Errorf("restored %s\nfrom %s", restored, original)
	}
	t.Setenv("MINC_ETL_DATABASE_URL", m.url("minc_etl", "minc_novo"))
	m.execute(m.url("dbt", "minc_novo"), models)
	expectExit(t, exitDone, []string{"doctor"}, "up to date", "role dbt"+m.suffix+" may build models")
	expectExit(t, exitDone, []string{"schema", "check"})
}

func TestTheGuidesHandOverAndWayBack(t *testing.T) {
	m, guide := newMinistry(t, ""), readPage(t, "docs/cutover.md")
	m.as("", guide.block(t, "sql", "CREATE ROLE")+"GRANT CREATE ON DATABASE minc TO airflow, dbt")
	m.as("airflow", `CREATE SCHEMA transferegov; CREATE SCHEMA bbagil;
		CREATE TABLE transferegov.programa_minc (id_programa text); INSERT INTO transferegov.programa_minc VALUES ('46.0');
		CREATE TABLE transferegov.plano_acao_meta_minc (id_meta_plano_acao bigint);
		GRANT USAGE, CREATE ON SCHEMA transferegov TO dbt; GRANT SELECT ON transferegov.programa_minc TO dbt`)
	m.as("dbt", `CREATE VIEW transferegov.bronze_programa AS SELECT * FROM transferegov.programa_minc;
		CREATE SCHEMA gold; CREATE VIEW gold.programa AS TABLE transferegov.bronze_programa`)
	m.mustShell(guide.block(t, "sh", "pg_dump"))

	doctor := []string{"doctor", "--dbt-role", "dbt" + m.suffix}
	m.applyRemedies(expectExit(t, exitFailed, doctor, "OWNER TO", "CREATE SCHEMA relatorio_gestao", "TYPE text"))
	expectExit(t, exitDone, []string{"doctor"}, "warning  database dbt", "role dbt"+m.suffix+" lacks grants")
	m.applyRemedies(expectExit(t, exitFailed, doctor, "lacks grants"))
	expectExit(t, exitDone, doctor, "not yet adopted")
	m.as("airflow", "CREATE VIEW bbagil.of_the_former_owner AS TABLE transferegov.programa_minc; TABLE bbagil.of_the_former_owner")
	expectExit(t, exitDone, []string{"migrate"}, "Adopted")
	if id := m.as("dbt", models+"; TABLE gold.programa"); id != "46" {
		t.Errorf("dbt sees the program %q", id)
	}

	m.mustShell(guide.block(t, "sh", "pg_restore"))
	m.as("airflow", "INSERT INTO transferegov.programa_minc VALUES ('47.0')")
	if ids := m.as("dbt", "SELECT string_agg(id_programa, ' ' ORDER BY id_programa) FROM transferegov.bronze_programa"); ids != "46.0 47.0" {
		t.Errorf("after going back, dbt sees %q", ids)
	}
}

func TestDoctorFindsWhatAnAdministratorsMigrateLeftOwnedByThem(t *testing.T) {
	m := newMinistry(t, "")
	m.as("", readPage(t, "docs/install.md").block(t, "sql", "CREATE ROLE minc_etl"))
	expectExit(t, exitDone, []string{"migrate", "--database-url", m.url("", "minc")})
	m.applyRemedies(expectExit(t, exitFailed, []string{"doctor"}, "river_job OWNER TO", "contemplado OWNER TO", "ALTER FUNCTION"))
	m.as("minc_etl", "DROP VIEW transferegov.plano_acao_minc_tipado CASCADE")
	expectExit(t, exitDone, []string{"run", "programas", "--programa", "8"})

	m.as("", "ALTER ROLE minc_etl CONNECTION LIMIT 12")
	expectExit(t, exitFailed, []string{"doctor"}, "may open 12 connections")
}

func TestADatabaseThatIsNotUTF8IsRefused(t *testing.T) {
	m := newMinistry(t, "ENCODING 'SQL_ASCII' LOCALE 'C'")
	m.as("", readPage(t, "docs/install.md").block(t, "sql", "CREATE ROLE minc_etl"))
	for _, command := range []string{"migrate", "run", "worker", "status", "export", "schema check"} {
		expectExit(t, exitUsage, strings.Fields(command), "SQL_ASCII", "createdb --encoding=UTF8")
	}
	expectExit(t, exitFailed, []string{"doctor"}, "database encoding", "SQL_ASCII", "createdb --encoding=UTF8", "Faults: 1.")
	if tables := m.as("", "SELECT count(*) FROM pg_stat_user_tables"); tables != "0" {
		t.Errorf("%s tables were made", tables)
	}
}

// The triggers make a statement outlast the limit, if its session still has one. A job has one attempt.
func TestARolesTimeLimitsDoNotReachOurSessions(t *testing.T) {
	m := newMinistry(t, "")
	t.Setenv("MINC_ETL_RETRY_MAX_ATTEMPTS", "1")
	t.Setenv("MINC_ETL_RETRY_GIVE_UP", "5s")
	const outlast = `IF current_setting('statement_timeout') <> '0' THEN PERFORM pg_sleep(2); END IF;`
	m.as("", readPage(t, "docs/install.md").block(t, "sql", "CREATE ROLE minc_etl")+`
		CREATE FUNCTION slow_ddl() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN `+outlast+` END $$;
		CREATE FUNCTION slow_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN `+outlast+` RETURN NULL; END $$;
		CREATE EVENT TRIGGER slow ON ddl_command_start EXECUTE FUNCTION slow_ddl();
		ALTER ROLE minc_etl SET statement_timeout = '1s'; ALTER ROLE minc_etl SET lock_timeout = '1ms';
		ALTER ROLE minc_etl SET idle_in_transaction_session_timeout = '1ms'`)
	expectExit(t, exitDone, []string{"migrate"})
	m.as("", `CREATE TRIGGER slow BEFORE INSERT ON transferegov.plano_acao_minc EXECUTE FUNCTION slow_write();
		CREATE TRIGGER slow BEFORE UPDATE ON transferegov.river_job EXECUTE FUNCTION slow_write()`)
	expectExit(t, exitDone, []string{"run", "programas", "--programa", "8"})
	expectExit(t, exitDone, []string{"export", "--dir", "parquet"})
}
