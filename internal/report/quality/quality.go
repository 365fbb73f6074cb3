// Package quality checks what the runs have loaded. A check is an alarm and not
// a barrier: one that fails makes its run an aviso, and every row stays.
package quality

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/minc-etl/minc-etl/internal/config"
	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/schemas"
)

const (
	sampleSize = 10
	// atOnce is how many checks read the database at a time.
	atOnce = 3
)

// Result is a check's outcome. Its texts hold counts, ids and names of ours, never a cell or a document.
type Result struct {
	runs.Check
	// basis is what a later run needs to know of this one's data.
	basis string
}

// check is one question to the database.
type check struct {
	name, expected string
	find           func(context.Context, pgx.Tx) (finding, error)
	// reads, if set, is every table that find reads, and inputs all else that it
	// depends on. While none of them changes, the earlier result is carried forward.
	reads  []*schemas.Table
	inputs string
	// query is set if the check is one, and so can be narrowed.
	query *query
}

type finding struct {
	failed bool
	found  string
	sample []string
	basis  string
}

// survey is the checking of one run.
type survey struct {
	pool   *pgxpool.Pool
	cfg    *config.Config
	run    runs.Run
	census census
}

// Check runs the checks that bear on the stages that run went through. They look at whole
// tables, unless the run is of some plans or attachments. A check that cannot be made is
// an aviso that says why; the error is only for a database that is away.
func Check(ctx context.Context, pool *pgxpool.Pool, cfg *config.Config, run runs.Run) ([]Result, error) {
	s := &survey{pool: pool, cfg: cfg, run: run}
	checks := s.checks()
	if err := s.narrow(ctx, checks); err != nil {
		return nil, err
	}
	// The census comes first, so a row written meanwhile is checked again next time.
	s.takeCensus(ctx, checks)
	results := make([]Result, len(checks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, c := range checks {
		group.Go(func() error {
			found, err := s.answer(ctx, c)
			if err != nil && (ctx.Err() != nil || store.Transient(err)) {
				return fmt.Errorf("check %s: %w", c.name, err)
			}
			if err != nil {
				found = finding{failed: true, found: "the check itself could not be made: " + err.Error()}
			}
			results[i] = found.result(c.name, c.expected)
			return nil
		})
	}
	return results, group.Wait()
}

func (f finding) result(name, expected string) Result {
	status := runs.OK
	if f.failed {
		status = runs.Aviso
	}
	sample := append([]string{}, f.sample[:min(len(f.sample), sampleSize)]...)
	return Result{runs.Check{Name: name, Status: status, Expected: expected, Found: f.found, Sample: sample}, f.basis}
}

// checks lists what bears on the run, the slowest first.
func (s *survey) checks() []check {
	var checks []check
	tables := tablesOf(s.run.Stage)
	for _, table := range tables {
		if c, has := contract(table); has && !s.narrowed() {
			checks = append(checks, c)
		}
	}
	slices.Reverse(checks)
	for _, c := range []struct {
		after []runs.Stage
		build func() check
	}{
		{[]runs.Stage{runs.BBAgil}, s.statements},
		{[]runs.Stage{runs.Conciliacao}, s.movementSums},
		{[]runs.Stage{runs.Conciliacao}, links},
		{[]runs.Stage{runs.Conciliacao}, unknownDescriptions},
		{[]runs.Stage{runs.Planilhas, runs.Replay}, rowsRead},
		{[]runs.Stage{runs.Planilhas}, overpaid},
		{[]runs.Stage{runs.Planilhas}, aboveTransfer},
		{[]runs.Stage{runs.Movimentacoes}, announcedItems},
		{stagesWithTotals(), s.sourceTotals},
		{[]runs.Stage{runs.Programas}, s.programs},
		{[]runs.Stage{runs.Planos}, s.absentPlans},
		{[]runs.Stage{runs.Planos}, territory},
		{[]runs.Stage{runs.Contas, runs.BBAgil}, unusableAccounts},
		{[]runs.Stage{runs.BBAgil}, refusedAccounts},
		{[]runs.Stage{runs.Anexos}, listedAttachments},
		{[]runs.Stage{runs.Planilhas}, s.unreadFiles},
		{[]runs.Stage{runs.Planilhas}, refusedFiles},
		{[]runs.Stage{runs.Planilhas}, repeatedFiles},
		{[]runs.Stage{runs.Planilhas}, unroutedSheets},
		{[]runs.Stage{runs.Planilhas}, statedTotals},
		{[]runs.Stage{runs.Planilhas}, alerts},
	} {
		if slices.ContainsFunc(c.after, s.wentThrough) {
			checks = append(checks, c.build())
		}
	}
	if len(tables) > 0 && !s.narrowed() {
		checks = append(checks, orphans(tables))
	}
	if c, has := typedCopies(tables); has && !s.narrowed() {
		checks = append(checks, c)
	}
	if len(tables) > 0 {
		checks = append(checks, s.shrinkage(tables))
	}
	return checks
}

// wentThrough leaves the bank out of a replay, which does not know the months that were empty.
func (s *survey) wentThrough(stage runs.Stage) bool {
	return s.run.Stage.Covers(stage) || s.run.Stage == runs.Replay && stage != runs.BBAgil
}

// tablesOf returns the tables that a run from that stage may load. Those derived from them have checks of their own.
func tablesOf(from runs.Stage) []*schemas.Table {
	var tables []*schemas.Table
	for _, stage := range runs.Stages() {
		if from.Covers(stage) || from == runs.Replay {
			tables = append(tables, stage.Tables()...)
		}
	}
	return slices.DeleteFunc(tables, func(t *schemas.Table) bool { return t.Kind == schemas.KindDerived })
}

var earlierSQL = schemas.SQL(`
	SELECT status <> 'ok' AS failed, encontrado, amostra FROM {{.Verificacao}} WHERE nome = $1 AND base = $2 ORDER BY id_execucao DESC LIMIT 1`)

func (s *survey) answer(ctx context.Context, c check) (f finding, err error) {
	basis, err := s.basis(c)
	if err != nil {
		return f, err
	}
	if basis != "" && !s.run.Scope.Force {
		earlier, err := store.One[struct {
			Failed     bool
			Encontrado string
			Amostra    []string
		}](ctx, s.pool, earlierSQL, c.name, basis)
		if !errors.Is(err, pgx.ErrNoRows) {
			return finding{earlier.Failed, earlier.Encontrado, earlier.Amostra, basis}, err
		}
	}
	err = s.read(ctx, func(tx pgx.Tx) error {
		f, err = c.find(ctx, tx)
		return err
	})
	f.basis = cmp.Or(basis, f.basis)
	return f, err
}

// basis identifies all that a check's result depends on; it is empty for a check that is always made.
func (s *survey) basis(c check) (string, error) {
	if c.reads == nil {
		return "", nil
	}
	hash := sha256.New()
	hash.Write([]byte(c.inputs))
	for _, table := range c.reads {
		state := s.census[table]
		if state.err != nil {
			return "", state.err
		}
		fmt.Fprintln(hash, table, state.Rows, state.Versions)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16]), nil
}

// A table that was empty a minute ago has no statistics yet, and a nested loop over it would never end.
const readSettings = `SET LOCAL enable_nestloop = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'; SET LOCAL lock_timeout = '1min'`

func (s *survey) read(ctx context.Context, read func(pgx.Tx) error) error {
	begin := pgx.TxOptions{BeginQuery: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; " + readSettings}
	return pgx.BeginTxFunc(ctx, s.pool, begin, read)
}

var saveSQL = schemas.SQL(`
	INSERT INTO {{.Verificacao}} (id_execucao, nome, status, esperado, encontrado, amostra, base) VALUES ($1, $2, $3, $4, $5, $6, nullif($7, ''))`)

// Save stores a run's results. Call it once for each, in the transaction that completes its job.
func Save(ctx context.Context, db store.DB, run int64, results ...Result) error {
	var batch pgx.Batch
	for _, r := range results {
		batch.Queue(saveSQL, run, r.Name, r.Status, r.Expected, r.Found, r.Sample, r.basis)
	}
	return db.SendBatch(ctx, &batch).Close()
}
