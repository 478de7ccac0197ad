package load

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/scan"
	"github.com/skepdb/skep/engine/syntax"
	"github.com/skepdb/skep/engine/task"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/warehouse"
)

// A repair is one MSCK statement.
type repair struct {
	*syntax.Msck
	session *task.Session
	table   *metastore.Table
	filter  *plan.Scan // nil for every partition
}

func compileMsck(ctx context.Context, s *task.Session, st *syntax.Msck) (_ *task.Statement, err error) {
	r := &repair{Msck: st, session: s}
	if r.table, err = s.NamedTable(ctx, st.Table); err != nil {
		return nil, err
	}
	if len(st.Filter) > 0 {
		if r.filter, err = r.compileFilter(ctx); err != nil {
			return nil, err
		}
	}
	statement := task.Do("MSCK", "Compare the partitions of "+r.table.QualifiedName()+" with its folders", r.run)
	object := task.Table(r.table)
	if !st.Repair {
		return statement.Reading(object), nil
	}
	if !st.Drop && !r.table.IsTransactional() {
		object.Access = task.Appends
	}
	return statement.Writing(object), nil
}

func (r *repair) compileFilter(ctx context.Context) (*plan.Scan, error) {
	keys, err := task.Fields(r.table.PartitionKeys)
	if err != nil {
		return nil, err
	}
	var all syntax.Expr
	for _, c := range r.Filter {
		if _, err := task.KeyIndex(r.table, c.Key); err != nil {
			return nil, err
		}
		var condition syntax.Expr = &syntax.Call{Span: c.Key.Span, Name: c.Op, Operator: true, Args: []syntax.Expr{&syntax.Name{Ident: c.Key}, c.Value}}
		if all != nil {
			condition = &syntax.Call{Span: c.Key.Span, Name: "and", Operator: true, Args: []syntax.Expr{all, condition}}
		}
		all = condition
	}
	filter := &plan.Scan{Table: r.table}
	filter.PartitionFilter, filter.PartitionKeys, err = r.session.Analyzer.Condition(ctx, all, r.table.Name, keys)
	return filter, err
}

func (r *repair) run(ctx context.Context) error {
	s, t := r.session, r.table
	if t.Location == "" {
		return nil
	}
	var add []*metastore.Partition
	var drop []string
	if len(t.PartitionKeys) > 0 {
		var err error
		if add, drop, err = r.compare(ctx); err != nil {
			return err
		}
	}
	if !r.Repair {
		return nil
	}
	if !r.Add {
		add = nil
	}
	if !r.Drop {
		drop = nil
	}
	if err := s.Catalog.RepairPartitions(ctx, t, add, drop); err != nil {
		return err
	}
	s.Log("Repair: added %d partitions to %s and dropped %d", len(add), t.QualifiedName(), len(drop))
	return nil
}

// compare returns the partitions that have only a folder, and the names of those that have none.
func (r *repair) compare(ctx context.Context) (unknown []*metastore.Partition, missing []string, err error) {
	s, t := r.session, r.table
	folders, err := findPartitionFolders(ctx, s, t)
	if folders == nil {
		s.Log("Tables missing on filesystem: %s", t.Name)
		return nil, nil, err
	}
	known, err := s.Catalog.Partitions(ctx, t, nil)
	if err != nil {
		return nil, nil, err
	}
	homes := map[string]string{}
	for _, p := range known {
		homes[p.Name] = p.Location
		if _, found := folders[p.Location]; found {
			delete(folders, p.Location)
		} else if lost, err := r.isLost(p); err != nil {
			return nil, nil, err
		} else if lost {
			missing = append(missing, p.Name)
		}
	}
	if missing, err = r.passing(ctx, missing); err != nil {
		return nil, nil, err
	}
	found := map[string]*metastore.Partition{}
	for _, location := range slices.Sorted(maps.Keys(folders)) {
		name := t.PartitionName(folders[location])
		if other := found[name]; other != nil {
			return nil, nil, refusal("Found two paths for same partition '%s:%s': %s and %s", t.Name, name, other.Location, location)
		} else if home, taken := homes[name]; !taken {
			found[name] = &metastore.Partition{Values: folders[location], Location: location}
		} else if location != t.PartitionLocation(name) { // A partition that was given another location leaves its old folder.
			return nil, nil, refusal("The partition '%s:%s' at %s already exists at %s", t.Name, name, location, home)
		}
	}
	names, err := r.passing(ctx, slices.Sorted(maps.Keys(found)))
	for _, name := range names {
		unknown = append(unknown, found[name])
	}
	r.report("Partitions not in metastore", names)
	r.report("Partitions missing from filesystem", missing)
	return unknown, missing, err
}

func (r *repair) isLost(p *metastore.Partition) (bool, error) {
	w := r.session.Catalog.Warehouse()
	path, err := w.ResolveStored(p.Location)
	if err != nil {
		return false, err
	}
	found, err := warehouse.Exists(w.FS, path)
	return !found, err
}

func (r *repair) passing(ctx context.Context, names []string) ([]string, error) {
	if r.filter == nil || len(names) == 0 {
		return names, nil
	}
	return scan.FilterNames(ctx, r.session, r.filter, names)
}

// maxReported is how many partitions a line of the log names.
const maxReported = 100

func (r *repair) report(heading string, names []string) {
	more := ""
	if len(names) > maxReported {
		names, more = names[:maxReported], fmt.Sprintf(" and %d more", len(names)-maxReported)
	}
	if len(names) > 0 {
		r.session.Log("%s: %s%s", heading, strings.Join(names, ", "), more)
	}
}
