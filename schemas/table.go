// Package schemas is the data dictionary: every schema, table and fixed column,
// with keys, types and descriptions. No other package spells a table's name.
package schemas

// Type is what a column's values mean. The tables that dbt reads store every
// type as TEXT; their typed views cast to this.
type Type string

// Column describes a fixed column.
type Column struct {
	Name        string
	Type        Type
	Description string
}

// Table describes a table.
type Table struct {
	Schema      string
	Name        string
	Description string
	Key         []string
	Columns     []Column
}

// String returns schema.name, for people and for lineage.
func (t *Table) String() string { return t.Schema + "." + t.Name }
