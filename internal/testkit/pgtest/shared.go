package pgtest

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/minc-etl/minc-etl/internal/pg/localpg"
)

// A test binary cannot clean up after a panic or a time-out, so it holds the
// shared cluster through a keeper: a copy of itself, started with this variable
// set to the role's name, that waits for its standard input to close.
const keeperVariable = "MINC_ETL_TEST_PG_KEEPER"

func init() {
	if role := os.Getenv(keeperVariable); role != "" {
		if err := keep(role); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func sharedCluster(t testing.TB) *cluster {
	t.Helper()
	c, err := startKeeper()
	must(t, err)
	return c
}

var startKeeper = sync.OnceValues(func() (*cluster, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	role := "test_" + strings.ToLower(rand.Text()[:10])
	keeper := exec.Command(self)
	keeper.Env = append(os.Environ(), keeperVariable+"="+role)
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err = keeper.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := keeper.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, err
	}
	answer := bufio.NewReader(output)
	line, _ := answer.ReadString('\n')
	if !strings.HasPrefix(line, "postgres://") {
		rest, _ := io.ReadAll(answer)
		return nil, errors.Join(errors.New(line+string(rest)), keeper.Wait())
	}
	go func() { _ = keeper.Wait() }() // which also keeps its pipes from the garbage collector
	return newCluster(strings.TrimSpace(line), role)
})

func keep(role string) error {
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("minc-etl-pgtest-%d", os.Geteuid()))
	var stat syscall.Stat_t
	if syscall.Lstat(dir, &stat) == nil && int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user; remove it or set TMPDIR", dir)
	}
	server, err := localpg.Open(context.Background(), localpg.Options{
		Dir: dir, Create: true, Throwaway: true,
		Settings: []string{"max_connections=600", "max_wal_size=1GB", "autovacuum=off", "log_min_error_statement=error", "log_error_verbosity=default"},
	})
	if err != nil {
		return err
	}
	// A write to a closed standard output would end the keeper before it cleans up.
	_, _ = syscall.Write(syscall.Stdout, []byte(server.URL+"\n"))
	_, _ = io.Copy(io.Discard, os.Stdin)
	return errors.Join(dropAll(server.URL, role), server.Close())
}

// dropAll removes what a test binary left, since others may keep the cluster running.
func dropAll(adminURL, role string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, adminURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, "SELECT datname FROM pg_database WHERE starts_with(datname, $1)", role)
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	var statements []string
	for _, name := range names {
		statements = append(statements, dropDatabase(name))
	}
	return execute(adminURL, append(statements, "DROP ROLE IF EXISTS "+role)...)
}
