package money

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/minc-etl/minc-etl/internal/record"
)

// wordsOf returns the words of a text in lower case. A letter that had an accent
// comes as a plain capital, because some sources delete those letters.
func wordsOf(text string) []string { return strings.Fields(string(appendLetters(nil, text))) }

var decompose = record.Decomposer(norm.NFD)

func appendLetters(letters []byte, text string) []byte {
	for _, r := range decompose(html.UnescapeString(text)) {
		switch last := len(letters) - 1; {
		case r == ' ' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9':
			letters = append(letters, lower(byte(r)))
		case unicode.Is(unicode.Mn, r):
			if last >= 0 && 'a' <= letters[last] && letters[last] <= 'z' {
				letters[last] -= 'a' - 'A'
			}
		case r == 'º' || r == 'ª' || r == unicode.ReplacementChar || strings.ContainsRune("'’`´", r) || unicode.Is(unicode.Cf, r):
		case unicode.IsLetter(r):
			letters = append(letters, string(unicode.ToLower(r))...)
		default:
			letters = append(letters, ' ')
		}
	}
	return letters
}

func isAccented(letter byte) bool { return 'A' <= letter && letter <= 'Z' }

func lower(letter byte) byte {
	if isAccented(letter) {
		return letter + 'a' - 'A'
	}
	return letter
}

func withoutAccented(word string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return -1
		}
		return r
	}, word)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	companySizes = []string{"me", "mei", "epp"}
	generations  = setOf("junior filho filha neto neta sobrinho")
	placeholders = setOf("na ni nd x xx xxx null nan nome semnome naoinformado naoinformada naoidentificado naoconsta naoseaplica naopossui")
	// distinctFirstNames are common ones that lie a typing slip from one another.
	distinctFirstNames = setOf(`maria marta marcia marina mara maira mayra mariana marisa marilia karina carina mario marcio marco marcos
		marcelo joao joana jonas jose josue joel noel julia julio lucia lucio luzia luiza lucas luana luan juan ruan alan alana aline alice
		alex davi dani diego diogo tiago iago edson edison nelson nilson wilson gilson adilson ailton milton hilton paulo saulo paula carla
		carlos clara lara sara iara laura mauro lauro rosa rose rita sonia tania vania vera celia celio helio celso renan renato elaine eliane`)
)

// mostWords bounds the cost of comparing two names.
const mostWords = 12

// name is a person's or a company's name, ready to compare.
type name struct {
	// words are as [wordsOf] gives them, less the particles.
	words []string
	// key is the whole name, and bareKey the same without the letters that had accents.
	key, bareKey string
	// spelt is the words with spaces between them.
	spelt string
}

func newName(text string) name {
	var buffer [128]byte
	words := slices.DeleteFunc(strings.Fields(string(appendLetters(buffer[:0], text))), isParticle)
	for len(words) > 1 && slices.Contains(companySizes, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if last := len(words) - 1; last > 0 && words[last] == "jr" {
		words[last] = "junior"
	}
	joined := strings.Join(words, "")
	n := name{words, strings.ToLower(joined), joined, strings.Join(words, " ")}
	if placeholders[n.key] || !strings.ContainsFunc(n.key, unicode.IsLetter) {
		return name{}
	}
	if n.key != joined {
		n.bareKey = withoutAccented(joined)
	}
	return n
}

func isParticle(word string) bool {
	return word == "de" || word == "da" || word == "do" || word == "das" || word == "dos" || word == "e"
}

func (n name) empty() bool { return n.key == "" }

// keys are the spellings under which the whole name may stand elsewhere.
func (n name) keys() []string {
	switch {
	case n.empty():
		return nil
	case n.bareKey == n.key || n.bareKey == "":
		return []string{n.key}
	}
	return []string{n.key, n.bareKey}
}

// ends returns the first and the last word, each with the other's initial. A dropped middle name or a slip leaves one of the two alone.
func (n name) ends() []string {
	if n.empty() {
		return nil
	}
	first, last := strings.ToLower(n.words[0]), strings.ToLower(n.words[len(n.words)-1])
	return []string{first + " " + last[:1], first[:1] + " " + last}
}

// equals reports that the whole names agree, but for case, accents, particles and spacing.
func (n name) equals(other name) bool {
	return !n.empty() && !other.empty() && (n.key == other.key || n.key == other.bareKey || n.bareKey == other.key)
}

// resembles reports that two names may be one person's, allowing also for initials,
// dropped names and one typing slip. Another first name is another person.
func (n name) resembles(other name) bool {
	if n.equals(other) {
		return true
	}
	if len(n.words) > len(other.words) {
		n, other = other, n
	}
	if len(n.words) == 0 || len(other.words) > mostWords {
		return false
	}
	first := compareWords(n.words[0], other.words[0])
	if first == slipped && otherFirstName(strings.ToLower(n.words[0]), strings.ToLower(other.words[0])) {
		return false
	}
	if oneSlipApart(n.key, other.key) {
		return true
	}
	if first == different || len(n.words) == 1 || n.generation() != other.generation() && len(n.words) != len(other.words) {
		return false
	}
	return within(n.words[1:], other.words[1:], first == slipped, first != abbreviated)
}

func (n name) generation() bool { return generations[strings.ToLower(n.words[len(n.words)-1])] }

// within reports that the short name's words stand in the long one, in order,
// with one slip at most and at least one word written out.
func within(short, long []string, hasSlip, hasWord bool) bool {
	if len(short) == 0 {
		return hasWord
	}
	for i := 0; i+len(short) <= len(long); i++ {
		likeness := compareWords(short[0], long[i])
		if likeness == different && cutShort(short[0], long[i]) {
			likeness = abbreviated
		}
		if likeness == different || likeness == slipped && hasSlip {
			continue
		}
		if within(short[1:], long[i+1:], hasSlip || likeness == slipped, hasWord || likeness == same) {
			return true
		}
	}
	return false
}

// cutShort reports that one word is the start of the other, as in a name that was abbreviated or did not fit.
func cutShort(a, b string) bool {
	n := min(len(a), len(b))
	return strings.EqualFold(a[:n], b[:n])
}

type likeness int

const (
	different likeness = iota
	abbreviated
	slipped
	same
)

func compareWords(a, b string) likeness {
	plainA, plainB := strings.ToLower(a), strings.ToLower(b)
	switch {
	case plainA == plainB, plainA == withoutAccented(b), plainB == withoutAccented(a):
		return same
	case min(len(a), len(b)) == 1 && plainA[0] == plainB[0]:
		return abbreviated
	case max(len(a), len(b)) > 2 && oneSlipApart(plainA, plainB):
		return slipped
	}
	return different
}

// oneSlipApart reports a letter changed, added or dropped, or two letters swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// otherFirstName reports that two words a slip apart are two names, as Paulo and Paula are.
func otherFirstName(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	stem := b[:len(b)-1]
	feminine := b == a+"a" && strings.ContainsAny(a[len(a)-1:], "lnrsz")
	endings := a[len(a)-1:] + b[len(b)-1:]
	return feminine || len(a) == len(b) && strings.HasPrefix(a, stem) && (endings == "ao" || endings == "oa") ||
		distinctFirstNames[a] && distinctFirstNames[b]
}
