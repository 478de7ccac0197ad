package spark

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse"
)

func readsPartitions(n *plan.Scan) bool {
	return slices.ContainsFunc(n.Output, func(c plan.ScanColumn) bool { return c.Source == plan.FromPartition })
}

func partitionFields(n *plan.Scan) []string {
	fields := make([]string, len(n.PartitionKeys))
	for i, key := range n.PartitionKeys {
		fields[i] = lower.Name(n.Table.PartitionKeys[i].Name) + " " + lower.TypeName(key.Type)
	}
	return fields
}

// sparkDefaultPartition is the value in a folder's name that Spark takes for NULL.
const sparkDefaultPartition = "__HIVE_DEFAULT_PARTITION__"

// partitionBase returns the folder under which a file's path spells just the values that the catalog has for its
// partition, or nothing. Spark can then take them from the path, and skip the partitions that a join rules out.
func partitionBase(n *plan.Scan, group *plan.FileGroup, file plan.ScanFile, r *reading) string {
	folder := filepath.Dir(file.Path)
	if !strings.Contains(filepath.Base(folder), "=") { // such as a transactional table's delta
		folder = filepath.Dir(folder)
	}
	for i, key := range slices.Backward(n.Table.PartitionKeys) {
		v, row := group.PartitionValues.Columns[i], file.Partition
		var value string
		switch kind := v.Type.Kind; {
		case v.IsNull(row):
			value = sparkDefaultPartition
		case v.Type.IsText() && v.Strings[row] != sparkDefaultPartition:
			value = v.Strings[row]
		case kind == types.KindDecimal:
			value = string(convert.AppendShortDecimal(nil, v.Decimals[row], v.Type.Scale))
		case v.Type.IsInteger(), kind == types.KindBoolean, kind == types.KindDate:
			value = string(convert.AppendText(nil, v, row, nil))
		}
		taken := slices.ContainsFunc(r.fields, func(field string) bool { return strings.HasPrefix(strings.ToLower(field), lower.Name(key.Name)+" ") })
		if value == "" || taken || r.ownFieldsOnly || warehouse.Hidden(key.Name) || filepath.Base(folder) != warehouse.PartitionName([]string{key.Name}, []string{value}) {
			return ""
		}
		folder = filepath.Dir(folder)
	}
	return folder
}
