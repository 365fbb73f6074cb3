package numfmt

import (
	"math"
	"strings"
	"time"

	"github.com/minc-etl/minc-etl/internal/workbook"
)

const (
	day         = 86400
	serial1970  = 25569   // 1970-01-01 in the 1900 system
	serial10000 = 2958466 // the first day that Excel cannot show
	days1904    = 1462    // from one system's start to the other's
)

// serial converts a count of days, to the millisecond.
func (f *Format) serial(days float64, epoch1904 bool) (workbook.Cell, bool) {
	millis := math.Round(days * day * 1000)
	switch {
	case f.class == elapsed:
		return workbook.Cell{Kind: workbook.Duration, Number: millis / 1000}, math.Abs(days) < serial10000
	case !(days >= 0), days == 0 && f.class == date && !epoch1904: // a formula's zero is no date
		return workbook.Cell{}, false
	case millis < day*1000 && (f.class == clock || !epoch1904):
		return workbook.Cell{Kind: workbook.Time, Number: millis / 1000}, true
	case epoch1904:
		millis += days1904 * day * 1000
	case millis < 60*day*1000: // before the 29 February 1900 that Excel believes in
		millis += day * 1000
	}
	return moment(millis - serial1970*day*1000), millis < serial10000*day*1000
}

func moment(unixMillis float64) workbook.Cell {
	if int64(unixMillis)%(day*1000) == 0 {
		return workbook.Cell{Kind: workbook.Date, Number: unixMillis / 1000}
	}
	return workbook.Cell{Kind: workbook.DateTime, Number: unixMillis / 1000}
}

var isoLayouts = []string{
	time.DateOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04", time.DateTime, "2006-01-02Z07:00",
	time.TimeOnly, "T15:04:05", "15:04:05Z07:00",
}

// ISO reads an ISO 8601 date, date-time or time. A zone is dropped: a sheet
// shows the clock time as it was written.
func (f *Format) ISO(col int, text string) (workbook.Cell, bool) {
	text = strings.TrimSpace(text)
	for _, layout := range isoLayouts {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		_, zone := t.Zone()
		millis := float64(t.Round(time.Millisecond).UnixMilli() + int64(zone)*1000)
		cell := moment(millis)
		// Excel writes a bare time on the day before its calendar starts.
		timeOnly := !strings.Contains(layout, "2006") || t.Year() == 1899 && t.YearDay() >= 364
		if timeOnly {
			cell = workbook.Cell{Kind: workbook.Time, Number: math.Mod(math.Mod(millis, day*1000)+day*1000, day*1000) / 1000}
		}
		if f.class == elapsed {
			if cell.Kind = workbook.Duration; !timeOnly {
				cell.Number += serial1970 * day
				if cell.Number < 61*day {
					cell.Number -= day
				}
			}
		}
		cell.Col = col
		return cell, true
	}
	return workbook.Cell{}, false
}
