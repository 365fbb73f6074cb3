package config

import (
	"fmt"
	"time"
)

const monthLayout = "2006-01"

// Month is a calendar month written YYYY-MM.
type Month string

// Time returns the month's first instant in UTC; the zero time if it is malformed.
func (m Month) Time() time.Time {
	t, _ := time.Parse(monthLayout, string(m))
	return t
}

// UnmarshalText accepts only YYYY-MM.
func (m *Month) UnmarshalText(text []byte) error {
	if _, err := time.Parse(monthLayout, string(text)); err != nil {
		return fmt.Errorf("%q is not a month; write it like 2023-01", text)
	}
	*m = Month(text)
	return nil
}
