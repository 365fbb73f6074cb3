package simulator

import "fmt"

// ForeignProgram is another ministry's program. It has a few plans, which a load of MinC's must leave out.
const ForeignProgram = 99

type policy struct {
	sigla, name, bucket string
	sheets              string // the nome_programa of its spreadsheet rows; "" when it has no spreadsheet tables
	year, agilCode      int
	agilName            string
}

var (
	lab1     = &policy{"LAB1", "LEI ALDIR BLANC (2020)", "anexos-outros", "", 2020, 71, "SECULT-A BLANC"}
	lpg      = &policy{"LPG", "LEI PAULO GUSTAVO (2022)", "anexos-lpg", "LPG", 2023, 211, "MINC-LPG"}
	pnab1    = &policy{"PNAB_CICLO_1", "POLÍTICA NACIONAL ALDIR BLANC - CICLO 1", "anexos-pnab", "PNAB", 2023, 260, "MINC_PNAB"}
	pnab2    = &policy{"PNAB_CICLO_2", "POLÍTICA NACIONAL ALDIR BLANC - CICLO 2", "anexos-outros", "", 2025, 343, "MINC_PNAB2025"}
	unmapped = &policy{bucket: "anexos-outros", year: 2022, agilCode: 500, agilName: "OUTRO_ORGAO"}
)

type program struct {
	id     int
	policy *policy
	name   string
}

var programs = []program{
	{7, lab1, "ALDIR BLANC - ESTADOS"}, {8, lab1, "ALDIR BLANC - MUNICÍPIOS"},
	{9, lab1, "ALDIR BLANC - MUNICÍPIOS - REABERTURA"}, {15, lab1, "ALDIR BLANC - REVERSÃO"},
	{46, lpg, "LEI PAULO GUSTAVO - ESTADOS"}, {47, lpg, "LEI PAULO GUSTAVO - MUNICÍPIOS"},
	{60, pnab1, "PNAB - ESTADOS"}, {61, pnab1, "PNAB - MUNICÍPIOS"}, {62, pnab1, "PNAB - MUNICÍPIOS - CULTURA VIVA"},
	{111, pnab2, "PNAB CICLO 2 - ESTADOS"}, {112, pnab2, "PNAB CICLO 2 - MUNICÍPIOS"},
	{ForeignProgram, unmapped, "PROGRAMA DE OUTRO MINISTÉRIO"},
}

// Programs returns the ids of MinC's eleven programs.
func Programs() []int {
	var ids []int
	for _, p := range programs {
		if p.policy != unmapped {
			ids = append(ids, p.id)
		}
	}
	return ids
}

func findProgram(id int) *program {
	for i := range programs {
		if programs[i].id == id {
			return &programs[i]
		}
	}
	return &program{id: id, policy: unmapped}
}

func (p *program) code() int { return 30882100000000 + p.policy.year*10000 + p.id }

func writeProgram(w *rowWriter, i int) {
	p := &programs[i]
	w.int("id_programa", p.id)
	w.int("ano_programa", p.policy.year)
	w.str("modalidade_programa", "FUNDO_A_FUNDO")
	w.int("codigo_programa", p.code())
	w.str("nome_programa", p.name)
	w.int("id_unidade_gestora_programa", 540035)
	w.str("nome_institucional_programa", p.name)
	w.raw("permite_transferencia_sem_fundo_programa", "true")
	w.str("objetivo_programa", "Apoiar o setor cultural por meio dos estados e municípios.")
	w.str("descricao_programa", "Programa fictício, com dados inventados.\nOs entes prestam contas em \"relatório de gestão\".")
	w.str("situacao_programa", "DISPONIBILIZADO")
	w.money("valor_global_programa", 1_500_000_000_00)
	w.int("quantidade_parcelas_programa", 1)
	w.int("id_orgao_superior_programa", 308821)
	w.str("sigla_orgao_superior_programa", "MinC")
	w.null("cnpj_orgao_superior_programa")
	w.str("nome_orgao_superior_programa", "Ministério da Cultura")
	w.int("id_fundo_programa", 928)
	w.str("cnpj_fundo_programa", "37930861000189")
	w.str("nome_fundo_programa", "FUNDO NACIONAL DA CULTURA")
	w.str("uf_fundo_programa", "DF")
	w.str("municipio_fundo_programa", "BRASÍLIA")
	w.int("codigo_ibge_fundo_programa", 5300108)
	groups := `{"grupo_natureza_despesa_programa":"CUSTEIO"}`
	actions := `{"codigo_acao_orcamentaria_programa":"00S8","descricao_acao_orcamentaria_programa":"Apoio ao setor cultural"}`
	if p.policy != lab1 {
		groups += `,{"grupo_natureza_despesa_programa":"INVESTIMENTO"}`
		actions += `,{"codigo_acao_orcamentaria_programa":"00UV","descricao_acao_orcamentaria_programa":"Fomento à cultura"}`
	}
	w.raw("programa_natureza_despesa", "["+groups+"]")
	w.raw("programa_acao_orcamentaria", "["+actions+"]")
	w.str("data_inicio_recebimento_planos_acao_beneficiarios_especificos", fmt.Sprint(p.policy.year, "-05-12"))
	w.str("data_fim_recebimento_planos_acao_beneficiarios_especificos", fmt.Sprint(p.policy.year, "-07-11"))
	w.null("data_inicio_recebimento_planos_acao_beneficiarios_emendas", "data_fim_recebimento_planos_acao_beneficiarios_emendas",
		"data_inicio_recebimento_planos_acao_beneficiarios_voluntarios", "data_fim_recebimento_planos_acao_beneficiarios_voluntarios")
}
