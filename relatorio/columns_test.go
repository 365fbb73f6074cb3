package relatorio

import (
	"slices"
	"strings"
	"testing"
)

func TestColumnNames(t *testing.T) {
	long := strings.Repeat("a", 62) + "ção"
	for _, c := range []struct{ sheet, header, row, want string }{
		{"2.1.PF", "N° do CPF|RACA, COR OU ETNIA|É pessoa com deficiência - PCD?", "", "nº do cpf|raça, cor ou etnia|é pessoa com deficiência –pcd?"},
		{"2.1.Pessoa Física", "Núm. do C.P.F.|C E P|Já acessou recursos públicos do fomento à cultura anteriormente? (Sim/Não)", "", "nº do cpf|cep|" + accessedBefore},
		{"2.1.Pessoa Física", "CPF|Nr. do CPF|UF", "", "nº do cpf_2|nº do cpf|uf"},
		{"2.1.Pessoa Física", "Nº do CPF|CPF|UF", "|x|x", "nº do cpf|uf"},
		{"2.1.Pessoa Física", "Nome|UF|CEP", "", "nome|uf|cep|nº do cpf"},
		{"2.2.Pessoa Jurídica", "CNPJ|UF", "", "nº do cnpj|uf"},
		{"Lista dos Contemplados", "CPF/CNPJ|Nome do contemplado|Valor pago (R$)|CNPJ|Valor retido (R$)", "", "cpf ou cnpj|nome do(a) contemplado(a)|valor pago|cnpj|valor retido (r$)"},
		{"3.Outros", `Área   de` + "\u00a0" + `Atuação?|O "nome"; drop`, "", `área de atuação?|o "nome"; drop`},
		{"3.Outros", "Fone|FONE|fone_2|Fone", "", "fone|fone_2|fone_2_2|fone_3"},
		{"3.Outros", "Fone|Fone|Outro", "|x|x", "fone|outro"},
		{"3.Outros", "Nome||Outro", "x|x|x|x", "nome|coluna_b|outro|coluna_d"},
		{"3.Outros", "COD_IBGE|xmin|payload_origem|valor_numerico", "", "cod_ibge_2|xmin_2|payload_origem_2|valor_numerico_2"},
		{"Lista dos Editais", "Nome do edital|categoria_edital", "", "nome do edital|categoria_edital_2"},
		{"3.Outros", long + "|" + long + " b", "", long[:62] + "|" + long[:61] + "_2"},
	} {
		if c.row == "" {
			c.row = "x" + strings.Repeat("|x", strings.Count(c.header, "|"))
		}
		c.row = strings.ReplaceAll(c.row, "x", "Ana")
		if got := read(t, LPG, sheetOf(c.sheet, c.header, c.row))[0].Columns; !slices.Equal(got, strings.Split(c.want, "|")) {
			t.Errorf("%q gives %q, want %q", c.header, got, c.want)
		}
	}
}

func TestAliases(t *testing.T) {
	rules, err := NewRules([]Alias{{"Nome do(a) contemplado(a)", []string{"Quem recebeu"}}, {"valor pago", []string{"Quantia"}}})
	if err != nil {
		t.Fatal(err)
	}
	abas, err := rules.Read(t.Context(), LPG, []Sheet{sheetOf("Planilha1", "Nome do edital|QUEM RECEBEU|Quantia (R$)", "Edital 1|Ana|#10")})
	if want := []string{"nome do edital", "nome do(a) contemplado(a)", "valor pago"}; err != nil || !slices.Equal(abas[0].Columns, want) {
		t.Errorf("got %q and error %v, want %q", abas[0].Columns, err, want)
	}
	for _, bad := range []Alias{{"valor pgo", []string{"Quantia"}}, {"valor pago", nil}, {"valor pago", []string{"--"}}} {
		if _, err := NewRules([]Alias{bad}); err == nil || !strings.Contains(err.Error(), bad.Coluna) {
			t.Errorf("%v: got %v, want an error that names the column", bad, err)
		}
	}
}
