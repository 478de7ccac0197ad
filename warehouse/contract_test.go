package warehouse_test

import (
	"testing"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/storetest"
)

func TestContract(t *testing.T) {
	private := t.TempDir()
	w, err := warehouse.New(warehouse.Local, warehouse.Layout{Root: t.TempDir(), Private: private, Temporary: private})
	if err != nil {
		t.Fatal(err)
	}
	storetest.Contract(t, w)
}
