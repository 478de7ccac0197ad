package settings

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"strings"
)

// WithSiteFile returns the values with the properties of a hive-site.xml file set. Its error names every property
// that is invalid or that asks for behaviour that Skep lacks.
func (v Values) WithSiteFile(path string) (Values, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return v, err
	}
	var site struct {
		XMLName    xml.Name `xml:"configuration"`
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
		Includes []struct{} `xml:"include"`
	}
	if err := xml.Unmarshal(content, &site); err != nil {
		return v, fmt.Errorf("%s: %w", path, err)
	}
	if len(site.Includes) > 0 {
		return v, fmt.Errorf("%s: XInclude is not supported: copy the included properties into the file", path)
	}
	var faults []error
	for _, p := range site.Properties {
		if v, err = v.With(strings.TrimSpace(p.Name), strings.TrimSpace(p.Value)); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
	}
	return v, errors.Join(faults...)
}
