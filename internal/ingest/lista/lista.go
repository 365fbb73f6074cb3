// Package lista decides which of a plan's lists of beneficiaries count. People
// save a list again, correct it and attach it beside the old one, so lists are
// compared by their rows, and of several editions one counts.
//
// Whatever changes a plan's lists decides for the whole plan again, in the same
// transaction and under the plan's lock. The outcome is therefore never stale,
// and does not depend on the order in which files are read.
package lista

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/relatorio"
	"github.com/minc-etl/minc-etl/schemas"
)

//go:embed sql
var sqlFiles embed.FS

var (
	lockSQL      = store.SQLFile(sqlFiles, "lock")
	listsSQL     = store.SQLFile(sqlFiles, "lists")
	saveSQL      = store.SQLFile(sqlFiles, "save_repeated")
	misplacedSQL = store.SQLFile(sqlFiles, "misplaced")
	adoptedSQL   = store.SQLFile(sqlFiles, "replace_adopted")

	insertSQL = schemas.SQL(`
		INSERT INTO {{.ControleLista}} (id_anexo, indice_aba, id_plano_acao, hash_arquivo, subtabelas, linhas)
		VALUES ($1, $2, nullif($3, ''), nullif($4, ''), $5, $6)`)
	deleteSQL = schemas.SQL(`DELETE FROM {{.ControleLista}} WHERE id_anexo = ANY($1)`)
	refuseSQL = schemas.SQL(`UPDATE {{.ControleLista}} SET recusada = true WHERE id_anexo = $1`)
	moveSQL   = schemas.SQL(`
		UPDATE {{.ControleLista}} SET id_plano_acao = plano FROM unnest($1::text[], $2::text[]) AS moved (anexo, plano) WHERE id_anexo = anexo`)
)

// File is an attachment's file that has been read.
type File struct {
	Anexo, Plano, Hash string
	Sheets             []*relatorio.Aba
}

// Replace calls write, which must replace the attachment's rows and sheets'
// accounts with those of the file, and decides which of its plan's lists count.
func Replace(ctx context.Context, tx pgx.Tx, file File, write func() error) error {
	var batch pgx.Batch
	batch.Queue(deleteSQL, []string{file.Anexo})
	for i, aba := range file.Sheets {
		if aba.Loaded == 0 || !slices.Contains(schemas.Contemplado.Sources, aba.Table) {
			continue
		}
		encoded, subtables, err := readSheet(aba)
		if err != nil {
			return err
		}
		batch.Queue(insertSQL, file.Anexo, i, file.Plano, file.Hash, subtables, encoded)
	}
	// A file with no list need not wait for its plan's other files, unless it had one.
	var receiving []string
	if batch.Len() > 1 {
		receiving = []string{file.Plano}
		// The plan is cached, and one made while the tables were small would go on reading them whole.
		batch.Queue("SET LOCAL enable_seqscan TO off")
		batch.Queue(adoptedSQL, file.Anexo)
		batch.Queue("SET LOCAL enable_seqscan TO DEFAULT")
	}
	return change(ctx, tx, []string{file.Anexo}, receiving, func() error {
		if err := write(); err != nil {
			return err
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
}

// Remove calls remove, which must delete the attachments' rows and sheets'
// accounts, and lets the editions that their lists replaced count again.
func Remove(ctx context.Context, tx pgx.Tx, anexos []string, remove func() error) error {
	return change(ctx, tx, anexos, nil, func() error {
		if _, err := tx.Exec(ctx, deleteSQL, anexos); err != nil {
			return err
		}
		return remove()
	})
}

// Refuse notes that an attachment's file was refused. The rows of the file
// before it stay, but as the oldest of their editions.
func Refuse(ctx context.Context, tx pgx.Tx, anexo string) error {
	return change(ctx, tx, []string{anexo}, nil, func() error {
		_, err := tx.Exec(ctx, refuseSQL, anexo)
		return err
	})
}

// FollowMoves gives their present plan to the lists of these attachments and reports.
func FollowMoves(ctx context.Context, tx pgx.Tx, anexos, relatorios []string) error {
	if len(anexos)+len(relatorios) == 0 {
		return nil
	}
	moved, err := store.One[struct{ Anexos, Planos []string }](ctx, tx, misplacedSQL, anexos, relatorios)
	if err != nil || len(moved.Anexos) == 0 {
		return err
	}
	return change(ctx, tx, moved.Anexos, moved.Planos, func() error {
		_, err := tx.Exec(ctx, moveSQL, moved.Anexos, moved.Planos)
		return err
	})
}

// change locks the plans that have the attachments' lists, and those that are about to, and decides for each after apply.
// The lock comes first, because deciding updates rows that another file's apply deletes.
func change(ctx context.Context, tx pgx.Tx, anexos, receiving []string, apply func() error) error {
	planos, err := store.Strings(ctx, tx, lockSQL, anexos, receiving)
	if err != nil {
		return fmt.Errorf("waiting for the plan's other files: %w", err)
	}
	if err := apply(); err != nil {
		return err
	}
	for _, plano := range planos {
		if err := decide(ctx, tx, plano); err != nil {
			return fmt.Errorf("comparing the lists of plano %s: %w", plano, err)
		}
	}
	return nil
}

func decide(ctx context.Context, tx pgx.Tx, plano string) error {
	lists, err := store.Named[list](ctx, tx, listsSQL, plano)
	if err != nil || len(lists) == 0 {
		return err
	}
	var anexos, otherAnexos []string
	var abas, otherAbas []int
	for s, other := range repeated(lists) {
		anexos, abas = append(anexos, s.Anexo), append(abas, s.Aba)
		otherAnexos, otherAbas = append(otherAnexos, other.Anexo), append(otherAbas, other.Aba)
	}
	_, err = tx.Exec(ctx, saveSQL, plano, anexos, abas, otherAnexos, otherAbas, string(relatorio.ListaRepetida))
	return err
}
