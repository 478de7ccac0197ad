package function

import (
	"fmt"
	"strconv"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/types"
)

func init() {
	register(
		Func{
			Name: "create_union", Doc: "create_union(tag, a, b, ...) makes a union of the arguments' types that holds the one at the tag, counted from 0.",
			Bind: takes(intParam, anyParam).repeating().then(func(c *Call) (Binding, error) {
				return Binding{Result: types.Union(c.Args[1:]...), Kernel: makeUnions}, nil
			}),
		},
		Func{
			Name: "extract_union", Bind: matches(anyParam, paramOfKind("a constant int", types.KindInt)).optional(1).then(bindExtractUnion),
			Doc: "extract_union(x[, tag]) turns each union in x into a struct with fields tag_0, tag_1 and so on, or reads one alternative of a union.",
		},
	)
}

func makeUnions(args []*batch.Vector, out *batch.Vector) error {
	propagateNulls(args[:1], out)
	for row, tag := range args[0].Ints {
		if out.IsNull(row) {
			continue
		}
		if tag < 0 || tag >= int64(len(out.Children)) {
			return fmt.Errorf("create_union: there is no alternative for tag %d", tag)
		}
		out.Ints[row] = tag
		for i, alternative := range out.Children {
			if int64(i) == tag {
				alternative.Set(row, args[i+1], row)
			} else {
				alternative.SetNull(row)
			}
		}
	}
	return nil
}

func bindExtractUnion(c *Call) (Binding, error) {
	of := c.Args[0]
	if len(c.Args) == 1 {
		if !of.Contains(types.KindUnion) {
			return Binding{}, hiveerr.Semantic("extract_union: no unions found in %s", of)
		}
		return Binding{Result: withoutUnions(of), Kernel: byRow(func(args []*batch.Vector, out *batch.Vector, row int) error {
			copyWithoutUnions(out, row, args[0], row)
			return nil
		})}, nil
	}
	tag, ok := c.literalInt(1)
	if !ok || of.Kind != types.KindUnion || tag < 0 || tag >= int64(len(of.Fields)) {
		return Binding{}, wrongArguments("extract_union takes a union and one of its tags as a constant, got %s", of)
	}
	return Binding{
		Result: of.Fields[tag].Type,
		DuckDB: fmt.Sprintf("CASE WHEN struct_extract($1, 'tag') = %d THEN struct_extract($1, 'f%[1]d') END", tag),
	}, nil
}

func withoutUnions(t types.T) types.T {
	result := t
	result.Fields = nil
	for i, field := range t.Fields {
		if t.Kind == types.KindUnion {
			result.Kind, field.Name = types.KindStruct, "tag_"+strconv.Itoa(i)
		}
		result.Fields = append(result.Fields, types.Field{Name: field.Name, Type: withoutUnions(field.Type)})
	}
	return result
}

func copyWithoutUnions(out *batch.Vector, row int, src *batch.Vector, srcRow int) {
	switch kind := src.Type.Kind; {
	case src.IsNull(srcRow) || src.Type.IsPrimitive():
		out.Set(row, src, srcRow)
	case kind == types.KindArray || kind == types.KindMap:
		from := src.Spans[srcRow]
		to := out.AddEntries(row, from.Len)
		for i, child := range out.Children {
			for entry := range from.Len {
				copyWithoutUnions(child, to.Start+entry, src.Children[i], from.Start+entry)
			}
		}
	default:
		for i, child := range out.Children {
			if kind == types.KindUnion && src.Ints[srcRow] != int64(i) {
				child.SetNull(row)
			} else {
				copyWithoutUnions(child, row, src.Children[i], srcRow)
			}
		}
	}
}
