package relatorio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/minc-etl/minc-etl/internal/document"
)

// party is a choice of the name and the document. Either may be nil.
type party struct {
	name, document *profile
	score          float64
}

// parties returns every choice that holds together, best first.
func parties(names, documents []scored) []party {
	var all []party
	for _, d := range documents {
		if !d.constant() || d.isTemplateDocument() || d.owner == thePayee {
			all = append(all, party{nil, d.profile, d.score})
		}
	}
	for _, n := range names {
		if n.score >= leastNameScore {
			all = append(all, party{n.profile, nil, n.score})
		}
		if n.score < leastNameScore-mostPairingPoints {
			break
		}
		for _, d := range documents {
			g := pairingOf(n.profile, d.profile)
			points := g.score(n.profile, d.profile)
			sharedByMany := g.oneName < 0.5 || d.constant() && !n.constant()
			if n.score+points >= leastNameScore && (!sharedByMany && g.contradicted < 0.5 || d.isTemplateDocument()) {
				all = append(all, party{n.profile, d.profile, n.score + max(d.score+points, 0.1*(d.score+points+listedPoints))})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b party) int { return cmp.Compare(b.score, a.score) })
	return all
}

// assignParty gives the roles of name and document.
func (r *roles) assignParty(profiles []*profile) {
	names, documents := best(profiles, (*profile).nameScore), best(profiles, (*profile).documentScore)
	own := slices.DeleteFunc(slices.Clone(documents), func(d scored) bool {
		return d.owner == anOfficial || (d.owner == thePayer || d.owner == aPlace) && !d.varies()
	})
	// Beside the template's own column of names, no other has a chance.
	if len(names) > 0 && names[0].listed == lpgNameColumn {
		names = names[:1]
	}
	names, own = names[:min(len(names), mostCompared)], own[:min(len(own), mostCandidates)]
	choices := parties(names[:min(len(names), mostCandidates)], own)
	var chosen party
	if len(choices) > 0 {
		chosen = choices[0]
	}
	if chosen.name == nil {
		chosen = r.lastResort(chosen, names, documents)
	}
	if chosen.document != nil {
		r.takeDocuments(chosen.document, own)
	}
	if chosen.name != nil {
		r.takeNames(chosen, names)
	}
	// Contents alone tell less than they do with a label.
	lead := float64(nearlyAsGood)
	if n := chosen.name; n != nil && n.owner == anyone && !n.terms.has(nameStems) {
		lead *= 2
	}
	for _, other := range choices {
		if other.score > chosen.score-lead {
			r.doubtParty(&r.name, chosen.name, other.name)
			r.doubtParty(&r.document, chosen.document, other.document)
		}
	}
}

// varies reports a column that has a value of its own on most rows.
func (p *profile) varies() bool { return p.distinct() > 2 && 2*p.distinct() > len(p.entries) }

// lastResort finds payees under labels that usually name somebody else: jurors who were paid, or towns that a state paid.
func (r *roles) lastResort(chosen party, names, documents []scored) party {
	for _, n := range names {
		switch {
		case !n.varies():
			continue
		case (n.owner == anOfficial || n.owner == aRepresentative) && n.recognised() >= 0.5 && chosen.document == nil:
			if i := slices.IndexFunc(documents, func(d scored) bool { return d.owner == anOfficial && d.varies() }); i >= 0 {
				chosen.document = documents[i].profile
			}
		case n.owner == aSubject && n.recognised() >= 0.6:
		case (n.owner == thePayer || n.owner == aPlace) && chosen.document != nil && chosen.document.cnpjs == chosen.document.documents &&
			pairingOf(n.profile, chosen.document).oneDocument > 0.9:
		default:
			continue
		}
		chosen.name = n.profile
		r.doubt(doubtOfLabel(n.profile))
		break
	}
	return chosen
}

func doubtOfLabel(p *profile) string {
	return fmt.Sprintf("the names come from %s, whose label does not name a payee", p)
}

// takeDocuments adds the columns that share the role: CPFs in one and CNPJs in another.
func (r *roles) takeDocuments(first *profile, others []scored) {
	r.document.take(first, first.describeDocuments())
	for _, d := range others {
		both := together(first, d.profile, func(_, _ *entry) {})
		if d.profile == first || d.shared > 0 || d.constant() && both > 0 || d.owner == thePayer || d.owner == aPlace {
			continue
		}
		switch {
		case d.cnpjs == d.documents && d.cnpjs > 0 && first.cnpjs == 0 && first.claimed == document.CPF &&
			(d.owner == first.owner || d.owner == thePayee || d.owner == anyone && both < len(first.entries)):
			r.document.fields = slices.Insert(r.document.fields, 0, d.field) // beside a CNPJ, a CPF is the representative's
		case both < len(d.entries) && (d.owner != aRepresentative || first.cnpjs == first.documents):
			r.document.fields = append(r.document.fields, d.field)
		default:
			continue
		}
		r.partners = append(r.partners, d.profile)
	}
}

// takeNames adds the columns that name the payee where the first does not: "Nome" for people and "Razão social" for companies.
func (r *roles) takeNames(chosen party, others []scored) {
	first := chosen.name
	r.name.take(first, first.describeNames(chosen.document))
	r.surePayee = first.recognised() >= 0.3 || first.owner == thePayee || first.owner == aGroup || first.owner == anyone && first.terms.has(nameStems)
	if anOfficial <= first.owner && first.owner <= aPlace {
		r.officials = first.owner == anOfficial || !first.varies()
		r.doubt(doubtOfLabel(first))
	} else if !r.surePayee {
		r.doubt(fmt.Sprintf("neither the label of %s nor its contents are surely a payee's", first))
	}
	for _, n := range others {
		labelled := n.owner == thePayee || n.owner <= aGroup && n.terms.has(nameStems)
		if n.profile == first || n.owner > aGroup || n.constant() || !labelled && n.recognised() < 0.3 {
			continue
		}
		both := together(first, n.profile, func(_, _ *entry) {})
		switch {
		case n.fill() < 1 && !n.terms.has(aliasStems) && first.kinds[organisationName] == 0 && r.fillsWithCNPJs(n.profile, chosen.document):
			r.name.fields = slices.Insert(r.name.fields, 0, n.field)
		case both == 0 || labelled && both < len(n.entries):
			r.name.fields = append(r.name.fields, n.field)
		case n.terms.has(aliasStems) || first.owner == thePayee:
		case n.distinct() >= 2*first.distinct(), first.owner == anyone && !first.terms.has(nameStems) && 2*n.distinct() >= first.distinct():
			r.doubtParty(&r.name, first, n.profile) // no label says which of two columns of names is the payee's
		}
	}
}

// fillsWithCNPJs reports a column that is filled in just where a column of CNPJs is.
func (r *roles) fillsWithCNPJs(name, doc *profile) bool {
	return doc != nil && slices.ContainsFunc(append(r.partners, doc), func(d *profile) bool {
		both := together(name, d, func(_, _ *entry) {})
		return d.cnpjs == d.documents && both == len(d.entries) && both == len(name.entries)
	})
}

// doubtParty notes a rival that would give other values.
func (r *roles) doubtParty(role *choice, chosen, rival *profile) {
	if chosen == nil || rival == nil || slices.Contains(role.fields, rival.field) {
		return
	}
	differ := 0
	rows := together(chosen, rival, func(a, b *entry) {
		if !strings.EqualFold(a.text, b.text) && !a.document.Agrees(b.document) {
			differ++
		}
	})
	if 10*differ > rows {
		r.doubt(fmt.Sprintf("%s was nearly as good as %s", rival, chosen))
	}
}

func (p *profile) describeDocuments() string {
	return fmt.Sprintf("%d of %d cells are CPFs or CNPJs%s", p.documents, len(p.entries), p.describeOwner())
}

func (p *profile) describeNames(doc *profile) string {
	why := fmt.Sprintf("%d of %d cells read as a person's or an organisation's name", p.kinds[personName]+p.kinds[organisationName], len(p.entries))
	if doc != nil && pairingOf(p, doc).oneName == 1 {
		why += ", one for each document"
	}
	return why + p.describeOwner()
}

func (p *profile) describeOwner() string {
	switch {
	case p.listed == lpgNameColumn || p.isTemplateDocument():
		return "; the label is the template's"
	case p.owner == thePayee:
		return "; the label names a payee"
	case p.owner == aRepresentative:
		return "; it is a representative's, for want of the payee's own"
	}
	return ""
}
