package relatorio

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// latin maps the Latin letters and digits to their plain lower-case form, and the rest of their range to 0.
var latin = func() (table [0x180]rune) {
	for r := range rune(len(table)) {
		if (unicode.IsLetter(r) || unicode.IsDigit(r)) && r != 'º' && r != 'ª' {
			base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
			table[r] = unicode.ToLower(base)
		}
	}
	return table
}()

func plainRune(r rune) rune {
	switch {
	case int(r) < len(latin):
		return latin[r]
	case r == '№':
		return 'n'
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return unicode.ToLower(r)
	}
	return 0
}

// appendWords appends text's words, in lower case and without accents, with one space between them.
func appendWords(words []byte, text string) []byte {
	start, apart := len(words), false
	for _, r := range text {
		if r = plainRune(r); r == 0 {
			apart = len(words) > start
			continue
		}
		if apart {
			words, apart = append(words, ' '), false
		}
		words = utf8.AppendRune(words, r)
	}
	return words
}

// phrase is a text as plain words: "Sub-total (R$):" is "sub total r".
type phrase string

func phraseOf(text string) phrase {
	var buffer [128]byte
	return phrase(appendWords(buffer[:0], text))
}

// fold returns the form in which names are compared: without case, accents,
// punctuation or spacing, and with every spelling of "número" alike.
func fold(text string) string { return phraseOf(text).folded() }

func (p phrase) folded() string {
	var buffer [128]byte
	folded := buffer[:0]
	for word := range strings.SplitSeq(string(p), " ") {
		switch word {
		case "no", "nr", "nro", "num", "numero":
			word = "n"
		}
		folded = append(folded, word...)
	}
	return string(folded)
}

func (p phrase) wordCount() int { return strings.Count(string(p), " ") + min(len(p), 1) }

// vocabulary is a set of words and short phrases.
type vocabulary struct {
	entries map[string]bool
	// longest is the word count of the longest entry.
	longest int
}

// words builds a vocabulary from a list separated by commas.
func words(list string) vocabulary {
	v := vocabulary{entries: map[string]bool{}}
	for entry := range strings.SplitSeq(list, ",") {
		p := phraseOf(entry)
		v.entries[string(p)] = true
		v.longest = max(v.longest, p.wordCount())
	}
	return v
}

func (v vocabulary) has(p phrase) bool { return v.entries[string(p)] }

// starts reports whether p begins with an entry, on whole words.
func (v vocabulary) starts(p phrase) bool {
	seen := 0
	for i := range len(p) {
		if p[i] == ' ' {
			if v.has(p[:i]) {
				return true
			}
			if seen++; seen == v.longest {
				return false
			}
		}
	}
	return v.has(p)
}

// within reports whether an entry occurs anywhere in p, on whole words.
func (v vocabulary) within(p phrase) bool {
	for rest, more := string(p), true; more; _, rest, more = strings.Cut(rest, " ") {
		if v.starts(phrase(rest)) {
			return true
		}
	}
	return false
}

// covers reports whether p has words and each of them is an entry.
func (v vocabulary) covers(p phrase) bool {
	for word := range strings.SplitSeq(string(p), " ") {
		if !v.entries[word] {
			return false
		}
	}
	return p != ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}
