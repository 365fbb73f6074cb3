package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/internal/testkit/pipelinetest"
	"github.com/minc-etl/minc-etl/schemas"
)

// BenchmarkViews sets every column of a view, as text, against every column of its tables. A small world
// is loaded, and its rows are copied under new ids until the tables that are read have about 100,000.
func BenchmarkViews(b *testing.B) {
	world := minc(0.004).Clean()
	world.BankMonths, world.ActiveShare, world.TemplateRows = 12, 0.3, 0
	i := install(b, world)
	i.run("run", "programas", "movimentacoes", "bbagil")
	read := func(relation string) float64 {
		return timed(func() {
			i.Exec("SET LOCAL max_parallel_workers_per_gather = 0; SELECT count(whole::text) FROM " + relation + " AS whole")
		}).Seconds()
	}
	m := metrics{}
	// The lists come first, while their plans are as many for each row as in the world.
	for round, source := range []*schemas.Table{schemas.PlanilhaContempladosLPG, schemas.Plano, schemas.Lancamento, schemas.Extrato} {
		view, _ := schemas.ViewOver(source)
		tables, stored := view.Sources, 0
		for _, table := range tables {
			stored += len(i.Strings("SELECT 1 FROM " + table.Ident()))
		}
		if view == schemas.Contemplado {
			tables = append(slices.Clone(tables), schemas.Plano)
		}
		multiply(i.Env, 1000*(round+1), 100_000/stored, tables)
		i.Exec("VACUUM ANALYZE")
		var ofView, ofTables []float64
		for range 5 {
			sum := 0.0
			for _, table := range view.Sources {
				sum += read(table.Ident())
			}
			ofView, ofTables = append(ofView, read(view.Ident())), append(ofTables, sum)
		}
		m[view.Name+"-s"], m[view.Name+"-tables-s"] = slices.Min(ofView), slices.Min(ofTables)
	}
	m.report(b)
}

// multiply adds copies of every row, each under ids that begin with a number of its own, from first on.
func multiply(e *pipelinetest.Env, first, copies int, tables []*schemas.Table) {
	for _, table := range tables {
		var names, values []string
		for _, name := range e.Strings("SELECT attname FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0", table.Ident()) {
			value := schemas.Quote(name)
			switch {
			case name == "hash_registro":
				value = "md5(n || " + value + ")"
			case slices.Contains([]string{table.Key[0], "id_plano_acao", "id_anexo"}, name):
				value = fmt.Sprintf("(%d + n) || %s", first, value)
			}
			names, values = append(names, schemas.Quote(name)), append(values, value)
		}
		e.Exec(fmt.Sprintf("INSERT INTO %[1]s (%[2]s) SELECT %[3]s FROM generate_series(1, %[4]d) AS n, %[1]s ORDER BY n",
			table.Ident(), strings.Join(names, ", "), strings.Join(values, ", "), copies))
	}
}
