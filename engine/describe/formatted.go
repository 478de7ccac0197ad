package describe

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/skepdb/skep/metastore"
)

// formatted adds the sections of DESCRIBE FORMATTED.
func formatted(r report, t *metastore.Table, p *metastore.Partition, parameters map[string]string) {
	if p == nil {
		r.tableDetails(t, parameters)
		r.storage(t.Storage)
		r.viewDetails(t)
	} else if r.partitionDetails(t, p); t.Type != metastore.View {
		r.storage(p.Storage)
	}
	r.constraints(t)
}

func formatTime(seconds int64) string {
	if seconds == 0 {
		return "UNKNOWN"
	}
	return time.Unix(seconds, 0).Format("Mon Jan 02 15:04:05 MST 2006")
}

func (r report) tableDetails(t *metastore.Table, parameters map[string]string) {
	r.section("Detailed Table Information")
	r.field("Database:", t.Database)
	r.field("OwnerType:", orNull(t.OwnerType))
	r.field("Owner:", orNull(t.Owner))
	r.field("CreateTime:", formatTime(t.CreateTime))
	r.field("LastAccessTime:", formatTime(t.LastAccessTime))
	r.field("Retention:", strconv.Itoa(int(t.Retention)))
	if t.Type != metastore.View {
		r.field("Location:", t.Location)
	}
	r.field("Table Type:", string(t.Type))
	r.parameters("Table Parameters:", parameters, escape)
}

func (r report) partitionDetails(t *metastore.Table, p *metastore.Partition) {
	r.section("Detailed Partition Information")
	r.field("Partition Value:", list(p.Values))
	r.field("Database:", t.Database)
	r.field("Table:", t.Name)
	r.field("CreateTime:", formatTime(p.CreateTime))
	r.field("LastAccessTime:", formatTime(p.LastAccessTime))
	r.field("Location:", orNull(p.Location))
	r.parameters("Partition Parameters:", p.Parameters, escapeToASCII)
}

func escapeToASCII(text string) string { return escapeUnprintable(escape(text)) }

func (r report) parameters(title string, parameters map[string]string, spell func(string) string) {
	if len(parameters) > 0 {
		r.row(title)
	}
	for _, key := range slices.Sorted(maps.Keys(parameters)) {
		if value := parameters[key]; key != "created_with_ctas" && (key != "numFilesErasureCoded" || value != "0") {
			r.row("", pad(key), pad(spell(value)))
		}
	}
}

func (r report) storage(s *metastore.Storage) {
	r.section("Storage Information")
	r.field("SerDe Library:", orNull(s.SerDe))
	r.field("InputFormat:", orNull(s.InputFormat))
	r.field("OutputFormat:", orNull(s.OutputFormat))
	r.field("Compressed:", yesNo(s.Compressed))
	r.field("Num Buckets:", strconv.Itoa(int(s.Buckets)))
	r.field("Bucket Columns:", list(s.BucketColumns))
	r.field("Sort Columns:", sortColumns(s))
	if s.StoredAsSubDirectories {
		r.field("Stored As SubDirectories:", "Yes")
	}
	if s.Skew != nil && len(s.Skew.Columns) > 0 {
		r.field("Skewed Columns:", list(slices.Sorted(slices.Values(s.Skew.Columns))))
		r.field("Skewed Values:", list(each(slices.SortedFunc(slices.Values(s.Skew.Values), slices.Compare), list)))
		if len(s.Skew.Locations) > 0 {
			r.field("Skewed Value to Path:", skewLocations(*s.Skew))
		}
	}
	r.parameters("Storage Desc Params:", s.SerDeParameters, escapeToASCII)
}

func sortColumns(s *metastore.Storage) string {
	return list(each(s.SortColumns, func(key metastore.SortColumn) string {
		return "Order(col:" + key.Name + ", order:" + either(key.Descending, "0", "1") + ")"
	}))
}

func (r report) viewDetails(t *metastore.Table) {
	switch t.Type {
	case metastore.View:
		r.section("View Information")
	case metastore.MaterializedView:
		r.section("Materialized View Information")
	default:
		return
	}
	r.field("Original Query:", t.ViewOriginalText)
	r.field("Expanded Query:", t.ViewExpandedText)
	if t.Type == metastore.MaterializedView {
		r.field("Rewrite Enabled:", yesNo(t.RewriteEnabled))
		r.field("Outdated for Rewriting:", "Unknown")
		r.section("Materialized View Source table information")
		r.row("Table name", "Snapshot")
		for _, name := range t.Sources {
			r.row(name, "N/A")
		}
	}
}
