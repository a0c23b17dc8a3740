// Package store is what a crawl needs from the store that drives it. Requests and records are opaque here.
package store

import (
	"context"
	"errors"
	"iter"
	"time"
)

// A Queue holds a crawl's Requests and records. It is safe for concurrent use, with one caller of Claim.
type Queue interface {
	Reader
	// Begin stores the job, in place of any earlier one, and adds the start entries at depth 0, all in one step.
	// A process that joins a crawl does not call it.
	Begin(ctx context.Context, job Job, start []Entry) error
	// Claim waits for an entry that the gate admits and whose host's turn it is, nearest to the start first.
	// It never hands out more than can still get a record under Job.MaxPages. It returns ErrDrained once
	// no process has a task in hand and nothing more can be claimed.
	Claim(ctx context.Context, gate Gate) (*Task, error)
	// Commit ends a task: its record and its new entries are stored together or not at all.
	// It returns ErrStale if the task has been given to another worker.
	Commit(ctx context.Context, task *Task, result Result) error
	// Retry ends a task with one more attempt spent, to be claimed again after a while.
	Retry(ctx context.Context, task *Task, after time.Duration) error
	// Release ends a task as if it had not been claimed.
	Release(ctx context.Context, task *Task) error
	// Pause keeps the host's entries from being claimed, by any process, for a while.
	Pause(ctx context.Context, host string, d time.Duration) error
	// Has reports whether an entry with this key has been added.
	Has(ctx context.Context, key string) (bool, error)
	// Cookies returns the last Result.Cookies, or nil if this kind of queue keeps none.
	Cookies(ctx context.Context) ([]byte, error)
}

// A Reader reads a crawl that may still be running.
type Reader interface {
	// Job returns what Begin stored, or nil if no crawl has begun.
	Job(ctx context.Context) (*Job, error)
	// Records yields the records that are stored now and come after the given position, which starts at 0.
	// A record that is committed later never gets a position before one that has been yielded.
	Records(ctx context.Context, after int64) iter.Seq2[Stored, error]
	Counts(ctx context.Context) (Counts, error)
	Close() error
}

// A Job is the crawl's stored options.
type Job struct {
	// MaxDepth is negative for none, and MaxPages 0.
	MaxDepth, MaxPages int
	// Settings is JSON that the queue only keeps.
	Settings []byte
}

// An Entry is a Request to be made once.
type Entry struct {
	Key  string
	Host string
	// Request is JSON.
	Request []byte
}

// A Task is a claimed entry.
type Task struct {
	ID int64
	Entry
	// Depth is the shortest way known when it was claimed.
	Depth int
	// Attempts counts its calls of Retry. A worker's death spends none.
	Attempts int
}

// A Gate is one process's room for more tasks.
type Gate interface {
	// Changed gets a signal when Full or Enter may answer differently.
	Changed() <-chan struct{}
	// Full reports whether Enter would refuse every host.
	Full() bool
	// Enter takes a place for a task on the host, if there is one. The place passes to the claimed task.
	// interval is the least time from this claim to the host's next, by any process.
	Enter(host string) (interval time.Duration, ok bool)
	// Leave gives back a place for which no task was claimed after all.
	Leave(host string)
	// Starving tells the gate that nothing is waiting for this process, whatever the host.
	// The tasks in hand may be waiting for that.
	Starving()
}

// A Result is how a task ended.
type Result struct {
	Found []Batch
	// Finish is called with the task's depth as it is known at the commit, and the fate of each entry of each batch.
	// It may be called again if the commit is tried again.
	Finish func(depth int, fates [][]Fate) (Final, error)
	// Cookies is nil if they have not changed.
	Cookies []byte
}

// A Batch is the entries that one selection found, in order. A key may repeat, within it and across batches.
type Batch struct {
	Entries []Entry
	// Limit is the most that may be new to the queue. 0 means none.
	Limit int
	// Aside entries, such as sitemaps, get the task's own depth. Others are one deeper, and when the task's
	// entry is later found nearer to the start, they move up with it, and theirs with them.
	Aside bool
}

// A Fate is what became of a found entry.
type Fate int

const (
	// Added entries are new and will be claimed.
	Added Fate = iota
	// Duplicate entries were there already. They may have moved up.
	Duplicate
	// TooDeep entries are past MaxDepth. They are kept, and are claimed if they move up.
	TooDeep
	// OverLimit entries are new and past their batch's limit. They are not kept.
	OverLimit
)

// Final is what is stored of a task.
type Final struct {
	// Record is JSON, kept byte for byte. With nil the task is done but is no page, and does not count toward MaxPages.
	Record []byte
	Failed bool
	// Dropped is added to Counts.Dropped.
	Dropped map[string]int
}

// Stored is a record and its position.
type Stored struct {
	Position int64
	Record   []byte
}

// Counts are the totals of the whole crawl.
type Counts struct {
	// Done counts the records, Failed among them. Queued counts the entries within MaxDepth that are not committed.
	Done    int            `json:"done"`
	Failed  int            `json:"failed"`
	Queued  int            `json:"queued"`
	Dropped map[string]int `json:"dropped"`
}

var (
	// ErrDrained ends a crawl.
	ErrDrained = errors.New("the queue is drained")
	// ErrStale refuses the result of a task that is no longer this worker's.
	ErrStale = errors.New("the task has been given to another worker")
)
