package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/minc-etl/minc-etl/internal/runs"
)

// beatsUnattended lets the worker that has the credentials restart without its run being ended.
const beatsUnattended = 15

// bankAttended reports whether any live worker can call the bank. One without
// credentials neither lists the bank's queue nor takes it.
func (w *Worker) bankAttended(ctx context.Context) (bool, error) {
	workers, err := runs.Workers(ctx, w.pool)
	return slices.ContainsFunc(workers, func(other runs.Worker) bool { return slices.Contains(other.Queues, runs.ServiceBBAgil) }), err
}

// watchBank fails the bank's jobs once they have waited a while with only
// workers that lack credentials. It takes and returns since when they have.
func (w *Worker) watchBank(ctx context.Context, since time.Time) (time.Time, error) {
	open, err := runs.Open(ctx, w.pool)
	if err != nil {
		return since, err
	}
	at := slices.IndexFunc(open, func(run runs.Run) bool { return run.Stage == runs.BBAgil && run.Status == runs.Executando })
	if at < 0 {
		return time.Time{}, nil
	}
	switch attended, err := w.bankAttended(ctx); {
	case err != nil || attended:
		return time.Time{}, err
	case since.IsZero():
		return time.Now(), nil
	case time.Since(since) < beatsUnattended*w.cfg.Worker.Heartbeat:
		return since, nil
	}
	return since, w.abandon(ctx, open[at].ID, runs.ServiceBBAgil, w.noCredentials.Error())
}
