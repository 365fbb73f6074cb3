// Package bbagil reads account statements from BB Gestão Ágil, through MinC's
// service bus, and decides which accounts and months to ask for.
package bbagil

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Conta is a bank account as one plan uses it. Its rows are stored under Plano and Cadastro.
type Conta struct {
	Plano string
	// Cadastro is the registration's id_plano_acao_dado_bancario.
	Cadastro string
	// AgenciaConta is id_agencia_conta, by which the public movements name the account.
	AgenciaConta string
	// Agencia and Numero have no check digits, and keep their leading zeros.
	Agencia, Numero string
}

// Number identifies the account at the bank, however its zeros are written. It
// is "" if the branch or the number is missing, zero or no number.
func (c Conta) Number() string {
	agencia, numero := number(c.Agencia), number(c.Numero)
	if agencia == 0 || numero == 0 {
		return ""
	}
	return strconv.FormatUint(agencia, 10) + "-" + strconv.FormatUint(numero, 10)
}

// Malformed reports whether the branch or the number holds something other than digits.
func (c Conta) Malformed() bool { return strings.Trim(c.Agencia+c.Numero, "0123456789") != "" }

func number(digits string) uint64 {
	n, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// Registration is a plan's listing of an account. A plan may list one twice.
type Registration struct {
	Conta
	Active bool
	// Opened is 0 if the source does not say.
	Opened Month
	// Asked is true if checkpoints or statements are stored under it.
	Asked bool
	// Withdrawn is true if the source no longer lists it.
	Withdrawn bool
}

// Choose returns one registration for each usable account that a plan lists,
// with the earliest opening of any. One that was asked keeps its place, even if
// withdrawn since, or the account's history would load again under another key.
func Choose(registrations []Registration) []Registration {
	ranked := slices.Clone(registrations)
	slices.SortFunc(ranked, func(a, b Registration) int {
		return cmp.Or(trueFirst(a.Asked, b.Asked), trueFirst(a.Active, b.Active), cmp.Compare(number(b.Cadastro), number(a.Cadastro)))
	})
	var chosen []Registration
	for _, r := range ranked {
		if r.Number() == "" {
			continue
		}
		at := slices.IndexFunc(chosen, func(c Registration) bool { return c.Number() == r.Number() })
		if at < 0 {
			chosen = append(chosen, r)
			continue
		}
		winner := &chosen[at]
		if winner.Opened == 0 || r.Opened != 0 && r.Opened < winner.Opened {
			winner.Opened = r.Opened
		}
		if winner.Withdrawn && !r.Withdrawn {
			winner.AgenciaConta, winner.Agencia, winner.Numero, winner.Withdrawn = r.AgenciaConta, r.Agencia, r.Numero, false
		}
	}
	return slices.DeleteFunc(chosen, func(r Registration) bool { return r.Withdrawn })
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
