package lower

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine/function"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"mask":              mask("true"),
		"mask_first_n":      mask("#place < {n}"),
		"mask_last_n":       mask("#place >= length($1) - {n}"),
		"mask_show_first_n": mask("#place >= {n}"),
		"mask_show_last_n":  mask("#place < length($1) - {n}"),
		"mask_hash":         maskHash,
	})
}

// mask hides the places, counted from 0, at which a condition holds.
func mask(condition string) rule {
	return func(c *call) string {
		request := &function.Call{Env: c.Env, Name: c.Name, Const: func(arg int) *batch.Vector { return c.consts[arg] }}
		for arg := range c.args {
			request.Args = append(request.Args, c.typeOf(arg))
		}
		m, err := function.MaskOptionsOf(request)
		if err != nil {
			return c.unsupportedTypes()
		}
		masked := func(text, hidden string) string {
			return c.let(text, "array_join(transform(split($1, ''), (#c, #place) -> IF(#c <> '' AND "+strings.ReplaceAll(condition, "{n}", fmt.Sprint(m.N))+", "+hidden+", #c)), '')")
		}
		switch t := c.typeOf(0); {
		case t.IsText():
			hidden := branches([]string{
				matches("#c", `\p{Lu}`), c.maskCharacter(m.Upper), matches("#c", `\p{Ll}`), c.maskCharacter(m.Lower),
				matches("#c", `\p{Nd}`), c.maskCharacter(m.Digit), c.maskCharacter(m.Other),
			})
			return fitText(masked(padded(c.args[0], t), hidden), t, c.Result)
		case t.IsInteger():
			digits := masked("replace(CAST($1 AS STRING), '-', '')", fmt.Sprintf("'%d'", m.Number))
			return c.sql("CAST(CAST(" + digits + " AS DECIMAL(19,0)) AS BIGINT) * IF($1 < 0, -1, 1)")
		case t.Kind == types.KindDate:
			year := maskPart(m.Year, 0, "year($1)")
			return c.sql("IF($1 IS NOT NULL AND " + year + " BETWEEN 0 AND 9999, make_date(" + year + ", " + maskPart(m.Month, 1, "month($1)") + ", " + maskPart(m.Day, 0, "day($1)") + "), NULL)")
		}
		return "NULL"
	}
}

func (c *call) maskCharacter(option int) string {
	if option == function.Unmasked {
		return "#c"
	}
	return Quote(string(rune(option)))
}

func maskPart(option, first int, original string) string {
	return either(option == function.Unmasked, original, fmt.Sprint(option+first))
}

func maskHash(c *call) string {
	if !c.Result.IsText() {
		return "NULL"
	}
	return "sha2(" + padded(c.args[0], c.typeOf(0)) + either(settings.MaskingAlgorithm.Get(c.Env.Settings) == "sha512", ", 512)", ", 256)")
}
