package function

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/types"
)

func init() {
	words := param{wants: "an array of strings", accepts: phrase.Equal}
	text := words.or(param{wants: "an array of those", accepts: types.Array(phrase).Equal})
	register(
		Func{
			Name: "ngrams", Kind: Aggregate, Bind: takes(text, integerParam, integerParam, integerParam).optional(1).then(bindNGrams),
			Doc: "ngrams(words, n, k[, precision]) is the k commonest runs of n words, with their counts.",
		},
		Func{
			Name: "context_ngrams", Kind: Aggregate, Bind: takes(text, words, integerParam, integerParam).optional(1).then(bindContextNGrams),
			Doc: "context_ngrams(words, context, k[, precision]) is the k commonest ways in which words fill the NULLs of a context, with their counts.",
		},
	)
}

var phrase = types.Array(types.String)

// A wordContext is a run of words to look for, some of which are blanks.
type wordContext struct {
	length int
	given  map[int]string
}

func bindNGrams(c *Call) (Binding, error) {
	n, err := c.countArg(1, 1, 0)
	if err != nil {
		return Binding{}, err
	}
	return wordContext{length: n}.bind(c)
}

func bindContextNGrams(c *Call) (Binding, error) {
	written := c.Const(1)
	if written == nil {
		return Binding{}, wrongType(1, "the context of context_ngrams must be a constant")
	}
	context := wordContext{written.Spans[0].Len, map[int]string{}}
	for i, word := range entries[string](written, 0) {
		if !written.Children[0].IsNull(written.Spans[0].Start + i) {
			context.given[i] = word
		}
	}
	if len(context.given) == context.length {
		return Binding{}, wrongType(1, "the context of context_ngrams needs a NULL to show what is counted")
	}
	return context.bind(c)
}

type ngram struct {
	words []string
	count float64
}

func (w wordContext) bind(c *Call) (Binding, error) {
	k, countErr := c.countArg(2, 1, 0)
	_, precisionErr := c.countArg(3, 1, 1) // The counts are exact whatever it is.
	return Binding{
		Result: rowsOf(types.Field{Name: "ngram", Type: phrase}, types.Field{Name: "estfrequency", Type: types.Double}),
		Parts:  []Part{listPart(c.Args[0], "$1")},
		Kernel: summarizing(func(parts []*batch.Vector, out *batch.Vector, row int) error {
			counts := map[string]*ngram{}
			w.count(parts[0], row, counts)
			commonest := slices.SortedFunc(maps.Values(counts), func(a, b *ngram) int {
				return cmp.Or(cmp.Compare(b.count, a.count), slices.Compare(a.words, b.words))
			})
			if commonest = commonest[:min(k, len(commonest))]; len(commonest) == 0 {
				out.SetNull(row)
				return nil
			}
			start, fields := out.AddEntries(row, len(commonest)).Start, out.Children[0].Children
			for i, gram := range commonest {
				fields[0].AddEntries(start+i, len(gram.words))
				copy(entries[string](fields[0], start+i), gram.words)
				fields[1].Floats[start+i] = gram.count
			}
			return nil
		}),
	}, cmp.Or(countErr, precisionErr)
}

// count adds the fillings in a row of words, or of arrays that hold them at any depth.
func (w wordContext) count(array *batch.Vector, row int, counts map[string]*ngram) {
	if span := array.Spans[row]; !array.Type.Elem().IsPrimitive() {
		for inner := span.Start; inner < span.End(); inner++ {
			w.count(array.Children[0], inner, counts)
		}
		return
	}
	key, filling := make([]byte, 0, 128), make([]string, 0, 8)
next:
	for words := entries[string](array, row); len(words) >= w.length; words = words[1:] {
		key, filling = key[:0], filling[:0]
		for i, word := range words[:w.length] {
			if wanted, given := w.given[i]; !given {
				key, filling = append(binary.AppendUvarint(key, uint64(len(word))), word...), append(filling, word)
			} else if word != wanted {
				continue next
			}
		}
		gram := counts[string(key)]
		if gram == nil {
			gram = &ngram{words: append([]string(nil), filling...)}
			counts[string(key)] = gram
		}
		gram.count++
	}
}
