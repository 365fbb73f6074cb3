package jobs

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/riverqueue/river/rivertype"
)

// flights are the jobs that this process is working on.
type flights struct {
	mu       sync.Mutex
	byID     map[int64]*flight
	grounded map[string]bool // queues whose lease is lost
}

type flight struct {
	queue  string
	cancel context.CancelFunc
}

// takeOff notes a job, and returns its context and the function that forgets it.
func (f *flights) takeOff(ctx context.Context, job *rivertype.JobRow) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	this := &flight{job.Queue, cancel}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byID == nil {
		f.byID = map[int64]*flight{}
	}
	f.byID[job.ID] = this
	if f.grounded[job.Queue] {
		cancel()
	}
	return ctx, func() {
		cancel()
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.byID[job.ID] == this {
			delete(f.byID, job.ID)
		}
	}
}

// ids is never nil, which SQL would take for NULL.
func (f *flights) ids() []int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.AppendSeq([]int64{}, maps.Keys(f.byID))
}

func (f *flights) cancel(ids []int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, id := range ids {
		if flight, ok := f.byID[id]; ok {
			flight.cancel()
		}
	}
}

// ground cancels a queue's jobs, and any that River still hands over, until it is called with false.
func (f *flights) ground(queue string, grounded bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.grounded == nil {
		f.grounded = map[string]bool{}
	}
	f.grounded[queue] = grounded
	for _, flight := range f.byID {
		if grounded && flight.queue == queue {
			flight.cancel()
		}
	}
}
