package workbook_test

import (
	"testing"

	"github.com/minc-etl/minc-etl/internal/workbook"
)

func TestKindAndISO(t *testing.T) {
	for _, c := range []struct {
		kind   workbook.Kind
		number float64
		want   string
	}{
		{workbook.Text, 0, "text "},
		{workbook.Number, 1, "number "},
		{workbook.Bool, 1, "bool "},
		{workbook.Error, 0, "error "},
		{workbook.Date, -86400, "date 1969-12-31"},
		{workbook.DateTime, 1712154600, "datetime 2024-04-03T14:30:00"},
		{workbook.DateTime, -0.25, "datetime 1969-12-31T23:59:59.75"},
		{workbook.Time, 52200.123, "time 14:30:00.123"},
		{workbook.Duration, 90, "duration PT90S"},
		{workbook.Duration, -0.1, "duration -PT0.1S"},
	} {
		if got := c.kind.String() + " " + (workbook.Cell{Kind: c.kind, Number: c.number}).ISO(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
