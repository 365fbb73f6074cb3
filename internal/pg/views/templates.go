package views

import (
	"embed"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/template"

	"github.com/minc-etl/minc-etl/internal/document"
	"github.com/minc-etl/minc-etl/schemas"
	"github.com/minc-etl/minc-etl/territorio"
)

//go:embed sql
var files embed.FS

// templates are the files under sql/, each by its bare name.
var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"copyOf":     copyOf,
	"followed":   followed,
	"fn":         function,
	"table":      func(name string) string { return schemas.SQL("{{." + name + "}}") },
	"quote":      schemas.Quote,
	"shown":      shown,
	"integers":   integers,
	"states":     states,
	"cpfAgrees":  cpfAgrees,
	"cnpjAgrees": cnpjAgrees,
}).ParseFS(files, "sql/*.sql", "sql/*/*.sql"))

const (
	// escape is punctuation as an address or HTML writes it, or a character as a quoted string does.
	escape = `%[02589A-Fa-f][0-9A-Fa-f]|&#[0-9][0-9];|\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\\[nrt]`
	// gap is what may stand between a CPF's groups.
	gap   = `(?:` + escape + `|[-.,_/\\+''~\u0001-\u0020\u0080-\u00bf\u0250-\U0010ffff]){1,5}`
	digit = `[0-9０-９]`
	// dayOfYear is a month and a day that every year has.
	dayOfYear = `((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)`
)

// patterns are the pieces of regular expressions that the functions share. They
// spell out their repeats where speed matters: PostgreSQL is slower with {n}.
var patterns = struct {
	SafeDay, Day, Time, Zone                                string
	Digit, Escape, Gap, NineDigits, MaybeCPF, AsCPF, AsCNPJ string
	NumericCNPJ, LetteredCNPJ, MaskedCPF                    string
}{
	// A day of this century, but for leap days. It is tested in a third of Day's time.
	SafeDay: `20[0-9][0-9]-` + dayOfYear,
	// Any day of the calendar, from the year 1.
	Day: `(([1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])-` + dayOfYear +
		`|([0-9]{2}(0[48]|[2468][048]|[13579][26])|(0[48]|[2468][048]|[13579][26])00)-02-29)`,
	Time: `[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?`,
	Zone: `(Z|[-+](0[0-9]|1[0-4])(:?[0-5][0-9])?)`,

	Digit:  digit,
	Escape: escape,
	Gap:    gap,
	// Two tests that any text with a CPF passes, and few others do. The first is the cheaper.
	NineDigits: strings.Repeat(digit+`[^0-9０-９]*`, 8) + digit,
	MaybeCPF:   strings.NewReplacer("9", digit, "_", `(?:`+escape+`|[^0-9A-Za-z:])`).Replace(`9_*999_*999_*99(?!9)|9_+999_+999_+999|[Cc][Pp][Ff]`),
	// Digits with a dot for each gap, all of them where a CPF or a CNPJ has one.
	AsCPF:  `^((([0-9]+[.]?)?[0-9][0-9][0-9]|[0-9][0-9]?)[.]?[0-9][0-9][0-9]|[0-9][0-9]?[0-9]?)[.]?[0-9][0-9]$|^[0-9]+$`,
	AsCNPJ: `^(((([0-9]+[.]?)?[0-9][0-9][0-9]|[0-9][0-9]?)[.]?[0-9][0-9][0-9]|[0-9][0-9]?[0-9]?)[.]?[0-9][0-9][0-9][0-9]|[0-9]{1,4})[.]?[0-9][0-9]$|^[0-9]+$`,

	NumericCNPJ: document.NumericCNPJPattern, LetteredCNPJ: document.LetteredCNPJPattern, MaskedCPF: document.MaskedCPFPattern,
}

func function(name string) string { return schemas.SQL(`{{fn "` + name + `"}}`) }

// integerType is a type of whole numbers. Any SafeDigits digits fit in it.
type integerType struct {
	Type       string
	SafeDigits int
	Min, Max   int64
}

func integers() []integerType {
	return []integerType{{"bigint", 18, math.MinInt64, math.MaxInt64}, {"integer", 9, math.MinInt32, math.MaxInt32}}
}

// states gives each state's abbreviation by its IBGE code.
func states() map[int]string {
	all := map[int]string{}
	for code := range 100 {
		if uf := territorio.UF(strconv.Itoa(code)); uf != "" {
			all[code] = uf
		}
	}
	return all
}

func render[T any](file string, data T) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, file+".sql", data); err != nil {
		panic(err)
	}
	return text.String()
}

// functionsSQL creates the functions, each after those that it calls.
func functionsSQL() string {
	return render("casts", patterns) + render("documents", patterns) + render("masks", patterns) + render("planos", patterns) + render("followed", patterns)
}

// cpfAgrees returns SQL that tests the 11 digits from an offset of a bytea.
func cpfAgrees(bytes string, offset int) string { return checkDigitsAgree(bytes, offset, 11, 11) }

// cnpjAgrees returns SQL that tests a bytea of 14 digits or capitals.
func cnpjAgrees(bytes string) string { return checkDigitsAgree(bytes, 0, 14, 9) }

// checkDigitsAgree writes out the modulo-11 rule: a character counts as its code
// less that of '0', and weights rise from 2, right to left, starting over after maxWeight.
func checkDigitsAgree(bytes string, offset, length, maxWeight int) string {
	var tests []string
	for check := length - 2; check < length; check++ {
		var terms []string
		weights := 0
		for i := range check {
			weight := 2 + (check-1-i)%(maxWeight-1)
			terms, weights = append(terms, fmt.Sprintf("get_byte(%s, %d) * %d", bytes, offset+i, weight)), weights+weight
		}
		tests = append(tests, fmt.Sprintf("(%s - %d) * 10 %% 11 %% 10 = get_byte(%s, %d) - 48",
			strings.Join(terms, " + "), '0'*weights, bytes, offset+check))
	}
	return "(" + strings.Join(tests, " AND ") + ")"
}
