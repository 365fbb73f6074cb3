package coverage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/minc-etl/minc-etl/bbagil"
	"github.com/minc-etl/minc-etl/internal/config"
	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/pg/views"
	"github.com/minc-etl/minc-etl/internal/report/summary"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/schemas"
)

// A plan's summary is what a survey made of it. It stands in for the survey until a row that it was
// made of changes, the settings do, or a time comes at which the rules may answer otherwise.
const summaryName = "bbagil"

var (
	withCurrent     = store.SQLFile(sqlFiles, "current")
	summarisedSQL   = withCurrent + store.SQLFile(sqlFiles, "summarised")
	settledSQL      = withCurrent + store.SQLFile(sqlFiles, "settled")
	dropOutdatedSQL = withCurrent + store.SQLFile(sqlFiles, "drop_outdated")
)

// summaryRules returns what the summaries depend on, other than their tables and the clock.
func summaryRules(ctx context.Context, db store.DB, settings config.BBAgil, rules bbagil.Rules) (summary.Rules, error) {
	var replayedAt zeronull.Timestamptz
	err := db.QueryRow(ctx, replayedSQL, runs.Replay).Scan(&replayedAt)
	if !rules.AdoptedAt.Before(rules.Now) {
		rules.AdoptedAt = time.Time{} // it follows the clock until the bank's first run
	}
	rules.Began, rules.Now, rules.AdoptedAt = time.Time{}, time.Time{}, rules.AdoptedAt.UTC()
	return summary.Under(fmt.Sprintf("%+v %v %v", rules, settings.DesdePorPrograma, time.Time(replayedAt).UTC())), err
}

// summarised returns the tally of the plans whose summaries hold, and the plans that must be surveyed.
func (v viewpoint) summarised(ctx context.Context, db store.DB) (tally, []string, error) {
	under, err := summaryRules(ctx, db, v.settings, v.rules)
	if err != nil {
		return tally{}, nil, err
	}
	found, err := store.One[struct {
		tally
		Others []string
	}](ctx, db, summarisedSQL, under, v.rules.Now, v.rules.Began, v.paceFrom(), v.inScope)
	return found.tally, found.Others, err
}

// Settled returns the plans that their summaries show to owe nothing under the rules, each with its
// registrations. A run need not survey those. Of any other plan, only a survey tells.
func Settled(ctx context.Context, db store.DB, settings config.BBAgil, rules bbagil.Rules) (map[string][]bbagil.Conta, error) {
	// The views tell whether triggers have been off, and so whether a summary may have missed a change.
	if current, err := views.Current(ctx, db); err != nil || !current {
		return nil, err
	}
	under, err := summaryRules(ctx, db, settings, rules)
	if err != nil {
		return nil, err
	}
	settled := map[string][]bbagil.Conta{}
	return settled, store.Each(ctx, db, func(row struct{ Plano, Cadastro string }) {
		settled[row.Plano] = append(settled[row.Plano], bbagil.Conta{Plano: row.Plano, Cadastro: row.Cadastro})
	}, settledSQL, under, rules.Now, rules.Began)
}

// Summarise brings the summaries up to date: for the bank's run under way or, if that is the one that is ending, for the next.
func Summarise(ctx context.Context, pool *pgxpool.Pool, settings config.BBAgil, ending int64) error {
	return summary.Update(ctx, pool, summaryName, func(tx pgx.Tx) (summary.Rules, string, error) {
		run, err := runUnderWay(ctx, tx)
		if err != nil {
			return "", "", err
		}
		if run.ID == ending {
			run = runs.Run{}
		}
		rules, err := Rules(ctx, tx, settings, run.ID, run.Scope.Force)
		if err != nil {
			return "", "", err
		}
		under, err := viewpoint{settings: settings, rules: rules}.summarise(ctx, tx)
		return under, "", err
	})
}

func (v viewpoint) summarise(ctx context.Context, tx pgx.Tx) (summary.Rules, error) {
	under, err := summaryRules(ctx, tx, v.settings, v.rules)
	if err != nil {
		return "", err
	}
	planos, err := store.Strings(ctx, tx, dropOutdatedSQL, under, v.rules.Now, v.rules.Began)
	if err != nil {
		return "", err
	}
	table := schemas.ResumoPlano
	for chunk := range slices.Chunk(planos, planosAtOnce) {
		found, err := readFacts(ctx, tx, chunk)
		if err != nil {
			return "", err
		}
		var rows [][]any
		for _, plano := range chunk {
			if row := v.summaryOf(plano, found); row != nil {
				rows = append(rows, row)
			}
		}
		if _, err := tx.CopyFrom(ctx, pgx.Identifier{table.Schema, table.Name}, table.ColumnNames(), pgx.CopyFromRows(rows)); err != nil {
			return "", err
		}
	}
	return under, nil
}

// summaryOf returns a row of [schemas.ResumoPlano], or nil for a plan that must always be surveyed: one with a
// withdrawn registration, whose fate hangs on other plans; with statements to remove; or with a call from the future.
func (v viewpoint) summaryOf(plano string, found *facts) []any {
	keys := []string{plano}
	for _, e := range found.byPlano[plano] {
		if e.Withdrawn {
			return nil
		}
		keys = append(keys, e.AgenciaConta)
		if e.unnamed {
			keys = append(keys, "")
		}
	}
	var t tally
	var lastCall time.Time
	recent, until := []time.Time{}, nextTurnOfMonth(v.rules.Now)
	for _, account := range found.accounts(plano, v.settings) {
		if account.Displaced != "" {
			return nil
		}
		t.add(account, v, true)
		for call := range calls(account.History) {
			if call.After(lastCall) {
				lastCall = call
			}
			if v.rules.Now.Sub(call) < paceWindow {
				recent = append(recent, call)
			}
		}
		until = nextReview(account.History, v.rules, until)
	}
	if lastCall.After(v.rules.Now) {
		return nil
	}
	return []any{
		plano, keys, t.Accounts, t.Unusable, t.WithData, t.Empty, t.Invalid, t.Failed, t.NotAsked, t.BeforeOpening, t.Doubted, t.CallsLeft,
		recent, lastCall, v.rules.Began, v.rules.Now, until,
	}
}

// nextTurnOfMonth returns when the last month closes or, if it has, when the next one begins.
func nextTurnOfMonth(now time.Time) time.Time {
	month := bbagil.MonthOf(now)
	if closes := (month - 1).ClosesAt(); closes.After(now) {
		return closes
	}
	next := month.ClosesAt()
	return next.AddDate(0, 0, 1-next.Day())
}

// nextReview returns when a month of the account next comes of age for a review, if that is before limit.
func nextReview(h bbagil.History, rules bbagil.Rules, limit time.Time) time.Time {
	for _, state := range h.Months {
		askedAt := state.AskedAt
		if askedAt.IsZero() {
			askedAt = rules.AdoptedAt
		}
		if at := askedAt.Add(rules.ReviewAfter); state.Stored > 0 && rules.ReviewAfter > 0 && at.After(rules.Now) && at.Before(limit) {
			limit = at
		}
	}
	return limit
}
