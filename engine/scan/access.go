package scan

import (
	"context"
	"slices"

	"github.com/skepdb/skep/catalog/lock"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/task"
)

// Of returns the scans of a statement's plans.
func Of(statement *task.Statement) []*plan.Scan {
	var roots []plan.Node
	for _, t := range statement.Tasks {
		if t.Plan != nil {
			roots = append(roots, t.Plan)
		}
	}
	return plan.Scans(roots...)
}

// Resolve gives each of a statement's scans its partitions and its files.
func Resolve(ctx context.Context, s *task.Session, statement *task.Statement) error {
	if err := takeSnapshot(s, Of(statement)); err != nil {
		return err
	}
	for _, scan := range Of(statement) {
		if err := Prune(ctx, s, scan); err != nil {
			return err
		}
		if err := List(ctx, s, scan); err != nil {
			return err
		}
	}
	return nil
}

// Inputs returns all that a statement reads, each once: what it lists, its views, the tables that it scans,
// and the partitions that pruning has left.
func Inputs(statement *task.Statement) []task.Object {
	inputs := viewsAndReads(statement)
	for _, scan := range Of(statement) {
		inputs = append(inputs, task.Table(scan.Table))
		for _, p := range scan.Partitions {
			inputs = append(inputs, task.Partition(scan.Table, p.Name))
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(inputs, func(o task.Object) bool {
		name := o.String()
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

func viewsAndReads(statement *task.Statement) []task.Object {
	objects := slices.Clone(statement.Reads)
	for _, view := range statement.Views {
		objects = append(objects, task.Table(view))
	}
	return objects
}

// LockObject returns the name by which a database, table or partition is locked.
func LockObject(o task.Object) lock.Object {
	object := lock.Object{Database: o.Database, Table: o.Table, Partition: o.Partition}
	if o.Seen != nil && o.Seen.Temporary {
		object.Table += " in " + o.Seen.Location // Other sessions may have one of the same name.
	}
	return object
}

var writeModes = [...]lock.Mode{task.Changes: lock.Exclusive, task.Appends: lock.Append, task.Updates: lock.Update, task.Overwrites: lock.Overwrite}

// Claims returns the locks that a statement needs. A scan claims every partition that its filter could pass,
// even one that does not exist yet, so that pruning can wait until the locks are held.
func Claims(statement *task.Statement) []lock.Claim {
	var claims []lock.Claim
	claim := func(o task.Object, mode lock.Mode) {
		if o.Path == "" {
			claims = append(claims, lock.Claim{Object: LockObject(o), Mode: mode, Versioned: o.Seen != nil && o.Seen.IsTransactional()})
		}
	}
	for _, o := range viewsAndReads(statement) {
		claim(o, lock.Shared)
	}
	for _, scan := range Of(statement) {
		prefix, _ := Prefix(scan)
		claim(task.Partition(scan.Table, scan.Table.PartitionName(prefix)), lock.Shared)
	}
	for _, o := range statement.Writes {
		claim(o, writeModes[o.Access])
	}
	return claims
}
