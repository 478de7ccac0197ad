package wire

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/metastore"
)

// A keyColumn is one column of a constraint. Each kind sends other fields of it.
type keyColumn struct {
	Catalog, Database, Table, Column, Name, Expression   string
	ParentDatabase, ParentTable, ParentColumn, ParentKey string
	Position                                             int32
	Enable, Validate, Rely                               bool
}

// The columns of each kind of constraint.
type (
	PrimaryKey keyColumn // of a primary key
	ForeignKey keyColumn // of a foreign key
	Unique     keyColumn // of a unique key
	NotNull    keyColumn // that holds no NULL
	Rule       keyColumn // with a default or a check
)

func (PrimaryKey) fields() string {
	return "Database Table Column Position Name Enable Validate Rely Catalog"
}
func (ForeignKey) fields() string {
	return "ParentDatabase ParentTable ParentColumn Database Table Column Position _ _ Name ParentKey Enable Validate Rely Catalog"
}
func (Unique) fields() string {
	return "Catalog Database Table Column Position Name Enable Validate Rely"
}
func (NotNull) fields() string { return "Catalog Database Table Column Name Enable Validate Rely" }
func (Rule) fields() string {
	return "Catalog Database Table Column Expression Name Enable Validate Rely"
}

type anyKey interface {
	PrimaryKey | ForeignKey | Unique | NotNull | Rule
}

// Constraints are those of a table.
type Constraints struct {
	PrimaryKeys      []PrimaryKey
	ForeignKeys      []ForeignKey
	Uniques          []Unique
	NotNulls         []NotNull
	Defaults, Checks []Rule
}

// ConstraintsOf returns a table's constraints as they travel.
func ConstraintsOf(t *metastore.Table) Constraints {
	return Constraints{
		keyColumns[PrimaryKey](t, metastore.PrimaryKey), keyColumns[ForeignKey](t, metastore.ForeignKey), keyColumns[Unique](t, metastore.Unique),
		keyColumns[NotNull](t, metastore.NotNull), keyColumns[Rule](t, metastore.Default), keyColumns[Rule](t, metastore.Check),
	}
}

func keyColumns[K anyKey](t *metastore.Table, kind metastore.ConstraintKind) (all []K) {
	for _, k := range t.Constraints {
		for i := 0; k.Kind == kind && i < max(len(k.Columns), 1); i++ { // A check may name no column.
			at := int32(i)
			all = append(all, K(keyColumn{
				Catalog, t.Database, t.Name, Enum(k.Columns).Name(at), k.Name, k.Expression,
				k.ParentDatabase, k.ParentTable, Enum(k.ParentColumns).Name(at), k.ParentKey, at + 1, k.Enable, k.Validate, k.Rely,
			}))
		}
	}
	return all
}

// Stored returns the constraints as the catalog keeps them, and the names of the table that the last of them is on.
func (c Constraints) Stored() (all []metastore.Constraint, database, table string) {
	add := func(kind metastore.ConstraintKind, columns []keyColumn) {
		slices.SortStableFunc(columns, func(a, b keyColumn) int {
			if a.Name == "" && b.Name == "" { // Nameless keys are told apart by their order.
				return 0
			}
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Position, b.Position))
		})
		for i, k := range columns {
			if database, table = k.Database, k.Table; i == 0 || k.Name != columns[i-1].Name || k.Position <= columns[i-1].Position && kind != metastore.PrimaryKey {
				all = append(all, metastore.Constraint{
					Name: k.Name, Kind: kind, Expression: k.Expression, Enable: k.Enable, Validate: k.Validate, Rely: k.Rely,
					ParentDatabase: k.ParentDatabase, ParentTable: k.ParentTable, ParentKey: k.ParentKey,
				})
			}
			last := &all[len(all)-1]
			if k.Column != "" {
				last.Columns = append(last.Columns, k.Column)
			}
			if kind == metastore.ForeignKey {
				last.ParentColumns = append(last.ParentColumns, k.ParentColumn)
			}
		}
	}
	add(metastore.PrimaryKey, plain(c.PrimaryKeys))
	add(metastore.ForeignKey, plain(c.ForeignKeys))
	add(metastore.Unique, plain(c.Uniques))
	add(metastore.NotNull, plain(c.NotNulls))
	add(metastore.Default, plain(c.Defaults))
	add(metastore.Check, plain(c.Checks))
	return all, database, table
}

func plain[K anyKey](columns []K) []keyColumn {
	return Map(columns, func(k K) keyColumn { return keyColumn(k) })
}
