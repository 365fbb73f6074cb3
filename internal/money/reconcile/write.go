package reconcile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/schemas"
)

var signSQL = store.SQLFile(sqlFiles, "sign")

// The places of the tables in outputs.
const (
	movimentos = iota
	conciliacoes
	vinculos
	balancos
)

var outputs = [...]output{
	movimentos: newOutput(schemas.Movimento), conciliacoes: newOutput(schemas.Conciliacao),
	vinculos: newOutput(schemas.ConciliacaoVinculo), balancos: newOutput(schemas.BalancoPlano),
}

// output is a table whose key is its first column or two, and whose rows each belong to a plan.
type output struct {
	*schemas.Table
	planoAt int
	// displaceSQL deletes by key a row that is to be written, under whichever
	// plan it stood. removeSQL spares one that has moved to another government.
	selectSQL, displaceSQL, removeSQL, copySQL string
}

func newOutput(t *schemas.Table) output {
	const ofPlanos = "(id_plano_acao = ANY($1) OR id_plano_acao IS NULL AND 0 = ANY($1))"
	columns := strings.Join(t.ColumnNames(), ", ")
	keyIn := func(first int) string {
		if len(t.Key) == 2 {
			// A look-up for each key, which no plan can turn into a comparison of every pair.
			return fmt.Sprintf("ctid = ANY(ARRAY(SELECT (SELECT ctid FROM %s WHERE (%s) = (a, b)) FROM unnest($%d::text[], $%d::text[]) AS key (a, b)))",
				t.Ident(), strings.Join(t.Key, ", "), first, first+1)
		}
		return fmt.Sprintf("%s = ANY($%d::text[]::%s[])", t.Key[0], first, t.Columns[0].Type)
	}
	return output{
		Table: t, planoAt: slices.Index(t.ColumnNames(), "id_plano_acao"),
		selectSQL:   fmt.Sprintf("SELECT %s FROM %s WHERE %s", columns, t.Ident(), ofPlanos),
		displaceSQL: fmt.Sprintf("DELETE FROM %s WHERE %s", t.Ident(), keyIn(1)),
		removeSQL:   fmt.Sprintf("DELETE FROM %s WHERE %s AND %s", t.Ident(), ofPlanos, keyIn(2)),
		copySQL:     fmt.Sprintf("COPY %s (%s) FROM STDIN (NULL '')", t.Ident(), columns),
	}
}

type rowKey [2]string

func (o output) key(fields []string) (key rowKey) {
	copy(key[:], fields[:len(o.Key)])
	return key
}

// keyArgs returns an array for each column of the key.
func (o output) keyArgs(keys []rowKey) []any {
	args := make([]any, len(o.Key))
	for column := range args {
		values := make([]string, len(keys))
		for i, key := range keys {
			values[i] = key[column]
		}
		args[column] = values
	}
	return args
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// appendLine writes a row in COPY's text format.
func appendLine(line []byte, fields []string) []byte {
	for _, field := range fields {
		if needsEscapes(field) {
			field = copyEscapes.Replace(field)
		}
		line = append(append(line, field...), '\t')
	}
	line[len(line)-1] = '\n'
	return line
}

func needsEscapes(field string) bool {
	for i := range len(field) {
		if field[i] < ' ' || field[i] == '\\' {
			return true
		}
	}
	return false
}

// storedRows has a table's rows as [appendLine] writes them.
type storedRows map[rowKey]string

func (b *batch) readStored(ctx context.Context, tx pgx.Tx) error {
	planos := slices.Collect(maps.Keys(b.byPlano))
	for table, o := range outputs {
		for _, in := range b.inputs {
			in.stored[table] = storedRows{}
		}
		rows, _ := tx.Query(ctx, o.selectSQL, pgx.QueryResultFormats{pgx.TextFormatCode}, planos) // the error comes back from the rows
		fields := make([]string, len(o.Columns))
		var line []byte
		for rows.Next() {
			for i, value := range rows.RawValues() {
				fields[i] = string(value)
			}
			line = appendLine(line[:0], fields)
			b.byPlano[integer(fields[o.planoAt])].stored[table][o.key(fields)] = string(line)
		}
		if err := rows.Err(); err != nil {
			return err
		}
	}
	return nil
}

// update is what a government's tables need.
type update struct {
	*government
	tables            [len(outputs)]tableUpdate
	signed, forgotten []string
	line              []byte
}

type tableUpdate struct {
	// stored loses each row that is still wanted.
	stored                     storedRows
	lines                      bytes.Buffer
	inserted, updated, removed []rowKey
	unchanged                  int64
}

func newUpdate(in *input) *update {
	u := &update{government: in.government}
	for table := range u.tables {
		u.tables[table].stored = in.stored[table]
	}
	return u
}

// put adds a row, with a field for each of the table's columns, unless it is stored as it is.
func (u *update) put(table int, fields ...string) {
	t, key := &u.tables[table], outputs[table].key(fields)
	stored, has := t.stored[key]
	delete(t.stored, key)
	switch u.line = appendLine(u.line[:0], fields); {
	case stored == string(u.line):
		t.unchanged++
		return
	case has:
		t.updated = append(t.updated, key)
	default:
		t.inserted = append(t.inserted, key)
	}
	t.lines.Write(u.line)
}

func (u *update) removeTheRest() {
	for table := range u.tables {
		t := &u.tables[table]
		t.removed, t.stored = slices.Collect(maps.Keys(t.stored)), nil
	}
}

// writeAll stores the updates. With moved, each also takes its new rows away from any other government, the ones before it included.
func writeAll(ctx context.Context, tx runs.Tx, updates []*update, held lock, moved bool) error {
	together := len(updates)
	if moved {
		together = 1
	}
	for some := range slices.Chunk(updates, together) {
		if err := write(ctx, tx, some, held, moved); err != nil {
			return fmt.Errorf("store the reconciliation of plano %s and others: %w", some[0].planos[0].ID, err)
		}
	}
	return nil
}

func write(ctx context.Context, tx runs.Tx, updates []*update, held lock, moved bool) error {
	// A crash may lose the latest governments, each whole and with its signature.
	var batch pgx.Batch
	batch.Queue("SET LOCAL synchronous_commit = off")
	for _, u := range updates {
		batch.Queue(signSQL, u.signed, u.signature, u.forgotten)
	}
	// After the signing, whose row locks keep the lock's next holder from taking notes on these plans until this commits.
	held.require(&batch)
	for _, u := range updates {
		u.makeRoom(&batch, tx.Tally, moved)
	}
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	for table, o := range outputs {
		var lines []io.Reader
		for _, u := range updates {
			if written := u.tables[table].lines.Bytes(); len(written) > 0 {
				lines = append(lines, bytes.NewReader(written))
			}
		}
		if len(lines) == 0 {
			continue
		}
		if _, err := tx.Conn().PgConn().CopyFrom(ctx, io.MultiReader(lines...), o.copySQL); err != nil {
			return fmt.Errorf("%s: %w", o, err)
		}
	}
	return nil
}

// makeRoom queues the deletion of the rows that leave or are written again, and counts the update's rows.
func (u *update) makeRoom(batch *pgx.Batch, tally *runs.Tally, moved bool) {
	var planos []int64
	for _, p := range u.planos {
		planos = append(planos, p.number())
	}
	for table, t := range u.tables {
		o := outputs[table]
		if len(t.removed) > 0 {
			batch.Queue(o.removeSQL, append([]any{planos}, o.keyArgs(t.removed)...)...)
		}
		displaced := t.updated
		if moved {
			displaced = slices.Concat(t.updated, t.inserted)
		}
		if len(displaced) > 0 {
			batch.Queue(o.displaceSQL, o.keyArgs(displaced)...)
		}
		tally.CountIn(runs.Gold, o.String(), runs.Change{
			Inserted: int64(len(t.inserted)), Updated: int64(len(t.updated)), Unchanged: t.unchanged, Removed: int64(len(t.removed)),
		})
	}
}
