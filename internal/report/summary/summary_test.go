package summary_test

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/minc-etl/minc-etl/internal/config"
	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/report/balance"
	"github.com/minc-etl/minc-etl/internal/report/coverage"
	"github.com/minc-etl/minc-etl/internal/report/overview"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/internal/simulator"
	"github.com/minc-etl/minc-etl/internal/testkit/pipelinetest"
	"github.com/minc-etl/minc-etl/schemas"
)

// figures are those of status that are summarised.
type figures struct {
	Sums  []overview.PolicySums
	Money balance.Figures
	Bank  coverage.Coverage
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, db store.DB, cfg *config.Config) (f figures) {
	t.Helper()
	var err error
	f.Sums, err = overview.Sums(t.Context(), db, cfg.Relatorio)
	must(t, err)
	f.Money, err = balance.Total(t.Context(), db)
	must(t, err)
	f.Bank, err = coverage.Overall(t.Context(), db, cfg.BBAgil)
	must(t, err)
	return f
}

// undone runs look after the statements, in a transaction that it then rolls back.
func undone(t *testing.T, env *pipelinetest.Env, sql string, look func(pgx.Tx)) {
	t.Helper()
	tx, err := env.Pool.Begin(t.Context())
	must(t, err)
	defer func() { must(t, tx.Rollback(context.WithoutCancel(t.Context()))) }()
	_, err = tx.Exec(t.Context(), schemas.SQL(sql))
	must(t, err)
	look(tx)
}

// tablesReadSQL goes by the transaction's locks, and takes a typed copy for its table. It leaves out the tables whose changes void the summary $1.
const tablesReadSQL = `
	SELECT DISTINCT source.relname::text FROM pg_locks JOIN pg_class locked ON locked.oid = relation
	JOIN pg_class source ON source.relname = replace(locked.relname, 'minc_etl_', '') AND source.relnamespace = locked.relnamespace
	WHERE pid = pg_backend_pid() AND source.relkind = 'r' AND source.relnamespace <> 'pg_catalog'::regnamespace AND source.relname NOT LIKE 'resumo%'
	AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = source.oid AND starts_with(tgname, 'vencer_' || $1)) ORDER BY 1`

const noSummaries = `DELETE FROM {{.Resumo}}`

func TestTheSummariesOfALoad(t *testing.T) {
	env := pipelinetest.New(t, simulator.Tiny())
	for _, stage := range []runs.Stage{runs.Programas, runs.Movimentacoes, runs.BBAgil} {
		env.Load(stage)
	}
	loaded := read(t, env.Pool, env.Config)
	expectTheTables := func(t *testing.T, sql string, cfg *config.Config) (got figures) {
		t.Helper()
		undone(t, env, sql, func(tx pgx.Tx) {
			got = read(t, tx, cfg)
			_, err := tx.Exec(t.Context(), schemas.SQL(noSummaries))
			must(t, err)
			if want := read(t, tx, cfg); !reflect.DeepEqual(got, want) {
				t.Errorf("the summaries give\n%+v, and the tables\n%+v", got, want)
			}
		})
		return got
	}

	t.Run("stand in for the tables", func(t *testing.T) {
		expectTheTables(t, "", env.Config)
		undone(t, env, "", func(tx pgx.Tx) {
			read(t, tx, env.Config)
			tables, err := store.Strings(t.Context(), tx, tablesReadSQL, "nothing")
			must(t, err)
			if want := []string{schemas.Execucao.Name, schemas.Conta.Name, schemas.Lancamento.Name}; !slices.Equal(tables, want) {
				t.Errorf("read %v, want %v", tables, want)
			}
		})
	})

	t.Run("watch every table that they are made of", func(t *testing.T) {
		for name, c := range map[string]struct {
			read func(pgx.Tx) error
			// unwatched give no figure, or are among the summary's rules.
			unwatched []string
		}{
			"somas":   {func(tx pgx.Tx) error { _, err := overview.Sums(t.Context(), tx, env.Config.Relatorio); return err }, nil},
			"balanco": {func(tx pgx.Tx) error { _, err := balance.Total(t.Context(), tx); return err }, []string{schemas.Programa.Name}},
			"bbagil":  {func(tx pgx.Tx) error { _, err := coverage.Overall(t.Context(), tx, env.Config.BBAgil); return err }, []string{schemas.Execucao.Name}},
		} {
			undone(t, env, noSummaries, func(tx pgx.Tx) {
				must(t, c.read(tx))
				if tables, err := store.Strings(t.Context(), tx, tablesReadSQL, name); err != nil || !slices.Equal(tables, c.unwatched) {
					t.Errorf("%s has no trigger on %v (%v), want only %v", name, tables, err, c.unwatched)
				}
			})
		}
	})

	t.Run("follow a mend by hand", func(t *testing.T) {
		for _, sql := range []string{
			`DELETE FROM {{.PlanilhaContempladosLPG}}`,
			`TRUNCATE {{.PlanilhaContempladosPNAB}}`,
			`UPDATE {{.Plano}} SET valor_total_repasse_plano_acao = '1'`,
			`INSERT INTO {{.Plano}} (id_plano_acao, id_programa, situacao_plano_acao) VALUES ('1', '47', 'AUTORIZADO')`,
			`UPDATE {{.BalancoPlano}} SET tarifas = 1; DELETE FROM {{.ResumoPendente}}`,
		} {
			if reflect.DeepEqual(expectTheTables(t, sql, env.Config), loaded) {
				t.Errorf("%s changes no figure", sql)
			}
		}
	})

	t.Run("follow the settings", func(t *testing.T) {
		other := *env.Config
		other.Relatorio = config.Relatorio{}
		if reflect.DeepEqual(expectTheTables(t, "", &other), loaded) {
			t.Error("the settings change no figure")
		}
	})
}
