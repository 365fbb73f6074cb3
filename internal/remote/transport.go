package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// stallTransport ends a request that is silent for too long. A deadline on the
// whole request would also end a large download that is going well.
type stallTransport struct {
	base    http.RoundTripper
	timeout time.Duration
}

func (t stallTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	watch := &watchedBody{ctx: ctx, cancel: cancel, timeout: t.timeout}
	watch.timer = time.AfterFunc(t.timeout, func() { cancel(fmt.Errorf("silent for %s", t.timeout)) })

	response, err := t.base.RoundTrip(request.WithContext(ctx))
	if err != nil {
		err = watch.explain(err)
		watch.stop()
		return nil, err
	}
	watch.body, response.Body = response.Body, watch
	return response, nil
}

// trickle is how many bytes count as progress, so that a byte now and then
// does not hold a slot for ever.
const trickle = 1024

type watchedBody struct {
	body     io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	timeout  time.Duration
	progress int
}

func (w *watchedBody) Read(p []byte) (int, error) {
	n, err := w.body.Read(p)
	if w.progress += n; w.progress >= trickle {
		w.progress = 0
		w.timer.Reset(w.timeout)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = w.explain(err)
	}
	return n, err
}

func (w *watchedBody) Close() error {
	defer w.stop()
	return w.body.Close()
}

func (w *watchedBody) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

func (w *watchedBody) explain(err error) error {
	if cause := context.Cause(w.ctx); cause != nil {
		return cause
	}
	return err
}

// cappedReader fails, rather than ending quietly, past its limit.
type cappedReader struct {
	reader      io.Reader
	limit, read int64
}

func (r *cappedReader) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	if r.read += int64(n); r.read > r.limit {
		return 0, Answered(fmt.Errorf("the answer is larger than the limit of %d MiB", r.limit>>20))
	}
	return n, err
}
