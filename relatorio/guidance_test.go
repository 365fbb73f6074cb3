package relatorio

import "testing"

func TestGuidance(t *testing.T) {
	const thenDora = "\nrecord: " + dora
	checkRows(t, []rowCase{
		{name: "orders", sheet: pessoas, rows: "instrucao: Informe o nome|Digite os 11 números|Selecione uma opção||Informe o CEP" + thenDora},
		{name: "only lists", sheet: pessoas, rows: "instrucao: ||Selecione uma opção|Selecione uma opção" + thenDora},
		{name: "descriptions", sheet: pessoas, rows: "instrucao: Como consta no documento|Sem pontos nem traço|Como a pessoa se declara|Conforme o IBGE|Oito algarismos|Onde mora|Sigla" + thenDora},
		{name: "echoes of the labels", sheet: pessoas, rows: "instrucao: Nome completo do agente|CPF do agente|Gênero declarado||CEP|Cidade|UF" + thenDora,
			column: "nº do cpf", want: "444.555.666-77"},
		{name: "in capitals", sheet: pessoas, rows: "instrucao: NOME CIVIL OU SOCIAL|SOMENTE OS NÚMEROS|SELECIONE UMA OPÇÃO" + thenDora},
		{name: "wide, after a record", sheet: pessoas, rows: "record: " + dora + "\ninstrucao: Informe o nome|Digite o CPF|Indique o gênero|Indique a cor|Informe o CEP|Informe a cidade"},
		{name: "samples", sheet: pessoas, rows: "instrucao: Informe o nome|123.456.789-00|Selecione uma opção|Selecione uma opção|00000-000|Informe a cidade" + thenDora},
		{name: "an example", sheet: pessoas, rows: "instrucao: Ex.: Maria da Silva|123.456.789-00|Mulher|Parda" + thenDora},
		{name: "two rows", sheet: pessoas, rows: "instrucao: (obrigatório)|(obrigatório)\ninstrucao: Informe o nome|Digite o CPF" + thenDora},
		{name: "one sentence", sheet: pessoas, rows: "instrucao: Os dados devem ser os da inscrição" + thenDora},
		{name: "a ban among masks", sheet: pessoas, rows: "instrucao: (não abreviar)|000.000.000-00|||00000-000" + thenDora},
		{name: "deleted", sheet: pessoas, rows: "record: " + dora},
		{name: "deleted, over a record with no CPF", sheet: pessoas, rows: "record: eva sales|não informado|Mulher|Prefiro não informar|Sem CEP|Cidade Ocidental|GO" + thenDora},
		{name: "deleted, over an edital in guidance's words", sheet: kindOfSheet{LPG, "1.Instrumentos", "cabecalho: Título do edital|Número do edital|Objeto"},
			rows: "record: Edital de fomento conforme a lei|01/2024|Apoio apenas a bandas"},
		{name: "typed over", sheet: pessoas, rows: "record: Eva Sales|Digite os 11 números|Selecione uma opção|Selecione uma opção" + thenDora},
		{name: "moved down", sheet: pessoas, rows: "record: " + dora + "\ninstrucao: Informe o nome|Digite o CPF|Selecione uma opção"},
		{name: "in a list", sheet: contemplados, rows: `
			instrucao: |Insira informações na aba Ações Gerais||||#0
			instrucao: Insira mais linhas se precisar
			record: |Insira informações na aba Ações Gerais|Caio Luz|||#700
			record: ||Eva Sales||Escreva sua História`, column: "categoria_contemplado", want: "Audiovisual; Audiovisual; Audiovisual; Audiovisual"},
		{name: "answers that echo an unknown header", sheet: unknown, rows: `
			cabecalho: Município|Secretaria|Situação
			record: Município de Crato|Secretaria de Cultura|conforme o plano`},
	})
}

func TestTemplateRows(t *testing.T) {
	checkRows(t, []rowCase{
		{name: "profile", sheet: kindOfSheet{LPG, "2.1.Pessoa Física", "cabecalho: Nº|" + pessoaHeader + "|Valor"}, rows: `
			record: #1|` + dora + `
			modelo: #2
			modelo: 3|||~|~
			modelo: #4||#0||||||#0
			modelo: 5.||000.000.000-00|-|||||R$ 0,00
			modelo: #6|||Selecione uma opção|Selecione uma opção
			modelo: ||||||||R$ -
			modelo: ~
			modelo: ===
			record: #9|Eva Sales||~|~||||#0
			record: #10||555.666.777-88
			modelo: #11||#N/D||false`},
		{name: "list", sheet: contemplados, rows: `
			modelo: #3|||||#0
			categoria: Dança|||||#0
			record: #1` + caio, column: "coluna_a", want: "NULL; NULL; 1"},
	})
}
