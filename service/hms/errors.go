package hms

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/hiveerr"
)

// An exception is a failure that clients know by its type.
type exception struct{ kind, message string }

func (e *exception) Error() string { return e.message }

func raise(kind, format string, args ...any) error {
	return &exception{kind, fmt.Sprintf(format, args...)}
}

func missing(what string) error { return raise("InvalidObject", "The call names no %s", what) }

// exceptionFor returns the ID of the method's first exception that fits an error, or 0 if it declares none that does.
func (m *method) exceptionFor(err error) int {
	var fitting []string
	e, raised := errors.AsType[*exception](err)
	switch {
	case raised:
		fitting = []string{e.kind}
	case hiveerr.Is(err, hiveerr.DatabaseNotFound):
		fitting = []string{"NoSuchObject", "UnknownDB", "InvalidObject", "InvalidOperation"}
	case errors.Is(err, catalog.ErrNotFound):
		fitting = []string{"NoSuchObject", "UnknownTable", "InvalidObject", "InvalidOperation"}
	case errors.Is(err, catalog.ErrExists):
		fitting = []string{"AlreadyExists", "InvalidOperation"}
	case errors.Is(err, catalog.ErrInvalid):
		fitting = []string{"InvalidObject", "InvalidOperation"}
	}
	if at := slices.IndexFunc(m.exceptions, func(kind string) bool { return slices.Contains(fitting, kind) }); at >= 0 {
		return at + 1
	}
	return slices.Index(m.exceptions, "Meta") + 1
}

// describe words an error as Hive's metastore does, without the numbers that belong to SQL.
func describe(err error) string {
	e, known := errors.AsType[*hiveerr.Error](err)
	switch {
	case !known:
		return err.Error()
	case e.Code == hiveerr.TableNotFound:
		return "hive." + e.Detail + " table not found"
	case e.Code == hiveerr.DatabaseNotFound:
		return "There is no database named hive." + e.Detail
	}
	plain := *e
	plain.Code.Num = hiveerr.Generic.Num
	return plain.Error()
}
