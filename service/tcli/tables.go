package tcli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/types"
)

var tableTypes = map[metastore.TableType]string{
	metastore.ManagedTable: "TABLE", metastore.ExternalTable: "TABLE",
	metastore.View: "VIEW", metastore.MaterializedView: "MATERIALIZED_VIEW",
}

// databases returns the names that match a pattern. An empty one matches them all.
func databases(ctx context.Context, s *session.Session, pattern *string) ([]string, error) {
	names, err := s.Catalog().VisibleDatabaseNames(ctx)
	if err != nil || pattern == nil || *pattern == "" {
		return names, err
	}
	return matching(names, pattern)
}

// eachTable visits the tables that match the patterns, passing over those that are dropped meanwhile.
func eachTable(ctx context.Context, s *session.Session, databasePattern, tablePattern *string, visit func(*metastore.Table) error) error {
	names, err := databases(ctx, s, databasePattern)
	if err != nil {
		return err
	}
	for _, database := range names {
		tables, err := s.Catalog().VisibleTableNames(ctx, database)
		if err != nil && !errors.Is(err, catalog.ErrNotFound) {
			return err
		}
		if tables, err = matching(tables, tablePattern); err != nil {
			return err
		}
		for _, name := range tables {
			t, err := s.Catalog().Table(ctx, database, name)
			if err == nil {
				err = visit(t)
			}
			if err != nil && !errors.Is(err, catalog.ErrNotFound) {
				return err
			}
		}
	}
	return nil
}

func (s *service) GetTableTypes(ctx context.Context, req *hs2.TGetTableTypesReq) (*hs2.TGetTableTypesResp, error) {
	outcome, handle := s.answer(ctx, req, hs2.TOperationType_GET_TABLE_TYPES, "TABLE_TYPE", func(_ *session.Session, r *report) error {
		for _, kind := range []metastore.TableType{metastore.ManagedTable, metastore.View, metastore.MaterializedView} {
			r.add(row{"TABLE_TYPE": tableTypes[kind]})
		}
		return nil
	})
	return &hs2.TGetTableTypesResp{Status: outcome, OperationHandle: handle}, nil
}

func (s *service) GetTables(ctx context.Context, req *hs2.TGetTablesReq) (*hs2.TGetTablesResp, error) {
	const layout = `TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS
		TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION`
	outcome, handle := s.answer(ctx, req, hs2.TOperationType_GET_TABLES, layout, func(found *session.Session, r *report) error {
		return eachTable(ctx, found, req.SchemaName, req.TableName, func(t *metastore.Table) error {
			isType := func(name string) bool {
				return strings.EqualFold(name, tableTypes[t.Type]) || strings.EqualFold(name, string(t.Type))
			}
			if len(req.TableTypes) == 0 || slices.ContainsFunc(req.TableTypes, isType) {
				r.add(row{
					"TABLE_CAT": "", "TABLE_SCHEM": t.Database, "TABLE_NAME": t.Name, "TABLE_TYPE": tableTypes[t.Type],
					"REMARKS": nullIfEmpty(t.Parameters["comment"]),
				})
			}
			return nil
		})
	})
	return &hs2.TGetTablesResp{Status: outcome, OperationHandle: handle}, nil
}

func nullIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (s *service) GetColumns(ctx context.Context, req *hs2.TGetColumnsReq) (*hs2.TGetColumnsResp, error) {
	const layout = `TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int BUFFER_LENGTH:tinyint
		DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF SQL_DATA_TYPE:int SQL_DATETIME_SUB:int
		CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:smallint
		IS_AUTO_INCREMENT`
	outcome, handle := s.answer(ctx, req, hs2.TOperationType_GET_COLUMNS, layout, func(found *session.Session, r *report) error {
		pattern, err := compilePattern(req.ColumnName)
		if err != nil {
			return err
		}
		return eachTable(ctx, found, req.SchemaName, req.TableName, func(t *metastore.Table) error {
			for i, column := range slices.Concat(t.Storage.Columns, t.PartitionKeys) {
				if pattern.MatchString(column.Name) {
					r.add(columnRow(t, column, i+1))
				}
			}
			return nil
		})
	})
	return &hs2.TGetColumnsResp{Status: outcome, OperationHandle: handle}, nil
}

func columnRow(t *metastore.Table, column metastore.Column, position int) row {
	values := row{
		"TABLE_SCHEM": t.Database, "TABLE_NAME": t.Name, "COLUMN_NAME": column.Name, "DATA_TYPE": sqlOther, "TYPE_NAME": column.Type,
		"NULLABLE": 1, "IS_NULLABLE": "YES", "REMARKS": nullIfEmpty(column.Comment), "ORDINAL_POSITION": position, "IS_AUTO_INCREMENT": "NO",
	}
	if parsed, err := types.Parse(column.Type); err == nil { // One odd type should not hide a whole schema.
		info := infoOf(parsed)
		values["DATA_TYPE"], values["COLUMN_SIZE"] = info.sqlType, info.size
		values["DECIMAL_DIGITS"], values["NUM_PREC_RADIX"] = info.digits, info.radix()
		if parsed.IsPrimitive() {
			values["TYPE_NAME"] = info.name()
		}
	}
	if slices.ContainsFunc(constraints(t, metastore.PrimaryKey), func(key metastore.Constraint) bool {
		return slices.Contains(key.Columns, column.Name)
	}) {
		values["NULLABLE"], values["IS_NULLABLE"] = 0, "NO"
	}
	return values
}

func constraints(t *metastore.Table, kind metastore.ConstraintKind) []metastore.Constraint {
	return slices.DeleteFunc(slices.Clone(t.Constraints), func(c metastore.Constraint) bool { return c.Kind != kind })
}

// exactly returns the pattern that matches only the name, or every name if none is given.
func exactly(name string) *string {
	return unless(name == "", strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`, "*", `\*`, "|", `\|`, ".", `\.`).Replace(name))
}

// The two calls about keys have no operation type of their own, and Hive gives them this one.
const keysOperation = hs2.TOperationType_GET_FUNCTIONS

func (s *service) GetPrimaryKeys(ctx context.Context, req *hs2.TGetPrimaryKeysReq) (*hs2.TGetPrimaryKeysResp, error) {
	const layout = "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME"
	outcome, handle := s.answer(ctx, req, keysOperation, layout, func(found *session.Session, r *report) error {
		return eachTable(ctx, found, exactly(req.GetSchemaName()), exactly(req.GetTableName()), func(t *metastore.Table) error {
			for _, key := range constraints(t, metastore.PrimaryKey) {
				for i, column := range key.Columns {
					r.add(row{"TABLE_SCHEM": t.Database, "TABLE_NAME": t.Name, "COLUMN_NAME": column, "KEY_SEQ": i + 1, "PK_NAME": key.Name})
				}
			}
			return nil
		})
	})
	return &hs2.TGetPrimaryKeysResp{Status: outcome, OperationHandle: handle}, nil
}

func (s *service) GetCrossReference(ctx context.Context, req *hs2.TGetCrossReferenceReq) (*hs2.TGetCrossReferenceResp, error) {
	// KEQ_SEQ is Hive's spelling.
	const layout = `PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
		KEQ_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME DEFERRABILITY:int`
	wanted := func(asked, name string) bool { return asked == "" || strings.EqualFold(asked, name) }
	outcome, handle := s.answer(ctx, req, keysOperation, layout, func(found *session.Session, r *report) error {
		return eachTable(ctx, found, exactly(req.GetForeignSchemaName()), exactly(req.GetForeignTableName()), func(t *metastore.Table) error {
			for _, key := range constraints(t, metastore.ForeignKey) {
				if !wanted(req.GetParentSchemaName(), key.ParentDatabase) || !wanted(req.GetParentTableName(), key.ParentTable) {
					continue
				}
				for i, column := range key.Columns {
					r.add(row{
						"PKTABLE_SCHEM": key.ParentDatabase, "PKTABLE_NAME": key.ParentTable, "PKCOLUMN_NAME": key.ParentColumns[i],
						"FKTABLE_SCHEM": t.Database, "FKTABLE_NAME": t.Name, "FKCOLUMN_NAME": column, "KEQ_SEQ": i + 1,
						"UPDATE_RULE": 0, "DELETE_RULE": 0, "FK_NAME": key.Name, "PK_NAME": key.ParentKey, "DEFERRABILITY": 0,
					})
				}
			}
			return nil
		})
	})
	return &hs2.TGetCrossReferenceResp{Status: outcome, OperationHandle: handle}, nil
}
