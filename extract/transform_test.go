package extract

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestLaterStepsJudgeWhatTheHookReturns(t *testing.T) {
	rewrites := map[string]string{
		"https://old.test/": "new", site + "/out": "//other.test", site + "/mail": "mailto:a", site + "/same": "/new#top",
	}
	hook := func(r *Request) error {
		if r.URL = rewrites[r.URL]; r.URL == "" {
			return fmt.Errorf("not listed: %w", Skip)
		}
		return nil
	}
	page := pageOf(site, "https://old.test", "/out", "/mail", "/same", "/skip")
	checkFates(t, page, Options{Transform: hook}, "/new strategy scheme duplicate hook")
}

func TestHookEditsItsOwnCopy(t *testing.T) {
	hook := func(r *Request) error {
		r.UserData[0]++
		r.Headers["x-n"] = append(r.Headers["x-n"], "1")
		if r.Method, r.Payload = "post", "q"; strings.HasSuffix(r.URL, "/own") {
			r.UniqueKey = "own"
		}
		return nil
	}
	got, err := Links(t.Context(), pageOf(site, "/a", "/own"), Options{Transform: hook, UserData: json.RawMessage("1")})
	if err != nil {
		t.Fatal(err)
	}
	for i, key := range []string{Key(&Request{URL: site + "/a", Method: "POST", Payload: "q"}, false), "own"} {
		if r := got[i]; r.UniqueKey != key || r.Method != "POST" || string(r.UserData) != "2" || len(r.Headers["X-N"]) != 1 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestBrokenHookNamesTheLink(t *testing.T) {
	for want, hook := range map[string]func(*Request) error{
		"boom":        func(*Request) error { return errors.New("boom") },
		"panic: bang": func(*Request) error { panic("bang") },
		"method":      func(r *Request) error { r.Method = "GET /"; return nil },
		"header name": func(r *Request) error { r.Headers = http.Header{"A b": {"c"}}; return nil },
		"header A":    func(r *Request) error { r.Headers.Set("A", "b\nC: d"); return nil },
		"not JSON":    func(r *Request) error { r.UserData = []byte("{"); return nil },
	} {
		_, err := Links(t.Context(), pageOf(site, "/a"), Options{Transform: hook})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), site+"/a") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
