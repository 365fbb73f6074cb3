package remote

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const retriesPerCall = 2

// call is one round of tries. It holds a slot only while a try is under way.
type call struct {
	client   *Client
	request  Request
	handle   Handler
	ticket   *ticket
	lastErr  error
	metPause bool
}

func (c *call) run(ctx context.Context) error {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, c.request.URL, nil)
	if err != nil {
		return Answered(err)
	}
	defer c.settle(abandoned, nil) // a panic in the handler must not keep the slot
	tries := &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: c},
		RetryMax:     retriesPerCall,
		RetryWaitMin: c.client.policy.MinWait,
		RetryWaitMax: c.client.policy.MaxWait,
		CheckRetry: func(ctx context.Context, _ *http.Response, err error) (bool, error) {
			return err != nil && ctx.Err() == nil && outcomeOf(err) != answered, nil
		},
		Backoff:      c.backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	if _, err := tries.Do(request); err != nil { //nolint:bodyclose // RoundTrip has consumed the body
		return withoutURL(err)
	}
	return nil
}

// RoundTrip is a whole try, the reading of the body included, so that a body
// cut short is retried like a 5xx.
func (c *call) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	if err := c.admit(ctx); err != nil {
		return nil, err
	}
	c.lastErr = c.client.exchange(ctx, c.request, c.handle)
	if c.lastErr != nil && ctx.Err() != nil {
		c.settle(abandoned, nil)
	} else {
		c.settle(outcomeOf(c.lastErr), c.lastErr)
	}
	if c.lastErr != nil {
		return nil, c.lastErr
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

// admit waits for a slot, the pace and an open gate. The gate comes last, so
// that no request slips out after a pause has begun.
func (c *call) admit(ctx context.Context) error {
	client := c.client
	select {
	case client.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		if err := client.pace.Wait(ctx); err != nil {
			<-client.slots
			return err
		}
		ticket, err := client.gate.enter(ctx, c.request)
		switch {
		case err != nil:
			<-client.slots
			return err
		case ticket == nil:
			continue
		case ticket.canary:
			client.sendCanary(ctx, ticket)
			continue
		}
		c.ticket = ticket
		return nil
	}
}

func (c *call) settle(result outcome, cause error) {
	if c.ticket == nil {
		return
	}
	if c.client.gate.leave(c.ticket, result, cause) {
		c.metPause = true
	}
	c.ticket = nil
	<-c.client.slots
}

func (c *call) backoff(minWait, maxWait time.Duration, try int, _ *http.Response) time.Duration {
	if status, ok := errors.AsType[*StatusError](c.lastErr); ok && status.retryAfter > 0 {
		return max(minWait, min(status.retryAfter, maxWait))
	}
	wait := minWait << try
	return min(wait+rand.N(wait/2+1), maxWait)
}
