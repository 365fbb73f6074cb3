package views_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/pg/views"
	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
	"github.com/minc-etl/minc-etl/schemas"
)

const (
	movements = "transferegov.raw_gestao_financeira_lancamentos"
	// shownMovements gives each movement as id=amount.
	shownMovements = `SELECT string_agg(concat(id_lancamento_gestao_financeira, '=', valor_lancamento_gestao_financeira), ' '
		ORDER BY id_lancamento_gestao_financeira, valor_lancamento_gestao_financeira) FROM ` + movements + `_tipado`
)

// onMovements spells out <T>, ID and VALOR.
var onMovements = strings.NewReplacer("<T>", movements, "ID", "id_lancamento_gestao_financeira", "VALOR", "valor_lancamento_gestao_financeira")

func TestAViewFollowsEveryWayOfWriting(t *testing.T) {
	t.Parallel()
	databaseURL := pgtest.MigratedURL(t)
	pool, admin := pgtest.Connect(t, databaseURL), pgtest.Connect(t, pgtest.Admin(t, databaseURL))
	for _, step := range []struct{ sql, want string }{
		{`INSERT INTO <T> (ID, VALOR) VALUES ('1', '10'), ('2', '20'), ('2.0', '21'), ('nan', '30')`, "1=10 2=20 2=21 =30"},
		{`UPDATE <T> SET VALOR = 'NaN' WHERE ID = '2'`, "1=10 2=21 2= =30"},
		{`UPDATE <T> SET ID = '3' WHERE ID = 'nan'`, "1=10 2=21 2= 3=30"},
		{`DELETE FROM <T> WHERE ID = '2'`, "1=10 2=21 3=30"},
		{`INSERT INTO <T> (ID, VALOR) VALUES ('1', '11'), ('4', '40') ON CONFLICT (ID) DO UPDATE SET VALOR = excluded.VALOR`, "1=11 2=21 3=30 4=40"},
		{`WITH gone AS (DELETE FROM <T> WHERE ID = '3' RETURNING ID) INSERT INTO <T> (ID, VALOR) SELECT ID, '31' FROM gone`, "1=11 2=21 3=31 4=40"},
		{`BEGIN; DELETE FROM <T>; ROLLBACK`, "1=11 2=21 3=31 4=40"},
		{`SET LOCAL session_replication_role = replica; UPDATE <T> SET VALOR = '41' WHERE ID = '4'`, "1=11 2=21 3=31 4=41"},
		// Another team's trigger changes the row before ours has fired.
		{`CREATE FUNCTION public.double() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE <T> SET VALOR = '100' WHERE ID = NEW.ID; RETURN NULL; END $$;
			CREATE TRIGGER double AFTER INSERT ON <T> FOR EACH ROW EXECUTE FUNCTION public.double();
			INSERT INTO <T> (ID, VALOR) VALUES ('5', '50')`, "1=11 2=21 3=31 4=41 5=100"},
		{`TRUNCATE <T>`, null},
	} {
		exec(t, admin, onMovements.Replace(step.sql))
		if got := textOf(t, pool, shownMovements); got != step.want {
			t.Fatalf("after %s\nthe view has %s; want %s", step.sql, got, step.want)
		}
	}
}

func TestAViewFollowsWritersThatRace(t *testing.T) {
	t.Parallel()
	pool := pgtest.Migrated(t)
	writes := []string{
		`INSERT INTO <T> (ID, VALOR) VALUES ($1, $2) ON CONFLICT (ID) DO UPDATE SET VALOR = $2`,
		`UPDATE <T> SET VALOR = $2 WHERE ID = $1`,
		`DELETE FROM <T> WHERE ID = $1 AND VALOR <> $2`,
	}
	errs := make(chan error)
	for writer := range uint64(4) {
		go func() {
			var err error
			for dice, n := rand.New(rand.NewPCG(writer, 1)), 0; n < 100 && err == nil; n++ {
				_, err = pool.Exec(t.Context(), onMovements.Replace(writes[dice.IntN(len(writes))]), fmt.Sprint(dice.IntN(3)), fmt.Sprint(dice.IntN(1000)))
			}
			errs <- err
		}()
	}
	for range 4 {
		if err := <-errs; err != nil {
			t.Error(err)
		}
	}
	if got, want := textOf(t, pool, shownMovements), textOf(t, pool, strings.TrimSuffix(shownMovements, "_tipado")); got != want {
		t.Errorf("the view has %s, and its table %s", got, want)
	}
}

func TestAViewWhoseTriggersWereDisabledRefusesUntilItIsRebuilt(t *testing.T) {
	t.Parallel()
	pool := pgtest.Migrated(t)
	for n, around := range [][2]string{
		{`ALTER TABLE <T> DISABLE TRIGGER USER`, `ALTER TABLE <T> ENABLE TRIGGER USER`},
		{`DROP TRIGGER seguir_insert ON <T>`, ``},
		{`SELECT`, `ALTER TABLE <T> DROP dt_ingest CASCADE, ADD dt_ingest text`},
	} {
		exec(t, pool, onMovements.Replace(fmt.Sprintf(`TRUNCATE <T>; %s; INSERT INTO <T> (ID, VALOR) VALUES ('%d', '10'); %s`, around[0], n, around[1])))
		if _, err := pool.Exec(t.Context(), shownMovements); err == nil || !strings.Contains(err.Error(), "minc-etl migrate") {
			t.Errorf("after %s, reading the view: %v; want to be told to migrate", around, err)
		}
		if applied := up(t, pool); !slices.Equal(applied, []string{"views"}) {
			t.Errorf("applied %q; want the views", applied)
		}
		if got, want := textOf(t, pool, shownMovements), fmt.Sprint(n, "=10"); got != want {
			t.Errorf("the rebuilt view has %s; want %s", got, want)
		}
	}
	if _, err := pool.Exec(t.Context(), onMovements.Replace(`ALTER TABLE <T> ALTER VALOR TYPE text USING '0'`)); err == nil {
		t.Error("a column was rewritten behind the triggers' back")
	}
}

func TestAReaderWithAnOlderSnapshotKeepsItsRowsThroughARebuild(t *testing.T) {
	t.Parallel()
	pool := pgtest.Migrated(t)
	exec(t, pool, onMovements.Replace(`INSERT INTO <T> (ID, VALOR) VALUES ('1', '10'); DROP FUNCTION transferegov.minc_etl_views_fingerprint`))
	reader := begin(t, pool, pgx.RepeatableRead, `SELECT 1`)
	up(t, pool)
	var got string
	if err := reader.QueryRow(t.Context(), shownMovements).Scan(&got); err != nil || got != "1=10" {
		t.Errorf("the reader sees %q (%v); want 1=10", got, err)
	}
}

func TestTheReconciliationsReadIsGuardedToo(t *testing.T) {
	t.Parallel()
	pool := pgtest.Migrated(t)
	exec(t, pool, `ALTER TABLE relatorio_gestao.planilha_contemplados_lpg DISABLE TRIGGER USER`)
	if _, err := pool.Exec(t.Context(), views.UnmaskedContemplado()); err == nil || !strings.Contains(err.Error(), "minc-etl migrate") {
		t.Errorf("got %v; want to be told to migrate", err)
	}
}

func TestARebuildGivesWayToAWriterAndOutlastsAReader(t *testing.T) {
	t.Parallel()
	pool := pgtest.Migrated(t)
	exec(t, pool, `DROP FUNCTION transferegov.minc_etl_views_fingerprint`)
	writer := begin(t, pool, pgx.ReadCommitted, onMovements.Replace(`INSERT INTO <T> (ID, VALOR) VALUES ('1', '10')`))
	rebuilt, read := make(chan error, 1), make(chan error, 1)
	go func() { rebuilt <- views.Install(t.Context(), pool) }()
	untilWaiting(t, pool, "1", rebuilt)
	go func() {
		_, err := pool.Exec(t.Context(), shownMovements)
		read <- err
	}()
	untilWaiting(t, pool, "2", read)
	// The rebuild holds the programs, and waits for the movements. PostgreSQL may end either side of the cycle.
	_, err := writer.Exec(t.Context(), `INSERT INTO transferegov.programa_minc (id_programa) VALUES ('1')`)
	if err != nil && !store.Transient(err) {
		t.Fatal(err)
	}
	_ = writer.Rollback(t.Context())
	if err := errors.Join(<-rebuilt, <-read); err != nil {
		t.Error(err)
	}
}

// untilWaiting returns once so many sessions wait for a lock, and fails if the one that should has ended instead.
func untilWaiting(t *testing.T, pool *pgxpool.Pool, sessions string, ended <-chan error) {
	t.Helper()
	for textOf(t, pool, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) != sessions {
		select {
		case err := <-ended:
			t.Fatalf("it ended without waiting: %v", err)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func begin(t *testing.T, pool *pgxpool.Pool, level pgx.TxIsoLevel, sql string) pgx.Tx {
	t.Helper()
	tx, err := pool.BeginTx(t.Context(), pgx.TxOptions{IsoLevel: level})
	if err == nil {
		t.Cleanup(func() { _ = tx.Rollback(t.Context()) })
		_, err = tx.Exec(t.Context(), sql)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tx
}

func TestANewKeyReachesARowThatIsBeingWritten(t *testing.T) {
	t.Parallel()
	pool := pgtest.Migrated(t)
	const insert = `INSERT INTO relatorio_gestao.planilha_contemplados_lpg (hash_registro, "cpf ou cnpj") VALUES ('%s', '123.456.789-09')`
	exec(t, pool, fmt.Sprintf(insert, "before"))
	writer := begin(t, pool, pgx.ReadCommitted, fmt.Sprintf(insert, "meanwhile"))
	changed := make(chan error)
	go func() {
		_, err := pool.Exec(t.Context(), `UPDATE relatorio_gestao.chave_pessoa SET chave = '01'`)
		changed <- err
	}()
	untilWaiting(t, pool, "1", changed)
	if err := writer.Commit(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := <-changed; err != nil {
		t.Fatal(err)
	}
	const want = `left(encode(sha256('\x01' || sha256('\x01' || bytea '12345678909')), 'hex'), 32)`
	if got := textOf(t, pool, `SELECT count(*) FROM relatorio_gestao.contemplado WHERE id_pessoa = `+want); got != "2" {
		t.Errorf("%s rows have the new key's id_pessoa; want 2", got)
	}
}

// The triggers are planned on empty tables, where any index looks as good as the key's.
func TestFollowingABatchReadsEachRowOnce(t *testing.T) {
	t.Parallel()
	pool := pgtest.Migrated(t)
	exec(t, pool, "ANALYZE")
	const rows = 500
	for _, table := range []*schemas.Table{schemas.Extrato, schemas.SubtransacaoBB, schemas.ControleExtrato, schemas.ControleSubtransacoes} {
		insert := fmt.Sprintf("INSERT INTO %s (%s) SELECT %s n FROM generate_series(%%d, %%d) n;", table.Ident(), strings.Join(table.Key, ", "), strings.Repeat("1, ", len(table.Key)-1))
		tx := begin(t, pool, pgx.ReadCommitted, fmt.Sprintf(insert+insert, 0, 0, 1, rows))
		var read int
		err := tx.QueryRow(t.Context(), `SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables WHERE relname LIKE '%' || $1`, table.Name).Scan(&read)
		if err != nil || read < rows || read > 2*rows {
			t.Errorf("%d rows were read to copy %d of %s (%v)", read, rows, table, err)
		}
		_ = tx.Rollback(t.Context())
	}
}
