// Package usage marks the errors that the user can mend by asking differently. The command exits 2 for them.
package usage

import (
	"errors"
	"fmt"

	"github.com/yoink-browser/yoink/crawl"
)

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Errorf returns a usage error.
func Errorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Wrap marks err as a usage error.
func Wrap(err error) error { return usageError{err} }

// Is reports whether err is a usage error, or the library's refusal of its options.
func Is(err error) bool {
	_, marked := errors.AsType[usageError](err)
	return marked || errors.Is(err, crawl.ErrOptions)
}
