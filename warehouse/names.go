package warehouse

import (
	"fmt"
	"strconv"
	"strings"
)

// DefaultPartition stands in a partition's name for a value that is NULL or empty.
const DefaultPartition = "__HIVE_DEFAULT_PARTITION__"

// StagingPrefix begins the name of each folder in which a commit keeps files on their way in or out.
const StagingPrefix = ".skep-staging-"

func needsEscape(c rune) bool {
	return c < ' ' || c == 0x7f || strings.ContainsRune(`"#%'*/:=?\{[]^`, c)
}

// EscapeName returns a partition key or value as it stands in a folder's name.
func EscapeName(text string) string {
	if text == "" {
		return DefaultPartition
	}
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var name []byte
	for _, c := range []byte(text) {
		if needsEscape(rune(c)) {
			name = fmt.Appendf(name, "%%%02X", c)
		} else {
			name = append(name, c)
		}
	}
	return string(name)
}

// UnescapeName undoes EscapeName. As in Hive, %XX is one character, and any other % stands for itself.
func UnescapeName(name string) string {
	if !strings.Contains(name, "%") {
		return name
	}
	var text strings.Builder
	for i := 0; i < len(name); i++ {
		if name[i] == '%' && i+2 < len(name) {
			if code, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
				text.WriteRune(rune(code))
				i += 2
				continue
			}
		}
		text.WriteByte(name[i])
	}
	return text.String()
}

// PartitionName returns key=value/key=value for as many leading keys as there are values.
func PartitionName(keys, values []string) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = EscapeName(strings.ToLower(keys[i])) + "=" + EscapeName(value)
	}
	return strings.Join(parts, "/")
}

// PartitionValues returns the values in a partition's name.
func PartitionValues(name string) []string {
	values := strings.Split(name, "/")
	for i, part := range values {
		_, value, _ := strings.Cut(part, "=")
		values[i] = UnescapeName(value)
	}
	return values
}

// TableFolder returns the name of a table's folder, in which Hive spells each special character as -code-.
func TableFolder(table string) string {
	var name []byte
	for _, c := range []byte(table) {
		if c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' {
			name = append(name, c)
		} else {
			name = fmt.Appendf(name, "-%d-", c)
		}
	}
	return string(name)
}

// DatabaseFolder returns the name of a database's folder.
func DatabaseFolder(database string) string {
	if strings.ContainsAny(database, "/.") {
		database = TableFolder(database)
	}
	return database + ".db"
}

// DataFileName returns the name of the file of a bucket, or of the writer with that number.
func DataFileName(number int, extension string) string {
	return fmt.Sprintf("%06d_0%s", number, extension)
}

// CopyName returns the name that a file takes when its own, and n-1 copies', are in use.
func CopyName(name string, n int) string {
	stem, extension := name, ""
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		stem, extension = name[:dot], name[dot:]
	}
	return stem + "_copy_" + strconv.Itoa(n) + extension
}

// BucketNumber returns the bucket that a file's name gives it, as in 000003_0_copy_1.
func BucketNumber(name string) (int, bool) {
	digits, rest, found := strings.Cut(name, "_")
	number, err := strconv.ParseUint(digits, 10, 31)
	return int(number), found && err == nil && rest != "" && '0' <= rest[0] && rest[0] <= '9'
}

// Hidden reports whether readers pass over a file or folder of the name.
func Hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }
