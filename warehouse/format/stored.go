package format

import "github.com/skepdb/skep/types"

// A Describer is a Format whose files a reader outside this process can take columns from, by their names.
type Describer interface {
	// Describe returns how a file holds each of the layout's columns, with nil for one that it lacks.
	Describe(File) (Description, error)
}

// A Description is what such a reader must know to get the values that the Format's own reader gives.
type Description struct {
	Columns []*Stored
	// Options are those of the format's Java library.
	Options map[string]string
}

// A Stored is a column of a file, or a part of one.
type Stored struct {
	Name string
	// Type is that of the values in the file. A complex one has only its Kind.
	Type types.T
	// Parts has an entry for each of the Fields of the table's type, with nil for one that the file lacks.
	Parts []*Stored
	// Spelling and Clock say how to read a date or timestamp.
	Spelling Spelling
	Clock    Clock
	// Obstacle, unless empty, names what keeps another reader from getting these values right.
	Obstacle string
}

// A Spelling is the form in which a reader must ask for a value so that it loses none of it.
type Spelling uint8

// The spellings.
const (
	AsItsType Spelling = iota
	AsText             // in ISO's order, with a space before the time
	AsInt96            // the twelve bytes of Parquet's old timestamp
	AsInstant          // an INT96 that has only microseconds
	AsMillis           // a count from 1970
	AsMicros
	AsNanos
)

// A Delegator is a Format whose files a writer outside this process can make.
type Delegator interface {
	// WriterOptions returns those that make the format's Java library write as the layout asks, if any do.
	WriterOptions() (options map[string]string, ok bool)
	// Measure returns how many rows a file has, and about how many bytes their values take.
	Measure(File) (rows, rawSize int64, err error)
}

// Visit calls f for the column and each of its parts, with nil for one that the file lacks.
func (s *Stored) Visit(f func(*Stored)) {
	if f(s); s != nil {
		for _, part := range s.Parts {
			part.Visit(f)
		}
	}
}
