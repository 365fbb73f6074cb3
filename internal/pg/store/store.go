// Package store writes the sources' rows into their all-TEXT tables: it adds
// the columns that a source adds, and writes only the rows that changed.
package store

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// DB is a pool, a connection or a transaction.
type DB interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

// Strings returns the one text column of a query.
func Strings(ctx context.Context, db DB, sql string, args ...any) ([]string, error) {
	rows, _ := db.Query(ctx, sql, args...) // the error comes back from the rows
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// One is [Named] for a query of one row. With none, it returns [pgx.ErrNoRows].
func One[T any](ctx context.Context, db DB, sql string, args ...any) (T, error) {
	rows, _ := db.Query(ctx, sql, args...)
	return pgx.CollectOneRow(rows, pgx.RowToStructByName[T])
}

// Named returns a query's rows, each column in the field of T that has its name, whatever the case and underscores.
func Named[T any](ctx context.Context, db DB, sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowToStructByName[T])
}

// Each is [Named] for a row at a time, and keeps none.
func Each[Row any](ctx context.Context, db DB, add func(Row), sql string, args ...any) error {
	rows, _ := db.Query(ctx, sql, args...) // the error comes back from the rows
	defer rows.Close()
	var row *Row
	fields := &scanTargets{CollectableRow: rows}
	for rows.Next() {
		if row == nil {
			var err error
			if row, err = pgx.RowToAddrOfStructByName[Row](fields); err != nil {
				return err
			}
		}
		if err := rows.Scan(fields.targets...); err != nil {
			return err
		}
		add(*row)
	}
	return rows.Err()
}

// scanTargets keeps the fields that pgx finds for the columns. Finding them costs more than scanning a row.
type scanTargets struct {
	pgx.CollectableRow
	targets []any
}

func (s *scanTargets) Scan(targets ...any) error {
	s.targets = targets
	return nil
}

// Now returns the time as the TEXT tables keep it: ISO 8601, in UTC.
func Now() string { return Stamp(time.Now()) }

// Stamp is [Now] for any instant.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

// Transient reports whether err, which came from the database, passes by
// itself: a restart, a lost connection, a deadlock, a statement that the server cancelled.
func Transient(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		const tooManyConnections, readOnly, cancelled = "53300", "25006", "57014"
		const idleTooLong, transactionTooLong = "25P03", "25P04"
		switch code := refusal.Code; code {
		case cancelled:
			return refusal.Routine != "CopyGetData" // a COPY whose own source of rows failed has this code too
		case tooManyConnections, readOnly, idleTooLong, transactionTooLong, LockNotAvailable:
			return true
		default:
			return strings.HasPrefix(code, "08") || strings.HasPrefix(code, "40") || strings.HasPrefix(code, "57P")
		}
	}
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return unreachable || broken || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

// The codes of a wait for a lock that timed out, and of one that was ended to break a deadlock.
const (
	LockNotAvailable = "55P03"
	Deadlock         = "40P01"
)

// HasCode reports whether PostgreSQL refused with one of these SQLSTATE codes.
func HasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, refusal.Code)
}
