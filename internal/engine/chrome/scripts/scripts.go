// Package scripts bundles the JavaScript that runs in each frame.
//
// js/page wraps timers and requests in the page's own world. js/agent and js/select*.js run in an isolated world,
// which the page can't touch. js/reach joins them on demand.
package scripts

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/web/identity"
)

//go:embed js/*.js js/agent js/page js/reach
var scriptFiles embed.FS

// AgentWorld names the isolated world.
const AgentWorld = "yoink"

var (
	pageSource = bundle("page/hooks", "page/timers", "page/suspense", "page/background", "page/animations", "page/requests",
		"page/routers", "page/document", "page/clicks", "page/scrolling", "page/evidence", "page/start")
	agentSource = bundle("select*", "agent/work", "agent/view", "agent/early", "agent/frames", "agent/settle", "agent/read",
		"agent/items", "agent/references", "agent/tree", "agent/unread", "agent/move")
	storageSource = bundle("page/storage")
	clockSource   = bundle("page/clock")
	// OwnCaches keeps the large items that a document stores to that document.
	OwnCaches = "(() => {\"use strict\";\n" + bundle("page/caches") + "keepCachesToDocument()})();"
	// Reach is the bundle that scrolls, clicks and outlines.
	Reach = `"use strict";` + bundle("reach/*")
)

func bundle(patterns ...string) string {
	var source strings.Builder
	for _, pattern := range patterns {
		// The files are embedded, so reading them can't fail.
		names, _ := fs.Glob(scriptFiles, "js/"+pattern+".js")
		for _, name := range names {
			text, _ := scriptFiles.ReadFile(name)
			source.Write(text)
		}
	}
	return source.String()
}

// Bundles are the two bundles that run before each document, with their settings.
type Bundles struct{ Page, Agent string }

// Config is `config` in js/globals.d.ts.
type Config struct {
	// Channel is filled in by New.
	Channel  string `json:"channel"`
	Images   bool   `json:"images"`
	Explore  bool   `json:"explore"`
	Evidence bool   `json:"evidence"`
}

// New returns the bundles for a group's tabs.
func New(c Config) Bundles {
	c.Channel = rand.Text()
	config, _ := json.Marshal(c) // plain data
	return Bundles{
		Page:  fmt.Sprintf("(() => {\"use strict\"; const config = %s;\n%s})()", config, pageSource),
		Agent: fmt.Sprintf("\"use strict\"; const config = %s, agent = {};\n%s", config, agentSource),
	}
}

// A StorageWrite sets an item that still has the value Before.
type StorageWrite struct {
	identity.Item
	Before *string `json:"before"`
}

// Storage returns the script that makes the writes, each in the documents of its own origin. It is empty if there are none.
func Storage(writes []StorageWrite) string {
	if len(writes) == 0 {
		return ""
	}
	// The same writes give the same script, which then need not be replaced.
	slices.SortStableFunc(writes, func(a, b StorageWrite) int { return strings.Compare(fmt.Sprint(a.Area), fmt.Sprint(b.Area)) })
	encoded, _ := json.Marshal(writes) // plain data
	return fmt.Sprintf("(() => {\"use strict\";\n%swriteStorage(%s)})();", storageSource, encoded)
}

// Clock returns the script that sets a document's clock, so that it is now that time.
func Clock(now time.Time) string {
	return fmt.Sprintf("(() => {\"use strict\";\n%ssetClockBack(%d)})();", clockSource, time.Since(now).Milliseconds())
}

// InReach reports whether a function of the agent comes with Reach.
func InReach(function string) bool {
	return function != "" && strings.Contains(Reach, "\nagent."+function+" = ")
}
