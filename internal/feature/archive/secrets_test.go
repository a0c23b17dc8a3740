package archive

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

const token = "Zk3p0xqT7vY2bN8mW4cR"

func TestATokenIsFoundWhereASiteHandsItOut(t *testing.T) {
	for _, text := range []string{
		`{"access_token": "@"}`, `<script>app({accessToken: '@'})</script>`, `self.push("{\"authToken\":\"@\"}")`, `window.API_KEY = "@"`,
		`<meta name="api-token" content="@">`, `<div data-token="@">`, `<div data-page="{&quot;token&quot;:&quot;@&quot;}">`,
		`<a href="/feed?access_token=@&amp;page=2">`, `/callback#id_token=@`, `<p>eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.@</p>`,
	} {
		s, body := newSecrets(), []byte(strings.ReplaceAll(text, "@", token))
		s.learnFromText(body)
		if got := string(s.scrub(body)); strings.Contains(got, token) || len(got) != len(body) {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestASecretIsFoundInHeadersAndCookiesOfAnyName(t *testing.T) {
	for name, value := range map[string]string{
		"Access-Token": "@", "Apikey": "@", "Location": "/in#access_token=@", "Cookie": "wordpress_logged_in_5f=@", "Set-Cookie": "_t=@; HttpOnly",
	} {
		s := newSecrets()
		s.learnFrom(http.Header{name: {strings.ReplaceAll(value, "@", token)}}, nil)
		if s.scrubString(token) == token {
			t.Errorf("%s: %s is kept", name, value)
		}
	}
	s := newSecrets()
	s.givenCookies[token] = true
	if s.learnFromCookies("li_at="+token, false); s.scrubString(token) == token {
		t.Error("a cookie from the user's file is kept")
	}
}

func TestAPasswordIsFoundInEachSpelling(t *testing.T) {
	s := newSecrets()
	s.addGiven(`tea & "milk" <3`)
	for _, text := range []string{
		`tea+%26+%22milk%22+%3C3`, `tea%20%26%20%22milk%22%20%3C3`, `tea &amp; &quot;milk&quot; &lt;3`, `tea &amp; &#34;milk&#34; &lt;3`,
		`tea & \"milk\" <3`, `tea \u0026 \"milk\" \u003c3`,
	} {
		if got := s.scrubString(text); strings.Contains(got, "milk") {
			t.Errorf("%s is kept", text)
		}
	}
}

func TestSettingsAndCodeAreNoSecrets(t *testing.T) {
	s := newSecrets()
	s.learnFrom(http.Header{
		"Cookie":      {"sidebar=expanded; author=Dickens; auth_user_id=123456; login=ann@example.com; session_start=2031-05-04T10:00:00Z"},
		"X-Cache-Key": {"product-1234567890123"},
	}, nil)
	s.learnFromItem("mdbook-sidebar", "hidden")
	s.learnFromItem("recent", `{"workspace":"0c74b7f7-8409-4022-a2c4-c5a5ca3ee191","page":"assam-first-flush-2031"}`)
	text := `expanded Dickens 123456 ann@example.com 2031-05-04T10:00:00Z product-1234567890123 hidden
		0c74b7f7-8409-4022-a2c4-c5a5ca3ee191 assam-first-flush-2031 <a href="/list?a=1&amp;token=Q2hhcHRlcjIgb2YgdGhm">
		{accessToken:e.oauth2Response.value, "next_page_token":"Q2hhcHRlcjIgb2YgdGhl"}`
	if s.learnFromText([]byte(text)); s.scrubString(text) != text {
		t.Error(s.scrubString(text))
	}
	s.learnFromCookies("sid=12345678", false)
	if got := s.scrub([]byte(`[12345678]`)); !json.Valid(got) || string(got) == `[12345678]` {
		t.Errorf("a number became %s", got)
	}
}

func TestATokenInStorageOutlastsManyOthers(t *testing.T) {
	s := newSecrets()
	const uuid = "0c74b7f7-8409-4022-a2c4-c5a5ca3ee191"
	s.learnFromItem("state", `{"t":"`+token+`","refreshToken":"`+uuid+`"}`)
	for i := range 2 * mostSecrets {
		s.add(fmt.Sprint("renewed", i))
	}
	if s.scrubString(token) == token || s.scrubString(uuid) == uuid {
		t.Error("it is kept")
	}
}
