package relatorio

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// label is a header's text as words, taken apart where a program ran them together.
type label []string

// joinedHeads are the words that programs write with no space after them: nomecredor, VLRPAGO.
var joinedHeads = []string{"nome", "valor", "vlr", "vl", "nm", "cpf", "cnpj", "codigo", "cod", "cd", "data", "dt", "numero", "num", "nro", "nr", "saldo", "total", "razao", "pago", "do", "da", "de"}

// numbering is what a form puts before each question: "2.1. Valor pago".
var numbering = regexp.MustCompile(`^(\d{1,2}(\.\d{1,2})+\.?\s*[-–)]?|\d{1,2}\s*[-–.)])\s+\pL`)

func isNumbered(text string) bool {
	return text != "" && isDigit(text[0]) && strings.ContainsFunc(text, unicode.IsSpace) && numbering.MatchString(text)
}

var symbols = strings.NewReplacer("R$", " reais ", "r$", " reais ", "%", " percentual ")

func labelOf(text string) label {
	const longest = 300
	if text = cutName(text, longest); isNumbered(text) {
		text = strings.TrimLeft(text, "0123456789.-–) ")
	}
	var spaced strings.Builder
	last := ' '
	for _, r := range symbols.Replace(text) {
		if unicode.IsLower(last) && unicode.IsUpper(r) || unicode.IsDigit(last) != unicode.IsDigit(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	var l label
	parts := strings.Fields(string(phraseOf(spaced.String())))
	for i := 0; i < len(parts); i++ {
		end := i
		for end < len(parts) && len(parts[end]) == 1 {
			end++
		}
		if initials := strings.Join(parts[i:end], ""); end > i+1 && lexicon.has(initials) {
			l, i = append(l, initials), end-1 // C.P.F.
		} else {
			l = append(l, takeApart(parts[i])...)
		}
	}
	return l
}

func takeApart(word string) []string {
	const shortest, longest = 3, 60
	for _, head := range joinedHeads {
		rest, found := strings.CutPrefix(word, head)
		if !found || len(rest) < shortest || len(word) > longest || len(head) == 2 && lexicon.has(word) {
			continue
		}
		if parts := takeApart(rest); len(parts) > 1 || lexicon.has(rest) {
			return append([]string{head}, parts...)
		}
	}
	// valorpagoanulado, empenhadoanulado
	for _, tail := range []string{"anulado", "cancelado", "estornado", "bruto", "liquido"} {
		if head, found := strings.CutSuffix(word, tail); found && lexicon.has(head) {
			return []string{head, tail}
		}
	}
	return []string{word}
}

func (l label) has(s stems) bool { return slices.ContainsFunc(l, s.has) }

// index returns the place of the first word in any of the sets, or the label's length.
func (l label) index(sets ...stems) int {
	for i, word := range l {
		if slices.ContainsFunc(sets, func(s stems) bool { return s.has(word) }) {
			return i
		}
	}
	return len(l)
}

// hinted reports a label with some word that labels have.
func (l label) hinted() bool {
	return slices.ContainsFunc(l, func(word string) bool { return len(word) > 1 && lexicon.has(word) || labelWords.has(phrase(word)) })
}

// known reports a label that has no other words.
func (l label) known() bool {
	return l.hinted() && !slices.ContainsFunc(l, func(word string) bool {
		return !lexicon.has(word) && !labelWords.has(phrase(word)) && !linkWords.has(phrase(word))
	})
}

// owner is whom, or what, a label says that its column is about.
type owner uint8

const (
	anyone owner = iota
	thePayee
	// aGroup may be the payee or the payer: accounting systems call the town hall "Entidade".
	aGroup
	aRepresentative
	anOfficial
	thePayer
	aPlace
	aSubject
)

// owner goes by the first word that tells, since Portuguese puts the head first:
// "Proponente do projeto" is a payee, and "Projeto do proponente" is not.
func (l label) owner() owner {
	if l.has(payingStems) {
		return thePayer
	}
	for i, word := range l {
		rest := l[i+1:]
		// "Município beneficiado", unlike "Município do beneficiário".
		paidItself := rest.index(benefitedStems) < rest.index(ofStems)
		switch {
		case word == "fiscal" && i > 0 && !taxIDStems.has(l[i-1]) && (documentStems.has(l[i-1]) || codeStems.has(l[i-1])):
			// "Cadastro fiscal" is nobody's inspector.
		case word == "pago" && slices.Equal(rest, label{"a"}), payeeStems.has(word):
			return thePayee
		case word == "autor" && slices.Contains(rest, "emenda"), officialStems.has(word) && word != "prefeitura":
			return anOfficial
		case representativeStems.has(word):
			return aRepresentative
		case staffStems.has(word) && (rest.has(representativeStems) || rest.has(officialStems) || slices.Contains(rest, "que")):
			return anOfficial
		case word == "grupo" && rest.has(subjectStems):
			return aSubject
		case groupStems.has(word) && rest.has(payeeStems), paidItself && (payerStems.has(word) || word == "municipio" && rest[0] != "beneficiario"):
			return thePayee
		case groupStems.has(word), staffStems.has(word):
			return aGroup
		case payerStems.has(word):
			return thePayer
		case placeStems.has(word):
			return aPlace
		case subjectStems.has(word), statusStems.has(word):
			return aSubject
		}
	}
	return anyone
}

// stage is the step of spending that a column of money shows. A later one is a better amount.
type stage uint8

const (
	notAnAmount stage = iota
	asked
	planned
	owed
	// unnamed is money under a label that says nothing of it, or under none.
	unnamed
	budgeted
	approved
	granted
	committed
	bare
	settled
	transferred
	paid
)

// stage reads a label as that of a column of numbers. sure is set if the words alone mean money:
// "Empenhado" does, whereas "Empenho" may stand over the commitment's number.
func (l label) stage() (s stage, sure bool) {
	if cut := l.index(asideStems); cut > 0 {
		l = l[:cut]
	}
	if at := l.index(arrearsStems); slices.Equal(l[min(at+1, len(l)):min(at+3, len(l))], label{"a", "pagar"}) {
		l = slices.Concat(l[:at+1], l[at+3:])
	}
	explicit := l.has(moneyStems)
	named, at, participle := l.namedStage()
	switch {
	case l.has(unpaidStems), l.has(shareStems), l.has(incomingStems), slices.Contains(l, "nao"),
		slices.Contains(l, "liquidar"), slices.Contains(l, "empenhar"), slices.Contains(l, "executar"),
		l.has(arrearsStems) && named != paid,
		slices.Contains(l, "edital") && named < settled,
		!explicit && l.index(codeStems) < min(at, l.index(grantStems)):
		return notAnAmount, false
	case named != unnamed:
		return named, explicit || participle && !l.has(payeeStems) || slices.Contains(l, "recebeu")
	case l.has(doneStems):
		return settled, explicit
	case explicit || l.has(grantStems) || l.has(totalStems) || l.has(creditStems) || l.has(debitStems):
		return bare, explicit
	}
	return unnamed, false
}

// namedStage returns the step that the label names, and the place of the first word that names one.
func (l label) namedStage() (s stage, at int, participle bool) {
	s, at = unnamed, len(l)
	for _, step := range stageStems {
		i, j := l.index(step.participles), l.index(step.nouns)
		at = min(at, i, j)
		// "Valor ao contemplado" speaks of the payee.
		if i < len(l) && i > 0 && payeeStems.has(l[i]) && linkWords.has(phrase(l[i-1])) && l[i] != "recebeu" {
			i = len(l)
		}
		switch {
		case i < len(l) && (step.stage == owed || !participle):
			s, participle = step.stage, true
		case j < len(l) && s == unnamed:
			s = step.stage
		}
	}
	if s == paid && slices.Contains(l, "ser") {
		s = owed
	}
	return s, at, participle
}

// withoutPeriod drops what tells one instalment, month or year from the next, and reports whether there was any.
func (l label) withoutPeriod() (rest string, periodic bool) {
	kept := slices.DeleteFunc(slices.Clone(l), func(word string) bool {
		return isDigits(word) || monthStems.has(word) || ordinalStems.has(word)
	})
	return strings.Join(kept, " "), len(kept) < len(l)
}

var (
	ordinalStems   = stemsOf("primeir* segund* terceir* quart* quint* i ii iii iv")
	benefitedStems = stemsOf("beneficiad* beneficiari* favorecid* contemplad* convenente conveniad* recebedor*")
	ofStems        = stemsOf("de do da dos das")
)
