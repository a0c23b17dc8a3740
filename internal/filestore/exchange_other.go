//go:build !linux && !darwin

package filestore

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
