package relatorio

import (
	"fmt"
	"math"
	"slices"
)

// stagePoints lie far enough apart that the signs below leave the steps in order, but for a price by the unit.
const stagePoints = 10

// mostCompared bounds the columns of one kind that are weighed against one another.
const mostCompared = 32

var stageWords = [...]string{
	asked: "what was asked", planned: "what was planned", owed: "what is to be paid", budgeted: "the project's cost", approved: "what was approved", granted: "what was granted",
	committed: "what was committed", bare: "an amount", settled: "what was settled", transferred: "what was transferred", paid: "what was paid",
}

// holdsNumbers reports a column of figures that are not documents or dates.
func (p *profile) holdsNumbers() bool {
	return p.numbers > 0 && p.share(p.numbers) >= 0.5 && p.share(p.documents) < 0.4
}

// looksLikeMoney judges by contents alone. Scores are small, codes have one length, and counts are seldom round.
func (p *profile) looksLikeMoney() bool {
	const smallestGrant, shortestCode, longestAmount = 100, 1e6, 1e9
	typical := p.typical()
	switch {
	case !p.holdsNumbers() || p.running():
		return false
	case p.signed > 0 || p.ledgerSide > 0:
		return true
	case typical <= smallestGrant || typical >= longestAmount || 2*p.fractions > len(p.values):
		return false
	case p.priced > 0:
		return true
	}
	sameLength := p.countValues(func(v float64) bool { return int(math.Log10(v)) == int(math.Log10(typical)) }) == 1
	return p.countValues(func(v float64) bool { return math.Mod(v, 50) == 0 }) >= 0.6 && (typical < shortestCode || !sameLength)
}

// holdsSerialDates reports dates that lost their format, and so are days since 1900: "Pago em | 45351".
func (p *profile) holdsSerialDates() bool {
	const year2015, year2035 = 42005, 49310
	inRange := func(v float64) bool { return year2015 <= v && v < year2035 && math.Mod(v, 500) != 0 }
	return !p.terms.has(moneyStems) && p.priced+p.signed == 0 && p.countValues(inRange) > 0.8
}

// amountStage weighs the label against the contents.
func (p *profile) amountStage(all []*profile) stage {
	step, sure := p.terms.stage()
	if step == bare || step == unnamed {
		// Under "Pagamento", a bare "Valor" is what was paid.
		if above, _ := p.above.stage(); above != unnamed && (above != notAnAmount || p.above.has(unpaidStems) || p.above.has(incomingStems)) {
			step = above
		}
	}
	switch {
	case slices.Contains(p.origin.paid, p.listed) && len(p.entries)+p.unread > 0:
		return paid
	case p.holdsSerialDates():
		return notAnAmount
	case step == notAnAmount && p.signed > 0 && p.terms.index(codeStems) == 0:
		return unnamed
	case step == notAnAmount || p.looksLikeMoney():
		return step
	case sure && p.share(p.documents) < 0.4 && p.share(p.dates) < 0.3 && (p.holdsNumbers() || p.terms.has(moneyStems) && p.numbers+p.unread > 0):
		if p.terms.has(moneyStems) || p.priced > 0 || len(p.values) == 0 || p.typical() > 12 && !p.running() {
			return step
		}
	case step != unnamed && p.holdsNumbers() && !p.running():
		years := p.countValues(func(v float64) bool { return 1990 <= v && v <= 2040 }) == 1
		round := p.countValues(func(v float64) bool { return math.Mod(v, 10) == 0 }) >= 0.6 && p.typical() < 1e6
		if (p.priced > 0 || len(p.values) == 0) && step != bare || (step == bare || round) && p.typical() > 100 && !years || p.echoesMoney(all) {
			return step
		}
	}
	return notAnAmount
}

// echoesMoney reports numbers that are often those of a column of money beside them, as what was paid is what was committed.
func (p *profile) echoesMoney(all []*profile) bool {
	return slices.ContainsFunc(all, func(other *profile) bool {
		same := 0
		together(p, other, func(a, b *entry) {
			if a.value != 0 && a.value == b.value {
				same++
			}
		})
		return other != p && same > 0 && 10*same >= len(p.values) && (other.terms.has(moneyStems) || other.looksLikeMoney())
	})
}

func (p *profile) amountScore() (float64, bool) {
	if p.stage == notAnAmount {
		return 0, false
	}
	score := stagePoints * float64(p.stage)
	all := slices.Concat(p.above, p.terms)
	if i := slices.Index(p.origin.paid, p.listed); i >= 0 {
		score += float64(5 - 2*i)
	}
	_, _, participle := all.namedStage()
	for _, sign := range []struct {
		holds  bool
		points float64
	}{
		{all.has(totalStems), 2},
		{slices.Contains(all, "bruto"), 1.5},
		{slices.Contains(all, "liquido"), -1.5},
		{participle, 1.5}, // "Valor de repasse" is often only what was agreed
		{all.has(unitStems), -4},
		{all.has(unitStems) && p.stage == bare, -stagePoints * float64(bare-planned)},
		{all.has(partStems) && !slices.Contains(all, "unica"), -2},
		{all.has(arrearsStems), -4},
		{p.terms.has(moneyStems), 0.5},
		{!p.looksLikeMoney() && !p.terms.has(moneyStems) && !participle, -1},
	} {
		if sign.holds {
			score += sign.points
		}
	}
	// A stray sum at the side, or a column that nobody filled in, is no rival to a full one.
	return score + 0.4*ratio(len(p.values), p.rows), p.terms != nil || p.fill() >= 0.3
}

// findMoney finds the columns of money, and the step of spending that each shows.
func (r *roles) findMoney(profiles []*profile) {
	var money []*profile
	for _, p := range profiles {
		if !slices.Contains(r.document.fields, p.field) {
			p.stage = p.amountStage(profiles[:min(len(profiles), 2*mostCompared)])
		}
		if (p.stage != notAnAmount || p.looksLikeMoney()) && len(money) < mostCompared {
			money = append(money, p)
		}
	}
	r.findIncoming(profiles)
	r.money = money
	for _, p := range money {
		if p.stage != unnamed && p.stage != notAnAmount || !isRunningBalance(p, money) {
			continue
		}
		balance := p.byRow()
		if p.stage = notAnAmount; 2*countRows(len(balance)-1, func(row int) bool { return balance[row+1] < balance[row] }) >= len(balance) {
			r.balance = p.field
		}
	}
}

// assignAmount gives the role of amount.
func (r *roles) assignAmount(profiles []*profile) {
	claims := best(profiles, func(p *profile) (float64, bool) {
		score, eligible := p.amountScore()
		if eligible && slices.Contains(r.money, p) && isSumOfOthers(p, r.money) {
			score += 0.5 // gross beats net, and a whole its parts
		}
		return score, eligible
	})
	if len(claims) == 0 {
		return
	}
	first := claims[0]
	r.takeAmount(first.profile)
	for _, rival := range claims[1:min(len(claims), mostCompared)] {
		switch {
		case first.listed != "" && slices.Contains(first.origin.paid, rival.listed):
			r.amount.fields = append(r.amount.fields, rival.field)
		case areInstalments(first.profile, rival.profile):
			r.amount.fields, r.addsAmounts = append(r.amount.fields, rival.field), true
			r.doubt(fmt.Sprintf("the amount is the sum of %s and the like columns beside it", first))
		case slices.Equal(first.byRow(), rival.byRow()) || len(rival.values) == 0:
		case first.terms.has(totalStems) && rival.isPeriodic():
		case len(first.values) == 0 && first.unread == 0:
			r.doubt(fmt.Sprintf("%s has only zeros, whereas %s has amounts", first, rival))
		case rival.score > first.score-nearlyAsGood, rival.unexplained() && first.stage < transferred && !isSumOfOthers(first.profile, r.money),
			first.stage == unnamed, first.unexplained() && rival.stage > owed && rival.stage != bare:
			r.doubt(fmt.Sprintf("%s was nearly as good as %s", rival, first))
		}
	}
}

// unexplained reports money under a label with words that could mean any step.
func (p *profile) unexplained() bool {
	return p.stage == unnamed || p.stage == bare && !p.terms.known()
}

func (r *roles) takeAmount(p *profile) {
	why := fmt.Sprintf("%d of %d cells are amounts", p.numbers, len(p.entries))
	if p.stage != unnamed {
		why += "; the label says " + stageWords[p.stage]
	}
	r.amount.take(p, why)
	r.stage, r.negated = p.stage, p.mostlyNegative()
	if p.stage <= owed {
		r.doubt(fmt.Sprintf("%s says only %s", p, stageWords[p.stage]))
	} else if p.terms.has(unitStems) {
		r.doubt(fmt.Sprintf("%s may be the price of one unit or month", p))
	}
}

// findIncoming takes "Crédito" for money coming in only beside a column of debits: alone, it is what the payee was credited.
func (r *roles) findIncoming(profiles []*profile) {
	hasDebits := slices.ContainsFunc(profiles, func(p *profile) bool {
		return p.stage != notAnAmount && (p.terms.has(debitStems) || p.stage == paid)
	})
	for _, p := range profiles {
		if len(r.incoming) < mostCompared && p.holdsNumbers() && p.terms.index(codeStems) > 0 && (p.terms.has(incomingStems) || hasDebits && p.terms.has(creditStems)) {
			r.incoming, p.stage = append(r.incoming, p.field), notAnAmount
		}
	}
}

// areInstalments reports "1ª parcela" and "2ª parcela", or "Pago 2023" and "Pago 2024".
func areInstalments(a, b *profile) bool {
	first, periodic := slices.Concat(a.above, a.terms).withoutPeriod()
	second, alsoPeriodic := slices.Concat(b.above, b.terms).withoutPeriod()
	return periodic && alsoPeriodic && first == second && a.label != b.label
}

func (p *profile) isPeriodic() bool {
	_, periodic := p.terms.withoutPeriod()
	return periodic
}

// isSumOfOthers reports a column that, row by row, is two others added up.
func isSumOfOthers(p *profile, money []*profile) bool {
	whole := p.byRow()
	for i, a := range money {
		for _, b := range money[:i] {
			if a == p || b == p || len(a.values) == 0 || len(b.values) == 0 {
				continue
			}
			x, y := a.byRow(), b.byRow()
			if holdsMostly(len(whole), func(row int) bool { return sameMoney(whole[row], x[row]+y[row]) }) {
				return true
			}
		}
	}
	return false
}

// isRunningBalance reports a column that moves, from each row to the next, by that row's amount.
func isRunningBalance(p *profile, money []*profile) bool {
	balance := p.byRow()
	moved := make([]bool, len(balance))
	for _, other := range money {
		for _, e := range other.entries {
			if other != p && e.row > 0 && e.value != 0 && sameMoney(math.Abs(balance[e.row]-balance[e.row-1]), math.Abs(e.value)) {
				moved[e.row] = true
			}
		}
	}
	return len(moved) > 2 && holdsMostly(len(moved)-1, func(row int) bool { return moved[row+1] })
}

func holdsMostly(rows int, holds func(row int) bool) bool {
	return ratio(countRows(rows, holds), rows) >= 0.8
}

func countRows(rows int, holds func(row int) bool) (count int) {
	for row := range rows {
		if holds(row) {
			count++
		}
	}
	return count
}
