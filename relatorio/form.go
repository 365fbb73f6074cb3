package relatorio

import (
	"slices"
	"strings"
)

var formHeadings = words("resposta, respostas, informação, informações, dado, dados, conteúdo, preenchimento")

// readForm reads a sheet that is a two-column form of labels and answers as one
// record, and reports whether it is one. The record stands on the first
// answer's row; the other rows, whose labels became columns, count as headers.
func (a *Aba) readForm(rows []Row, spellings *spellings) bool {
	pairs := formPairs(rows, a.origin.oftenForm)
	if pairs == nil {
		return false
	}
	a.kinds = make([]rowKind, len(rows))
	var labels []Cell
	for i, row := range rows {
		switch {
		case i == pairs[0] && isFormHeading(row.Cells):
			a.kinds[i] = headerRow
		case slices.Contains(pairs, i):
			label, answer := row.Cells[0], row.Cells[1]
			label.Col, answer.Col, answer.Down = len(labels)+1, len(labels)+1, 0
			if labels != nil {
				a.kinds[i] = headerRow
			}
			labels, a.form = append(labels, label), append(a.form, answer)
		case len(row.Cells) == 0:
			a.kinds[i] = templateRow
		case isGuidance(row.Cells):
			a.kinds[i] = guidanceRow
		case i < pairs[0]:
			a.kinds[i] = titleRow
		case i < pairs[len(pairs)-1]:
			a.kinds[i] = headerRow
		default:
			a.kinds[i] = footerRow
		}
	}
	a.blocks = []block{{header: newHeader(labels, a.origin, spellings)}}
	return true
}

// formPairs returns the indexes of a form's rows of a label and an answer, or nil for any other sheet.
func formPairs(rows []Row, oftenForm bool) []int {
	var pairs []int
	signed := false
	for i, row := range rows {
		switch cells := row.Cells; {
		case len(cells) < 2:
		case len(cells) == 2 && (signed && !holdsFigures(cells) || isSignatureLine(cells[0].Text)):
			signed = true // two signers side by side
		case len(cells) > 2 || !isText(cells[0]) || pairs != nil && cells[0].Col != rows[pairs[0]].Cells[0].Col:
			return nil
		default:
			pairs = append(pairs, i)
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	// What the rows after the first say: that one may be a table's header or a form's first answer.
	var likely, sure, amounts int
	distinct := map[string]bool{}
	for _, i := range pairs[1:] {
		label, answer := rows[i].Cells[0], rows[i].Cells[1]
		distinct[label.Text] = true
		if isSureQuestion(label) {
			sure++
		}
		if isQuestion(label) {
			likely++
		}
		if amountOf(answer) != "" || isDocument(answer.Text) {
			amounts++
		}
	}
	first, rest := rows[pairs[0]].Cells, len(pairs)-1
	if amounts == rest {
		likely = sure // "Serviço de som | 1500" is a table's row
	}
	var isForm bool
	switch right := phraseOf(first[1].Text); {
	case rest == 0:
		isForm = isSureQuestion(first[0]) && !isLabel(right) && (holdsFigures(first) || strings.HasSuffix(first[0].Text, ":"))
	case 2*len(distinct) <= rest:
	case isFormHeading(first):
		isForm = true
	case isLabel(right):
		isForm = sure > 1 && 3*sure >= 2*rest && !amountLabels.starts(right)
	case isQuestion(first[0]):
		isForm = likely > 0 && 3*(likely+1) > len(pairs) || oftenForm && !startsLikeLabel(right) && (amounts < rest || holdsFigures(first))
	default:
		isForm = 2*likely >= len(pairs)
	}
	if !isForm {
		return nil
	}
	return pairs
}

var questionStarts = words("qual, quais, quantos, quantas, quanto, houve, possui, tem, existe, foi, foram, valor, valores, saldo, rendimentos, data, nome, n, número")

// questionWords returns a label's words, less the number of "1. Nome".
func questionWords(cell Cell) phrase {
	return phrase(strings.TrimLeft(string(phraseOf(cell.Text)), "0123456789 "))
}

func isSureQuestion(cell Cell) bool {
	p := questionWords(cell)
	return strings.HasSuffix(cell.Text, ":") || strings.HasSuffix(cell.Text, "?") || isLabel(p) || questionStarts.starts(p)
}

// isQuestion also takes what starts like a label, unless a number makes it a name: "Edital 01".
func isQuestion(cell Cell) bool {
	p := questionWords(cell)
	return isSureQuestion(cell) || (startsLikeLabel(p) || offices.starts(p)) && !strings.ContainsAny(string(p), "0123456789")
}

// isFormHeading reports "Campo | Resposta" and its like.
func isFormHeading(cells []Cell) bool {
	left, right := phraseOf(cells[0].Text), phraseOf(cells[1].Text)
	return formHeadings.has(right) || (left == "campo" || left == "pergunta" || formHeadings.has(left)) && isLabel(right)
}
