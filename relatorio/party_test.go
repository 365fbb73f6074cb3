package relatorio

import "testing"

func TestWhoWasPaidIsFoundUnderAnyHeader(t *testing.T) {
	const cpf = "123.456.789-09"
	for _, c := range []struct{ headers, row, nome, documento string }{
		{"Nome do contemplado ou contratado|CPF (anonimizado)", "Ana|" + cpf, "Ana", ""},
		{"Nome do município|Razão social|CPF do(a) beneficiário(a)", "Crato|Ana|" + cpf, "Ana", cpf},
		{"Nome|Nome do ponto de cultura|CNPJ da prefeitura", "Rui|Ponto Sol|11.222.333/0001-81", "Ponto Sol", ""},
		{"Nome|Proponente|CPF/ CNPJ", "Rui||" + cpf, "Rui", ""},
		{"Nome do projeto contemplado|Nome do banco|Documento de empenho", "Folias|Caixa|2024NE01", "", ""},
	} {
		sheet := sheetOf("Lista de Contemplados Geral", "Nome do edital|Valor pago ao contemplado ou contratado|"+c.headers, "Edital 1|#100|"+c.row)
		records := recordsOf(t, read(t, PNAB, sheet)[0])
		if len(records) != 1 || records[0].Nome != c.nome || records[0].Documento != c.documento {
			t.Errorf("%s: got %+v; want %q and %q", c.headers, records, c.nome, c.documento)
		}
	}
}
