package relatorio

import (
	"fmt"
	"slices"
	"strings"
)

// Alias sends further spellings of a header to one of the columns that dbt
// names, in every origin that has the column.
type Alias struct {
	Coluna     string
	Cabecalhos []string
}

var builtinAliases = []Alias{
	{"cpf ou cnpj", []string{"CPF/CNPJ", "CNPJ/CPF", "CNPJ ou CPF", "CPF e/ou CNPJ", "Nº do CPF ou CNPJ", "Nº do CPF/CNPJ"}},
	{"cpf/ cnpj", []string{"CNPJ/CPF"}},
	{"nº do cpf", []string{"CPF", "Nº CPF", "Nº de CPF"}},
	{"nº do cnpj", []string{"CNPJ", "Nº CNPJ", "Nº de CNPJ"}},
	{"nº do cpf do representante do grupo/coletivo", []string{
		"CPF do representante do grupo/coletivo", "Nº do CPF do(a) representante do grupo/coletivo",
		"Nº do CPF do representante do grupo ou coletivo",
	}},
	{"nome do(a) contemplado(a)", []string{
		"Nome do contemplado", "Nome do contemplado(a)", "Nome do(a) contemplado", "Nome da contemplada",
		"Nome dos contemplados", "Nome dos(as) contemplados(as)", "Nome contemplado",
	}},
	{"nome do edital", []string{"Nome edital"}},
	{"número do edital", []string{"Nº edital"}},
	{"raça, cor ou etnia", []string{"Raça/cor/etnia", "Raça/cor", "Cor/raça", "Raça, cor e etnia"}},
}

// currencySuffixes may follow any valor… column; folded, "(R$)" is "r".
var currencySuffixes = []string{"r", "emr", "emreais"}

// spellings maps folded headers to an origin's listed columns.
type spellings struct {
	exact, aliases map[string]string
	// cut has the columns that match on their beginning, by their folded name.
	cut map[string]string
}

func newSpellings(o *origin, aliases []Alias) *spellings {
	s := &spellings{exact: map[string]string{}, aliases: map[string]string{}, cut: map[string]string{}}
	for _, column := range o.columns() {
		folded := fold(column)
		s.exact[folded] = column
		if column == accessedBefore || column == accessedRecently {
			s.cut[folded] = column
		}
	}
	for _, alias := range aliases {
		if column, listed := s.exact[fold(alias.Coluna)]; listed {
			for _, header := range alias.Cabecalhos {
				s.aliases[fold(header)] = column
			}
		}
	}
	return s
}

// column returns the listed column that a folded header belongs to, or "".
func (s *spellings) column(folded string) (name string, byAlias bool) {
	if name, found := s.exact[folded]; found {
		return name, false
	}
	for start, name := range s.cut {
		if strings.HasPrefix(folded, start) {
			return name, false
		}
	}
	if name, found := s.aliases[folded]; found {
		return name, true
	}
	for _, suffix := range currencySuffixes {
		if bare, found := strings.CutSuffix(folded, suffix); found {
			for _, name := range []string{s.exact[bare], s.aliases[bare]} {
				if strings.HasPrefix(name, "valor") {
					return name, true
				}
			}
		}
	}
	return "", false
}

func (a Alias) check() error {
	var known []string
	for _, o := range origins {
		known = append(known, o.columns()...)
	}
	if !slices.ContainsFunc(known, func(column string) bool { return fold(column) == fold(a.Coluna) }) {
		slices.Sort(known)
		return fmt.Errorf("alias for %q: no sheet has that column; use one of %q", a.Coluna, slices.Compact(known))
	}
	if len(a.Cabecalhos) == 0 || slices.ContainsFunc(a.Cabecalhos, func(header string) bool { return fold(header) == "" }) {
		return fmt.Errorf("alias for %q: list one or more cabecalhos, each with a letter or a digit", a.Coluna)
	}
	return nil
}
