package simulator

import (
	"fmt"
	"strconv"
)

// Plans with a known quirk, in every world of at least 16 plans. The first eight have a FINAL report.
const (
	PlanState         = firstPlanID + iota // the State of São Paulo in LPG: its capital's code, two accounts, three workbooks
	PlanCapital                            // the City of São Paulo in LPG: the same code, and workbooks with hostile names
	PlanDF                                 // the Distrito Federal in PNAB Ciclo 1, with two workbooks
	PlanPNAB                               // a municipality in PNAB Ciclo 1, with two workbooks
	PlanLAB1                               // its workbook has no table to go to
	PlanPNAB2                              // likewise
	PlanAccountTwice                       // lists one account twice: the active registration has the lower id
	PlanSharedAccount                      // its account also serves PlanPNAB
	PlanStateNoCode                        // a state with no IBGE code
	PlanStateByName                        // a state with no unit type
	PlanCityNoCode                         // a municipality with no IBGE code
	PlanClosedTwice                        // lists one closed account twice, under ids 999 and 1000
)

const (
	firstPlanID  = 20001
	firstGoalID  = 600001
	foreignPlans = 3
)

type plan struct {
	program *program
	ente    *ente
	cents   int64 // above what its workbooks list and its accounts pay
}

type goal struct{ plan, number, of int32 }

func (w *world) buildPlans() {
	seed := w.cfg.Seed
	noCode, byName, cityNoCode := stateEnte(seed, findState("RJ")), stateEnte(seed, findState("BA")), nthCity(seed, 3)
	noCode.code, cityNoCode.code = 0, 0
	byName.unitType, byName.name = "", "Governo do Estado da Bahia"
	sp := findState("SP")
	add := func(program int, e *ente) { w.plans = append(w.plans, plan{program: findProgram(program), ente: e}) }
	add(46, stateEnte(seed, sp))
	add(47, cityEnte(seed, sp, sp.capitalCode))
	add(60, stateEnte(seed, findState("DF")))
	add(61, nthCity(seed, 0))
	add(8, nthCity(seed, 1))
	add(112, nthCity(seed, 1))
	add(47, nthCity(seed, 2))
	add(62, nthCity(seed, 0))
	add(7, noCode)
	add(111, byName)
	add(9, cityNoCode)
	add(15, stateEnte(seed, findState("MG")))

	// Every sixth plan is a state's until each state has two; each municipality has one in each policy.
	var city *ente
	for nState, nCity := 1, 0; len(w.plans) < w.cfg.Plans; {
		if len(w.plans)%6 == 0 && nState < 2*len(states)-1 {
			add([]int{46, 60}[nState/len(states)], stateEnte(seed, &states[nState%len(states)]))
			nState++
			continue
		}
		if nCity%4 == 0 {
			city = nthCity(seed, 4+nCity/4)
		}
		add([]int{47, 61, 8, 112}[nCity%4], city)
		nCity++
	}
	w.plans = w.plans[:w.cfg.Plans]
	for i := range foreignPlans {
		add(ForeignProgram, nthCity(seed, i))
	}

	for i := range w.plans {
		d := w.dice(topicPlan, i)
		w.plans[i].cents = d.cents(30_000, 400_000)
		n := 1
		if i < w.cfg.Plans {
			n = share(w.cfg.Goals, w.cfg.Plans, i)
		}
		for k := range n {
			w.goals = append(w.goals, goal{int32(i), int32(k), int32(n)})
		}
	}
}

func (w *world) writePlan(r *rowWriter, i int) {
	p, id := &w.plans[i], firstPlanID+i
	e := p.ente
	r.int("id_plano_acao", id)
	r.str("codigo_plano_acao", fmt.Sprintf("%d-%06d", p.program.code(), id))
	r.str("data_inicio_vigencia_plano_acao", strconv.Itoa(p.program.policy.year)+"-06-01")
	r.str("data_fim_vigencia_plano_acao", strconv.Itoa(p.program.policy.year+4)+"-12-31")
	r.str("diagnostico_plano_acao", "O território de "+e.city+" reúne grupos de tradição, artistas independentes e espaços "+
		"comunitários que dependem de fomento público. Faltam equipamentos, formação e circulação para a produção local, "+
		"sobretudo nas periferias e na zona rural.")
	objective := "Lançar editais de fomento, premiar trajetórias e manter espaços culturais, com ações afirmativas e acessibilidade."
	if i%16 == 3 { // pasted text brings control characters with it
		objective = "Lançar editais:\r\n\tI - \"fomento\";\x00 II - prêmios \\ bolsas\t"
	}
	r.str("objetivos_plano_acao", objective)
	r.str("situacao_plano_acao", "AUTORIZADO")
	r.money("valor_repasse_emenda_plano_acao", 0)
	r.money("valor_repasse_especifico_plano_acao", p.cents)
	r.money("valor_repasse_voluntario_plano_acao", 0)
	r.money("valor_total_repasse_plano_acao", p.cents)
	r.money("valor_recursos_proprios_plano_acao", 0)
	r.money("valor_outros_plano_acao", 0)
	r.money("valor_rendimentos_aplicacao_plano_acao", 0)
	r.money("valor_total_plano_acao", p.cents)
	r.money("valor_total_investimento_plano_acao", 0)
	r.money("valor_total_custeio_plano_acao", p.cents)
	r.money("valor_saldo_disponivel_plano_acao", 0)
	r.int("id_orgao_repassador_plano_acao", 308821)
	r.str("sigla_orgao_repassador_plano_acao", "MinC")
	r.null("cnpj_orgao_repassador_plano_acao")
	r.str("nome_orgao_repassador_plano_acao", "Ministério da Cultura")
	r.null("id_ente_repassador_plano_acao", "cnpj_ente_repassador_plano_acao", "nome_ente_repassador_plano_acao",
		"uf_ente_repassador_plano_acao", "nome_municipio_ente_repassador_plano_acao", "codigo_ibge_municipio_ente_repassador_plano_acao")
	r.int("id_ente_recebedor_plano_acao", e.id)
	r.str("cnpj_ente_recebedor_plano_acao", e.cnpj)
	r.str(fieldName, e.name)
	r.str(fieldUF, e.state.uf)
	r.str("nome_municipio_ente_recebedor_plano_acao", e.city)
	if e.code == 0 {
		r.null(fieldCode)
	} else {
		r.int(fieldCode, e.code)
	}
	r.str("tipo_unidade_recebedora_plano_acao", "ENTE")
	r.strOrNull(fieldUnitType, e.unitType)
	r.int("id_fundo_repassador_plano_acao", 928)
	r.str("cnpj_fundo_repassador_plano_acao", "37930861000189")
	r.str("nome_fundo_repassador_plano_acao", "FUNDO NACIONAL DA CULTURA")
	r.str("uf_fundo_repassador_plano_acao", "DF")
	r.str("municipio_fundo_repassador_plano_acao", "BRASÍLIA")
	r.int("codigo_ibge_fundo_repassador_plano_acao", 5300108)
	r.null("id_fundo_vinculado_plano_acao", "cnpj_fundo_vinculado_plano_acao", "nome_fundo_vinculado_plano_acao",
		"uf_fundo_vinculado_plano_acao", "municipio_fundo_vinculado_plano_acao", "codigo_ibge_fundo_vinculado_plano_acao")
	r.str("tipo_unidade_recebedora_vinculada_plano_acao", "FUNDO")
	r.null("descricao_tipo_unidade_recebedora_vinculada_plano_acao")
	r.int("id_programa", p.program.id)
}

// The fields of a plan that say where it belongs.
const (
	fieldName     = "nome_ente_recebedor_plano_acao"
	fieldUF       = "uf_ente_recebedor_plano_acao"
	fieldCode     = "codigo_ibge_municipio_ente_recebedor_plano_acao"
	fieldUnitType = "descricao_tipo_unidade_ente_plano_acao"
)

func (w *world) writeGoal(r *rowWriter, i int) {
	g := w.goals[i]
	art := arts[i%len(arts)]
	r.int("id_meta_plano_acao", firstGoalID+i)
	r.str("numero_meta_plano_acao", "M"+strconv.Itoa(int(g.number)+1))
	r.str("nome_meta_plano_acao", "Fomento: "+art)
	r.str("descricao_meta_plano_acao", "Selecionar e apoiar, por chamamento público, projetos e agentes da área de "+art+".")
	r.money("valor_meta_plano_acao", share(w.plans[g.plan].cents, int(g.of), int(g.number)))
	r.int("versao_meta_plano_acao", i%6)
	r.int("sequencial_meta_plano_acao", int(g.number)+1)
	r.int("id_plano_acao", firstPlanID+int(g.plan))
}
