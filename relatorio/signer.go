package relatorio

import (
	"slices"
	"strings"
)

// mayBeSigner reports a line as narrow as a name, a document and an office, that does not follow a record.
func (s *scanner) mayBeSigner(l *line) bool {
	const cells = 3
	return len(l.Cells) == cells && s.header.width > cells && (l.gap || s.afterTotal || len(s.held) > 0)
}

// isRowOfSigners reports signature lines side by side, or the row of names or of offices under them.
func (s *scanner) isRowOfSigners(l *line) bool {
	const rowsUnder = 2
	if l.isSignatureLines() {
		return l.gap || s.afterTotal || len(s.held) > 0
	}
	return l.size() == len(l.texts) && slices.ContainsFunc(s.held, func(above *line) bool {
		return l.Number-above.Number <= rowsUnder && len(above.texts) == len(l.texts) && above.isSignatureLines()
	})
}

func (l *line) isSignatureLines() bool {
	return len(l.texts) > 1 && l.size() == len(l.texts) && !slices.ContainsFunc(l.texts, func(t text) bool { return !isSignatureLine(t.Text) })
}

// startsWithSigner reports a name, a document and an office, one under the other and apart from the records.
func startsWithSigner(lines []*line) bool {
	if len(lines) < 3 {
		return false
	}
	name, document, office := lines[0], lines[1], lines[2]
	_, alone := name.alone()
	return alone && name.gap && office.Number == name.Number+2 && document.size() == document.documents && cueOf(office) == weakCue
}

// namesSigner reports an office with its holder's name, which so needs no name on the row above.
func (t text) namesSigner() bool {
	if !offices.starts(t.words) {
		return namesOffice(t.Text)
	}
	_, name, _ := strings.Cut(t.Text, ": ")
	return name != "" && isProperName(name) && !strings.ContainsAny(name, "0123456789") && !offices.starts(phraseOf(name))
}
