package browser

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed js/*.js js/agent js/page js/reach
var scriptFiles embed.FS

// agentWorld names the isolated world.
const agentWorld = "yoink"

var (
	pageSource  = bundle("page/hooks", "page/timers", "page/background", "page/animations", "page/requests", "page/document", "page/clicks", "page/start")
	agentSource = bundle("select*", "agent/work", "agent/view", "agent/early", "agent/settle", "agent/read", "agent/move")
	reachSource = `"use strict";` + bundle("reach/*")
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

// scripts are the two bundles that run before each document, with their settings.
type scripts struct{ page, agent string }

// scriptConfig is `config` in js/globals.d.ts.
type scriptConfig struct {
	Channel      string                       `json:"channel"`
	Images       bool                         `json:"images"`
	Explore      bool                         `json:"explore"`
	LocalStorage map[string]map[string]string `json:"localStorage"`
}

func newScripts(s *settings) scripts {
	// A remote browser can't be told to skip images, so it is served blank ones, which fire their own events.
	config := scriptConfig{Channel: rand.Text(), Images: s.Images || s.RemoteURL != "", Explore: s.Explore}
	agentConfig, _ := json.Marshal(config) // plain data
	config.LocalStorage = map[string]map[string]string{}
	for _, origin := range s.identity.LocalStorage {
		items := map[string]string{}
		for _, item := range origin.LocalStorage {
			items[item.Name] = item.Value
		}
		config.LocalStorage[origin.Origin] = items
	}
	pageConfig, _ := json.Marshal(config)
	return scripts{
		page:  fmt.Sprintf("(() => {\"use strict\"; const config = %s;\n%s})()", pageConfig, pageSource),
		agent: fmt.Sprintf("\"use strict\"; const config = %s, agent = {};\n%s", agentConfig, agentSource),
	}
}
