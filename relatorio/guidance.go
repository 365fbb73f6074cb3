package relatorio

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// orders start a sentence that tells the reader what to do.
	orders = words(`informe, informar, digite, digitar, selecione, selecionar, preencha, preencher, preenchimento, insira, inserir,
		descreva, descrever, indique, indicar, escolha a, escolha o, escolha uma, escolha entre, coloque, colocar, marque, marcar, assinale,
		escreva, escrever, liste, listar, relacione, utilize, utilizar, use, adicione, acrescente, inclua, especifique, identifique, cole, copie, responda,
		não altere, não alterar, não preencha, não preencher, não apague, não exclua, não edite, não modifique, não utilize, não use,
		não abrevie, não abreviar,
		favor, por favor, atenção, instrução, instruções, orientações, como preencher, campo obrigatório, campo de, campo aberto,
		nesta aba, nessa aba, esta aba, essa aba, nesta planilha, esta planilha, neste campo, este campo, nesta coluna, caso haja, caso não, caso o, caso a, se houver,
		somente números, apenas números, só números`)
	// hints occur in guidance that gives no order. They count only right under a header.
	hints = words(`conforme, opção, opções, lista, obrigatório, opcional, dígitos, números, caracteres, formato, somente, apenas, deve, devem, deverá, deverão,
		sim ou não, sem abreviações, sem abreviação, sem pontos, sem pontuação, por extenso, em reais, autodeclaração, sigla, exemplo, ex, dd mm aaaa, texto, automático`)
)

func isOrder(p phrase) bool {
	return orders.starts(phrase(strings.TrimLeft(string(p), "0123456789 ")))
}

func isExample(text string) bool {
	label, _, found := strings.Cut(strings.TrimLeft(text, "(["), ":")
	p := phraseOf(label)
	return found && (p == "ex" || p == "exemplo") || p == "exemplo" || strings.HasPrefix(text, "Ex. ")
}

// isGuidance reports a row that mostly gives orders.
func isGuidance(cells []Cell) bool {
	ordering := countCells(cells, func(c Cell) bool { return isOrder(phraseOf(c.Text)) || isExample(c.Text) })
	return 2*ordering > countCells(cells, isText) && !holdsData(cells)
}

// isGuidance judges a line by its content.
func (s *scanner) isGuidance(l *line) bool {
	texts := l.inTable()
	if len(texts) == 0 {
		texts = l.texts
	}
	if s.underHeader {
		return s.isInstructionRow(l, texts)
	}
	ordering := 0
	for _, t := range texts {
		if t.orders() {
			ordering++
		}
	}
	return l.documents == 0 && len(l.amounts) == 0 && 2*ordering > len(texts)+len(l.figures)
}

// isInstructionRow judges the row under a header, which needs less to be guidance than any other.
func (s *scanner) isInstructionRow(l *line, texts []text) bool {
	if len(texts) > 0 && isExample(texts[0].Text) {
		return true
	}
	ordering, describing := 0, 0
	for _, t := range texts {
		switch {
		case t.orders():
			ordering++
		case t.field.role == nameRole && isProperName(t.Text) && !t.describesColumn() && !strings.HasPrefix(string(t.words), "nome"):
			return false // somebody typed a record over the instructions
		case t.field.role == nameRole && editalStarts.starts(t.words) && len(l.figures) > 0:
			return false
		case s.header.matches > 0 && t.describesColumn():
			describing++
		}
	}
	if samples := l.documents + len(l.amounts); samples > 0 {
		return ordering+l.prompts > l.size()-ordering && ordering > 0
	}
	guiding, all := ordering+describing+l.prompts, len(texts)+l.prompts
	return 2*guiding > all+len(l.figures) || guiding > 1 && 3*guiding >= all
}

func (t text) orders() bool { return isOrder(t.words) || isExample(t.Text) }

// describesColumn reports text that speaks about its column rather than fills it.
func (t text) describesColumn() bool {
	const longerThanAnAnswer = 4
	if t.field.label == "" || notes.starts(t.words) || missingValues.starts(t.words) {
		return false
	}
	count := t.words.wordCount()
	echoesLabel := strings.HasPrefix(string(t.words)+" ", string(t.field.words)+" ") && !strings.ContainsAny(t.Text, "0123456789")
	inBrackets := strings.HasPrefix(t.Text, "(") && strings.HasSuffix(t.Text, ")")
	wantsFigures := t.field.role == documentRole || t.field.role == amountRole || t.field.listed == "cep"
	wantsChoice := t.field.listed == "uf" || strings.HasPrefix(t.field.listed, "raça")
	return hints.within(t.words) || echoesLabel || inBrackets || count > 1 && (wantsFigures || isLabel(t.words)) ||
		wantsChoice && count > longerThanAnAnswer
}

// missingValues are what people write where they have no answer.
var missingValues = words("não, sem informação, sem cpf, sem cnpj, sem cep, sem documento, n a, n d, s n, a definir, a pagar, a informar, em andamento, prefiro não, prefere não")

// isProperName reports text whose words, the short ones aside, all start with a capital.
func isProperName(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if first, _ := utf8.DecodeRuneInString(word); len(word) > len("dos") && unicode.IsLower(first) {
			return false
		}
	}
	return true
}
