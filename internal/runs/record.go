package runs

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/minc-etl/minc-etl/schemas"
)

var recordSQL = schemas.SQL(`
	INSERT INTO {{.Execucao}} (cadeia, etapa, iniciada_por, criada_em, iniciada_em)
	VALUES ($1, $1, $2, now() - $3::interval, now() - $3::interval) RETURNING id`)

// Record adds a run that this process has already done, outside the queue, and
// ends it. It cannot be added beforehand: a worker would find it out of jobs and close it.
func Record(ctx context.Context, pool *pgxpool.Pool, stage Stage, startedBy string, took time.Duration, tell func(Tx) error) (id int64, err error) {
	err = pgx.BeginFunc(ctx, pool, func(pgTx pgx.Tx) error {
		if err := pgTx.QueryRow(ctx, recordSQL, stage, startedBy, took).Scan(&id); err != nil {
			return err
		}
		tx := Tx{pgTx, NewTally(id, stage)}
		if err := tell(tx); err != nil {
			return err
		}
		if err := tx.SendBatch(ctx, tx.Drain()).Close(); err != nil {
			return err
		}
		// Not Finish: a failure of the queue's still waits for its retry.
		var status Status
		return tx.QueryRow(ctx, finishSQL, id).Scan(&status)
	})
	return id, err
}
