package identity

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/yoink-browser/yoink/internal/web/session"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Past these limits, the areas that have gone unused the longest are dropped. Chromium gives one area about 5 MB.
const mostAreas, mostStorageBytes = 2000, 32 << 20

// An Area is the local or the session storage of one origin.
type Area struct {
	Origin  string `json:"origin"`
	Session bool   `json:"session,omitempty"`
}

// An Item is one entry of an Area. A nil Value stands for one that is not there.
type Item struct {
	Area
	Name  string  `json:"name"`
	Value *string `json:"value"`
}

// Storage is what pages have put in local and session storage. It outlasts any tab or browser, as the Jar does.
// It is safe for concurrent use.
type Storage struct {
	mu    sync.Mutex
	areas *simplelru.LRU[Area, map[string]string]
	bytes int
	// given has the origins of the user's files, which a page of any site may embed.
	given map[string]bool
	// changed has the names of the items that Changes has yet to return. It is nil until the first call.
	changed map[Area]map[string]bool
}

// NewStorage returns an empty one.
func NewStorage() *Storage {
	s := &Storage{given: map[string]bool{}}
	s.areas, _ = simplelru.NewLRU(mostAreas, func(_ Area, items map[string]string) { // the size is positive
		for name, value := range items {
			s.bytes -= len(name) + len(value)
		}
	})
	return s
}

// AddGiven stores the items of a user's file.
func (s *Storage) AddGiven(origins []session.Origin) {
	for _, origin := range origins {
		for inSession, items := range map[bool][]session.Item{false: origin.LocalStorage, true: origin.SessionStorage} {
			for _, item := range items {
				s.Set(Item{Area{origin.Origin, inSession}, item.Name, &item.Value})
			}
		}
		s.given[origin.Origin] = true
	}
}

// Set stores or removes an item.
func (s *Storage) Set(item Item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	items, found := s.areas.Get(item.Area)
	if !found {
		items = map[string]string{}
		s.areas.Add(item.Area, items)
	}
	if old, had := items[item.Name]; had {
		s.bytes -= len(item.Name) + len(old)
		delete(items, item.Name)
	}
	if item.Value != nil {
		s.bytes += len(item.Name) + len(*item.Value)
		items[item.Name] = *item.Value
	}
	s.noteChange(item)
	for s.bytes > mostStorageBytes && s.areas.Len() > 1 {
		s.areas.RemoveOldest()
	}
}

// Use notes that a page has been given an item. It counts as changed, so that a checkpoint takes it.
func (s *Storage) Use(item Item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noteChange(item)
}

func (s *Storage) noteChange(item Item) {
	if s.changed == nil {
		return
	}
	if s.changed[item.Area] == nil {
		s.changed[item.Area] = map[string]bool{}
	}
	s.changed[item.Area][item.Name] = true
}

// For returns a copy of the areas that the page at href may read: those of its site, and those that the user gave.
func (s *Storage) For(href string) map[Area]map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	areas, site := map[Area]map[string]string{}, weburl.Site(href)
	for _, area := range s.areas.Keys() {
		if s.given[area.Origin] || strings.Contains(area.Origin, site) && weburl.Site(area.Origin) == site {
			items, _ := s.areas.Get(area)
			areas[area] = maps.Clone(items)
		}
	}
	return areas
}

// Items returns every item, in a fixed order.
func (s *Storage) Items() (all []Item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, area := range s.areas.Keys() {
		items, _ := s.areas.Peek(area)
		for name, value := range items {
			all = append(all, Item{area, name, &value})
		}
	}
	slices.SortFunc(all, func(a, b Item) int { return strings.Compare(fmt.Sprint(a.Area, a.Name), fmt.Sprint(b.Area, b.Name)) })
	return all
}

// Changes returns the items that were set since the last call. The first call returns none.
func (s *Storage) Changes() (changes []Item) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for area, names := range s.changed {
		items, _ := s.areas.Peek(area)
		for name := range names {
			changes = append(changes, ItemOf(area, items, name))
		}
	}
	s.changed = map[Area]map[string]bool{}
	return changes
}

// ItemOf returns what an area's items have under a name.
func ItemOf(area Area, items map[string]string, name string) Item {
	item := Item{Area: area, Name: name}
	if value, found := items[name]; found {
		item.Value = &value
	}
	return item
}
