package ddl

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse/formats"
)

// storageRevision returns a change to where or how rows are stored.
func (a alteration) storageRevision(action syntax.Alteration) (revision, error) {
	switch action := action.(type) {
	case *syntax.SetSerDe:
		return revision{operation: "SERIALIZER", partial: true, apply: func(t *metastore.Table) error {
			if a.guardsFiles() && t.Storage.SerDe == formats.ORCSerDe && action.Class != formats.ORCSerDe {
				return hiveerr.ChangeSerDe.New("%s. File format may be incompatible", t.QualifiedName())
			}
			if err := a.changeSerDe(t, action.Class); err != nil {
				return err
			}
			setProperties(t.Storage.SerDeParameters, action.Properties)
			return a.checkSchema(t)
		}}, checkClass(action.Class)
	case *syntax.SetFileFormat:
		return a.changeFileFormat(action)
	case *syntax.SetLocation:
		if isRelative(action.Path) {
			return revision{}, hiveerr.RelativeLocation.New("'%s'", action.Path)
		}
		return revision{operation: "LOCATION", writes: paths(action.Path), apply: func(t *metastore.Table) error {
			t.Location = action.Path
			return nil
		}}, nil
	case *syntax.SetBuckets:
		return a.changeBuckets(action.Buckets)
	case *syntax.NotSorted:
		return revision{operation: "CLUSTER_SORT", apply: func(t *metastore.Table) error {
			t.Storage.SortColumns = nil
			return nil
		}}, nil
	case *syntax.SetSkew:
		return revision{operation: "SKEWED", apply: func(t *metastore.Table) error { return setSkew(t.Storage, action.Skew) }}, nil
	case *syntax.SetSkewLocations:
		return a.setSkewLocations(action.Locations)
	case *syntax.NotStoredAsDirectories:
		if a.table.Storage.Skew == nil {
			return revision{}, hiveerr.NotSkewed.New("%s", a.table.QualifiedName())
		}
		return revision{operation: "SKEWED", apply: func(t *metastore.Table) error {
			t.Storage.StoredAsSubDirectories = false
			return nil
		}}, nil
	}
	return revision{}, hiveerr.Unsupported("The alteration %T", action)
}

// guardsFiles reports whether alterations are refused after which the table's ORC or Parquet files would be misread.
func (a alteration) guardsFiles() bool {
	return a.enabled(settings.SchemaEvolution) || a.table.IsTransactional()
}

// changeSerDe keeps the columns that an Avro schema gave a table, once that no longer counts.
func (a alteration) changeSerDe(t *metastore.Table, class string) (err error) {
	if a.clause == nil && t.Storage.SerDe == formats.AvroSerDe && class != formats.AvroSerDe {
		err = a.deriveColumns(t)
	}
	t.Storage.SerDe = class
	return err
}

func (a alteration) changeFileFormat(action *syntax.SetFileFormat) (revision, error) {
	to := &metastore.Storage{SerDe: action.SerDe}
	err := a.setFileFormat(to, action.Format)
	return revision{operation: "FILEFORMAT", partial: true, apply: func(t *metastore.Table) error {
		if a.guardsFiles() && t.Storage.InputFormat == formats.ORCInput && to.InputFormat != formats.ORCInput {
			return hiveerr.ChangeFileFormat.New("%s", t.QualifiedName())
		}
		err := a.changeSerDe(t, to.SerDe)
		t.Storage.InputFormat, t.Storage.OutputFormat = to.InputFormat, to.OutputFormat
		return cmp.Or(err, a.checkSchema(t))
	}}, cmp.Or(err, checkClass(to.SerDe))
}

// setSkewLocations records folders for other readers. Skep reads all that lies under a partition's own.
func (a alteration) setSkewLocations(given []syntax.SkewLocation) (revision, error) {
	r := revision{operation: "ALTERTBLPART_SKEWED_LOCATION"}
	var locations []metastore.SkewLocation
	for _, l := range given {
		_, location, err := a.Catalog.Warehouse().Locate(l.Path)
		if err != nil {
			return r, err
		}
		locations = append(locations, metastore.SkewLocation{Values: skewValues(l.Values), Location: location})
		r.writes = append(r.writes, paths(l.Path)...)
	}
	r.apply = func(t *metastore.Table) error {
		skew := t.Storage.Skew
		if skew == nil {
			return hiveerr.NotSkewed.New("%s", t.QualifiedName())
		}
		for _, l := range locations {
			others := slices.DeleteFunc(skew.Locations, func(old metastore.SkewLocation) bool { return slices.Equal(old.Values, l.Values) })
			skew.Locations = append(others, l) //nolint:gocritic // others is what is left of the same slice.
		}
		return nil
	}
	return r, nil
}

func (a alteration) changeBuckets(b *syntax.Buckets) (revision, error) {
	if b == nil || b.Columns != nil {
		return revision{operation: "CLUSTER_SORT", apply: func(t *metastore.Table) error { return setBuckets(t.Storage, b) }}, nil
	}
	if len(a.table.Storage.BucketColumns) == 0 {
		return revision{}, hiveerr.NotBucketed.New("")
	}
	return revision{operation: "BUCKETNUM", apply: func(t *metastore.Table) error { return setBucketCount(t.Storage, b.Count) }}, nil
}
