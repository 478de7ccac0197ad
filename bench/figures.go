package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A tableLine is a row's title, then a cell for each of everyPeer.
type tableLine []string

func (l tableLine) String() string { return "| " + strings.Join(l, " | ") + " |\n" }

// figures are a table as it is printed.
type figures []tableLine

func tableHead() string {
	titles, rules := tableLine{"Work"}, tableLine{"---"}
	for _, peer := range everyPeer {
		titles, rules = append(titles, peerTitles[peer]), append(rules, "---:")
	}
	return titles.String() + rules.String()
}

func (f figures) String() string {
	text := tableHead()
	for _, line := range f {
		text += line.String()
	}
	return text
}

// merge puts the figures into the tables of a Markdown page. Each line takes the place of the one with its title, whole,
// so that its ratios are of one run; a new one joins the last table. It also returns all the page's lines.
func (f figures) merge(page string) (merged string, all figures, err error) {
	parts := strings.Split(page, tableHead())
	if len(parts) == 1 {
		return "", nil, fmt.Errorf("the page has no table that starts with\n%s", tableHead())
	}
	f = slices.Clone(f)
	for i := 1; i < len(parts); i++ {
		var table figures
		rest := parts[i]
		for strings.HasPrefix(rest, "| ") {
			var text string
			text, rest, _ = strings.Cut(rest, "\n")
			line := tableLine(strings.Split(strings.TrimSuffix(text[len("| "):], " |"), " | "))
			if at := slices.IndexFunc(f, func(l tableLine) bool { return l[0] == line[0] }); at >= 0 {
				line = f[at]
				f = slices.Delete(f, at, at+1)
			}
			table = append(table, line)
		}
		if i == len(parts)-1 {
			table = append(table, f...)
		}
		parts[i], all = table.String()+rest, append(all, table...)
	}
	return strings.Join(parts, ""), all, nil
}

// update merges the figures into a page, and draws its chart beside it.
func (f figures) update(path string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	merged, all, err := f.merge(string(page))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := os.WriteFile(path, []byte(merged), 0o666); err != nil {
		return err
	}
	return os.WriteFile(strings.TrimSuffix(path, ".md")+".svg", []byte(all.chart()), 0o666)
}
