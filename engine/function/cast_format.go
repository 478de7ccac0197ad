package function

import (
	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/convert/datepattern"
	"github.com/skepdb/skep/types"
)

// CastFormat converts between text and dates or timestamps by an SQL:2016 pattern.
func CastFormat(from, to types.T, text string, env *Env) (Binding, error) {
	parsing := isLocalMoment(to)
	if !parsing && !to.IsText() || !from.IsVoid() && (parsing && !from.IsText() || !parsing && !isLocalMoment(from)) {
		return Binding{}, wrongArguments("CAST ... FORMAT converts between text and dates or timestamps, not %s to %s", from, to)
	}
	pattern, err := datepattern.CompileSQL(text, parsing)
	if err != nil {
		return Binding{}, err
	}
	b, now := Binding{Params: []types.T{types.String}, Result: to}, env.Now.In(env.Zone)
	switch to.Kind {
	case types.KindTimestamp:
		b.Kernel = monadic(func(s string) (batch.Time, bool) { return pattern.Parse(s, now) })
	case types.KindDate:
		b.Kernel = monadic(func(s string) (int64, bool) {
			t, ok := pattern.Parse(s, now)
			return convert.DayOf(t), ok
		})
	default:
		b.Params[0] = types.Timestamp
		b.Kernel = monadic(func(t batch.Time) (string, bool) {
			var buffer [64]byte
			return convert.FitText(string(pattern.Append(buffer[:0], t)), to), true
		})
	}
	return b, nil
}
