package spark

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/spark/lower"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/settings"
	"github.com/skepdb/skep/warehouse"
	"github.com/skepdb/skep/warehouse/acid"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/orc"
	"github.com/skepdb/skep/warehouse/parquet"
)

// A reading is how Spark gets a scan's data columns from some files.
type reading struct {
	provider string
	fields   []string // of the view
	options  map[string]string
	settings map[string]string
	// obstacle, unless empty, names why it cannot.
	obstacle string
	// ownFieldsOnly keeps partition keys out of the view.
	ownFieldsOnly bool
	// key is equal for the files of one group that are read alike.
	key string
	// print returns a FROM item over a view, and an expression for each column of the table that the scan reads.
	print func(view string) (from string, column func(plan.ScanColumn) string)
}

// A branch is the files of a scan that one view has.
type branch struct {
	*reading
	group *plan.FileGroup
	files []plan.ScanFile
	// base, unless empty, is the folder under which the paths spell the files' partition values.
	// Otherwise the files are of one partition.
	base string
}

// maxBranches bounds the views of one scan.
const maxBranches = 400

func (p *printer) OwnScan(n *plan.Scan) *sqlprint.Block {
	branches, rest, obstacle := p.branches(n)
	if len(branches) > maxBranches {
		branches, rest = nil, n.Groups
		obstacle = fmt.Sprintf("more than %d partitions that have their own layouts or folders", maxBranches)
	}
	var blocks []*sqlprint.Block
	for _, b := range branches {
		blocks = append(blocks, p.branch(n, b))
	}
	if len(rest) > 0 {
		copied := *n
		copied.Groups = rest
		if limit := settings.SparkCopyLimit; plan.ScannedBytes(&copied) > limit.Get(p.engine.env.Settings) {
			p.refuse("Reading %s, in more than %s of %s,", obstacle, limit.Name, n.Table.QualifiedName())
		} else if !canCopy(n.Columns()) {
			p.refuse("Reading %s, from %s,", obstacle, n.Table.QualifiedName())
		} else {
			blocks = append(blocks, p.copied(&copied))
		}
	}
	switch len(blocks) {
	case 0:
		return p.noRows(n.Columns())
	case 1:
		return blocks[0]
	}
	selects := make([]string, len(blocks))
	for i, b := range blocks {
		selects[i] = "(" + b.String() + ")"
	}
	return sqlprint.Source("("+strings.Join(selects, " UNION ALL ")+")", p.Names(n.Columns()))
}

// branches sorts a scan's files into those that Spark reads, and the rest. obstacle is that of the first of those.
func (p *printer) branches(n *plan.Scan) (branches []*branch, rest []plan.FileGroup, obstacle string) {
	type key struct {
		reading, base, place string
		partition, repeat    int
	}
	for g := range n.Groups {
		group, byKey, seen := &n.Groups[g], map[key]*branch{}, map[string]int{}
		left := *group
		left.Files = nil
		for i, r := range p.readings(n, group) {
			file := group.Files[i]
			if r == nil {
				continue
			}
			unopenable, alone := pathObstacle(file.Path)
			if why := cmp.Or(r.obstacle, unopenable); why != "" {
				left.Files, obstacle = append(left.Files, file), cmp.Or(obstacle, why)
				continue
			}
			k := key{reading: r.key, place: fileSystem(file.Path)}
			if alone {
				k.place = file.Path
			}
			if readsPartitions(n) {
				if k.base = partitionBase(n, group, file, r); k.base == "" {
					k.partition = file.Partition
				}
			}
			k.repeat = seen[file.Path] // Partitions may share a folder, but a view has each file once.
			seen[file.Path]++
			if byKey[k] == nil {
				byKey[k] = &branch{reading: r, group: group, base: k.base}
				branches = append(branches, byKey[k])
			}
			byKey[k].files = append(byKey[k].files, file)
		}
		if left.Files != nil {
			rest = append(rest, left)
		}
	}
	return branches, rest, obstacle
}

// readings returns how each file of a group is read, with nil for an empty one.
func (p *printer) readings(n *plan.Scan, group *plan.FileGroup) []*reading {
	read := p.reader(n, group)
	readings := make([]*reading, len(group.Files))
	var readers errgroup.Group
	readers.SetLimit(4 * runtime.GOMAXPROCS(0))
	for i, file := range group.Files {
		if file.Size > 0 {
			readers.Go(func() (err error) {
				defer hiveerr.Recover(&err)
				if err = context.Cause(p.ctx); err == nil {
					readings[i], err = read(file.File)
				}
				return err
			})
		}
	}
	p.Fail(readers.Wait())
	return readings
}

// A fileReader says how a file is read. It may be called from several goroutines at once.
type fileReader func(format.File) (*reading, error)

func cannotRead(obstacle string) fileReader {
	return func(format.File) (*reading, error) { return &reading{obstacle: obstacle}, nil }
}

func (p *printer) reader(n *plan.Scan, group *plan.FileGroup) fileReader {
	if n.Table.Temporary {
		return cannotRead("a temporary table, which only this machine has")
	}
	for _, column := range n.Output {
		if column.Source == plan.FromOffset {
			return cannotRead("BLOCK__OFFSET__INSIDE__FILE")
		}
	}
	switch f := group.Format.(type) {
	case *parquet.Format:
		return p.columnarReader("parquet", f, n, group.Layout)
	case *orc.Format:
		return p.columnarReader("orc", f, n, group.Layout)
	case *acid.Table:
		return p.transactionalReader(f, n, group.Layout)
	}
	return p.textReader(n, group.Layout)
}

// branch returns a block of the scan's columns from the files of one view.
func (p *printer) branch(n *plan.Scan, b *branch) *sqlprint.Block {
	fields, options := b.fields, with(b.options, "recursiveFileLookup", "true") // which takes no values from paths
	if b.base != "" {
		fields, options = slices.Concat(fields, partitionFields(n)), with(b.options, "basePath", warehouse.URI(b.base))
	}
	files := make([]format.File, len(b.files))
	for i, file := range b.files {
		files[i] = file.File
	}
	v := newView(pattern(files), b.provider, fields, options, files)
	v.table = n.Table.QualifiedName()
	maps.Copy(p.query.settings, b.settings)
	from, data := b.print(p.use(v))
	values := make([]string, len(n.Output))
	for i, column := range n.Output {
		switch {
		case column.Source == plan.FromData:
			values[i] = data(column)
		case column.Source == plan.FromPartition && b.base != "":
			values[i] = lower.Name(n.Table.PartitionKeys[column.Index].Name)
		case column.Source == plan.FromPartition:
			values[i] = p.exprs.Literal(b.group.PartitionValues.Columns[column.Index], b.files[0].Partition)
		case column.Source == plan.FromFileName:
			values[i] = lower.FileName
		default:
			values[i] = p.exprs.Literal(nullRow([]*plan.Column{column.Column}).Columns[0], 0)
		}
	}
	// The files' own names stay inside, where no name of the query's can clash with them.
	names := make([]string, len(values))
	for i := range names {
		names[i] = "`" + outputName(i) + " of the scan`"
	}
	return p.Table("("+computing(from, names, values).String()+")", p.Names(n.Columns()))
}
