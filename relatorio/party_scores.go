package relatorio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/minc-etl/minc-etl/internal/document"
)

// The name and the document are chosen together, since each is the other's best evidence.
// Scores add up points for contents, for the label and for how well the two columns go together.
const (
	// leastNameScore is what a column of recognised names gets on its contents alone, with some of them repeated.
	leastNameScore = 3
	// nearlyAsGood is the lead under which a choice is in doubt.
	nearlyAsGood = 1
	// listedPoints outweigh all else: the label is one of the template's own.
	listedPoints = 10
	// mostPairingPoints is what a name gets for going with a document in every way.
	mostPairingPoints = 5.2
	// mostCandidates bounds the pairs that are tried.
	mostCandidates = 6
)

var (
	namePoints     = [...]float64{thePayee: 4, aGroup: 2, aRepresentative: -2.5, anOfficial: -5, thePayer: -4, aPlace: -5, aSubject: -5}
	documentPoints = [...]float64{thePayee: 3, aGroup: 1.5, aRepresentative: -3, thePayer: -3, aPlace: -3, aSubject: -1}
)

// scored is a column's claim to a role.
type scored struct {
	*profile
	score float64
}

func best(profiles []*profile, score func(*profile) (float64, bool)) []scored {
	var claims []scored
	for _, p := range profiles {
		if points, eligible := score(p); eligible {
			claims = append(claims, scored{p, points})
		}
	}
	slices.SortStableFunc(claims, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	return claims
}

func (p *profile) nameScore() (float64, bool) {
	listed := p.listed == lpgNameColumn
	if p.share(p.texts) < 0.5 || p.kinds[notAName] == p.texts && !listed && p.owner != thePayee {
		return 0, false
	}
	contents := min(1, 1.3*p.recognised()+0.4*p.share(p.kinds[someWords])+0.1*p.share(p.kinds[oneWord]))
	score := 3*contents + 1.5*p.share(p.distinct()) + namePoints[p.owner] - 3*(1-p.fill())
	isAlias := (p.terms.has(aliasStems) || slices.Contains(p.terms, "social")) && !p.terms.has(legalNameStems)
	switch {
	case listed:
		score += listedPoints
	case p.owner == aSubject:
		score += 3.5 * p.recognised() // a "Descrição" that holds nothing but names
	case isAlias:
		score -= 1.5
	case p.terms.has(nameStems) && p.owner == anyone:
		score += 2.5
	case p.terms.has(nameStems) && p.owner <= aGroup:
		score += 1.5
	case p.terms.has(codeStems) && p.terms.index(codeStems) == 0 && contents < 0.4:
		score -= 4 // "Código do credor"
	}
	// Organisations that come back on row after row, or public servants, are as often the payer's side.
	if p.owner == aGroup && (3*p.distinct() <= len(p.entries) || p.terms.has(staffStems)) {
		score -= 1.5
	}
	// A "Contemplado" that says only yes or no is no better than the payer's name on every row.
	if p.constant() || p.share(p.kinds[oneWord]) > 0.9 && 3*p.distinct() <= len(p.entries) {
		score -= 4
	}
	return score, true
}

func (p *profile) documentScore() (float64, bool) {
	labelled := p.terms.has(taxIDStems) || p.listed != "" && p.role == documentRole
	withDigits := 0
	for _, e := range p.entries {
		if e.name == "" && strings.ContainsAny(e.text, "123456789") {
			withDigits++
		}
	}
	inSentences := 2*p.shared > p.documents && p.share(p.kinds[notAName]) > 0.5
	if inSentences || p.terms.has(moneyStems) && p.share(p.documents) < 0.9 || p.share(p.documents) < 0.4 && (!labelled || withDigits == 0 && p.documents == 0) {
		return 0, false
	}
	score := 2*p.share(p.documents)*p.fill() + 1.5*p.share(p.distinct()) - 0.3*p.share(p.masked) + documentPoints[p.owner]
	if labelled {
		score++
	}
	if p.isTemplateDocument() {
		score += listedPoints
	}
	score -= 4 * p.share(p.soleTraders) // their names end in a CPF, beside the column of their CNPJs
	if p.constant() {
		score -= 3
	}
	return score, true
}

// isTemplateDocument leaves out a bare CPF or CNPJ, which may be anybody's.
func (f *field) isTemplateDocument() bool {
	return strings.HasPrefix(f.listed, "cpf") && f.listed != "cpf"
}

// pairing is how a column of names and one of documents go together.
type pairing struct {
	// oneName is 1 if each document has one name, and oneDocument if each name has one document.
	oneName, oneDocument float64
	// sameKind is 1 if people have CPFs and organisations CNPJs, and -1 if it is the other way round.
	sameKind float64
	// contradicted is the share of the names that stand beside another document in their own cell.
	contradicted float64
}

func pairingOf(name, doc *profile) pairing {
	size := min(len(name.entries), len(doc.entries))
	names, documents, pairs := make(map[string]bool, size), make(map[string]bool, size), make(map[[2]string]bool, size)
	agree, contradicted := 0, 0
	rows := together(name, doc, func(n, d *entry) {
		key := cmp.Or(d.document.Places(), d.text)
		names[n.name], documents[key], pairs[[2]string{n.name, key}] = true, true, true
		if n.document.Kind() != document.None && !n.document.Agrees(d.document) {
			contradicted++
		}
		switch isCNPJ := d.document.Kind() == document.CNPJ; {
		case !n.kind.recognised():
		case (n.kind == organisationName) == isCNPJ:
			agree++
		default:
			agree--
		}
	})
	return pairing{ratio(len(documents), len(pairs)), ratio(len(names), len(pairs)), ratio(agree, rows), ratio(contradicted-name.soleTraders, rows)}
}

func (g pairing) score(name, doc *profile) float64 {
	score := g.sameKind
	if !doc.constant() {
		score += 3 * min(g.oneName, g.oneDocument)
	}
	if distance := name.col - doc.col; -1 <= distance && distance <= 1 {
		score += 0.7
	}
	if name.owner == doc.owner && name.owner != anyone {
		score += 0.5
	}
	return score
}
