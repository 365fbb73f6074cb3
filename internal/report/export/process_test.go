package export_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/internal/simulator"
	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
	"github.com/minc-etl/minc-etl/internal/testkit/pipelinetest"
	"github.com/minc-etl/minc-etl/internal/testkit/proctest"
	"github.com/minc-etl/minc-etl/schemas"
)

func TestTheCommandIsARunAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	url, dir := pgtest.MigratedURL(t), t.TempDir()
	pool, binary := pgtest.Connect(t, url), proctest.Build(t, "MINC_ETL_DATABASE_URL="+url)
	binary.Run(0, "export", "--dir", dir)

	// Holding back the read of one row stops the next export after it has written the views before that one.
	exec(t, pool, `INSERT INTO transferegov.programa_minc (id_programa) VALUES ('1');
		INSERT INTO relatorio_gestao.planilha_contemplados_lpg (hash_registro, id_plano_acao) VALUES ('a', '1');
		INSERT INTO transferegov.plano_acao_minc (id_plano_acao) VALUES ('1');
		CREATE OR REPLACE FUNCTION transferegov.minc_etl_uf(cod_ibge_uf text, stated text) RETURNS text LANGUAGE sql AS $$SELECT pg_advisory_xact_lock(7)::text$$`)
	obstacle, err := pool.Begin(t.Context())
	must(t, err)
	defer func() { _ = obstacle.Rollback(t.Context()) }()
	_, err = obstacle.Exec(t.Context(), "SELECT pg_advisory_xact_lock(7)")
	must(t, err)
	doomed := binary.Start("export", "--dir", dir)
	for waiting, deadline := false, time.Now().Add(time.Minute); !waiting; time.Sleep(10 * time.Millisecond) {
		must(t, pool.QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory')").Scan(&waiting))
		if time.Now().After(deadline) {
			t.Fatalf("the export never reached the last view:\n%s", doomed.Tail())
		}
	}
	doomed.Kill()
	must(t, obstacle.Rollback(t.Context()))
	if rows, _ := readView(t, dir, "transferegov.programa_minc_tipado"); len(rows) > 0 || len(filesUnder(t, dir)) != len(schemas.Views())+len(schemas.Derived()) {
		t.Errorf("the killed export left something: %v, %q", rows, filesUnder(t, dir))
	}

	binary.Run(0, "export", "--dir", dir)
	if rows, _ := readView(t, dir, "transferegov.programa_minc_tipado"); len(rows) != 1 {
		t.Errorf("the day's partition has %v; want the new row", rows)
	}
	report, err := runs.GetReport(t.Context(), pool, 2)
	if err != nil || report.Stage != runs.Export || report.Status != runs.OK || len(report.Tables) != len(schemas.Views())+len(schemas.Derived()) {
		t.Errorf("the run is %+v, %v", report, err)
	}

	file := filepath.Join(dir, "a file")
	must(t, os.WriteFile(file, nil, 0o600))
	binary.Run(2, "export", "--dir", file)
}

// BenchmarkExport runs the real binary on the country's 1.15 million public movements.
func BenchmarkExport(b *testing.B) {
	world := simulator.Backfill(1)
	world.Subtransactions = 0
	e := pipelinetest.New(b, world)
	e.Load(runs.Movimentacoes)
	e.StopWorkers()
	binary, dir := proctest.Build(b, "MINC_ETL_DATABASE_URL="+e.Config.Database.URL.Reveal()), b.TempDir()
	for b.Loop() {
		process := binary.Run(0, "export", "--dir", dir)
		b.ReportMetric(process.PeakMiB(), "peak-MiB")
		b.ReportMetric(process.CPU().Seconds(), "cpu-s")
		if process.PeakMiB() > 300 {
			b.Errorf("the peak was %.0f MiB; the limit is 300", process.PeakMiB())
		}
		b.Log("\n" + process.Output())
	}
}
