package relatorio

import (
	"slices"
	"strings"
)

var (
	beneficiaryLabels = words("contemplado, contemplada, contemplados, contratado, contratada, proponente, beneficiário, beneficiária, " +
		"razão social, favorecido, fornecedor, credor, agente cultural, ponto de cultura, pontão, entidade, organização, coletivo, grupo, empresa")
	bareNameLabels = words("nome, nome completo, nome civil, nome social, nome artístico")
	taxIDLabels    = words("cpf, cnpj")
	payerLabels    = words("ente, prefeitura, município, estado, fundo, secretaria, órgão")
)

// party has the columns that say who was paid, best first. MinC's lists spell
// those headers in too many ways for the tables to have a fixed column for each.
type party struct{ names, documents []*field }

// findParty leaves out the table's fixed columns, which readers know by name.
func (a *Aba) findParty(h *header) party {
	var p party
	if a.origin.paid == nil {
		return p
	}
	var lesser []*field
	for _, f := range h.fields {
		if !f.used || f.listed != "" {
			continue
		}
		if _, fixed := a.origin.table.Column(a.Columns[f.column]); fixed {
			continue
		}
		startsAsName := strings.HasPrefix(string(f.words), "nome ") || beneficiaryLabels.starts(f.words)
		switch {
		case f.role == documentRole:
			if taxIDLabels.within(f.words) && !payerLabels.within(f.words) {
				p.documents = append(p.documents, f)
			}
		case startsAsName && beneficiaryLabels.within(f.words) && !subjectLabels.within(f.words):
			p.names = append(p.names, f)
		case bareNameLabels.has(f.words):
			lesser = append(lesser, f)
		}
	}
	p.names = slices.Concat(p.names, lesser)
	return p
}

// firstValue returns the record's value under the first of fields that has one.
func firstValue(fields []*field, values []Value) string {
	for _, f := range fields {
		if text := values[f.column].Text; text != "" {
			return text
		}
	}
	return ""
}
