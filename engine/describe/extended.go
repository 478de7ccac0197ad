package describe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/metastore"
)

// extended adds the rows of DESCRIBE EXTENDED, which prints the Metastore API's objects as Java does.
func extended(r report, t *metastore.Table, p *metastore.Partition, parameters map[string]string) {
	r.row("")
	if p != nil {
		r.row("Detailed Partition Information", fmt.Sprintf(
			"Partition(values:%s, dbName:%s, tableName:%s, createTime:%d, lastAccessTime:%d, sd:%s, parameters:%s, catName:hive)",
			list(p.Values), t.Database, t.Name, p.CreateTime, p.LastAccessTime, javaStorage(p.Storage, p.Location), javaMap(parameters)), "")
	} else {
		temporary := either(t.Temporary, "temporary:true, ", "")
		r.row("Detailed Table Information", escape(fmt.Sprintf(
			"Table(tableName:%s, dbName:%s, owner:%s, createTime:%d, lastAccessTime:%d, retention:%d, sd:%s, partitionKeys:%s, parameters:%s, "+
				"viewOriginalText:%s, viewExpandedText:%s, tableType:%s, %srewriteEnabled:%t, catName:hive, ownerType:%s, id:%d)",
			t.Name, t.Database, orNull(t.Owner), t.CreateTime, t.LastAccessTime, t.Retention, javaStorage(t.Storage, t.Location),
			javaColumns(t.PartitionKeys), javaMap(parameters), orNull(t.ViewOriginalText), orNull(t.ViewExpandedText), t.Type, temporary,
			t.RewriteEnabled, orNull(t.OwnerType), t.ID)), "")
	}
	r.briefConstraints(t)
}

func javaMap(m map[string]string) string {
	return "{" + strings.Join(each(slices.Sorted(maps.Keys(m)), func(key string) string { return key + "=" + m[key] }), ", ") + "}"
}

func javaColumns(columns []metastore.Column) string {
	return list(each(columns, func(c metastore.Column) string {
		return fmt.Sprintf("FieldSchema(name:%s, type:%s, comment:%s)", c.Name, c.Type, orNull(c.Comment))
	}))
}

func javaStorage(s *metastore.Storage, location string) string {
	var skew metastore.Skew
	if s.Skew != nil {
		skew = *s.Skew
	}
	return fmt.Sprintf("StorageDescriptor(cols:%s, location:%s, inputFormat:%s, outputFormat:%s, compressed:%t, numBuckets:%d, "+
		"serdeInfo:SerDeInfo(name:%s, serializationLib:%s, parameters:%s), bucketCols:%s, sortCols:%s, parameters:%s, "+
		"skewedInfo:SkewedInfo(skewedColNames:%s, skewedColValues:%s, skewedColValueLocationMaps:%s), storedAsSubDirectories:%t)",
		javaColumns(s.Columns), orNull(location), orNull(s.InputFormat), orNull(s.OutputFormat), s.Compressed, s.Buckets,
		orNull(s.SerDeName), orNull(s.SerDe), javaMap(s.SerDeParameters), list(s.BucketColumns), sortColumns(s), javaMap(s.Parameters),
		list(skew.Columns), list(each(skew.Values, list)), skewLocations(skew), s.StoredAsSubDirectories)
}

func skewLocations(skew metastore.Skew) string {
	byValues := map[string]string{}
	for _, l := range skew.Locations {
		byValues[list(l.Values)] = l.Location
	}
	return javaMap(byValues)
}
