package store_test

import (
	"errors"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
)

func TestTransactCommitsAllOrNothing(t *testing.T) {
	pool := pgtest.Connect(t, pgtest.Empty(t))
	const first, second, repeated = "INSERT INTO transferegov.t VALUES (1)", "INSERT INTO transferegov.t VALUES (2)", "INSERT INTO transferegov.t VALUES (1)"
	if _, err := pool.Exec(t.Context(), "CREATE TABLE transferegov.t (n integer UNIQUE DEFERRABLE)"); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		written, last []string
		failure       error
		rows          int
	}{
		"both parts":                 {written: []string{first}, last: []string{second}, rows: 2},
		"no last statement":          {written: []string{first}, rows: 1},
		"write fails":                {written: []string{first}, failure: errors.New("no")},
		"a last statement fails":     {written: []string{first}, last: []string{second, repeated}},
		"the commit fails":           {written: []string{"SET CONSTRAINTS ALL DEFERRED", first}, last: []string{repeated}},
		"write swallows its failure": {written: []string{first, repeated}},
	} {
		err := store.Transact(t.Context(), pool, func(tx pgx.Tx) (*pgx.Batch, error) {
			for _, sql := range c.written {
				_, _ = tx.Exec(t.Context(), sql)
			}
			var last pgx.Batch
			for _, sql := range c.last {
				last.Queue(sql)
			}
			return &last, c.failure
		})
		tag, deleteErr := pool.Exec(t.Context(), "DELETE FROM transferegov.t")
		if deleteErr != nil || int(tag.RowsAffected()) != c.rows || (err == nil) != (c.rows > 0) {
			t.Errorf("%s: %v, and %d rows stayed (%v); want %d", name, err, tag.RowsAffected(), deleteErr, c.rows)
		}
	}
}
