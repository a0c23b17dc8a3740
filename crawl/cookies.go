package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/session"
)

// savedCookies is the checkpoint's row with no name. Each cookie has a row of its own, so that a commit writes only what has changed.
type savedCookies struct {
	// Given is a hash of the cookies that the user's files held.
	Given string `json:"given"`
	// Cookies is the whole jar, as the first release kept it.
	Cookies []session.Cookie `json:"cookies,omitempty"`
}

// A cookieQueue is a queue whose commits also store the jar's changes.
type cookieQueue struct {
	store.Queue
	mu      sync.Mutex
	jar     *identity.Jar
	changes *identity.Watch
	unsaved map[string][]byte
}

// keepCookies restores a checkpoint's cookies. They are newer than the user's files, unless those have changed since.
func keepCookies(ctx context.Context, queue store.Queue, jar *identity.Jar) (store.Queue, error) {
	rows, err := queue.Cookies(ctx)
	if rows == nil {
		return queue, err
	}
	given := jar.All()
	saved, now := savedCookies{}, savedCookies{Given: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, given)))}
	for name, row := range rows {
		var cookie session.Cookie
		if name == "" {
			err = cmp.Or(err, json.Unmarshal(row, &saved))
		} else if err = cmp.Or(err, json.Unmarshal(row, &cookie)); err == nil {
			jar.Add([]session.Cookie{cookie})
		}
	}
	if err != nil {
		return queue, fmt.Errorf("the checkpoint's cookies are damaged: %w", err)
	}
	if jar.Add(saved.Cookies); saved.Given != now.Given {
		jar.Add(given)
	}
	row, err := encode(now)
	return &cookieQueue{Queue: queue, jar: jar, changes: jar.Watch(), unsaved: map[string][]byte{"": row}}, err
}

// Commit holds the lock, so that changes reach the file in their order. A file takes one commit at a time anyway.
func (q *cookieQueue) Commit(ctx context.Context, task *store.Task, result store.Result) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, cookie := range q.changes.Take() {
		name := fmt.Sprintf("%q", identity.IDOf(cookie))
		// A checkpoint holds no header, so a pasted cookie stays out.
		if q.unsaved[name] = nil; !identity.Expired(cookie) && !q.jar.IsSeed(cookie) {
			q.unsaved[name], _ = encode(cookie) // plain data
		}
	}
	result.Cookies = q.unsaved
	err := q.Queue.Commit(ctx, task, result)
	if err == nil {
		q.unsaved = map[string][]byte{}
	}
	return err
}
