package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Transact is [pgx.BeginFunc] for a transaction that ends by writing rows that others wait for. write
// returns those last statements, which are sent with the COMMIT, so no round trip passes while their locks are held.
func Transact(ctx context.Context, pool *pgxpool.Pool, write func(pgx.Tx) (*pgx.Batch, error)) error {
	return pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		tx, err := conn.Begin(ctx)
		if err != nil {
			return err
		}
		defer func() {
			const idle = 'I'
			if conn.Conn().PgConn().TxStatus() != idle {
				_ = tx.Rollback(ctx) // a failed rollback closes the connection, to the same effect
			}
		}()
		last, err := write(tx)
		if err != nil {
			return err
		}
		last.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
			if tag.String() == "ROLLBACK" {
				return pgx.ErrTxCommitRollback
			}
			return nil
		})
		return tx.SendBatch(ctx, last).Close()
	})
}
