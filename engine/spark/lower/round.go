package lower

import (
	"fmt"
	"math"
	"strings"

	"github.com/skepdb/skep/types"
)

func init() {
	register(map[string]rule{
		"round":  byPlaces(rounded("round")),
		"bround": byPlaces(rounded("bround")),
		"trunc": func(c *call) string {
			if c.Result.IsText() {
				return truncateDate(c)
			}
			if len(c.args) == 2 && c.consts[1] == nil {
				c.args[1] = "coalesce(" + c.args[1] + ", 0)"
			}
			return byPlaces(truncated)(c)
		},
	})
}

// A rounding is the template that rounds the call's first argument to a known count of places.
type rounding func(c *call, places int) string

// byPlaces spells out each likely count of places for one that varies by row: Spark takes only constants.
func byPlaces(round rounding) rule {
	const (
		mostVarying = 20
		mostPlaces  = 400 // further from the point than any digit of any number
	)
	return func(c *call) string {
		if places, ok := c.integer(1); ok || len(c.args) == 1 {
			return c.sql(round(c, int(max(-mostPlaces, min(places, mostPlaces)))))
		}
		if c.isNull(1) {
			return "NULL"
		}
		arms := []string{"$1 IS NULL OR $2 IS NULL", "NULL"}
		for places := -mostVarying; places <= mostVarying; places++ {
			arms = append(arms, fmt.Sprint("$2 = ", places), cast(round(c, places), c.Result))
		}
		return c.sql(branches(append(arms, giveUp(fmt.Sprintf("The function %s to a varying count of more than %d places", c.Name, mostVarying)))))
	}
}

func rounded(name string) rounding {
	return func(c *call, places int) string {
		switch t := c.typeOf(0); {
		case t.IsFloating():
			return fmt.Sprintf("%s(CAST($1 AS DOUBLE), %d)", name, places)
		case places >= t.Scale, name == "round" && places >= 0:
			return "$1"
		case places < -types.MaxPrecision:
			return "$1 * 0"
		case t.Precision-t.Scale == types.MaxPrecision: // Spark fails where the result has 39 digits.
			limit := strings.Repeat("9", types.MaxPrecision+places) + "5" + strings.Repeat("0", -places-1) + "BD"
			within := either(name == "bround" && places == -types.MaxPrecision, "<=", "<") // There a half rounds to 0.
			return fmt.Sprintf("IF(-%s %s $1 AND $1 %[2]s %[1]s, %[3]s($1, %d), NULL)", limit, within, name, places)
		}
		return fmt.Sprintf("%s($1, %d)", name, places)
	}
}

func truncated(c *call, places int) string {
	switch t := c.typeOf(0); {
	case t.IsFloating():
		return c.truncatedFloat(t, places)
	case places >= t.Scale:
		return "$1"
	case places <= -types.MaxPrecision:
		return "$1 * 0"
	}
	return towardZero("$1", places)
}

func towardZero(sql string, places int) string {
	return fmt.Sprintf("IF(sign(%s) < 0, ceil(%[1]s, %d), floor(%[1]s, %[2]d))", sql, places)
}

// truncatedFloat follows convert.TruncateFloat for a double, and cuts the digits that Java prints for a float.
func (c *call) truncatedFloat(t types.T, places int) string {
	const mostPlaces = 20
	if places > mostPlaces || places < -mostPlaces {
		return c.unsupported("of a %s to more than %d places", t, mostPlaces)
	}
	huge := "$1"
	if places < 0 {
		huge = "IF(abs($1) < CAST('Infinity' AS DOUBLE), " + giveUp("The function trunc of a number of more than 17 digits") + ", $1)"
	}
	digits := "IF(abs($1) >= 1E17, " + huge + ", CAST(" + towardZero("CAST(CAST(CAST($1 AS DOUBLE) AS STRING) AS DECIMAL(38,21))", places) + " AS DOUBLE))"
	if t.Kind == types.KindFloat || places < 0 {
		return digits
	}
	// Dekker's product tells whether the scaled value was rounded up to a whole number.
	const splitter = 1<<27 + 1
	unit := math.Pow10(places)
	unitHigh := float64(unit*splitter) - float64(float64(unit*splitter)-unit)
	scaled := fmt.Sprintf("(abs($1) * %ED)", unit)
	high := fmt.Sprintf("(abs($1) * %d - (abs($1) * %[1]d - abs($1)))", splitter)
	excess := fmt.Sprintf("%[1]s * %.17[3]ED - %[5]s + %[1]s * %.17[4]ED + %[2]s * %.17[3]ED + %[2]s * %.17[4]ED", high, "(abs($1) - "+high+")", unitHigh, unit-unitHigh, scaled)
	whole := "(floor(" + scaled + ") - IF(floor(" + scaled + ") = " + scaled + " AND " + excess + " < 0, 1, 0))"
	return fmt.Sprintf("IF(%s < %d, signum($1) * %s / %ED + 0, %s)", scaled, int64(1<<53), whole, unit, digits)
}
