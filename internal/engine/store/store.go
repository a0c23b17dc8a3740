// Package store holds a crawl's queue and records, in SQLite or PostgreSQL. Requests and records are opaque here.
package store

import (
	"context"
	"errors"
	"iter"
	"math"
	"time"
)

// A Queue holds a crawl's Requests and records. It is safe for concurrent use, with one caller of Claim.
type Queue interface {
	Reader
	// Begin stores the job, in place of any earlier one, and adds the start entries at depth 0, all in one step.
	// A process that joins a crawl does not call it.
	Begin(ctx context.Context, job Job, start []Entry) error
	// Claim hands out each wanted host's entries, by rank and then nearest to the start first, and does not wait for more.
	// It never hands out more than can still get a record under Job.MaxPages.
	Claim(ctx context.Context, demand Demand) (Supply, error)
	// Changed gets a signal when Claim may answer differently.
	Changed() <-chan struct{}
	// Commit ends a task: its record and its new entries are stored together or not at all.
	// It returns ErrStale if the task has been given to another worker.
	Commit(ctx context.Context, task *Task, result Result) error
	// Retry ends a task with one more attempt spent, to be claimed again after a while.
	Retry(ctx context.Context, task *Task, after time.Duration) error
	// Amend replaces the Request of a task that is in hand, for whoever claims it after this process has died. It may return ErrStale.
	Amend(ctx context.Context, task *Task, request []byte) error
	// Release ends a task as if it had not been claimed.
	Release(ctx context.Context, task *Task) error
	// Pause keeps other processes from claiming the host's entries for a while.
	Pause(ctx context.Context, host string, d time.Duration) error
	// Shelve keeps the host's entries from being claimed, by any process, until the next Begin. They stay queued.
	Shelve(ctx context.Context, host string) error
	// Requeue removes records, and queues their entries again with no attempt spent.
	Requeue(ctx context.Context, redos []Redo) error
	// Has reports whether an entry with this key has been added.
	Has(ctx context.Context, key string) (bool, error)
	// Cookies returns what each Result.Cookies has left, or nil if this kind of queue keeps none.
	Cookies(ctx context.Context) (map[string][]byte, error)
}

// An Adder is a Queue that takes entries that no page has led to.
type Adder interface {
	// Add queues the entries that are new, each at the depth of the same index.
	Add(ctx context.Context, entries []Entry, depths []int) error
}

// A Keyed is a record, with the key of its entry.
type Keyed struct {
	Key    string
	Record []byte
}

// A Successor is a store that can carry an earlier crawl's records on to the next crawl.
type Successor interface {
	// Earlier yields those of Job.Earlier whose keys have not been committed.
	Earlier(ctx context.Context) iter.Seq2[Keyed, error]
	// IsUnsettled reports whether the crawl began with Job.Earlier, and Settle has not been called.
	IsUnsettled() (bool, error)
	Settle() error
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
	// Earlier, unless it is nil, has records that a Successor keeps, each until its key is committed. It is not read back.
	Earlier iter.Seq2[Keyed, error]
}

// An Entry is a Request to be made once.
type Entry struct {
	Key  string
	Host string
	// Request is JSON.
	Request []byte
	// Rank puts an entry behind all of its host that have a lower one. An entry that is found again takes the lower of the two.
	Rank int
}

// Unwanted is the Rank of an entry that is not to be added.
const Unwanted = math.MaxInt16

// Memory is what a commit can know of those before it, by any process and in any run.
type Memory struct {
	// Notes has those of Result.Recall that have been written.
	Notes map[string][]byte
	// Has is Queue.Has, for the keys of Result.Found.
	Has func(key string) (bool, error)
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

// A Demand is what one process can start on now.
type Demand struct {
	Wants []Want
	// Full is set if the process has no slot beyond those of Wants.
	Full bool
}

// A Want asks for one task of a host.
type Want struct {
	Host string
	// Interval is the least time from this claim to the host's next, by any process.
	Interval time.Duration
}

// A Supply answers a Demand.
type Supply struct {
	// Tasks has a task for each Want, or nil if its host has none now.
	Tasks []*Task
	// Hosts may have tasks to claim. A host is named again when it has more, after a Want for it has failed.
	Hosts []string
	// Starving is set if no entry waits to be claimed. Drained is set if no process has one in hand either.
	Starving, Drained bool
	// Shelved has the hosts whose entries are left queued. It is set with Drained.
	Shelved []string
	// Recheck, unless it is 0, is how soon to ask again even if Changed stays silent.
	Recheck time.Duration
}

// A Redo is a page whose record is to be replaced.
type Redo struct {
	Entry
	// Position and Failed are its record's. Depth is for an entry that the store does not have.
	Position int64
	Failed   bool
	Depth    int
}

// A Result is how a task ended.
type Result struct {
	Found []Batch
	// Review, unless it is nil, is called first in the commit. It may change the ranks in Found, and returns the notes to write.
	// Recall names the notes that it reads. It may be called again, as Finish may.
	Recall []string
	Review func(Memory) (notes map[string][]byte, err error)
	// Skipped sets the task aside, until its entry is found with a lower rank. Such a result has no Found, Review or record.
	Skipped bool
	// Finish is called with the task's depth as it is known at the commit, and the fate of each entry of each batch.
	// It may be called again if the commit is tried again.
	Finish func(depth int, fates [][]Fate) (Final, error)
	// Cookies has the cookies and items of storage that have changed, each under a name of its own. A nil value removes one.
	Cookies map[string][]byte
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
	// Refused entries are new and Unwanted. They are not kept.
	Refused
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

// ErrStale refuses the result of a task that is no longer this worker's.
var ErrStale = errors.New("the task has been given to another worker")

// A Signal wakes its one listener. Signals that come before the listener looks count as one.
type Signal chan struct{}

// Send never waits.
func (s Signal) Send() {
	select {
	case s <- struct{}{}:
	default:
	}
}
