package settings

import (
	options "flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var updateDocs = options.Bool("update-docs", false, "write the tables of docs/settings.md anew")

const (
	docsPath = "../docs/settings.md"
	// marker starts the part of the page that is made from the declarations.
	marker = "<!-- The rest is made by: go test ./settings -update-docs -->\n"
)

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(text, "|", `\|`) + "`"
}

func tables() string {
	var page strings.Builder
	escape := strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;", "$", `\$`)
	for i, title := range []string{"Keys that a session may set", "Keys that only the operator sets"} {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Type | Default | Meaning |\n| --- | --- | --- | --- |\n", title)
		for _, d := range Definitions() {
			if (d.Restricted || hasPrefix(d.Name, alwaysRestricted)) == (i == 1) {
				fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", code(d.Name), d.Type, code(d.Default), escape.Replace(d.Doc))
			}
		}
	}
	page.WriteString("\n## Keys that take only these values\n\n| Key | Values |\n| --- | --- |\n")
	for _, name := range slices.Sorted(maps.Keys(unhonoured)) {
		if _, declared := definitions[name]; !declared {
			values := "`" + strings.Join(unhonoured[name], "`, `") + "`"
			fmt.Fprintf(&page, "| %s | %s |\n", code(name), strings.ReplaceAll(values, "``", "empty"))
		}
	}
	return page.String()
}

func TestDocsAreCurrent(t *testing.T) {
	page, err := os.ReadFile(docsPath)
	head, got, _ := strings.Cut(string(page), marker)
	if err == nil && *updateDocs {
		got, err = tables(), os.WriteFile(docsPath, []byte(head+marker+tables()), 0o600)
	}
	if err != nil || got != tables() {
		t.Errorf("docs/settings.md is stale (%v): run go test ./settings -update-docs", err)
	}
}
