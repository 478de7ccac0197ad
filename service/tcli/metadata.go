package tcli

import (
	"context"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/gen-go/hs2"
	"github.com/skepdb/skep/session"
	"github.com/skepdb/skep/types"
)

// A report is the answer to a question about the catalog, in the columns that JDBC's DatabaseMetaData has for it.
type report struct {
	columns []types.Field
	rows    *batch.Batch
}

// newReport takes column names with spaces between. A column is a string unless it is written name:type.
func newReport(layout string) *report {
	kinds := map[string]types.T{"": types.String, "boolean": types.Boolean, "tinyint": types.TinyInt, "smallint": types.SmallInt, "int": types.Int}
	r := &report{}
	for column := range strings.FieldsSeq(layout) {
		name, kind, _ := strings.Cut(column, ":")
		r.columns = append(r.columns, types.Field{Name: name, Type: kinds[kind]})
	}
	r.rows = batch.New(r.columns, 0)
	return r
}

// A row has values by column name. The columns left out are NULL.
type row map[string]any

func (r *report) add(values row) {
	r.rows.Len++
	for i, v := range r.rows.Columns {
		at := v.Grow(1)
		switch value := values[r.columns[i].Name].(type) {
		case string:
			v.Strings[at] = value
		case int:
			v.Ints[at] = int64(value)
		case bool:
			v.Bools[at] = value
		default:
			v.SetNull(at)
		}
	}
}

// answer starts an operation whose result is the report that fill makes.
func (s *service) answer(
	ctx context.Context, req sessionRequest, kind hs2.TOperationType, layout string, fill func(*session.Session, *report) error,
) (*hs2.TStatus, *hs2.TOperationHandle) {
	found, err := s.session(ctx, req)
	if err != nil {
		return status(err), nil
	}
	r := newReport(layout)
	if err := fill(found, r); err != nil {
		return status(err), nil
	}
	op, err := found.Answer(ctx, r.columns, r.rows)
	if err != nil {
		return status(err), nil
	}
	return status(nil), operationHandle(op, kind)
}

func (s *service) GetTypeInfo(ctx context.Context, req *hs2.TGetTypeInfoReq) (*hs2.TGetTypeInfoResp, error) {
	const layout = `TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:smallint
		CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean
		LOCAL_TYPE_NAME MINIMUM_SCALE:smallint MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int`
	const searchable = 3
	outcome, handle := s.answer(ctx, req, hs2.TOperationType_GET_TYPE_INFO, layout, func(_ *session.Session, r *report) error {
		for _, info := range typeInfos {
			t := types.T{Kind: info.kind}
			values := row{
				"TYPE_NAME": info.name(), "DATA_TYPE": info.sqlType, "NULLABLE": 1, "CASE_SENSITIVE": t.Kind == types.KindString,
				"SEARCHABLE": 0, "UNSIGNED_ATTRIBUTE": !t.IsNumeric(), "FIXED_PREC_SCALE": false, "AUTO_INCREMENT": false,
				"MINIMUM_SCALE": 0, "MAXIMUM_SCALE": 0, "NUM_PREC_RADIX": info.radix(),
			}
			if t.IsNumeric() {
				values["PRECISION"] = info.size
			}
			if t.IsPrimitive() {
				values["SEARCHABLE"] = searchable
			}
			r.add(values)
		}
		return nil
	})
	return &hs2.TGetTypeInfoResp{Status: outcome, OperationHandle: handle}, nil
}

func (s *service) GetCatalogs(ctx context.Context, req *hs2.TGetCatalogsReq) (*hs2.TGetCatalogsResp, error) {
	outcome, handle := s.answer(ctx, req, hs2.TOperationType_GET_CATALOGS, "TABLE_CAT", func(*session.Session, *report) error { return nil })
	return &hs2.TGetCatalogsResp{Status: outcome, OperationHandle: handle}, nil
}

func (s *service) GetSchemas(ctx context.Context, req *hs2.TGetSchemasReq) (*hs2.TGetSchemasResp, error) {
	outcome, handle := s.answer(ctx, req, hs2.TOperationType_GET_SCHEMAS, "TABLE_SCHEM TABLE_CATALOG", func(found *session.Session, r *report) error {
		names, err := databases(ctx, found, req.SchemaName)
		for _, name := range names {
			r.add(row{"TABLE_SCHEM": name, "TABLE_CATALOG": ""})
		}
		return err
	})
	return &hs2.TGetSchemasResp{Status: outcome, OperationHandle: handle}, nil
}

func (s *service) GetFunctions(ctx context.Context, req *hs2.TGetFunctionsReq) (*hs2.TGetFunctionsResp, error) {
	const layout = "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME"
	const givesValue, givesTable = 1, 2
	outcome, handle := s.answer(ctx, req, hs2.TOperationType_GET_FUNCTIONS, layout, func(_ *session.Session, r *report) error {
		names, err := matching(function.Names(), unless(req.FunctionName == "", req.FunctionName))
		for _, name := range names {
			f := function.Lookup(name)
			values := row{"FUNCTION_NAME": name, "REMARKS": f.Doc, "FUNCTION_TYPE": givesValue, "SPECIFIC_NAME": f.Name}
			if f.Kind == function.Table {
				values["FUNCTION_TYPE"] = givesTable
			}
			r.add(values)
		}
		return err
	})
	return &hs2.TGetFunctionsResp{Status: outcome, OperationHandle: handle}, nil
}
