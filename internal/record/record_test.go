package record

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/minc-etl/minc-etl/schemas"
)

func TestFlatten(t *testing.T) {
	long := strings.Repeat("a", 62)
	got := Flatten(gjson.Parse(`{"Id": 30882120200002, "v": 12000.0, "big": 12345678901234567890.10, "ok": true, "none": null,
		"empty": "", "nul": "a\u0000b", "tipoAnexo": {"Nome": "x", "sub": {"n": 1e3}}, "list": [ {"a": "\u0000\\u0000"} ],
		"xmin": 1, "ID": 2, "`+long+`é1": 3, "`+long+`é2": 4}`), Fields{})
	want := Row{
		"id": "30882120200002", "v": "12000", "big": "12345678901234567890.10", "ok": "true", "empty": "", "nul": "ab",
		"tipoanexo__nome": "x", "tipoanexo__sub__n": "1000", "list": `[{"a":"\\u0000"}]`,
		"xmin_2": "1", "id_2": "2", long: "3", long[:61] + "_2": "4",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestPlainNumberKeepsTheValue(t *testing.T) {
	for number, want := range map[string]string{"-0.0": "0", "1.5E+3": "1500", "1e-7": "0.0000001", "-0.25e1": "-2.5", "1e999999": "1e999999"} {
		if got := plainNumber(number); got != want {
			t.Errorf("%s gives %s, want %s", number, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		number := fmt.Sprintf("%d.%03de%d", random.IntN(2000)-1000, random.IntN(20)*50, random.IntN(17)-8)
		got := plainNumber(number)
		want, _ := new(big.Rat).SetString(number)
		value, ok := new(big.Rat).SetString(got)
		if !ok || value.Cmp(want) != 0 || !gjson.Valid(got) || strings.Contains(got, "e") || want.IsInt() == strings.Contains(got, ".") {
			t.Fatalf("%s gives %s", number, got)
		}
	}
}

func TestAChildOfANullParentIsNotDropped(t *testing.T) {
	const child = "saldo_final_dado_bancario__saldo_final_gestao_financeira"
	for parent, want := range map[string]bool{"null": false, "{}": true} {
		fields := Fields{}
		Flatten(gjson.Parse(`{"saldo_final_dado_bancario": `+parent+`}`), fields)
		if got := slices.Contains(fields.Dropped(schemas.Conta), child); got != want {
			t.Errorf("under %s, dropped is %t", parent, got)
		}
	}
}
