package function

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/javaformat"
	"github.com/skepdb/skep/types"
)

func init() {
	declareMath()
	declareInteger("java.lang.Integer.", "parseInt", types.Int)
	declareInteger("java.lang.Long.", "parseLong", types.BigInt)
	for _, t := range []types.T{types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double, types.String} {
		text := returning(types.String, func(i *invocation) string { return string(javaformat.AppendObject(nil, i.args[0], i.row, time.UTC)) })
		staticMethods["java.lang.String.valueOf("+t.String()+")"], instanceMethods[t.String()+".toString()"] = text, text
		if t.IsNumeric() {
			declareNumberValues(t)
		}
	}
	parseDouble := returning(types.Double, func(i *invocation) float64 {
		f, ok := convert.ParseFloat(i.text(0), 64)
		i.require(ok)
		return f
	})
	staticMethods["java.lang.Double.parseDouble(string)"], staticMethods["java.lang.Double.valueOf(string)"] = parseDouble, parseDouble
	staticMethods["java.lang.System.currentTimeMillis()"] = returning(types.BigInt, func(*invocation) int64 { return time.Now().UnixMilli() })
	declareTimestampParts()
}

func declareMath() {
	declare := func(method string, m javaMethod) { staticMethods["java.lang.Math."+method] = m }
	for name, f := range map[string]func(float64) float64{
		"sqrt": math.Sqrt, "cbrt": math.Cbrt, "exp": math.Exp, "log": math.Log, "log10": math.Log10,
		"floor": math.Floor, "ceil": math.Ceil, "rint": math.RoundToEven, "abs": math.Abs,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	} {
		declare(name+"(double)", returning(types.Double, func(i *invocation) float64 { return f(i.float(0)) }))
	}
	for name, f := range map[string]func(a, b float64) float64{
		"pow": math.Pow, "hypot": math.Hypot, "atan2": math.Atan2,
		"max": func(a, b float64) float64 { return max(a, b) }, "min": func(a, b float64) float64 { return min(a, b) },
	} {
		declare(name+"(double,double)", returning(types.Double, func(i *invocation) float64 { return f(i.float(0), i.float(1)) }))
	}
	declare("random()", returning(types.Double, func(*invocation) float64 { return rand.Float64() })) //nolint:gosec // As Java's, no secret.
	declare("round(double)", returning(types.BigInt, func(i *invocation) int64 {
		whole := math.Floor(i.float(0))
		if i.float(0)-whole >= 0.5 {
			whole++
		}
		return convert.FloatToInt(whole, types.KindBigInt)
	}))
	for _, t := range []types.T{types.Int, types.BigInt} {
		declare("abs("+t.String()+")", returning(t, func(i *invocation) int64 { return convert.Wrap(max(i.integer(0), -i.integer(0)), t.Kind) }))
		pair := "(" + t.String() + "," + t.String() + ")"
		declare("max"+pair, returning(t, func(i *invocation) int64 { return max(i.integer(0), i.integer(1)) }))
		declare("min"+pair, returning(t, func(i *invocation) int64 { return min(i.integer(0), i.integer(1)) }))
	}
}

func declareInteger(class, parse string, t types.T) {
	size, of := convert.Bits(t.Kind), "("+t.String()+")"
	unsigned := func(i *invocation) uint64 { return uint64(i.integer(0)) & (math.MaxUint64 >> (64 - size)) }
	for name, base := range map[string]int{"toHexString": 16, "toOctalString": 8, "toBinaryString": 2} {
		staticMethods[class+name+of] = returning(types.String, func(i *invocation) string { return strconv.FormatUint(unsigned(i), base) })
	}
	staticMethods[class+"bitCount"+of] = returning(types.Int, func(i *invocation) int64 { return int64(bits.OnesCount64(unsigned(i))) })
	printed := returning(types.String, func(i *invocation) string {
		if base := intOr(i.args, 1, i.row, 10); base >= 2 && base <= 36 {
			return strconv.FormatInt(i.integer(0), base)
		}
		return strconv.FormatInt(i.integer(0), 10)
	})
	staticMethods[class+"toString"+of], staticMethods[class+"valueOf"+of] = printed, printed
	staticMethods[class+"toString("+t.String()+",int)"] = printed
	parsed := returning(t, func(i *invocation) int64 {
		base := intOr(i.args, 1, i.row, 10)
		n, err := strconv.ParseInt(i.text(0), base, size)
		i.require(err == nil && base != 0)
		return n
	})
	for _, name := range []string{parse, "valueOf"} {
		staticMethods[class+name+"(string)"], staticMethods[class+name+"(string,int)"] = parsed, parsed
	}
}

func declareNumberValues(from types.T) {
	for name, to := range map[string]types.T{
		"byte": types.TinyInt, "short": types.SmallInt, "int": types.Int, "long": types.BigInt, "float": types.Float, "double": types.Double,
	} {
		method := returning(to, func(i *invocation) int64 {
			if from.IsInteger() {
				return convert.Wrap(i.integer(0), to.Kind)
			}
			return convert.Wrap(convert.FloatToInt(i.float(0), max(to.Kind, types.KindInt)), to.Kind)
		})
		if to.IsFloating() {
			method = returning(to, func(i *invocation) (f float64) {
				if from.IsInteger() {
					f = float64(i.integer(0))
				} else {
					f = i.float(0)
				}
				if to.Kind == types.KindFloat {
					return float64(float32(f))
				}
				return f
			})
		}
		instanceMethods[from.String()+"."+name+"Value()"] = method
	}
}

func declareTimestampParts() {
	wall := func(i *invocation) time.Time {
		t := i.args[0].Times[i.row]
		return time.Unix(t.Seconds, t.Nanos).UTC()
	}
	for name, part := range map[string]func(time.Time) int{
		"getYear": time.Time.Year, "getMonth": func(t time.Time) int { return int(t.Month()) }, "getDay": time.Time.Day,
		"getHours": time.Time.Hour, "getMinutes": time.Time.Minute, "getSeconds": time.Time.Second, "getNanos": time.Time.Nanosecond,
	} {
		instanceMethods["timestamp."+name+"()"] = returning(types.Int, func(i *invocation) int64 { return int64(part(wall(i))) })
	}
	instanceMethods["timestamp.toEpochMilli()"] = returning(types.BigInt, func(i *invocation) int64 { return wall(i).UnixMilli() })
	instanceMethods["timestamp.toEpochSecond()"] = returning(types.BigInt, func(i *invocation) int64 { return wall(i).Unix() })
}
