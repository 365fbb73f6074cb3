package relatorio

import (
	"math"
	"strconv"
	"strings"
)

// scope is a stretch of records that a total may add up.
type scope uint8

const (
	// runScope is the records since the last total; groupScope, since the last blank row.
	runScope scope = iota
	groupScope
	blockScope
	categoryScope
	sheetScope
	scopes
)

// tally is the sum of one column over one scope.
type tally struct {
	count int
	sum   float64
	// numbers leaves out the amounts typed as text, as a spreadsheet's SUM does.
	numbers float64
}

type sums [scopes]tally

// ledger keeps the running sums by which totals are recognised, and the totals that the sheet states.
type ledger struct {
	// main sums each header's main amount column; others, the further ones by their label.
	main       sums
	others     map[phrase]*sums
	statements []statement
}

// statement is a stated total, with the main sums as they stood at its row.
type statement struct {
	value float64
	sums  sums
	grand bool
}

func sameMoney(a, b float64) bool { return math.Abs(a-b) < 0.015 }

// track gives the header's amount columns their sums.
func (g *ledger) track(h *header) {
	const maxOthers = 16
	for _, f := range h.fields {
		switch {
		case f == h.amount:
			f.sums = &g.main
		case f.role == amountRole:
			if g.others[f.words] == nil && len(g.others) < maxOthers {
				g.others[f.words] = &sums{}
			}
			f.sums = g.others[f.words]
		}
	}
}

// add counts a record's amounts.
func (g *ledger) add(h *header, cells []Cell) {
	if h.amount == nil {
		// With no valor… column, the last number of each row is what a total would add up.
		for i := len(cells) - 1; i >= 0; i-- {
			if cell := cells[i]; (cell.Numeric || isMoney(cell) || isDigits(cell.Text)) && !isDocument(cell.Text) {
				g.main.add(cell)
				return
			}
		}
		return
	}
	for i := range cells {
		if sums := h.at(cells[i].Col).sums; sums != nil {
			sums.add(cells[i])
		}
	}
}

func (s *sums) add(cell Cell) {
	value, ok := valueOf(cell)
	if !ok {
		return
	}
	for i := range s {
		s[i].count++
		s[i].sum += value
		if cell.Numeric {
			s[i].numbers += value
		}
	}
}

func (g *ledger) reset(scopes ...scope) {
	for _, scope := range scopes {
		g.main[scope] = tally{}
		for _, sums := range g.others {
			sums[scope] = tally{}
		}
	}
}

// summed returns the most records whose sum is in the line, or 0.
func (g *ledger) summed(l *line) int {
	most := 0
	for _, a := range l.amounts {
		sums := a.field.sums
		if sums == nil {
			sums = &g.main
		}
		most = max(most, sums.summed(a.value))
	}
	if len(l.amounts) == 0 && len(l.figures) == 1 {
		if value, ok := valueOf(l.figures[0]); ok {
			return g.main.summed(value)
		}
	}
	return most
}

func (s *sums) summed(value float64) int {
	most := 0
	for i, t := range s {
		// One record since a blank row is no group: an equal amount after it is more likely another payment.
		if (sameMoney(value, t.sum) || t.numbers != 0 && sameMoney(value, t.numbers)) && (scope(i) != groupScope || t.count > 1) {
			most = max(most, t.count)
		}
	}
	return most
}

// isRecordCount reports the 12 of "Total de contemplados | 12".
func (g *ledger) isRecordCount(value float64) bool {
	for _, t := range g.main {
		if value == float64(t.count) && value != t.sum {
			return true
		}
	}
	return false
}

func (g *ledger) state(value float64, grand bool) {
	g.statements = append(g.statements, statement{value, g.main, grand})
}

// totals returns what the sheet states and the sum of the records that it
// speaks of: the grand total if there is one, else the blocks' totals.
func (g *ledger) totals() (stated, records string) {
	if len(g.statements) == 0 {
		return "", ""
	}
	whole := g.main[sheetScope].sum
	var all float64
	var grands []statement
	for _, s := range g.statements {
		if sameMoney(s.value, whole) {
			return cents(s.value), cents(whole)
		}
		if all += s.value; s.grand {
			grands = append(grands, s)
		}
	}
	first, last := g.statements[0], g.statements[len(g.statements)-1]
	_, lastAddsUp := last.covered()
	switch {
	case first.sums[sheetScope].count == 0: // totals stand above their records
		return cents(all), cents(whole)
	case len(grands) == 1:
		return cents(grands[0].value), cents(grands[0].sums[sheetScope].sum)
	case !lastAddsUp && (len(g.statements) == 1 || last.sums[runScope].count == 0):
		return cents(last.value), cents(last.sums[sheetScope].sum)
	}
	var statedSum, recordsSum float64
	for _, s := range g.statements {
		if covered, _ := s.covered(); s.sums[runScope].count > 0 || len(g.statements) == 1 {
			statedSum, recordsSum = statedSum+s.value, recordsSum+covered
		}
	}
	return cents(statedSum), cents(recordsSum)
}

// covered returns the sum of the records that the statement adds up, or failing that of those since the last total.
func (s statement) covered() (sum float64, addsUp bool) {
	for _, t := range s.sums {
		if sameMoney(s.value, t.sum) {
			return t.sum, true
		}
	}
	return s.sums[runScope].sum, false
}

func cents(value float64) string {
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'f', 2, 64), ".")
	if !isDigits(whole) {
		return "0" // a sum beyond any float is nobody's payment
	}
	return plainDecimal(value < 0, whole, fraction)
}
