package relatorio

import (
	"strconv"
	"strings"
)

// amountOf reads a cell as money and returns a plain decimal, or "" if it is not one amount.
func amountOf(cell Cell) string {
	if cell.Numeric {
		return cell.Text
	}
	return parseAmount(cell.Text)
}

// valueOf is amountOf as a number, for comparing sums.
func valueOf(cell Cell) (value float64, ok bool) {
	amount := amountOf(cell)
	if amount == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(amount, 64)
	return value, err == nil
}

// parseAmount reads text as a Brazilian would: "1.500" is 1500, "1,5 mil" is too,
// and "R$ 1.500,50 (duas parcelas)" is 1500.5.
func parseAmount(text string) string {
	start := strings.IndexFunc(text, func(r rune) bool { return '0' <= r && r <= '9' })
	if start < 0 || strings.Trim(text[:start], "Rr$Ss:-−+( \u00a0") != "" {
		return ""
	}
	end := start + figureLength(text[start:])
	before, after := text[:start], strings.TrimLeft(text[end:], ".,")
	negative := strings.ContainsAny(before, "-−")
	if strings.Contains(before, "(") {
		after, negative = strings.Replace(after, ")", "", 1), true
	}
	whole, fraction, wellFormed := splitFigure(text[start:end])
	zeros, understood := scaleOf(after)
	if !wellFormed || !understood {
		return ""
	}
	if zeros > 0 {
		fraction += strings.Repeat("0", zeros)
		whole, fraction = whole+fraction[:zeros], fraction[zeros:]
	}
	return plainDecimal(negative, whole, fraction)
}

// figureLength measures the digits and separators that text starts with.
func figureLength(text string) int {
	end := 0
	for i, r := range text {
		switch {
		case '0' <= r && r <= '9':
			end = i + 1
		case r != '.' && r != ',' && r != ' ' && r != '\u00a0' && r != '\u202f':
			return end
		}
	}
	return end
}

// splitFigure tells the thousands from the decimals.
func splitFigure(figure string) (whole, fraction string, ok bool) {
	if isDigits(figure) {
		return figure, "", true
	}
	whole = figure
	if last := strings.LastIndexAny(figure, ".,"); last >= 0 {
		head, mark, tail := figure[:last], figure[last], strings.TrimLeft(figure[last+1:], " ")
		repeated := strings.IndexByte(head, mark) >= 0
		groupsThousands := len(tail) == 3 && (repeated || mark == '.' && len(head) <= 3 && head[0] != '0')
		if !groupsThousands {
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
	return parseAmount(text) != ""
}
