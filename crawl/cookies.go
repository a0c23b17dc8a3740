package crawl

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/session"
)

// savedCookies is what a checkpoint keeps of the jar.
type savedCookies struct {
	// Given is a hash of the cookies that the user's files held.
	Given   string           `json:"given"`
	Cookies []session.Cookie `json:"cookies"`
}

// A cookieKeeper hands the jar to the queue whenever it has changed.
type cookieKeeper struct {
	jar   *identity.Jar
	given string

	mu    sync.Mutex
	saved int // the jar's version
}

// newCookieKeeper restores a checkpoint's cookies. They are newer than the user's files, unless those have changed since.
func newCookieKeeper(jar *identity.Jar, stored []byte) (*cookieKeeper, error) {
	given, _ := jar.All()
	k := &cookieKeeper{jar: jar, given: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, given)))}
	if stored == nil {
		return k, nil
	}
	var saved savedCookies
	if err := json.Unmarshal(stored, &saved); err != nil {
		return nil, fmt.Errorf("the checkpoint's cookies are damaged: %w", err)
	}
	jar.Add(saved.Cookies)
	if saved.Given != k.given {
		jar.Add(given)
	}
	return k, nil
}

// during calls commit with the cookies to store, or nil. Changes reach the queue in their order.
func (k *cookieKeeper) during(commit func(cookies []byte) error) error {
	k.mu.Lock()
	if k.jar.Version() == k.saved {
		k.mu.Unlock()
		return commit(nil)
	}
	defer k.mu.Unlock()
	cookies, version := k.jar.All()
	encoded, err := json.Marshal(savedCookies{k.given, cookies})
	if err == nil {
		err = commit(encoded)
	}
	if err == nil {
		k.saved = version
	}
	return err
}
