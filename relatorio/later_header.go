package relatorio

import (
	"slices"
	"strings"
)

// isHeader reports a later header: the same again, another with known labels, or a reworded one.
func (s *scanner) isHeader(l *line) bool {
	texts := l.inTable()
	if l.documents > 0 || len(texts) == 0 || !mayBeHeader(l.Cells) {
		return false
	}
	var listed, known, labels int
	for _, t := range l.texts {
		name, _ := s.spellings.column(t.words.folded())
		switch {
		case name != "":
			listed++
			known++
		case t.words == t.field.words:
			known++
		case t.beside:
		case startsLikeLabel(t.words) && !strings.ContainsAny(t.Text, "0123456789"):
			labels++
		}
	}
	switch {
	case len(l.texts) == 1:
		return s.header.width == 1 && texts[0].words == texts[0].field.words
	case s.underHeader:
		// Anything less is guidance that echoes the labels.
		return known >= s.header.width || listed > 1 && listed >= s.header.matches && known >= len(texts)
	case known > 1:
		return listed > 1 || 2*(known+labels) >= len(texts)
	}
	// A record has figures in its columns of money and documents, where a header has their labels.
	namesFigures := slices.ContainsFunc(texts, func(t text) bool {
		return (amountLabels.starts(t.words) || documentLabels.starts(t.words)) && isLabel(t.words)
	})
	mayOpenBlock := len(s.held) > 0 || s.afterTotal || l.gap || known > 0
	return namesFigures && l.size() == len(l.texts) && len(texts) >= min(3, max(s.header.width, 2)) && !totalWords.starts(texts[0].words) &&
		(known+labels == len(texts) || mayOpenBlock && 2*(known+labels) >= len(texts))
}

func (s *scanner) takeHeader(l *line, labels []Cell) {
	s.mark(l, headerRow)
	s.closeBlock()
	s.headerRow = l.clone()
	if s.categoryBesideHeader(labels) {
		s.startCategory(labels[0].Text)
		labels = labels[1:]
	}
	s.header = s.headerFor(labels)
	s.underHeader, s.afterTotal, s.awaitsSum = true, false, false
	s.mergedUntil, s.identityUntil = 0, 0
}

func (s *scanner) headerFor(labels []Cell) *header {
	key := headerKey(labels)
	if s.headers[key] == nil {
		s.headers[key] = newHeader(labels, s.aba.origin, s.spellings)
		s.ledger.track(s.headers[key])
	}
	return s.headers[key]
}
