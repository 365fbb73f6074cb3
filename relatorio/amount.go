package relatorio

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/minc-etl/minc-etl/internal/document"
)

// reading is what a cell says as money.
type reading struct {
	// decimal is a plain decimal, or "" if the cell is not one amount.
	decimal string
	// side is the D or the C that a ledger writes beside an amount, or 0.
	side byte
	// mark is the decimal mark that the cell shows its column to have, or 0.
	mark byte
	// ambiguous is set for 8,000 and 8.000, which only their column's convention decides.
	ambiguous bool
}

// readAmount reads a cell of a column whose decimal mark is given; 0 is Brazil's comma.
func readAmount(cell Cell, mark byte) reading {
	const shortestDocument = 9
	if startsWithAWord(cell.Text) {
		return reading{}
	}
	if len(cell.Text) >= shortestDocument && !strings.Contains(cell.Text, ",") && strings.Count(cell.Text, ".") != 1 && document.Recognize(cell.Text).Valid() {
		return reading{}
	}
	if cell.Numeric {
		return reading{decimal: cell.Text}
	}
	return parseAmount(visible(cell.Text), cmp.Or(mark, ','))
}

// startsWithAWord spares most texts the rest. Before an amount stand at most R$, RS, BRL or a ledger's letter.
func startsWithAWord(text string) bool {
	isLetter := func(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || b == 0xC3 }
	return len(text) > 2 && isLetter(text[0]) && isLetter(text[1]) && text[1]|0x20 != 's' && !strings.HasPrefix(text, "BRL")
}

func (r reading) value() (value float64, ok bool) {
	if r.decimal == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(r.decimal, 64)
	return value, err == nil
}

// amountOf reads a cell of no known column, and returns a plain decimal or "".
func amountOf(cell Cell) string { return readAmount(cell, 0).decimal }

// valueOf is amountOf as a number, for comparing sums.
func valueOf(cell Cell) (value float64, ok bool) { return readAmount(cell, 0).value() }

// visible drops what comes along unseen with pasted text, and makes digits and spaces plain.
func visible(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '−' || r == '–':
			return '-'
		}
		return cmp.Or(width.LookupRune(r).Folded(), r)
	}, text)
}

var exponent = regexp.MustCompile(`^-?\d([.,]\d+)?[eE][-+]?\d{1,2}$`)

// parseAmount reads text as people write money: "1.500" is 1500, "1,5 mil" is too,
// and "R$ 1.500,50 (duas parcelas)" is 1500.5.
func parseAmount(text string, mark byte) (r reading) {
	text, r.side = cutSide(strings.Trim(text, `="' `))
	start := strings.IndexFunc(text, func(r rune) bool { return '0' <= r && r <= '9' })
	if start < 0 {
		return reading{}
	}
	if start > 0 && (text[start-1] == ',' || text[start-1] == '.') && (start == 1 || !unicode.IsLetter(rune(text[start-2])) && text[start-2] != '$') {
		text, start = text[:start-1]+"0"+text[start-1:], start-1
	}
	if strings.Trim(strings.TrimPrefix(text[:start], "BRL"), "Rr$Ss:.-+( ") != "" {
		return reading{}
	}
	end := start + figureLength(text[start:])
	if end < len(text) && text[end]|0x20 == 'e' && exponent.MatchString(text) {
		value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'f', -1, 64), ".")
		r.decimal = plainDecimal(value < 0, whole, fraction)
		return r
	}
	before, after := text[:start], strings.TrimLeft(text[end:], ".,")
	if after != "" && isNumbered(text) && !units.starts(phraseOf(after)) {
		return reading{}
	}
	negative := strings.Contains(before, "-") || strings.TrimSpace(text[end:]) == "-"
	if strings.Contains(before, "(") {
		after, negative = strings.Replace(after, ")", "", 1), true
	}
	whole, fraction, wellFormed := r.splitFigure(text[start:end], mark)
	zeros, understood := scaleOf(after)
	if !wellFormed || !understood {
		return reading{}
	}
	if zeros > 0 {
		fraction += strings.Repeat("0", zeros)
		whole, fraction = whole+fraction[:zeros], fraction[zeros:]
	}
	r.decimal = plainDecimal(negative, whole, fraction)
	return r
}

// cutSide takes the D or C off "8.000,00 D", "8.000,00 (C)" and "D 8.000,00".
func cutSide(text string) (rest string, side byte) {
	if !strings.ContainsAny(text, "DC") {
		return text, 0
	}
	for _, letter := range [...]string{"D", "C", "(D)", "(C)"} {
		rest, found := strings.CutSuffix(text, letter)
		if rest = strings.TrimRight(rest, " "); !found || rest == "" || !isDigit(rest[len(rest)-1]) {
			if rest, found = strings.CutPrefix(text, letter+" "); !found || !strings.ContainsAny(rest, ".,") {
				continue
			}
		}
		return rest, letter[len(letter)/2]
	}
	return text, 0
}

// figureLength measures the digits and separators that text starts with.
func figureLength(text string) int {
	end := 0
	for i, r := range text {
		switch {
		case '0' <= r && r <= '9':
			end = i + 1
		case r != '.' && r != ',' && r != ' ':
			return end
		}
	}
	return end
}

// splitFigure tells the thousands from the decimals, and notes what the figure shows of its column's convention.
func (r *reading) splitFigure(figure string, decimalMark byte) (whole, fraction string, ok bool) {
	if isDigits(figure) {
		return figure, "", true
	}
	whole = figure
	if last := strings.LastIndexAny(figure, ".,"); last >= 0 {
		head, mark, tail := figure[:last], figure[last], strings.TrimLeft(figure[last+1:], " ")
		repeated := strings.IndexByte(head, mark) >= 0
		r.ambiguous = len(tail) == 3 && len(head) <= 3 && isDigits(head) && head[0] != '0'
		switch {
		case len(tail) == 3 && repeated:
			r.mark = '.' + ',' - mark
		case !r.ambiguous && !repeated:
			r.mark = mark
		}
		if groupsThousands := len(tail) == 3 && repeated || r.ambiguous && mark != decimalMark; !groupsThousands {
			if whole, fraction = head, tail; !isDigits(fraction) || repeated && len(fraction) != 2 {
				return "", "", false
			}
		}
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return "", "", false
		}
	}
	// 123.456.789.09 is a CPF in the wrong column.
	dottedCPF := fraction != "" && strings.Count(figure, ".") == 3 && !strings.Contains(figure, ",")
	return strings.Join(groups, ""), fraction, !dottedCPF
}

var (
	thousands     = words("mil")
	millions      = words("milhão, milhões, mi")
	units         = words("reais, mil, milhão, milhões")
	amountRemarks = words("reais, real, r, bruto, líquido, pago, pagos, total, em, de, com, sem, valor, parcela única, cada, referente")
)

// scaleOf reads what follows a figure. It may be a remark, but not one that changes the amount: "3 parcelas de 500".
func scaleOf(after string) (zeros int, ok bool) {
	if after == "" {
		return 0, true
	}
	if open := strings.IndexByte(after, '('); open >= 0 {
		if _, rest, _ := strings.Cut(after[open:], ")"); !strings.ContainsAny(rest, "0123456789") {
			after = after[:open]
		}
	}
	if strings.ContainsAny(after, "0123456789%ºª°") {
		return 0, false
	}
	switch remark := phraseOf(after); {
	case thousands.starts(remark):
		return 3, !strings.HasPrefix(string(remark), "mil e ")
	case millions.starts(remark):
		return 6, !strings.Contains(string(remark), " e ")
	default:
		dashed := strings.HasPrefix(strings.TrimLeft(after, " "), "- ")
		return 0, remark == "" || dashed || amountRemarks.starts(remark) && !months.within(remark)
	}
}

var months = words("janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro")

func plainDecimal(negative bool, whole, fraction string) string {
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		whole += "." + fraction
	}
	if negative && whole != "0" {
		return "-" + whole
	}
	return whole
}

// isMoney reports a cell that is money wherever it stands: it has a currency sign, cents or thousands.
func isMoney(cell Cell) bool {
	text := cell.Text
	if cell.Numeric {
		return strings.Contains(text, ".")
	}
	if first := text[0]; !isDigit(first) && first != '-' && !strings.HasPrefix(text, "R$") && !strings.HasPrefix(text, "r$") {
		return false
	}
	mark := strings.IndexAny(text, "$.,")
	if mark < 0 || text[mark] != '$' && (mark+2 >= len(text) || !isDigits(text[mark+1:mark+3])) {
		return false
	}
	return amountOf(cell) != ""
}
