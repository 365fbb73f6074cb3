package config

import "fmt"

// Error is a fault in the settings. A command that meets one exits with status 2.
type Error struct {
	// Key is the setting, variable or file at fault.
	Key string
	Err error
}

// Errorf reports a fault in the setting key.
func Errorf(key, format string, args ...any) error {
	return &Error{Key: key, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string { return e.Key + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }
