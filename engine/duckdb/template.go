package duckdb

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/engine/duckdb/native"
	"github.com/skepdb/skep/types"
)

// A template is what the placeholders of a function.Binding's SQL stand for.
type template struct {
	args   []fragment
	result types.T
	kernel func(args []string) string
}

// placeholder also matches quoted strings, in which a dollar sign is only text.
var placeholder = regexp.MustCompile(`'[^']*'|\$(?:\d+|[*KT])`)

func (t template) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(mark string) string {
		switch mark {
		case "$*":
			return strings.Join(texts(t.args), ", ")
		case "$K":
			return t.kernel(texts(t.args))
		case "$T":
			return native.TypeName(t.result)
		}
		if i, ok := argumentIndex(mark); ok {
			return t.args[i].sql
		}
		return mark
	})
}

func argumentIndex(mark string) (int, bool) {
	n, err := strconv.Atoi(mark[1:])
	return n - 1, err == nil
}

// repeatsCostly reports whether the text names more than once an argument that must be evaluated once.
func (t template) repeatsCostly(text string) bool {
	limit := maxRepeatedValue
	if t.result.Kind == types.KindBoolean {
		limit = maxRepeatedCondition
	}
	if !slices.ContainsFunc(t.args, func(arg fragment) bool { return !arg.repeatable(limit) }) {
		return false
	}
	uses, usesOfAll := make([]int, len(t.args)), 0
	for _, mark := range placeholder.FindAllString(text, -1) {
		if i, ok := argumentIndex(mark); ok {
			uses[i]++
		} else if mark == "$*" || mark == "$K" {
			usesOfAll++
		}
	}
	for i, arg := range t.args {
		if uses[i]+usesOfAll > 1 && !arg.repeatable(limit) {
			return true
		}
	}
	return false
}

// needsLambda reports whether the arguments must be evaluated outside the text. DuckDB allows no subquery in a lambda.
// Its TRY refuses volatile functions and aggregates too, and would hide a kernel's error.
func (t template) needsLambda(text string) bool {
	all := merged("", t.args)
	return t.repeatsCostly(text) || all.subquery && strings.Contains(text, "lambda ") ||
		(all.subquery || all.volatile || all.costly || all.aggregate) && strings.Contains(text, "TRY(")
}

// expand fills in a template, if need be as a lambda over its arguments.
func (t template) expand(text string) string {
	if !t.needsLambda(text) {
		return t.fill(text)
	}
	var params, values []string
	t.args = slices.Clone(t.args)
	for i, arg := range t.args {
		if !arg.constant {
			t.args[i].sql = "a" + strconv.Itoa(i+1)
			params, values = append(params, t.args[i].sql), append(values, arg.sql)
		}
	}
	return "invoke(lambda " + strings.Join(params, ", ") + ": " + t.fill(text) + ", " + strings.Join(values, ", ") + ")"
}
