package content

import (
	"regexp"
	"strings"
)

// A Framework is one whose router fetches again all that the server put in a route's document.
type Framework struct {
	Name string
	// Mover names the way to drive its router, in js/agent/move.js. Empty means through the history.
	Mover string
	// sign is in the id or the start of an inline script that only this framework writes.
	sign *regexp.Regexp
	// assets is in the path of each of its bundles. It loads a route's by itself.
	assets string
}

var frameworks = []*Framework{
	{"Next App Router", "next", regexp.MustCompile(`^\s*\(?self\.__next_f\b`), "/_next/static/"},
	{"Next Pages Router", "next", regexp.MustCompile(`^__NEXT_DATA__$`), "/_next/static/"},
	{"Nuxt", "", regexp.MustCompile(`^__NUXT_DATA__$|^\s*window\.__NUXT__\s*=\s*\{\}`), "/_nuxt/"},
	{"SvelteKit", "click", regexp.MustCompile(`^\s*\{\s*__sveltekit_\w+\s*=|^data-sveltekit-fetched$`), "/_app/immutable/"},
}

// reactStreaming matches the calls by which React puts a streamed part of a page in its place.
var reactStreaming = regexp.MustCompile(`^(function )?\$R[A-Z]\b|^requestAnimationFrame\(function\(\)\{\$RT`)

func frameworkOf(scripts []script) *Framework {
	for _, s := range scripts {
		for _, f := range frameworks {
			if s.source == "" && f.signs(s) {
				return f
			}
		}
	}
	return nil
}

func (f *Framework) signs(s script) bool {
	return f.sign.MatchString(s.name) || f.sign.MatchString(s.text[:min(len(s.text), 100)])
}

// owns reports whether the script is the framework's own code or state. f may be nil.
func (f *Framework) owns(s script) bool {
	return f != nil && (strings.Contains(s.source, f.assets) || f.signs(s) || reactStreaming.MatchString(s.text[:min(len(s.text), 100)]))
}
