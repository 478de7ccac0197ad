package xmlpath

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// What paths select is checked against Hive's answers in testdata/cases/functions/documents.case.

func evaluate(t *testing.T, path, document string) (Result, error) {
	t.Helper()
	p, err := Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	return p.Evaluate(document)
}

func TestDocumentsPastTheLimitsAreRefused(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	if err := os.WriteFile(outside, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, document := range map[string]string{
		"an external entity":   `<!DOCTYPE a [<!ENTITY e SYSTEM "file://` + outside + `">]><a>&e;</a>`,
		"entities of entities": `<!DOCTYPE a [<!ENTITY e "x"><!ENTITY f "&e;&e;">]><a>&f;</a>`,
		"deep nesting":         strings.Repeat("<a>", maxDepth+1) + strings.Repeat("</a>", maxDepth+1),
	} {
		if result, err := evaluate(t, "a", document); err == nil {
			t.Errorf("%s gives %q", name, result)
		}
	}
}

// FuzzDocument checks that a document's text is that of its text nodes.
func FuzzDocument(f *testing.F) {
	f.Add(`<a k="1">x<![CDATA[y]]><!--c--><b>&amp;</b><c/>z</a>`)
	f.Add(`<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "v">]><p:a>&e;</p:a>`)
	f.Fuzz(func(t *testing.T, document string) {
		whole, err := evaluate(t, "/", document)
		if err != nil {
			return
		}
		parts, err := evaluate(t, "//text()", document)
		if texts, _ := parts.AppendTexts(nil); err != nil || strings.Join(texts, "") != whole.String() {
			t.Errorf("the text is %q, and its nodes are %q (%v)", whole, texts, err)
		}
	})
}
