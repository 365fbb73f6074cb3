package simulator

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	firstReportID     = 3001
	firstAttachmentID = 8000001
	scriptedReports   = 8
)

type report struct {
	plan    int32
	partial bool
}

type attachment struct {
	report int32
	name   string
	file   *File
}

// hostileNames replace the names of the first workbooks after those of PlanState.
var hostileNames = []string{
	"../../x.xlsx",
	"C:\\Users\\cultura\\Prestação \"final\"\t(2).XLSX",
	strings.Repeat("relação de contemplados ", 16) + ".xlsx",
	"/anexos/100% pago?#1'; --.Xlsx",
}

// Reports 8 to 10 have no attachments and report 11 has one; the pattern then recurs.
func listsNothing(report int) bool {
	return report >= 8 && report <= 10 || report > 24 && report%16 == 0
}
func listsOne(report int) bool { return report%16 == 11 }

func (w *world) buildReports() {
	scripted := min(scriptedReports, w.cfg.Plans)
	rest := newShuffle(w.dice(topicLayout, 2), w.cfg.Plans-scripted)
	for i := range min(w.cfg.Reports, w.cfg.Plans) {
		if i >= scripted {
			i = scripted + rest.at(i-scripted)
		}
		w.reports = append(w.reports, report{plan: int32(i)})
	}
	for i := 0; i < w.cfg.PartialReports && w.cfg.Plans > 0; i++ {
		w.reports = append(w.reports, report{plan: int32(i * 7 % w.cfg.Plans), partial: true})
	}
	w.reports = append(w.reports, report{plan: int32(w.cfg.Plans)}) // of the foreign program
}

func (w *world) buildAttachments() error {
	var open, withTables []int
	for i, r := range w.reports {
		switch {
		case r.partial || int(r.plan) >= w.cfg.Plans:
			w.attach(i, "Relatório parcial.pdf", pdfFile)
		case listsOne(i):
			w.attach(i, "Ofício.pdf", pdfFile)
		case !listsNothing(i):
			open = append(open, i)
			if w.policyOf(i).sheets != "" {
				withTables = append(withTables, i)
			}
		}
	}
	if len(withTables) == 0 {
		return nil
	}
	uncounted := len(w.reports) - min(w.cfg.Reports, w.cfg.Plans)

	shelf := newShelf(w.cfg)
	w.attachWorkbooks(shelf, open)
	for n := range w.cfg.CSVs {
		i, kind := withTables[(1+n)%len(withTables)], LPGContempladosCSV
		if w.policyOf(i) == pnab1 {
			kind = PNABPessoasCSV
		}
		w.attach(i, layouts[kind].fileName, shelf.fresh(kind, 6))
	}
	for n := range w.cfg.Refused {
		kind := []Kind{PDFNamedXLSX, TruncatedXLSX}[n%2]
		w.attach(withTables[(3+n)%len(withTables)], layouts[kind].fileName, shelf.fresh(kind, 6))
	}
	names := []string{"Extrato bancário.pdf", "Diário Oficial.PDF", "Parecer do conselho.docx", "planilha.xlsx.pdf", "foto.jpg", "LEIAME"}
	for n := 0; len(w.attachments)-uncounted < w.cfg.Attachments; n++ {
		w.attach(open[n%len(open)], names[n%len(names)], pdfFile)
	}

	if err := shelf.build(w.cast); err != nil {
		return err
	}
	for _, a := range w.attachments {
		w.plans[w.reports[a.report].plan].cents += a.file.paid
	}
	return nil
}

// attachWorkbooks gives each report its policy's set of workbooks until Config.Workbooks are out.
func (w *world) attachWorkbooks(shelf *shelf, reports []int) {
	held := map[int][]*File{}
	for n, turn := 0, 0; n < w.cfg.Workbooks; turn++ {
		i := reports[turn%len(reports)]
		var kinds []Kind
		switch policy := w.policyOf(i); {
		case policy == lpg:
			kinds = []Kind{LPGContemplados, LPGEditais, LPGDados}
		case policy == pnab1:
			kinds = []Kind{PNABRelatorio, PNABAgentes}
		case i < scriptedReports || turn%5 == 0:
			kinds = []Kind{LPGEditais}
		}
		for _, kind := range kinds[:min(len(kinds), w.cfg.Workbooks-n)] {
			file := shelf.next(kind)
			if slices.Contains(held[i], file) { // the same file twice in a plan is a fault of its own
				file = shelf.fresh(kind, 6)
			}
			held[i] = append(held[i], file)
			name := layouts[kind].fileName
			if k := n - 3; k >= 0 && k < len(hostileNames) {
				name = hostileNames[k]
			}
			w.attach(i, name, file)
			n++
		}
	}
}

func (w *world) policyOf(report int) *policy { return w.plans[w.reports[report].plan].program.policy }

func (w *world) attach(report int, name string, f *File) {
	w.attachments = append(w.attachments, attachment{report: int32(report), name: name, file: f})
}

func (w *world) writeReport(r *rowWriter, i int) {
	rep, d := w.reports[i], w.dice(topicReport, i)
	p := &w.plans[rep.plan]
	sent := time.Date(p.program.policy.year+1, 1, 1+d.intn(300), 8, 0, d.intn(36000), 0, time.UTC)
	kind, account := "FINAL", "Os recursos foram executados por editais, conforme o plano de ação."
	if rep.partial {
		kind = "PARCIAL"
	}
	if i%8 == 1 {
		signer := w.cast.person(&d)
		account += " Responsável: " + signer.name + ", CPF " + signer.formatted + "."
	}
	pending := p.cents / 100 * int64(d.intn(10))
	r.int("id_relatorio_gestao", firstReportID+i)
	r.date("data_relatorio_gestao", sent, time.DateOnly)
	r.date("data_e_hora_relatorio_gestao", sent, localDateTime)
	r.str("tipo_relatorio_gestao", kind)
	r.str("situacao_relatorio_gestao", pick(&d, []string{"ENVIADO_ANALISE", "EM_COMPLEMENTACAO", "ANALISE_CONCLUIDA"}))
	r.money("valor_executado_relatorio_gestao", p.cents-pending)
	r.money("valor_pendente_relatorio_gestao", pending)
	r.str("resultados_alcancados_metas_relatorio_gestao", "As metas foram cumpridas, com projetos de "+pick(&d, arts)+".")
	r.str("descritivo_relatorio_gestao", account)
	r.raw("contrapartida_relatorio_gestao", pick(&d, []string{"null", `""`, `"Apresentações gratuitas em escolas."`}))
	r.str("endereco_eletronico_publicidade_acoes_relatorio_gestao", "https://transparencia.example/"+strconv.Itoa(p.ente.id))
	r.raw("declaracao_conformidade_relatorio_gestao", strconv.FormatBool(i%9 != 5))
	r.int("id_plano_acao", firstPlanID+int(rep.plan))
}

func (w *world) writeAttachment(r *rowWriter, i int) {
	a := &w.attachments[i]
	r.int("versao", 0)
	r.null("auditLogin")
	r.int("id", firstAttachmentID+i)
	r.str("nome", a.name)
	r.str("descricao", "Anexo do relatório de gestão")
	r.null("arquivo", "arquivoContentType", "tamanho", "situacao")
	if i%3 == 2 {
		r.null("tipoAnexo", "tipoAnexoId")
	} else {
		r.raw("tipoAnexo", `{"versao":0,"auditLogin":null,"statusEdicao":null,"id":12,"nome":"Prestação de contas",`+
			`"funcionalidade":"RELATORIO_GESTAO","indicadorObrigatoriedade":false,"idPrograma":null,"utilizado":null}`)
		r.int("tipoAnexoId", 12)
	}
	r.raw("inAdministrativo", "false")
}
