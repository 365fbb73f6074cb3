package migrate_test

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
	"github.com/minc-etl/minc-etl/schemas"
)

func TestMigratedDatabaseIsWhatSchemasDeclares(t *testing.T) {
	rows, _ := pgtest.Migrated(t).Query(t.Context(), `
		SELECT format('%s.%s: %s %s%s', table_schema, table_name, column_name,
			CASE udt_name WHEN 'int4' THEN 'integer' WHEN 'int8' THEN 'bigint' WHEN 'bool' THEN 'boolean'
				WHEN '_text' THEN 'text[]' WHEN '_timestamptz' THEN 'timestamptz[]' ELSE udt_name END,
			(SELECT ', key ' || array_position(conkey, ordinal_position::smallint) FROM pg_constraint
				WHERE conrelid = format('%I.%I', table_schema, table_name)::regclass AND contype = 'p'))
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = ANY($1) AND table_type = 'BASE TABLE' AND table_name !~ '^(river|minc_etl)_'`, schemas.Schemas())
	migrated, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	var declared []string
	for _, table := range schemas.All() {
		for _, c := range table.Columns {
			line := table.String() + ": " + c.Name + " " + string(table.StoredType(c))
			if i := slices.Index(table.Key, c.Name); i >= 0 {
				line += ", key " + string(rune('1'+i))
			}
			declared = append(declared, line)
		}
	}
	for _, line := range declared {
		if !slices.Contains(migrated, line) {
			t.Errorf("only in schemas: %s", line)
		}
	}
	for _, line := range migrated {
		if !slices.Contains(declared, line) {
			t.Errorf("only in the migrations: %s", line)
		}
	}
}

// Trino hides a numeric column that has no precision. Those of the first release cannot be retyped under dbt's views.
func TestOnlyTheFirstReleasesNumericColumnsLackAPrecision(t *testing.T) {
	const released = 25
	rows, _ := pgtest.Migrated(t).Query(t.Context(), `
		SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = ANY($1) AND data_type = 'numeric' AND numeric_precision IS NULL AND table_name !~ '^minc_etl_' ORDER BY 1`, schemas.Schemas())
	columns, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(columns) != released {
		t.Errorf("%d columns have no precision, not %d (%v): %v", len(columns), released, err, columns)
	}
}
