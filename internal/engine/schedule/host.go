package schedule

import "time"

const (
	// recoveryPages is how many good pages win a throttled host one more slot.
	recoveryPages = 20
	// throttleWave is the time within which refusals count as one, since they answer requests sent together.
	throttleWave = time.Second
)

type host struct {
	name                string
	hasWork, suspended  bool
	active, limit, good int
	// crawlDelay is from robots.txt. Until that is known, one page goes alone.
	crawlDelay time.Duration
	knowsDelay bool

	turn, pausedUntil, throttledAt time.Time
	// ticket puts the host that was served longest ago first among its equals.
	ticket int
	heap   *hostHeap
	index  int
}

func (h *host) notBefore() time.Time {
	if h.pausedUntil.After(h.turn) {
		return h.pausedUntil
	}
	return h.turn
}

// Pace returns the crawl delay of a host that has a slot, or nil if that is not known yet, and the time between its pages.
func (s *Scheduler) Pace(name string) (crawlDelay *time.Duration, interval time.Duration) {
	h := s.busy[name]
	if h.knowsDelay {
		crawlDelay = new(h.crawlDelay)
	}
	return crawlDelay, max(s.interval, h.crawlDelay)
}

// SetCrawlDelay takes in what the host's robots.txt asks for, as the host's page starts.
func (s *Scheduler) SetCrawlDelay(now time.Time, name string, delay time.Duration) {
	s.update(now, name, func(h *host) {
		h.knowsDelay, h.crawlDelay, h.turn = true, delay, now.Add(max(s.interval, delay))
	})
}

// Pause keeps a host's pages from starting for a while.
func (s *Scheduler) Pause(now time.Time, name string, d time.Duration) {
	s.update(now, name, func(h *host) {
		if until := now.Add(d); until.After(h.pausedUntil) {
			h.pausedUntil = until
		}
	})
}

// Answered halves a host's concurrency if it is overloaded, and otherwise slowly gives it back.
func (s *Scheduler) Answered(now time.Time, name string, overloaded bool) {
	s.update(now, name, func(h *host) {
		if !overloaded {
			if h.good++; h.good%recoveryPages == 0 {
				h.limit = min(h.limit+1, s.concurrency)
			}
		} else if now.Sub(h.throttledAt) > throttleWave {
			h.limit, h.good, h.throttledAt = max(1, h.limit/2), 0, now
		}
	})
}

// A hostHeap is a heap.Interface whose hosts know their places in it.
type hostHeap struct {
	hosts []*host
	less  func(a, b *host) bool
}

func (q *hostHeap) Len() int           { return len(q.hosts) }
func (q *hostHeap) Less(i, j int) bool { return q.less(q.hosts[i], q.hosts[j]) }

func (q *hostHeap) Swap(i, j int) {
	q.hosts[i], q.hosts[j] = q.hosts[j], q.hosts[i]
	q.hosts[i].index, q.hosts[j].index = i, j
}

func (q *hostHeap) Push(value any) {
	h := value.(*host)
	h.heap, h.index, q.hosts = q, len(q.hosts), append(q.hosts, h)
}

func (q *hostHeap) Pop() any {
	h := q.hosts[len(q.hosts)-1]
	h.heap, q.hosts = nil, q.hosts[:len(q.hosts)-1]
	return h
}
