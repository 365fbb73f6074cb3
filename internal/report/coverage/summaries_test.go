package coverage

import (
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/minc-etl/minc-etl/internal/config"
	"github.com/minc-etl/minc-etl/internal/pg/migrate"
	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/report/summary"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
	"github.com/minc-etl/minc-etl/schemas"
)

// On 10 March 2025 at noon, six plans were asked about January to March, and owe nothing. Plan 1 has a batch in January,
// and plan 2 an account that opened in March and was asked from then on. Plans 5 and 6 give no id_agencia_conta.
// Plan 7 has no account yet. Plan 3's January was written again, by a replay.
const askedWorld = `
	INSERT INTO {{.Programa}} (id_programa, codigo_programa) VALUES ('1', 'A'), ('2', 'B');
	INSERT INTO {{.Plano}} (id_plano_acao, id_programa) SELECT n, '1' FROM generate_series(1, 7) n;
	INSERT INTO {{.Conta}} (id_plano_acao_dado_bancario, id_plano_acao, id_agencia_conta, numero_agencia_plano_acao_dado_bancario,
		numero_conta_plano_acao_dado_bancario, data_abertura_conta_plano_acao_dado_bancario)
	SELECT n, n, CASE WHEN n < 5 THEN '0086-' || n WHEN n = 6 THEN '' END, '0086', n, CASE WHEN n IN (2, 6) THEN '2025-03-01' END FROM generate_series(1, 6) n;
	INSERT INTO {{.ControleExtrato}} (id_plano_acao, id_plano_acao_dado_bancario, periodo_inicial, periodo_final, status, consultado_em)
	SELECT n, n, day::date, (day + interval '1 month -1 day')::date, CASE WHEN n IN (1, 3) AND day = '2025-01-01' THEN 'ok' ELSE 'sem_dados' END, '2025-03-10T12:0' || n || ':00Z'
	FROM generate_series(1, 6) n, generate_series(timestamp '2025-01-01', '2025-03-01', '1 month') day WHERE n NOT IN (2, 6) OR day = '2025-03-01';
	INSERT INTO {{.Extrato}} (id_plano_acao, id_plano_acao_dado_bancario, id, id_agencia_conta, periodo_inicial, subtransactionquantity)
	VALUES ('1', '1', '1', '0086-1', '2025-01-01', '1'), ('3', '3', '1', '0086-3', '2025-01-01', '0');
	INSERT INTO {{.ControleSubtransacoes}} (id_plano_acao, id_plano_acao_dado_bancario, id_transacao_pai, status, qtd_subtransacoes, consultado_em)
	VALUES ('1', '1', '1', 'ok', '1', '2025-03-10T12:01:30Z');
	INSERT INTO {{.Lancamento}} (id_lancamento_gestao_financeira, id_agencia_conta, data_lancamento_gestao_financeira, valor_lancamento_gestao_financeira, dt_ingest)
	VALUES ('1', '0086-1', '2025-01-15', '10', '2025-02-01T00:00:00Z'), ('3', '0086-3', '2025-01-15', '10', '2025-03-10T12:10:00Z');
	INSERT INTO {{.Execucao}} (cadeia, etapa, iniciada_por, status, iniciada_em, terminada_em)
	VALUES ('bbagil', 'bbagil', 'test', 'ok', '2025-03-01Z', '2025-03-01Z'), ('replay', 'replay', 'test', 'ok', '2025-03-10 12:09Z', '2025-03-10 12:11Z')`

var afterTheRun = time.Date(2025, time.March, 10, 12, 30, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exec(t *testing.T, db store.DB, sql string) {
	t.Helper()
	_, err := db.Exec(t.Context(), schemas.SQL(sql))
	must(t, err)
}

func newAskedWorld(t *testing.T) *pgxpool.Pool {
	t.Helper()
	pool := pgtest.Migrated(t)
	exec(t, pool, askedWorld)
	return pool
}

// at returns the viewpoint of a run that is about to begin.
func at(t *testing.T, db store.DB, now time.Time) viewpoint {
	t.Helper()
	settings := config.Default().BBAgil
	settings.Desde, settings.DesdePorPrograma = "2025-01", config.FirstMonths{"B": "2024-11"}
	rules, err := Rules(t.Context(), db, settings, 0, false)
	must(t, err)
	rules.Now, rules.Began = now, now
	return viewpoint{settings: settings, rules: rules}
}

// keep summarises, and calls meanwhile before that commits.
func keep(t *testing.T, pool *pgxpool.Pool, v viewpoint, meanwhile func()) {
	t.Helper()
	must(t, summary.Update(t.Context(), pool, summaryName, func(tx pgx.Tx) (summary.Rules, string, error) {
		under, err := v.summarise(t.Context(), tx)
		meanwhile()
		return under, "", err
	}))
}

// expectTheSurveys fails unless the summaries lead to the figures of a survey of every plan, and spare a run just the plans that owe nothing.
// It returns those figures, and the plans that no summary stood in for.
func expectTheSurveys(t *testing.T, db store.DB, v viewpoint) (want tally, surveyed []string) {
	t.Helper()
	ctx := t.Context()
	planos, err := Planos(ctx, db, runs.Scope{})
	must(t, err)
	want, err = v.survey(ctx, db, planos, tally{})
	must(t, err)
	got, surveyed, err := v.summarised(ctx, db)
	must(t, err)
	if got, err = v.survey(ctx, db, surveyed, got); err != nil || got != want {
		t.Errorf("the summaries give %+v (%v), and a survey %+v", got, err, want)
	}
	settled, err := Settled(ctx, db, v.settings, v.rules)
	must(t, err)
	v.inScope = nil
	for _, plano := range planos {
		owed, err := v.survey(ctx, db, []string{plano}, tally{})
		must(t, err)
		if _, got := settled[plano]; got != (owed.CallsLeft+owed.Unusable == 0 && !slices.Contains(surveyed, plano)) {
			t.Errorf("plan %s is settled: %t; a survey gives %+v", plano, got, owed)
		}
	}
	return want, surveyed
}

func TestNoChangeToTheTablesLeavesASummaryStale(t *testing.T) {
	pool := newAskedWorld(t)
	keep(t, pool, at(t, pool, afterTheRun), func() {})
	before, surveyed := expectTheSurveys(t, pool, at(t, pool, afterTheRun))
	if want := (tally{Accounts: 6, Months: Months{WithData: 2, Empty: 12, BeforeOpening: 4}}); before != want || len(surveyed) > 0 {
		t.Fatalf("got %+v by surveying %v, want %+v from the summaries", before, surveyed, want)
	}

	const (
		loseAMonth = `DELETE FROM {{.ControleExtrato}} WHERE id_plano_acao = '4' AND periodo_inicial = '2025-02-01';`
		newAccount = `INSERT INTO {{.Conta}} (id_plano_acao_dado_bancario, id_plano_acao, id_agencia_conta, numero_agencia_plano_acao_dado_bancario,
			numero_conta_plano_acao_dado_bancario, data_abertura_conta_plano_acao_dado_bancario) VALUES `
		newMovement = `INSERT INTO {{.Lancamento}} (id_lancamento_gestao_financeira, id_agencia_conta, data_lancamento_gestao_financeira) VALUES `
	)
	all := []string{"1", "2", "3", "4", "5", "6"}
	for name, c := range map[string]struct {
		sql      string
		surveyed []string
	}{
		"a checkpoint deleted":        {loseAMonth, []string{"4"}},
		"with foreign keys off":       {loseAMonth, []string{"4"}},
		"with its note":               {loseAMonth + `DELETE FROM {{.ResumoPendente}}`, all},
		"with every note":             {loseAMonth + `TRUNCATE {{.ResumoPendente}}`, all},
		"with another plan's summary": {loseAMonth + `DELETE FROM {{.ResumoPlano}} WHERE id_plano_acao = '1'`, []string{"1", "4"}},
		"checkpoints truncated":       {`TRUNCATE {{.ControleExtrato}}`, all},
		"a month failed":              {`UPDATE {{.ControleExtrato}} SET status = 'erro' WHERE id_plano_acao = '2'`, []string{"2"}},
		"a checkpoint moved":          {`UPDATE {{.ControleExtrato}} SET (id_plano_acao, id_plano_acao_dado_bancario) = ('2', '2') WHERE id_plano_acao = '4' AND periodo_inicial = '2025-01-01'`, []string{"2", "4"}},
		"a batch's call deleted":      {`DELETE FROM {{.ControleSubtransacoes}}`, []string{"1"}},
		"a transaction deleted":       {`DELETE FROM {{.Extrato}} WHERE id_plano_acao = '3'`, []string{"3"}},
		"a movement":                  {newMovement + `('9', '0086-4', '2025-03-09')`, []string{"4"}},
		"one of an unnamed account":   {newMovement + `('9', '0086-5', '2025-03-09')`, []string{"5"}},
		"no movements":                {`DELETE FROM {{.Lancamento}}`, all},
		"a new account":               {newAccount + `('7', '7', '0086-7', '0086', '7', NULL)`, []string{"7"}},
		"an earlier opening":          {newAccount + `('7', '7', '0086-2', '0086', '2', '2025-01-01')`, []string{"2", "7"}},
		"one of an unnamed too":       {newAccount + `('7', '7', '', '0086', '7', '2025-01-01')`, []string{"5", "6", "7"}},
		"an account withdrawn":        {`DELETE FROM {{.Conta}} WHERE id_plano_acao = '3'`, []string{}},
		"an account renumbered":       {`UPDATE {{.Conta}} SET (id_agencia_conta, numero_conta_plano_acao_dado_bancario) = ('0086-9', '9') WHERE id_plano_acao = '3'`, []string{"3"}},
		"a plan's program":            {`UPDATE {{.Plano}} SET id_programa = '2' WHERE id_plano_acao = '4'`, []string{"4"}},
		"a program's code":            {`UPDATE {{.Programa}} SET codigo_programa = 'B'`, all},
		"the replay purged":           {`DELETE FROM {{.Execucao}} WHERE etapa = 'replay'`, all},
	} {
		t.Run(name, func(t *testing.T) {
			db := pool
			if name == "with foreign keys off" {
				db, c.sql = pgtest.Connect(t, pgtest.Admin(t, pool.Config().ConnString())), `SET LOCAL session_replication_role = replica;`+c.sql
			}
			tx, err := db.Begin(t.Context())
			must(t, err)
			defer func() { must(t, tx.Rollback(t.Context())) }()
			exec(t, tx, c.sql)
			after, surveyed := expectTheSurveys(t, tx, at(t, tx, afterTheRun))
			if after == before {
				t.Error("the case changes no figure")
			}
			if !slices.Equal(surveyed, c.surveyed) {
				t.Errorf("surveyed %v, want %v", surveyed, c.surveyed)
			}
		})
	}
}

func TestNoPlanIsSettledByASummaryThatMissedAChange(t *testing.T) {
	pool := newAskedWorld(t)
	v := at(t, pool, afterTheRun)
	keep(t, pool, v, func() {})
	exec(t, pool, `ALTER TABLE {{.ControleExtrato}} DISABLE TRIGGER USER; DELETE FROM {{.ControleExtrato}}; ALTER TABLE {{.ControleExtrato}} ENABLE TRIGGER USER`)
	if settled, err := Settled(t.Context(), pool, v.settings, v.rules); err != nil || len(settled) > 0 {
		t.Errorf("settled: %v (%v); want none", settled, err)
	}
	_, err := migrate.Up(t.Context(), pool)
	must(t, err)
	expectTheSurveys(t, pool, v)
}

func TestNoTimeRunOrSettingLeavesASummaryStale(t *testing.T) {
	pool := newAskedWorld(t)
	exec(t, pool, `
		UPDATE {{.ControleExtrato}} SET status = 'erro' WHERE id_plano_acao = '4';
		UPDATE {{.ControleExtrato}} SET consultado_em = NULL WHERE id_plano_acao = '3';
		UPDATE {{.ControleExtrato}} SET consultado_em = '2025-03-10T15:00:00Z' WHERE id_plano_acao = '5'`)
	var viewpoints []viewpoint
	for _, text := range []string{
		"03-05T12:00:00", "03-10T12:03:00", "03-10T12:30:00", "03-10T13:02:30", "03-10T16:00:00",
		"03-30T23:59:59", "03-31T00:00:00", // what Airflow asked comes up for review
		"04-01T02:59:59", "04-01T03:00:00", "04-06T02:59:59", "04-06T03:00:00", // April begins, and March closes
		"04-09T12:00:59", "04-09T12:01:00", // plan 1 comes up for review
	} {
		now, err := time.Parse(time.RFC3339, "2025-"+text+"Z")
		must(t, err)
		viewpoints = append(viewpoints, at(t, pool, now))
	}
	for _, vary := range []func(*viewpoint){
		func(v *viewpoint) { v.rules.Began = v.rules.Began.Add(-time.Hour) },
		func(v *viewpoint) { v.rules.Began = v.rules.Began.Add(-26 * time.Minute) }, // as plan 4 failed
		func(v *viewpoint) {
			v.rules.Began, v.rules.Now = v.rules.Began.Add(-time.Hour), v.rules.Now.Add(33*time.Minute)
		},
		func(v *viewpoint) { v.rules.Force = true },
		func(v *viewpoint) { v.rules.Desde-- },
		func(v *viewpoint) { v.rules.ReverDesde = v.rules.Desde },
		func(v *viewpoint) { v.rules.ReviewAfter = time.Minute },
		func(v *viewpoint) { v.rules.AdoptedAt = v.rules.AdoptedAt.AddDate(0, -2, 0) },
		func(v *viewpoint) { v.settings.DesdePorPrograma = config.FirstMonths{"A": "2024-06"} },
		func(v *viewpoint) { v.inScope = []string{"1"} },
	} {
		v := at(t, pool, afterTheRun)
		vary(&v)
		viewpoints = append(viewpoints, v)
	}
	for i, kept := range viewpoints {
		keep(t, pool, kept, func() {})
		if _, surveyed := expectTheSurveys(t, pool, kept); i > 0 && len(surveyed) == 6 {
			t.Errorf("nothing was kept from viewpoint %d", i)
		}
		for _, j := range []int{i - 1, i + 1, 2} {
			if j >= 0 && j < len(viewpoints) {
				expectTheSurveys(t, pool, viewpoints[j])
			}
		}
		if i == 2 {
			for _, read := range viewpoints {
				expectTheSurveys(t, pool, read)
			}
		}
		if t.Failed() {
			t.Fatalf("kept from viewpoint %d: %+v", i, kept.rules)
		}
	}
}

func TestWritersAndSummariesNeitherWaitNorMissEachOther(t *testing.T) {
	pool := newAskedWorld(t)
	v := at(t, pool, afterTheRun)
	const lose = `SET LOCAL lock_timeout = '5s'; DELETE FROM {{.ControleExtrato}} WHERE `
	late, err := pool.Begin(t.Context())
	must(t, err)
	defer late.Rollback(t.Context())
	exec(t, late, lose+`id_plano_acao = '4' AND periodo_inicial = '2025-01-01'`)
	exec(t, pool, lose+`id_plano_acao = '4' AND periodo_inicial = '2025-02-01'`)
	keep(t, pool, v, func() {
		exec(t, pool, lose+`id_plano_acao = '5'`)
		keep(t, pool, v, func() { t.Error("two updates ran at once") })
	})
	must(t, late.Commit(t.Context()))

	if got, surveyed := expectTheSurveys(t, pool, v); got.CallsLeft != 5 || !slices.Equal(surveyed, []string{"4", "5"}) {
		t.Errorf("%d calls are left, by surveying %v; want 5, of plans 4 and 5", got.CallsLeft, surveyed)
	}
	keep(t, pool, v, func() {})
	if _, surveyed := expectTheSurveys(t, pool, v); len(surveyed) > 0 {
		t.Errorf("%v are still surveyed", surveyed)
	}
}

func TestAWithdrawnRegistrationFollowsOtherPlans(t *testing.T) {
	pool := newAskedWorld(t)
	v := at(t, pool, afterTheRun)
	exec(t, pool, `UPDATE {{.Conta}} SET id_plano_acao_dado_bancario = '33' WHERE id_plano_acao = '3'`)
	keep(t, pool, v, func() {})
	exec(t, pool, `INSERT INTO {{.Conta}} (id_plano_acao_dado_bancario, id_plano_acao) VALUES ('3', '7')`)
	if got, _ := expectTheSurveys(t, pool, v); got.CallsLeft != 3 {
		t.Errorf("%d calls are left, want plan 3's months under its new registration", got.CallsLeft)
	}
}
