package metastore

import (
	"path/filepath"
	"strings"
	"testing"
)

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestAFailedUpdateChangesNothing(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "odd name?#%.db"))
	err := s.Update(SurviveCrash, func(tx *Tx) {
		tx.PutDatabase(&Database{Name: "d"})
		tx.InsertTable(&Table{Database: "d", Name: "t"})
		tx.InsertTable(&Table{Database: "d", Name: "t"})
	})
	if d, _ := s.Database(t.Context(), "d"); err == nil || d != nil {
		t.Errorf("got %v and database %v", err, d)
	}
}

func TestABackupOfACatalogInUseOpens(t *testing.T) {
	path, backup := filepath.Join(t.TempDir(), "a.db"), filepath.Join(t.TempDir(), "b.db")
	if err := open(t, path).Update(SurviveCrash, func(tx *Tx) { tx.PutDatabase(&Database{Name: "d"}) }); err != nil {
		t.Fatal(err)
	}
	if err := Backup(t.Context(), path, backup); err != nil {
		t.Fatal(err)
	}
	if d, err := open(t, backup).Database(t.Context(), "d"); d == nil {
		t.Errorf("the backup lacks the database: %v", err)
	}
}

func TestANewerCatalogIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	err := open(t, path).Update(SurviveCrash, func(tx *Tx) { tx.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`) })
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "a newer Skep wrote it") {
		t.Errorf("got %v", err)
	}
}
