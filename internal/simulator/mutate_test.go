package simulator

import (
	"encoding/json"
	"strconv"
	"sync"
	"testing"

	"github.com/minc-etl/minc-etl/schemas"
)

func TestChangedFields(t *testing.T) {
	s := start(t, noFiles)
	goal := s.Keys(Metas, PlanState)[0]
	ok(t, s.SetField(Metas, goal, "valor_meta_plano_acao", json.RawMessage("7.0")))
	ok(t, s.AddField(Metas, "Novo", map[string]int{"filho": 1}))
	ok(t, s.DropField(Metas, "nome_meta_plano_acao"))
	ok(t, s.SetProgram(PlanState, 61))
	ok(t, s.SetTerritory(PlanState, "RS", 4313102))
	ok(t, s.SetField(Planos, PlanCapital, fieldUnitType, unitState))

	served := s.rows(Metas, "id_meta_plano_acao=", goal)[0]
	equal(t, "served", []string{served.text("valor_meta_plano_acao"), served.text("Novo"), served.text("nome_meta_plano_acao")},
		[]string{"7.0", "map[filho:1]", "<nil>"})
	equal(t, "in the new program", set(values(s.rows(Planos, "id_programa=61"), fieldCode))["4313102"], true)
	equal(t, "in the old program", set(values(s.rows(Planos, "id_programa=46"), "id_plano_acao"))[strconv.Itoa(PlanState)], false)

	truth := s.Truth()
	r := truth.Tables[schemas.Meta].Rows[goal]
	equal(t, "truth", []string{r["valor_meta_plano_acao"], r["novo__filho"], r["nome_meta_plano_acao"], r["id_programa"], r["cod_ibge"]},
		[]string{"7", "1", "", "61", "4313102"})
	equal(t, "the capital, now a state", territoryOf(truth, PlanCapital), "ESTADO|35|35|")

	for what, err := range map[string]error{
		"unknown row": s.Remove(Metas, 1), "no rows": s.DropField(Download, "id"), "the key": s.SetField(Metas, goal, "id_meta_plano_acao", 1),
		"code of another state": s.SetTerritory(PlanState, "SP", 4313102), "not an object": s.ServeRows(Metas, json.RawMessage("[]")),
	} {
		equal(t, what+" is refused", err != nil, true)
	}
}

func TestRemoveAndRestore(t *testing.T) {
	s := start(t, noFiles)
	before := s.Counts()
	for e, table := range map[Endpoint]*schemas.Table{
		Planos: schemas.Plano, Metas: schemas.Meta, Contas: schemas.Conta, Relatorios: schemas.Relatorio,
		Lancamentos: schemas.Lancamento, Subtransacoes: schemas.Subtransacao,
	} {
		keys := s.Keys(e)
		ok(t, s.Remove(e, keys[2]))
		ok(t, s.Remove(e, keys[1]))
		equal(t, string(e), set(values(s.rows(e), table.Key[0])), set(append(keys[3:], keys[0])))
		equal(t, table.Name, s.Counts()[table], before[table]-2)
		ok(t, s.Restore(e, keys[1]))
		ok(t, s.Restore(e, keys[2]))
		equal(t, "restored", s.Counts(), before)
	}
	ok(t, s.RemoveChildren(Anexos, firstReportID))
	equal(t, "emptied listing", len(s.listing(firstReportID)), 0)
}

func TestChangedAttachments(t *testing.T) {
	s := start(t, noFiles)
	report := s.Keys(Relatorios, PlanState)[0]
	id := must(s.AddAttachment(report, "novo.xlsx", must(s.NewFile(LPGContemplados, 9))))
	equal(t, "rows", s.Counts()[schemas.PlanilhaContempladosLPG], 9)

	shorter := must(s.NewFile(LPGContemplados, 3))
	ok(t, s.ReplaceAttachment(id, shorter))
	equal(t, "rows of the new upload", s.Counts()[schemas.PlanilhaContempladosLPG], 3)
	equal(t, "content", must(s.download(id)), shorter.Content)
	listing := s.listing(report)
	equal(t, "versao", listing[len(listing)-1].text("versao"), "1")

	ok(t, s.ReplaceAttachment(id, &File{Content: []byte("mine")}))
	equal(t, "status of unknown bytes", s.Truth().Attachments[0].Status, "")
	ok(t, s.SetField(Anexos, id, "nome", "novo.pdf"))
	equal(t, "files to download", len(s.Truth().Attachments), 0)
	ok(t, s.Remove(Anexos, id))
	equal(t, "removed", get(s.PortalURL, "/anexos/rg/", id).status, 404)
}

func TestServeRecordedRows(t *testing.T) {
	recorded := readShared[struct {
		Rows map[Endpoint][]json.RawMessage
	}](t, "samples/api-2026-09.json").Rows
	s := start(t, noFiles)
	ok(t, s.ServeRows(Planos, recorded[Planos]...))
	rows := s.rows(Planos, "id_programa=112")
	equal(t, "served", append(values(rows, "id_plano_acao"), values(rows, "valor_outros_plano_acao")...), []string{"22557", "0.0"})
	truth := s.Truth()
	equal(t, "plans", truth.Counts[schemas.Plano], 2)
	equal(t, "territory", territoryOf(truth, 545), "MUNICIPIO|5208707|52|5208707")
}

func TestAddPayment(t *testing.T) {
	s := start(t, noFiles)
	want := s.Counts()
	id := must(s.AddPayment(Payment{Account: firstAccount, Cents: 123_40, Subtransactions: 2}))
	must(s.AddPayment(Payment{Account: firstAccount, Hidden: true}))
	for table, more := range map[*schemas.Table]int{
		schemas.Extrato: 2, schemas.SubtransacaoBB: 2, schemas.ControleSubtransacoes: 1, schemas.Lancamento: 1, schemas.Subtransacao: 2,
	} {
		want[table] += more
	}
	equal(t, "counts", s.Counts(), want)
	rows := decode[bankAnswer](s.statement(s.token(), firstAccount, "2026-09")).Transactions
	paid := rows[len(rows)-2]
	equal(t, "payment", []string{paid.text("id"), paid.text("value"), paid.text("bookingDate")}, []string{strconv.Itoa(id), "123.4", "14/09/2026"})
	equal(t, "in public", values(s.rows(Lancamentos, "valor_lancamento_gestao_financeira=123.4"), "id_agencia_conta"), []string{firstAccount})
}

// This one is for the race detector: the hook changes the world while other requests read it.
func TestChangesDuringRequests(t *testing.T) {
	s := start(t, noFiles)
	s.OnRequest(func(r Request) {
		must(s.AddPayment(Payment{Account: firstAccount}))
		must(s.AddAttachment(firstReportID, "a.pdf", pdfFile))
		must(0, s.SetField(Planos, PlanState, "objetivos_plano_acao", r.Seq))
		s.Reload()
	})
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			s.rows(Planos)
			s.page(Lancamentos)
			s.listing(firstReportID)
			s.statement(s.token(), firstAccount, "2026-09")
			s.Counts()
		})
	}
	wg.Wait()
	equal(t, "one payment a request", s.Counts()[schemas.Lancamento], 300+4*5)
}
