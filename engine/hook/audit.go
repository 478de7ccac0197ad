package hook

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/skepdb/skep/settings"
)

func newAudit(values settings.Values, dataDir string) Hook {
	log := newJSONLog(dataDir, settings.AuditLog.Get(values))
	return func(_ context.Context, event *Event) error { return log.add(event) }
}

// A jsonLog is the path of a file of one JSON value a line. It is opened for each, so that it can be rotated.
type jsonLog string

func newJSONLog(dataDir, name string) jsonLog {
	if filepath.IsAbs(name) {
		return jsonLog(name)
	}
	return jsonLog(filepath.Join(dataDir, name))
}

func (l jsonLog) add(value any) error {
	file, err := os.OpenFile(string(l), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The encoder makes one write, which O_APPEND keeps whole among those of other statements.
	return errors.Join(json.NewEncoder(file).Encode(value), file.Close())
}
