package relatorio

import (
	"slices"
	"strings"
)

var (
	// orders start a sentence that tells the reader what to do.
	orders = words(`informe, informar, digite, digitar, selecione, selecionar, preencha, preencher, preenchimento, insira, inserir,
		descreva, descrever, indique, indicar, escolha a, escolha o, escolha uma, escolha entre, coloque, colocar, marque, marcar, assinale,
		escreva, escrever, liste, listar, relacione, utilize, utilizar, use, adicione, acrescente, inclua, especifique, identifique, cole, copie, responda,
		não altere, não alterar, não preencha, não preencher, não apague, não exclua, não edite, não modifique, não utilize, não use,
		favor, por favor, atenção, instrução, instruções, orientação, orientações, como preencher, campo obrigatório, campo de, campo aberto,
		nesta aba, nessa aba, esta aba, essa aba, nesta planilha, esta planilha, neste campo, este campo, nesta coluna, caso haja, caso não, caso o, caso a, se houver,
		somente números, apenas números, só números`)
	// hints occur in guidance that gives no order. They count only right under a header.
	hints = words(`conforme, opção, opções, lista, obrigatório, opcional, dígitos, números, caracteres, formato, somente, apenas, deve, deverá,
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

// isGuidance judges a line by its content. The row under a header needs less to be guidance than any other.
func (s *scanner) isGuidance(l *line) bool {
	texts := l.inTable()
	if len(texts) == 0 {
		texts = l.texts
	}
	if s.underHeader && len(texts) > 0 && isExample(texts[0].Text) {
		return true
	}
	if l.documents > 0 || len(l.amounts) > 0 {
		return false
	}
	guides := func(t text) bool {
		return isOrder(t.words) || isExample(t.Text) || s.underHeader && t.describesColumn()
	}
	count := 0
	for _, t := range texts {
		if guides(t) {
			count++
		}
	}
	if !s.underHeader {
		return 2*count > len(texts)+len(l.figures)
	}
	all := len(texts) + l.prompts
	count += l.prompts
	// A name typed over the instructions makes a record of them.
	typedName := slices.ContainsFunc(texts, func(t text) bool { return t.field.role == nameRole && !guides(t) && !startsLikeLabel(t.words) })
	return !typedName && count > 0 && (2*count > all || count > 1 && 3*count >= all)
}

// describesColumn reports text that speaks about its column rather than fills it.
func (t text) describesColumn() bool {
	if t.field.label == "" {
		return false
	}
	echoesLabel := strings.HasPrefix(string(t.words)+" ", string(t.field.words)+" ") && !strings.ContainsAny(t.Text, "0123456789")
	inBrackets := strings.HasPrefix(t.Text, "(") && strings.HasSuffix(t.Text, ")")
	wordsForDigits := t.field.role == documentRole && documentLabels.within(t.words) && !strings.HasPrefix(string(t.words), "sem ")
	return hints.within(t.words) || echoesLabel || inBrackets || wordsForDigits || t.words.wordCount() > 1 && isLabel(t.words)
}
