package relatorio

import "strings"

const (
	cpfDigits  = 11
	cnpjDigits = 14
)

// documentLength counts the places of what may be a CPF or a CNPJ, masked or
// not. It is 0 for other text and for a sample such as 000.000.000-00.
func documentLength(text string) int {
	const punctuatedCNPJ = len("12.345.678/0001-95")
	if len(text) > punctuatedCNPJ+2 {
		return 0
	}
	// CNPJs issued since 2026 may have letters.
	lettered := len(text) == punctuatedCNPJ && text[2] == '.' && text[10] == '/' && text[15] == '-'
	places, significant := 0, false
	for i := range len(text) {
		switch b := text[i]; {
		case isDigit(b):
			places++
			significant = significant || b != '0'
		case b == '*' || b == 'x' || b == 'X' || lettered && 'A' <= b && b <= 'Z':
			places++
		case b != '.' && b != '-' && b != '/' && b != ' ':
			return 0
		}
	}
	if isDecimal := places == len(text)-1 && strings.Contains(text, "."); isDecimal || !significant {
		return 0
	}
	return places
}

// isDocument reports a CPF or a CNPJ, wherever it stands.
func isDocument(text string) bool {
	places := documentLength(text)
	return places == cpfDigits || places == cnpjDigits
}

// isDocumentIn is isDocument for a cell under a header: a document column
// also has documents that lost their leading zeros, and an amount column has none.
func isDocumentIn(f *field, text string) bool {
	const shortest = 8
	switch f.role {
	case documentRole:
		return documentLength(text) >= shortest
	case amountRole:
		return false
	default:
		return isDocument(text)
	}
}

// holdsData reports a row that has a CPF, a CNPJ or money, and so is never a header.
func holdsData(cells []Cell) bool {
	for _, cell := range cells {
		if isDocument(cell.Text) || isMoney(cell) {
			return true
		}
	}
	return false
}
