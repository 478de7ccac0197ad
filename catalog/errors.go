package catalog

import (
	"errors"

	"github.com/skepdb/skep/hiveerr"
)

// The causes of the catalog's refusals, for errors.Is.
var (
	ErrExists   = errors.New("already exists")
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
)

// ErrInUse is why a data directory cannot be opened a second time.
var ErrInUse = errors.New("in use by another Skep process")

func refuse(cause error, code hiveerr.Code, format string, args ...any) error {
	err := code.New(format, args...)
	err.Cause = cause
	return err
}

func invalid(format string, args ...any) error {
	return refuse(ErrInvalid, hiveerr.CatalogRefused, format, args...)
}

func exists(format string, args ...any) error {
	return refuse(ErrExists, hiveerr.CatalogRefused, format, args...)
}
