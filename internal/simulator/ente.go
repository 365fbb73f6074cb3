package simulator

import (
	"slices"
	"strings"
)

type state struct {
	uf, name, capital string
	capitalCode       int
}

// states ends with the Distrito Federal, which has no municipalities.
var states = []state{
	{"SP", "DE SÃO PAULO", "SÃO PAULO", 3550308}, {"RJ", "DO RIO DE JANEIRO", "RIO DE JANEIRO", 3304557},
	{"BA", "DA BAHIA", "SALVADOR", 2927408}, {"MG", "DE MINAS GERAIS", "BELO HORIZONTE", 3106200},
	{"RS", "DO RIO GRANDE DO SUL", "PORTO ALEGRE", 4314902}, {"PA", "DO PARÁ", "BELÉM", 1501402},
	{"GO", "DE GOIÁS", "GOIÂNIA", 5208707}, {"CE", "DO CEARÁ", "FORTALEZA", 2304400},
	{"PR", "DO PARANÁ", "CURITIBA", 4106902}, {"PE", "DE PERNAMBUCO", "RECIFE", 2611606},
	{"RO", "DE RONDÔNIA", "PORTO VELHO", 1100205}, {"AC", "DO ACRE", "RIO BRANCO", 1200401},
	{"AM", "DO AMAZONAS", "MANAUS", 1302603}, {"RR", "DE RORAIMA", "BOA VISTA", 1400100},
	{"AP", "DO AMAPÁ", "MACAPÁ", 1600303}, {"TO", "DO TOCANTINS", "PALMAS", 1721000},
	{"MA", "DO MARANHÃO", "SÃO LUÍS", 2111300}, {"PI", "DO PIAUÍ", "TERESINA", 2211001},
	{"RN", "DO RIO GRANDE DO NORTE", "NATAL", 2408102}, {"PB", "DA PARAÍBA", "JOÃO PESSOA", 2507507},
	{"AL", "DE ALAGOAS", "MACEIÓ", 2704302}, {"SE", "DE SERGIPE", "ARACAJU", 2800308},
	{"ES", "DO ESPÍRITO SANTO", "VITÓRIA", 3205309}, {"SC", "DE SANTA CATARINA", "FLORIANÓPOLIS", 4205407},
	{"MS", "DE MATO GROSSO DO SUL", "CAMPO GRANDE", 5002704}, {"MT", "DE MATO GROSSO", "CUIABÁ", 5103403},
	{"DF", "", "BRASÍLIA", 5300108},
}

const (
	unitState        = "Ente Estadual/Distrital"
	unitMunicipality = "Ente Municipal"
)

// ente is a plan's recipient. isState is the truth; the other fields are what the API says, "" and 0 being null.
type ente struct {
	isState              bool
	state                *state
	id, code             int
	name, city, unitType string
	cnpj                 string
}

func findState(uf string) *state {
	if i := slices.IndexFunc(states, func(s state) bool { return s.uf == uf }); i >= 0 {
		return &states[i]
	}
	return nil
}

// stateEnte is a state as the API shows it: with its capital's code.
func stateEnte(seed uint64, s *state) *ente {
	d := newDice(seed, topicEnte, s.capitalCode/100000)
	name := "ESTADO " + upperASCII(s.name)
	if s.uf == "DF" {
		name = "DISTRITO FEDERAL"
	}
	return &ente{
		isState: true, state: s, id: s.capitalCode / 100000, code: s.capitalCode,
		name: name, city: s.capital, unitType: unitState, cnpj: inventCNPJ(&d),
	}
}

// cityEnte is the municipality with that code, under an invented name unless it is the capital.
func cityEnte(seed uint64, s *state, code int) *ente {
	d := newDice(seed, topicEnte, code)
	city := s.capital
	if code != s.capitalCode {
		city = cityName(&d)
	}
	return &ente{
		state: s, id: code / 10, code: code, name: "MUNICIPIO DE " + upperASCII(city),
		city: strings.ToUpper(city), unitType: unitMunicipality, cnpj: inventCNPJ(&d),
	}
}

// nthCity deals invented municipalities out to the states in turn.
func nthCity(seed uint64, n int) *ente {
	s := &states[n%(len(states)-1)]
	return cityEnte(seed, s, s.capitalCode/100000*100000+80000+n/(len(states)-1))
}

func cityName(d *dice) string {
	return pick(d, []string{"Barra do ", "Serra do ", "Porto ", "Vale do ", "Santana do ", "Poço do ", "Alto "}) +
		pick(d, []string{"Jenipapo", "Cambucá", "Tamboril", "Araçá", "Pequizal", "Guaraná", "Mulungu", "Sabiá", "Ingazeiro"}) +
		pick(d, []string{"", "", " do Norte", " do Sul", " Novo", " d'Oeste"})
}
