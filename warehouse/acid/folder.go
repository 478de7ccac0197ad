// Package acid is Hive's layout of a transactional table or partition.
//
// Each write has an ID and adds folders: base_N replaces all that came before it, delta_N_N_S adds rows, and
// delete_delta_N_N_S names rows that are gone. S numbers the statements of the write. A compaction merges folders
// into base_N_vT or [delete_]delta_M_N_vT, where T is its transaction. Any other files are originals, from before
// the table was transactional. A snapshot chooses which of all these a reader sees.
package acid

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/skepdb/skep/warehouse"
)

// A Kind is what a folder holds.
type Kind uint8

// The kinds of folder.
const (
	Original Kind = iota
	Base
	Delta
	DeleteDelta
)

var prefixes = [...]string{Base: "base_", Delta: "delta_", DeleteDelta: "delete_delta_"}

// The file by which a folder of ORC events declares its format, and what it holds.
const (
	VersionFile = "_orc_acid_version"
	Version     = "2"
)

// NoStatement is the Statement of a folder whose name has none.
const NoStatement = -1

// A Folder is what the name of a base or delta says. The zero Folder stands for the originals.
type Folder struct {
	Kind      Kind
	Min, Max  int64 // its write IDs; a base has all from 0
	Statement int
	// Compaction is the transaction that made the folder out of others, or 0.
	Compaction int64
}

func (f Folder) String() string {
	name := fmt.Sprintf("%s%07d_%07d", prefixes[f.Kind], f.Min, f.Max)
	if f.Kind == Base {
		name = fmt.Sprintf("%s%07d", prefixes[f.Kind], f.Max)
	} else if f.Statement != NoStatement {
		name += fmt.Sprintf("_%04d", f.Statement)
	}
	if f.Compaction > 0 {
		name += fmt.Sprintf("_v%07d", f.Compaction)
	}
	return name
}

// ParseFolder reads the name of a base or delta.
func ParseFolder(name string) (Folder, bool) {
	for kind := Base; kind <= DeleteDelta; kind++ {
		if rest, found := strings.CutPrefix(name, prefixes[kind]); found {
			return parseNumbers(kind, rest)
		}
	}
	return Folder{}, false
}

func parseNumbers(kind Kind, text string) (Folder, bool) {
	text, compaction, compacted := strings.Cut(text, "_v")
	if !compacted {
		compaction = "0"
	}
	var n []int64
	for part := range strings.SplitSeq(compaction+"_"+text, "_") {
		number, err := strconv.ParseUint(part, 10, 62)
		if err != nil {
			return Folder{}, false
		}
		n = append(n, int64(number))
	}
	f := Folder{Kind: kind, Statement: NoStatement, Compaction: n[0]}
	switch n = n[1:]; {
	case strings.Contains(compaction, "_"):
		return Folder{}, false
	case kind == Base && len(n) == 1:
		f.Max = n[0]
	case kind != Base && len(n) == 2:
		f.Min, f.Max = n[0], n[1]
	case kind != Base && len(n) == 3 && n[2] <= MaxStatement:
		f.Min, f.Max, f.Statement = n[0], n[1], int(n[2])
	default:
		return Folder{}, false
	}
	return f, f.Min <= f.Max
}

// covers reports whether a folder makes a delta needless.
func (f Folder) covers(delta Folder) bool {
	switch {
	case f.Min > delta.Min || f.Max < delta.Max:
		return false
	case f.Kind == Base || f.Min < delta.Min || f.Max > delta.Max:
		return true
	case f.Statement != NoStatement:
		return false
	}
	return delta.Statement != NoStatement || f.Kind == delta.Kind && f.Compaction > delta.Compaction
}

// The most that a bucket's number and a statement's can be: ROW__ID has 12 bits for each.
const (
	MaxBucket    = 1<<12 - 1
	MaxStatement = 1<<12 - 1
)

// EncodeBucket returns the bucketid of ROW__ID: from the top, 3 bits of version, the bucket, and the statement.
func EncodeBucket(bucket, statement int) int64 { return int64(1<<29 | bucket<<16 | statement) }

// DecodeBucket returns the bucket that a bucketid names. In version 0 it is only that.
func DecodeBucket(id int64) int {
	if id>>29 == 0 {
		return int(id)
	}
	return int(id >> 16 & MaxBucket)
}

const bucketPrefix = "bucket_"

// BucketFileName returns the name of a bucket's file of events.
func BucketFileName(bucket int) string { return fmt.Sprintf("%s%05d", bucketPrefix, bucket) }

// BucketOf returns the bucket that a file's name gives it, or else 0.
func BucketOf(path string) int {
	name := filepath.Base(path)
	if rest, found := strings.CutPrefix(name, bucketPrefix); found {
		name = rest + "_0"
	}
	if bucket, ok := warehouse.BucketNumber(name); ok {
		return bucket & MaxBucket
	}
	return 0
}
