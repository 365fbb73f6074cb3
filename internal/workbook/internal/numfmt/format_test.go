package numfmt_test

import (
	"testing"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/numfmt"
)

func TestPadding(t *testing.T) {
	const cpfOrCNPJ = `[<=99999999999]000\.000\.000\-00;00\.000\.000\/0000\-00`
	for _, c := range []struct {
		code  string
		value float64
		want  int
	}{
		{`00000000000`, 1, 11},
		{`000\.000\.000\-00`, 1, 11},
		{`000"."000"."000"-"00;@`, 1, 11},
		{`000,000,000-00`, 1, 11},
		{`000.000.000-00`, 1, 11},
		{`00000\-000`, 1, 8},
		{`00.000-000`, 1, 8},
		{`[$-416]00000\-000_)`, 0, 8},
		{cpfOrCNPJ, 99999999999, 11},
		{cpfOrCNPJ, 191000000199, 14},
		{`00000`, 1.5, 0},
		{`00000`, -1, 0},
		{`General`, 1, 0},
		{`0`, 1, 0},
		{`0.00`, 1, 0},
		{`0.00-`, 1, 0},
		{`"R$"\ 000.00`, 1, 0},
		{`#,##0.00`, 1, 0},
		{`00%`, 1, 0},
		{`00E+00`, 1, 0},
		{`000,`, 1, 0},
		{`0;00`, 1, 0},
	} {
		format := numfmt.Parse(c.code)
		if got := format.Cell(1, c.value, false); got != (workbook.Cell{Col: 1, Kind: workbook.Number, Number: c.value, Pad: c.want}) {
			t.Errorf("%v under %s: got %+v, want a pad of %d", c.value, c.code, got, c.want)
		}
	}
}

func TestDates(t *testing.T) {
	for _, c := range []struct {
		code  string
		value float64
		want  string
	}{
		{`dd/mm/yyyy`, 45385, "date 2024-04-03"},
		{`[$-416]mmmm\ "de"\ yy;@`, 45385.5, "datetime 2024-04-03T12:00:00"},
		{`DD/MM/YYYY HH:MM`, 45385.99999999999, "date 2024-04-04"},
		{`mmm`, 59, "date 1900-02-28"},
		{`d`, 61, "date 1900-03-01"},
		{`d`, 2958465, "date 9999-12-31"},
		{`h:mm AM/PM`, 0, "time 00:00:00"},
		{`mm:ss.00`, 0.5, "time 12:00:00"},
		{`[h]:mm`, 1.5, "duration PT129600S"},
		{`[mm]:ss`, -0.5, "duration -PT43200S"},
		{`d`, 0, "number "},
		{`d`, -1, "number "},
		{`d`, 2958466, "number "},
		{`General`, 45385, "number "},
		{`General" dias"`, 45385, "number "},
		{`0 dias`, 45385, "number "},
		{`[Red][$R$-416]\ #,##0.00`, 45385, "number "},
		{`_-"R$"\ * #,##0.00_-;\-"R$"\ * #,##0.00_-;_-"R$"\ * "-"??_-;_-@_-`, 45385, "number "},
		{`@`, 45385, "number "},
	} {
		format := numfmt.Parse(c.code)
		if cell := format.Cell(1, c.value, false); cell.Kind.String()+" "+cell.ISO() != c.want {
			t.Errorf("%v under %s: got %v %s, want %s", c.value, c.code, cell.Kind, cell.ISO(), c.want)
		}
	}
}
