package function

import (
	"unicode"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "levenshtein", Bind: takes(textParam.orNull(), textParam.orNull()).computed(types.Int, dyadic(editDistance)),
			Doc: "levenshtein(a, b) is the fewest insertions, deletions and replacements of characters that turn a into b.",
		},
		Func{
			Name: "soundex", Bind: takes(textParam.orNull()).computed(types.String, building(appendSoundex)),
			Doc: "soundex(s) is the four-character American Soundex code of s, or NULL if a letter outside A to Z bears on it.",
		},
		Func{
			Name: "sentences", Bind: takes(printedParam, printedParam, printedParam).optional(2).computed(types.Array(types.Array(types.String)), sentencesKernel),
			Doc: "sentences(s[, language[, country]]) splits text into sentences, each an array of words. Every language has the same rules.",
		},
	)
}

func editDistance(a, b string) (int64, bool) {
	target := make([]rune, 0, 64)
	for _, r := range b {
		target = append(target, r)
	}
	costs := append(make([]int64, 0, 65), make([]int64, len(target)+1)...)
	for j := range costs {
		costs[j] = int64(j)
	}
	for _, r := range a {
		diagonal := costs[0]
		costs[0]++
		for j, other := range target {
			if r != other {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return costs[len(target)], true
}

func appendSoundex(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
	const codes = "01230120022455012623010202" // of A to Z
	start := len(dst)
	var last byte
	text := args[0].Strings[row]
	if !allASCII(text) {
		text = upperText(text)
	}
	for _, r := range text {
		switch r = unicode.ToUpper(r); {
		case len(dst) == start+4:
			return dst, nil
		case !unicode.IsLetter(r):
			continue
		case r > 'Z':
			return nil, errNoValue
		case len(dst) == start:
			dst = append(dst, byte(r))
		case r == 'H' || r == 'W':
			continue
		case codes[r-'A'] != '0' && codes[r-'A'] != last:
			dst = append(dst, codes[r-'A'])
		}
		last = codes[r-'A']
	}
	if len(dst) > start {
		dst = append(dst, "000"[:start+4-len(dst)]...)
	}
	return dst, nil
}
