// Package pgtest gives tests databases on a real PostgreSQL.
//
// All test binaries of one user share a throwaway cluster, which the first to
// need it starts and the last to exit deletes. Whatever is cluster-wide is
// therefore shared: give roles unique names, and filter pg_stat_activity and
// pg_locks by database. A test that disturbs the server takes its own, from NewServer.
package pgtest

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/minc-etl/minc-etl/schemas"
)

// Empty returns the URL of a new database with the three schemas and nothing in
// them. Its role owns those, and may create nothing else, not even a temporary table.
func Empty(t testing.TB) string {
	t.Helper()
	return sharedCluster(t).database(t, "")
}

// Admin returns a superuser's URL for a database of the shared cluster.
func Admin(t testing.TB, databaseURL string) string {
	t.Helper()
	u, err := url.Parse(databaseURL)
	must(t, err)
	return sharedCluster(t).adminURL(strings.TrimPrefix(u.Path, "/"))
}

// Connect opens a pool that is closed when the test ends.
func Connect(t testing.TB, databaseURL string) *pgxpool.Pool {
	t.Helper()
	config, err := pgxpool.ParseConfig(databaseURL)
	must(t, err)
	config.MaxConns = 4 // each plans every statement anew, which is a third of PostgreSQL's time in a small load
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	must(t, err)
	t.Cleanup(pool.Close)
	return pool
}

// Role makes a role for the length of the test, and returns its name, which is unique on the server.
func Role(t testing.TB, admin *pgxpool.Pool, name string) string {
	t.Helper()
	role := admin.Config().ConnConfig.Database + "_" + name
	_, err := admin.Exec(t.Context(), "CREATE ROLE "+role)
	must(t, err)
	t.Cleanup(func() { // t.Context is done by now
		_, err := admin.Exec(context.Background(), "DROP OWNED BY "+role+" CASCADE; DROP ROLE "+role)
		must(t, err)
	})
	return role
}

// cluster makes databases that belong to one role, and are named after it.
type cluster struct {
	admin     *url.URL
	role      string
	databases atomic.Int64
}

func newCluster(adminURL, role string) (*cluster, error) {
	admin, err := url.Parse(adminURL)
	if err != nil {
		return nil, err
	}
	c := &cluster{admin: admin, role: role}
	return c, execute(adminURL, fmt.Sprintf("CREATE ROLE %[1]s LOGIN PASSWORD '%[1]s_password'", role))
}

// database makes a database, from the template if one is named, and drops it when the test ends.
func (c *cluster) database(t testing.TB, template string) string {
	t.Helper()
	name, err := c.create(template)
	must(t, err)
	t.Cleanup(func() { must(t, execute(c.admin.String(), dropDatabase(name))) })
	return c.ownerURL(name)
}

func (c *cluster) create(template string) (string, error) {
	name := fmt.Sprintf("%s_%d", c.role, c.databases.Add(1))
	create := "CREATE DATABASE " + name
	if template != "" {
		create += " TEMPLATE " + template
	}
	err := execute(c.admin.String(), create, fmt.Sprintf("REVOKE TEMPORARY ON DATABASE %s FROM PUBLIC", name))
	if err != nil || template != "" {
		return name, err
	}
	var statements []string
	for _, schema := range schemas.Schemas() {
		statements = append(statements, fmt.Sprintf("CREATE SCHEMA %s AUTHORIZATION %s", schema, c.role))
	}
	return name, execute(c.adminURL(name), statements...)
}

func (c *cluster) adminURL(database string) string {
	u := *c.admin
	u.Path = "/" + database
	return u.String()
}

func (c *cluster) ownerURL(database string) string {
	u := *c.admin
	u.Path, u.User = "/"+database, url.UserPassword(c.role, c.role+"_password")
	return u.String()
}

func dropDatabase(name string) string {
	return "DROP DATABASE IF EXISTS " + pgx.Identifier{name}.Sanitize() + " WITH (FORCE)"
}

func execute(databaseURL string, statements ...string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
}
