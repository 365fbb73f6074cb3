// Package remote calls an outside service politely: few requests at a time,
// retries with back-off, a cap on size and silence, and a pause when the
// service blocks or is down.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	defaultMaxBytes = 64 << 20
	maxRedirects    = 5
)

// Policy is how a service may be called.
type Policy struct {
	Concurrency int
	// PerSecond limits the pace; 0 is no limit.
	PerSecond float64
	// MinWait and MaxWait bound every wait between tries, Retry-After included.
	MinWait, MaxWait time.Duration
	// Cooldown is the first pause; 0 never pauses.
	Cooldown time.Duration
	// Timeout is the longest that an answer may be silent.
	Timeout time.Duration
	// BlocksToPause is how many 403s or 429s in a row pause the service; 3 if 0.
	BlocksToPause int
}

// Request is one call. Its URL may reach logs and errors; its body and headers never do.
type Request struct {
	Method string // GET if empty
	URL    string
	// Endpoint groups like requests: one endpoint can be down while another works.
	Endpoint string
	Body     []byte
	MaxBytes int64 // 64 MiB if 0
	// Prepare runs before each try, once it may be sent. Its errors are judged
	// like a Handler's.
	Prepare func(*http.Request) error
	// Screen sees the status of each answer before the Handler does, also when the
	// request is repeated as a probe. Its errors are judged like a Handler's.
	Screen func(status int) error
	// Probe marks a request that is cheap and harmless to repeat. The last one
	// that worked tells a service that is down from items that always fail.
	Probe bool
}

// Handler reads an answer other than 403, 408, 429 and 5xx, once per try. An
// error counts as a broken answer and is tried again, unless it is marked by
// Answered or Blocked.
type Handler func(status int, body io.Reader) error

// Client calls one service.
type Client struct {
	name   string
	policy Policy
	gate   *gate
	slots  chan struct{}
	pace   *rate.Limiter
	base   *http.Transport
	http   *http.Client

	mu     sync.Mutex
	counts map[string]int64
}

// New returns a client for the named service.
func New(name string, policy Policy, log *slog.Logger) *Client {
	base := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: policy.Concurrency,
		IdleConnTimeout:     30 * time.Second,
	}
	pace := rate.Inf
	if policy.PerSecond > 0 {
		pace = rate.Limit(policy.PerSecond)
	}
	return &Client{
		name:   name,
		policy: policy,
		gate:   newGate(policy, log.With("service", name)),
		slots:  make(chan struct{}, policy.Concurrency),
		pace:   rate.NewLimiter(pace, 1),
		base:   base,
		http:   &http.Client{Transport: stallTransport{base, policy.Timeout}, CheckRedirect: sameHostOnly},
		counts: map[string]int64{},
	}
}

// sameHostOnly keeps headers, which may hold secrets, from following a redirect elsewhere.
func sameHostOnly(next *http.Request, previous []*http.Request) error {
	if next.URL.Host != previous[0].URL.Host || len(previous) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Name returns the service's name.
func (c *Client) Name() string { return c.name }

// Close drops the idle connections.
func (c *Client) Close() { c.base.CloseIdleConnections() }

// Counts returns the requests sent so far by status code, or "error" where none came.
func (c *Client) Counts() map[string]int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.counts)
}

func (c *Client) count(response *http.Response) {
	status := "error"
	if response != nil {
		status = strconv.Itoa(response.StatusCode)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[status]++
}

type failedBeforeKey struct{}

// FailedBefore marks calls for an item that an earlier run could not get, so
// that a few such items do not pass for an outage night after night.
func FailedBefore(ctx context.Context) context.Context {
	return context.WithValue(ctx, failedBeforeKey{}, true)
}

// Do sends the request, with a few retries. It waits out pauses for as long as
// ctx allows, and tries that met a pause are not counted.
func (c *Client) Do(ctx context.Context, request Request, handle Handler) error {
	for {
		call := &call{client: c, request: request, handle: handle}
		err := call.run(ctx)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !call.metPause || outcomeOf(err) == answered:
			return &Error{err}
		}
	}
}

func (c *Client) exchange(ctx context.Context, asked Request, handle Handler) error {
	request, err := http.NewRequestWithContext(ctx, asked.Method, asked.URL, bytes.NewReader(asked.Body))
	if err != nil {
		return Answered(err)
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "minc-etl")
	if asked.Body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if asked.Prepare != nil {
		if err := asked.Prepare(request); err != nil {
			return err
		}
	}
	response, err := c.http.Do(request)
	c.count(response)
	if err != nil {
		return withoutURL(err)
	}
	defer func() { _ = response.Body.Close() }()

	switch code := response.StatusCode; {
	case code >= http.StatusInternalServerError, code == http.StatusForbidden,
		code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return &StatusError{Code: code, retryAfter: retryAfter(response.Header.Get("Retry-After"))}
	}
	if asked.Screen != nil {
		if err := asked.Screen(response.StatusCode); err != nil {
			return err
		}
	}
	return handle(response.StatusCode, &cappedReader{reader: response.Body, limit: cmp.Or(asked.MaxBytes, defaultMaxBytes)})
}

// sendCanary repeats a request that once worked, as the probe after a pause.
func (c *Client) sendCanary(ctx context.Context, ticket *ticket) {
	err := c.exchange(ctx, ticket.request, acceptAnyButHTML)
	result := outcomeOf(err)
	if ctx.Err() != nil {
		result = abandoned
	}
	c.gate.leave(ticket, result, err)
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(header); err == nil {
		return time.Until(when)
	}
	return 0
}

// withoutURL drops net/http's `Get "…":` prefix; a URL with 200 ids buries the cause.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
