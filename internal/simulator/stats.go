package simulator

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"
)

// Usage counts the requests to one service or endpoint.
type Usage struct {
	Requests int
	ByStatus map[int]int // of those that have ended; 0 is for those that the client gave up on

	// Peak is the most requests in flight at once. One that its client has dropped counts until the server notices.
	Peak int
	Busy time.Duration // the sum of the requests' durations
	Span time.Duration // from the first arrival to the last answer

	inFlight int
	first    time.Time
}

// SlotUse is the share of that many concurrent slots that the requests kept busy.
func (u Usage) SlotUse(slots int) float64 {
	return float64(u.Busy) / float64(max(u.Span, 1)) / float64(slots)
}

// Stats counts what was asked since the start or the last [Simulator.ResetStats].
type Stats struct {
	Services     map[Service]Usage
	Endpoints    map[Endpoint]Usage
	TokensIssued int
}

type meter struct {
	mu        sync.Mutex
	services  map[Service]*Usage
	endpoints map[Endpoint]*Usage
	tokens    int
	seq       int
	keepLog   bool
	log       []Request
}

// Stats returns a copy of the counters.
func (s *Simulator) Stats() Stats {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	return Stats{copyUsage(s.meter.services), copyUsage(s.meter.endpoints), s.meter.tokens}
}

// Requests returns the requests that have ended, in order of arrival. It needs Config.LogRequests.
func (s *Simulator) Requests() []Request {
	s.meter.mu.Lock()
	defer s.meter.mu.Unlock()
	return slices.SortedFunc(slices.Values(s.meter.log), func(a, b Request) int { return cmp.Compare(a.Seq, b.Seq) })
}

// ResetStats zeroes the counters and empties the log.
func (s *Simulator) ResetStats() {
	m := &s.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	m.services, m.endpoints, m.tokens, m.log = map[Service]*Usage{}, map[Endpoint]*Usage{}, 0, nil
}

func (m *meter) tokenIssued() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tokens++
}

// begin numbers and counts r. Only the first call of finish has an effect.
func (m *meter) begin(r *Request) (finish func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.seq++
	r.Seq = m.seq
	start := time.Now()
	usages := []*Usage{usageOf(m.services, r.Service, start), usageOf(m.endpoints, r.Endpoint, start)}
	for _, u := range usages {
		u.Requests++
		u.inFlight++
		u.Peak = max(u.Peak, u.inFlight)
	}
	return sync.OnceFunc(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		end := time.Now()
		for _, u := range usages {
			u.inFlight--
			u.ByStatus[r.Status]++
			u.Busy, u.Span = u.Busy+end.Sub(start), end.Sub(u.first)
		}
		if m.keepLog {
			m.log = append(m.log, *r)
		}
	})
}

func usageOf[K comparable](all map[K]*Usage, key K, now time.Time) *Usage {
	if all[key] == nil {
		all[key] = &Usage{ByStatus: map[int]int{}, first: now}
	}
	return all[key]
}

func copyUsage[K comparable](all map[K]*Usage) map[K]Usage {
	copies := make(map[K]Usage, len(all))
	for key, u := range all {
		c := *u
		c.ByStatus = maps.Clone(u.ByStatus)
		copies[key] = c
	}
	return copies
}
