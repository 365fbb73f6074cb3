package web

import "github.com/minc-etl/minc-etl/internal/coverage"

// segment is a part of the bar of account-months, placed in percent.
type segment struct {
	Class, Label string
	Count        int64
	From, Width  float64
}

func stack(months coverage.Months) []segment {
	segments := []segment{
		{Class: "step3", Label: "with data", Count: months.WithData},
		{Class: "step1", Label: "empty", Count: months.Empty},
		{Class: "invalid", Label: "of an account that the bank does not know", Count: months.Invalid},
		{Class: "errors", Label: "failed", Count: months.Failed},
		{Class: "step0", Label: "not yet asked", Count: months.NotAsked},
	}
	// Each reaches the end, under those after it, so that rounding leaves no seam.
	var before int64
	for i := range segments {
		if segments[i].Count > 0 {
			segments[i].From, segments[i].Width = share(before, months.Total()), 100
		}
		before += segments[i].Count
	}
	return segments
}
