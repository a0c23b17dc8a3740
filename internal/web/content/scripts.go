package content

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// Activity says what a browser would do with a document beyond parsing it.
type Activity struct {
	// Runs is set if the document has a script, or a handler that fires with no visitor.
	Runs bool
	// Embeds is set if it loads more HTML, or has HTML that only a browser builds: frames, a refresh, shadow roots.
	Embeds bool
	// Scripts is the same for two documents that run exactly the same code.
	Scripts [sha256.Size]byte
	// Mounts names the elements that look as if a script might fill them.
	Mounts []string
}

var (
	embedding  = set("iframe frame object embed")
	containers = set("div section ul ol nav aside main tbody footer")
	// visitorEvents fire only when a person acts.
	visitorEvents = set("onclick ondblclick onsubmit onchange oninput onreset onkeydown onkeyup onkeypress oncontextmenu " +
		"onmousedown onmouseup onmouseover onmouseout onmouseenter onmouseleave onmousemove ontouchstart ontouchend")
)

// Inspect returns a document's activity. resolve makes a script's address absolute.
func Inspect(root *html.Node, resolve func(ref string) string) Activity {
	var activity Activity
	scripts := sha256.New()
	note := func(parts ...string) {
		activity.Runs = true
		_, _ = fmt.Fprintf(scripts, "%q", parts) // a hash never fails
	}
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		switch {
		case embedding[n.Data],
			n.Data == "template" && attribute(n, "shadowrootmode") != "",
			n.Data == "meta" && strings.EqualFold(strings.TrimSpace(attribute(n, "http-equiv")), "refresh"):
			activity.Embeds = true
		case n.Data == "script" && isCode(attribute(n, "type")):
			source := attribute(n, "src") + attribute(n, "href")
			if source != "" {
				source = resolve(source)
			}
			note(attribute(n, "type"), source, ownText(n))
		}
		if isMount(n) {
			activity.Mounts = append(activity.Mounts, mountName(n))
		}
		for _, a := range n.Attr {
			if strings.HasPrefix(a.Key, "on") && !visitorEvents[a.Key] {
				note(a.Key, a.Val)
			}
		}
	}
	scripts.Sum(activity.Scripts[:0])
	return activity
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
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, name)
}
