package document

import (
	"bytes"
	"strings"
)

const (
	longestCell = 200 // bytes
	mostPlaces  = 20  // a CNPJ, and zeros in front of it
	// surelyLong is how many digits make it unlikely that a number is something else.
	surelyLong = 9
)

// cell is a text taken apart.
type cell struct {
	buffer                  [mostPlaces]byte
	length                  int
	digits, letters, hidden int // X counts as a letter and as hidden
	breaks                  breaks
	decimal                 bool // written as 1.500,25 or 1500.25
}

// Parse reads a cell that holds a document and nothing else, however it is
// punctuated or masked. Zeros that a spreadsheet or the bank dropped are put back
// if the check digits then agree. claimed is what the column or the source says
// that the cell holds; it decides only for a number that could be either.
// Parse does not allocate.
//
// One short number in a hundred passes for a document that lost its zeros. Where
// the cell might as well be an amount or a code, use [Recognize].
func Parse(text string, claimed Kind) Number {
	var c cell
	if !c.read(text) {
		return Number{}
	}
	return c.number(claimed)
}

// Recognize is [Parse] for a cell of which nothing is known. It takes no number of fewer than nine digits for a document.
func Recognize(text string) Number {
	var c cell
	if len(text) < surelyLong || !c.read(text) || c.length < surelyLong {
		return Number{}
	}
	return c.number(None)
}

func (c *cell) read(text string) bool {
	if len(text) > longestCell || endsInALetter(text) {
		return false
	}
	text = strings.TrimSpace(narrow(text))
	var gap rune
	for _, r := range withoutFraction(text) {
		switch {
		case isDigit(r):
			c.digits++
		case r == '*' || r == '#' || r == '•':
			r = hidden
			c.hidden++
		case !isLetter(r):
			gap = r
			continue
		case r > 'z':
			return false
		default:
			c.letters++
			if r &^= 0x20; r == 'X' {
				c.hidden++
			}
		}
		if c.length == mostPlaces {
			return false
		}
		if gap != 0 && c.length > 0 {
			c.decimal = gap == ',' || gap == '.' && (c.breaks == 0 || strings.Contains(text, ","))
			c.breaks |= 1
		}
		c.buffer[c.length] = byte(r)
		c.length, c.breaks, gap = c.length+1, c.breaks<<1, 0
	}
	c.decimal = c.decimal && c.breaks&7 == beforeCheck
	return c.digits > 0
}

// endsInALetter spares most texts the reading. A document has letters other than X only if it is a CNPJ, which ends in two digits.
func endsInALetter(text string) bool {
	last := len(text) - 1
	return last >= 0 && 'a' <= text[last]|0x20 && text[last]|0x20 <= 'z' && text[last]|0x20 != 'x'
}

// withoutFraction drops the .0 that a number gains from pandas, and the ,00 that a long one gains from a cell's format.
func withoutFraction(text string) string {
	for _, fraction := range [...]string{".0", ",0", ".00", ",00"} {
		if whole, has := strings.CutSuffix(text, fraction); has {
			digits := len(whole) - strings.Count(whole, ".") - strings.Count(whole, ",")
			if strings.Trim(whole, "0123456789.,") == "" && (len(fraction) == 2 || digits > surelyLong) {
				return whole
			}
		}
	}
	return text
}

func (c *cell) number(claimed Kind) Number {
	places := c.buffer[:c.length]
	if c.digits == c.length {
		return c.numeric(claimed)
	}
	if c.length == cnpjLength && c.digits+c.letters == c.length && c.breaks.fit(asCNPJ) && isDigit(places[12]) && isDigit(places[13]) {
		// A word and a CPF also add up to 14 places, so letters need more evidence.
		wordAndCPF := c.digits == cpfLength && !isDigit(places[0]) && !isDigit(places[1]) && !isDigit(places[2]) && !isHeadOffice(places)
		if checkDigitsAgree(places) && !wordAndCPF || c.breaks == asCNPJ && !bytes.Contains(places, []byte("XX")) {
			return number(places)
		}
	}
	if c.digits+c.hidden != c.length {
		return Number{}
	}
	for i, place := range places {
		if place == 'X' {
			places[i] = hidden
		}
	}
	return masked(places)
}

func masked(places []byte) Number {
	shown := bytes.Trim(places, "*")
	before := len(places) - len(bytes.TrimLeft(places, "*"))
	after, together := len(places)-before-len(shown), count(shown, hidden) == 0
	cpf := number([]byte("***********"))
	switch {
	case len(places) == cpfLength, len(places) == cnpjLength && count(places, hidden) > cnpjLength-cpfLength,
		len(places) == cnpjLength && !together:
		return number(places)
	case len(places) >= cnpjLength || !together:
		return Number{}
	case len(shown) == 6 && before > 0 && after > 0:
		copy(cpf.places[3:], shown)
	case len(shown) < 5 && before == 3 && after == 3:
		// The public movements drop a CPF's zeros before they hide three digits at each end.
		copy(cpf.places[8-len(shown):], shown)
	default:
		return Number{}
	}
	return cpf
}

func (c *cell) numeric(claimed Kind) Number {
	significant := bytes.TrimLeft(c.buffer[:c.length], "0")
	if len(significant) == 0 || len(significant) > cnpjLength {
		return Number{}
	}
	padded := number([]byte("00000000000000"))
	cnpj, cpf := padded.places[:], padded.places[cnpjLength-cpfLength:]
	copy(cnpj[cnpjLength-len(significant):], significant)

	long, headOffice := c.length > cpfLength, isHeadOffice(cnpj)
	cnpjPunctuation, cpfPunctuation := c.breaks&127 == 1<<6|beforeCheck, c.breaks&63 == 1<<5|beforeCheck
	isCNPJ := checkDigitsAgree(cnpj) && (c.breaks.fit(asCNPJ) && !c.decimal || long && headOffice)
	isCPF := len(significant) <= cpfLength && checkDigitsAgree(cpf) &&
		(c.length >= cpfLength || c.breaks.fit(asCPF) && !c.decimal || c.breaks == asThousands)

	// With three zeros in front it may be either, and the two checks often agree
	// together. A CPF taken for a CNPJ would be shown whole, so doubt favours the CPF.
	switch {
	case !isCNPJ, claimed == CPF && !long:
	case cnpjPunctuation,
		isCPF && headOffice && (claimed == CNPJ || long),
		!isCPF && (claimed == CNPJ || long || cnpj[8] == '0' && cnpj[9] == '0' && !cpfPunctuation):
		return padded
	}
	switch {
	case isCPF, c.length == cpfLength && c.breaks.fit(asCPF) && !c.decimal:
		return number(cpf)
	// Other runs of 14 digits may be a CPF and three more.
	case c.length >= cnpjLength && c.breaks.fit(asCNPJ) && (cnpjPunctuation || headOffice):
		return padded
	}
	return Number{}
}

func isHeadOffice(cnpj []byte) bool { return string(cnpj[8:12]) == "0001" }
