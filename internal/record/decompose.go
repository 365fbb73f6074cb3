package record

import (
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Decomposer returns form.String for a form that parts letters from their accents. It is
// several times faster on Portuguese, whose characters it looks up one by one.
func Decomposer(form norm.Form) func(string) string {
	var latin [0x100]string
	for r := range rune(len(latin)) {
		latin[r] = form.String(string(r))
	}
	return func(text string) string {
		var buffer [128]byte
		parted, copied := buffer[:0], 0
		for i, r := range text {
			switch {
			case r < utf8.RuneSelf:
			case int(r) >= len(latin):
				return form.String(text)
			default:
				parted, copied = append(append(parted, text[copied:i]...), latin[r]...), i+utf8.RuneLen(r)
			}
		}
		if copied == 0 {
			return text
		}
		return string(append(parted, text[copied:]...))
	}
}
