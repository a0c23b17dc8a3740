package load

import (
	"crypto/sha256"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A template is a kind of page that plain HTTP may do for.
type template struct {
	scripts      [sha256.Size]byte
	shape, label string
}

// A trial counts the full loads of a template that agreed with its plain HTML.
type trial struct {
	agreed, running int
	refuted         bool
	// done is closed and replaced as each load ends.
	done chan struct{}
}

// shapeOf returns a URL's path and parameter names, with the last segment and those with digits as wildcards.
func shapeOf(url string) string {
	parts := weburl.Split(url)
	segments := strings.Split(strings.TrimSuffix(parts.Path, "/"), "/")
	for i, segment := range segments {
		if i > 0 && (i == len(segments)-1 || i > 1 || strings.ContainsAny(segment, "0123456789")) {
			segments[i] = "*"
		}
	}
	shape := strings.Join(segments, "/")
	for pair := range strings.SplitSeq(strings.TrimPrefix(parts.Query, "?"), "&") {
		name, _, _ := strings.Cut(pair, "=")
		shape += "&" + name
	}
	// The server never sees a route in the fragment, so its HTML can't be the route's.
	return shape + parts.Fragment[:min(2, len(parts.Fragment))]
}

// A standing is what to do with a page of some template.
type standing int

const (
	unfit standing = iota
	proven
	onTrial // the caller must end the trial
	pending // other pages are on trial
)

func (s *site) standingOf(t template, shell string) (standing, *trial, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.noHTTP || s.drawnShells[shell] {
		return unfit, nil, nil
	}
	found := s.templates[t]
	if found == nil {
		if len(s.templates) >= mostFacts {
			clear(s.templates)
		}
		found = &trial{done: make(chan struct{})}
		s.templates[t] = found
	}
	switch {
	case found.refuted:
		return unfit, nil, nil
	case found.agreed >= proof:
		return proven, nil, nil
	case found.agreed+found.running >= proof:
		return pending, nil, found.done
	}
	found.running++
	return onTrial, found, nil
}

func (s *site) endTrial(t *trial, p *Page, shell string, agreed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.running--
	if agreed {
		t.agreed++
		s.remember(p.activity.Mounts)
	} else if t.refuted = true; len(s.drawnShells) < mostFacts {
		s.drawnShells[shell] = true
	}
	close(t.done)
	t.done = make(chan struct{})
}
