package schedule

import (
	"math/rand/v2"
	"time"
)

// The wait before a retry doubles from FirstBackoff to longestBackoff.
const FirstBackoff, longestBackoff = 500 * time.Millisecond, time.Minute

// Backoff returns the wait after that many earlier retries. Up to a quarter is added, so that pages don't come back together.
func Backoff(retries int) time.Duration {
	backoff := min(FirstBackoff<<min(retries, 16), longestBackoff)
	return backoff + rand.N(backoff/4)
}
