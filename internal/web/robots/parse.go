package robots

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxSize is how much of a file counts. RFC 9309 asks for at least 500 KiB.
// Give Parse a byte more if there is one, so that it can tell that the last line is cut short.
const MaxSize = 1 << 20

const maxDelay = 24 * time.Hour

// Parse returns the rules for an agent, named by its product token; a version after it is ignored.
// It skips any line that it cannot read.
func Parse(body []byte, agent string) *Rules {
	if len(body) > MaxSize {
		body = body[:bytes.LastIndexAny(body[:MaxSize+1], "\r\n")+1]
	}
	own, everyone := audience{token: productToken(agent)}, audience{token: "*"}
	var sitemaps []string
	listed := map[string]bool{}
	isLineEnd := func(c rune) bool { return c == '\r' || c == '\n' }
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(string(body), "\ufeff"), isLineEnd) {
		line, _, _ = strings.Cut(line, "#")
		key, value, ok := strings.Cut(line, ":")
		if !ok {
			continue
		}
		// Cloned, so that Rules do not keep the whole file in memory.
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.Clone(strings.TrimSpace(value))
		if key == "sitemap" && value != "" && !listed[value] {
			sitemaps, listed[value] = append(sitemaps, value), true
		}
		own.read(key, value)
		everyone.read(key, value)
	}
	rules := everyone.Rules
	if own.named {
		rules = own.Rules
	}
	rules.sitemaps = sitemaps
	slices.SortStableFunc(rules.rules, func(a, b rule) int { return cmp.Compare(b.precedence, a.precedence) })
	return &rules
}

// An audience merges the groups that name one product token.
type audience struct {
	Rules
	token string
	named bool
	// Only a rule ends a group's list of agents. But a Crawl-delay is meant for the agents just above it alone,
	// so it follows a list of its own, which it also ends.
	forRules, forDelay agentList
}

// An agentList is a run of User-agent lines.
type agentList struct{ includesUs, ended bool }

func (l *agentList) add(isUs bool) {
	*l = agentList{includesUs: isUs || l.includesUs && !l.ended}
}

func (a *audience) read(key, value string) {
	switch key {
	case "user-agent":
		isUs := a.token != "" && productToken(value) == a.token
		a.named = a.named || isUs
		a.forRules.add(isUs)
		a.forDelay.add(isUs)
	case "allow", "disallow":
		a.forRules.ended, a.forDelay.ended = true, true
		if a.forRules.includesUs && value != "" {
			a.rules = append(a.rules, newRule(value, key == "allow"))
		}
	case "crawl-delay":
		a.forDelay.ended = true
		if seconds, err := strconv.ParseFloat(value, 64); a.forDelay.includesUs && err == nil && seconds > 0 {
			a.delay = max(a.delay, time.Duration(min(seconds, maxDelay.Seconds())*float64(time.Second)))
		}
	}
}

func productToken(agent string) string {
	if end := strings.IndexAny(agent, "/ \t(;,"); end >= 0 {
		agent = agent[:end]
	}
	return strings.ToLower(agent)
}
