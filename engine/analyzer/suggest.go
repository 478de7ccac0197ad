package analyzer

import (
	"fmt"

	"github.com/agnivade/levenshtein"
)

// suggestion returns words to end an error with that name the known name nearest to a wrong one, if any is near.
func suggestion(wrong string, known []string) string {
	nearest, least := "", min(len(wrong)/3, 3)+1
	for _, name := range known {
		if max(len(name)-len(wrong), len(wrong)-len(name)) > least {
			continue
		}
		if distance := levenshtein.ComputeDistance(wrong, name); distance < least || distance == least && nearest == "" && len(wrong) > 3 {
			nearest, least = name, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf(" Did you mean '%s'?", nearest)
}
