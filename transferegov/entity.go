// Package transferegov reads TransfereGov: its open-data API, for programs,
// plans and what hangs from them, and its portal, for the reports' attachments.
package transferegov

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/minc-etl/minc-etl/internal/record"
	"github.com/minc-etl/minc-etl/schemas"
)

// MaxIDs is the most ids that one filter may hold.
const MaxIDs = 200

// Entity is an endpoint of the API and the table that it fills.
type Entity struct {
	Path  string
	Table *schemas.Table
	// paged is true where a listing usually takes several pages.
	paged bool
}

// The API's entities.
var (
	Programas     = Entity{Path: "programas", Table: schemas.Programa}
	Planos        = Entity{Path: "planos-acao", Table: schemas.Plano, paged: true}
	Metas         = Entity{Path: "planos-acao-metas", Table: schemas.Meta}
	Contas        = Entity{Path: "planos-acao-dados-bancarios", Table: schemas.Conta}
	Relatorios    = Entity{Path: "relatorios-gestao", Table: schemas.Relatorio}
	Lancamentos   = Entity{Path: "gestao-financeira-lancamentos", Table: schemas.Lancamento, paged: true}
	Subtransacoes = Entity{Path: "gestao-financeira-subtransacoes", Table: schemas.Subtransacao, paged: true}
)

// Filter keeps the rows whose fields each hold one of the given ids.
type Filter map[string][]string

func (f Filter) query() string {
	terms := make([]string, 0, len(f))
	for field, ids := range f {
		escaped := make([]string, len(ids))
		for i, id := range ids {
			escaped[i] = url.QueryEscape(id)
		}
		value := strings.Join(escaped, ",")
		if len(ids) > 1 {
			value = "(" + value + ")"
		}
		terms = append(terms, field+"="+value)
	}
	slices.Sort(terms)
	return strings.Join(terms, "&")
}

// ErrIgnoredFilter is an answer with rows that were not asked for.
var ErrIgnoredFilter = errors.New("the API ignored the filter")

// check catches a filter that the API ignored, which it does with a 200.
func (f Filter) check(rows []record.Row) error {
	for field, ids := range f {
		for _, row := range rows {
			if !slices.Contains(ids, row[field]) {
				return fmt.Errorf("%w on %s: it sent a row with %q", ErrIgnoredFilter, field, row[field])
			}
		}
	}
	return nil
}
