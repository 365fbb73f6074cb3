package simulator

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/minc-etl/minc-etl/schemas"
)

func (s *Server) askToken(secret string) reply {
	return do(http.MethodGet, s.TokenURL, "", "clientid", ClientID, "clientSecret", secret, "ldap", "false")
}

func (s *Server) token() string { return decode[item](s.askToken(ClientSecret)).text("accessToken") }

func (s *Server) call(token string, e Endpoint, format string, args ...any) reply {
	body := `{"cacheEvict":false,"cpfConsulta":"","usuario":"u","ipOrigem":"","ipUsuario":"",` + fmt.Sprintf(format, args...) + "}"
	return do(http.MethodPost, s.BankURL+"/api/bb-gestao-agil/"+string(e), body, "Authorization", "Bearer "+token)
}

func (s *Server) statement(token, account, month string) reply {
	branch, number, _ := strings.Cut(account, "-")
	last := must(time.Parse(yearMonth, month)).AddDate(0, 1, -1).Format(time.DateOnly)
	return s.call(token, Extrato, `"agencia":%d,"numeroConta":%s,"periodoInicial":"%s-01","periodoFinal":%q`, atoi(branch), number, month, last)
}

type bankAnswer struct{ Transactions, Subtransactions []item }

const firstAccount = "0086-10001"

func TestTokens(t *testing.T) {
	s := start(t, noFiles)
	status := func(token string) int { return s.statement(token, firstAccount, "2026-06").status }
	equal(t, "no token", status(""), 401)
	equal(t, "wrong secret", s.askToken("wrong").status, 401)
	first := s.token()
	equal(t, "fresh", status(first), 200)
	second := s.token()
	equal(t, "superseded", status(first), 401)
	s.Advance(3200 * time.Second)
	equal(t, "before its end", status(second), 200)
	s.Advance(100 * time.Second)
	equal(t, "expired", status(second), 401)
	equal(t, "issued", s.Stats().TokensIssued, 2)
}

func TestBankRefusesOtherBodies(t *testing.T) {
	s := start(t, noFiles)
	token := s.token()
	for _, c := range []struct {
		endpoint   Endpoint
		body, want string
	}{
		{Extrato, `"agencia":"86","numeroConta":10001,"periodoInicial":"2026-06-01","periodoFinal":"2026-06-30"`, "must be a number"},
		{Extrato, `"agencia":86,"numeroConta":10001,"periodoInicial":"2026-06-01","periodoFinal":"2026-07-31"`, "one month"},
		{Extrato, `"agencia":86,"numeroConta":7,"periodoInicial":"2026-06-01","periodoFinal":"2026-06-30"`, "Conta corrente inválida"},
		{SubLancamentos, `"agencia":"0086","numeroConta":"10001","id":2`, "must be a string"},
		{SubLancamentos, `"agencia":"86","numeroConta":"10001","id":"2"`, "Conta corrente inválida"},
	} {
		if r := s.call(token, c.endpoint, "%s", c.body); r.status != 400 || !strings.Contains(r.body, c.want) {
			t.Errorf("%s: got %d %s, want 400 with %q", c.body, r.status, r.body, c.want)
		}
	}
}

func TestBankAgreesWithTruthAndPublicMovements(t *testing.T) {
	s := start(t, noFiles)
	token, truth := s.token(), s.Truth()
	public := map[string][]string{}
	for _, m := range s.rows(Lancamentos) {
		key := m.text("id_agencia_conta") + m.text("data_lancamento_gestao_financeira")[:7]
		public[key] = append(public[key], m.text("valor_lancamento_gestao_financeira"))
	}
	empties := map[string]bool{}
	for _, a := range truth.Accounts {
		subs := 0
		for _, month := range []string{"2026-05", "2026-06", "2026-07", "2026-08", "2026-09"} {
			r := s.statement(token, a.Key, month)
			rows := decode[bankAnswer](r).Transactions
			equal(t, a.Key+" "+month, len(rows), a.Months[month])
			equal(t, a.Key+" "+month+" in public", set(public[a.Key+month]), set(values(rows, "value")))
			equal(t, "invalid", strings.Contains(r.body, "Conta corrente inválida"), a.Invalid)
			for _, way := range []string{"Não existem lançamentos", `N\u00e3o existem`, `"transactions":null`, `"transactions":[]`} {
				empties[way] = empties[way] || strings.Contains(r.body, way)
			}
			for _, row := range rows {
				equal(t, "month", truth.Tables[schemas.Extrato].Rows[a.Plan+"|"+a.Registration+"|"+row.text("id")]["periodo_inicial"], month+"-01")
				subs += s.checkBatch(t, token, a.Key, row)
			}
		}
		equal(t, a.Key+" sub-transactions", subs, a.Subtransactions)
	}
	for way, met := range empties {
		equal(t, way, met, true)
	}
}

// checkBatch returns how many sub-transactions a transaction has, having checked that they add up to it.
func (s *Server) checkBatch(t *testing.T, token, account string, row item) int {
	t.Helper()
	if row.text("subTransactionQuantity") == "0" {
		return 0
	}
	branch, number, _ := strings.Cut(account, "-")
	subs := decode[bankAnswer](s.call(token, SubLancamentos, `"agencia":%q,"numeroConta":%q,"id":%q`, branch, number, row.text("id"))).Subtransactions
	equal(t, "sum of the batch", sumCents(values(subs, "value")...), sumCents(row.text("value")))
	equal(t, "size of the batch", len(subs), atoi(row.text("subTransactionQuantity")))
	return len(subs)
}

func TestBackfillShape(t *testing.T) {
	cfg := Backfill(0.05)
	cfg.Now = time.Date(2026, 12, 20, 15, 0, 0, 0, time.UTC)
	sim := must(New(cfg))
	w := sim.world
	equal(t, "first month", sim.BankSince(), "2023-01")
	active, public, openings := map[string]bool{}, map[string]bool{}, map[day]bool{}
	for _, a := range w.accounts {
		openings[a.opened] = true
		for _, e := range a.entries {
			active[a.key+e.day.time().Format(yearMonth)] = true
			if e.day < a.opened || e.day > w.today {
				t.Fatalf("%s has an entry on %s", a.key, e.day.time())
			}
		}
	}
	batched := 0
	for i := range w.tables[Lancamentos].size() {
		p := w.movement(i)
		batched += int(p.subs)
		if p.account.policy != unmapped {
			public[p.account.key+p.day.time().Format(yearMonth)] = true
		}
	}
	activeShare, hiddenShare := float64(len(active))/float64(48*len(w.accounts)), 1-float64(len(public))/float64(len(active))
	if math.Abs(activeShare-0.067) > 0.002 || math.Abs(hiddenShare-0.005) > 0.001 || len(openings) < 30 {
		t.Errorf("%.4f active, %.4f of those hidden, %d opening dates", activeShare, hiddenShare, len(openings))
	}
	counts := sim.Counts()
	equal(t, "public rows", []int{counts[schemas.Lancamento], counts[schemas.Subtransacao], batched}, []int{57500, 18900, 18900})
}
