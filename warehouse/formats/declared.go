package formats

import "slices"

// HasDeclaredColumns reports whether Hive takes the columns of a SerDe's tables from the catalog, and not from the SerDe.
func HasDeclaredColumns(serDe string) bool {
	return slices.Contains([]string{
		"", LazySimpleSerDe, LazyBinarySerDe, ColumnarSerDe, BinaryColumnarSerDe, ORCSerDe, ParquetSerDe, CSVSerDe,
		hiveSerDes + "MetadataTypedColumnsetSerDe",
	}, serDe)
}
