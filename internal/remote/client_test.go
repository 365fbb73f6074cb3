package remote_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minc-etl/minc-etl/internal/remote"
)

func serve(t *testing.T, policy remote.Policy, handler http.HandlerFunc) (*remote.Client, string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	policy.Concurrency, policy.MinWait, policy.MaxWait = 2, time.Millisecond, 5*time.Millisecond
	if policy.Timeout == 0 {
		policy.Timeout = time.Minute
	}
	client := remote.New("test", policy, slog.New(slog.DiscardHandler))
	t.Cleanup(client.Close)
	return client, server.URL
}

func drain(_ int, body io.Reader) error {
	_, err := io.Copy(io.Discard, body)
	return err
}

func TestAnAnswerPastTheCapFailsOnce(t *testing.T) {
	client, url := serve(t, remote.Policy{}, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2<<20)) })
	err := client.Do(t.Context(), remote.Request{URL: url, MaxBytes: 1 << 20}, drain)
	if err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") || client.Counts()["200"] != 1 {
		t.Errorf("got %v after %v", err, client.Counts())
	}
}

func TestATrickleCountsAsSilence(t *testing.T) {
	client, url := serve(t, remote.Policy{Timeout: 50 * time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = io.WriteString(w, " ")
			w.(http.Flusher).Flush()
			time.Sleep(5 * time.Millisecond)
		}
	})
	if err := client.Do(t.Context(), remote.Request{URL: url}, drain); err == nil || !strings.Contains(err.Error(), "silent for 50ms") {
		t.Errorf("got %v", err)
	}
}

func TestARedirectToAnotherHostIsNotFollowed(t *testing.T) {
	_, elsewhere := serve(t, remote.Policy{}, func(http.ResponseWriter, *http.Request) { t.Error("the other host was called") })
	client, url := serve(t, remote.Policy{}, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere, http.StatusFound) })
	var status int
	err := client.Do(t.Context(), remote.Request{URL: url}, func(got int, _ io.Reader) error { status = got; return nil })
	if err != nil || status != http.StatusFound {
		t.Errorf("got %d, %v", status, err)
	}
}

func TestEachFailedProbeDoublesThePauseUpToSixCooldowns(t *testing.T) {
	var calls atomic.Int64
	client, url := serve(t, remote.Policy{Cooldown: time.Hour}, func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusForbidden)
	})
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- client.Do(ctx, remote.Request{URL: url}, drain) }()

	for i, hours := range []float64{1, 2, 4, 6, 6} {
		for client.Pause().Count <= i {
			time.Sleep(time.Millisecond)
		}
		pause := client.Pause()
		if length := time.Until(pause.Until).Round(time.Hour); length.Hours() != hours || calls.Load() != int64(3+i) {
			t.Errorf("pause %d lasts %s, after %d calls", i+1, length, calls.Load())
		}
		pause.Until = time.Now()
		client.SetPause(pause)
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("a call that only met pauses ended with %v", err)
	}
}

func TestOneRequestThatKeepsFailingIsNoOutage(t *testing.T) {
	client, url := serve(t, remote.Policy{Cooldown: time.Hour}, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	for range 10 {
		if err := client.Do(t.Context(), remote.Request{URL: url}, drain); !remote.IsServerError(err) {
			t.Fatalf("got %v", err)
		}
	}
	if pause := client.Pause(); pause.Count > 0 {
		t.Errorf("paused: %+v", pause)
	}
}
