package archive

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// A shorter value would be found in ordinary words.
	shortestSecret = 5
	// mostSecrets bounds the values that each body is searched for, on a site that renews them with every response.
	mostSecrets = 256
	// longestToken tells an item of storage that may be a token from one that is a cache.
	longestToken = 8 << 10
)

var (
	secretName = regexp.MustCompile(`(?i)auth|token|secret|key|pass|sess|sid|jwt|cred|login|[cx]srf|remember|signature`)
	// opaque matches a run that nobody would read or type.
	opaque = regexp.MustCompile(`[\w+/=.%-]{16,}`)
	// issuedToken matches a token that a site hands out in JSON, before any request has shown it to be one.
	issuedToken = regexp.MustCompile(`(?i)"(?:(?:access|refresh|id|auth|session|api)_?token|token|jwt|api_?key|password)"\s*:\s*"([^"\\]{8,})"`)
	webToken    = regexp.MustCompile(`^eyJ[\w-]+\.eyJ[\w-]+\.([\w-]+)$`)
)

// secrets are the values of a login. A page may repeat them, in its text or in its requests, so the archive gets a stand-in for each.
// It is safe for concurrent use.
type secrets struct {
	key []byte

	mu sync.Mutex
	// given are the user's own, and seen those of the last exchanges.
	given []string
	seen  *simplelru.LRU[string, struct{}]
}

func newSecrets() *secrets {
	s := &secrets{key: []byte(rand.Text())}
	s.seen, _ = simplelru.NewLRU[string, struct{}](mostSecrets, nil) // the size is positive
	return s
}

func isOpaque(value string) bool {
	return opaque.FindString(value) == value && strings.ContainsAny(value, "0123456789") && !strings.HasPrefix(value, "/") &&
		strings.ToLower(value) != strings.ToUpper(value)
}

// spellings returns the ways in which a page may write a secret.
func spellings(value string) []string {
	// An app reads who it is and until when from a web token. Without its signature, that signs nobody in.
	if match := webToken.FindStringSubmatch(value); match != nil {
		value = match[1]
	}
	if len(value) < shortestSecret || value == "false" || value == "undefined" || value == "deleted" {
		return nil
	}
	unescaped, _ := url.QueryUnescape(value)
	all := []string{value, url.QueryEscape(value), strings.ReplaceAll(value, "/", `\/`), unescaped}
	return slices.Compact(slices.DeleteFunc(all, func(spelling string) bool { return len(spelling) < shortestSecret }))
}

func (s *secrets) addGiven(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.given = append(s.given, spellings(value)...)
}

func (s *secrets) add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range spellings(value) {
		s.seen.Add(spelling, struct{}{})
	}
}

// addNamed takes a value whose name says that it is a secret, or that looks like one.
func (s *secrets) addNamed(name, value string) {
	if secretName.MatchString(name) || isOpaque(value) {
		s.add(strings.Trim(value, `"`))
	}
}

// learnFrom takes in the headers of a request or a response. given are those that the user has added.
func (s *secrets) learnFrom(header, given http.Header) {
	for name, values := range header {
		for _, value := range values {
			switch {
			case name == "Cookie" || name == "Set-Cookie":
				s.learnFromCookies(value, name == "Set-Cookie")
			case name == "Authorization":
				s.add(value[strings.LastIndex(value, " ")+1:])
			case given[name] != nil:
				s.addNamed(name, value)
			case strings.HasPrefix(name, "X-") && secretName.MatchString(name) && isOpaque(value):
				s.add(value)
			}
		}
	}
}

// learnFromCookies goes by names. A cookie may as well hold the id of the product last seen, which pages must keep.
func (s *secrets) learnFromCookies(line string, isSet bool) {
	isHidden := isSet && strings.Contains(strings.ToLower(line), "httponly")
	for pair := range strings.SplitSeq(line, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if secretName.MatchString(name) || isHidden && isOpaque(value) {
			s.add(strings.Trim(value, `"`))
		}
		if isSet {
			return
		}
	}
}

func (s *secrets) learnFromJSON(text []byte) {
	for _, match := range issuedToken.FindAllSubmatch(text, mostSecrets/8) {
		if isOpaque(string(match[1])) {
			s.add(string(match[1]))
		}
	}
}

// learnFromItem takes in an item of storage.
func (s *secrets) learnFromItem(name, value string) {
	if len(value) > longestToken {
		return
	}
	if !strings.ContainsAny(value, "{[") {
		s.addNamed(name, value)
	}
	for _, run := range opaque.FindAllString(value, -1) {
		s.addNamed("", run)
	}
}

// scrub returns text with a stand-in of the same length for each secret. It is the same wherever that secret stood,
// so a request that a page makes of it is found again.
func (s *secrets) scrub(text []byte) []byte {
	s.mu.Lock()
	all := slices.Concat(s.given, s.seen.Keys())
	s.mu.Unlock()
	for _, secret := range all {
		if bytes.Contains(text, []byte(secret)) {
			text = bytes.ReplaceAll(text, []byte(secret), s.standIn(secret))
		}
	}
	return text
}

func (s *secrets) scrubString(text string) string { return string(s.scrub([]byte(text))) }

func (s *secrets) standIn(secret string) []byte {
	hash := hmac.New(sha256.New, s.key)
	hash.Write([]byte(secret))
	sum, letters := hash.Sum(nil), make([]byte, len(secret))
	for i := range letters {
		letters[i] = 'a' + sum[i%len(sum)]%26
	}
	return letters
}
