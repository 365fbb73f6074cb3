package remote

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"log/slog"
	"sync"
	"time"
)

// An outage is this many failures in a row, over this many different requests.
// Requests known to fail by themselves prove little, so it takes many of those.
const (
	outageFailures      = 6
	outageRequests      = 3
	outageKnownRequests = 50
)

const (
	defaultBlocksToPause = 3
	longestPause         = 6 // cool-downs
	maxSuspects          = 100_000
)

// Pause is what must outlive a process for a pause to survive it.
type Pause struct {
	// Until is zero when the service is not paused. Once it has passed, one request probes.
	Until  time.Time
	Reason string
	// Count is the pauses in a row, each twice as long as the one before.
	Count int
	// FailingSince is when the first pause since the last success began.
	FailingSince time.Time
	// ProbeURL is a GET that is known to have worked.
	ProbeURL string
}

// gate decides whether a request may go out, from how the last ones fared.
type gate struct {
	policy Policy
	log    *slog.Logger
	seed   maphash.Seed

	mu            sync.Mutex
	changed       chan struct{} // closed to wake the waiters
	pause         Pause
	operatorUntil time.Time
	holdUntil     time.Time // from Retry-After
	probing       bool
	canary        *Request
	canaryFailed  bool

	// clock orders tries. A suspect is a request that failed, with the time it
	// first did; once a later one like it has worked, or the canary, the fault is its own.
	clock, canaryAt uint64
	workedAt        map[string]uint64 // by endpoint
	suspects        map[uint64]uint64

	blocks, failures int
	fresh, known     map[uint64]struct{}
}

// ticket is one try that the gate let out.
type ticket struct {
	request       Request
	key, at       uint64
	probe, canary bool
	failedBefore  bool
}

func newGate(policy Policy, log *slog.Logger) *gate {
	return &gate{
		policy: policy, log: log, seed: maphash.MakeSeed(), changed: make(chan struct{}),
		workedAt: map[string]uint64{}, suspects: map[uint64]uint64{}, fresh: map[uint64]struct{}{}, known: map[uint64]struct{}{},
	}
}

// enter returns a ticket, or waits for a change and returns none.
func (g *gate) enter(ctx context.Context, request Request) (*ticket, error) {
	g.mu.Lock()
	wait := max(time.Until(g.pause.Until), time.Until(g.operatorUntil), time.Until(g.holdUntil))
	if wait <= 0 && !g.probing {
		defer g.mu.Unlock()
		return g.issue(request, ctx.Value(failedBeforeKey{}) != nil), nil
	}
	changed := g.changed
	g.mu.Unlock()

	var elapsed <-chan time.Time
	if wait > 0 {
		elapsed = time.After(wait)
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-changed:
	case <-elapsed:
	}
	return nil, nil
}

func (g *gate) issue(request Request, failedBefore bool) *ticket {
	g.clock++
	key := maphash.String(g.seed, request.URL) ^ maphash.Bytes(g.seed, request.Body)
	t := &ticket{request: request, key: key, at: g.clock, failedBefore: failedBefore, probe: !g.pause.Until.IsZero()}
	if !t.probe {
		return t
	}
	g.probing = true
	// An item that always fails would keep a working service paused. The canary
	// could have gone bad too, so the two take turns.
	if _, suspect := g.suspects[key]; (suspect || failedBefore) && g.canary != nil && !g.canaryFailed {
		t.request, t.canary = *g.canary, true
	}
	return t
}

// leave records how a try ended, and reports whether it failed into a pause.
func (g *gate) leave(t *ticket, result outcome, cause error) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if t.probe {
		g.probing = false
		g.wake()
	}
	switch result {
	case succeeded, answered:
		g.recordAnswer(t, result)
	case failed, blocked:
		g.recordFailure(t, result, cause)
		return !g.pause.Until.IsZero()
	case abandoned:
	}
	return false
}

func (g *gate) recordAnswer(t *ticket, result outcome) {
	g.workedAt[t.request.Endpoint] = max(g.workedAt[t.request.Endpoint], t.at)
	if !t.probe && !g.pause.Until.IsZero() {
		return // it was already on its way when the pause began
	}
	if t.probe {
		g.log.Info("service answers again")
	}
	g.endStreak()
	g.pause.Until, g.pause.Reason, g.pause.Count, g.canaryFailed = time.Time{}, "", 0, false
	if t.canary {
		g.canaryAt = t.at
		return // no work got done, so the time to give up keeps running
	}
	g.pause.FailingSince = time.Time{}
	delete(g.suspects, t.key)
	if result == succeeded && t.request.Probe {
		g.canary = &t.request
		if g.pause.ProbeURL == "" && t.request.Body == nil && t.request.Prepare == nil {
			g.pause.ProbeURL = t.request.URL
		}
	}
}

func (g *gate) recordFailure(t *ticket, result outcome, cause error) {
	if status, ok := errors.AsType[*StatusError](cause); ok && status.retryAfter > 0 {
		g.holdUntil = time.Now().Add(min(status.retryAfter, g.policy.MaxWait))
	}
	failedAt, suspect := g.suspects[t.key]
	if !suspect {
		if len(g.suspects) >= maxSuspects {
			clear(g.suspects)
		}
		g.suspects[t.key] = g.clock
	}
	switch {
	case t.probe:
		g.canaryFailed = t.canary
		g.beginPause(cause)
		return
	case !g.pause.Until.IsZero():
		return
	case suspect && max(g.workedAt[t.request.Endpoint], g.canaryAt) > failedAt, t.failedBefore && result == failed:
		g.known[t.key] = struct{}{}
	case result == blocked:
		g.blocks++
	default:
		g.failures++
		g.fresh[t.key] = struct{}{}
	}
	if g.blocks >= cmp.Or(g.policy.BlocksToPause, defaultBlocksToPause) ||
		g.failures >= outageFailures && len(g.fresh) >= outageRequests ||
		len(g.known) >= outageKnownRequests {
		g.beginPause(cause)
	}
}

func (g *gate) beginPause(cause error) {
	if g.policy.Cooldown == 0 {
		return
	}
	length := g.policy.Cooldown * time.Duration(min(1<<min(g.pause.Count, longestPause), longestPause))
	now := time.Now().Truncate(time.Microsecond) // as the database keeps it
	g.pause.Until, g.pause.Reason = now.Add(length), cause.Error()
	g.pause.Count++
	if g.pause.FailingSince.IsZero() {
		g.pause.FailingSince = now
	}
	g.endStreak()
	g.log.Warn("service paused", "for", length.String(), "cause", cause.Error())
}

func (g *gate) endStreak() {
	g.blocks, g.failures = 0, 0
	clear(g.fresh)
	clear(g.known)
}

func (g *gate) wake() {
	close(g.changed)
	g.changed = make(chan struct{})
}

// Pause returns the state of the service's automatic pause.
func (c *Client) Pause() Pause {
	c.gate.mu.Lock()
	defer c.gate.mu.Unlock()
	return c.gate.pause
}

// SetPause replaces that state: with what another process left, or to resume.
func (c *Client) SetPause(pause Pause) {
	g := c.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pause = pause
	if g.canary == nil && pause.ProbeURL != "" {
		g.canary = &Request{URL: pause.ProbeURL}
	}
	g.wake()
}

// Hold keeps every request back until the given time; the zero time lifts that.
func (c *Client) Hold(until time.Time) {
	g := c.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.operatorUntil.Equal(until) {
		g.operatorUntil = until
		g.wake()
	}
}
