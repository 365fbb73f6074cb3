package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/minc-etl/minc-etl/internal/pg/migrate"
	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/schemas"
)

// Refusal is a database that an administrator must prepare before it can be adopted.
type Refusal struct {
	Problem string
	// Remedy is the statements to run.
	Remedy []string
}

func (r *Refusal) Error() string {
	return r.Problem + ". Have an administrator run:\n\n" + strings.Join(r.Remedy, "\n")
}

var (
	ownershipSQL = store.SQLFile(sqlFiles, "ownership")
	relationsSQL = store.SQLFile(sqlFiles, "relations")
	holdersSQL   = store.SQLFile(sqlFiles, "holders")
)

// lockTables returns the tables that Airflow made, having checked that they can be adopted, and locked them.
func (a *adoption) lockTables(ctx context.Context, lockTimeout time.Duration) ([]*schemas.Table, error) {
	_, err := a.Exec(ctx, "SELECT set_config('lock_timeout', $1, true), set_config('jit', 'off', true)",
		fmt.Sprint(max(lockTimeout.Milliseconds(), 1)))
	if err != nil {
		return nil, err
	}
	if err := CheckOwnership(ctx, a); err != nil {
		return nil, err
	}
	found, err := FindTables(ctx, a)
	if err != nil {
		return nil, err
	}
	var idents []string
	for _, table := range found {
		idents = append(idents, table.Ident())
	}
	if err := a.lock(ctx, idents); err != nil {
		return nil, err
	}
	return found, migrate.CreateSchemas(ctx, a)
}

// FindTables returns the tables that Airflow made, or a [*Refusal] if their names or types prevent an adoption.
func FindTables(ctx context.Context, db store.DB) ([]*schemas.Table, error) {
	existing, err := store.Strings(ctx, db, relationsSQL, schemas.Schemas())
	if err != nil {
		return nil, err
	}
	var found []*schemas.Table
	var renames []string
	for _, table := range schemas.All() {
		switch {
		case !slices.Contains(existing, table.String()):
		case table.InAirflow():
			found = append(found, table)
		default:
			renames = append(renames, fmt.Sprintf("ALTER TABLE %s RENAME TO %s_antiga;", table, table.Name))
		}
	}
	if len(renames) > 0 {
		return nil, &Refusal{"the database has tables under names that minc-etl needs for its own", renames}
	}
	return found, checkTypes(ctx, db, found)
}

func checkTypes(ctx context.Context, db store.DB, tables []*schemas.Table) error {
	var retypes []string
	for _, table := range tables {
		existing, err := columnsOf(ctx, db, table)
		if err != nil {
			return err
		}
		for _, c := range existing {
			if _, fixed := table.Column(c.Name); fixed && c.Type != "text" && c.Type != "character varying" {
				retypes = append(retypes, fmt.Sprintf("ALTER TABLE %s ALTER %s TYPE text;", table, schemas.Quote(c.Name)))
			}
		}
	}
	if len(retypes) > 0 {
		return &Refusal{"some columns must be text, and are not; the views on them must be dropped first", retypes}
	}
	return nil
}

// CheckOwnership returns a [*Refusal] unless the role may create in the three
// schemas, and owns those of the product's tables, views and functions that exist.
func CheckOwnership(ctx context.Context, db store.DB) error {
	var tables []string
	for _, table := range schemas.Described() {
		tables = append(tables, table.String())
	}
	remedy, err := store.Strings(ctx, db, ownershipSQL, schemas.Schemas(), tables)
	if err != nil || len(remedy) == 0 {
		return err
	}
	return &Refusal{"this role must own the three schemas and the tables that it loads", remedy}
}

// lock takes every table at once: all the work would be lost to one that is busy at the end.
func (a *adoption) lock(ctx context.Context, idents []string) error {
	err := pgx.BeginFunc(ctx, a, func(savepoint pgx.Tx) error {
		_, err := savepoint.Exec(ctx, "LOCK TABLE "+strings.Join(idents, ", "))
		return err
	})
	if !store.HasCode(err, store.LockNotAvailable, store.Deadlock) {
		return err
	}
	holders, err := store.Strings(ctx, a, holdersSQL, idents)
	if err != nil {
		return err
	}
	return fmt.Errorf("the tables are in use; pause the DAGs, let dbt and other queries finish, and try again%s", strings.Join(holders, ""))
}

// withDetail adds what PostgreSQL says depends on a key that cannot be replaced.
// Other details are left out: they quote rows.
func withDetail(err error) error {
	const dependentObjects = "2BP01"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == dependentObjects {
		return fmt.Errorf("%w: %s; drop that, adopt, and create it again", err, refusal.Detail)
	}
	return err
}
