package lower

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/types"
)

// Quote prints text as a string literal. It escapes all that Spark or a template could take for more than text.
func Quote(s string) string {
	var sql strings.Builder
	sql.WriteByte('\'')
	for _, r := range s {
		switch {
		case r == '\\':
			sql.WriteString(`\\`)
		case r < ' ' || r == '\'' || r == '$':
			fmt.Fprintf(&sql, `\u%04x`, r)
		default:
			sql.WriteRune(r)
		}
	}
	sql.WriteByte('\'')
	return sql.String()
}

// maxSeconds is how far from 1970 a timestamp can lie: Spark counts microseconds in 64 bits.
const maxSeconds = 9_223_372_000_000

// Literal prints one row of a vector as a constant of its type.
func (p *Printer) Literal(v *batch.Vector, row int) string {
	t := v.Type
	if v.IsNull(row) {
		return cast("NULL", t)
	}
	switch t.Kind {
	case types.KindBoolean:
		return strconv.FormatBool(v.Bools[row])
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt, types.KindIntervalYearMonth:
		return integerLiteral(v.Ints[row], t.Kind)
	case types.KindFloat, types.KindDouble:
		return cast("'"+strconv.FormatFloat(v.Floats[row], 'g', -1, convert.Bits(t.Kind))+"'", t)
	case types.KindDecimal:
		return cast(string(convert.AppendDecimal(nil, v.Decimals[row], t.Scale))+"BD", t)
	case types.KindString, types.KindChar, types.KindVarchar:
		return Quote(v.Strings[row])
	case types.KindBinary:
		return "X'" + hex.EncodeToString([]byte(v.Strings[row])) + "'"
	case types.KindDate:
		return fmt.Sprintf("date_from_unix_date(%d)", v.Ints[row])
	case types.KindTimestamp, types.KindTimestampTZ:
		if seconds := v.Times[row].Seconds; seconds < -maxSeconds || seconds > maxSeconds {
			return p.refuse("%s", limits["[DATETIME_OVERFLOW]"])
		}
		return cast("'"+string(convert.AppendTimestamp(nil, v.Times[row]))+"'", t)
	case types.KindIntervalDayTime:
		nanos := big.NewInt(v.Times[row].Seconds)
		nanos.Mul(nanos, big.NewInt(convert.NanosPerSecond)).Add(nanos, big.NewInt(v.Times[row].Nanos))
		return cast(nanos.String()+"BD", t)
	case types.KindArray, types.KindMap:
		return cast(p.collectionLiteral(v, v.Spans[row]), t)
	}
	fields := make([]string, len(v.Children))
	for i, child := range v.Children {
		if fields[i] = cast("NULL", child.Type); t.Kind == types.KindStruct || v.Ints[row] == int64(i) {
			fields[i] = p.Literal(child, row)
		}
	}
	if t.Kind == types.KindUnion {
		return cast(packUnion(integerLiteral(v.Ints[row], types.KindInt), fields), t)
	}
	return cast(pack(fields...), t)
}

var integerSuffixes = map[types.Kind]string{types.KindTinyInt: "Y", types.KindSmallInt: "S", types.KindBigInt: "L"}

func integerLiteral(n int64, kind types.Kind) string {
	sql := strconv.FormatInt(n, 10) + integerSuffixes[kind]
	if n < 0 {
		return "(" + sql + ")"
	}
	return sql
}

func (p *Printer) collectionLiteral(v *batch.Vector, span batch.Span) string {
	var items []string
	for entry := span.Start; entry < span.End(); entry++ {
		if v.Type.Kind == types.KindMap && v.Children[0].IsNull(entry) {
			return p.refuse("%s", limits["[NULL_MAP_KEY]"])
		}
		for _, child := range v.Children {
			items = append(items, p.Literal(child, entry))
		}
	}
	return v.Type.Kind.String() + "(" + list(items) + ")"
}
