package function

import (
	"errors"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/convert/datepattern"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	seconds := paramOfKind("an int or bigint", types.KindInt, types.KindBigInt)
	toSeconds := takes(momentParam, primitiveParam).optional(1).vagueType().then(bindUnixTime)
	register(
		Func{
			Name: "date_format", Doc: "date_format(time, pattern) prints a time by a Java pattern such as 'yyyy-MM-dd HH:mm:ss'.",
			Bind: takes(momentParam.cast(types.Timestamp), textParam).then(bindDateFormat),
		},
		Func{
			Name: "from_unixtime", Doc: "from_unixtime(seconds[, pattern]) prints the time that many seconds after 1970, in the session's time zone.",
			Bind: takes(primitiveParam, textParam).optional(1).then(matches(seconds, textParam).optional(1).then(bindFromUnixTime)),
		},
		Func{
			Name: "to_unix_timestamp", Bind: toSeconds,
			Doc: "to_unix_timestamp(time[, pattern]) counts the seconds from 1970 to a time in the session's zone, or is NULL if text does not fit.",
		},
		Func{
			Name: "unix_timestamp", Doc: "unix_timestamp([time[, pattern]]) is to_unix_timestamp, of the statement's start unless given a time.",
			Bind: func(c *Call) (Binding, error) {
				if len(c.Args) == 0 {
					return fixed(types.BigInt, c.began().Seconds), nil
				}
				return toSeconds(c)
			},
		},
	)
}

// A timePattern prints and reads instants by one of Java's two pattern languages.
type timePattern struct {
	print func(dst []byte, instant batch.Time, zone *time.Location) ([]byte, bool)
	parse func(text string) (batch.Time, bool)
}

var resolverStyles = map[string]datepattern.Style{"SMART": datepattern.Smart, "STRICT": datepattern.Strict, "LENIENT": datepattern.Lenient}

func (e *Env) usesLegacyPatterns() bool {
	return settings.DateTimeFormatter.Get(e.Settings) == "SIMPLE"
}

// compileTimePattern reads a pattern in the language that the session has chosen.
func (e *Env) compileTimePattern(text string) (timePattern, error) {
	if e.usesLegacyPatterns() {
		p, err := datepattern.CompileLegacy(text)
		return timePattern{p.Append, func(s string) (batch.Time, bool) { return p.Parse(s, e.Zone, e.Now) }}, err
	}
	p, err := datepattern.CompileModern(text)
	style := resolverStyles[settings.DateTimeResolverStyle.Get(e.Settings)]
	return timePattern{p.Append, func(s string) (batch.Time, bool) { return p.Parse(s, style, e.Zone) }}, err
}

// defaultTimePattern is the pattern of a call that gives none.
func (e *Env) defaultTimePattern() (timePattern, error) {
	if e.usesLegacyPatterns() {
		return e.compileTimePattern("yyyy-MM-dd HH:mm:ss")
	}
	p, err := e.compileTimePattern("uuuu-MM-dd HH:mm:ss")
	p.parse = func(s string) (batch.Time, bool) {
		t, ok := convert.ParseStrictTimestamp(s)
		return convert.Instant(t, e.Zone), ok
	}
	return p, err
}

// timePatterns prepares a call's optional second argument with compile.
func (c *Call) timePatterns(compile func(string) (timePattern, error)) *prepared[timePattern] {
	if len(c.Args) > 1 {
		return prepareArg(c, 1, compile)
	}
	pattern, err := c.defaultTimePattern()
	return &prepared[timePattern]{constant: true, form: pattern, err: err}
}

func bindDateFormat(c *Call) (Binding, error) {
	if c.Const(1) == nil {
		return Binding{}, wrongType(1, "date_format only takes constant as 2nd argument")
	}
	text, _ := c.literalText(1)
	pattern, err := c.compileTimePattern(text)
	if err != nil {
		return alwaysNull(types.String), nil // Hive answers a bad pattern with NULL.
	}
	zone := c.Zone
	return Binding{Result: types.String, Kernel: building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
		dst, ok := pattern.print(dst, convert.Instant(args[0].Times[row], zone), zone)
		if !ok {
			return nil, errNoValue
		}
		return dst, nil
	})}, nil
}

// maxUnixSeconds is the end of the year 999,999,999, after which Java has no dates.
const maxUnixSeconds = 31556889832780799

func bindFromUnixTime(c *Call) (Binding, error) {
	patterns, zone := c.timePatterns(c.compileTimePattern), c.Zone
	if patterns.err != nil {
		return Binding{}, hiveerr.Semantic("%v", patterns.err)
	}
	return Binding{Result: types.String, Kernel: patterns.building(func(dst []byte, pattern timePattern, args []*batch.Vector, row int) ([]byte, error) {
		seconds := args[0].Ints[row]
		if seconds < -maxUnixSeconds || seconds > maxUnixSeconds {
			return nil, errors.New("from_unixtime: the time lies more than a billion years away")
		}
		dst, ok := pattern.print(dst, batch.Time{Seconds: seconds}, zone)
		if !ok {
			return nil, errors.New("from_unixtime: the pattern has no room for the time")
		}
		return dst, nil
	})}, nil
}

func bindUnixTime(c *Call) (Binding, error) {
	if !c.Args[0].IsText() {
		return Binding{Params: []types.T{types.TimestampTZ}, Result: types.BigInt, Kernel: leading(1, monadic(func(t batch.Time) (int64, bool) {
			return t.Seconds, true
		}))}, nil
	}
	params, err := matches(textParam, textParam).optional(1).check(c)
	patterns := c.timePatterns(func(text string) (timePattern, error) {
		pattern, err := c.compileTimePattern(text)
		if err != nil { // No text fits a bad pattern.
			pattern.parse = func(string) (batch.Time, bool) { return batch.Time{}, false }
		}
		return pattern, nil
	})
	return Binding{Params: params, Result: types.BigInt, Kernel: patterns.byRow(func(pattern timePattern, args []*batch.Vector, out *batch.Vector, row int) error {
		t, ok := pattern.parse(args[0].Strings[row])
		if out.Ints[row] = t.Seconds; !ok {
			out.SetNull(row)
		}
		return nil
	})}, err
}
