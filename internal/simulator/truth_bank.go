package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/minc-etl/minc-etl/schemas"
)

// Account is one plan's use of a bank account, under the registration that wins.
type Account struct {
	Plan, Registration string
	Key                string // id_agencia_conta
	Opened             string // YYYY-MM-DD
	Invalid            bool   // the bank refuses it

	Transactions, Subtransactions int
	Months                        map[string]int // transactions by YYYY-MM, in the months that have any
}

// bank surveys one plan's accounts. Of two registrations of an account, the active one wins, then the highest id.
func (v *surveyor) bank(registrations []object, l lineage) {
	const id = "id_plano_acao_dado_bancario"
	rank := func(o object) int {
		if o.text("situacao_conta_plano_acao_dado_bancario") == statusActive {
			return 0
		}
		return 1
	}
	slices.SortFunc(registrations, func(a, b object) int { return cmp.Or(rank(a)-rank(b), atoi(b.text(id))-atoi(a.text(id))) })
	var taken []accountNumber
	for _, row := range registrations {
		number, ok := parseAccountNumber(row.text("numero_agencia_plano_acao_dado_bancario"), row.text("numero_conta_plano_acao_dado_bancario"))
		if !ok || slices.Contains(taken, number) {
			continue
		}
		taken = append(taken, number)
		index, known := v.byNumber[number]
		a := Account{
			Plan: l.plan, Registration: row.text(id), Key: row.text("id_agencia_conta"),
			Opened: row.text("data_abertura_conta_plano_acao_dado_bancario"), Invalid: !known || v.accounts[index].invalid,
			Months: map[string]int{},
		}
		for k := 0; !a.Invalid && k < len(v.accounts[index].entries); k++ {
			v.transaction(&a, v.posting(index, k), l)
		}
		if v.withRows {
			v.Accounts = append(v.Accounts, a)
		}
	}
}

func (v *surveyor) transaction(a *Account, p posting, l lineage) {
	date := p.day.time()
	a.Transactions++
	a.Subtransactions += int(p.subs)
	a.Months[date.Format(yearMonth)]++

	keys := func() Row {
		return Row{
			"id_plano_acao": l.plan, "id_plano_acao_dado_bancario": a.Registration, "id_agencia_conta": a.Key,
			"id_programa": l.programID, "cod_ibge": l.codIBGE,
		}
	}
	v.add(schemas.Extrato, func() (object, Row) {
		added, first := keys(), date.AddDate(0, 0, 1-date.Day())
		added["codigo_programa"], added["nome_programa"] = l.programCode, l.programName
		added["periodo_inicial"], added["periodo_final"] = first.Format(time.DateOnly), first.AddDate(0, 1, -1).Format(time.DateOnly)
		return objectOf(func(r *rowWriter) { writeBankRoot(r, p.account); v.writeTransaction(r, p) }), added
	})
	if p.subs > 0 {
		v.Counts[schemas.ControleSubtransacoes]++
	}
	for k := range int(p.subs) {
		v.add(schemas.SubtransacaoBB, func() (object, Row) {
			added := keys()
			added["id_transacao_pai"] = strconv.Itoa(p.id)
			return objectOf(func(r *rowWriter) { writeBankRoot(r, p.account); v.writeBankSub(r, p, k) }), added
		})
	}
}
