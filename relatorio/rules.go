// Package relatorio turns the sheets of a management report's workbook into
// records: it routes each sheet to a table, finds its headers, names its
// columns and tells records from titles, totals and signatures.
//
// Every row that holds anything is either loaded or set aside with a reason.
// Where a rule is in doubt, the row is loaded. The package does no I/O.
package relatorio

import (
	"context"
	"fmt"
	"slices"
)

// Rules reads workbooks. It is safe for concurrent use.
type Rules struct {
	spellings map[*origin]*spellings
}

var builtinRules = newRules(builtinAliases)

// NewRules returns the rules with aliases added to the built-in ones, over
// which they win. An alias for a column that no origin has is an error.
func NewRules(aliases []Alias) (*Rules, error) {
	if len(aliases) == 0 {
		return builtinRules, nil
	}
	for _, alias := range aliases {
		if err := alias.check(); err != nil {
			return nil, err
		}
	}
	return newRules(slices.Concat(builtinAliases, aliases)), nil
}

func newRules(aliases []Alias) *Rules {
	r := &Rules{spellings: map[*origin]*spellings{otherProfile: newSpellings(otherProfile, nil)}}
	for _, o := range origins {
		r.spellings[o] = newSpellings(o, aliases)
	}
	return r
}

// Read decides what becomes of every row of a workbook, and returns an Aba for
// each sheet, in order. It keeps about a byte a row: records are streamed from
// the sheets again when they are asked for.
func (r *Rules) Read(ctx context.Context, politica Politica, sheets []Sheet) ([]*Aba, error) {
	if politica != LPG && politica != PNAB {
		return nil, fmt.Errorf("unknown policy %q: use %q or %q", politica, LPG, PNAB)
	}
	abas := make([]*Aba, len(sheets))
	var unnamed []*Aba
	budget := newBudget()
	namedWithRecords := map[*origin]*Aba{}
	for i, sheet := range sheets {
		a := &Aba{Name: sheet.Name, sheet: sheet, budget: budget}
		named, err := r.readSheet(ctx, politica, a)
		if err != nil {
			return nil, err
		}
		if abas[i] = a; !named {
			unnamed = append(unnamed, a)
		} else if a.Loaded > 0 && namedWithRecords[a.origin] == nil {
			namedWithRecords[a.origin] = a
		}
	}
	for _, a := range unnamed {
		if rival := namedWithRecords[a.origin]; rival != nil {
			a.unroute(fmt.Sprintf("its header is that of %s, whose records come from the sheet %q", a.TabelaOrigem, rival.Name))
		}
	}
	if err := setCopiesAside(ctx, abas); err != nil {
		return nil, err
	}
	next := 0
	for _, a := range abas {
		a.firstSubtable = next
		next += a.subtables
	}
	return abas, nil
}

// readSheet does all that needs no other sheet, and reports whether the sheet's name is a template's.
func (r *Rules) readSheet(ctx context.Context, politica Politica, a *Aba) (named bool, err error) {
	head, whole, err := readHead(ctx, a.sheet)
	if err != nil {
		return false, err
	}
	candidates := candidatesOf(head)
	named = r.route(a, politica, candidates)
	if a.origin == nil {
		if a.Read = len(head); !whole {
			err = a.sheet.each(ctx, func(index int, _ Row) bool { a.Read = index + 1; return true })
		}
		a.unroute(a.Note)
		return named, err
	}
	a.Table = a.origin.table

	spellings := r.spellings[a.origin]
	headerAt, sure := knownHeader(head, candidates, a.origin, spellings)
	if sure || !whole || !a.readForm(head, spellings) {
		if headerAt < 0 || len(head[headerAt].Cells) == 1 && plainHeader(head) >= 0 {
			headerAt = plainHeader(head)
		}
		if err := a.scan(ctx, head, headerAt, spellings); err != nil {
			return named, err
		}
	}
	a.count()
	return named, a.nameColumns(ctx)
}

// readHead returns the rows among which the first header is looked for, and whether they are all the sheet has.
func readHead(ctx context.Context, sheet Sheet) (head []Row, whole bool, err error) {
	const maxRows, maxBytes, cellBytes = 500, 4 << 20, 64
	size := 0
	whole = true
	err = sheet.each(ctx, func(_ int, row Row) bool {
		if whole = len(head) < maxRows && size < maxBytes; whole {
			head = append(head, row.clone())
			for _, cell := range row.Cells {
				size += cellBytes + len(cell.Text)
			}
		}
		return whole
	})
	return head, whole, err
}

func (a *Aba) unroute(note string) {
	a.origin, a.Table, a.TabelaOrigem, a.RoutedBy = nil, nil, "", ""
	a.setAsideWhole(SemRota, note)
}
