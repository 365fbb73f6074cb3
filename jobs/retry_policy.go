package jobs

import (
	"math/rand/v2"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/minc-etl/minc-etl/internal/config"
)

// River discards a retry time that has already passed when it looks, and waits
// by its own, far longer, policy instead.
const shortestRetry = 20 * time.Millisecond

// retryPolicy waits four times longer after each failure, within the configured bounds.
type retryPolicy struct{ config.Retry }

func (p retryPolicy) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(max(p.wait(job.Attempt), shortestRetry))
}

func (p retryPolicy) wait(failures int) time.Duration {
	wait := p.MinWait
	for ; failures > 0 && wait < p.MaxWait; failures-- {
		wait *= 4
	}
	return min(wait+rand.N(wait/4+1), p.MaxWait)
}
