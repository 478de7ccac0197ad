package spark

import (
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/engine"
	"github.com/skepdb/skep/engine/plan"
	"github.com/skepdb/skep/engine/sqlprint"
	"github.com/skepdb/skep/metastore"
	"github.com/skepdb/skep/types"
	"github.com/skepdb/skep/warehouse/format"
	"github.com/skepdb/skep/warehouse/parquet"
)

// copyLayout is that of a scratch file of the columns. A file must have at least one.
func copyLayout(columns []*plan.Column) format.Layout {
	layout := format.Layout{Zone: time.UTC}
	for i, column := range columns {
		layout.Columns = append(layout.Columns, types.Field{Name: outputName(i), Type: column.Type})
	}
	if len(columns) == 0 {
		layout.Columns = []types.Field{{Name: outputName(0), Type: types.Boolean}}
	}
	return layout
}

func canCopy(columns []*plan.Column) bool {
	_, err := parquet.New(copyLayout(columns)).NewWriter(io.Discard)
	return err == nil
}

// copied has the local engine write a node's rows to a scratch file, and returns a block that reads it.
func (p *printer) copied(n plan.Node) *sqlprint.Block {
	columns := n.Columns()
	if p.dry {
		return p.Table("`rows that Skep copies for Spark`", p.Names(columns))
	}
	layout := copyLayout(columns)
	group := plan.FileGroup{Layout: layout, Format: parquet.New(layout)}
	files, err := p.writeCopy(n, group)
	p.Fail(err)
	for _, file := range files {
		group.Files = append(group.Files, plan.ScanFile{File: file})
	}
	scan := &plan.Scan{Table: &metastore.Table{}, Groups: []plan.FileGroup{group}}
	for i, column := range columns {
		scan.Output = append(scan.Output, plan.ScanColumn{Column: column, Index: i})
	}
	branches, _, obstacle := p.branches(scan)
	if len(branches) == 0 {
		p.refuse("Reading %s", obstacle)
		return p.noRows(columns)
	}
	return p.branch(scan, branches[0])
}

func (p *printer) writeCopy(n plan.Node, group plan.FileGroup) ([]format.File, error) {
	config := p.engine.cluster.config
	folder, remove, err := config.Scratch()
	if err != nil {
		return nil, err
	}
	p.query.removals = append(p.query.removals, remove)
	if err := config.Warehouse.FS.Mkdir(folder); err != nil {
		return nil, err
	}
	out, err := config.Warehouse.FS.Create(filepath.Join(folder, "rows"))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(p.writeRows(n, group, out), out.Close()); err != nil {
		return nil, err
	}
	return config.Warehouse.FilesAt(folder)
}

func (p *printer) writeRows(n plan.Node, group plan.FileGroup, out io.Writer) error {
	writer, err := group.Format.NewWriter(out)
	if err != nil {
		return err
	}
	rows, err := p.engine.cluster.config.Local.Run(engine.WithProfiler(p.ctx, nil), n)
	if err != nil {
		return err
	}
	defer rows.Close()
	for {
		b, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return writer.Finish()
		} else if err != nil {
			return err
		}
		if len(b.Columns) == 0 {
			b = batch.New(group.Layout.Columns, b.Len)
		}
		if err := writer.Write(b); err != nil {
			return err
		}
	}
}
