package relatorio

import (
	"math"
	"slices"
)

// share is count as a part of the column's cells.
func (p *profile) share(count int) float64 { return ratio(count, len(p.entries)) }

// fill is the part of the records that have something in the column.
func (p *profile) fill() float64 { return ratio(len(p.entries), p.rows) }

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// frequencies count each text of a column, and commonest is the largest count.
type frequencies struct {
	counts    map[string]int
	commonest int
}

// counted works on demand, since most columns are never asked.
func (p *profile) counted() *frequencies {
	if p.frequencies == nil {
		p.frequencies = &frequencies{counts: make(map[string]int, len(p.entries))}
		for i := range p.entries {
			count := p.frequencies.counts[p.entries[i].text] + 1
			p.frequencies.counts[p.entries[i].text], p.frequencies.commonest = count, max(p.frequencies.commonest, count)
		}
	}
	return p.frequencies
}

func (p *profile) distinct() int { return len(p.counted().counts) }

// constant reports the same value on nearly every row, of enough rows to tell.
func (p *profile) constant() bool { return len(p.entries) > 2 && p.share(p.counted().commonest) > 0.85 }

// recognised is the share of the cells that have a person's or an organisation's name.
func (p *profile) recognised() float64 {
	return p.share(p.kinds[personName] + p.kinds[organisationName])
}

// typical is the size of the middle number.
func (p *profile) typical() float64 {
	if len(p.values) == 0 {
		return 0
	}
	sizes := make([]float64, len(p.values))
	for i, value := range p.values {
		sizes[i] = math.Abs(value)
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

func (p *profile) countValues(match func(value float64) bool) float64 {
	count := 0
	for _, value := range p.values {
		if match(math.Abs(value)) {
			count++
		}
	}
	return ratio(count, len(p.values))
}

// running reports numbers that mostly rise by one.
func (p *profile) running() bool {
	steps := 0
	for i := 1; i < len(p.values); i++ {
		if p.values[i] == p.values[i-1]+1 {
			steps++
		}
	}
	return p.priced == 0 && steps > 1 && 2*steps >= len(p.values)-1
}

// together calls visit for each row of the sample in which both columns have a cell, and counts those rows.
func together(a, b *profile, visit func(a, b *entry)) (rows int) {
	for i, j := 0, 0; i < len(a.entries) && j < len(b.entries); {
		switch x, y := &a.entries[i], &b.entries[j]; {
		case x.row < y.row:
			i++
		case x.row > y.row:
			j++
		default:
			visit(x, y)
			i, j, rows = i+1, j+1, rows+1
		}
	}
	return rows
}

// byRow returns the column's number in each row of the sample, or 0.
func (p *profile) byRow() []float64 {
	if p.rowValues == nil {
		p.rowValues = make([]float64, p.rows)
		for _, e := range p.entries {
			p.rowValues[e.row] = e.value
		}
	}
	return p.rowValues
}

func (p *profile) mostlyNegative() bool {
	negatives := 0
	for _, value := range p.values {
		if value < 0 {
			negatives++
		}
	}
	return 2*negatives > len(p.values)
}
