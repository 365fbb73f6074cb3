// Package views generates the silver and gold views that [schemas.Views]
// declares, with the functions that type their values and mask CPFs, and the typed
// copies that they read. A gold view's query is the file of its name in sql/views, and
// a silver view's is typed.sql there. The file beside it, ending in _rows, fills the copies.
package views

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/schemas"
)

// UnmaskedContemplado returns the query of [schemas.Contemplado], which has further columns with whole CPFs in them.
func UnmaskedContemplado() string { return render(schemas.Contemplado.Name, schemas.Contemplado) }

// column is a column of a view as the database has it, or will.
type column struct {
	Name    string
	Type    schemas.Type
	Retired bool `db:"-"`
}

// createSQL returns the statement that makes a view, or replaces one that has the stored columns.
func createSQL(view *schemas.View, stored []column) string {
	data := struct {
		View    *schemas.View
		Columns []column
		Query   string
	}{View: view, Query: render(queryFile(view), view)}
	for _, c := range stored {
		_, declared := view.Column(c.Name)
		data.Columns = append(data.Columns, column{c.Name, c.Type, !declared})
	}
	for _, c := range view.Columns {
		if !slices.ContainsFunc(stored, func(s column) bool { return s.Name == c.Name }) {
			data.Columns = append(data.Columns, column{Name: c.Name})
		}
	}
	return render("create_view", data)
}

func queryFile(view *schemas.View) string {
	if view.Kind == schemas.KindSilver {
		return "typed"
	}
	return view.Name
}

// copiesSQL creates or changes the copies that a view reads, and fills them anew.
func copiesSQL(view *schemas.View) (sql string) {
	if view == schemas.Contemplado {
		sql = followKeySQL() + "\n"
	}
	for _, c := range copiesOf(view) {
		sql += render("create_copy", c)
	}
	return sql
}

// fingerprint changes with any function or view. It is kept as the body of a function.
var fingerprint = sync.OnceValue(func() string {
	hash := sha256.New()
	hash.Write([]byte(functionsSQL()))
	for _, view := range schemas.Views() {
		hash.Write([]byte(copiesSQL(view) + createSQL(view, nil)))
	}
	return "SELECT '" + hex.EncodeToString(hash.Sum(nil)) + "'"
})

const fingerprintFunction = "views_fingerprint"

var (
	_, functionPrefix, _ = strings.Cut(function(""), ".")

	currentSQL        = render("current", patterns)
	functionGrantsSQL = store.SQLFile(files, "function_grants")
	viewGrantsSQL     = store.SQLFile(files, "view_grants")
	voidDerivedSQL    = store.SQLFile(files, "void_derived")
	viewColumnsSQL    = store.SQLFile(files, "view_columns")
)

// Current reports whether every view exists as this release defines it, with copies that have missed no change. It reads only the catalogue.
func Current(ctx context.Context, db store.DB) (current bool, err error) {
	var names, tables []string
	for _, view := range schemas.Views() {
		names = append(names, view.String())
		for _, c := range copiesOf(view) {
			names = append(names, c.String())
		}
		for _, table := range followed(view) {
			tables = append(tables, table.String())
		}
	}
	err = db.QueryRow(ctx, currentSQL, schemas.SchemaTransferegov, functionPrefix+fingerprintFunction, fingerprint(), names, tables).Scan(&current)
	if err != nil {
		return false, fmt.Errorf("read which views the database has: %w", err)
	}
	return current, nil
}

// Install creates or refreshes the functions, the copies and the views, all or none. Grants, and other
// people's views on ours, survive it. It waits for queries that are reading a view, and writers wait for it.
func Install(ctx context.Context, pool *pgxpool.Pool) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if err := lockAll(ctx, tx); err != nil {
			return fmt.Errorf("wait for the views' readers and the tables' writers: %w", err)
		}
		functions := functionsSQL() + fmt.Sprintf("CREATE OR REPLACE FUNCTION %s() RETURNS text LANGUAGE sql AS $$%s$$",
			function(fingerprintFunction), fingerprint())
		if _, err := tx.Exec(ctx, functions); err != nil {
			return fmt.Errorf("create the views' functions: %w", err)
		}
		grants, err := statements(ctx, tx, functionGrantsSQL, schemas.SchemaTransferegov, functionPrefix)
		if err == nil {
			_, err = tx.Exec(ctx, grants)
		}
		if err != nil {
			return fmt.Errorf("let readers run the views' functions: %w", err)
		}
		for _, view := range schemas.Views() {
			if err := install(ctx, tx, view); err != nil {
				return fmt.Errorf("create view %s: %w", view, err)
			}
		}
		_, err = tx.Exec(ctx, voidDerivedSQL)
		return err
	})
}

// lockAll gives way to a reader or a writer that takes the same locks in another order, and tries again.
func lockAll(ctx context.Context, tx pgx.Tx) (err error) {
	const tries = 10
	locks := render("lock_all", schemas.Views())
	for range tries {
		err = pgx.BeginFunc(ctx, tx, func(savepoint pgx.Tx) error {
			_, err := savepoint.Exec(ctx, locks)
			return err
		})
		if !store.HasCode(err, store.Deadlock) {
			break
		}
	}
	return err
}

func install(ctx context.Context, tx pgx.Tx, view *schemas.View) error {
	stored, err := store.Named[column](ctx, tx, viewColumnsSQL, view.Ident())
	if err != nil {
		return err
	}
	var retyped []schemas.Column
	for _, s := range stored {
		if c, declared := view.Column(s.Name); declared && c.Type != s.Type {
			retyped = append(retyped, c)
		}
	}
	if len(retyped) > 0 {
		return recreate(ctx, tx, view, retyped)
	}
	_, err = tx.Exec(ctx, copiesSQL(view)+createSQL(view, stored))
	return err
}

// recreate drops the view and makes it again with its grants, the only way to change a column's type.
func recreate(ctx context.Context, tx pgx.Tx, view *schemas.View, retyped []schemas.Column) error {
	grants, err := statements(ctx, tx, viewGrantsSQL, view.Ident())
	if err != nil {
		return err
	}
	drop := render("drop_retyped", struct {
		View    *schemas.View
		Columns []schemas.Column
	}{view, retyped})
	_, err = tx.Exec(ctx, drop+copiesSQL(view)+createSQL(view, nil)+";\n"+grants)
	const hasDependents = "2BP01"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == hasDependents {
		return fmt.Errorf("column %s becomes %s, which needs the view dropped, but %s; drop what depends on it, migrate, and create that again",
			retyped[0].Name, retyped[0].Type, strings.ReplaceAll(refusal.Detail, "\n", ", "))
	}
	return err
}

// statements joins those that a query writes.
func statements(ctx context.Context, tx pgx.Tx, query string, args ...any) (string, error) {
	list, err := store.Strings(ctx, tx, query, args...)
	return strings.Join(list, ";\n"), err
}
