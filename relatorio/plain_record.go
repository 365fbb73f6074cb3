package relatorio

// isPlainRecord is the quick test that spares nearly every record the other
// rules, and the folding of its cells that they need. It looks for a
// document beside words, or for many words beside money or after a record.
func (s *scanner) isPlainRecord(l *line) bool {
	// No total, note or signature has so many texts.
	const fewestCells, manyTexts = 3, 5
	if len(l.Cells) < fewestCells || s.underHeader || s.mayBeSigner(l) {
		return false
	}
	texts, document, money := 0, false, false
	for i := range l.Cells {
		cell := &l.Cells[i]
		switch f := s.header.at(cell.Col); {
		case isDocumentIn(f, cell.Text):
			document = true
		case f.role == amountRole || cell.Numeric:
			money = money || (f.role == amountRole || isMoney(*cell)) && !isLeftover(*cell) && amountOf(*cell) != ""
		case cell.Text[len(cell.Text)-1] == ':' && texts == 0:
			return false
		case isText(*cell) && (i == 0 || cell.Text != l.Cells[i-1].Text):
			texts++
		}
		if document && texts > 0 || money && texts >= manyTexts {
			return true
		}
	}
	followsRecord := s.inBlock && !l.gap && !s.afterTotal && len(s.held) == 0
	return texts >= manyTexts && followsRecord && s.startsLikeRecord(l.Cells)
}

// startsLikeRecord looks at the first texts of a wide row with no figures, which could still be a header or guidance.
func (s *scanner) startsLikeRecord(cells []Cell) bool {
	left := 3
	for _, cell := range cells {
		f := s.header.at(cell.Col)
		if f.role == amountRole && isText(cell) {
			return false
		}
		if left == 0 || !isText(cell) {
			continue
		}
		left--
		t := text{Cell: cell, words: phraseOf(cell.Text)}
		listed, _ := s.spellings.column(t.words.folded())
		if listed != "" || t.words == f.words || isLabel(t.words) || t.orders() || isPrompt(t.words) ||
			notes.starts(t.words) || nothings.has(t.words) || totalWords.starts(t.words) || isSignatureLine(cell.Text) {
			return false
		}
	}
	return true
}
