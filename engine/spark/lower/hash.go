package lower

import (
	"fmt"

	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{"hash": bucketHash(1), "murmur_hash": bucketHash(2)})
}

func bucketHash(version int) rule {
	return func(c *call) string {
		fields := make([]types.Field, len(c.args))
		for i := range fields {
			fields[i].Type = c.typeOf(i)
		}
		return c.Hash(version, c.args, fields)
	}
}

// Hash prints bucket.Hash of some values.
func (p *Printer) Hash(version int, values []string, fields []types.Field) string {
	sql := "0"
	for i, value := range values {
		sql = "(" + sql + " * 31 + coalesce(" + p.hashOf(version, value, fields[i].Type) + ", 0))"
	}
	return sql
}

// hashOf may give NULL for 0.
func (p *Printer) hashOf(version int, sql string, t types.T) string {
	part := func(version int, sql string, i int) string {
		return "coalesce(" + p.hashOf(version, sql, t.Fields[i].Type) + ", 0)"
	}
	switch sum, item := p.variable(), p.variable(); {
	case t.Kind == types.KindArray:
		return fmt.Sprintf("aggregate(%s, 0, (%s, %s) -> %[2]s * 31 + %[4]s)", sql, sum, item, part(version, item, 0))
	case t.Kind == types.KindMap: // Hive hashes a map's values by version 1 in both versions.
		return fmt.Sprintf("aggregate(map_entries(%s), 0, (%s, %s) -> %[2]s + (%[4]s ^ %[5]s))", sql, sum, item, part(version, item+".key", 0), part(1, item+".value", 1))
	case !t.IsPrimitive():
		fields, alternatives := make([]string, len(t.Fields)), make([]string, len(t.Fields))
		for i := range fields {
			fields[i] = item + "." + fieldName(i)
			alternatives[i] = part(version, fields[i], i)
		}
		whole := p.Hash(version, fields, t.Fields)
		if t.Kind == types.KindUnion {
			whole = balanced(alternatives, "+")
		}
		return "transform(array(" + sql + "), " + item + " -> " + whole + ")[0]"
	case version == 2 && t.Kind > types.KindTinyInt:
		return p.murmurOf(sql, t)
	}
	return p.javaHashOf(sql, t)
}

func folded(long string) string { return "CAST(shiftright(" + long + ", 32) ^ " + long + " AS INT)" }

func (p *Printer) javaHashOf(sql string, t types.T) string {
	switch t.Kind {
	case types.KindBigInt:
		return p.fill(folded("$1"), sql)
	case types.KindDate:
		return "unix_date(" + sql + ")"
	case types.KindFloat, types.KindDouble, types.KindDecimal, types.KindString, types.KindBinary:
		return "hive_hash(" + sql + ")"
	case types.KindChar, types.KindVarchar:
		return "hive_hash(CAST(" + sql + " AS BINARY))"
	case types.KindTimestamp:
		bits := "(shiftleft(" + seconds("$1") + ", 30) | CAST(" + fraction("$1") + " AS BIGINT))"
		return p.fill("IF(CAST($1 AS DATE) < DATE '1582-10-15', "+giveUp("The hash of a timestamp before October 15, 1582")+", "+folded(bits)+")", sql)
	case types.KindTimestampTZ, types.KindIntervalDayTime:
		return p.refuse("The hash of the type %s", t)
	default:
		return cast(sql, types.Int)
	}
}

func (p *Printer) murmurOf(sql string, t types.T) string {
	bigEndian := func(number string, size int) string {
		return fmt.Sprintf("right(lpad(hex(CAST(%s AS BIGINT)), 16, '0'), %d)", number, 2*size)
	}
	switch t.Kind {
	case types.KindString, types.KindChar, types.KindVarchar, types.KindBinary:
		return p.murmur3("hex(" + sql + ")")
	case types.KindSmallInt:
		return p.murmur3(bigEndian(sql, 2))
	case types.KindBigInt:
		return p.murmur3(bigEndian(sql, 8))
	case types.KindInt, types.KindDate, types.KindIntervalYearMonth:
		return p.murmur3(bigEndian(p.javaHashOf(sql, t), 4))
	default:
		return p.refuse("The Murmur hash of the type %s", t)
	}
}

// murmur3 prints Hive's 32-bit Murmur3 of the bytes that some hexadecimal digits spell.
func (p *Printer) murmur3(digits string) string {
	byteAt := func(offset string) string {
		return "coalesce(CAST(conv(substring($1, 2 * (" + offset + ") + 1, 2), 16, 10) AS INT), 0)"
	}
	word := func(index string, narrow func(string) string) string {
		parts := make([]string, 4)
		for i := range parts {
			parts[i] = fmt.Sprintf("shiftleft(%s, %d)", narrow(byteAt(fmt.Sprint("4 * ", index, " + ", i))), 8*i)
		}
		return balanced(parts, "^")
	}
	rotated := func(sql string, bits int) string {
		return p.let(sql, fmt.Sprintf("(shiftleft($1, %d) | shiftrightunsigned($1, %d))", bits, 32-bits))
	}
	scrambled := func(sql string) string { return "(" + rotated(sql+" * -862048943", 15) + " * 461845907)" }
	mixed := func(sql string, bits int) string {
		return p.let(sql, fmt.Sprintf("($1 ^ shiftrightunsigned($1, %d))", bits))
	}
	const words = "CAST(length($1) DIV 8 AS INT)"
	step := rotated("#h ^ "+scrambled(word("#i", func(b string) string { return b })), 13) + " * 5 - 430675100"
	body := "aggregate(slice(sequence(0, " + words + "), 1, " + words + "), 104729, (#h, #i) -> " + step + ")"
	// Hive reads the last bytes as signed.
	tail := scrambled(word(words, func(b string) string { return "CAST(CAST(" + b + " AS TINYINT) AS INT)" }))
	h := body + " ^ " + tail + " ^ CAST(length($1) DIV 2 AS INT)"
	return p.let(digits, mixed(mixed(mixed(h, 16)+" * -2048144789", 13)+" * -1028477387", 16))
}
