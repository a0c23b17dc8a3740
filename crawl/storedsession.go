package crawl

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/record"
)

// storagePrefix starts the name of a row that has an item of storage, and no cookie.
const storagePrefix = "storage "

// savedSession is the checkpoint's row with no name. Each cookie and item has a row of its own, so that a commit writes only what has changed.
type savedSession struct {
	// Given and GivenStorage are hashes of what the user's files held.
	Given        string `json:"given"`
	GivenStorage string `json:"given_storage,omitempty"`
	// Cookies is the whole jar, as the first release kept it.
	Cookies []session.Cookie `json:"cookies,omitempty"`
}

// A sessionQueue is a queue whose commits also store the changes to cookies and storage.
type sessionQueue struct {
	store.Queue
	mu      sync.Mutex
	id      *identity.Identity
	cookies *identity.Watch
	unsaved map[string][]byte
}

// keepSession restores a checkpoint's cookies and storage. They are newer than the user's files, unless those have changed since.
func keepSession(ctx context.Context, queue store.Queue, id *identity.Identity) (store.Queue, error) {
	rows, err := queue.Cookies(ctx)
	if rows == nil {
		return queue, err
	}
	cookies, items := id.Jar.All(), id.Storage.Items()
	saved, now := savedSession{}, savedSession{Given: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, cookies))), GivenStorage: record.Hash(items)}
	for name, row := range rows {
		if err := restoreRow(id, &saved, name, row); err != nil {
			return queue, fmt.Errorf("the checkpoint's cookies or storage are damaged: %w", err)
		}
	}
	restoreCookies(id.Jar, saved.Cookies...)
	if saved.Given != now.Given {
		id.Jar.Add(cookies)
	}
	id.Storage.Changes()
	if saved.GivenStorage != now.GivenStorage {
		for _, item := range items {
			if rows[rowOfItem(item)] != nil {
				id.Storage.Set(item)
			}
		}
	}
	row, err := plainjson.Marshal(now)
	return &sessionQueue{Queue: queue, id: id, cookies: id.Jar.Watch(), unsaved: map[string][]byte{"": row}}, err
}

func restoreRow(id *identity.Identity, saved *savedSession, name string, row []byte) error {
	if name == "" {
		return json.Unmarshal(row, saved)
	}
	if strings.HasPrefix(name, storagePrefix) {
		var item identity.Item
		err := json.Unmarshal(row, &item)
		id.Storage.Set(item)
		return err
	}
	var cookie session.Cookie
	err := json.Unmarshal(row, &cookie)
	restoreCookies(id.Jar, cookie)
	return err
}

func restoreCookies(jar *identity.Jar, cookies ...session.Cookie) {
	jar.Add(cookies)
	for _, cookie := range cookies {
		jar.Use(strings.TrimPrefix(cookie.Domain, "."))
	}
}

func rowOfItem(item identity.Item) string {
	return fmt.Sprintf("%s%q %t %q", storagePrefix, item.Origin, item.Session, item.Name)
}

// Commit holds the lock, so that changes reach the file in their order. A file takes one commit at a time anyway.
func (q *sessionQueue) Commit(ctx context.Context, task *store.Task, result store.Result) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, cookie := range q.cookies.Take() {
		var row []byte
		switch {
		case q.id.Jar.IsUnused(cookie):
			continue
		// A checkpoint holds no header, so a pasted cookie stays out.
		case !identity.Expired(cookie) && !q.id.Jar.IsSeed(cookie):
			row, _ = plainjson.Marshal(cookie) // plain data
		}
		q.unsaved[fmt.Sprintf("%q", identity.IDOf(cookie))] = row
	}
	for _, item := range q.id.Storage.Changes() {
		var row []byte
		if item.Value != nil {
			row, _ = plainjson.Marshal(item) // plain data
		}
		q.unsaved[rowOfItem(item)] = row
	}
	result.Cookies = q.unsaved
	err := q.Queue.Commit(ctx, task, result)
	if err == nil {
		q.unsaved = map[string][]byte{}
	}
	return err
}
