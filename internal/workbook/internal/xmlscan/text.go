package xmlscan

import (
	"bytes"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// decode looks at the first buffer, and reads on through a decoder if the
// document is not in UTF-8.
func (s *Scanner) decode() {
	var charset encoding.Encoding
	head := s.buf[:min(len(s.buf), 128)]
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		s.pos = 3
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("<\x00")):
		charset = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")), bytes.HasPrefix(head, []byte("\x00<")):
		charset = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		// A declaration of UTF-16 that can be read as ASCII is wrong.
		if match := declaredEncoding.FindSubmatch(head); match != nil && !bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf")) {
			charset, _ = htmlindex.Get(string(match[1]))
		}
	}
	if charset == nil || s.err != nil {
		return
	}
	s.src = charset.NewDecoder().Reader(io.MultiReader(bytes.NewReader(bytes.Clone(s.buf)), s.src))
	s.buf, s.eof = s.buf[:0], false
}

// unescape checks text, replaces its entities and normalises its line ends.
func (s *Scanner) unescape(text []byte) []byte {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		s.broken("bytes that are not text")
		return nil
	}
	if bytes.IndexByte(text, '&') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	out := s.scratch[:0]
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '\r':
			if i+1 == len(text) || text[i+1] != '\n' {
				out = append(out, '\n')
			}
		case '&':
			name, _, closed := bytes.Cut(text[i+1:], []byte(";"))
			r, known := entity(name)
			if !closed || !known {
				s.broken("an unknown entity")
				return nil
			}
			out = utf8.AppendRune(out, r)
			i += len(name) + 1
		default:
			out = append(out, c)
		}
	}
	s.scratch = out
	return out
}

func entity(name []byte) (rune, bool) {
	switch string(name) {
	case "amp":
		return '&', true
	case "lt":
		return '<', true
	case "gt":
		return '>', true
	case "quot":
		return '"', true
	case "apos":
		return '\'', true
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if len(digits) > 0 && digits[0]|0x20 == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	return rune(code), numeric && err == nil && code <= utf8.MaxRune
}

// Int parses a count or an index. It reports false for anything but digits
// between optional white space, and stops growing at 2³⁰.
func Int(text []byte) (int, bool) {
	from := skip(text, 0, space)
	n, i := int64(0), from
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		n = min(n*10+int64(text[i]-'0'), 1<<30)
	}
	return int(n), i > from && skip(text, i, space) == len(text)
}

// Float parses a finite decimal number, between optional white space.
func Float(text []byte) (float64, bool) {
	// Up to 15 digits and a power of ten are both exact, so one division rounds right.
	if len(text) > 0 && len(text) <= 15 {
		digits, scale, point, i := int64(0), 1.0, false, 0
		for ; i < len(text); i++ {
			if c := text[i]; c-'0' <= 9 {
				if digits = digits*10 + int64(c-'0'); point {
					scale *= 10
				}
			} else if c == '.' && !point && i > 0 {
				point = true
			} else {
				break
			}
		}
		if i == len(text) {
			return float64(digits) / scale, true
		}
	}
	text = bytes.TrimSpace(text)
	for _, c := range text {
		if c > '9' && c|0x20 != 'e' { // no NaN, Inf or hexadecimal
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(string(text), 64)
	return number, err == nil
}
