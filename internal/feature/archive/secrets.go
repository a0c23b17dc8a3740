package archive

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/yoink-browser/yoink/internal/plainjson"
)

const (
	// A shorter value would be found in ordinary words.
	shortestSecret = 5
	// shortestOpaque is that of opaque.
	shortestOpaque = 16
	// mostSecrets bounds the values that each body is searched for, on a site that renews them with every response.
	mostSecrets = 256
	// longestToken tells an item of storage that may be a token from one that is a cache.
	longestToken = 8 << 10
)

var (
	// secretName matches a name whose value is a secret, whatever it looks like. loginName matches those that may as well hold a
	// setting or a user's name, which pages must keep.
	secretName = regexp.MustCompile(`(?i)(token|secret|api.?key|pass(word|wd)?|sess(ion)?(.?id)?|sid|jwt|auth|credentials?|[cx]srf)$`)
	loginName  = regexp.MustCompile(`(?i)auth|token|secret|key|pass|sess|sid|jwt|cred|log(in|ged)|identity|[cx]srf|remember|signature`)
	// secretHeader leaves out the keys of caches, which are the ids of a page's content.
	secretHeader = regexp.MustCompile(`(?i)auth|token|secret|api-?key|pass|sess|jwt|cred|[cx]srf`)
	code         = regexp.MustCompile(`^[\w+/=.%:|~*!-]{8,}$`)
	// opaque matches a run that nobody would read or type.
	opaque = regexp.MustCompile(`[\w+/=.%-]{16,}`)
	// issuedToken matches what follows "token", "key" or "password" where a site hands one out in data, a script, an address or
	// an attribute, before any request has shown it to be one. issuedName matches the text up to there.
	issuedToken = regexp.MustCompile(`^(?:\\?["']|&quot;|&#34;)?(?:\s*[:=]\s*|\s+(?:content|value)=)(?:\\?["']|&quot;|&#34;)?((?:[\w+/=.%-]|\\/){16,})`)
	issuedName  = regexp.MustCompile(`(?:(?:access|refresh|id|auth|session|api|bearer|user)[_-]?token|api[_-]?key|jwt|` +
		`(?:["']|&quot;|&#34;|data-)(?:token|password))$`)
	// contentID matches what names a page or a thing far more often than a session: a UUID, a slug, a path or a file.
	contentID   = regexp.MustCompile(`^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$|^[a-z]+([-_./]+[a-z\d]+)+$`)
	webToken    = regexp.MustCompile(`^eyJ[\w-]+\.eyJ[\w-]+\.([\w-]+)$`)
	anyWebToken = regexp.MustCompile(`eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+`)
)

// secrets are the values of a login. A page may repeat them, in its text or in its requests, so the archive gets a stand-in for each.
// It is safe for concurrent use.
type secrets struct {
	key []byte
	// givenCookies has the values of those that the run began with. It is not changed after that.
	givenCookies map[string]bool

	mu sync.Mutex
	// given are the user's own and those in storage, and seen those of the last exchanges.
	given []string
	seen  *simplelru.LRU[string, struct{}]
}

func newSecrets() *secrets {
	s := &secrets{key: []byte(rand.Text()), givenCookies: map[string]bool{}}
	s.seen, _ = simplelru.NewLRU[string, struct{}](mostSecrets, nil) // the size is positive
	return s
}

func isOpaque(value string) bool { return opaque.FindString(value) == value && isCode(value) }

// isCode reports whether a value has letters and digits, and is no sentence, address or path.
func isCode(value string) bool {
	return code.MatchString(value) && strings.ContainsAny(value, "0123456789") && !strings.HasPrefix(value, "/") &&
		!strings.HasPrefix(value, "http") && !isoTime.MatchString(value) && strings.ToLower(value) != strings.ToUpper(value)
}

var isoTime = regexp.MustCompile(`^\d{4}-\d\d-\d\dT`)

// longestWord is in bytes. A longer value needs no digit to be a code.
const longestWord = 20

func isNamedSecret(name, value string) bool {
	return secretName.MatchString(name) || loginName.MatchString(name) && (isCode(value) || len(value) > longestWord && code.MatchString(value))
}

var phpEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#039;")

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
	inJSON, _ := json.Marshal(value) // it is a string
	inPlainJSON, _ := plainjson.Marshal(value)
	all := []string{
		value, url.QueryEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), unescaped,
		strings.ReplaceAll(value, "/", `\/`), string(inJSON[1 : len(inJSON)-1]), string(inPlainJSON[1 : len(inPlainJSON)-1]),
		html.EscapeString(value), phpEscaper.Replace(value), strings.ReplaceAll(value, "=", `\u003d`), strings.ReplaceAll(value, "+", "&#43;"),
	}
	slices.Sort(all)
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
	if value := strings.Trim(value, `"`); isNamedSecret(name, value) || isOpaque(value) {
		s.add(value)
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
			case given[name] != nil && loginName.MatchString(name):
				s.add(value[strings.LastIndex(value, " ")+1:])
			case given[name] != nil:
				s.addNamed(name, value)
			case secretHeader.MatchString(name) && isOpaque(value):
				s.add(value)
			case name == "Location":
				s.learnFromText([]byte(value))
			}
		}
	}
}

// learnFromCookies goes by names. A cookie may as well hold the id of the product last seen, which pages must keep.
func (s *secrets) learnFromCookies(line string, isSet bool) {
	isHidden := isSet && strings.Contains(strings.ToLower(line), "httponly")
	for pair := range strings.SplitSeq(line, ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		isOwn := isHidden || s.givenCookies[value]
		if value := strings.Trim(value, `"`); isNamedSecret(name, value) || isOwn && len(value) >= shortestOpaque && isCode(value) {
			s.add(value)
		}
		if isSet {
			return
		}
	}
}

// learnFromText takes in the tokens that a body or an address hands out. The patterns are slow, so they are tried only at a cue.
func (s *secrets) learnFromText(text []byte) {
	const mostOfAKind, longestName = mostSecrets / 8, 16
	for _, token := range anyWebToken.FindAll(text, mostOfAKind) {
		s.add(string(token))
	}
	for _, cue := range []string{"oken", "OKEN", "key", "Key", "KEY", "assword", "jwt"} {
		for end, found := 0, 0; found < mostOfAKind; {
			i := bytes.Index(text[end:], []byte(cue))
			if i < 0 {
				break
			}
			end += i + len(cue)
			match := issuedToken.FindSubmatch(text[end:min(len(text), end+longestToken)])
			if match == nil || !issuedName.Match(bytes.ToLower(text[max(0, end-longestName):end])) {
				continue
			}
			// In a script, a value with no quotes is code.
			isQuoted := bytes.ContainsAny(match[0][len(match[0])-len(match[1])-1:][:1], `"';`)
			if token := strings.ReplaceAll(string(match[1]), `\/`, "/"); isOpaque(token) && (isQuoted || !strings.Contains(token, ".")) {
				s.add(token)
				found++
			}
		}
	}
}

// learnFromItem takes in an item of storage.
func (s *secrets) learnFromItem(name, value string) {
	if len(value) > longestToken {
		return
	}
	if plain := strings.Trim(value, `"`); !strings.ContainsAny(value, "{[") && isNamedSecret(name, plain) {
		s.addGiven(plain)
	}
	const longestKey = 24
	for _, at := range opaque.FindAllStringIndex(value, -1) {
		run, key := value[at[0]:at[1]], value[max(0, at[0]-longestKey):at[0]]
		key = key[strings.LastIndexAny(key, ",{")+1:]
		if isOpaque(run) && (!contentID.MatchString(run) || loginName.MatchString(key)) {
			s.addGiven(run)
		}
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
	first, count := byte('a'), byte(26)
	// A number may stand in JSON with no quotes.
	if strings.Trim(secret, "0123456789") == "" {
		first, count = '1', 9
	}
	for i := range letters {
		letters[i] = first + sum[i%len(sum)]%count
	}
	return letters
}
