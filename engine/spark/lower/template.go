package lower

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mark finds what a template leaves open. It also matches quoted strings, in which a mark is only text.
var mark = regexp.MustCompile(`'[^']*'|\$(?:\d+|\*)|#[a-z]+|->`)

// maxRepeated is the most text that a template may make of one argument, which keeps nested calls from growing
// exponentially.
const maxRepeated = 1500

// unstable finds a subquery, or a function that answers differently each time.
var (
	unstable      = regexp.MustCompile(`(?i)\b(?:SELECT |rand\(|uuid\()`)
	unstableValue = regexp.MustCompile(`\b(?:rand|uuid)\(`)
)

// fill prints a template. In it $1, $2 and so on are the arguments, $* is all of them with commas between, and #x is
// a lambda's variable. An argument is evaluated once if it must be, however often it is named.
func (p *Printer) fill(template string, args ...string) string {
	uses, hasLambda := make([]int, len(args)), false
	for _, m := range mark.FindAllString(template, -1) {
		switch i, isArgument := argumentIndex(m); {
		case isArgument:
			uses[i]++
		case m == "$*":
			for i := range uses {
				uses[i]++
			}
		case m == "->":
			hasLambda = true
		}
	}
	args = slices.Clone(args)
	variable := p.variable()
	var bound []string
	for i, arg := range args {
		repeated := uses[i] > 1 || uses[i] == 1 && hasLambda
		if repeated && (len(arg) > maxName && len(arg)*uses[i] > maxRepeated || unstable.MatchString(arg)) {
			args[i] = variable + "." + fieldName(len(bound))
			bound = append(bound, arg)
		}
	}
	if len(bound) == 0 {
		return p.substitute(template, args)
	}
	return "transform(array(" + pack(bound...) + "), " + variable + " -> " + p.substitute(template, args) + ")[0]"
}

// maxName is the length of text that costs no more to repeat than a variable would.
const maxName = 24

func argumentIndex(mark string) (int, bool) {
	n, err := strconv.Atoi(mark[1:])
	return n - 1, err == nil
}

func (p *Printer) substitute(template string, args []string) string {
	variables := map[string]string{}
	return mark.ReplaceAllStringFunc(template, func(m string) string {
		switch i, isArgument := argumentIndex(m); {
		case isArgument:
			return args[i]
		case m == "$*":
			return list(args)
		case m[0] != '#':
			return m
		case variables[m] == "":
			variables[m] = p.variable()
		}
		return variables[m]
	})
}

// variable returns a name that no other lambda of the statement has.
func (p *Printer) variable() string {
	p.variables++
	return "_v" + strconv.Itoa(p.variables)
}

func list(items []string) string { return strings.Join(items, ", ") }

// pack prints a struct of the values.
func pack(values ...string) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = "'" + fieldName(i) + "', " + value
	}
	return "named_struct(" + list(items) + ")"
}

// placeholders returns a template's names for the arguments first to last.
func placeholders(first, last int) []string {
	var names []string
	for i := first; i <= last; i++ {
		names = append(names, "$"+strconv.Itoa(i))
	}
	return names
}

// balanced joins terms by an associative operator, as a tree that is shallow enough for Spark's stack.
func balanced(terms []string, operator string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	half := (len(terms) + 1) / 2
	return "(" + balanced(terms[:half], operator) + " " + operator + " " + balanced(terms[half:], operator) + ")"
}
