package simulator

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/schemas"
)

func sumCents(amounts ...string) (cents int64) {
	for _, a := range amounts {
		cents += int64(math.Round(100 * must(strconv.ParseFloat(a, 64))))
	}
	return cents
}

func territoryOf(truth *Truth, plan int) string {
	r := truth.Tables[schemas.Plano].Rows[strconv.Itoa(plan)]
	return strings.Join([]string{r["tipo_ente"], r["cod_ibge"], r["cod_ibge_uf"], r["cod_ibge_municipio"]}, "|")
}

func accountsOf(truth *Truth, plan int) []Account {
	return slices.DeleteFunc(slices.Clone(truth.Accounts), func(a Account) bool { return a.Plan != strconv.Itoa(plan) })
}

func TestCountsAreTheConfigs(t *testing.T) {
	s, cfg := start(t), Tiny()
	truth := s.Truth()
	for table, want := range map[*schemas.Table]int{
		schemas.Programa: 11, schemas.Plano: cfg.Plans, schemas.Meta: cfg.Goals, schemas.Conta: cfg.Accounts,
		schemas.Relatorio: cfg.Reports, schemas.Anexo: cfg.Attachments, schemas.ControleAnexo: cfg.Workbooks + cfg.CSVs + cfg.Refused,
		schemas.Lancamento: cfg.Movements, schemas.Subtransacao: cfg.Subtransactions,
	} {
		equal(t, table.Name, truth.Counts[table], want)
	}
	for table, rows := range truth.Tables {
		equal(t, table.Name+" has rows, each under its own key", len(rows.Rows), max(1, truth.Counts[table]))
	}
	equal(t, "Counts", s.Counts(), truth.Counts)
	equal(t, "the foreign program's plans", s.Counts(ForeignProgram)[schemas.Plano], foreignPlans)
}

func TestTruthHasTheSpecifiedColumns(t *testing.T) {
	spec := readShared[map[string]struct{ Key, Columns []string }](t, "spec/columns.json")
	unknown := []string{"dt_ingest", "url_consulta", "caminho_minio", "nome_gestao_agil_programa", "valor_acao_orcamentaria_programa"}
	checked := 0
	for table, got := range start(t, noFiles).Truth().Tables {
		if want, has := spec[table.String()]; has {
			columns := slices.DeleteFunc(want.Columns, func(c string) bool { return slices.Contains(unknown, c) })
			equal(t, table.Name, got.Columns, slices.Sorted(slices.Values(columns)))
			equal(t, table.Name+" key", got.Key, want.Key)
			checked++
		}
	}
	equal(t, "tables checked", checked, 10)
}

func TestScriptedPlans(t *testing.T) {
	truth := start(t, noFiles).Truth()
	for plan, want := range map[int]string{
		PlanState: "ESTADO|35|35|", PlanCapital: "MUNICIPIO|3550308|35|3550308", PlanDF: "ESTADO|53|53|",
		PlanStateNoCode: "ESTADO|33|33|", PlanStateByName: "ESTADO|29|29|", PlanCityNoCode: "MUNICIPIO||31|",
	} {
		equal(t, fmt.Sprint("plan ", plan), territoryOf(truth, plan), want)
	}
	equal(t, "a state's code at the source", truth.Tables[schemas.Plano].Rows[strconv.Itoa(PlanState)][fieldCode], "3550308")

	both := accountsOf(truth, PlanState)
	equal(t, "two accounts with entries", len(both) == 2 && both[0].Subtransactions > 0 && both[1].Subtransactions > 0, true)
	equal(t, "shared account", accountsOf(truth, PlanSharedAccount)[0].Key, accountsOf(truth, PlanPNAB)[0].Key)
	twice, closed, registrations := accountsOf(truth, PlanAccountTwice), accountsOf(truth, PlanClosedTwice), truth.Tables[schemas.Conta].Rows
	equal(t, "accounts of those that list one twice", len(twice)+len(closed), 2)
	equal(t, "the higher id lost", registrations[strconv.Itoa(atoi(twice[0].Registration)+1)]["id_agencia_conta"], twice[0].Key)
	equal(t, "1000 beats 999", []string{closed[0].Registration, registrations["999"]["id_agencia_conta"]}, []string{"1000", closed[0].Key})
	equal(t, "usable: less the two repeats and the account 0", len(truth.Accounts), Tiny().Accounts-3)
}

func TestDemoHasEveryState(t *testing.T) {
	cfg := Demo()
	noFiles(&cfg)
	var ufs []string
	for _, p := range must(New(cfg)).world.plans {
		if p.ente.isState {
			ufs = append(ufs, p.ente.state.uf)
		}
	}
	equal(t, "states", len(set(ufs)), 27)
}

func TestPaymentsStayUnderThePlansValue(t *testing.T) {
	truth := start(t, func(c *Config) { c.MaxRecords = 100 }).Truth()
	for table, column := range map[*schemas.Table]string{
		schemas.PlanilhaContempladosLPG: "valor_numerico", schemas.PlanilhaContempladosPNAB: "valor_numerico", schemas.Extrato: "value",
	} {
		paid := map[string]int64{}
		for _, r := range truth.Tables[table].Rows {
			if r["creditdebitindicator"] != "C" {
				paid[r["id_plano_acao"]] += sumCents(r[column])
			}
		}
		for plan, cents := range paid {
			if value := sumCents(truth.Tables[schemas.Plano].Rows[plan]["valor_total_plano_acao"]); cents > value {
				t.Errorf("plan %s is worth %d cents, and pays %d in %s", plan, value, cents, table)
			}
		}
	}
}

func TestCheckDigits(t *testing.T) {
	equal(t, "CPF", withCheckDigits("111444777", 11), "11144477735")
	equal(t, "CPF with a zero", withCheckDigits("123456789", 11), "12345678909")
	equal(t, "the National Culture Fund's CNPJ", withCheckDigits("379308610001", 9), "37930861000189")
}

func TestStoredText(t *testing.T) {
	for value, want := range map[string]string{
		`12000.0`: "12000", `4683.01`: "4683.01", `30882120200002`: "30882120200002", `1.5e3`: "1500", `1e-5`: "0.00001",
		`"a\u0000b\t"`: "ab\t", `""`: "", `true`: "true", `[1]`: "[1]", `null`: "NULL", `{"a":1}`: "NULL",
	} {
		got, present := storedText(json.RawMessage(value))
		if !present {
			got = "NULL"
		}
		equal(t, value, got, want)
	}
}

func TestDiff(t *testing.T) {
	table := Table{Key: []string{"id"}, Columns: []string{"a", "id"}, Rows: map[string]Row{
		"1": {"id": "1", "a": `[{"x":1}]`}, "2": {"id": "2"}, "3": {"id": "3"},
	}}
	equal(t, "diff", table.Diff([]Row{{"id": "1", "a": `[{"x": 1}]`, "other": "x"}, {"id": "2", "a": ""}, {"id": "2"}, {"id": "4"}}),
		[]string{`row 2: a is "", want NULL`, "row 2: unexpected", "row 4: unexpected", "row 3: missing"})
}
