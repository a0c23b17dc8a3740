package session

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const httpOnlyPrefix = "#httponly_"

var errNotCookiesTxt = errors.New("want a cookies.txt line (domain, TRUE or FALSE, path, TRUE or FALSE, expiry, " +
	"name and value, with tabs between) or a JSON export")

func parseNetscape(text string) (State, error) {
	var state State
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimLeft(line, " \t")
		httpOnly := len(line) >= len(httpOnlyPrefix) && strings.EqualFold(line[:len(httpOnlyPrefix)], httpOnlyPrefix)
		if httpOnly {
			line = line[len(httpOnlyPrefix):]
		} else if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		cookie, err := parseNetscapeLine(line)
		if err != nil {
			return State{}, fmt.Errorf("line %d: %w", i+1, err)
		}
		cookie.HTTPOnly = httpOnly
		state.Cookies = append(state.Cookies, cookie)
	}
	return state, nil
}

func parseNetscapeLine(line string) (Cookie, error) {
	fields := netscapeFields(line)
	if len(fields) == 6 { // An editor trims the tab before an empty value.
		fields = append(fields, "")
	}
	if len(fields) != 7 || strings.Contains(strings.TrimRight(fields[6], "\t\r"), "\t") {
		return Cookie{}, errNotCookiesTxt
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	subdomains, err1 := strconv.ParseBool(fields[1])
	secure, err2 := strconv.ParseBool(fields[3])
	if err1 != nil || err2 != nil {
		return Cookie{}, errNotCookiesTxt
	}
	cookie := Cookie{Domain: fields[0], Path: fields[2], Secure: secure, Name: fields[5], Value: fields[6]}
	if fields[4] != "" { // Python leaves a session cookie's expiry empty.
		var err error
		if cookie.Expires, err = strconv.ParseFloat(fields[4], 64); err != nil {
			return Cookie{}, errors.New("the fifth field, the expiry, is not a number of seconds")
		}
	}
	err := cookie.normalize(subdomains || strings.HasPrefix(cookie.Domain, "."))
	return cookie, err
}

// netscapeFields splits at tabs, or at the spaces that pasting turns them into. The value may hold spaces.
func netscapeFields(line string) []string {
	if strings.Contains(line, "\t") {
		return strings.SplitN(line, "\t", 7)
	}
	var fields []string
	for len(fields) < 6 && line != "" {
		field, rest, _ := strings.Cut(line, " ")
		fields, line = append(fields, field), strings.TrimLeft(rest, " ")
	}
	return append(fields, line)
}
