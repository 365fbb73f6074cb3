package simulator

import (
	"fmt"
	"strings"

	"github.com/minc-etl/minc-etl/schemas"
)

// column is a header, the template's guidance under it, and how a record fills it.
type column struct {
	header, guidance string
	value            func(*subject) cell
}

// subject is who and what one record is about.
type subject struct {
	d                       *dice
	person, company, anyone *party
	city, uf                string
}

// form is one sheet of a template.
type form struct {
	name, origin string
	table        *schemas.Table
	shape        shape
	category     string // the column that takes a list's categories
	fraction     int    // the sheet has the workbook's records divided by this; 0 is one record
	columns      []column
}

type shape int

const (
	plainShape shape = iota
	listShape
	profileShape
)

func free(header string, value func(*subject) string) column {
	return column{header, "Informe o que se pede", func(s *subject) cell { return text(value(s)) }}
}

func choice(header string, options ...string) column {
	return column{header, chooseGuidance, func(s *subject) cell { return text(pick(s.d, options)) }}
}

func money(header string) column {
	return column{header, "Informe o valor em reais", func(s *subject) cell { return amount(s.d.cents(1000, 30_000)) }}
}

func yesNo(header string) column { return choice(header, "Não", "Não", "Sim") }
func race(header string) column {
	return choice(header, "Parda", "Branca", "Preta", "Indígena", "Amarela")
}

func editalTitle(s *subject) string {
	return fmt.Sprintf("Edital %02d/2024 - %s", 1+s.d.intn(9), pick(s.d, arts))
}
func editalNumber(s *subject) string { return fmt.Sprintf("%03d/2024", 1+s.d.intn(40)) }
func purpose(s *subject) string      { return "Apoio a iniciativas de " + strings.ToLower(pick(s.d, arts)) }
func link(s *subject) string         { return fmt.Sprint("https://diario.example/", 10000+s.d.intn(90000)) }
func personName(s *subject) string   { return s.person.name }
func personCPF(s *subject) string    { return s.person.formatted }
func companyName(s *subject) string  { return s.company.name }
func companyCNPJ(s *subject) string  { return s.company.formatted }
func cityAndUF(s *subject) string    { return s.city + "/" + s.uf }

// project now and then names a person with their CPF, as people do in free text.
func project(s *subject) string {
	if s.d.chance(0.1) {
		return projectName(s.d) + " (resp. " + s.person.name + ", CPF " + s.person.formatted + ")"
	}
	return projectName(s.d)
}

const chooseGuidance = "Selecione uma opção da lista"

var (
	cepColumn    = free("CEP", func(s *subject) string { return fmt.Sprintf("%05d-%03d", 1000+s.d.intn(98000), s.d.intn(1000)) })
	cityColumn   = free("Cidade", func(s *subject) string { return s.city })
	ufColumn     = free("UF", func(s *subject) string { return s.uf })
	genderColumn = choice("Gênero", "Mulher cisgênero", "Homem cisgênero", "Mulher transgênero", "Pessoa não binária")
	areaColumn   = choice("Área de atuação", arts...)
	pcdColumn    = yesNo("É pessoa com deficiência –PCD?")
	fundedColumn = yesNo("Já acessou recursos públicos do fomento à cultura anteriormente?")
)

var (
	lpgEditais = form{"Lista dos Editais", "lpg_editais", schemas.PlanilhaEditaisLPG, listShape, "categoria_edital", 5, []column{
		free("Nome do edital", editalTitle), free("Breve descrição do edital", purpose), money("Valor total do edital"), free("Link do edital", link),
	}}
	lpgContemplados = form{"Lista dos Contemplados", "lpg_contemplados", schemas.PlanilhaContempladosLPG, listShape, "categoria_contemplado", 1, []column{
		free("Nome do edital", editalTitle), free("Nome do(a) contemplado(a)", func(s *subject) string { return s.anyone.name }),
		free("CPF ou CNPJ", func(s *subject) string { return s.anyone.formatted }), free("Nome do projeto", project),
		money("Valor pago"), free("Link da publicação do resultado do edital", link),
	}}
	lpgInstrumentos = form{"1.Instrumentos", "lpg_dados_instrumentos", schemas.PlanilhaDadosLPG, profileShape, "", 10, []column{
		free("Título do edital", editalTitle), free("Número do edital", editalNumber), free("Objeto", purpose), money("Valor total do edital"),
	}}
	lpgPessoaFisica = form{"2.1.Pessoa Física", "lpg_dados_pessoa_fisica", schemas.PlanilhaDadosLPG, profileShape, "", 1, []column{
		free("Nome completo", personName), free("Nº do CPF", personCPF), genderColumn, race("Raça, cor ou etnia"), pcdColumn,
		areaColumn, cepColumn, cityColumn, ufColumn, fundedColumn,
	}}
	lpgPessoaJuridica = form{"2.2.Pessoa Jurídica", "lpg_dados_pessoa_juridica", schemas.PlanilhaDadosLPG, profileShape, "", 3, []column{
		free("Razão social", companyName), free("Nº do CNPJ", companyCNPJ), race("Raça, cor ou etnia da maioria do corpo diretivo da PJ"),
		yesNo("Há pessoa com deficiência – PCD no corpo diretivo da PJ?"), areaColumn, cepColumn, cityColumn, ufColumn, fundedColumn,
	}}
	lpgColetivos = form{"2.3.Coletivos", "lpg_dados_coletivos", schemas.PlanilhaDadosLPG, profileShape, "", 6, []column{
		free("Nome do grupo/coletivo", project), free("Nº do CPF do representante do grupo/coletivo", personCPF),
		race("Raça, cor ou etnia da maioria do grupo/coletivo"), yesNo("Há pessoa com deficiência – PCD no grupo/coletivo?"),
		areaColumn, cepColumn, cityColumn, ufColumn, fundedColumn,
	}}

	pnabInformacoes = form{"Informações", "raw_pnab_informacoes", schemas.PlanilhaDadosPNAB, plainShape, "", 0, []column{
		free("Ente federativo", func(s *subject) string { return s.city }), ufColumn, free("Responsável", personName),
	}}
	pnabAcoesGerais = form{"Ações Gerais", "raw_pnab_acoes_gerais", schemas.PlanilhaEditaisPNAB, listShape, "tipo_edital", 8, []column{
		free("Número do edital", editalNumber), free("Atividade", project), money("Valor executado"), free("Link da publicação", link),
	}}
	pnabCulturaViva = form{"Ações Cultura Viva", "raw_pnab_acoes_cultura_viva", schemas.PlanilhaEditaisPNAB, listShape, "tipo_edital", 16, []column{
		free("Número e título do edital", editalTitle), free("Atividade", project), money("Valor executado"), free("Link da publicação", link),
	}}
	pnabOperacionalizacao = form{"Operacionalização", "raw_pnab_operacionalizacao", schemas.PlanilhaDadosPNAB, plainShape, "", 30, []column{
		choice("Despesa", "Pareceristas", "Oficinas", "Plataforma de inscrições"), free("Fornecedor", companyName), money("Valor"),
	}}
	pnabGeral = form{"Lista de Contemplados Geral", "raw_pnab_lista_contemplados_geral", schemas.PlanilhaContempladosPNAB, listShape, "tipo_edital", 1, []column{
		free("Nome do edital", editalTitle), free("Nome da atividade", project), free("Nome do contemplado ou contratado", personName),
		free("CPF (anonimizado)", func(s *subject) string { return "***" + s.person.formatted[3:12] + "**" }),
		money("Valor pago ao contemplado ou contratado"),
	}}
	pnabPNCV = form{"Lista Contemplados PNCV", "raw_pnab_lista_contemplados_pncv", schemas.PlanilhaContempladosPNAB, listShape, "tipo_edital", 5, []column{
		free("Número e título do edital", editalTitle), free("Nome do ponto de cultura", companyName), free("CPF/ CNPJ", companyCNPJ),
		money("Valor pago ao contemplado"),
	}}
	pnabPessoas = form{"Pessoas", "pnab_pessoas", schemas.PlanilhaDadosPNAB, profileShape, "", 1, []column{
		free("Nome completo", personName), free("Nº do CPF", personCPF), genderColumn, race("Raça, cor ou etnia"), pcdColumn,
		yesNo("Indígena?"), yesNo("Quilombola?"), cepColumn, free("Cidade / UF", cityAndUF),
		yesNo("Já acessou recursos públicos do fomento à cultura nos últimos 5 (cinco) anos?"),
	}}
	pnabOrganizacoes = form{"Organizações", "pnab_organizacoes", schemas.PlanilhaDadosPNAB, profileShape, "", 3, []column{
		free("Razão social", companyName), free("Nº do CNPJ", companyCNPJ), race("Raça, cor ou etnia do representante legal da organização"),
		pcdColumn, yesNo("Indígena?"), yesNo("Quilombola?"), cepColumn, free("Cidade/UF", cityAndUF), fundedColumn,
	}}
)

func (f form) as(name, origin string) form {
	f.name, f.origin = name, origin
	return f
}

// lpgDadosAudiovisual is the other edition of LPGDados. Excel has cut one name at 31 characters.
var lpgDadosAudiovisual = []form{
	lpgInstrumentos.as("1.Instrumentos Públicos", "lpg_dados_instrumentos_publicos"),
	lpgPessoaFisica.as("2.1.Pessoa Física - Audiovisual", "lpg_dados_pessoa_fisica_audiovisual"),
	lpgPessoaJuridica.as("2.2.Pessoa Jurídica - Audiovisu", "lpg_dados_pessoa_juridica_audiovisu"),
	lpgColetivos.as("2.3.Grupo Coletivo", "lpg_dados_grupo_coletivo"),
}

// csvSheet is what a CSV file's one sheet is called.
const csvSheet = "Planilha1"

var layouts = map[Kind]struct {
	fileName string
	policy   *policy
	forms    []form
}{
	LPGContemplados: {"Lista de Contemplados.xlsx", lpg, []form{lpgContemplados}},
	LPGEditais:      {"lista_editais.xlsx", lpg, []form{lpgEditais}},
	LPGDados:        {"Dados básicos LPG.xlsx", lpg, []form{lpgInstrumentos, lpgPessoaFisica, lpgPessoaJuridica, lpgColetivos}},
	PNABRelatorio: {"Relatório de gestão PNAB.xlsx", pnab1, []form{
		pnabInformacoes, pnabAcoesGerais, pnabCulturaViva, pnabOperacionalizacao, pnabGeral, pnabPNCV,
	}},
	PNABAgentes:        {"Agentes culturais.xlsx", pnab1, []form{pnabPessoas, pnabOrganizacoes}},
	LPGContempladosCSV: {"contemplados.csv", lpg, []form{lpgContemplados.as(csvSheet, lpgContemplados.origin)}},
	PNABPessoasCSV:     {"PESSOAS.CSV", pnab1, []form{pnabPessoas.as(csvSheet, pnabPessoas.origin)}},
	PDFNamedXLSX:       {"Planilha assinada.xlsx", lpg, nil},
	TruncatedXLSX:      {"Planilha (cópia).xlsx", lpg, []form{lpgContemplados}},
}
