package territorio

// codigoUF gives IBGE's two-digit code of each federative unit. A municipality's code starts with it.
var codigoUF = map[string]string{
	"RO": "11", "AC": "12", "AM": "13", "RR": "14", "PA": "15", "AP": "16", "TO": "17",
	"MA": "21", "PI": "22", "CE": "23", "RN": "24", "PB": "25", "PE": "26", "AL": "27", "SE": "28", "BA": "29",
	"MG": "31", "ES": "32", "RJ": "33", "SP": "35",
	"PR": "41", "SC": "42", "RS": "43",
	"MS": "50", "MT": "51", "GO": "52", "DF": "53",
}

const distritoFederal = "53"

// UF returns the abbreviation ("SP") of the federative unit that an IBGE code ("35" or "3550308") lies in,
// or "" when there is none.
func UF(codIBGE string) string {
	if len(codIBGE) < 2 {
		return ""
	}
	for sigla, codigo := range codigoUF {
		if codigo == codIBGE[:2] {
			return sigla
		}
	}
	return ""
}
