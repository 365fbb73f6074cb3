package lista

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/minc-etl/minc-etl/internal/document"
	"github.com/minc-etl/minc-etl/internal/record"
)

// The fields by which rows are compared.
const (
	amountField = iota
	nameField
	documentField
	editalField
	dateField
	fieldCount
)

// row is a payment as a hash of each field, with 0 for one that it lacks. A
// missing amount is an amount like any other: a list of people who were chosen
// is no edition of the list of what they were paid.
type row [fieldCount]uint32

// fieldSet has bit n set for field n.
type fieldSet uint8

// payee has the fields that say who was paid. Rows that share neither are never equal.
const payee fieldSet = 1<<nameField | 1<<documentField

// newRow takes cells as people type them, an amount as a plain decimal, and a date as YYYY-MM-DD.
func newRow(name, written, amount, edital, date string) row {
	cents := "none"
	if value, err := strconv.ParseFloat(amount, 64); err == nil {
		cents = strconv.FormatFloat(math.Round(value*100), 'f', 0, 64)
	}
	// A CPF counts by the digits that its usual mask shows, so that a masked edition equals a whole one.
	number := document.Parse(written, document.None)
	if number.Kind() == document.None {
		number, _ = document.Cut(written, document.None)
	}
	return row{
		amountField: hashOf(cents), nameField: hashOf(folded(name)), documentField: hashOf(strings.Trim(number.String(), "*.-")),
		editalField: hashOf(folded(edital)), dateField: hashOf(date),
	}
}

func hashOf(text string) uint32 {
	if text == "" {
		return 0
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text)) // a hash never fails
	return max(hash.Sum32(), 1)
}

// folded keeps letters and digits, without case or accents, of as much text as tells one name from another.
func folded(text string) string {
	const longest = 500
	text = text[:min(len(text), longest)]
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, decompose(text))
}

var decompose = record.Decomposer(norm.NFKD)

func (r row) fields() (has fieldSet) {
	for field, hash := range r {
		if hash != 0 {
			has |= 1 << field
		}
	}
	return has
}

// key is equal for rows that agree in these fields.
func (r row) key(fields fieldSet) (key uint64) {
	const prime = 0x9E3779B97F4A7C15
	for field, hash := range r {
		if fields&(1<<field) != 0 {
			key = (key ^ key>>29 ^ uint64(hash)) * prime
		}
	}
	return key
}

const rowSize = 4 * fieldCount

func (r row) appendTo(encoded []byte) []byte {
	for _, hash := range r {
		encoded = binary.LittleEndian.AppendUint32(encoded, hash)
	}
	return encoded
}

// rows are a list's rows, by the fields that they have.
type rows map[fieldSet][]row

func decodeRows(encoded []byte) rows {
	all := rows{}
	for ; len(encoded) >= rowSize; encoded = encoded[rowSize:] {
		var r row
		for field := range r {
			r[field] = binary.LittleEndian.Uint32(encoded[4*field:])
		}
		all[r.fields()] = append(all[r.fields()], r)
	}
	return all
}
