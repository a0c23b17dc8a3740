package session

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// An export is one cookie in JSON. Tools differ in the names and types of its fields.
type export map[string]any

// fieldNames maps other tools' names to Playwright's, all in lower case. The "raw" ones are Cookie Quick Manager's.
var fieldNames = map[string]string{
	"expirationdate": "expires", "expiry": "expires",
	"http_only": "httponly", "same_site": "samesite", "host_only": "hostonly", "host": "domain",
	"name raw": "name", "content raw": "value", "host raw": "domain", "path raw": "path", "send for raw": "secure",
	"http only raw": "httponly", "samesite raw": "samesite", "this domain only raw": "hostonly",
}

var sameSites = map[string]string{
	"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None", "unspecified": "", "": "",
}

func (e export) cookie() (Cookie, error) {
	fields := map[string]string{}
	for name, value := range e {
		if value != nil {
			name = strings.ToLower(name)
			fields[cmp.Or(fieldNames[name], name)] = fmt.Sprint(value)
		}
	}
	flag := func(name string) bool { return strings.EqualFold(fields[name], "true") || fields[name] == "1" }
	c := Cookie{
		Name: fields["name"], Value: fields["value"], Domain: cmp.Or(fields["domain"], fields["url"]),
		Path: fields["path"], HTTPOnly: flag("httponly"), Secure: flag("secure"),
	}
	var ok bool
	if c.SameSite, ok = sameSites[strings.ToLower(fields["samesite"])]; !ok {
		return Cookie{}, errors.New(`"sameSite" is not Strict, Lax, None, no_restriction or unspecified`)
	}
	if c.Expires, ok = parseExpiry(cmp.Or(fields["expires raw"], fields["expires"])); !ok {
		return Cookie{}, errors.New("the cookie's expiry is neither seconds since 1970 nor a date")
	}
	if flag("session") {
		c.Expires = -1
	}
	subdomains := strings.HasPrefix(c.Domain, ".")
	if fields["hostonly"] != "" {
		subdomains = !flag("hostonly")
	}
	err := c.normalize(subdomains)
	return c, err
}

func parseExpiry(text string) (expires float64, ok bool) {
	if text == "" || strings.EqualFold(text, "session") {
		return -1, true
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return seconds, true
	}
	date, err := time.Parse(time.RFC3339, text)
	if err != nil {
		date, err = http.ParseTime(text)
	}
	return float64(max(date.Unix(), 1)), err == nil // 0 would mean a session cookie
}
