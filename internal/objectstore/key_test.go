package objectstore_test

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/minc-etl/minc-etl/internal/objectstore"
)

func TestSafeName(t *testing.T) {
	for name, want := range map[string]string{
		"Relação de contemplados (2º edital) – 100%.XLSX": "Relação de contemplados (2º edital) – 100%.XLSX",
		"../../x.xlsx":                     "._._x.xlsx",
		`C:\Users\a/b.xls`:                 "C:_Users_a_b.xls",
		"a\x00b\n\u202ec\xff.csv":          "a_b__c_.csv",
		" ":                                "arquivo",
		"..":                               "arquivo",
		strings.Repeat("ç", 300) + ".xlsx": strings.Repeat("ç", 112) + ".xlsx",
	} {
		if got := objectstore.SafeName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestAnyNameMakesAValidKey(t *testing.T) {
	piece := rapid.SampledFrom([]string{".", "..", "/", `\`, " ", "\x00", "\t", "\xc3", "é", "a", ".xlsx", strings.Repeat("ã", 55)})
	rapid.Check(t, func(t *rapid.T) {
		name := objectstore.SafeName(strings.Join(rapid.SliceOf(piece).Draw(t, "name"), ""))
		err := objectstore.CheckKey("anexos-lpg", "anexo_9223372036854775807_"+name)
		if err != nil || strings.ContainsAny(name, `/\`) || strings.Contains(name, "..") || strings.ContainsFunc(name, unicode.IsControl) {
			t.Fatalf("%q: %v", name, err)
		}
	})
}
