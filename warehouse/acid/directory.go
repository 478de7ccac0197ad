package acid

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/format"
)

// A Directory is a table or partition as a snapshot sees it.
type Directory struct {
	// Data is the base or else the originals, if there are any, and then the deltas, oldest first.
	Data    []*Part
	Deletes []*Part
	// Obsolete are the paths that neither this snapshot nor any later one reads.
	Obsolete []string

	snapshot Snapshot
}

// A Part is a folder and its files, in order of name.
type Part struct {
	Folder
	Files []format.File
	path  string
}

// Size returns the bytes in the part's files.
func (p *Part) Size() (size int64) {
	for _, f := range p.Files {
		size += f.Size
	}
	return size
}

// Files returns the files that hold the directory's rows.
func (d *Directory) Files() (files []format.File) {
	for _, part := range d.Data {
		files = append(files, part.Files...)
	}
	return files
}

// ByBucket yields each bucket, in order, with those of the files that are its.
func ByBucket(files []format.File) iter.Seq2[int, []format.File] {
	buckets := map[int][]format.File{}
	for _, file := range files {
		buckets[BucketOf(file.Path)] = append(buckets[BucketOf(file.Path)], file)
	}
	return func(yield func(int, []format.File) bool) {
		for _, bucket := range slices.Sorted(maps.Keys(buckets)) {
			if !yield(bucket, buckets[bucket]) {
				return
			}
		}
	}
}

// scanFolder returns the bases and deltas at a location, without their files, and the paths of all else.
func scanFolder(w *warehouse.Warehouse, location string) (parts []*Part, originals []string, err error) {
	path, err := w.ResolveStored(location)
	if err != nil {
		return nil, nil, err
	}
	entries, err := w.FS.ReadDir(path)
	if err != nil && !warehouse.IsMissing(err) {
		return nil, nil, err
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if folder, ok := ParseFolder(entry.Name()); ok && !entry.Type().IsRegular() {
			parts = append(parts, &Part{Folder: folder, path: child})
		} else if !warehouse.Hidden(entry.Name()) {
			originals = append(originals, child)
		}
	}
	return parts, originals, nil
}

// Newest returns the highest write and the highest transaction that the folders at a location name.
func Newest(w *warehouse.Warehouse, location string) (write, transaction int64, err error) {
	parts, _, err := scanFolder(w, location)
	for _, p := range parts {
		write, transaction = max(write, p.Max), max(transaction, p.Compaction)
	}
	return write, transaction, err
}

// List returns what a snapshot sees at a location.
func List(w *warehouse.Warehouse, location string, snapshot Snapshot) (*Directory, error) {
	parts, originals, err := scanFolder(w, location)
	if err != nil {
		return nil, err
	}
	if w, err = w.Listed(location); err != nil {
		return nil, err
	}
	d := &Directory{snapshot: snapshot}
	var admitted []*Part
	for _, p := range parts {
		if ok, err := p.isAdmitted(w, snapshot); err != nil {
			return nil, err
		} else if ok {
			admitted = append(admitted, p)
		} else if snapshot.isAborted(p.Folder) {
			d.Obsolete = append(d.Obsolete, p.path)
		}
	}
	d.choose(admitted)
	for _, p := range slices.Concat(d.Data, d.Deletes) {
		if err := p.addFiles(w, p.path); err != nil {
			return nil, err
		}
	}
	if len(d.Data) > 0 && d.Data[0].Kind == Base {
		d.Obsolete = append(d.Obsolete, originals...)
		return d, nil
	}
	first := &Part{}
	if err = first.addFiles(w, originals...); len(first.Files) > 0 {
		d.Data = slices.Insert(d.Data, 0, first)
	}
	return d, err
}

// compactedMark is the file by which Hive 3 told a compaction's base from an overwrite's.
const compactedMark = "_metadata_acid"

func (p *Part) isAdmitted(w *warehouse.Warehouse, s Snapshot) (bool, error) {
	if p.Kind == Base && p.Compaction == 0 && slices.Contains(s.Aborted, p.Max) {
		return warehouse.Exists(w.FS, filepath.Join(p.path, compactedMark))
	}
	return s.admits(p.Folder), nil
}

func (p *Part) addFiles(w *warehouse.Warehouse, paths ...string) error {
	for _, path := range paths {
		files, err := w.FilesAt(path)
		if err != nil {
			return err
		}
		// Streaming writers keep the length of an open file beside it.
		p.Files = append(p.Files, slices.DeleteFunc(files, func(f format.File) bool { return strings.HasSuffix(f.Path, "_flush_length") })...)
	}
	return nil
}

// choose keeps the newest base, and the deltas that nothing covers.
func (d *Directory) choose(parts []*Part) {
	// Whatever covers a folder sorts before it, and a base, which begins at 0, before every delta.
	slices.SortFunc(parts, func(a, b *Part) int {
		return cmp.Or(cmp.Compare(min(a.Kind, Delta), min(b.Kind, Delta)), cmp.Compare(a.Min, b.Min), cmp.Compare(b.Max, a.Max),
			cmp.Compare(a.Statement, b.Statement), cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.Compaction, a.Compaction))
	})
	var widest, previous *Part
	for _, p := range parts {
		switch {
		case widest != nil && (p.Kind == Base || widest.covers(p.Folder) || previous.covers(p.Folder)):
			d.Obsolete = append(d.Obsolete, p.path)
			continue
		case p.Kind == DeleteDelta:
			d.Deletes = append(d.Deletes, p)
		default:
			d.Data = append(d.Data, p)
		}
		if previous = p; widest == nil || p.Max > widest.Max {
			widest = p
		}
	}
}
