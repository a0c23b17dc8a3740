package shortcut

import (
	"crypto/sha256"
	"maps"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Template is a kind of page that plain HTTP may do for.
type Template struct {
	scripts      [sha256.Size]byte
	shape, label string
}

// TemplateOf returns the template of a page that runs those scripts.
func TemplateOf(url, label string, scripts [sha256.Size]byte) Template {
	return Template{scripts, shapeOf(url), label}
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

// A trial counts the full loads of a template that agreed with its plain HTML.
type trial struct {
	agreed, running int
	// odd is set once a page has differed, and refuted once a second has.
	odd, refuted bool
	// inputs names what the first of them loaded.
	inputs string
	labels Labels
}

// Labels has the text that scripts write on buttons, by the text that the HTML has, as when they add the count of a cart.
// Where that is all that they change, and is the same on each page, it can be written without them.
type Labels map[string]string

// LabelsOf returns those of a template that plain HTTP does for.
func (s *Site) LabelsOf(template Template) Labels {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.templates[template]; t != nil {
		return t.labels
	}
	return nil
}

type variantsKey struct{ app, shape, label string }

func (t *trial) needed() int {
	if t.odd {
		return proof + doubtWeight
	}
	return proof
}

func (t *trial) isFull() bool {
	return !t.refuted && t.agreed < t.needed() && t.agreed+t.running >= t.needed()
}

// A Choice is what to do with a page that has scripts.
type Choice int

const (
	// Render runs the page's code, by the cheapest way that the browser has.
	Render Choice = iota
	// UseHTTP reads the plain HTML.
	UseHTTP
	// Try loads the page in full, and compares its plain HTML with that. The caller must call EndTrial.
	Try
	// Wait asks again once InTrial is false.
	Wait
)

// Choose says whether plain HTTP does for a page of the template, which starts the app. shell names its whole document.
func (s *Site) Choose(template Template, app, shell string) Choice {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.noHTTP || s.drawnShells[shell] {
		return Render
	}
	if s.templates[template] == nil {
		if len(s.templates) >= mostFacts {
			maps.DeleteFunc(s.templates, func(_ Template, t *trial) bool { return t.running == 0 })
		}
		s.templates[template] = new(trial)
		if len(s.variants) >= mostFacts {
			clear(s.variants)
		}
		// Where each page has scripts or state of its own, no second page would ever come to finish a trial.
		kind := variantsKey{app, template.shape, template.label}
		if s.variants[kind]++; s.variants[kind] > proof {
			return Render
		}
	}
	switch t := s.templates[template]; {
	case t.refuted:
		return Render
	case t.agreed >= t.needed():
		return UseHTTP
	case t.isFull():
		return Wait
	default:
		t.running++
		return Try
	}
}

// InTrial reports whether enough pages of the template are being tried to decide for it.
func (s *Site) InTrial(template Template) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.templates[template] != nil && s.templates[template].isFull()
}

// A Finding is how a trial ended.
type Finding int

// A trial is Inconclusive if its full load failed, or lacked a request. One that fetched data from its own site has Differed.
const (
	Inconclusive Finding = iota
	Agreed
	Differed
)

// A Trial is what a full load has shown of its template.
type Trial struct {
	Finding  Finding
	Features Features
	// Inputs names the code and the other sites' data that the page loaded. Pages that load different ones have inputs of their own.
	Inputs string
	// Labels were written on the plain HTML before it agreed.
	Labels Labels
}

// EndTrial takes in whether a page's plain HTML gave what its full load did.
func (s *Site) EndTrial(template Template, shell string, result Trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.templates[template]
	switch t.running--; {
	case result.Finding == Inconclusive:
	case result.Finding == Agreed && (t.agreed == 0 || t.inputs == result.Inputs && maps.Equal(t.labels, result.Labels)):
		t.agreed, t.inputs, t.labels = t.agreed+1, result.Inputs, result.Labels
		s.remember(result.Features.all())
	default:
		t.odd, t.refuted = true, t.odd || result.Finding == Agreed
		if len(s.drawnShells) < mostFacts {
			s.drawnShells[shell] = true
		}
	}
}
