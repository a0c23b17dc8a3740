package mcptools

import (
	"regexp"
	"strings"
)

// toolWords names a tool's arguments in place of the API's, and drops advice that no tool can follow.
var toolWords = strings.NewReplacer(
	"includeTags", "content", "includePaths", "include", "excludePaths", "exclude", "maxDiscoveryDepth", "depth", "action 1: ", "wait_for: ", "action 1 (wait ", "wait_for (",
	": skipTlsVerification accepts it", "", ": insecure accepts it", "", ": try explore", "", " (timeout)", "",
)

var clickAdvice = regexp.MustCompile(`: try click ".*"$`)

// reword turns a message for the API's callers into one for a tool's.
func reword(message string) string {
	return clickAdvice.ReplaceAllString(toolWords.Replace(message), "")
}
