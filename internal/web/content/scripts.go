package content

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Activity says what a browser would do with a document beyond parsing it.
type Activity struct {
	// Runs is set if the document has a script, or a handler that fires with no visitor.
	Runs bool
	// Embeds is set if it loads more HTML, or has HTML that only a browser builds: frames, a refresh, shadow roots.
	Embeds    bool
	Refreshes bool

	// The fields below are filled only if Runs is set.

	// Scripts is the same for two documents that have the same scripts and blocks of data, but for their tokens.
	Scripts [sha256.Size]byte
	// App is the same for two documents that start the same app, whatever state they hand it.
	App       [sha256.Size]byte
	Framework *Framework
	State     State
	// Mounts names the elements that look as if a script might fill them.
	Mounts []string
}

// A script is code, a block of data or an event handler.
type script struct {
	name, source, text string
	runs               bool
}

var (
	embedding  = set("iframe frame object embed")
	containers = set("div section ul ol nav aside main tbody footer")
	// visitorEvents fire only when a person acts.
	visitorEvents = set("onclick ondblclick onsubmit onchange oninput onreset onkeydown onkeyup onkeypress oncontextmenu " +
		"onmousedown onmouseup onmouseover onmouseout onmouseenter onmouseleave onmousemove ontouchstart ontouchend")
	// forOthers are the blocks of data that are written for search engines and for the browser.
	forOthers = set("application/ld+json speculationrules")
)

// HasScript reports whether markup has a script element that runs. It reads no further than the first, and builds no tree.
func HasScript(markup []byte) bool {
	for tokens := html.NewTokenizer(bytes.NewReader(markup)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return false
		case html.StartTagToken:
			name, more := tokens.TagName()
			if string(name) != "script" {
				continue
			}
			runs := true
			for more {
				var key, value []byte
				key, value, more = tokens.TagAttr()
				runs = runs && (string(key) != "type" || isCode(string(value)))
			}
			if runs {
				return true
			}
		}
	}
}

// Inspect returns the activity of the document at url.
func Inspect(root *html.Node, url string) Activity {
	var a Activity
	base := url
	var scripts []script
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		switch {
		case n.Data == "meta" && strings.EqualFold(strings.TrimSpace(attribute(n, "http-equiv")), "refresh"):
			a.Embeds, a.Refreshes = true, true
		case embedding[n.Data], n.Data == "template" && attribute(n, "shadowrootmode") != "":
			a.Embeds = true
		case n.Data == "base" && base == url && attribute(n, "href") != "":
			base, _ = weburl.Resolve(url, attribute(n, "href")) // with no valid base, only absolute addresses load
		case n.Data == "script" && !forOthers[strings.ToLower(attribute(n, "type"))]:
			scripts = append(scripts, scriptOf(n, base))
		}
		for _, attr := range n.Attr {
			if strings.HasPrefix(attr.Key, "on") && !visitorEvents[attr.Key] {
				scripts = append(scripts, script{name: attr.Key, text: attr.Val, runs: true})
			}
		}
	}
	if a.Runs = slices.ContainsFunc(scripts, func(s script) bool { return s.runs }); !a.Runs {
		return a
	}
	a.Framework = frameworkOf(scripts)
	a.identify(slices.DeleteFunc(scripts, a.Framework.owns))
	// A framework's router draws the markup itself.
	if a.Framework == nil {
		a.inspectMarkup(root)
	}
	return a
}

func scriptOf(n *html.Node, base string) script {
	s := script{name: attribute(n, "id"), text: ownText(n), runs: isCode(attribute(n, "type"))}
	if ref := attribute(n, "src") + attribute(n, "href"); ref != "" {
		href, _ := weburl.Resolve(base, ref) // a script with no valid address loads nothing
		s.source = cacheBuster.ReplaceAllString(href, "")
	}
	if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "data-sveltekit-fetched" }) {
		s.name = "data-sveltekit-fetched"
	}
	return s
}

var (
	cacheBuster = regexp.MustCompile(`[?&]\w*=?\d{9,}$`)
	// token matches a CSRF token or a nonce, which is new in each response and leads nowhere.
	token = regexp.MustCompile(`(?i)(srf|token|nonce)[\w-]*["']?\s*[:=,]\s*["'][\w+=.-][\w+/=.-]{7,}["']`)
)

// mostTokenSearch keeps a slow search away from large blocks of state, which differ from page to page anyway.
const mostTokenSearch = 16 << 10

// identify fills Scripts, App and the scripts' part of State.
func (a *Activity) identify(scripts []script) {
	exact := sha256.New()
	var bundles, inline []string
	for _, s := range scripts {
		if len(s.text) <= mostTokenSearch {
			s.text = token.ReplaceAllString(s.text, "$1")
		}
		_, _ = fmt.Fprintf(exact, "%q %d %s", s.source, len(s.text), s.text) // a hash never fails
		if s.source != "" {
			bundles = append(bundles, s.source)
		} else if words := a.State.scan(withoutDigits(s.name), s.text); s.runs {
			code := fmt.Sprintf("code %x", sha256.Sum256(fmt.Append(nil, slices.Sorted(maps.Keys(words)))))
			inline = append(inline, code)
			a.State.note(code)
		}
	}
	exact.Sum(a.Scripts[:0])
	if a.Framework != nil {
		bundles = append(bundles, a.Framework.Name)
	} else if len(bundles) == 0 {
		bundles = inline
	}
	slices.Sort(bundles)
	a.App = sha256.Sum256(fmt.Append(nil, slices.Compact(bundles)))
}

// inspectMarkup fills Mounts, and the elements' part of State.
func (a *Activity) inspectMarkup(root *html.Node) {
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		if isMount(n) {
			a.Mounts = append(a.Mounts, mountName(n))
		}
		switch {
		case n.Data == "meta":
			a.State.noteValue("meta "+withoutDigits(attribute(n, "name")), attribute(n, "content"))
		case n.Data == "a" && inTemplate(n):
			a.State.note("link in a template")
		}
		for _, attr := range n.Attr {
			// Attributes that a site has made up have a dash, as data-url and hx-get do, or are a custom element's.
			if strings.Contains(attr.Key, "-") && !strings.HasPrefix(attr.Key, "aria-") || strings.Contains(n.Data, "-") {
				a.State.noteValue(withoutDigits(attr.Key), attr.Val)
			}
		}
	}
}

// isCode reports whether a script of this type runs. Any other type marks a block of data.
func isCode(scriptType string) bool {
	scriptType = strings.ToLower(strings.TrimSpace(scriptType))
	if scriptType == "" || scriptType == "module" {
		return true
	}
	for _, language := range []string{"javascript", "ecmascript", "jscript", "livescript"} {
		if strings.Contains(scriptType, language) {
			return true
		}
	}
	return false
}

func isMount(n *html.Node) bool {
	return strings.Contains(n.Data, "-") || containers[n.Data] && n.FirstChild == n.LastChild && (n.FirstChild == nil || n.FirstChild.Type == html.TextNode)
}

// mountName leaves out numbers and the values of data attributes, which differ from page to page.
func mountName(n *html.Node) string {
	name := n.Data + "#" + attribute(n, "id") + "." + attribute(n, "class")
	for _, a := range n.Attr {
		if strings.HasPrefix(a.Key, "data-") {
			name += " " + a.Key
		}
	}
	return withoutDigits(name)
}
