package bbagil

import (
	"fmt"
	"net/url"

	"github.com/minc-etl/minc-etl/schemas"
)

// The service's two endpoints.
const (
	PathExtrato       = "extrato-orgao-controle"
	PathSubtransacoes = "extrato-sub-lancamentos-orgao-controle"
)

// Question is one call: for a month's statement or, if Batch is set, for the
// sub-transactions of the transaction with that id.
type Question struct {
	Conta
	Month Month
	Batch string
}

// Path returns the endpoint that answers the question.
func (q Question) Path() string {
	if q.Batch != "" {
		return PathSubtransacoes
	}
	return PathExtrato
}

// Table returns the table that the answer fills.
func (q Question) Table() *schemas.Table {
	if q.Batch != "" {
		return schemas.SubtransacaoBB
	}
	return schemas.Extrato
}

// String names the question to an operator.
func (q Question) String() string {
	if q.Batch != "" {
		return fmt.Sprintf("plano %s, conta %s, transação %s", q.Plano, q.AgenciaConta, q.Batch)
	}
	return fmt.Sprintf("plano %s, conta %s, %s", q.Plano, q.AgenciaConta, q.Month)
}

// Subject names the question within its endpoint, for the archive.
func (q Question) Subject() string {
	if q.Batch != "" {
		return q.Plano + "-" + q.Cadastro + "-" + q.Batch
	}
	return q.Plano + "-" + q.Cadastro + "-" + q.Month.String()
}

// Values returns the question as the archive keeps it, which [ParseQuestion] reads.
func (q Question) Values() url.Values {
	values := url.Values{
		"id_plano_acao": {q.Plano}, "id_plano_acao_dado_bancario": {q.Cadastro},
		"id_agencia_conta": {q.AgenciaConta}, "agencia": {q.Agencia}, "numero_conta": {q.Numero},
	}
	if q.Batch != "" {
		values.Set("id_transacao_pai", q.Batch)
	} else {
		values.Set("mes", q.Month.String())
	}
	return values
}

// ParseQuestion is the reverse of [Question.Values].
func ParseQuestion(values url.Values) (q Question, err error) {
	q.Conta = Conta{
		Plano: values.Get("id_plano_acao"), Cadastro: values.Get("id_plano_acao_dado_bancario"),
		AgenciaConta: values.Get("id_agencia_conta"), Agencia: values.Get("agencia"), Numero: values.Get("numero_conta"),
	}
	if q.Plano == "" || q.Cadastro == "" {
		return q, fmt.Errorf("%q names no plan and registration", values.Encode())
	}
	if q.Batch = values.Get("id_transacao_pai"); q.Batch == "" {
		q.Month, err = ParseMonth(values.Get("mes"))
	}
	return q, err
}
