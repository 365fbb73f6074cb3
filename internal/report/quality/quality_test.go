package quality_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/internal/report/quality"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/internal/simulator"
	"github.com/minc-etl/minc-etl/internal/testkit/pipelinetest"
)

var chains = []runs.Stage{runs.Programas, runs.Movimentacoes, runs.BBAgil}

// loadAll runs the three chains, and returns their reports.
func loadAll(t *testing.T, world simulator.Config) (*pipelinetest.Env, map[runs.Stage]runs.Report) {
	t.Helper()
	e, reports := pipelinetest.New(t, world), map[runs.Stage]runs.Report{}
	for _, stage := range chains {
		reports[stage] = e.Load(stage)
	}
	return e, reports
}

func named(t *testing.T, checks []runs.Check, name string) runs.Check {
	t.Helper()
	i := slices.IndexFunc(checks, func(c runs.Check) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("no check %s among %+v", name, checks)
	}
	return checks[i]
}

func checkAgain(t *testing.T, e *pipelinetest.Env, run runs.Run, name string) runs.Check {
	t.Helper()
	results, err := quality.Check(t.Context(), e.Pool, e.Config, run)
	if err != nil {
		t.Fatal(err)
	}
	var checks []runs.Check
	for _, r := range results {
		checks = append(checks, r.Check)
	}
	return named(t, checks, name)
}

const (
	debitOfPlan1  = `id_plano_acao_dado_bancario = (SELECT min(id_plano_acao_dado_bancario) FROM {{.Extrato}}) AND creditdebitindicator = 'D'`
	firstSheet    = `(id_anexo, indice_aba) = (SELECT id_anexo, indice_aba FROM {{.ControleAba}} ORDER BY 1, 2 LIMIT 1)`
	firstFile     = `id_anexo = (SELECT min(id_anexo) FROM {{.ControleAnexo}})`
	firstPlan     = `id_plano_acao = (SELECT min(id_plano_acao) FROM {{.Plano}})`
	firstMovement = `id_movimento = (SELECT min(id_movimento) FROM {{.Movimento}} WHERE classe = 'pagamento')`
	firstPayment  = `hash_registro = (SELECT min(hash_registro) FROM {{.PlanilhaContempladosLPG}})`
)

// faults are applied one after another to one database. harmless must leave the
// check quiet; harmful must make it fire with those words in what it found or in its sample.
var faults = []struct {
	check                    string
	chain                    runs.Stage
	harmless, harmful, words string
}{
	{"soma_dos_movimentos", runs.BBAgil,
		`UPDATE {{.Movimento}} SET nome = NULL`, `UPDATE {{.Movimento}} SET valor = valor + 0.01 WHERE ` + firstMovement, "1 of "},
	{"vinculos", runs.BBAgil,
		`DELETE FROM {{.ConciliacaoVinculo}}; INSERT INTO {{.ConciliacaoVinculo}} SELECT 'a', id_movimento, 1, -valor FROM {{.Movimento}} WHERE ` + firstMovement,
		`UPDATE {{.ConciliacaoVinculo}} SET valor = valor + 0.01`, "1 of 1"},
	{"descricoes_desconhecidas", runs.BBAgil, ``,
		`UPDATE {{.Movimento}} SET regra = 'descricao_desconhecida', descricao = 'Bloqueio' WHERE ` + firstMovement, `"Bloqueio": R$`},
	{"extratos_e_lancamentos", runs.BBAgil,
		`UPDATE {{.Extrato}} SET value = round(value::numeric * 1.04, 2) WHERE ` + debitOfPlan1,
		`UPDATE {{.Extrato}} SET value = round(value::numeric * 1.04, 2) WHERE ` + debitOfPlan1, "plano "},
	{"extratos_e_lancamentos", runs.BBAgil,
		`DELETE FROM {{.Extrato}} WHERE ` + debitOfPlan1 + `;
		UPDATE {{.ControleExtrato}} SET status = 'erro'`,
		`UPDATE {{.ControleExtrato}} SET status = 'ok'`, "plano "},
	{"contas_recusadas", runs.BBAgil,
		`UPDATE {{.ControleExtrato}} SET mensagem_erro = 'Não existem lançamentos'`,
		`UPDATE {{.ControleExtrato}} SET mensagem_erro = 'Conta corrente inválida'`, "conta "},
	{"contrato_extrato_bbagil", runs.BBAgil,
		`UPDATE {{.Extrato}} SET valuedate = ''`, `UPDATE {{.Extrato}} SET valuedate = '31/02/2024' WHERE id = '1'`, "valuedate: "},
	{"subtransacoes_anunciadas", runs.Movimentacoes, ``,
		`DELETE FROM {{.Subtransacao}} WHERE ctid = (SELECT min(ctid) FROM {{.Subtransacao}})`, "1 of "},
	{"orfaos", runs.Movimentacoes,
		`DELETE FROM {{.Lancamento}} WHERE quantidade_subtransacoes_lancamento_gestao_financeira = '0' AND ctid < '(0,6)'`,
		`INSERT INTO {{.Subtransacao}} (id_subtransacao_gestao_financeira, id_lancamento_gestao_financeira) VALUES ('404-1', '404')`, "id_lancamento_gestao_financeira 404"},
	{"encolhimento", runs.Movimentacoes,
		`DELETE FROM {{.Lancamento}} WHERE ctid IN (SELECT ctid FROM {{.Lancamento}} LIMIT 30)`,
		`DELETE FROM {{.Lancamento}} WHERE ctid IN (SELECT ctid FROM {{.Lancamento}} LIMIT 60)`, "raw_gestao_financeira_lancamentos: from 300"},
	{"copias_tipadas", runs.Movimentacoes, ``, `TRUNCATE transferegov.minc_etl_raw_gestao_financeira_subtransacoes`, "rows, and 0 in its copy"},
	{"totais_da_fonte", runs.Programas, ``, `UPDATE {{.TotalFonte}} SET na_fonte = 2 WHERE assunto = 'id_programa-47' AND na_fonte = 1`, "2 at the source, 1 stored"},
	{"programas", runs.Programas, ``, `UPDATE {{.Programa}} SET sigla = NULL WHERE id_programa = '47'`, "programa 47: in no policy"},
	{"planos_ausentes", runs.Programas, ``,
		`INSERT INTO {{.RegistroAusente}} SELECT 'transferegov.plano_acao_minc', min(id_plano_acao) FROM {{.Plano}}`, "1 of 40"},
	{"territorio", runs.Programas,
		`UPDATE {{.Plano}} SET uf_ente_recebedor_plano_acao = NULL WHERE ` + firstPlan,
		`UPDATE {{.Plano}} SET uf_ente_recebedor_plano_acao = 'AM', codigo_ibge_municipio_ente_recebedor_plano_acao = '3550308' WHERE ` + firstPlan, "1 of 40"},
	{"contas_inutilizaveis", runs.Programas, ``, `UPDATE {{.Conta}} SET numero_conta_plano_acao_dado_bancario = '0' WHERE ` + firstPlan, "plano "},
	{"contrato_plano_acao_minc", runs.Programas,
		`UPDATE {{.Plano}} SET valor_outros_plano_acao = '0', cnpj_ente_recebedor_plano_acao = '12ABC34501DE35'`,
		`UPDATE {{.Plano}} SET valor_outros_plano_acao = '-1', cnpj_ente_recebedor_plano_acao = '123', data_fim_vigencia_plano_acao = '9999-12-31',
			id_ente_recebedor_plano_acao = 'NaN', tipo_ente = 'OUTRO' WHERE ` + firstPlan, "values that break it: 5"},
	{"listas_acima_do_repasse", runs.Programas,
		`UPDATE {{.Plano}} p SET valor_total_repasse_plano_acao = (SELECT round(sum(valor) / 1.49, 2) FROM {{.Contemplado}} WHERE id_plano_acao::text = p.id_plano_acao)`,
		`UPDATE {{.Plano}} SET valor_total_repasse_plano_acao = round(valor_total_repasse_plano_acao::numeric * 0.99, 2) WHERE ` + firstPlan, "151% of its transfer"},
	{"listas_com_alerta", runs.Programas, ``, `UPDATE {{.ControleAba}} SET alertas = '{coluna_incerta}' WHERE ` + firstSheet, "sheet 1: coluna_incerta"},
	{"pagamentos_acima_do_plano", runs.Programas, ``, `UPDATE {{.PlanilhaContempladosLPG}} SET valor_numerico = '492000000000' WHERE ` + firstPayment, "1 of "},
	{"linhas_lidas", runs.Programas, ``, `DELETE FROM {{.PlanilhaContempladosLPG}} WHERE ` + firstPayment, "1 of "},
	{"totais_das_abas", runs.Programas,
		`UPDATE {{.ControleAba}} SET total_declarado = 100.02, total_registros = 100 WHERE ` + firstSheet,
		`UPDATE {{.ControleAba}} SET total_declarado = 102 WHERE ` + firstSheet, "sheet 1"},
	{"abas_sem_rota", runs.Programas,
		`UPDATE {{.ControleAba}} SET descartes = '{"copia": 3}' WHERE ` + firstSheet,
		`UPDATE {{.ControleAba}} SET descartes = '{"sem_rota": 3}' WHERE ` + firstSheet, "sheet 1"},
	{"planilhas_recusadas", runs.Programas, ``, `UPDATE {{.ControleAnexo}} SET status = 'recusado', motivo = 'senha' WHERE ` + firstFile, ": senha"},
	{"planilhas_pendentes", runs.Programas, ``, `DELETE FROM {{.ControleAnexo}} WHERE ` + firstFile, ": pendente"},
	{"anexos_listados", runs.Programas, ``, `DELETE FROM {{.Anexo}} WHERE id = (SELECT min(id) FROM {{.Anexo}} WHERE caminho_minio IS NULL)`, "1 of "},
	{"orfaos", runs.Programas, ``, `INSERT INTO {{.PlanilhaDadosLPG}} (hash_registro, id_anexo) VALUES ('a', '404'), ('b', '404')`, "planilha_dados_lpg: 2 under id_anexo 404"},
	{"arquivos_repetidos", runs.Programas,
		`UPDATE {{.ControleAnexo}} SET hash_arquivo = 'same' WHERE id_anexo IN (
			SELECT min(id) FROM {{.Anexo}} WHERE caminho_minio IS NOT NULL GROUP BY id_relatorio_gestao)`,
		`UPDATE {{.Relatorio}} SET id_plano_acao = (SELECT min(id_plano_acao) FROM {{.Plano}})`, "anexos "},
	{"contrato_plano_acao_meta_minc", runs.Programas, ``,
		`ALTER TABLE {{.Meta}} RENAME valor_meta_plano_acao TO outro; UPDATE {{.Meta}} SET outro = outro`, "the check itself could not be made"},
}

func TestEachCheckIsQuietAndThenFires(t *testing.T) {
	t.Parallel()
	e, reports := loadAll(t, simulator.Tiny().Clean())
	e.StopWorkers()
	var tried []string
	for _, f := range faults {
		run := reports[f.chain].Run
		if f.harmless != "" {
			e.Exec(f.harmless)
			if got := checkAgain(t, e, run, f.check); got.Status != runs.OK {
				t.Errorf("%s fires too soon: %+v", f.check, got)
			}
		}
		e.Exec(f.harmful)
		got := checkAgain(t, e, run, f.check)
		if got.Status != runs.Aviso || !strings.Contains(got.Found+" "+strings.Join(got.Sample, " "), f.words) {
			t.Errorf("%s should fire with %q: %+v", f.check, f.words, got)
		}
		tried = append(tried, f.check)
	}
	for stage, report := range reports {
		if report.Status != runs.OK {
			t.Errorf("%s on a clean world ended %s: %+v", stage, report.Status, report.Warnings)
		}
		for _, c := range report.Checks {
			if c.Status != runs.OK || c.Expected == "" || c.Found == "" || strings.Contains(c.Found, "0 of 0") {
				t.Errorf("%s on a clean world: %+v", stage, c)
			}
			if !slices.Contains(tried, c.Name) && !strings.HasPrefix(c.Name, "contrato_") {
				t.Errorf("no fault makes %s fire", c.Name)
			}
		}
	}
}

func TestFaultsOfTheSourceMakeRunsAvisoAndStillLoad(t *testing.T) {
	t.Parallel()
	world := simulator.Tiny()
	world.HiddenShare = 0.1
	e, reports := loadAll(t, world)
	e.ExpectTruth()
	for stage, want := range map[runs.Stage][]string{
		runs.Programas: {"contas_inutilizaveis", "planilhas_recusadas"},
		runs.BBAgil:    {"contas_inutilizaveis", "contas_recusadas", "extratos_e_lancamentos"},
	} {
		var fired []string
		for _, c := range reports[stage].Checks {
			if c.Status == runs.Aviso && len(c.Sample) > 0 {
				fired = append(fired, c.Name)
			}
		}
		if reports[stage].Status != runs.Aviso || !slices.Equal(fired, want) {
			t.Errorf("%s ended %s, and %q fired; want aviso and %q", stage, reports[stage].Status, fired, want)
		}
	}

	e.Config.BBAgil.Desde = "2099-01"
	if got := checkAgain(t, e, reports[runs.BBAgil].Run, "extratos_e_lancamentos"); got.Status != runs.OK {
		t.Errorf("months before bbagil.desde were compared: %+v", got)
	}
}

func TestAResultIsCarriedForwardUntilItsTableChanges(t *testing.T) {
	t.Parallel()
	e := pipelinetest.New(t, simulator.Tiny().Clean())
	const name = "contrato_plano_acao_meta_minc"
	goal := e.Sim.Keys(simulator.Metas)[0]
	set := func(value any) {
		if err := e.Sim.SetField(simulator.Metas, goal, "valor_meta_plano_acao", value); err != nil {
			t.Fatal(err)
		}
	}
	set(-5)
	first := named(t, e.Load(runs.Programas).Checks, name)
	if want := "valor_meta_plano_acao: 1, as in row " + goal; !slices.Equal(first.Sample, []string{want}) {
		t.Errorf("got %+v; want the sample %q", first, want)
	}

	e.Exec(`UPDATE {{.Verificacao}} SET encontrado = 'carried'`)
	if again := e.Load(runs.Metas); again.Status != runs.Aviso || named(t, again.Checks, name).Found != "carried" {
		t.Errorf("with nothing changed: %s, %+v", again.Status, again.Checks)
	}
	if forced := named(t, e.Run(runs.Metas, runs.Scope{Force: true}).Checks, name); forced.Found != first.Found {
		t.Errorf("with --force: %+v", forced)
	}
	set(5)
	if mended := e.Load(runs.Metas); mended.Status != runs.OK {
		t.Errorf("once mended: %+v", mended.Checks)
	}
}

func TestParquet(t *testing.T) {
	totals := func(rows int64, sum float64) quality.Totals {
		return quality.Totals{Rows: rows, Sums: map[string]float64{"valor": sum}}
	}
	for _, c := range []struct {
		file quality.Totals
		want runs.Status
	}{{totals(100, 1000), runs.OK}, {totals(96, 960), runs.OK}, {totals(94, 1000), runs.Aviso}, {totals(100, 1060), runs.Aviso}} {
		if got := quality.Parquet([]quality.Copy{{View: "v", Database: totals(100, 1000), File: c.file}}, 0.05); got.Status != c.want {
			t.Errorf("%+v: %+v; want %s", c.file, got, c.want)
		}
	}
}
