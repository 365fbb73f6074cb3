package relatorio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// role is what a column's label says about its values.
type role uint8

const (
	otherRole role = iota
	amountRole
	documentRole
	// nameRole is the column that says who or what a record is.
	nameRole
	// ordinalRole is a column of running numbers.
	ordinalRole
)

var (
	amountLabels   = words("valor, valores, vlr, vl, montante, total, r, custo")
	documentLabels = words("cpf, cnpj, n do cpf, n do cnpj, documento")
	ordinalLabels  = words("n, no, nr, num, numero, item, ordem, ord, seq, sequência, id, código, cod, linha, qtd, classificação, posição")
	partyLabels    = words("nome, contemplado, contemplada, contemplados, proponente, beneficiário, beneficiária, razão social, fornecedor, credor, favorecido, agente cultural")
	subjectLabels  = words("edital, projeto, atividade")
	paidLabels     = words("valor, valor r, valor em r, valor total, valor total r")
	paidStarts     = words("valor pago, valores pagos, valor total pago, valor recebido, valor repassado, valor do pagamento, valor do repasse, vlr pago, total pago")
)

// field is a column under one header.
type field struct {
	col    int
	label  string
	words  phrase
	across bool
	// listed is the column of dbt's that the label stands for, if any.
	listed  string
	byAlias bool
	role    role
	sums    *sums

	// used and column are known once every record has been seen; column indexes Aba.Columns.
	used   bool
	column int
}

// header is a header row, shared by all the blocks that repeat it. One with no fields stands for a missing header.
type header struct {
	fields []*field
	// first is the column of the first label, and width the count of labels.
	first, width int
	// matches counts the distinct listed columns.
	matches int
	// paid has the columns that may hold the amount paid, best first.
	paid []*field
	// amount is the column that totals are about, if there is one.
	amount *field
	// party is known once the columns have been named.
	party party
}

// unlabelled stands for any column that has no field. It is never changed.
var unlabelled = &field{}

func newHeader(cells []Cell, o *origin, spellings *spellings) *header {
	h := &header{width: len(cells)}
	var listed []string
	for _, cell := range cells {
		f := &field{col: cell.Col, label: strings.Clone(cell.Text), words: phraseOf(cell.Text), across: cell.Across}
		f.listed, f.byAlias = spellings.column(f.words.folded())
		if f.listed != "" && !slices.Contains(listed, f.listed) {
			listed = append(listed, f.listed)
		}
		f.role = roleOf(f, o)
		h.fields = append(h.fields, f)
	}
	if len(cells) > 0 {
		h.first, h.matches = cells[0].Col, len(listed)
		h.findName()
		h.findAmounts(o)
	}
	return h
}

func roleOf(f *field, o *origin) role {
	label := f.words
	if f.listed != "" {
		label = phraseOf(f.listed)
	}
	switch {
	case amountLabels.starts(label):
		return amountRole
	case documentLabels.within(label) && !strings.HasPrefix(string(label), "nome"):
		return documentRole
	case partyLabels.starts(label) && (o.paid == nil || !subjectLabels.within(label)):
		return nameRole
	case f.listed == "" && (label == "" || ordinalLabels.starts(label)):
		return ordinalRole
	}
	return otherRole
}

// findName takes the first plain column as the records' name when no label says which it is.
func (h *header) findName() {
	if h.find(func(f *field) bool { return f.role == nameRole }) != nil {
		return
	}
	if f := h.find(func(f *field) bool { return f.role == otherRole }); f != nil {
		f.role = nameRole
	}
}

func (h *header) findAmounts(o *origin) {
	const mostTried = 4
	for _, name := range o.paid {
		for _, f := range h.fields {
			if f.listed == name && len(h.paid) < mostTried {
				h.paid = append(h.paid, f)
			}
		}
	}
	if o.paid != nil && h.paid == nil {
		// The label was reworded. "Valor solicitado" or "Valor total do edital" is still not a payment.
		for _, isPaid := range []func(phrase) bool{paidStarts.starts, paidLabels.has} {
			if f := h.find(func(f *field) bool { return isPaid(f.words) }); f != nil && h.paid == nil {
				h.paid = []*field{f}
			}
		}
	}
	for _, isMain := range []func(*field) bool{
		func(f *field) bool { return len(h.paid) > 0 && f == h.paid[0] },
		func(f *field) bool { return f.listed != "" },
		(*field).isValor,
		func(*field) bool { return true },
	} {
		if h.amount = h.find(func(f *field) bool { return f.role == amountRole && isMain(f) }); h.amount != nil {
			return
		}
	}
}

func (h *header) find(match func(*field) bool) *field {
	if i := slices.IndexFunc(h.fields, match); i >= 0 {
		return h.fields[i]
	}
	return nil
}

// at returns the field of a column, or unlabelled.
func (h *header) at(col int) *field {
	if i, found := h.search(col); found {
		return h.fields[i]
	}
	return unlabelled
}

func (h *header) search(col int) (int, bool) {
	if len(h.fields) > 0 {
		if i := col - h.fields[0].col; i >= 0 && i < len(h.fields) && h.fields[i].col == col {
			return i, true
		}
	}
	return slices.BinarySearchFunc(h.fields, col, func(f *field, col int) int { return f.col - col })
}

// isValor reports a valor… column.
func (f *field) isValor() bool {
	return strings.HasPrefix(string(f.words), "valor") || strings.HasPrefix(f.listed, "valor")
}

// headerKey is the same for header rows that have the same labels, however spelt, in the same columns.
func headerKey(cells []Cell) string {
	var key []byte
	for _, cell := range cells {
		key = append(strconv.AppendInt(key, int64(cell.Col), 10), ':')
		key = append(append(key, cmp.Or(fold(cell.Text), cell.Text)...), 0)
	}
	return string(key)
}
