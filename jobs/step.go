package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/schemas"
)

const insertChunk = 1000

// errSuperseded means that the job is no longer this attempt's to finish: it was
// cancelled, or put back for another worker.
var errSuperseded = errors.New("the job was cancelled or handed to another worker")

// Either statement locks the job and proves that this attempt is still the
// current one. River's own JobCompleteTx succeeds even when it is not.
const currentAttempt = `id = $1 AND state = 'running' AND attempted_at = $2
	AND EXISTS (SELECT FROM {{.Execucao}} run WHERE run.id = $3 AND status = 'executando')`

var (
	completeJobSQL = schemas.SQL(`UPDATE {{.RiverJob}} SET state = 'completed', finalized_at = now() WHERE ` + currentAttempt)
	lockJobSQL     = schemas.SQL(`SELECT FROM {{.RiverJob}} WHERE ` + currentAttempt + ` FOR NO KEY UPDATE`)
	discardJobSQL  = schemas.SQL(`UPDATE {{.RiverJob}} SET state = 'discarded' WHERE id = $1`)
)

// step is one attempt at a job.
type step struct {
	worker    *Worker
	job       *rivertype.JobRow
	task      task
	committed bool
}

// stepTx is a step's transaction.
type stepTx struct {
	runs.Tx
	step     *step
	children []task
	failure  error
}

// emit adds child jobs, which exist if and only if the transaction commits. One
// that the run already has is left out.
func (tx *stepTx) emit(children ...task) { tx.children = append(tx.children, children...) }

// fail records the job as failed for good. Whatever else the transaction does still commits.
func (tx *stepTx) fail(err error) {
	tx.failure = err
	fail(tx.Tally, tx.step.task, err.Error())
}

// lastAttempt reports whether an error now would be the job's last.
func (s *step) lastAttempt() bool { return s.job.Attempt >= s.job.MaxAttempts }

// commit runs write and completes the job, in one transaction. While the
// database or the store is away it tries again, so write must bear repeating.
func (s *step) commit(ctx context.Context, write func(*stepTx) error) error {
	err := s.transact(ctx, true, write)
	s.committed = err == nil
	return err
}

// commitWith completes the job, whose only outcome is its children.
func (s *step) commitWith(ctx context.Context, children []task) error {
	return s.commit(ctx, func(tx *stepTx) error {
		tx.emit(children...)
		return nil
	})
}

// checkpoint is [step.commit] for a part of the work: the job goes on.
func (s *step) checkpoint(ctx context.Context, write func(*stepTx) error) error {
	return s.transact(ctx, false, write)
}

func (s *step) transact(ctx context.Context, complete bool, write func(*stepTx) error) error {
	run, fence := s.task.origin().Run, lockJobSQL
	if complete {
		fence = completeJobSQL
	}
	var tx *stepTx
	err := s.patiently(ctx, func() error {
		return store.Transact(ctx, s.worker.pool, func(pgTx pgx.Tx) (*pgx.Batch, error) {
			tag, err := pgTx.Exec(ctx, fence, s.job.ID, s.job.AttemptedAt, run)
			if err != nil {
				return nil, err
			}
			if tag.RowsAffected() == 0 {
				return nil, errSuperseded
			}
			tx = &stepTx{Tx: runs.Tx{Tx: pgTx, Tally: runs.NewTally(run, s.task.stage())}, step: s}
			if err := write(tx); err != nil {
				return nil, err
			}
			if err := s.worker.insert(ctx, tx.Tx, tx.children); err != nil {
				return nil, err
			}
			return tx.closing(complete), nil
		})
	})
	if err == nil && tx.failure != nil {
		s.log().Error("job failed", "error", tx.failure.Error())
	}
	return err
}

// closing returns the statements that end the step.
func (tx *stepTx) closing(complete bool) *pgx.Batch {
	failed := complete && tx.failure != nil
	switch {
	case failed && counted(tx.step.task):
		tx.CountJobs(tx.Stage, runs.Jobs{Failed: 1})
	case complete && counted(tx.step.task):
		tx.CountJobs(tx.Stage, runs.Jobs{Done: 1})
	}
	batch := tx.Drain()
	if failed {
		batch.Queue(discardJobSQL, tx.step.job.ID)
	}
	return batch
}

// counted is false of the job that checks the counts.
func counted(t task) bool {
	_, closing := t.(closeTask)
	return !closing
}

// insert queues tasks, and counts those that their run did not have yet.
func (w *Worker) insert(ctx context.Context, tx runs.Tx, tasks []task) error {
	for chunk := range slices.Chunk(distinct(tasks), insertChunk) {
		params := make([]river.InsertManyParams, len(chunk))
		for i, t := range chunk {
			kind := w.kinds[t.Kind()]
			params[i] = river.InsertManyParams{Args: t, InsertOpts: &river.InsertOpts{
				Queue: kind.queue, Priority: kind.priority, MaxAttempts: w.cfg.Retry.MaxAttempts,
				UniqueOpts: river.UniqueOpts{ByArgs: true},
			}}
			if custom, ok := t.(insertOptions); ok {
				custom.adjust(params[i].InsertOpts)
			}
		}
		inserted, err := w.river.InsertManyTx(ctx, tx.Tx, params)
		if err != nil {
			return fmt.Errorf("queueing jobs: %w", err)
		}
		for i, result := range inserted {
			if !result.UniqueSkippedAsDuplicate && counted(chunk[i]) {
				tx.CountJobs(chunk[i].stage(), runs.Jobs{Total: 1})
			}
		}
	}
	return nil
}

// distinct drops repeats, any one of which would fail River's whole batch.
func distinct(tasks []task) []task {
	if len(tasks) < 2 {
		return tasks
	}
	seen := make(map[string]bool, len(tasks))
	return slices.DeleteFunc(slices.Clone(tasks), func(t task) bool {
		key := t.Kind() + string(jobOf(t).Args)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
