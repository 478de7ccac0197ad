package acid

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
)

// An EventFile is what a reader outside this process must know of one of a table's files to get the rows that are left.
type EventFile struct {
	// Description has the layout's columns. Unless the file is Plain, they are fields of its column named row.
	format.Description
	// Plain marks a file of rows without keys, such as one from before its table was transactional.
	Plain bool
	// Deletes are the files of the delete events that may name its rows.
	Deletes []format.File
	// Snapshot, unless nil, lacks some of the writes in the file or in Deletes.
	Snapshot *Snapshot
	// Obstacle, unless empty, names what keeps such a reader from the file.
	Obstacle string
}

// Describe hides that of the embedded format, which knows nothing of deletes.
func (t *Table) Describe(file format.File) (e EventFile, err error) {
	tail, err := orc.ReadTail(file)
	if err != nil {
		return e, err
	}
	s := t.sources[file.Path]
	partial := s.Kind == Delta && s.snapshot.unseen(s.Min, s.Max) > 0
	for _, part := range s.deleteParts {
		e.Deletes = append(e.Deletes, part.Files...)
		partial = partial || s.snapshot.unseen(part.Min, part.Max) > 0
	}
	if e.Deletes = slices.DeleteFunc(e.Deletes, func(f format.File) bool { return f.Size == 0 }); partial {
		e.Snapshot = &s.snapshot
	}
	if e.Plain = !tail.HoldsEvents(); e.Plain {
		e.Description, err = t.Format.Describe(file)
		return e, err
	}
	if hasOldEvents(tail) {
		e.Obstacle = "the update and delete events of Hive 2"
	}
	if e.Description, err = t.events.Describe(file); err == nil {
		e.Columns = e.Columns[orc.EventColumns:]
	}
	return e, err
}

func hasOldEvents(tail *orc.Tail) bool {
	counts := tail.Metadata["hive.acid.stats"]
	return counts != nil && !strings.HasSuffix(string(counts), ",0,0")
}
