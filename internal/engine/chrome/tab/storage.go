package tab

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/page"

	"github.com/yoink-browser/yoink/internal/engine/chrome/scripts"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

// A storageMirror knows what the browser has in storage: a context's local storage, or a tab's session storage.
// Each side hands over only its own changes, so that neither undoes the other's.
type storageMirror struct {
	mu sync.Mutex
	// held follows the browser's events. offered has the writes that we have asked for, whose events are no news.
	held    map[identity.Area]map[string]string
	offered map[itemKey]*string
}

type itemKey struct {
	identity.Area
	name string
}

func sameValue(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

// offer returns the writes that would give the browser an area's items.
func (m *storageMirror) offer(area identity.Area, items map[string]string) (writes []scripts.StorageWrite) {
	m.mu.Lock()
	defer m.mu.Unlock()
	held := m.held[area]
	names := slices.AppendSeq(slices.Collect(maps.Keys(items)), maps.Keys(held))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		want, has := identity.ItemOf(area, items, name), identity.ItemOf(area, held, name)
		if sameValue(want.Value, has.Value) {
			continue
		}
		if m.offered == nil {
			m.offered = map[itemKey]*string{}
		}
		m.offered[itemKey{area, name}] = want.Value
		writes = append(writes, scripts.StorageWrite{Item: want, Before: has.Value})
	}
	return writes
}

// note takes in a write in the browser, and passes it on if a page has made it.
func (m *storageMirror) note(item identity.Item, storage *identity.Storage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Every tab that shows the origin reports a change to local storage.
	if sameValue(identity.ItemOf(item.Area, m.held[item.Area], item.Name).Value, item.Value) {
		return
	}
	if m.held == nil {
		m.held = map[identity.Area]map[string]string{}
	}
	if m.held[item.Area] == nil {
		m.held[item.Area] = map[string]string{}
	}
	delete(m.held[item.Area], item.Name)
	if item.Value != nil {
		m.held[item.Area][item.Name] = *item.Value
	}
	key := itemKey{item.Area, item.Name}
	offered, wasOffered := m.offered[key]
	delete(m.offered, key)
	if wasOffered && sameValue(offered, item.Value) {
		storage.Use(item)
	} else {
		storage.Set(item)
	}
}

func (m *storageMirror) names(area identity.Area) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.held[area]))
}

func (t *Tab) mirrorOf(area identity.Area) *storageMirror {
	if area.Session {
		return &t.sessionStorage
	}
	return &t.group.localStorage
}

// trackStorage passes on what pages write. The caller holds the tab's mutex.
func (t *Tab) trackStorage(event any) {
	note := func(id *domstorage.StorageID, name string, value *string) {
		// A third party's storage is kept apart for each site that frames it, which its key says after a caret.
		if !strings.Contains(string(id.StorageKey), "^") {
			area := areaOf(id)
			t.mirrorOf(area).note(identity.Item{Area: area, Name: name, Value: value}, t.group.settings.Identity.Storage)
		}
	}
	switch event := event.(type) {
	case *domstorage.EventDomStorageItemAdded:
		note(event.StorageID, event.Key, &event.NewValue)
	case *domstorage.EventDomStorageItemUpdated:
		note(event.StorageID, event.Key, &event.NewValue)
	case *domstorage.EventDomStorageItemRemoved:
		note(event.StorageID, event.Key, nil)
	case *domstorage.EventDomStorageItemsCleared:
		area := areaOf(event.StorageID)
		for _, name := range t.mirrorOf(area).names(area) {
			note(event.StorageID, name, nil)
		}
	}
}

func areaOf(id *domstorage.StorageID) identity.Area {
	return identity.Area{Origin: id.SecurityOrigin, Session: !id.IsLocalStorage}
}

// offerStorage has the tab's next documents start with the storage, and any clock, that the page at url should find.
func (t *Tab) offerStorage(ctx context.Context, url string) error {
	var writes []scripts.StorageWrite
	for area, items := range t.group.settings.Identity.Storage.For(url) {
		writes = append(writes, t.mirrorOf(area).offer(area, items)...)
	}
	source := scripts.Storage(writes)
	// A login's state may be large too, and has to last.
	if t.dialer().Intercept != nil && !t.group.settings.Identity.SigningIn.Load() {
		source += scripts.OwnCaches
	}
	if clock := t.group.settings.Identity.Clock; clock != nil {
		source += scripts.Clock(clock(url))
	}
	t.mu.Lock()
	before := t.storageScript
	t.storageScript = source
	t.mu.Unlock()
	if source == before {
		return nil
	}
	if before != "" {
		err := send(ctx, t.root, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: t.storageScriptID})
		if err != nil {
			return err
		}
	}
	if source == "" {
		return nil
	}
	added, err := call(ctx, t.root, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	t.storageScriptID = added.Identifier
	return err
}
