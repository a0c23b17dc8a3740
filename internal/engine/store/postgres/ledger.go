package postgres

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// The values of entries.state that Go code tells apart.
const (
	waiting = 0
	done    = 3
	tooDeep = 4
	skipped = 5
)

type digest = [16]byte

func digestOf(key string) digest {
	sum := sha256.Sum256([]byte(key))
	return digest(sum[:16])
}

func digestsOf(found []store.Batch) (digests []digest) {
	for _, batch := range found {
		for _, entry := range batch.Entries {
			digests = append(digests, digestOf(entry.Key))
		}
	}
	return digests
}

// A row is an entry as a change sees it.
type row struct {
	id, job            int64
	digest             digest
	host               string
	rank, depth, state int
	// children is nil until it is needed.
	children []int64
	// fresh is set for a row that is not yet in the table.
	fresh *store.Entry
	moved bool
}

// A ledger has the entries that a change touches, so that it reads and writes them in bulk.
type ledger struct {
	byDigest     map[digest]*row
	byID         map[int64]*row
	added        []*row
	finished     []finishedRow
	records      [][]byte
	dropped      map[string]int
	notes        map[digest][]byte
	changedNotes map[digest]bool
}

// A finishedRow goes to the server as JSON, since an array can't hold arrays of different lengths.
type finishedRow struct {
	ID       int64   `json:"id"`
	Job      int64   `json:"job"`
	Children []int64 `json:"children"`
}

const selectRows = "SELECT id, coalesce(job, 0), digest, host, rank, depth, state"

// readLedger returns a ledger that is filled when reads is sent.
func readLedger(reads *pgx.Batch, digests []digest) *ledger {
	l := &ledger{byDigest: map[digest]*row{}, byID: map[int64]*row{}, dropped: map[string]int{}}
	l.notes, l.changedNotes = map[digest][]byte{}, map[digest]bool{}
	var r row
	reads.Queue(selectRows+" FROM yoink.entries WHERE digest = ANY($1)", digests).
		Query(eachRow(func() { l.note(r) }, &r.id, &r.job, &r.digest, &r.host, &r.rank, &r.depth, &r.state))
	return l
}

// note keeps a row, unless the ledger has a newer idea of it.
func (l *ledger) note(r row) *row {
	if l.byID[r.id] == nil {
		l.byID[r.id], l.byDigest[r.digest] = &r, &r
	}
	return l.byID[r.id]
}

func (c *change) stateAt(depth int) int {
	if c.maxDepth >= 0 && depth > c.maxDepth {
		return tooDeep
	}
	return waiting
}

// addBatch returns each entry's fate, and the ids of those that are kept.
func (l *ledger) addBatch(ctx context.Context, c *change, batch store.Batch, depth int) (fates []store.Fate, ids []int64, err error) {
	fresh := 0
	for _, entry := range batch.Entries {
		fate, key := store.Duplicate, digestOf(entry.Key)
		r := l.byDigest[key]
		if r != nil && entry.Rank < r.rank && r.state != done {
			c.promote(r, entry.Rank)
		}
		switch {
		case r == nil && entry.Rank == store.Unwanted:
			fates = append(fates, store.Refused)
			continue
		case r == nil && batch.Limit > 0 && fresh == batch.Limit:
			fates = append(fates, store.OverLimit)
			continue
		case r == nil:
			fresh++
			c.lastEntry++
			fate = store.Added
			r = l.note(row{id: c.lastEntry, digest: key, host: entry.Host, rank: entry.Rank, depth: depth, state: tooDeep, fresh: &entry})
			l.added = append(l.added, r)
			c.admit(r)
		case depth < r.depth:
			if r.state == tooDeep {
				fate = store.Added
			}
			if err := l.moveUp(ctx, c, r.id, depth); err != nil {
				return nil, nil, err
			}
		}
		if r.state == tooDeep {
			fate = store.TooDeep
		}
		fates, ids = append(fates, fate), append(ids, r.id)
	}
	return fates, ids, nil
}

// admit queues a row that has come within the depth limit.
func (c *change) admit(r *row) {
	if r.state == tooDeep && c.stateAt(r.depth) == waiting {
		r.state = waiting
		c.queued++
		c.touch(r.host, 0)
	}
}

// moveUp gives an entry a smaller depth, and passes that on to all that it leads to, so that no page is fetched twice.
func (l *ledger) moveUp(ctx context.Context, c *change, id int64, depth int) error {
	for level := []int64{id}; len(level) > 0; depth++ {
		if err := l.readChildren(ctx, c, level, depth); err != nil {
			return err
		}
		var next []int64
		for _, id := range level {
			if r := l.byID[id]; r != nil && depth < r.depth {
				r.depth, r.moved = depth, true
				c.admit(r)
				next = append(next, r.children...)
			}
		}
		level = next
	}
	return nil
}

// readChildren completes the rows among ids that are deeper than depth.
func (l *ledger) readChildren(ctx context.Context, c *change, ids []int64, depth int) error {
	missing := slices.DeleteFunc(slices.Clone(ids), func(id int64) bool {
		r := l.byID[id]
		return r != nil && (r.state != done || r.children != nil || r.depth <= depth)
	})
	if len(missing) == 0 {
		return nil
	}
	rows, err := c.tx.Query(ctx, c.sql(selectRows+", children FROM yoink.entries WHERE id = ANY($1) AND depth > $2"), missing, depth)
	if err != nil {
		return err
	}
	var r row
	return eachRow(func() { l.note(r).children = r.children }, &r.id, &r.job, &r.digest, &r.host, &r.rank, &r.depth, &r.state, &r.children)(rows)
}

func (l *ledger) write(c *change) {
	var ids []int64
	var digests []digest
	var ranks, depths, states []int
	var hosts []string
	var keys, requests [][]byte
	for _, r := range l.added {
		ids, digests, depths, states = append(ids, r.id), append(digests, r.digest), append(depths, r.depth), append(states, r.state)
		ranks = append(ranks, r.rank)
		hosts, keys, requests = append(hosts, r.host), append(keys, []byte(r.fresh.Key)), append(requests, r.fresh.Request)
	}
	if len(ids) > 0 {
		c.writes.Queue(`INSERT INTO yoink.entries (id, digest, depth, state, host, key, request, rank)
			SELECT * FROM unnest($1::bigint[], $2::uuid[], $3::integer[], $4::smallint[], $5::text[], $6::bytea[], $7::bytea[], $8::smallint[])`,
			ids, digests, depths, states, hosts, keys, requests, ranks)
	}
	for _, r := range l.byID {
		if r.moved && r.fresh == nil {
			c.writes.Queue("UPDATE yoink.entries SET depth = $2, state = $3, rank = $4 WHERE id = $1", r.id, r.depth, r.state, r.rank)
		}
	}
	if len(l.finished) > 0 {
		c.writes.Queue(`UPDATE yoink.entries e SET state = 3, job = f.job, children = f.children, key = NULL, request = NULL
			FROM json_to_recordset($1) f (id bigint, job bigint, children bigint[]) WHERE e.id = f.id`, l.finished)
	}
	if len(l.records) > 0 {
		c.writes.Queue(`INSERT INTO yoink.records SELECT (SELECT coalesce(max(position), 0) FROM yoink.records) + n, record
			FROM unnest($1::bytea[]) WITH ORDINALITY r (record, n)`, l.records)
	}
	l.writeNotes(c)
	for reason, count := range l.dropped {
		c.writes.Queue("INSERT INTO yoink.dropped AS d VALUES ($1, $2) ON CONFLICT (reason) DO UPDATE SET count = d.count + excluded.count", reason, count)
	}
}
