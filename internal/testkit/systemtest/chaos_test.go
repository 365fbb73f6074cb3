package systemtest

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/minc-etl/minc-etl/internal/pg/migrate"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/internal/simulator"
	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
	"github.com/minc-etl/minc-etl/internal/testkit/pipelinetest"
	"github.com/minc-etl/minc-etl/internal/testkit/proctest"
	"github.com/minc-etl/minc-etl/schemas"
)

var chaosStages = []runs.Stage{runs.Programas, runs.Movimentacoes, runs.BBAgil}

// personKey makes id_pessoa the same in every installation.
const personKey = "one key of id_pessoa for both databases"

// processEnv points a process at an installation, with waits to suit a test.
func processEnv(env *pipelinetest.Env) []string {
	return append(format1Env(env), "MINC_ETL_CONCILIACAO_CHAVE="+personKey)
}

// format1Env has only settings that the first release knows, since it refuses others.
func format1Env(env *pipelinetest.Env) []string {
	return env.ProcessEnv("MINC_ETL_RETRY_MIN_WAIT=5ms", "MINC_ETL_RETRY_MAX_WAIT=50ms", "MINC_ETL_RETRY_COOLDOWN=100ms",
		"MINC_ETL_WORKER_HEARTBEAT=300ms", "MINC_ETL_DATABASE_MAX_CONNECTIONS=6")
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func setting(t *testing.T, name string, standard int) int {
	t.Helper()
	text, set := os.LookupEnv(name)
	if !set {
		return standard
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return value
}

func untilUp(env *pipelinetest.Env, workers ...*proctest.Process) {
	for _, worker := range workers {
		env.Until("the worker is up", func() bool { return strings.Contains(worker.Output(), "worker started") })
	}
}

// TestChaos loads one world twice: undisturbed, and by two worker processes that
// meet every fault, are killed at random, and lose their database. The world
// grows with MINC_ETL_TEST_KILLS, so that every kill lands in the first load.
func TestChaos(t *testing.T) {
	t.Parallel()
	kills, seed := setting(t, "MINC_ETL_TEST_KILLS", 6), uint64(setting(t, "MINC_ETL_TEST_SEED", 1))
	world := simulator.Tiny()
	world.Seed, world.Plans, world.Goals, world.Accounts = seed, 10*kills, 20*kills, 12*kills
	world.Reports, world.Attachments, world.Workbooks, world.WorkbookPool = 8*kills, 20*kills, 6*kills, 20
	world.Movements, world.Subtransactions = 500*kills, 200*kills
	sim := simulator.StartTest(t, world)

	calm := pipelinetest.On(t, sim, pgtest.MigratedURL(t))
	calm.Config.Conciliacao.Chave = personKey
	for _, stage := range chaosStages {
		calm.Load(stage)
	}
	calm.StopWorkers()
	calm.ExpectTruth()
	requests := 0
	for _, usage := range sim.Stats().Services {
		requests += usage.Requests
	}

	server := pgtest.NewServer(t)
	env := pipelinetest.On(t, sim, server.URL)
	if _, err := migrate.Up(t.Context(), env.Pool); err != nil {
		t.Fatal(err)
	}
	binary := proctest.Build(t, append(processEnv(env), "MINC_ETL_TRANSFEREGOV_TIMEOUT=500ms", "MINC_ETL_BBAGIL_TIMEOUT=500ms",
		"MINC_ETL_RETRY_MAX_ATTEMPTS=15")...)
	sim.SetLatency(10 * time.Millisecond)
	for _, kind := range []simulator.FaultKind{
		simulator.ServerError, simulator.TooManyRequests, simulator.Forbidden, simulator.HTML, simulator.CutShort, simulator.Stall,
		simulator.IgnoredFilter, simulator.RepeatedRow, simulator.RepeatedKey, simulator.MissingKey, simulator.NoContent, simulator.BadBase64,
	} {
		sim.Inject(simulator.Fault{Kind: kind, Rate: 0.015})
	}
	var asked atomic.Int64
	sim.OnRequest(func(simulator.Request) { asked.Add(1) })

	workers := []*proctest.Process{binary.Start("worker"), binary.Start("worker")}
	defer func() {
		if t.Failed() {
			t.Log(env.Strings(`SELECT (queue, state, count(*), max(attempt)) FROM {{.RiverJob}} GROUP BY queue, state`), "\n", workers[0].Tail(), "\n", workers[1].Tail())
		}
	}()
	random := rand.New(rand.NewPCG(seed, 0))
	// Kills are spaced by requests, not by time, so they spread over the load on any machine.
	spacing, nextKill, killed := int64(requests/kills), int64(1), 0
	for _, stage := range chaosStages {
		id := env.Enqueue(stage, runs.Scope{})
		env.Until("the run ends", func() bool {
			if asked.Load() >= nextKill {
				time.Sleep(time.Duration(random.Int64N(int64(30 * time.Millisecond))))
				// Most often the older one, which holds the services' queues.
				victim := random.IntN(3) / 2
				workers[victim].Kill()
				if output := workers[victim].Output(); strings.Contains(output, "panic") {
					t.Errorf("a worker panicked:\n%s", output)
				}
				workers = []*proctest.Process{workers[1-victim], binary.Start("worker")}
				if killed++; killed%10 == 3 {
					untilUp(env, workers...) // one that finds no database at its start exits, as it should
					server.Crash()
					server.Start()
					env.Pool.Reset()
				}
				nextKill += spacing/2 + random.Int64N(spacing/2)
			}
			run, err := runs.Get(t.Context(), env.Pool, id)
			return err == nil && run.Status.Ended()
		})
		if report, err := runs.GetReport(t.Context(), env.Pool, id); err != nil || !report.Status.Good() {
			t.Fatalf("%s ended %s: %+v, %v\n%s", stage, report.Status, report.Failures, err, workers[0].Tail())
		}
	}

	rescued := env.Value(`SELECT count(*) FROM {{.RiverJob}} WHERE metadata ? 'rescues'`)
	t.Logf("%d kills; %s jobs put back; %d requests against %d undisturbed", killed, rescued, asked.Load(), requests)
	if killed < kills || rescued == "0" {
		t.Error("too little was disturbed to prove anything")
	}
	env.ExpectSame(calm, slices.DeleteFunc(schemas.All(), func(table *schemas.Table) bool {
		return !table.ReadByDBT() && table.Schema != schemas.SchemaRelatorioGestao
	})...)
	const inserted = `SELECT string_agg(line, ' ' ORDER BY line) FROM (
		SELECT table_name || '=' || sum(rows_inserted) FROM {{.LineageAudit}} WHERE layer = 'bronze' AND table_name <> $1 GROUP BY table_name) lines (line)`
	archive := schemas.RespostaArquivada.String() // a listing that is read again is archived again
	if got, want := env.Value(inserted, archive), calm.Value(inserted, archive); got != want {
		t.Errorf("lineage counts\n     %s\nwant %s", got, want)
	}
	untilUp(env, workers...)
	for _, worker := range workers {
		worker.Signal(syscall.SIGTERM)
		if status := worker.Wait(); status != 0 {
			t.Errorf("a worker exited %d on SIGTERM:\n%s", status, worker.Tail())
		}
	}
}
