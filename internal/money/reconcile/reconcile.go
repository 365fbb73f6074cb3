// Package reconcile keeps the tables that package money works out in step with
// the lists and the movements, a government at a time.
//
// Triggers note every change to a list or a movement in the transaction that
// makes it. Plans, accounts and rules are few, and are compared by a signature.
// One process reconciles at a time, and reads only after it has taken the notes,
// so a change is either in what it reads or noted for the next.
package reconcile

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"github.com/minc-etl/minc-etl/internal/config"
	"github.com/minc-etl/minc-etl/internal/money"
	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/schemas"
)

//go:embed sql
var sqlFiles embed.FS

var (
	collectSQL        = store.SQLFile(sqlFiles, "collect")
	publicCompleteSQL = store.SQLFile(sqlFiles, "public_complete")
)

// Governments are read by index, also from tables that have no statistics yet. Stored rows are compared as text.
const readSettings = `SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan; SET max_parallel_workers_per_gather = 0; SET DateStyle = ISO`

// Reconciler does the stage's work.
type Reconciler struct {
	Pool     *pgxpool.Pool
	Settings config.Conciliacao
	// Scope narrows the work to the governments of some programs or plans. With Force, those that are up to date are done too.
	Scope runs.Scope
	// Commit runs write in a transaction of the run, perhaps more than once.
	Commit func(write func(runs.Tx) error) error
}

// rules is all that a government's result depends on, besides its own rows.
type rules struct {
	vocabulary     *money.Vocabulary
	key            personKey
	publicComplete bool
	now            time.Time
}

func (r rules) String() string {
	text := fmt.Sprintf("%s %s %x %t", money.RulesVersion, r.vocabulary, r.key, r.publicComplete)
	if !r.publicComplete {
		text += money.LastClosedMonth(r.now).String()
	}
	return text
}

// Run reconciles the governments whose inputs or rules have changed, and returns how many they were.
func (r Reconciler) Run(ctx context.Context) (governments int, err error) {
	// A connection of its own, whose end frees the lock. All reading is done on it, so none goes on without the lock.
	conn, err := pgx.ConnectConfig(ctx, r.Pool.Config().ConnConfig)
	if err != nil {
		return 0, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	held, err := takeLock(ctx, conn)
	if err != nil {
		return 0, fmt.Errorf("wait for another reconciliation: %w", err)
	}
	if _, err := conn.Exec(ctx, "SET jit = off"); err != nil {
		return 0, err
	}
	if _, err := conn.Exec(ctx, collectSQL); err != nil {
		return 0, fmt.Errorf("find the plans whose lists or movements changed: %w", err)
	}
	rules, err := r.rules(ctx, conn)
	if err != nil {
		return 0, err
	}
	all, registered, err := readGovernments(ctx, conn, rules)
	if err != nil {
		return 0, fmt.Errorf("read the plans and their accounts: %w", err)
	}
	due := slices.DeleteFunc(all, func(g *government) bool { return !g.within(r.Scope) || g.current() && !r.Scope.Force })
	if _, err := conn.Exec(ctx, readSettings); err != nil {
		return 0, err
	}

	// Reading, working out and writing overlap, with little held between them.
	group, ctx := errgroup.WithContext(ctx)
	batches, updates := make(chan *batch), make(chan []*update)
	group.Go(func() error {
		defer close(batches)
		return reader{conn, rules, registered}.batches(ctx, due, batches)
	})
	group.Go(func() (err error) {
		defer close(updates)
		defer func() { // the job's own guard does not reach this goroutine
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error, please report it: %v\n%s", cause, debug.Stack())
			}
		}()
		for b := range batches {
			together := make([]*update, len(b.inputs))
			for i, in := range b.inputs {
				together[i] = in.reconcile(rules)
			}
			if err := send(ctx, updates, together); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error {
		for together := range updates {
			if err := r.store(ctx, together, held); err != nil {
				return err
			}
		}
		if len(due) == 0 {
			return nil
		}
		// This commit waits for the disk, and so for all the others. A crash that lost any of them took the lock too.
		return r.Commit(func(tx runs.Tx) error {
			var batch pgx.Batch
			held.require(&batch)
			return tx.SendBatch(ctx, &batch).Close()
		})
	})
	if err = group.Wait(); errors.Is(err, errLockLost) {
		// An outage, but one that only starting over mends: Commit, which waits outages out, must not see it as one.
		err = fmt.Errorf("%w: %w", err, pgconn.ErrConnClosed)
	}
	return len(due), err
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// store writes the governments that were read together in one transaction. It first takes a row
// that is new to a government for new to the table. It is not when it has moved from another.
func (r Reconciler) store(ctx context.Context, updates []*update, held lock) error {
	commit := func(moved bool) error {
		return r.Commit(func(tx runs.Tx) error { return writeAll(ctx, tx, updates, held, moved) })
	}
	const uniqueViolation = "23505"
	err := commit(false)
	if store.HasCode(err, uniqueViolation) {
		err = commit(true)
	}
	return err
}

func (r Reconciler) rules(ctx context.Context, conn *pgx.Conn) (found rules, err error) {
	found.now = time.Now()
	if found.vocabulary, err = money.NewVocabulary(r.Settings.Descriptions()); err != nil {
		return found, err
	}
	if found.key, err = readKey(ctx, conn, r.Settings.Chave); err != nil {
		return found, fmt.Errorf("read the key of id_pessoa from %s: %w", schemas.ChavePessoa, err)
	}
	tables := []string{schemas.Lancamento.String(), schemas.Subtransacao.String()}
	err = conn.QueryRow(ctx, publicCompleteSQL, runs.Movimentacoes, tables).Scan(&found.publicComplete)
	return found, err
}
