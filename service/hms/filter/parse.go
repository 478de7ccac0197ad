package filter

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Limits on a filter. Spark nests a level for each value of a list that it turns into ORs.
const (
	maxLength = 1 << 20
	maxDepth  = 10_000
)

var (
	token     = regexp.MustCompile(`(?s)^\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|\d{4}-\d\d?-\d\d?(?: \d\d:\d\d:\d\d)?|-\d+|\w[\w.]*|<>|[<>!]=|\S)`)
	integer   = regexp.MustCompile(`^-?\d+$`)
	bareDate  = regexp.MustCompile(`^\d{4}-`)
	shortDate = regexp.MustCompile(`-(\d)\b`)
	likePart  = regexp.MustCompile(`(?s)\\[%_]|\.\*|.`)
)

// A parser's first error sticks, and ends its tokens.
type parser struct {
	tokens  []string
	resolve func(name string) (Key, error)
	depth   int
	err     error
}

// Parse reads a filter, whose names resolve looks up. An empty one matches every row.
func Parse(text string, resolve func(name string) (Key, error)) (Filter, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the filter is over the limit of %d bytes", maxLength)
	}
	p := &parser{resolve: resolve}
	for match := token.FindStringSubmatch(text); match != nil; match = token.FindStringSubmatch(text) {
		p.tokens, text = append(p.tokens, match[1]), text[len(match[0]):]
	}
	if len(p.tokens) == 0 {
		return all{}, nil
	}
	f := p.or()
	if len(p.tokens) > 0 {
		p.unexpected("the end")
	}
	return f, p.err
}

func (p *parser) fail(err error) {
	if err != nil && p.err == nil {
		p.err, p.tokens = err, nil
	}
}

func (p *parser) unexpected(want string) {
	if len(p.tokens) == 0 {
		p.fail(fmt.Errorf("the filter ends where %s belongs", want))
	} else {
		p.fail(fmt.Errorf("%.100s stands where %s belongs", p.tokens[0], want))
	}
}

func (p *parser) peek(ahead int) string {
	if ahead < len(p.tokens) {
		return p.tokens[ahead]
	}
	return ""
}

func (p *parser) next() string {
	first := p.peek(0)
	p.tokens = p.tokens[min(len(p.tokens), 1):]
	return first
}

func (p *parser) accept(word string) bool {
	return strings.EqualFold(p.peek(0), word) && p.next() != ""
}

func (p *parser) expect(words ...string) {
	for _, word := range words {
		if !p.accept(word) {
			p.unexpected(word)
		}
	}
}

func separated[T any](p *parser, by string, item func() T) []T {
	items := []T{item()}
	for p.accept(by) {
		items = append(items, item())
	}
	return items
}

func (p *parser) or() Filter {
	terms := separated(p, "or", func() Filter { return all(separated(p, "and", p.term)) })
	if len(terms) == 1 {
		return terms[0]
	}
	return one(terms)
}

func (p *parser) term() Filter {
	switch {
	case p.peek(0) != "(":
		return p.condition()
	case strings.EqualFold(p.peek(1), "struct") && p.peek(2) == "(":
		p.expect("(", "struct", "(")
		keys := separated(p, ",", p.key)
		p.expect(")", ")")
		return p.in(keys, p.accept("not"), true)
	case p.peek(2) == ")":
		p.next()
		key := p.key()
		p.expect(")")
		return p.in([]Key{key}, p.accept("not"), false)
	}
	if p.depth++; p.depth > maxDepth {
		p.fail(fmt.Errorf("the filter nests deeper than %d", maxDepth))
		return nil
	}
	p.next()
	f := p.or()
	p.expect(")")
	p.depth--
	return f
}

func (p *parser) in(keys []Key, not, structs bool) Filter {
	p.expect("in", "(")
	rows := separated(p, ",", func() Filter {
		var parts []Filter
		for i, key := range keys {
			if i > 0 {
				p.expect(",")
			} else if structs {
				p.expect("const", "struct", "(")
			}
			parts = append(parts, p.compare(key, operator{not, !not, not}, p.literal()))
		}
		if structs {
			p.expect(")")
		}
		return join(parts, not)
	})
	p.expect(")")
	return join(rows, !not)
}

func join(parts []Filter, either bool) Filter {
	if len(parts) == 1 {
		return parts[0]
	} else if either {
		return one(parts)
	}
	return all(parts)
}

func (p *parser) condition() Filter {
	if p.atLiteral() {
		literal, o := p.literal(), p.operator()
		return p.compare(p.key(), operator{o[2], o[1], o[0]}, literal)
	}
	key := p.key()
	switch not := p.accept("not"); {
	case p.accept("between"):
		low := p.compare(key, operator{not, !not, !not}, p.literal())
		p.expect("and")
		return join([]Filter{low, p.compare(key, operator{!not, !not, not}, p.literal())}, not)
	case not || strings.EqualFold(p.peek(0), "in"):
		return p.in([]Key{key}, not, false)
	case p.accept("like"):
		return p.like(key, unquote(p.literal()))
	}
	return p.compare(key, p.operator(), p.literal())
}

func (p *parser) operator() operator {
	o, known := operators[p.peek(0)]
	if !known {
		p.unexpected("an operator")
	}
	p.next()
	return o
}

func (p *parser) key() Key {
	if p.peek(0) == "" {
		p.unexpected("a key")
	}
	key, err := p.resolve(strings.Trim(p.next(), "`"))
	p.fail(err)
	return key
}

func isQuoted(token string) bool { return len(token) > 1 && (token[0] == '\'' || token[0] == '"') }

func unquote(token string) string {
	if isQuoted(token) {
		return token[1 : len(token)-1]
	}
	return token
}

func (p *parser) atLiteral() bool {
	if first := strings.ToLower(p.peek(0)); (first == "date" || first == "timestamp") && isQuoted(p.peek(1)) {
		p.next()
	}
	return isQuoted(p.peek(0)) || integer.MatchString(p.peek(0)) || bareDate.MatchString(p.peek(0))
}

func (p *parser) literal() string {
	if !p.atLiteral() {
		p.unexpected("a value")
	}
	return p.next()
}

func (p *parser) compare(key Key, o operator, literal string) Filter {
	c := comparison{Key: key, operator: o, text: unquote(literal)}
	switch {
	case key.Kind == Integer:
		var err error
		if c.number, err = strconv.ParseInt(c.text, 10, 64); err != nil {
			p.fail(fmt.Errorf("%.100s is compared with a key that is an integer", literal))
		}
	case integer.MatchString(literal):
		p.fail(fmt.Errorf("%.100s is compared with a key that is not an integer: put it in quotes", literal))
	case key.Kind == Time:
		c.text = shortDate.ReplaceAllString(c.text, "-0$1")
	}
	return c
}

// like takes the wildcards of both SQL and Java, since Spark sends either.
func (p *parser) like(key Key, pattern string) Filter {
	if key.Kind == Integer {
		p.fail(errors.New("LIKE is used on a key that is an integer"))
	}
	compiled, err := regexp.Compile("(?s)^" + likePart.ReplaceAllStringFunc(pattern, func(part string) string {
		switch part {
		case "%", ".*":
			return ".*"
		case "_":
			return "."
		case `\%`, `\_`:
			return part[1:]
		}
		return regexp.QuoteMeta(part)
	}) + "$")
	p.fail(err)
	return like{key.Index, compiled}
}
