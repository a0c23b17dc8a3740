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
	"strings"

	"github.com/yoink-browser/yoink/internal/web/session"
)

//go:embed js/*.js js/agent js/page js/reach
var scriptFiles embed.FS

// AgentWorld names the isolated world.
const AgentWorld = "yoink"

var (
	pageSource  = bundle("page/hooks", "page/timers", "page/suspense", "page/background", "page/animations", "page/requests", "page/routers", "page/document", "page/clicks", "page/start")
	agentSource = bundle("select*", "agent/work", "agent/view", "agent/early", "agent/frames", "agent/settle", "agent/read", "agent/tree", "agent/move")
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

// scriptConfig is `config` in js/globals.d.ts.
type scriptConfig struct {
	Channel      string                       `json:"channel"`
	Images       bool                         `json:"images"`
	Explore      bool                         `json:"explore"`
	LocalStorage map[string]map[string]string `json:"localStorage"`
}

// New returns the bundles for tabs in which images do or don't load, and that are or aren't explored.
func New(images, explore bool, storage []session.Origin) Bundles {
	config := scriptConfig{Channel: rand.Text(), Images: images, Explore: explore}
	agentConfig, _ := json.Marshal(config) // plain data
	config.LocalStorage = map[string]map[string]string{}
	for _, origin := range storage {
		items := map[string]string{}
		for _, item := range origin.LocalStorage {
			items[item.Name] = item.Value
		}
		config.LocalStorage[origin.Origin] = items
	}
	pageConfig, _ := json.Marshal(config)
	return Bundles{
		Page:  fmt.Sprintf("(() => {\"use strict\"; const config = %s;\n%s})()", pageConfig, pageSource),
		Agent: fmt.Sprintf("\"use strict\"; const config = %s, agent = {};\n%s", agentConfig, agentSource),
	}
}

// InReach reports whether a function of the agent comes with Reach.
func InReach(function string) bool {
	return function != "" && strings.Contains(Reach, "\nagent."+function+" = ")
}
