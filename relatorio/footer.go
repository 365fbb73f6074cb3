package relatorio

import (
	"regexp"
	"slices"
	"strings"
)

// cue is how surely a line's words mark it as a note or a signature.
type cue uint8

const (
	noCue cue = iota
	// weakCue is a job title, a contact or a date: a signature's, unless records surround it.
	weakCue
	noteCue
	// signatureCue also makes a footer of the lines after it.
	signatureCue
)

var (
	notes = words(`obs, observação, observações, nota explicativa, legenda, não houve, não há, não se aplica, não tivemos, não foram, não foi,
		nenhum, nenhuma, nada a declarar, sem contemplados, sem registros, sem movimentação, informamos, ressaltamos, ressalta se, salientamos, esclarecemos`)
	nothings = words("n a, n d, nada, inexistente, vazio, em branco, xx, xxx, xxxx, xxxxx")
	// noteLabels make a note of whatever is beside them.
	noteLabels = words("obs, observação, observações")
	// labelledNotes are notes only with a colon: "Nota Musical" is a project and "Fonte Nova" a collective.
	labelledNotes = words("nota, notas, fonte, importante, aviso, justificativa, atenção, orientação")
	signatures    = words(`assinatura, assinaturas, assinado, assinada, ass, documento assinado, atenciosamente, respeitosamente, declaro, declaramos, certifico, atesto,
		local e data, responsável pelo, responsável pela, responsável pelas, nome do responsável, nome e assinatura, elaborado por, preenchido por, conferido por,
		aprovado por, de acordo, carimbo, emitido em, gerado em, atualizado em`)
	offices = words(`secretário, secretária, subsecretário, subsecretária, prefeito, prefeita, prefeitura, vice prefeito, governador, governadora, diretor, diretora, diretoria,
		gestor, gestora, coordenador, coordenadora, coordenação, presidente, superintendente, chefe, assessor, assessora, contador, contadora, tesoureiro, tesoureira,
		agente administrativo, técnico, técnica, analista, assistente, auxiliar, servidor, servidora, procurador, procuradora, controlador, controladora, fiscal,
		gerente, dirigente, ordenador, ordenadora, responsável, departamento, fundo municipal, sec, cargo, matrícula, portaria, decreto, crc, cpf, cnpj, rg,
		telefone, tel, fone, e mail, email, contato, endereço, página`)

	placeAndDate = regexp.MustCompile(`(?i)^\pL[^\d]{1,60}(\d{1,2}[º°]? de \pL+ de \d{4}|\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}|, \pL+ de \d{4})\.?$|^\d{1,2}º? de \pL+ de \d{4}\.?$`)
)

// isSignatureLine reports the line that someone signs on.
func isSignatureLine(text string) bool {
	return strings.Contains(text, "_____") || strings.HasPrefix(text, "----------") || strings.HasPrefix(text, "..........")
}

// isPlaceAndDate reports "Crato, 20 de maio de 2024", but not "Mostra de 20 de maio de 2024".
func isPlaceAndDate(text string) bool {
	if !placeAndDate.MatchString(text) {
		return false
	}
	place := strings.ToLower(text[:strings.IndexAny(text, "0123456789")])
	return !strings.HasSuffix(place, " de ") || strings.Contains(place, ",")
}

func (t text) cue() cue {
	label, _, labelled := strings.Cut(t.Text, ":")
	labelled = labelled && !strings.Contains(t.Text, "://")
	switch {
	case isSignatureLine(t.Text) || signatures.starts(t.words) && (labelled || !strings.HasPrefix(string(t.words), "ass ")):
		return signatureCue
	case strings.ContainsAny(t.Text, "0123456789") && !editalStarts.starts(t.words) && !looksLikeCategory(t.words) && isPlaceAndDate(t.Text):
		return signatureCue
	case notes.starts(t.words) || nothings.has(t.words) || labelled && labelledNotes.starts(t.words) || isFootnote(t.Text):
		return noteCue
	case offices.starts(t.words) || labelled && isLabel(phraseOf(label)) || namesOffice(t.Text):
		return weakCue
	}
	return noCue
}

// namesOffice reports "Maria Souza - Secretária de Cultura", on one line or two.
func namesOffice(text string) bool {
	i := strings.IndexAny(text, "-–,/(\n")
	return i > 0 && offices.starts(phraseOf(text[i:]))
}

func isFootnote(text string) bool {
	return strings.HasPrefix(text, "*") || strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "(*") || strings.HasPrefix(text, "¹") || strings.HasPrefix(text, "²")
}

// cueOf returns the cue of a line's first text. Beside other texts, a weak cue needs them all to agree.
func cueOf(l *line) cue {
	if len(l.texts) == 0 {
		return noCue
	}
	first := l.texts[0]
	found := first.cue()
	if found == weakCue && strings.HasSuffix(first.Text, ":") && l.size() > 1 {
		return noteCue
	}
	if found == weakCue && !l.allCued() {
		return noCue
	}
	return found
}

func (l *line) allCued() bool {
	for _, t := range l.texts {
		if t.cue() == noCue {
			return false
		}
	}
	return len(l.texts) > 0
}

// isNote reports a line that is too full to be held, yet is a remark: "Obs.: devolvido | 1.500,00", "Não houve | Não houve".
func (l *line) isNote() bool {
	if isLabelledAnswers(l.Cells) && len(l.texts) > 0 && cueOf(l) != noCue {
		return true
	}
	if l.documents == 0 && len(l.texts) > 0 && l.texts[0].Col == l.Cells[0].Col {
		label := l.texts[0].words
		if noteLabels.has(label) && !l.texts[0].beside || l.gap && len(l.amounts) == 0 && signatures.has(label) {
			return true
		}
	}
	return l.documents == 0 && (len(l.texts) == 1 || len(l.amounts) == 0) && cueOf(l) >= noteCue && l.allCued() &&
		(len(l.amounts) == 0 || strings.Contains(l.texts[0].Text, ":") || l.texts[0].isStarredNote())
}

// isStarredNote tells "* Devolvido ao Tesouro" from a starred name or edital.
func (t text) isStarredNote() bool {
	const fewWords = 2
	return isFootnote(t.Text) && t.field.role != nameRole && !editalStarts.starts(t.words) && t.words.wordCount() > fewWords
}

// isSparse reports a line whose meaning depends on what comes after it: a category, a signature or a sparse record.
func (s *scanner) isSparse(l *line) bool {
	const most = 3
	if len(l.amounts) > 0 || l.Number <= s.mergedUntil && len(l.inTable()) == len(l.texts) && cueOf(l) < noteCue {
		return false
	}
	if l.documents > 0 {
		return l.size() == l.documents || l.size() == 2 && s.header.width > 2 || s.mayBeSigner(l)
	}
	return l.size() == 1 || l.size() <= most && 3*l.size() <= 2*s.header.width || s.isRowOfSigners(l)
}

// footerRun is what the held lines so far have shown.
type footerRun struct {
	// apart is set once a blank row has come since the last record; noted, once a footer has; signed, once a signature has.
	apart, noted, signed bool
}

// isFooter judges a held line. following is the next held line, or nil.
func (s *scanner) isFooter(l, following *line, run *footerRun, next event) bool {
	cue, closing := cueOf(l), next == atEnd || next == atHeader || next == atTotal && s.afterTotal
	if cue != noCue && !strings.HasSuffix(l.texts[0].Text, ":") {
		first := l.texts[0]
		labelsSigner := signatures.starts(first.words) && first.field.role != nameRole
		amongRecords := next == atRecord && !run.apart && !run.noted && len(l.texts) > 1 && l.named() && !l.allCued()
		if l.documents > 0 && !labelsSigner || cue == signatureCue && amongRecords {
			cue = noCue // "Prefeitura Cultural" beside a CNPJ is a record, and so is "Assinatura de software" between two others
		}
	}
	if cue == noCue && l.documents > 0 && l.size() > 2 && l.gap {
		return false // so full a line is a signer's only right under the signature
	}
	if cue >= noteCue || run.signed && (closing || !l.gap) || cue == weakCue && (closing || run.apart || s.afterTotal) {
		return true
	}
	if len(l.inTable()) == 0 && l.size() == len(l.texts) {
		return true // nothing of it is inside the table
	}
	t, alone := l.alone()
	if !closing {
		return alone && t.isSentence() && strings.HasSuffix(t.Text, ".")
	}
	if following != nil && l.documents == 0 {
		signsAbove := cueOf(following) == weakCue && (run.apart || !following.gap && !following.texts[0].namesSigner())
		if signsAbove || run.apart && !following.gap && len(following.texts) > 0 && isSignatureLine(following.texts[0].Text) {
			return true
		}
	}
	if l.size() > 1 {
		statesOffice := l.documents == 0 && slices.ContainsFunc(l.texts, func(t text) bool { return t.cue() != noCue })
		return (s.afterTotal || run.noted) && !l.named() || (s.afterTotal || run.apart) && statesOffice
	}
	if l.documents > 0 {
		return run.noted
	}
	return s.afterTotal || run.noted || run.apart && !l.named() && s.header.width > 0 || alone && (t.isBanner() || t.isSentence() || t.isOutOfPlace(s.header.first))
}

// isSentence tells a remark from a long name.
func (t text) isSentence() bool {
	const long, veryLong = 5, 12
	count := t.words.wordCount()
	return (count >= long && strings.HasSuffix(t.Text, ".") || count >= veryLong) && !editalStarts.starts(t.words) && !companies.within(t.words)
}

// isOutOfPlace reports words that, alone on the last rows, fill no column: "Valores brutos" under the money, "Dados sujeitos a revisão".
func (t text) isOutOfPlace(firstCol int) bool {
	const fewWords = 3
	switch t.field.role {
	case amountRole, documentRole, ordinalRole:
		return true
	case nameRole:
		return false
	default:
		return t.Col == firstCol && t.words.wordCount() > fewWords && !isProperName(t.Text) && !editalStarts.starts(t.words) && !strings.Contains(t.Text, "://")
	}
}
