package function

import (
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/convert"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	register(Func{
		Name: "in_file", Bind: takes(textParam.orNull(), paramOfKind("a constant string", types.KindString)).then(bindInFile),
		Doc: "in_file(s, path) tells whether s is a whole line of a file, which is one that the session has added or one under the allowed roots.",
	})
}

func bindInFile(c *Call) (Binding, error) {
	path, ok := c.literalText(1)
	switch {
	case c.Const(1) == nil:
		return Binding{}, wrongType(1, "in_file takes only a constant as argument 2")
	case !ok:
		return alwaysNull(types.Boolean), nil
	case c.Host == nil:
		return Binding{}, hiveerr.Unsupported("in_file in this place")
	}
	content, err := c.Host.ReadFile(path)
	if err != nil {
		return Binding{}, err
	}
	lines := map[string]bool{}
	text := strings.TrimPrefix(convert.ValidText(string(content)), "\ufeff")
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		lines[strings.TrimSuffix(line, "\n")] = true
	}
	isLine := monadic(func(s string) (bool, bool) { return lines[s], true })
	return Binding{Result: types.Boolean, Kernel: func(args []*batch.Vector, out *batch.Vector) error { return isLine(args[:1], out) }}, nil
}
