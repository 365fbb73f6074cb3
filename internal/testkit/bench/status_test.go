package bench

import (
	"testing"
	"time"

	"github.com/minc-etl/minc-etl/internal/simulator"
)

// A finished backfill: 28,000 accounts, 48 months each, one in 15 with six transactions; and 370,000 listed people.
const backfilledSQL = `
	INSERT INTO {{.Programa}} (id_programa) VALUES ('47');
	INSERT INTO {{.Plano}} (id_plano_acao, id_programa, situacao_plano_acao, valor_total_repasse_plano_acao)
	SELECT n, 47, 'AUTORIZADO', 200000 FROM generate_series(1, 28000) n;
	INSERT INTO {{.Conta}} (id_plano_acao_dado_bancario, id_plano_acao, id_agencia_conta, numero_agencia_plano_acao_dado_bancario, numero_conta_plano_acao_dado_bancario)
	SELECT n, n, '0086-' || n, '0086', n FROM generate_series(1, 28000) n;
	CREATE TEMP TABLE months AS
	SELECT n, m, (date_trunc('month', now() - interval '3 hours') - m * interval '1 month')::date AS day
	FROM generate_series(1, 28000) n, generate_series(0, 47) m ORDER BY n, m;
	INSERT INTO {{.ControleExtrato}} (id_plano_acao, id_plano_acao_dado_bancario, periodo_inicial, periodo_final, status, consultado_em)
	SELECT n, n, day, (day + interval '1 month -1 day')::date, 'sem_dados', to_json(now() - interval '2 hours') #>> '{}' FROM months;
	INSERT INTO {{.Extrato}} (id_plano_acao, id_plano_acao_dado_bancario, id, id_agencia_conta, periodo_inicial, subtransactionquantity)
	SELECT n, n, 6 * m + k, '0086-' || n, day, 0 FROM months, generate_series(1, 6) k WHERE (n + m) % 15 = 0;
	INSERT INTO {{.Lancamento}} (id_lancamento_gestao_financeira, id_agencia_conta, data_lancamento_gestao_financeira)
	SELECT row_number() OVER (), id_agencia_conta, periodo_inicial FROM {{.Extrato}};
	INSERT INTO {{.PlanilhaContempladosLPG}} (hash_registro, id_anexo, hash_arquivo, id_plano_acao, nome_contemplado, valor_numerico)
	SELECT md5(n::text), 1 + n / 40, n / 40, 1 + n / 40, 'Maria da Silva', 5000 FROM generate_series(1, 370000) n`

// BenchmarkStatus times `status` with the bank's full history, before and after a run has kept the summaries.
func BenchmarkStatus(b *testing.B) {
	now := time.Now().UTC().Add(-3 * time.Hour)
	desde := now.AddDate(0, -47, 1-now.Day()).Format("2006-01")
	i := install(b, simulator.Tiny()).with("MINC_ETL_BBAGIL_DESDE=" + desde)
	i.Exec(backfilledSQL)
	i.Exec(`VACUUM ANALYZE`)
	best := func() float64 {
		return min(i.run("status").elapsed, i.run("status").elapsed, i.run("status").elapsed).Seconds()
	}
	m := metrics{"tables-s": best()}
	i.run("run", "complementos", "--plano", "1") // any run keeps them, and this one has least else to do
	m["summaries-s"] = best()
	m.report(b)
}
