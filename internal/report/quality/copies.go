package quality

import (
	"strings"

	"github.com/minc-etl/minc-etl/internal/pg/views"
	"github.com/minc-etl/minc-etl/schemas"
)

// typedCopies is for what no trigger sees: a copy that was emptied by hand, or left out of a dump.
func typedCopies(tables []*schemas.Table) (c check, has bool) {
	var counts []string
	for _, table := range tables {
		if _, viewed := schemas.ViewOver(table); viewed {
			counts = append(counts, views.CountsSQL(table))
		}
	}
	return query{
		name: "copias_tipadas", expected: "as many rows in each view's typed copy as in its table", fault: "copies differ",
		sql: `SELECT copied <> stored, format('%s: %s rows, and %s in its copy', name, stored, copied) FROM (` + strings.Join(counts, " UNION ALL ") + `) AS counts`,
	}.check(), len(counts) > 0
}
