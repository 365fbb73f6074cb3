package xlsx

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/xmlscan"
)

func (p *parser) readSharedStrings(s *xmlscan.Scanner) error {
	for s.Child(1) {
		if s.Is("si") {
			if err := p.strings.Add(p.richText(s)); err != nil {
				return err
			}
		}
	}
	return nil
}

// richText joins the runs of an <si> or <is>, without their phonetic guides. It
// stops once the text is too long for its caller to accept.
func (p *parser) richText(s *xmlscan.Scanner) []byte {
	p.text = p.text[:0]
	for depth := s.Depth(); len(p.text) <= workbook.MaxCellLength && s.Descendant(depth); {
		switch string(s.Name()) {
		case "t":
			p.text = appendUnescaped(p.text, s.Text())
		case "rPh":
			s.Skip()
		}
	}
	return p.text
}

const escapeLength = len("_x000D_")

// appendUnescaped replaces each _x000D_ by its UTF-16 code unit.
func appendUnescaped(out, text []byte) []byte {
	for {
		i := bytes.IndexByte(text, '_')
		if i < 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:i]...), text[i:]
		r, ok := escape(text)
		if !ok {
			out, text = append(out, '_'), text[1:]
			continue
		}
		text = text[escapeLength:]
		if low, ok := escape(text); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			r, text = utf16.DecodeRune(r, low), text[escapeLength:]
		}
		out = utf8.AppendRune(out, r)
	}
}

func escape(text []byte) (rune, bool) {
	if len(text) < escapeLength || text[0] != '_' || text[1] != 'x' || text[escapeLength-1] != '_' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:escapeLength-1]), 16, 16)
	return rune(unit), err == nil
}
