package simulator

import (
	"fmt"
	"strconv"
	"time"
)

const statusActive = "Conta Ativa"

// account is a bank account. Several registrations may name it.
type account struct {
	branch, number string
	key            string // id_agencia_conta
	ente           *ente
	policy         *policy
	opened         day
	invalid        bool
	entries        []entry // an entry's id is its position, from 1
}

func (a *account) usable() bool { return a.number != "0" }

// registration is a row of planos-acao-dados-bancarios.
type registration struct {
	plan, account int32
	closed        bool
}

// accountNumber is an account as the statement call names it: without leading zeros.
type accountNumber struct{ branch, number int }

func (w *world) buildAccounts() {
	counts := w.registrationCounts()
	unusable, invalid := w.cfg.UnusableAccounts, w.cfg.InvalidAccounts
	w.firstRegistrationID = 1
	var shared int32
	for i, n := range counts {
		for k := range n {
			id := firstPlanID + i
			reg := registration{plan: int32(i), account: int32(len(w.accounts)), closed: id == PlanClosedTwice || i%13 == 12}
			switch {
			case k == 1 && id == PlanAccountTwice:
				reg.account, reg.closed = reg.account-1, true
			case k == 1 && id == PlanClosedTwice:
				reg.account--
				w.firstRegistrationID = 1000 - len(w.registrations) // "999" sorts after "1000" as text
			case k == 0 && id == PlanSharedAccount:
				reg.account = shared
			default:
				a := newAccount(len(w.accounts), &w.plans[i])
				if id > PlanClosedTwice && unusable > 0 && i%2 == 0 {
					a.number, a.key = "0", a.branch+"-0"
					unusable--
				} else if id > PlanClosedTwice && invalid > 0 {
					a.invalid = true
					invalid--
				}
				w.accounts = append(w.accounts, a)
			}
			if id == PlanPNAB {
				shared = reg.account
			}
			w.registrations = append(w.registrations, reg)
		}
	}
	w.firstRegistrationID = max(w.firstRegistrationID, 1)
	w.byNumber = make(map[accountNumber]int, len(w.accounts))
	for i := range w.accounts {
		if n, ok := parseAccountNumber(w.accounts[i].branch, w.accounts[i].number); ok {
			w.byNumber[n] = i
		}
	}
}

// registrationCounts deals Config.Accounts out: the scripted pairs, one to each plan, a second to LPG's, then evenly.
func (w *world) registrationCounts() []int {
	counts, left := make([]int, w.cfg.Plans), w.cfg.Accounts
	deal := func(wants func(i int) bool) {
		for i := range counts {
			if left > 0 && wants(i) {
				counts[i]++
				left--
			}
		}
	}
	deal(func(i int) bool { return firstPlanID+i <= PlanClosedTwice })
	deal(func(i int) bool {
		id := firstPlanID + i
		return id == PlanState || id == PlanCapital || id == PlanAccountTwice || id == PlanClosedTwice
	})
	deal(func(i int) bool { return counts[i] == 0 })
	deal(func(i int) bool { return counts[i] == 1 && w.plans[i].program.policy == lpg })
	for left > 0 && len(counts) > 0 {
		deal(func(int) bool { return true })
	}
	return counts
}

func newAccount(i int, p *plan) account {
	branch, number := fmt.Sprintf("%04d", 86+i/2*37%8000), strconv.Itoa(10001+i)
	return account{branch: branch, number: number, key: branch + "-" + number, ente: p.ente, policy: p.program.policy}
}

// parseAccountNumber is false for an account that cannot be asked for.
func parseAccountNumber(branch, number string) (accountNumber, bool) {
	n := accountNumber{atoi(branch), atoi(number)}
	return n, n.branch > 0 && n.number > 0
}

func (w *world) writeRegistration(r *rowWriter, i int) {
	reg := w.registrations[i]
	a := &w.accounts[reg.account]
	status, check, balance := statusActive, a.number[len(a.number)-1:], `{"saldo_final_gestao_financeira":`+
		string(appendMoney(nil, a.balance()))+"}"
	switch {
	case !a.usable():
		status, check, balance = "Aguardando Aprovação do Plano de Ação", "", "null"
	case reg.closed:
		status = "Conta Encerrada"
	}
	r.int("id_plano_acao_dado_bancario", w.firstRegistrationID+i)
	r.str("id_agencia_conta", a.key)
	r.str("codigo_banco_plano_acao_dado_bancario", "001")
	r.str("nome_banco_plano_acao_dado_bancario", "Banco do Brasil")
	r.str("numero_agencia_plano_acao_dado_bancario", a.branch)
	r.str("dv_agencia_plano_acao_dado_bancario", a.branch[3:])
	r.str("numero_conta_plano_acao_dado_bancario", a.number)
	r.strOrNull("dv_conta_plano_acao_dado_bancario", check)
	r.str("situacao_conta_plano_acao_dado_bancario", status)
	r.date("data_abertura_conta_plano_acao_dado_bancario", a.opened.time(), time.DateOnly)
	r.str("nome_programa_agil_conta_plano_acao_dado_bancario", a.policy.agilName)
	r.raw("saldo_final_dado_bancario", balance)
	r.int("id_plano_acao", firstPlanID+int(reg.plan))
}
