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
	pairs := formPairs(rows)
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
func formPairs(rows []Row) []int {
	var pairs []int
	labels, asked := 0, map[string]bool{}
	for i, row := range rows {
		cells := row.Cells
		if len(cells) > 2 {
			return nil
		}
		if len(cells) < 2 {
			continue
		}
		if !isText(cells[0]) || pairs != nil && cells[0].Col != rows[pairs[0]].Cells[0].Col {
			return nil
		}
		if pairs = append(pairs, i); isQuestion(cells[0]) {
			labels++
		}
		asked[cells[0].Text] = true
	}
	if len(pairs) == 0 || 2*len(asked) <= len(pairs) {
		return nil
	}
	first := rows[pairs[0]].Cells
	switch {
	case isFormHeading(first):
		if len(pairs) == 1 {
			return nil
		}
	case isLabel(phraseOf(first[1].Text)) && !strings.HasSuffix(first[0].Text, ":"),
		2*labels < len(pairs),
		// Without more to go by than the first row, "Nome | Apelido" over "Maria | Bia" is a table.
		labels == 1 && !holdsFigures(first) && !strings.HasSuffix(first[0].Text, ":"):
		return nil
	}
	return pairs
}

func isQuestion(cell Cell) bool {
	if strings.HasSuffix(cell.Text, ":") || strings.HasSuffix(cell.Text, "?") {
		return true
	}
	// "Edital 01" and "Projeto 2" name things; "1. Nome" is a numbered label.
	label := strings.TrimLeft(string(phraseOf(cell.Text)), "0123456789 ")
	return startsLikeLabel(phrase(label)) && !strings.ContainsAny(label, "0123456789")
}

// isFormHeading reports "Campo | Resposta" and its like.
func isFormHeading(cells []Cell) bool {
	left, right := phraseOf(cells[0].Text), phraseOf(cells[1].Text)
	return formHeadings.has(right) || (left == "campo" || left == "pergunta" || formHeadings.has(left)) && isLabel(right)
}
