package identity

import (
	"maps"
	"slices"

	"github.com/yoink-browser/yoink/internal/web/session"
)

// A Watch follows a jar's changes, so that keeping a copy costs no more as the jar grows.
type Watch struct {
	jar     *Jar
	changed map[CookieID]session.Cookie
}

// Watch counts the cookies that the jar has now as the first changes.
func (j *Jar) Watch() *Watch {
	j.mu.Lock()
	defer j.mu.Unlock()
	w := &Watch{j, maps.Clone(j.cookies)}
	j.watches[w] = true
	return w
}

// Take returns the cookies that have changed since the last call. One that is gone comes back expired.
func (w *Watch) Take() []session.Cookie {
	w.jar.mu.Lock()
	defer w.jar.mu.Unlock()
	changed := slices.Collect(maps.Values(w.changed))
	if len(changed) > 0 {
		w.changed = map[CookieID]session.Cookie{}
	}
	return changed
}

// Stop ends the watch.
func (w *Watch) Stop() {
	w.jar.mu.Lock()
	defer w.jar.mu.Unlock()
	delete(w.jar.watches, w)
}
