package settings

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// WithSiteFile returns the values with the properties of a hive-site.xml file set. Its error names every property
// that is invalid or that asks for behaviour that Skep lacks.
func (v Values) WithSiteFile(path string) (Values, error) {
	texts, err := readSite(path)
	if err != nil {
		return v, err
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if v, err = v.With(name, v.expand(texts[name], texts)); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
	}
	return v, errors.Join(faults...)
}

func readSite(path string) (map[string]string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var site struct {
		XMLName    xml.Name `xml:"configuration"`
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
		Includes []struct{} `xml:"include"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&site); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(site.Includes) > 0 {
		return nil, fmt.Errorf("%s: XInclude is not supported: copy the included properties into the file", path)
	}
	texts := map[string]string{}
	for _, p := range site.Properties {
		texts[strings.TrimSpace(p.Name)] = strings.TrimSpace(p.Value)
	}
	return texts, nil
}

var siteReference = regexp.MustCompile(`\$\{[^}$ ]+\}`)

// expand replaces each ${key} that names another of the file's properties, as Hadoop does, unless that is a secret.
func (v Values) expand(text string, others map[string]string) string {
	const rounds, longest = 20, 1 << 16
	for round := 0; round < rounds && len(text) < longest; round++ {
		text = siteReference.ReplaceAllStringFunc(text, func(match string) string {
			name := match[2 : len(match)-1]
			if value, ok := others[name]; ok && !v.Hidden(name) {
				return value
			}
			return match
		})
	}
	return text
}
