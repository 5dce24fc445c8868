// Package usage marks the errors that are mistakes in what was asked, as opposed
// to failures. The command line exits with 2 for them.
package usage

import (
	"errors"
	"fmt"
)

type mistake struct{ error }

// Errorf returns a mistake in a request. Its text should name the remedy.
func Errorf(format string, args ...any) error { return mistake{fmt.Errorf(format, args...)} }

// Is reports whether the error is, or wraps, one that Errorf made.
func Is(err error) bool { return errors.As(err, &mistake{}) }
