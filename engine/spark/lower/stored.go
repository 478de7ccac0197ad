package lower

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/timezone"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
)

// Refusal returns the error for a feature that Spark has no faithful form of.
func Refusal(feature string) error { return refusal(feature) }

// Name prints the name of a file's column or field.
func Name(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// FileName prints INPUT__FILE__NAME, which Hive does not percent-encode.
const FileName = `regexp_replace(url_decode(replace(input_file_name(), '+', '%2B')), '^file:///', 'file:/')`

// Obstacle names what keeps FromStored from giving the values that Skep's own reader does, if anything.
func Obstacle(s *format.Stored, t types.T) string {
	switch {
	case s == nil:
		return ""
	case s.Obstacle != "":
		return s.Obstacle
	case !t.IsPrimitive():
		if !slices.ContainsFunc(s.Parts, func(part *format.Stored) bool { return part != nil }) || t.Kind == types.KindMap && slices.Contains(s.Parts, nil) {
			return "a " + t.Kind.String() + " whose parts the file lacks"
		}
		for i, part := range s.Parts {
			if obstacle := Obstacle(part, t.Fields[i].Type); obstacle != "" {
				return obstacle
			}
		}
	case !convert.Widens(s.Type, t) && (!s.Type.IsText() || !t.IsText()), s.Type.Kind == types.KindChar && t.Kind != types.KindChar:
		return fmt.Sprintf("a column of type %s as %s", s.Type, t)
	case !isUTC(s.Clock.Zone):
		if _, named := timezone.Parse(s.Clock.Zone.String()); !named {
			return "timestamps in a time zone that has no name"
		}
	}
	return ""
}

func isUTC(zone *time.Location) bool {
	if zone == nil {
		return true
	}
	now := time.Now().In(zone)
	start, end := now.ZoneBounds()
	_, offset := now.Zone()
	return offset == 0 && start.IsZero() && end.IsZero()
}

// StoredTypeName returns the type in which Spark must read a column of a file.
func StoredTypeName(s *format.Stored) string {
	switch s.Spelling {
	case format.AsText:
		return "STRING"
	case format.AsInt96:
		return "BINARY"
	case format.AsInstant:
		return "TIMESTAMP"
	case format.AsMillis, format.AsMicros, format.AsNanos:
		return "BIGINT"
	case format.AsItsType:
	}
	var parts []string
	for _, part := range s.Parts {
		if part != nil && s.Type.Kind == types.KindStruct {
			parts = append(parts, Name(part.Name)+": "+StoredTypeName(part))
		} else if part != nil {
			parts = append(parts, StoredTypeName(part))
		}
	}
	if parts == nil {
		return TypeName(s.Type)
	}
	return strings.ToUpper(s.Type.Kind.String()) + "<" + list(parts) + ">"
}

// FromStored prints the table's value of a file's column, or of a field of the struct that parent prints.
func (p *Printer) FromStored(parent string, s *format.Stored, t types.T) string {
	switch {
	case s == nil:
		return cast("NULL", t)
	case parent != "":
		parent += "."
	}
	return p.fromStored(parent+Name(s.Name), s, t)
}

func (p *Printer) fromStored(sql string, s *format.Stored, t types.T) string {
	switch {
	case s.Spelling == format.AsText, isVerbatim(s, t):
		return cast(sql, t)
	case s.Spelling != format.AsItsType:
		return p.wallClock(p.storedNanos(sql, s.Spelling), s.Clock)
	case t.IsText():
		return fitText(sql, types.String, t)
	case t.Kind == types.KindStruct: // Spark then reads only the fields that a query uses.
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = p.FromStored(sql, s.Parts[i], field.Type)
		}
		return "IF(" + sql + " IS NULL, NULL, " + pack(fields...) + ")"
	}
	return p.rebuild(sql, t, func(part string, i int) string { return p.fromStored(part, s.Parts[i], t.Fields[i].Type) })
}

// isVerbatim reports whether Spark's own cast makes the table's value of the file's.
func isVerbatim(s *format.Stored, t types.T) bool {
	if s == nil || s.Spelling != format.AsItsType || t.Kind == types.KindChar || t.Kind == types.KindVarchar && !s.Type.Equal(t) {
		return false
	}
	for i, part := range s.Parts {
		if !isVerbatim(part, t.Fields[i].Type) {
			return false
		}
	}
	return true
}

// storedNanos prints a stored timestamp's count of nanoseconds since 1970.
func (p *Printer) storedNanos(sql string, spelling format.Spelling) string {
	const julianDayOf1970 = 2440588
	littleEndian := func(first, length int) string {
		return fmt.Sprintf("CAST(conv(hex(reverse(substring(%s, %d, %d))), 16, -10) AS DECIMAL(19,0))", sql, first, length)
	}
	if spelling == format.AsInt96 {
		return fmt.Sprintf("((%s - %d) * %s + %s)", littleEndian(9, 4), julianDayOf1970, nanosPerDay, littleEndian(1, 8))
	}
	if spelling == format.AsInstant {
		sql = "unix_micros(" + sql + ")"
	}
	unit := map[format.Spelling]string{format.AsMillis: "1000000", format.AsMicros: "1000", format.AsInstant: "1000", format.AsNanos: "1"}
	return "(CAST(" + sql + " AS DECIMAL(19,0)) * " + unit[spelling] + "BD)"
}

// wallClock prints what the clock of a file's writer showed at a count of nanoseconds.
func (p *Printer) wallClock(count string, clock format.Clock) string {
	const year1900 = "-2208988800000000000BD"
	switch {
	case !isUTC(clock.Zone):
		wall := p.shift(fromNanos("$1"), "'UTC'", Quote(clock.Zone.String()))
		if clock.OldZones || clock.OldCalendar {
			wall = "IF($1 < " + year1900 + ", " + giveUp("A timestamp before 1900 in a file of a time zone other than UTC") + ", " + wall + ")"
		}
		return p.fill(wall, count)
	case clock.OldCalendar:
		return fromNanos(p.fill(toProleptic(), count))
	}
	return fromNanos(count)
}

// toProleptic is the template that gives a count of nanoseconds in Java's old calendar the same date in today's.
var toProleptic = sync.OnceValue(func() string {
	template := "CASE"
	shift, first := int64(0), convert.Days(0, 1, 1)
	for day := int64(format.FirstGregorianDay) - 1; day >= first; day-- {
		if next := convert.HybridToProleptic(day) - day; next != shift || day == first {
			template += fmt.Sprintf(" WHEN $1 >= %d * %s THEN %d", day+1, nanosPerDay, shift)
			shift = next
		}
	}
	early := giveUp("A timestamp before the year 0 in a file of the Julian calendar")
	return "$1 + IF($1 IS NULL, 0, " + template + " ELSE " + early + " END) * " + nanosPerDay
})
