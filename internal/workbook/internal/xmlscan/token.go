package xmlscan

import (
	"bytes"
	"unicode/utf8"
)

// The classes of a byte.
const (
	inName  = 1 << iota // may be in a name, and is not the colon
	space               // white space
	inText              // needs no care in character data
	inValue             // needs no care in an attribute's value
)

var classes = func() (table [256]uint8) {
	for i := range table {
		c := byte(i)
		if c >= 0x80 || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '.' {
			table[i] |= inName
		}
		if c == ' ' || c == '\t' || c == '\r' || c == '\n' {
			table[i] |= space
		}
		if c < 0x80 && c != '<' && c != '&' && c != '\r' && c != 0 {
			table[i] |= inText
			if c != '"' && c != '\'' {
				table[i] |= inValue
			}
		}
	}
	return table
}()

// skip returns the first position from i whose byte is not of the class.
func skip(buf []byte, i int, class uint8) int {
	for uint(i) < uint(len(buf)) && classes[buf[i]]&class != 0 {
		i++
	}
	return i
}

// scanName returns where the local part of the name at i starts, and its end.
func scanName(buf []byte, i int) span {
	for {
		end := skip(buf, i, inName)
		if end >= len(buf) || buf[end] != ':' {
			return span{i, end}
		}
		i = end + 1
	}
}

// token reads one token. When it returns more it has changed nothing that
// matters, so it can be run again on a fuller buffer.
func (s *Scanner) token() Token {
	buf, i := s.buf, s.pos
	switch {
	case i+1 >= len(buf):
		return more
	case buf[i] != '<':
		return s.charData()
	case buf[i+1] == '/':
		return s.endTag()
	case buf[i+1] == '?' || buf[i+1] == '!':
		return s.markup()
	default:
		return s.startTag()
	}
}

func (s *Scanner) startTag() Token {
	buf := s.buf
	name := scanName(buf, s.pos+1)
	s.attrs = s.attrs[:0]
	i := name.to
	// The short way through a cell's attributes, which are like ` r="B7"`.
	for i+4 < len(buf) && buf[i] == ' ' && classes[buf[i+1]]&inName != 0 && buf[i+2] == '=' && buf[i+3] == '"' {
		end := skip(buf, i+4, inValue)
		if end >= len(buf) || buf[end] != '"' || len(s.attrs) == maxAttrs {
			break
		}
		s.attrs = append(s.attrs, attribute{name: span{i + 1, i + 2}, value: span{i + 4, end}})
		i = end + 1
	}
	for {
		if i = skip(buf, i, space); i >= len(buf) {
			return more
		}
		if buf[i] == '>' || buf[i] == '/' {
			break
		}
		var token Token
		if i, token = s.attribute(i); token != Start {
			return token
		}
	}
	empty := buf[i] == '/'
	if empty {
		if i++; i >= len(buf) {
			return more
		}
	}
	switch {
	case buf[i] != '>' || name.from == name.to || name.to-s.pos > maxName:
		return s.broken("a malformed tag")
	case len(s.starts) == 0 && s.hasRoot:
		return s.broken("a second root element")
	case len(s.starts) == maxDepth:
		return s.broken("elements nest too deep")
	}
	s.starts = append(s.starts, len(s.open))
	if !empty {
		s.open = append(s.open, buf[s.pos+1:name.to]...)
	}
	s.name, s.empty, s.hasRoot, s.pos = name, empty, true, i+1
	return Start
}

// attribute reads the attribute at i and returns its end, with Start for success.
func (s *Scanner) attribute(i int) (int, Token) {
	buf := s.buf
	name := scanName(buf, i)
	equals := skip(buf, name.to, space)
	quote := skip(buf, equals+1, space)
	if quote >= len(buf) {
		return 0, more
	}
	if name.from == name.to || buf[equals] != '=' || buf[quote] != '"' && buf[quote] != '\'' || len(s.attrs) == maxAttrs {
		return 0, s.broken("a malformed attribute")
	}
	end, escaped := skip(buf, quote+1, inValue), false
	if end >= len(buf) || buf[end] != buf[quote] {
		length := bytes.IndexByte(buf[quote+1:], buf[quote])
		if length < 0 {
			return 0, more
		}
		end, escaped = quote+1+length, true
		value := buf[quote+1 : end]
		if bytes.IndexByte(value, '<') >= 0 {
			return 0, s.broken("an attribute is not closed")
		}
		if s.unescape(value); s.err != nil {
			return 0, Done
		}
	}
	if name.from == i || string(buf[i:name.from]) != "xmlns:" {
		s.attrs = append(s.attrs, attribute{name, span{quote + 1, end}, escaped})
	}
	return end + 1, Start
}

func (s *Scanner) endTag() Token {
	if s.closeAt(s.pos) {
		return End
	}
	if bytes.IndexByte(s.buf[s.pos:], '>') < 0 {
		return more
	}
	return s.broken("an end tag does not match its start")
}

// closeAt moves past the end tag at i, if it is whole and closes the current element.
func (s *Scanner) closeAt(i int) bool {
	if len(s.starts) == 0 {
		return false
	}
	buf, start := s.buf, s.starts[len(s.starts)-1]
	name := s.open[start:]
	if i+2+len(name) >= len(buf) || buf[i] != '<' || buf[i+1] != '/' {
		return false
	}
	for j, c := range name {
		if buf[i+2+j] != c {
			return false
		}
	}
	if i = skip(buf, i+2+len(name), space); i >= len(buf) || buf[i] != '>' {
		return false
	}
	s.open, s.starts, s.pos = s.open[:start], s.starts[:len(s.starts)-1], i+1
	return true
}

// plainText is the short way through an element that holds only ASCII text.
func (s *Scanner) plainText() ([]byte, bool) {
	from := s.pos
	end := skip(s.buf, from, inText)
	return s.buf[from:end], !s.empty && s.closeAt(end)
}

func (s *Scanner) charData() Token {
	buf := s.buf
	end := skip(buf, s.pos, inText)
	plain := end < len(buf) && buf[end] == '<'
	if !plain {
		length := bytes.IndexByte(buf[end:], '<')
		if length < 0 {
			return more
		}
		end += length
	}
	s.data = buf[s.pos:end]
	if len(s.starts) == 0 {
		if !blank(s.data) {
			return s.broken("text outside the root element")
		}
		s.pos = end
		return ignored
	}
	if !plain {
		if s.data = s.unescape(s.data); s.err != nil {
			return Done
		}
	}
	s.pos = end
	return CharData
}

// markup reads what starts with "<?" or "<!".
func (s *Scanner) markup() Token {
	rest := s.buf[s.pos:]
	opening, closing := "<!", ">"
	switch {
	case rest[1] == '?':
		opening, closing = "<?", "?>"
	case bytes.HasPrefix(rest, []byte("<!--")):
		opening, closing = "<!--", "-->"
	case bytes.HasPrefix(rest, []byte("<![CDATA[")):
		opening, closing = "<![CDATA[", "]]>"
	}
	body, _, found := bytes.Cut(rest[len(opening):], []byte(closing))
	switch {
	case !found:
		return more
	case opening == "<!" && (s.hasRoot || bytes.IndexByte(body, '[') >= 0):
		return s.broken("a document type that declares entities, or is out of place")
	case closing == "]]>" && (len(s.starts) == 0 || !utf8.Valid(body)):
		return s.broken("a malformed CDATA section")
	}
	s.pos += len(opening) + len(body) + len(closing)
	if closing != "]]>" {
		return ignored
	}
	if s.data = body; bytes.IndexByte(body, '\r') >= 0 {
		s.data = bytes.ReplaceAll(bytes.ReplaceAll(body, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return CharData
}
