package shortcut

import "time"

const (
	// A batch of guesses shares one sample. Batches grow as samples agree.
	firstBatch, largestBatch = 5, 64
	// longestHold keeps a slow crawl's records flowing.
	longestHold = 20 * time.Second
	// A batch that holds this many bytes of documents is full too.
	batchBytes = 32 << 20
)

// Urgency says how badly a crawl needs the pages that are held, since they may lead to more.
type Urgency int

const (
	// Calm means that other pages are queued.
	Calm Urgency = iota
	// Starving means that no page is queued, though some are still loading.
	Starving
	// Idle means that every page in hand is held.
	Idle
)

// A Batch is guessed pages that are held until one of them has been checked.
type Batch[P any] struct {
	Guess Guess
	Pages []P
	// Sample is the page that the crawl took up last, so that a page never stands for those after it on the site.
	Sample       P
	order, bytes int
	due          time.Time
}

// Batches holds guessed pages. It is not for concurrent use.
type Batches[P any] map[Guess]*Batch[P]

// Hold adds a page of that many bytes. order is its place among the pages that the crawl took up.
func (open Batches[P]) Hold(now time.Time, guess Guess, page P, order, bytes int) {
	b := open[guess]
	if b == nil {
		b = &Batch[P]{Guess: guess, due: now.Add(longestHold)}
		open[guess] = b
	}
	if b.Pages, b.bytes = append(b.Pages, page), b.bytes+bytes; order >= b.order {
		b.Sample, b.order = page, order
	}
	guess.Site.mu.Lock()
	defer guess.Site.mu.Unlock()
	if len(b.Pages) >= min(max(firstBatch, guess.Site.pages/2), largestBatch) || b.bytes >= batchBytes {
		b.due = now
	}
}

// Due removes the batches whose samples are to be checked now, and returns them and the time of the next.
func (open Batches[P]) Due(now time.Time, urgency Urgency) (due []*Batch[P], next time.Time) {
	for guess, b := range open {
		if !b.due.After(now) || urgency == Idle || urgency == Starving && len(b.Pages) >= 2*firstBatch {
			due = append(due, b)
			delete(open, guess)
		} else if next.IsZero() || b.due.Before(next) {
			next = b.due
		}
	}
	return due, next
}
