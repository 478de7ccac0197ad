package cases

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/engine/driver"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

// answer runs a statement, and returns its lines as a .case file has them.
func answer(ctx context.Context, session *driver.Driver, statement string) []string {
	x, err := session.Compile(ctx, statement, driver.Options{})
	if err != nil {
		return failure(err)
	}
	defer x.Close()
	rows, err := x.Run(ctx)
	if err != nil {
		return failure(err)
	} else if rows == nil {
		return nil
	}
	cells := make([]string, len(x.Columns()))
	for i, column := range x.Columns() {
		cells[i] = column.Name + ":" + typeName(column.Type)
	}
	lines := []string{strings.Join(cells, "\t")}
	err = task.Drain(rows, func(b *batch.Batch) error {
		for row := range b.Len {
			for i, column := range b.Columns {
				cells[i] = cell(column, row, x.Zone())
			}
			lines = append(lines, strings.Join(cells, "\t"))
		}
		return nil
	})
	if err != nil {
		return failure(err)
	}
	return lines
}

func failure(err error) []string {
	code := hiveerr.Generic
	if coded, ok := errors.AsType[*hiveerr.Error](err); ok {
		code = coded.Code
	}
	return []string{fmt.Sprintf("ERROR %s %d %v", code.SQLState, code.Num, err)}
}

// wireNames are the types that Thrift's TTypeId names otherwise than HiveQL does.
var wireNames = map[types.Kind]string{
	types.KindVoid: "null", types.KindArray: "array", types.KindMap: "map", types.KindStruct: "struct",
	types.KindUnion: "union", types.KindTimestampTZ: "type22",
}

func typeName(t types.T) string {
	if name, ok := wireNames[t.Kind]; ok {
		return name
	}
	return t.String()
}

var escapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func cell(v *batch.Vector, row int, zone *time.Location) string {
	switch {
	case v.IsNull(row):
		return "NULL"
	case v.Type.Kind == types.KindBinary:
		return fmt.Sprintf("x'%x'", v.Strings[row])
	case !v.Type.IsPrimitive():
		return `"` + escapes.Replace(string(convert.AppendJSON(nil, v, row, zone))) + `"`
	}
	text := string(convert.AppendText(nil, v, row, zone))
	switch {
	case v.Type.IsFloating():
		f, _ := strconv.ParseFloat(text, 64) // Hive widens a float through its text.
		return pythonFloat(f)
	case v.Type.IsInteger() || v.Type.Kind == types.KindBoolean:
		return text
	}
	return `"` + escapes.Replace(text) + `"`
}

// pythonFloat spells a number as the program that recorded the answers does.
func pythonFloat(f float64) string {
	if size := math.Abs(f); size != 0 && !(size >= 1e-4 && size < 1e16) {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(f, 'e', -1, 64)), "+")
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
