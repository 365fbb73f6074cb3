package relatorio

import "errors"

// ErrTooIntricate is returned for a workbook whose headers, categories and
// totals alone would fill the memory. No real one comes near.
var ErrTooIntricate = errors.New("its headers, categories and totals take more than the limit of 128 MB")

// budget is the memory that is left, in bytes, for what is remembered of a workbook beside its verdicts.
type budget struct{ left int }

func newBudget() *budget { return &budget{128 << 20} }

// spend accounts for one remembered thing with so many bytes of text.
func (b *budget) spend(text int) {
	const overhead = 200
	b.left -= overhead + text
}

func (b *budget) err() error {
	if b.left < 0 {
		return ErrTooIntricate
	}
	return nil
}
