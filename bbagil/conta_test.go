package bbagil

import (
	"fmt"
	"slices"
	"testing"
)

func TestChoose(t *testing.T) {
	conta := func(cadastro, agencia, numero string) Conta {
		return Conta{Cadastro: cadastro, Agencia: agencia, Numero: numero}
	}
	a := func(cadastro string) Conta { return conta(cadastro, "0086", "11") }
	for name, c := range map[string]struct {
		registrations []Registration
		want          []string
	}{
		"both accounts":     {[]Registration{{Conta: a("1")}, {Conta: conta("2", "0086", "12")}}, []string{"2 0086-12 0", "1 0086-11 0"}},
		"the active one":    {[]Registration{{Conta: a("1"), Active: true}, {Conta: a("2")}}, []string{"1 0086-11 0"}},
		"the highest id":    {[]Registration{{Conta: a("999")}, {Conta: a("1000")}}, []string{"1000 0086-11 0"}},
		"the one asked":     {[]Registration{{Conta: a("1"), Asked: true}, {Conta: a("2"), Active: true}}, []string{"1 0086-11 0"}},
		"zeros aside":       {[]Registration{{Conta: conta("1", "86", "011")}, {Conta: a("2")}}, []string{"2 0086-11 0"}},
		"earliest opening":  {[]Registration{{Conta: a("1"), Opened: 5}, {Conta: a("2")}, {Conta: a("3"), Opened: 7}}, []string{"3 0086-11 5"}},
		"replaced":          {[]Registration{{Conta: conta("1", "86", "11"), Asked: true, Withdrawn: true}, {Conta: a("2"), Opened: 4}}, []string{"1 0086-11 4"}},
		"withdrawn":         {[]Registration{{Conta: a("1"), Asked: true, Withdrawn: true}}, nil},
		"nothing to ask by": {[]Registration{{Conta: conta("1", "", "11")}, {Conta: conta("2", "0086", "0")}, {Conta: conta("3", "0000", "1")}, {Conta: conta("4", "86", "1-X")}}, nil},
	} {
		var got []string
		for _, r := range Choose(c.registrations) {
			got = append(got, fmt.Sprintf("%s %s-%s %d", r.Cadastro, r.Agencia, r.Numero, int(r.Opened)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
