package quality

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/jackc/pgx/v5"

	"github.com/minc-etl/minc-etl/internal/views"
	"github.com/minc-etl/minc-etl/schemas"
)

// contract counts, in one pass, the values of a table that break their column's
// type, range, pattern or list. It returns false if no column demands anything.
func contract(table *schemas.Table) (check, bool) {
	var cases []string
	for _, c := range table.Columns {
		if keeps := keepsContract(c); keeps != "" && underContract(table, c) {
			cases = append(cases, fmt.Sprintf("CASE WHEN %s <> '' AND (%s) IS NOT TRUE THEN %s END", schemas.Quote(c.Name), keeps, literal(c.Name)))
		}
	}
	// OFFSET 0 has each row judged once; only the rows at fault go further.
	sql := fmt.Sprintf(`
		SELECT name, count(*), min(key)
		FROM (SELECT concat_ws('/', %s), broken FROM (SELECT %[1]s, ARRAY[%s] FROM %s OFFSET 0) AS judged (%[1]s, broken)
			WHERE array_remove(broken, NULL) <> '{}') AS at_fault (key, broken), unnest(broken) AS name
		WHERE name IS NOT NULL GROUP BY name ORDER BY count(*) DESC, name`,
		strings.Join(table.Key, ", "), strings.Join(cases, ",\n"), table.Ident())
	return check{
		name: "contrato_" + table.Name, expected: "every value of its column's type, and within its range, pattern or list",
		reads: []*schemas.Table{table}, inputs: sql,
		find: func(ctx context.Context, tx pgx.Tx) (f finding, err error) {
			var (
				column, key   string
				count, values int64
			)
			rows, _ := tx.Query(ctx, sql) // ForEachRow reports the error
			_, err = pgx.ForEachRow(rows, []any{&column, &count, &key}, func() error {
				values += count
				f.sample = append(f.sample, fmt.Sprintf("%s: %s, as in row %s", column, humanize.Comma(count), key))
				return nil
			})
			f.failed, f.found = values > 0, "values that break it: "+humanize.Comma(values)
			return f, err
		},
	}, len(cases) > 0
}

// underContract leaves out what the product itself writes on every row of the large tables.
func underContract(table *schemas.Table, c schemas.Column) bool {
	switch table.Kind {
	case schemas.KindPlanilha:
		return c.Type == schemas.Numeric
	case schemas.KindBank:
		return c.FromSource
	}
	return c.Name != "dt_ingest"
}

// keepsContract returns SQL that is true of a good value, or "" if any value is.
func keepsContract(c schemas.Column) string {
	raw, rules := schemas.Quote(c.Name), c.Contract
	if len(rules.Values) > 0 {
		values := make([]string, len(rules.Values))
		for i, value := range rules.Values {
			values[i] = literal(value)
		}
		return raw + " IN (" + strings.Join(values, ", ") + ")"
	}
	var tests []string
	if rules.Pattern != "" {
		tests = append(tests, raw+" ~ "+literal(rules.Pattern))
	}
	typed := views.Cast(c, raw)
	if rules.Min != "" {
		tests = append(tests, typed+" >= "+literal(rules.Min))
	}
	if rules.Max != "" {
		tests = append(tests, typed+" <= "+literal(rules.Max))
	}
	if c.Type != schemas.Text && rules.Min == "" && rules.Max == "" {
		tests = append(tests, typed+" IS NOT NULL")
	}
	return strings.Join(tests, " AND ")
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
